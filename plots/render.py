"""plots/render: from results.csv to the figures, the tables and the report."""

import argparse
import os
import re
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Sequence

import words
from drawing import FORMATS, PIXELS_PER_INCH, Layout, Style, write_figure
from driver.command import Parser, Problem, run_command, say
from figure import Figure
from gallery import Gallery
from report import Report
from runs import read_runs
from tables import TABLE_FORMATS, write_tables

PER_INCH = {"in": 1, "cm": 2.54, "mm": 25.4, "pt": 72.27, "px": PIXELS_PER_INCH}  # TeX's point


def names(listed: str) -> list[str]:
    return list(dict.fromkeys(name.strip() for name in listed.lower().split(",")))


def pixels(length: str) -> int:
    match = re.fullmatch(rf"([0-9]+(?:\.[0-9]+)?) *({'|'.join(PER_INCH)})", length.strip().lower())
    if not (match and 2.5 <= (inches := float(match[1]) / PER_INCH[match[2]]) <= 20):
        wanted = f"a length from 2.5in to 20in, with its unit ({', '.join(PER_INCH)})"
        raise argparse.ArgumentTypeError(f"{length!r} is not {wanted}")
    return round(inches * PIXELS_PER_INCH)


def parse_options() -> argparse.Namespace:
    about = "Draws a run's figures and report, or several runs over one another."
    parser = Parser(prog="plots/render", description=about)
    add = parser.add_argument
    add("folders", metavar="DIR", type=Path, nargs="+", help="a results folder")
    add("--all", action="store_true", help="also draw each operation alone, and every metric")
    add("--engines", metavar="A,B", type=names, default=[], help="draw only these")
    add("--workloads", metavar="A,B", type=names, default=[], help="draw only these")
    add("--format", metavar="A,B", type=names, default="svg,png", help="svg,png (default), pdf")
    add("--tables", metavar="A,B", type=names, default=[], help="also write each table: tex, md")
    add("--width", type=pixels, default=0, help="of each figure, such as 3.3in or 85mm")
    add("--bare", action="store_true", help="leave the title and the caption out of the figures")
    add("--grey", "--gray", action="store_true", help="use no colour")
    add("--out", metavar="DIR", type=Path, help="write here, with each figure's data and script")
    options = parser.parse_intermixed_args()
    for option, known in (("format", FORMATS), ("tables", TABLE_FORMATS)):
        for name in getattr(options, option):
            if name not in known:
                raise Problem(f"--{option}: {name!r} is not one of {', '.join(known)}")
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
        say(f"{words.unlike({it.label: it.rows for it in runs})}\nPlots:   {folder}".lstrip())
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
