"""--mix: the timers that each request of a user's own server pushes back or starts."""

import itertools
import re
from statistics import fmean
from typing import NamedTuple, Optional

from .quantities import delay, items, refuse, share

Range = tuple[int, int]  # of nanoseconds


class Part(NamedTuple):
    kind: str  # push or deadline
    delay: Range
    stopped: float = 0  # the share of deadlines that are stopped before they run
    after: Optional[Range] = None  # when those are stopped; None for any time before the deadline

    def waiting(self, connections: int, rate: int) -> float:
        """How many of its timers wait on average. For deadlines, that is Little's law."""
        if self.kind == "push":
            return connections
        life = fmean(self.delay)
        until_stopped = life / 2
        if self.after:
            pairs = itertools.product(spread_over(self.delay), spread_over(self.after))
            until_stopped = fmean(map(min, pairs))
        return rate * (self.stopped * until_stopped + (1 - self.stopped) * life) / 1e9

    def for_harness(self) -> dict[str, object]:
        keys = "kind", "stopped", "low_ns", "high_ns", "after_low_ns", "after_high_ns"
        return dict(zip(keys, (self.kind, self.stopped, *self.delay, *(self.after or ()))))


def spread_over(ends: Range) -> list[float]:
    return [ends[0] + (ends[1] - ends[0]) * (step + 0.5) / 100 for step in range(100)]


def time_range(text: str, least: str = "1ms") -> Range:
    ends = [delay(end, least) for end in re.split("[-–]", text, maxsplit=1)]
    if ends[0] > ends[-1]:
        raise refuse(text, "a range from a shorter time to a longer one")
    return ends[0], ends[-1]


def part(text: str) -> Part:
    kind, *rest = text.split(":")
    if (kind, len(rest)) not in (("push", 1), ("deadline", 2), ("deadline", 3)):
        raise refuse(text, "push:DELAY or deadline:DELAY:SHARE[:AFTER], such as deadline:1s:99%")
    delays = time_range(rest[0])
    after = time_range(rest[2], least="0us") if rest[2:] else None
    if after and (after[0] >= delays[1] or after[1] > delays[1]):
        raise refuse(rest[2], f"a time before the deadline of {rest[0]}")
    return Part(kind, delays, share(rest[1]) if rest[1:] else 0, after)


def parts(mix: str) -> list[Part]:
    return [part(text) for text in mix.split(",")] if mix else []


def checked_mix(text: str) -> str:
    """As results.csv stores it."""
    return ",".join(it for it in items(text.replace(" ", "").lower()) if part(it))


def recipes_for(mix: str) -> list[str]:
    """The lazy recipe needs a timer that is pushed back, and the list one delay for all."""
    suits = {
        "libev-lazy": any(it.kind == "push" for it in parts(mix)),
        "libev-list": len({end for it in parts(mix) for end in it.delay}) == 1,
    }
    return [name for name in suits if suits[name]]
