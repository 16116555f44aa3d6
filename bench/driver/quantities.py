"""Lists, numbers, times and shares, as people type them. A bad one raises ArgumentTypeError."""

import argparse
import re
from decimal import Decimal
from typing import Callable, Iterable, Mapping

from .sheet import reading

MULTIPLES = {"": 1, "k": 1000, "m": 1_000_000}
NANOSECONDS = {"us": 10**3, "µs": 10**3, "ms": 10**6, "s": 10**9}
NANOSECONDS |= {"m": 60 * 10**9, "min": 60 * 10**9, "h": 3600 * 10**9}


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
    if re.fullmatch(r"0\d\d", text):  # the end of 1,000, which a list reads as two numbers
        raise refuse(text, "a number by itself. Commas separate a list, so write 1000 or 1k")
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
