"""report.html: one page with the findings, the plots, every figure, the machine and the method."""

import base64
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Optional, Sequence

import jinja2

import findings
from driver import text
from driver.catalogue import WORKLOADS, in_engine_order
from driver.ranking import CLEAR_RATIO, FEWEST_REPETITIONS, group_by
from driver.results import Row, replace_file
from gnuplot import Plot
from look import unit_name
from trace_shape import TraceShape


@dataclass
class Table:
    """Every figure of one workload: a line per setting, and a column per engine."""

    workload: str
    engines: list[str]
    lines: list[tuple[Row, list[Optional[Row]]]]


def tables(rows: Sequence[Row]) -> list[Table]:
    found = []
    for workload, all_rows in group_by(rows, lambda row: row.workload).items():
        engines = in_engine_order(row.engine for row in all_rows)
        lines = []
        for _, line in sorted(group_by(all_rows, lambda row: row.setting).items()):
            by_engine = {row.engine: row for row in line}
            lines.append((line[0], [by_engine.get(name) for name in engines]))
        found.append(Table(workload, engines, lines))
    return found


def write_report(
    folder: Path,
    rows: Sequence[Row],
    plots: dict[str, list[Plot]],
    machine: dict[str, Any],
    trace: Optional[TraceShape],
) -> None:
    def image(plot: Plot) -> str:
        svg = (folder / "plots" / f"{plot.name}.svg").read_bytes()
        return "data:image/svg+xml;base64," + base64.b64encode(svg).decode()

    templates = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).resolve().parent),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    cases = findings.contests(rows)
    sweeps = [case for case in cases if case.workload != "trace"]
    page = templates.get_template("report.html.j2").render(
        advice=findings.advice(sweeps),
        findings=findings.findings(sweeps),
        losses=findings.peer_losses(sweeps),
        replay=next((case for case in cases if case.workload == "trace"), None),
        trace=trace,
        plots=plots,
        tables=tables(rows),
        machine=machine,
        workloads=WORKLOADS,
        clear_ratio=CLEAR_RATIO,
        fewest_repetitions=FEWEST_REPETITIONS,
        verdict=findings.trace_verdict,
        image=image,
        text=text,
        unit_name=unit_name,
    )
    replace_file(folder / "report.html", page)
