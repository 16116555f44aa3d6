"""Which figures are a workload's headline, and when one engine beats another."""

import math
from collections import defaultdict
from typing import Callable, Hashable, Iterable, Optional, TypeVar

from .catalogue import DEFAULT_RESOLUTION_NS, WORKLOADS, higher_is_better
from .results import Row

CLEAR_RATIO = 1.3
FEWEST_REPETITIONS = 3  # for quartiles that mean something

Key = TypeVar("Key", bound=Hashable)


def group_by(rows: Iterable[Row], key: Callable[[Row], Key]) -> dict[Key, list[Row]]:
    groups = defaultdict(list)
    for row in rows:
        groups[key(row)].append(row)
    return dict(groups)


def advantage(row: Row, other: Row) -> Optional[float]:
    """How many times better `row` is, if both have a figure that can be divided."""
    if not (row.ok and other.ok and row.median > 0 and other.median > 0):
        return None
    ratio = other.median / row.median
    return 1 / ratio if higher_is_better(row.metric) else ratio


def apart(row: Row, other: Row) -> bool:
    """Whether the quartiles are disjoint."""
    enough = min(row.repetitions, other.repetitions) >= FEWEST_REPETITIONS
    return enough and (row.high < other.low or other.high < row.low)


def clearly_beats(row: Row, other: Row) -> bool:
    if not other.ok:
        return row.ok
    return (advantage(row, other) or 0) >= CLEAR_RATIO and apart(row, other)


def ranked(rows: Iterable[Row]) -> list[Row]:
    """Best first. Being early is no better than being late, and a cut row comes last."""

    def badness(row: Row) -> float:
        if not row.ok:
            return math.inf
        return -row.median if higher_is_better(row.metric) else abs(row.median)

    return sorted(rows, key=badness)


def headline(rows: Iterable[Row], name: str, metric: str = "") -> list[Row]:
    """A workload's main sweep over n: its usual delays, and the load with the most sizes."""
    workload = WORKLOADS[name]
    wanted = (name, metric or workload.metric)
    rows = [row for row in rows if (row.workload, row.metric) == wanted]
    sweeps = group_by(
        rows,
        lambda row: (
            row.distribution,
            row.resolution_ns,
            (0, 0) if name == "server" else (row.sockets, row.active),
        ),
    )

    def merit(key: tuple[str, int, tuple[int, int]]) -> tuple[bool, bool, int, int]:
        sizes = len({row.timers for row in sweeps[key]})
        return key[0] == workload.distribution, key[1] == DEFAULT_RESOLUTION_NS, sizes, -key[2][0]

    return sweeps[max(sweeps, key=merit)] if sweeps else []
