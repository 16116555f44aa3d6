"""What a figure is made of, and its axes: curves where the size varies, and otherwise dots."""

import math
from dataclasses import dataclass
from typing import Callable, Mapping, NamedTuple, Sequence

from driver import text, words
from driver.catalogue import WORKLOADS
from driver.metrics import metric
from driver.results import Row, as_cell, group_by
from looks import Look

WIDEST_LINEAR_RANGE = 15  # past this ratio, the small values would lie on top of one another
SI_PREFIX = "%.0s%c"  # gnuplot's format for 10k and 1M


class Axis(NamedTuple):
    label: str
    low: float
    high: float
    log: bool = False
    format: str = "%g"  # of a tic, for gnuplot
    names: dict[float, str] = {}  # of places; on a linear axis these are the only tics
    step: float = 0  # between tics, or 0 to leave that to gnuplot


class Series(NamedTuple):
    name: str
    look: Look
    rows: Sequence[Row] = ()  # those without a median included
    run: str = ""  # its label
    points: Sequence[tuple[float, ...]] = ()  # place, median and the two quartiles, as drawn


class Mark(NamedTuple):
    """An arrow to the point that some words are about."""

    words: str
    start: tuple[float, float]
    end: tuple[float, float]
    spans_gap: bool = False  # then it has two heads, and the words are in its middle


@dataclass
class Panel:
    title: str
    x: Axis
    y: Axis
    series: Sequence[Series]
    values: Sequence[str] = ()  # if given, each series is a dot on a line, with its value beside
    marks: Sequence[Mark] = ()
    spread: bool = True  # the markers of one size move a little sideways, so none hides another

    @property
    def rows(self) -> list[Row]:
        return [row for series in self.series for row in series.rows]


@dataclass
class Figure:
    name: str  # of its files
    title: str
    note: str
    panels: Sequence[Panel]
    data: Sequence[Mapping[str, object]]  # the lines of its .csv
    section: str = ""  # of the report
    leads: bool = False  # the report shows it unfolded

    @property
    def rows(self) -> list[Row]:
        return [row for panel in self.panels for row in panel.rows]

    @property
    def key(self) -> dict[str, Look]:
        curves = (it for panel in self.panels if not panel.values for it in panel.series)
        return {it.name: it.look for it in curves if it.name}


def linear_axis(label: str, values: Sequence[float], format: str = "%g") -> Axis:
    """It includes zero."""
    return Axis(label, 1.07 * min(0, *values), 1.07 * max(0, *values) or 1, format=format)


def log_axis(label: str, values: Sequence[float], format: str) -> Axis:
    """gnuplot names only the powers of ten, so the axis includes at least two."""
    low, high = min(values), max(values)
    if math.floor(math.log10(high)) <= math.ceil(math.log10(low)):
        low = 10.0 ** math.floor(math.log10(low))
        high = max(10.0 ** math.ceil(math.log10(high)), 10 * low)
    margin = (high / low) ** 0.035
    return Axis(label, low / margin, high * margin, log=True, format=format)


def value_axis(rows: Sequence[Row]) -> tuple[Axis, Callable[[float], float]]:
    """An axis that holds every median and quartile, and the place of a value on that axis."""
    label, nanoseconds = words.quantity(rows[0]), text.TIME_UNITS.get(rows[0].unit)
    ends = [end for row in rows if row.ok for end in (row.low, row.high)] or [0]
    medians = [row.median for row in rows if row.ok and row.median > 0] or [1]
    is_narrow = max(medians) <= WIDEST_LINEAR_RANGE * min(medians)
    if is_narrow or metric(rows[0].metric).higher_is_better:
        factor = 1.0
        if nanoseconds:
            unit = text.time_unit_for(nanoseconds * max(abs(end) for end in ends) / 3)
            label, factor = f"{label} ({text.unit_name(unit)})", nanoseconds / text.TIME_UNITS[unit]
        format = SI_PREFIX if 1e4 < max(ends) * factor < 9e5 else "%g"
        return linear_axis(label, [end * factor for end in ends], format), lambda it: it * factor

    factor = nanoseconds / 1e9 if nanoseconds else 1
    floor = min(end for end in (*ends, *medians) if end > 0)
    format = "%.0s %cs" if nanoseconds else SI_PREFIX if floor >= 1 else "%g"
    names = {}
    if min(ends) <= 0:  # a log axis has no zero, so that takes the place of the next power of ten
        floor = 10.0 ** (math.ceil(math.log10(floor / 2)) - 1)
        names = {floor * factor: "≤ 0"}
    axis = log_axis(f"{label} (log scale)", [floor * factor, max(ends) * factor], format)
    return axis._replace(names=names), lambda it: max(it, floor) * factor


