"""What a figure is made of, apart from how it is drawn."""

from dataclasses import dataclass
from typing import NamedTuple, Sequence

from driver.results import Row
from looks import Look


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
    points: Sequence[tuple[float, float, float, float]]  # place, median and the two quartiles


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
    rows: Sequence[Row] = ()  # all that it stands for, those without a figure included
    values: Sequence[str] = ()  # if given, each series is a dot on a line, with its value beside
    marks: Sequence[Mark] = ()


@dataclass
class Figure:
    name: str  # of its files
    title: str
    note: str
    panels: Sequence[Panel]
    data: Sequence[dict[str, object]]  # the lines of its .csv
    section: str = ""  # of the report
    leads: bool = False  # the report shows it unfolded

    @property
    def rows(self) -> list[Row]:
        return [row for panel in self.panels for row in panel.rows]

    @property
    def key(self) -> dict[str, Look]:
        curves = (it for panel in self.panels if not panel.values for it in panel.series)
        return {it.name: it.look for it in curves if it.name}
