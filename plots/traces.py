"""The figures that show what a trace is like."""

from typing import Any, Iterator

from driver import text
from figure import Figure, Panel, Series, dots, linear_axis
from looks import Look

GREY = "#666666"


def trace_figures(trace: dict[str, Any]) -> Iterator[Figure]:
    data: list[dict[str, object]]
    if peaks := trace.get("peak_by_period"):
        period = trace["span_ns"] / len(peaks)
        unit = text.time_unit_for(trace["span_ns"])
        step = period / text.TIME_UNITS[unit]
        points = [((i + 0.5) * step, n, n, n) for i, n in enumerate(peaks)]
        x = linear_axis(f"time ({text.unit_name(unit)})", [step * len(peaks)])
        y = linear_axis("timers waiting", [5, *peaks], "%.0f")
        panel = Panel("", x, y, [Series("", Look(GREY, 0), points=points)])
        data = [{"time_ns": (i + 0.5) * period, "timers": n} for i, n in enumerate(peaks)]
        note = f"The most at once, in each of {len(peaks)} equal periods."
        yield Figure("trace-waiting", "The trace's timers over time", note, [panel], data)

    arms = trace.get("arms_by_digits", [])
    if used := [digits for digits, count in enumerate(arms) if count]:
        shares = {}
        for digits in range(min(used), max(used) + 1):
            ends = (text.duration(10**power) for power in (digits - 1, digits))
            shares[" to ".join(ends) if digits else "0"] = 100 * arms[digits] / sum(arms)
        series = [
            Series(name, Look(GREY, 7), points=[(number, share, share, share)])
            for number, (name, share) in enumerate(shares.items())
        ]
        values = [f"{text.number(share)}%" for share in shares.values()]
        panel = dots("", linear_axis("share of the arm rows (%)", [100]), series, values)
        data = [{"delay": name, "percent": share} for name, share in shares.items()]
        note = "A range includes its lower end."
        yield Figure("trace-delays", "The delays that the trace asks for", note, [panel], data)
