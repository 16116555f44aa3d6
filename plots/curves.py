"""The plots that show a figure for each engine against something: n, delays, load, percentile."""

import math
import re
from dataclasses import dataclass
from typing import Callable, Iterator, Optional, Sequence

from driver import text
from driver.catalogue import DEFAULT_RESOLUTION_NS, WORKLOADS, higher_is_better, in_engine_order
from driver.ranking import group_by, headline
from driver.results import Row
from gnuplot import Axis, Plot
from look import LOOKS, Look, category_axis, log_axis, looks_for, unit_name

Point = tuple[float, float, float, float]  # x, median, low, high

# The metrics, besides a workload's headline, that get a plot against n.
OTHER_TITLES = {
    ("nearest", "cost_bound"): "Finding the lower bound that the loop sleeps on, under socket load",
    ("insert", "cost_classic"): "Creating a timer with the classic call, which reads the clock",
    ("churn", "cost_classic"): "Churn with the classic calls, which read the clock",
    ("rearm", "cost_classic"): "Pushing back with the call in milliseconds, which reads the clock",
    ("server", "latency_p50"): "TCP echo server: median latency",
    ("server", "latency_p99"): "TCP echo server: 99th percentile of latency",
}
PERCENTILES = ["lateness_p50", "lateness_p99", "lateness_p99.9", "lateness_max"]


def file_name(*parts: object) -> str:
    return re.sub(r"[^a-z0-9]+", "-", "-".join(map(str, parts)).lower()).strip("-")[:100]


def y_label(row: Row) -> str:
    unit = unit_name(row.unit)
    if row.metric.startswith("cost"):
        return f"{unit} per {WORKLOADS[row.workload].per}"
    return f"{unit} (higher is better)" if higher_is_better(row.metric) else unit


def line_plot(
    name: str,
    title: str,
    note: str,
    axes: tuple[Axis, Axis],
    series: Sequence[tuple[str, Look, Sequence[Point]]],
    joined: bool = True,
) -> Plot:
    labels = [label[:14] for label, _, _ in series]
    key_lines = math.ceil(len(series) / 4) if any(labels) else 0
    return Plot(
        name,
        title,
        note,
        "lines.gp",
        *axes,
        blocks=[points for _, _, points in series],
        variables={
            "NAMES": labels,
            "COLOURS": [look.colour for _, look, _ in series],
            "MARKERS": [look.marker for _, look, _ in series],
            "DASHED": [look.dashed for _, look, _ in series],
            "JOINED": joined,
            "KEY_LINES": key_lines,
        },
        height=380 + 19 * key_lines,
    )


@dataclass
class Across:
    """What a plot's x axis varies."""

    axis: Axis
    position: Callable[[Row], float]
    name: Callable[[Row], str]
    joined: bool = True


def across_numbers(label: str, rows: Sequence[Row], value: Callable[[Row], float]) -> Across:
    def position(row: Row) -> float:
        return value(row) or 1  # a trace may have no timers

    axis = log_axis(label, [position(row) for row in rows])
    return Across(axis, position, lambda row: text.count(round(value(row))))


def across_names(label: str, names: Sequence[str], name: Callable[[Row], str]) -> Across:
    axis = category_axis(label, [name[:12] for name in names])
    return Across(axis, lambda row: names.index(name(row)), name, joined=False)


def gaps_note(rows: Sequence[Row], across: Across) -> str:
    """Names the points that a plot does not show."""
    note = ""
    for reason, is_missing in (
        ("Cut as too slow", lambda row: not row.ok),
        ("Zero or early, so off the scale", lambda row: row.ok and row.median <= 0),
    ):
        missing = group_by(filter(is_missing, rows), lambda row: row.engine)
        items = [f"{name} at {', '.join(map(across.name, at))}" for name, at in missing.items()]
        note += f" {reason}: {'; '.join(items)}." if items else ""
    return note


