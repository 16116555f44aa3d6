"""What a replayed trace was like, from trace.json."""

from dataclasses import dataclass
from pathlib import Path
from typing import Iterator, Optional

from boxes import bar_plot
from curves import line_plot
from driver import text
from driver.command import Problem
from driver.results import read_json
from gnuplot import Plot
from look import Look, linear_axis

COLOUR = "#6677AA"


@dataclass
class TraceShape:
    file: str
    rows: int
    span_ns: int
    created: int
    moved: int
    cancelled: int
    ignored: int
    fired: int
    peak: int
    peak_by_period: list[int]
    arms_by_digits: list[int]

    def plots(self) -> Iterator[Plot]:
        unit, scale = ("s", 1e9) if self.span_ns >= 1e9 else ("ms", 1e6)
        span, periods = self.span_ns / scale, len(self.peak_by_period)
        points = [((i + 0.5) * span / periods, n, n, n) for i, n in enumerate(self.peak_by_period)]
        axes = linear_axis(f"time ({unit})", span), linear_axis("timers", max(5, 1.05 * self.peak))
        note = f"The most at once, in each of {periods} equal periods."
        if points:
            series = [("", Look(COLOUR, 0), points)]
            yield line_plot("trace-waiting", "Timers waiting over time", note, axes, series)

        used = [digits for digits, arms in enumerate(self.arms_by_digits) if arms]
        bars = []
        for digits in range(min(used, default=0), max(used, default=-1) + 1):
            share = 100 * self.arms_by_digits[digits] / sum(self.arms_by_digits)
            ends = (text.duration(10**power) for power in (digits - 1, digits))
            name = " to ".join(ends) if digits else "0"
            bars.append((name, share, f"{text.number(share)}%", COLOUR))
        if bars:
            note = "A range includes its lower end."
            yield bar_plot("trace-delays", "Delays asked for", note, "share of arm rows", bars)


def read_trace_shape(folder: Path) -> Optional[TraceShape]:
    path = folder / "trace.json"
    found = read_json(path)
    if not found:
        return None
    for name, kind in TraceShape.__annotations__.items():
        value = found.get(name)
        counts = value if kind == list[int] and isinstance(value, list) else [value]
        if kind is not str and not all(isinstance(count, int) and count >= 0 for count in counts):
            raise Problem(f"{path}: {name} is missing, or is not made of whole numbers")
    return TraceShape(**{name: found.get(name, "") for name in TraceShape.__annotations__})
