"""plots/render: from results.csv to the plots and the report."""

import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Optional, Sequence

import boxes
import findings
from curves import Curves
from driver.catalogue import WORKLOADS
from driver.command import Parser, run_command
from driver.results import Row, read_json, read_rows
from gnuplot import Plot, draw
from report import write_report
from trace_shape import TraceShape, read_trace_shape


def plan_plots(rows: Sequence[Row], trace: Optional[TraceShape]) -> dict[str, list[Plot]]:
    """By section of the report."""
    curves = Curves(rows)
    plots = {name: list(curves.plots_of(name)) for name in WORKLOADS if name != "trace"}
    plots["pass"] += boxes.pass_parts(rows)
    plots["trace"] = list(boxes.trace_costs(rows))
    plots["shape"] = list(trace.plots()) if trace else []
    plots["winners"] = list(boxes.winner_map(rows))
    return plots


def main() -> int:
    parser = Parser(prog="plots/render", description="Draws a run's plots and report again.")
    parser.add_argument("folder", metavar="DIR", type=Path, help="a results folder")
    folder = parser.parse_args().folder
    rows, machine = read_rows(folder), read_json(folder / "machine.json")
    trace = read_trace_shape(folder)

    plots = plan_plots(rows, trace)
    (folder / "plots").mkdir(exist_ok=True)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        everything = (plot for section in plots.values() for plot in section)
        list(pool.map(lambda plot: draw(plot, folder / "plots"), everything))
    write_report(folder, rows, plots, machine, trace)

    print(f"Plots:   {folder / 'plots'}\nReport:  {folder / 'report.html'}")
    for case in findings.contests(rows):
        if case.workload == "trace":
            print(findings.trace_verdict(case))
    return 0


if __name__ == "__main__":
    run_command("plots/render", main)