class Curves:
    def __init__(self, rows: Sequence[Row]) -> None:
        self.rows = [row for row in rows if row.workload in WORKLOADS]
        self.looks = looks_for([row.engine for row in rows])

    def of(self, workload: str, *metrics: str) -> list[Row]:
        return [
            row
            for row in self.rows
            if (row.workload, row.resolution_ns) == (workload, DEFAULT_RESOLUTION_NS)
            and row.metric in metrics
        ]

    def plot(self, name: str, title: str, rows: Sequence[Row], across: Across, *fixed: str) -> Plot:
        rows = sorted(rows, key=across.position)
        shown = group_by((row for row in rows if row.ok and row.median > 0), lambda row: row.engine)
        engines = in_engine_order(shown)
        series = []
        for index, engine in enumerate(engines):
            shift = 0 if across.joined else 0.7 * ((index + 0.5) / len(engines) - 0.5)
            points = [
                (across.position(row) + shift, row.median, max(row.low, row.median / 10), row.high)
                for row in shown[engine]
            ]
            series.append((engine, self.looks[engine], points))
        values = [value for _, _, points in series for point in points for value in point[1:]]
        note = "; ".join(filter(None, fixed))
        note = f"{note[:1].upper()}{note[1:]}.{gaps_note(rows, across)}"
        axes = across.axis, log_axis(y_label(rows[0]), values or [1])
        nothing = [("", Look("#FFFFFF", 0), [(across.axis.low, 1.0, 1.0, 1.0)])]
        return line_plot(name, title, note, axes, series or nothing, across.joined)

    def against_size(self, workload: str) -> Iterator[Plot]:
        main = WORKLOADS[workload]
        titles = {main.metric: main.title}
        titles |= {metric: title for (of, metric), title in OTHER_TITLES.items() if of == workload}
        for metric, title in titles.items():
            first = headline(self.rows, workload, metric)
            others = group_by(
                (row for row in self.of(workload, metric) if row not in first),
                lambda row: (row.distribution, row.sockets, row.active),
            )
            stem = (
                workload if metric == main.metric else f"{workload}-{metric.removeprefix('cost_')}"
            )
            sweeps = [(file_name(stem), first)] if first else []
            for (distribution, sockets, active), rows in others.items():
                if metric == main.metric and len({row.timers for row in rows}) >= 3:
                    sweeps.append((file_name(stem, distribution, sockets, active), rows))
            for name, rows in sweeps:
                label = "connections" if workload == "server" else "timers waiting"
                across = across_numbers(label, rows, lambda row: row.timers)
                yield self.plot(name, title, rows, across, *text.conditions(rows[0].setting))

    def widest(self, rows: Sequence[Row], varies: str, *also: str) -> Optional[list[Row]]:
        """The rows that differ in one setting alone, over most values and at the largest n."""
        blank = dict.fromkeys((varies, *also), 0)
        groups = group_by(rows, lambda row: row.setting._replace(**blank))  # type: ignore[arg-type]

        def breadth(group: list[Row]) -> tuple[int, int]:
            return len({getattr(row, varies) for row in group}), group[0].timers

        best = max(groups.values(), key=breadth, default=None)
        return best if best and breadth(best)[0] > 1 else None

    def against_settings(self, workload: str) -> Iterator[Plot]:
        title, rows = WORKLOADS[workload].title, self.of(workload, WORKLOADS[workload].metric)
        loaded = [row for row in rows if row.sockets and row.active]
        if best := self.widest(rows, "distribution"):
            names = list(dict.fromkeys(row.distribution for row in best))
            across = across_names("distribution", names, lambda row: row.distribution)
            size, load = text.timers(best[0].timers), text.load_of(best[0].setting)
            plot = self.plot(f"{workload}-distributions", title, best, across, size, load)
            plot.width = max(plot.width, 115 + 95 * min(len(names), 12))
            yield plot
        if best := self.widest(loaded, "sockets"):
            across = across_numbers("sockets registered", best, lambda row: row.sockets)
            size, load = text.timers(best[0].timers), f"{best[0].active:,} sockets active"
            yield self.plot(f"{workload}-sockets", title, best, across, size, load)
        if best := self.widest(loaded, "active"):
            label = "share of sockets active in each pass (%)"
            across = across_numbers(label, best, lambda row: 100 * row.active / row.sockets)
            size, load = text.timers(best[0].timers), f"{best[0].sockets:,} sockets"
            yield self.plot(f"{workload}-active", title, best, across, size, load)

    def lateness_percentiles(self) -> Iterator[Plot]:
        def percentile(row: Row) -> str:
            return row.metric.removeprefix("lateness_")

        names = [metric.removeprefix("lateness_") for metric in PERCENTILES]
        rows = self.of("lateness", *PERCENTILES)
        for setting, group in group_by(rows, lambda row: row.setting._replace(metric="")).items():
            load = "loaded" if setting.sockets else "idle"
            yield self.plot(
                file_name("lateness-percentiles", setting.timers, setting.distribution, load),
                "Lateness of a callback, by percentile",
                group,
                across_names("percentile", names, percentile),
                text.timers(setting.timers),
                *text.conditions(setting),
            )

    def lateness_against_cpu(self) -> Iterator[Plot]:
        rows = [row for row in self.rows if row.workload == "lateness" and row.ok and row.low > 0]
        cpu = {(row.setting, row.engine): row.median for row in rows if row.metric == "cpu"}
        medians = [row for row in rows if row.metric == "lateness_p50"]
        swept = {row.engine for row in medians if row.resolution_ns != DEFAULT_RESOLUTION_NS}
        best = self.widest(
            [row for row in medians if row.engine in sorted(swept)[:1]], "resolution_ns"
        )
        series = []
        for index, row in enumerate(sorted(best or [], key=lambda row: row.resolution_ns)):
            if spent := cpu.get((row.setting._replace(metric="cpu"), row.engine)):
                look = Look(self.looks[row.engine].colour, [*LOOKS.values()][index % 8].marker)
                point = (spent, row.median, row.low, row.high)
                series.append((text.duration(row.resolution_ns), look, [point]))
        if best and series:
            points = [points[0] for _, _, points in series]
            x = log_axis("CPU time (ms per second)", [point[0] for point in points])
            y = log_axis("median lateness (µs)", [value for point in points for value in point[1:]])
            title = "Lateness against CPU time, as the resolution varies"
            note = (
                f"With {text.timers(best[0].timers)} on {best[0].engine}; a marker per resolution."
            )
            yield line_plot("lateness-resolution", title, note, (x, y), series, joined=False)

    def plots_of(self, workload: str) -> Iterator[Plot]:
        yield from self.against_size(workload)
        if workload == "lateness":
            yield from self.lateness_percentiles()
            yield from self.lateness_against_cpu()
        elif workload != "memory":
            yield from self.against_settings(workload)
