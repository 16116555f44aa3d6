"""Rows and their settings in words: the same for the terminal, the plots and the tables."""

from typing import Sequence

from . import text
from .catalogue import WORKLOADS
from .metrics import COUNT_METRICS, metric
from .results import Row, Setting
from .workload import DEFAULT_RESOLUTION_NS


def median(row: Row) -> str:
    """Or why the row has none."""
    status = "timed out" if row.status == "cut" else row.status
    without = {"memory": "no memory", "busy": "busy"}.get(row.reason, status)
    return text.number(row.median) if row.ok else without


def readable(row: Row) -> str:
    """As `median`, but a time has its unit."""
    is_time = row.ok and row.unit in text.TIME_UNITS
    return text.duration(row.median * text.TIME_UNITS[row.unit]) if is_time else median(row)


def quantity(row: Row) -> str:
    """What such rows measure, but for the unit of a time."""
    label, per = metric(row.metric).label, WORKLOADS[row.workload].per
    if row.metric in COUNT_METRICS:
        return f"{label} per {per}"
    if row.metric.startswith("cost"):
        return f"time per {per}"
    unit = "" if row.unit in text.TIME_UNITS else text.unit_name(row.unit)
    return unit or label.partition(",")[0]


def title(setting: Setting) -> str:
    """The workload's name, and what its metric is."""
    workload = WORKLOADS[setting.workload]
    if setting.workload in WORKLOADS and setting.metric == workload.metric:
        return f"{setting.workload}: {text.uncapitalised(workload.title)}"
    return f"{setting.workload}: {metric(setting.metric).label}"


def size(setting: Setting) -> str:
    return text.several(setting.timers, WORKLOADS[setting.workload].sized_by)


def load(setting: Setting) -> str:
    workload = WORKLOADS[setting.workload]
    if workload.socket_each:
        return "one timer per connection"
    if workload.serves:
        return text.several(setting.sockets, "connection")
    if not setting.sockets:
        unloaded = "no sockets" if "sockets" in workload.takes else ""
        return f"{text.several(setting.active, 'request')} a pass" if setting.active else unloaded
    if not setting.active:
        return f"{setting.sockets:,} sockets" if setting.sockets > 1 else "one ready descriptor"
    kind = "TCP sockets" if setting.transport == "tcp" else "socket pairs"
    return f"{setting.sockets:,} {kind}, {setting.active:,} active"


def conditions(setting: Setting) -> list[str]:
    found = [
        f"mix {setting.mix}" if setting.mix else f"{setting.distribution} distribution",
        f"timeout {text.duration(setting.timeout_ns)}" if setting.timeout_ns else "",
        f"{text.several(setting.rate, 'request')} a second" if setting.rate else "",
        load(setting),
    ]
    if setting.resolution_ns != DEFAULT_RESOLUTION_NS:
        found.append(f"resolution {text.duration(setting.resolution_ns)}")
    return [condition for condition in found if condition]


def unusual(setting: Setting, usual: Setting) -> list[str]:
    """The conditions that tell one sweep from the usual one, but for its distribution."""
    known = conditions(usual._replace(distribution=setting.distribution))
    return [condition for condition in conditions(setting) if condition not in known]


def caption(rows: Sequence[Row]) -> str:
    """What all the rows have in common, which is therefore on no axis, and their rounds."""
    cases = [[size(row.setting), *conditions(row.setting)] for row in rows]
    shared = [part for part in cases[0] if all(part in case for case in cases)]
    workload = WORKLOADS[rows[0].workload]
    if workload.label and all(row.metric == workload.metric for row in rows):
        shared.append(f"our queues with {workload.label.replace('owned', 'owned timers')}")
    if {row.tuning for row in rows if row.ours} == {"off"}:
        shared.append("untuned build")
    if rows[0].metric in COUNT_METRICS:
        shared.append("counted by callgrind, with a simulated cache")
    elif rounds := [row.repetitions for row in rows if row.ok]:
        several = f"medians and quartiles of {text.span(rounds, str)} rounds"
        shared.append(several if max(rounds) > 1 else "one round")
    words = ", ".join(shared)
    return words and f"{words[0].upper()}{words[1:]}."


def unlike(formats: dict[str, int]) -> str:
    """A warning, unless the runs with these labels all have one format."""
    (label, first), *others = formats.items()
    if all(number == first for _, number in others):
        return ""
    rest = text.listed(f"{name} format {number}" for name, number in others)
    return (
        f"The runs differ in method: {label} has format {first}, and {rest}. "
        "So a change may come from the benchmark, and not from the engine."
    )
