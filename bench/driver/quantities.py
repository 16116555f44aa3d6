"""Numbers, times, shares and mixes, as people type them. A bad one raises ArgumentTypeError."""

import argparse
import itertools
import re
import statistics
from decimal import Decimal
from typing import Callable, Iterable, Mapping, NamedTuple, Optional

from .sheet import reading

MULTIPLES = {"": 1, "k": 1000, "m": 1_000_000}
NANOSECONDS = {"us": 10**3, "µs": 10**3, "ms": 10**6, "s": 10**9}
NANOSECONDS |= {"m": 60 * 10**9, "min": 60 * 10**9, "h": 3600 * 10**9}

Range = tuple[int, int]  # of nanoseconds


class Part(NamedTuple):
    """Of a mix: a timer that each request pushes back or starts."""

    kind: str  # push or deadline
    delay: Range
    stopped: float = 0  # the share of deadlines that are stopped before they run
    after: Optional[Range] = None  # when those are stopped; None for any time before the deadline

    def waiting(self, connections: int, rate: int) -> float:
        """How many of its timers wait on average. For deadlines, that is Little's law."""
        if self.kind == "push":
            return connections
        life = statistics.fmean(self.delay)
        until_stopped = life / 2
        if self.after:
            pairs = itertools.product(spread_over(self.delay), spread_over(self.after))
            until_stopped = statistics.fmean(map(min, pairs))
        return rate * (self.stopped * until_stopped + (1 - self.stopped) * life) / 1e9


def spread_over(ends: Range) -> list[float]:
    return [ends[0] + (ends[1] - ends[0]) * (step + 0.5) / 100 for step in range(100)]


def refuse(text: str, wanted: str) -> argparse.ArgumentTypeError:
    return argparse.ArgumentTypeError(f"{text!r} is not {wanted}")


def items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()] or [""]


def names(valid: Iterable[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        for item in (asked := items(text.lower())):
            if item not in valid:
                raise refuse(item, f"one of {', '.join(valid)}")
        return [name for name in valid if name in asked]

    return parse


def amount(text: str, units: Mapping[str, float]) -> Decimal:
    """Negative unless it is a number with one of the units."""
    match = re.fullmatch(r"([^,]{1,30}?) *([a-zµ%]*)", text.strip().lower())
    if match and match[2] in units and (value := reading(match[1], ".")) is not None:
        return value * Decimal(units[match[2]])
    return Decimal(-1)


def whole(text: str, most: int, least: int = 1) -> int:
    value = amount(text, MULTIPLES)
    if not least <= value <= most or value % 1 or re.fullmatch(r"\d+\.\d+", text):  # as in 1.000
        raise refuse(text, f"a whole number from {least} to {most}")
    return int(value)


def share(text: str) -> float:
    if not 0 <= (percent := amount(text, {"%": 1})) <= 100:
        raise refuse(text, "a share from 0% up to 100%")
    return float(percent / 100)


def delay(text: str, least: str = "1ms") -> int:
    """In nanoseconds."""
    if not amount(least, NANOSECONDS) <= (value := amount(text, NANOSECONDS)) <= 86400 * 10**9:
        raise refuse(text, f"a time from {least} to 24h with its unit (us, ms, s, min or h)")
    return round(value)


def seconds(text: str) -> float:
    if not 0.001 <= (value := float(amount(text, NANOSECONDS | {"": 10**9})) / 1e9) <= 600:
        raise refuse(text, "a number of seconds from 0.001 to 600")
    return value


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


def mix(text: str) -> str:
    return ",".join(it for it in items(text.replace(" ", "").lower()) if part(it))
