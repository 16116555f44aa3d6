"""From lines of rows to a figure: curves where a number varies, and dots where none does."""

import math
from typing import Any, Callable, NamedTuple, Optional, Sequence

import words
from driver import text
from driver.catalogue import WORKLOADS
from driver.metrics import metric
from driver.ranking import group_by
from driver.results import COLUMNS, Row
from figure import Axis, Figure, Panel, Series
from looks import Look

WIDEST_LINEAR_RANGE = 15  # past this ratio, the small values would lie on top of one another


class Line(NamedTuple):
    name: str
    look: Look
    rows: list[Row]
    run: str  # its label


Charts = dict[str, list[Line]]  # the lines of each panel, by its title
Placer = Callable[[float], float]


class Across(NamedTuple):
    """The field that varies along a curve. Values with names are evenly spaced."""

    label: str
    field: str
    names: dict[Any, str] = {}

    def name(self, row: Row) -> str:
        value = getattr(row, self.field)
        return self.names.get(value) or text.count(value)

    def place(self, row: Row) -> float:
        value = getattr(row, self.field)
        return [*self.names].index(value) if self.names else value or 1  # a log axis has no zero

    def axis(self, rows: Sequence[Row]) -> Axis:
        if self.names:
            return named_axis(self.label, [*self.names.values()])
        return log_axis(self.label, [self.place(row) for row in rows], "%.0s%c")


def rows_of(lines: Sequence[Line]) -> list[Row]:
    return [row for line in lines for row in line.rows]


def named_axis(label: str, names: Sequence[str]) -> Axis:
    return Axis(label, -0.5, len(names) - 0.5, names=dict(enumerate(names)))


def linear_axis(label: str, values: Sequence[float], format: str = "%g") -> Axis:
    """It includes zero."""
    return Axis(label, 1.07 * min(0, *values), 1.07 * max(0, *values) or 1, format=format)


def log_axis(label: str, values: Sequence[float], format: str) -> Axis:
    """gnuplot names only the powers of ten, so the axis includes at least two."""
    low, high = min(values), max(values)
    if high < 100 * low:
        low = 10.0 ** math.floor(math.log10(low))
        high = max(10.0 ** math.ceil(math.log10(high)), 10 * low)
    margin = (high / low) ** 0.035
    return Axis(label, low / margin, high * margin, log=True, format=format)


def value_axis(rows: Sequence[Row]) -> tuple[Axis, Placer]:
    """An axis that holds every median and quartile, and the place of a value on that axis."""
    first, label = rows[0], words.quantity(rows[0])
    is_time, higher_is_better = first.unit in words.SECONDS, metric(first.metric).higher_is_better
    ends = [end for row in rows if row.ok for end in (row.low, row.high)] or [0]
    medians = [row.median for row in rows if row.ok and row.median > 0] or [1]
    if higher_is_better or max(medians) <= WIDEST_LINEAR_RANGE * min(medians):
        factor, unit = words.unit_for(max(abs(end) for end in ends) / 3, first.unit)
        label += f" ({unit})" if is_time else ""
        format = "%.0s%c" if 1e4 < max(ends) * factor < 9e5 else "%g"
        axis = linear_axis(label, [end * factor for end in ends], format)
        return axis, lambda value: value * factor

    factor = words.SECONDS.get(first.unit, 1)
    floor = min(end for end in (*ends, *medians) if end > 0)
    format = "%.0s %cs" if is_time else "%.0s%c" if floor >= 1 else "%g"
    names = {}
    if min(ends) <= 0:  # a log axis has no zero, so that takes the place of the next power of ten
        floor = 10.0 ** (math.ceil(math.log10(floor / 2)) - 1)
        names = {floor * factor: "≤ 0"}
    axis = log_axis(f"{label} (log scale)", [floor * factor, max(ends) * factor], format)
    return axis._replace(names=names), lambda value: max(value, floor) * factor


def with_few_tics(axis: Axis) -> Axis:
    """gnuplot takes no account of an axis's length, and that of dots is short."""
    if axis.log:
        return axis._replace(step=10 ** math.ceil(math.log10(axis.high / axis.low) / 3))
    least = (axis.high - axis.low) / 4
    power = 10.0 ** math.floor(math.log10(least))
    return axis._replace(step=next(n * power for n in (1, 2, 5, 10) if n * power >= least))


def dots(title: str, x: Axis, series: Sequence[Series], values: Sequence[str]) -> Panel:
    names = named_axis("", [it.name for it in series])
    downwards = names._replace(low=names.high, high=names.low)
    return Panel(title, with_few_tics(x), downwards, series, values=values)


def panel_of(title: str, lines: list[Line], alike: list[Row], across: Optional[Across]) -> Panel:
    """Its axes hold the rows that are `alike`, so that their panels can be compared."""
    axis, place = value_axis(alike)
    series = []
    for number, line in enumerate(lines):
        points = (
            (
                across.place(it) if across else number,
                place(it.median),
                place(it.low),
                place(it.high),
            )
            for it in line.rows
            if it.ok
        )
        series.append(Series(line.name, line.look, sorted(points)))
    if across:
        panel = Panel(title, across.axis(alike), axis, series)
    else:
        panel = dots(title, axis, series, [words.figure(line.rows[0]) for line in lines])
    panel.rows = rows_of(lines)
    return panel


def gaps(charts: Charts, across: Across) -> str:
    """Says why a curve lacks points."""
    lines = [line for own in charts.values() for line in own]
    missing = ((line, next((it for it in line.rows if not it.ok), None)) for line in lines)
    found = [f"{line.name} at {across.name(it)} ({words.figure(it)})" for line, it in missing if it]
    said = f"No figure for {text.listed([*dict.fromkeys(found)])}." if found else ""
    if any(len({len(line.rows) for line in own}) > 1 for own in charts.values()):
        said += " A line has no point where it was not measured."
    return said


def figure_of(name: str, title: str, charts: Charts, across: Optional[Across]) -> Figure:
    """With nothing across, it has dots."""
    lines = [line for own in charts.values() for line in own]
    rows, panels = rows_of(lines), []
    alike = group_by(rows, lambda row: (row.workload, row.unit))
    for heading, own in charts.items():
        first = own[0].rows[0]
        panels.append(panel_of(heading, own, alike[first.workload, first.unit], across))

    columns = [name for name in COLUMNS if name != "rounds"]
    data = [
        {"run": line.run} | {name: getattr(row, name) for name in columns}
        for line in lines
        for row in line.rows
    ]
    has_peers = any(row.kind == "peer" for row in rows)
    needs = {WORKLOADS[row.workload].needs for row in rows if has_peers}
    notes = [
        "Higher is better." if metric(rows[0].metric).higher_is_better else "Lower is better.",
        words.conditions(rows),
        "Each panel has its own scale." if len(alike) > 1 else "",
        gaps(charts, across) if across else "",
        *(f"The other event loops have no {it}." for it in sorted(filter(None, needs))),
        words.unlike({line.run: line.rows for line in lines}),
    ]
    return Figure(name, title, " ".join(filter(None, map(str.strip, notes))), panels, data)
