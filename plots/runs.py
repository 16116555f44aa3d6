"""The results folders that are to be drawn, and the sweeps in them."""

import itertools
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Iterable, Sequence

from driver import text
from driver.catalogue import WORKLOADS
from driver.command import Problem
from driver.engines import in_engine_order
from driver.ranking import ranked, unsaturated
from driver.results import Row, Setting, group_by, read_json, read_rows
from driver.workload import DEFAULT_RESOLUTION_NS
from looks import DASHES

TRACE_COUNTS = ("rows", "span_ns", "created", "moved", "cancelled", "ignored", "fired", "peak")
TRACE_LISTS = ("peak_by_period", "arms_by_digits")


@dataclass
class Run:
    folder: Path
    label: str
    rows: list[Row]

    @cached_property
    def machine(self) -> dict[str, Any]:
        return read_json(self.folder / "machine.json")

    @property
    def is_smoke(self) -> bool:
        return self.machine.get("preset") == "smoke"

    @cached_property
    def trace(self) -> dict[str, Any]:
        """What the replayed trace was like; empty if there was none."""
        path = self.folder / "trace.json"
        found = read_json(path)
        for name in (*TRACE_COUNTS, *TRACE_LISTS) if found else ():
            counts = found.get(name) if name in TRACE_LISTS else [found.get(name)]
            if not (isinstance(counts, list) and all(type(n) is int and n >= 0 for n in counts)):
                raise Problem(f"{path}: {name} is missing, or is not made of whole numbers")
        return found

    @cached_property
    def broken(self) -> dict[str, Row]:
        """A row of each engine that was wrong or failed."""
        return {row.engine: row for row in self.rows if row.broken}

    @cached_property
    def at(self) -> dict[Setting, list[Row]]:
        """The rows that may be drawn."""
        sound = (row for row in self.rows if row.engine not in self.broken)
        return group_by(sound, lambda row: row.setting)

    @cached_property
    def idle(self) -> set[Row]:
        return unsaturated(self.rows)

    def engines(self, setting: Setting) -> dict[str, Row]:
        """Those that may be ranked, best first. Of two builds, the one that ships counts."""
        rows = self.at.get(setting, [])
        shipped = {row.engine: row for row in sorted(rows, key=lambda row: row.tuning != "off")}
        return {row.engine: row for row in ranked(shipped.values()) if row not in self.idle}

    def ranks(self, row: Row) -> bool:
        return row is self.engines(row.setting).get(row.engine)


def sweeps_of(rows: Iterable[Row]) -> list[list[Setting]]:
    """Settings that differ only in size. First comes the usual case, or else the most sizes."""

    def oddness(sweep: list[Setting]) -> tuple[int, ...]:
        first, workload = sweep[0], WORKLOADS[sweep[0].workload]
        return (
            first.metric != workload.metric,
            first.distribution != workload.distribution,
            first.resolution_ns != DEFAULT_RESOLUTION_NS,
            (first.sockets, first.active) != workload.load,
            -len(sweep),
            first.sockets,
        )

    sweeps = group_by(dict.fromkeys(row.setting for row in rows), Setting.without_size).values()
    return sorted((sorted(sweep, key=lambda at: at.timers) for sweep in sweeps), key=oddness)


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


def file_name(words: str, taken: set[str]) -> str:
    """One that is not yet taken, and then is."""
    name = first = re.sub(r"[^a-z0-9]+", "-", words.lower()).strip("-")[:100] or "unnamed"
    numbers = itertools.count(2)
    while name in taken:
        name = f"{first}-{next(numbers)}"
    taken.add(name)
    return name


def labels_of(folders: Sequence[Path]) -> list[str]:
    """The folders' names, with numbers if those do not differ."""
    labels = [text.shortened(folder.resolve().name) for folder in folders]
    numbered = [f"{number}: {label}" for number, label in enumerate(labels, 1)]
    return labels if len(set(labels)) == len(labels) else numbered


def chosen(option: str, asked: Sequence[str], present: Sequence[str]) -> list[str]:
    """All that are present, if none was asked for. Letter case does not matter."""
    asked = [name.lower() for name in asked]
    for name in asked:
        if name not in map(str.lower, present):
            raise Problem(f"{option}: the results have no {name!r}, only {', '.join(present)}")
    return [name for name in present if name.lower() in asked or not asked]


def read_runs(folders: list[Path], engines: list[str], workloads: list[str]) -> list[Run]:
    if len(folders) > len(DASHES):
        raise Problem(f"at most {len(DASHES)} folders can be drawn together")
    runs = [Run(it, label, read_rows(it)) for it, label in zip(folders, labels_of(folders))]
    rows = [row for run in runs for row in run.rows]
    engines = chosen("--engines", engines, in_engine_order(row.engine for row in rows))
    workloads = chosen("--workloads", workloads, [*dict.fromkeys(row.workload for row in rows)])
    for run in runs:
        run.rows = [row for row in run.rows if row.engine in engines and row.workload in workloads]
    if not any(run.rows for run in runs):
        raise Problem("none of those engines ran any of those workloads")
    return runs
