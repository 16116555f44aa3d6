"""Numbers, units and lists as text. words.py has what is particular to the benchmark."""

from typing import Callable, Iterable, Sequence

TIME_UNITS = {"ns": 1, "us": 10**3, "ms": 10**6, "s": 10**9}
UNIT_NAMES = {
    "us": "µs",
    "count": "",
    "B": "bytes",
    "B/timer": "bytes per timer",
    "req/s": "requests a second",
    "req/cpu-s": "requests per CPU second",
    "ms/s": "ms per second",
    "1/s": "times a second",
}
LONGEST_NAME = 28


def number(value: float) -> str:
    """Three significant digits, but no exponent and no rounding of whole digits."""
    return f"{value:.3g}" if 0.001 <= abs(value) < 99.95 else f"{round(value):,}"


def ratio(value: float) -> str:
    """For a table. Past 100, a ratio says more about the size than about the engines."""
    return f"{number(value)}x" if value < 100 else "over 100x"


def times(value: float) -> str:
    """A ratio, for a sentence."""
    digits = 2 if value < 1.1 else 1 if value < 9.95 else 0
    return f"{value:,.{digits}f} times"


def count(value: int) -> str:
    for size, suffix in ((10**6, "M"), (10**3, "k")):
        if value >= size and value % size == 0:
            return f"{value // size}{suffix}"
    return f"{value:,}"


def several(value: int, noun: str) -> str:
    return f"{value:,} {noun}{'s' * (value != 1)}"


def unit_name(unit: str) -> str:
    return UNIT_NAMES.get(unit, unit)


def time_unit_for(nanoseconds: float) -> str:
    """The one in which the time reads best: 14 ms, and not 14,000,000 ns."""
    return next((it for it in ("s", "ms", "us") if abs(nanoseconds) >= TIME_UNITS[it]), "ns")


def duration(nanoseconds: float) -> str:
    unit = time_unit_for(nanoseconds)
    return f"{number(nanoseconds / TIME_UNITS[unit])} {unit_name(unit)}"


def span(values: Sequence[int], show: Callable[[int], str]) -> str:
    return " to ".join(dict.fromkeys([show(min(values)), show(max(values))]))


def listed(names: Iterable[str], word: str = "and") -> str:
    """Each name once."""
    *others, last = dict.fromkeys(names)
    return f"{', '.join(others)} {word} {last}" if others else last


def uncapitalised(words: str) -> str:
    return words if words[1:2].isupper() else words[:1].lower() + words[1:]


def printable(words: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in words)


def shortened(name: str) -> str:
    """Both ends stay, since names tend to differ in a date at the start or a value at the end."""
    half = LONGEST_NAME // 2
    return name if len(name) <= LONGEST_NAME else f"{name[: half - 1]}…{name[-half:]}"
