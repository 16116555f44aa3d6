"""plots/render: from results.csv to the figures, the tables and the report."""

import argparse
import os
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Sequence

from drawing import FORMATS, PIXELS_PER_INCH, Layout, Style, write_figure
from driver import words
from driver.command import Parser, Problem, run_command, say
from driver.quantities import amount, items, names, refuse
from figure import Figure
from gallery import Gallery
from report import Report
from runs import read_runs
from tables import TABLE_FORMATS, write_tables

UNITS = {"in": 25.4, "cm": 10, "mm": 1, "pt": 25.4 / 72.27, "px": 25.4 / PIXELS_PER_INCH}  # in mm


def pixels(length: str) -> int:
    if not 2.5 <= (inches := round(float(amount(length, UNITS)) / 25.4, 6)) <= 20:
        raise refuse(length, f"a length from 2.5in to 20in, with its unit ({', '.join(UNITS)})")
    return round(inches * PIXELS_PER_INCH)


def parse_options() -> argparse.Namespace:
    about = "Draws a run's figures and report, or several runs over one another."
    parser = Parser(prog="plots/render", description=about)
    add = parser.add_argument
    add("folders", metavar="DIR", type=Path, nargs="+", help="a results folder")
    add("--all", action="store_true", help="also draw each operation alone, and every metric")
    many = partial(add, metavar="A,B", default=[])
    many("--engines", type=items, help="draw only these")
    many("--workloads", type=items, help="draw only these")
    many("--format", type=names(FORMATS), default="svg,png", help="svg,png (default), pdf")
    many("--tables", type=names(TABLE_FORMATS), help="also write each table: tex, md")
    add("--width", type=pixels, default=0, help="of each figure, such as 3.3in or 85mm")
    add("--bare", action="store_true", help="leave the title and the caption out of the figures")
    add("--grey", "--gray", action="store_true", help="use no colour")
    add("--out", metavar="DIR", type=Path, help="write here, with each figure's data and script")
    options = parser.parse_intermixed_args()
    if options.tables and len(options.folders) > 1:
        raise Problem("--tables takes one folder. bench/compare sets two side by side")
    return options


def write_figures(figures: Sequence[Figure], folder: Path, options: argparse.Namespace) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    style = Style(options.width, options.bare, options.grey)
    write = partial(write_figure, folder=folder, formats=options.format, sources=bool(options.out))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(write, (Layout(figure, style) for figure in figures)))


def main() -> int:
    options = parse_options()
    runs = read_runs(options.folders, options.engines, options.workloads)
    run = runs[0]
    if len(runs) > 1:
        folder = options.out or run.folder / "overlay"
        write_figures(Gallery(runs, everything=options.all).figures(), folder, options)
        warning = words.unlike({f"“{it.label}”": it.rows[0].format for it in runs if it.rows})
        say(f"{warning}\nPlots:   {folder}".lstrip())
        return 0

    report = Report(run, options.all)
    out, folder = options.out or run.folder, options.out or run.folder / "plots"
    write_figures(report.figures, folder, options)
    report.write(out / "report.html", options.engines + options.workloads)
    say(f"{report.in_words()}\n")
    if options.tables:
        write_tables(run, out / "tables", options.tables)
        say(f"Tables:  {out / 'tables'}")
    say(f"Plots:   {folder}\nReport:  {out / 'report.html'}")
    return 0


if __name__ == "__main__":
    run_command("plots/render", main)
