"""Numbers and conditions in words."""

from typing import Callable, Optional, Sequence

from .catalogue import WORKLOADS
from .results import Row, Setting
from .workload import DEFAULT_RESOLUTION_NS


def number(value: float) -> str:
    """Three significant digits, but no exponent and no rounding of whole digits."""
    return f"{value:.3g}" if 0.001 <= abs(value) < 99.95 else f"{round(value):,}"


def ratio(value: float) -> str:
    """Past 100, a ratio says more about the size that was chosen than about the engines."""
    return f"{number(value)}x" if value < 100 else "over 100x"


def count(value: int) -> str:
    for size, suffix in ((10**6, "M"), (10**3, "k")):
        if value >= size and value % size == 0:
            return f"{value // size}{suffix}"
    return f"{value:,}"


def several(value: int, noun: str) -> str:
    return f"{value:,} {noun}{'s' * (value != 1)}"


def timers(value: int) -> str:
    return several(value, "timer")


def duration(nanoseconds: int) -> str:
    for size, unit in ((10**9, "s"), (10**6, "ms"), (10**3, "µs")):
        if nanoseconds >= size:
            return f"{number(nanoseconds / size)} {unit}"
    return f"{nanoseconds} ns"


def span(values: Sequence[int], show: Callable[[int], str]) -> str:
    return " to ".join(dict.fromkeys([show(min(values)), show(max(values))]))


def figure(row: Optional[Row]) -> str:
    if row is None:
        return ""
    status = "timed out" if row.status == "cut" else row.status
    without = {"memory": "no memory", "busy": "busy"}.get(row.reason, status)
    return number(row.median) if row.ok else without


def listed(names: Sequence[str], word: str = "and") -> str:
    return f" {word} ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def load_of(setting: Setting) -> str:
    workload = WORKLOADS[setting.workload]
    if workload.socket_each:
        return "one timer per connection"
    if workload.serves:
        return several(setting.sockets, "connection")
    if not setting.sockets:
        unloaded = "no sockets" if "sockets" in workload.takes else ""
        return f"{several(setting.active, 'request')} a pass" if setting.active else unloaded
    if not setting.active:
        return f"{setting.sockets:,} sockets" if setting.sockets > 1 else "one ready descriptor"
    kind = "TCP sockets" if setting.transport == "tcp" else "socket pairs"
    return f"{setting.sockets:,} {kind}, {setting.active:,} active"


def conditions(setting: Setting) -> list[str]:
    found = [
        f"mix {setting.mix}" if setting.mix else f"{setting.distribution} distribution",
        f"timeout {duration(setting.timeout_ns)}" if setting.timeout_ns else "",
        f"{several(setting.rate, 'request')} a second" if setting.rate else "",
        load_of(setting),
    ]
    if setting.resolution_ns != DEFAULT_RESOLUTION_NS:
        found.append(f"resolution {duration(setting.resolution_ns)}")
    return [condition for condition in found if condition]
