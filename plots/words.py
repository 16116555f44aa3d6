"""The wording that figures, tables and advice share: amounts, names, titles and notes."""

import itertools
import re
from typing import Sequence

from driver import text
from driver.catalogue import WORKLOADS
from driver.metrics import COUNT_METRICS, metric
from driver.results import Row, Setting

SECONDS = {"ns": 1e-9, "us": 1e-6, "ms": 1e-3, "s": 1}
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


def unit_name(unit: str) -> str:
    return UNIT_NAMES.get(unit, unit)


def unit_for(value: float, unit: str) -> tuple[float, str]:
    """The unit in which the value reads best, after the factor that converts to that unit."""
    if unit not in SECONDS:
        return 1, unit_name(unit)
    fitting = [name for name, size in SECONDS.items() if abs(value) * SECONDS[unit] >= size]
    name = fitting[-1] if fitting else "ns"
    return SECONDS[unit] / SECONDS[name], unit_name(name)


def amount(value: float, unit: str) -> str:
    """A time carries its own unit, since 14 ms reads better than 14,000,000 ns."""
    factor, name = unit_for(value, unit)
    return f"{text.number(value * factor)} {name}" if unit in SECONDS else text.number(value)


def figure(row: Row) -> str:
    return amount(row.median, row.unit) if row.ok else text.figure(row)


def times(ratio: float) -> str:
    digits = 2 if ratio < 1.1 else 1 if ratio < 9.95 else 0
    return f"{ratio:,.{digits}f} times"


def quantity(row: Row) -> str:
    """What an axis of such figures shows. A time's unit is for the axis to add."""
    per = WORKLOADS[row.workload].per
    if row.metric in COUNT_METRICS:
        return f"{metric(row.metric).label} per {per}"
    if row.metric.startswith("cost"):
        return f"time per {per}"
    if row.unit in SECONDS or not unit_name(row.unit):
        return metric(row.metric).label.partition(",")[0]
    return unit_name(row.unit)


def label(name: str) -> str:
    """Of a metric, where nothing else says that it is a percentile."""
    words = metric(name).label.replace("cost,", "time,")
    return f"{words} percentile" if metric(name).percentile.endswith("th") else words


def title(setting: Setting) -> str:
    """The workload's name, and what its metric is."""
    workload = WORKLOADS[setting.workload]
    is_headline = setting.workload in WORKLOADS and setting.metric == workload.metric
    subject = uncapitalised(workload.title) if is_headline else label(setting.metric)
    return f"{setting.workload}: {subject}"


def case_title(setting: Setting) -> str:
    meaning = WORKLOADS[setting.workload].distributions.get(setting.distribution, "")
    return ": ".join(filter(None, [setting.distribution, uncapitalised(meaning).rstrip(".")]))


def counted(workload: str) -> str:
    """What its size is a number of."""
    return WORKLOADS[workload].size.split()[0]


def size(setting: Setting) -> str:
    return text.several(setting.timers, counted(setting.workload).removesuffix("s"))


def uncapitalised(words: str) -> str:
    return words if words[1:2].isupper() else words[:1].lower() + words[1:]


def printable(words: str) -> str:
    return "".join(letter if letter.isprintable() else " " for letter in words)


def shortened(name: str) -> str:
    """Both ends stay, since names tend to differ in a date at the start or a value at the end."""
    half = LONGEST_NAME // 2
    return name if len(name) <= LONGEST_NAME else f"{name[: half - 1]}…{name[-half:]}"


def stem(setting: Setting, usual: Setting) -> str:
    """For a file's name: the workload, and what tells one sweep from its usual one."""
    family = usual.metric.partition("_")[0]
    words = {
        "metric": setting.metric.removeprefix(f"{family}_"),
        "distribution": setting.distribution,
        "sockets": f"{setting.sockets} sockets" if setting.sockets else "",
        "active": f"{setting.active} active" if setting.active else "",
        "transport": setting.transport if usual.transport else "",
        "resolution_ns": f"resolution {setting.resolution_ns}",
    }
    this, other = setting.without_size(), usual.without_size()
    differing = (it for name, it in words.items() if getattr(this, name) != getattr(other, name))
    return " ".join([setting.workload, *differing])


def unusual(setting: Setting, usual: Setting) -> list[str]:
    """The conditions that tell one sweep from the usual one, but for its distribution."""
    known = [*text.conditions(usual), f"{setting.distribution} distribution"]
    return [condition for condition in text.conditions(setting) if condition not in known]


def file_name(words: str, taken: set[str]) -> str:
    """One that is not yet taken, and then is."""
    name = first = re.sub(r"[^a-z0-9]+", "-", words.lower()).strip("-")[:100] or "unnamed"
    numbers = itertools.count(2)
    while name in taken:
        name = f"{first}-{next(numbers)}"
    taken.add(name)
    return name


def conditions(rows: Sequence[Row]) -> str:
    """What all the rows have in common, which is therefore on no axis, and their rounds."""

    def of(setting: Setting) -> list[str]:
        # The sockets and the active ones are two parts, since either may vary alone.
        parts = (part for each in text.conditions(setting) for part in each.split(", "))
        return [size(setting), *parts]

    cases = [of(setting) for setting in dict.fromkeys(row.setting for row in rows)]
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


def unlike(runs: dict[str, Sequence[Row]]) -> str:
    """A warning, if the runs, which are keyed by their labels, were not measured alike."""
    formats = {label: rows[0].format for label, rows in runs.items() if rows}
    if len(set(formats.values())) < 2:
        return ""
    each = text.listed([f"“{label}” has format {number}" for label, number in formats.items()])
    return f"The runs differ in method: {each}."
