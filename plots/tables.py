"""Every row of a run, in tables: for the report, and as LaTeX or Markdown for a paper."""

import re
from pathlib import Path
from typing import Iterator, NamedTuple, Optional, Sequence

from tabulate import tabulate

import words
from driver import text
from driver.catalogue import WORKLOADS
from driver.engines import in_engine_order
from driver.ranking import group_by, headline
from driver.results import Row, Setting, replace_file
from runs import Run, over_sizes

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
    notes = [words.conditions(rows)]
    for row in (row for row in rows if not row.ok and row.status != "skipped"):
        place = "" if row.broken else f" at {text.count(row.timers)}"
        notes.append(f"{row.engine}, {words.figure(row)}{place}: {row.why}.")
    if any(None in cells for cells in lines.values()):
        notes.append(f"“{NOT_MEASURED}” was not measured.")
    return Table(name, title, " ".join(dict.fromkeys(notes)), columns, lines)


def of_workload(rows: list[Row], taken: set[str]) -> Iterator[Table]:
    """Sizes are the columns; or, for a case that has one size, its metrics are."""
    at = group_by(rows, lambda row: row.setting)
    usual = (headline(rows, rows[0].workload) or rows)[0].setting.without_size()
    settings = sorted(at, key=lambda it: (it.metric != usual.metric, it.without_size() != usual))

    def table(case: Setting, title: str, columns: dict[Setting, str]) -> Table:
        name = words.file_name(words.stem(case, usual), taken)
        return table_of(name, title, columns, [row for it in columns for row in at[it]])

    alone: dict[Setting, dict[Setting, str]] = {}
    for first, *others in over_sizes(settings):
        if others:
            title = f"{words.title(first)}, by number of {words.counted(first.workload)}"
            yield table(first, title, {it: text.count(it.timers) for it in (first, *others)})
        else:
            case = first._replace(metric=usual.metric)
            alone.setdefault(case, {})[first] = words.label(first.metric)
    for case, columns in alone.items():
        yield table(case, f"{case.workload}: {words.size(case)}", columns)


def tables_of(run: Run) -> dict[str, list[Table]]:
    """By workload, those that this version does not know included."""
    rows, taken = group_by(run.rows, lambda row: row.workload), set[str]()
    names = (name for name in dict.fromkeys([*WORKLOADS, *rows]) if name in rows)
    return {name: list(of_workload(rows[name], taken)) for name in names}


def units(table: Table) -> list[str]:
    """Of each column."""
    return [next(row.unit for row in cells if row) for cells in zip(*table.lines.values())]


def as_text(table: Table, kind: str) -> str:
    """All its times are in one unit, so that a column can be read at a glance."""
    rows = [row for cells in table.lines.values() for row in cells if row and row.ok]
    seconds = [abs(it.median) * words.SECONDS[it.unit] for it in rows if it.unit in words.SECONDS]
    per_second, time_unit = words.unit_for(min(filter(None, seconds), default=0), "s")

    def cell(row: Optional[Row]) -> str:
        if not (row and row.ok):
            return text.figure(row) or NOT_MEASURED
        factor = words.SECONDS[row.unit] * per_second if row.unit in words.SECONDS else 1
        return f"{text.number(row.median * factor)} {spread(row)}".strip()

    def escaped(raw: str) -> str:  # for LaTeX, tabulate does most of it
        return re.sub(
            r"([\\`*_<>\[\]|&~$])", r"\\\1" if kind == "md" else r"\1", words.printable(raw)
        )

    names = [time_unit if it in words.SECONDS else words.unit_name(it) for it in units(table)]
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