def dots(title: str, x: Axis, series: Sequence[Series], values: Sequence[str]) -> Panel:
    """The axis is short, of which gnuplot takes no account when it chooses the tics."""
    if x.log:
        step = 10 ** math.ceil(math.log10(x.high / x.low) / 3)
    else:
        least = (x.high - x.low) / 4
        power = 10.0 ** math.floor(math.log10(least))
        step = next(n * power for n in (1, 2, 5, 10) if n * power >= least)
    downwards = Axis("", len(series) - 0.5, -0.5, names=dict(enumerate(it.name for it in series)))
    return Panel(title, x._replace(step=step), downwards, series, values)


def panel_of(title: str, lines: Sequence[Series], alike: Sequence[Row], curves: bool) -> Panel:
    """Its axes hold the rows that are `alike`, so that their panels can be compared."""
    axis, place = value_axis(alike)
    series = []
    for number, line in enumerate(lines):
        points = []
        for row in (row for row in line.rows if row.ok):
            across = max(row.timers, 1) if curves else number
            points.append((across, place(row.median), place(row.low), place(row.high)))
        series.append(line._replace(points=points))
    if not curves:
        return dots(title, axis, series, [words.readable(it.rows[0]) for it in lines])
    label = WORKLOADS[alike[0].workload].size_label
    sizes = log_axis(label, [max(row.timers, 1) for row in alike], SI_PREFIX)
    return Panel(title, sizes, axis, series)


def gaps(panels: Sequence[Panel]) -> str:
    """Says why a curve lacks points."""
    found = [
        f"{line.name} at {text.count(row.timers)} ({words.median(row)})"
        for panel in panels
        for line in panel.series
        for row in [row for row in line.rows if not row.ok][:1]
    ]
    said = f"No figure for {text.listed(found)}." if found else ""
    if any(len({len(line.rows) for line in panel.series}) > 1 for panel in panels):
        said += " A line has no point where it was not measured."
    return said.strip()


def figure_of(name: str, title: str, charts: Mapping[str, Sequence[Series]]) -> Figure:
    """`charts` has the lines of each panel, by its title."""
    lines = [line for own in charts.values() for line in own]
    rows = [row for line in lines for row in line.rows]
    curves = any(len({r.timers for it in own for r in it.rows}) > 1 for own in charts.values())
    alike = group_by(rows, lambda row: (row.workload, row.unit))
    panels = []
    for heading, own in charts.items():
        first = own[0].rows[0]
        panels.append(panel_of(heading, own, alike[first.workload, first.unit], curves))

    has_peers = any(row.kind == "peer" for row in rows)
    needs = {WORKLOADS[row.workload].needs for row in rows if has_peers}
    notes = [
        "Higher is better." if metric(rows[0].metric).higher_is_better else "Lower is better.",
        words.caption(rows),
        "Each panel has its own scale." if len(alike) > 1 else "",
        gaps(panels) if curves else "",
        *(f"The other event loops have no {it}." for it in sorted(needs) if it),
        words.unlike({f"“{line.run}”": line.rows[0].format for line in lines}),
    ]
    data = [{"run": as_cell(line.run)} | row.cells for line in lines for row in line.rows]
    return Figure(name, title, " ".join(filter(None, notes)), panels, data)
