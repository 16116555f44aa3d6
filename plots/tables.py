"""Every row of a run, in tables: for the report, and as LaTeX or Markdown for a paper."""

import re
from pathlib import Path
from typing import Iterator, NamedTuple, Optional, Sequence

from tabulate import tabulate

from driver import text, words
from driver.catalogue import WORKLOADS
from driver.engines import in_engine_order
from driver.metrics import metric
from driver.results import Row, Setting, group_by, replace_file
from driver.text import TIME_UNITS
from runs import Run, file_name, stem, sweeps_of

TABLE_FORMATS = ("tex", "md")
NOT_MEASURED = "–"


class Table(NamedTuple):
    """An engine to a line, so that a narrow screen can keep its name in view."""

    name: str
    title: str
    note: str
    columns: dict[Setting, str]  # with their headings
    lines: dict[str, list[Optional[Row]]]


def spread(row: Row) -> str:
    """Half the distance between the quartiles."""
    varies = row.ok and row.repetitions > 1 and row.median
    return f"±{(row.high - row.low) / 2 / abs(row.median):.0%}" if varies else ""


def table_of(name: str, title: str, columns: dict[Setting, str], rows: list[Row]) -> Table:
    order = in_engine_order(row.engine for row in rows)
    rows = sorted(rows, key=lambda row: (order.index(row.engine), row.name))
    one_build = len({row.tuning for row in rows if row.ours}) < 2
    lines = {}
    for label, own in group_by(rows, lambda row: row.engine if one_build else row.name).items():
        at = {row.setting: row for row in own}
        lines[label] = [at.get(setting) for setting in columns]
    notes = [words.caption(rows)]
    for row in (row for row in rows if not row.ok and row.status != "skipped"):
        place = "" if row.broken else f" at {text.count(row.timers)}"
        notes.append(f"{row.engine}, {words.median(row)}{place}: {row.why}.")
    if any(None in cells for cells in lines.values()):
        notes.append(f"“{NOT_MEASURED}” was not measured.")
    return Table(name, title, " ".join(dict.fromkeys(notes)), columns, lines)


def of_workload(rows: list[Row], taken: set[str]) -> Iterator[Table]:
    """Sizes are the columns; or, for a case that has one size, its metrics are."""
    at, sweeps = group_by(rows, lambda row: row.setting), sweeps_of(rows)
    usual = sweeps[0][0]

    def table(case: Setting, title: str, columns: dict[Setting, str]) -> Table:
        name = file_name(stem(case, usual), taken)
        return table_of(name, title, columns, [row for it in columns for row in at[it]])

    alone: dict[Setting, dict[Setting, str]] = {}
    for first, *others in sweeps:
        if others:
            title = f"{words.title(first)}, by number of {WORKLOADS[first.workload].sized_by}s"
            yield table(first, title, {it: text.count(it.timers) for it in (first, *others)})
        else:
            case = first._replace(metric=usual.metric)
            alone.setdefault(case, {})[first] = metric(first.metric).label
    for case, columns in alone.items():
        yield table(case, f"{case.workload}: {words.size(case)}", columns)


def tables_of(run: Run) -> dict[str, list[Table]]:
    """By workload, those that this version does not know included."""
    rows, taken = group_by(run.rows, lambda row: row.workload), set[str]()
    return {name: list(of_workload(rows[name], taken)) for name in WORKLOADS.in_order(rows)}


def units(table: Table) -> list[str]:
    """Of each column."""
    return [next(row.unit for row in cells if row) for cells in zip(*table.lines.values())]


def as_text(table: Table, kind: str) -> str:
    """All its times are in one unit, so that a column can be read at a glance."""
    rows = [row for cells in table.lines.values() for row in cells if row and row.ok]
    times = [abs(row.median) * TIME_UNITS.get(row.unit, 0) for row in rows]
    time_unit = text.time_unit_for(min(filter(None, times), default=0))

    def cell(row: Optional[Row]) -> str:
        if not (row and row.ok):
            return words.median(row) if row else NOT_MEASURED
        factor = TIME_UNITS[row.unit] / TIME_UNITS[time_unit] if row.unit in TIME_UNITS else 1
        return f"{text.number(row.median * factor)} {spread(row)}".strip()

    def escaped(raw: str) -> str:  # for LaTeX, tabulate does most of it
        return re.sub(
            r"([\\`*_<>\[\]|&~$])", r"\\\1" if kind == "md" else r"\1", text.printable(raw)
        )

    names = [text.unit_name(time_unit if it in TIME_UNITS else it) for it in units(table)]
    corner, headings = "engine", [*table.columns.values()]
    if len(set(names)) > 1:
        headings = [f"{it} ({name})" if name else it for it, name in zip(headings, names)]
    elif names[0]:
        corner += f" ({names[0]})"
    body = tabulate(
        [[escaped(name), *map(cell, cells)] for name, cells in table.lines.items()],
        [escaped(it) for it in (corner, *headings)],
        "pipe" if kind == "md" else "latex_booktabs",
        disable_numparse=True,
        colalign=["left"] + ["right"] * len(table.columns),
    )
    note = table.note + " ± is half the distance between the quartiles." * ("±" in body)
    if kind == "md":
        return f"**{escaped(table.title)}**\n\n{body}\n\n{escaped(note)}\n"
    # LaTeX would draw | as a dash, and take [ or * at the start of a line for part of the \\ above.
    body = re.sub(r"(?m)^ ([\[*])", r" {}\1", body.replace("|", r"\textbar{}"))
    return f"% {escaped(table.title)}\n% {escaped(note)}\n{body}\n"


def write_tables(run: Run, folder: Path, kinds: Sequence[str]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for table in (table for found in tables_of(run).values() for table in found):
        for kind in kinds:
            replace_file(folder / f"{table.name}.{kind}", as_text(table, kind))
