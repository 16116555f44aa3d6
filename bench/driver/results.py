"""results.csv and the JSON files beside it: writing them, and reading them back."""

import csv
import io
import json
import math
import re
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from statistics import quantiles
from typing import Any, Callable, Iterable, Mapping, NamedTuple, Sequence, TypeVar, Union

from .catalogue import WORKLOADS
from .command import Problem
from .engines import KINDS, kind_of
from .sheet import Sheet, number
from .workload import DEFAULT_RESOLUTION_NS, TRANSPORTS

FORMAT_VERSION = 4  # runs of different formats also differ in method
NEW_IN_FORMAT = {"rounds": 2, "rate": 3, "kind": 4, "cause": 4}  # the columns that show the format
LARGEST_FILE = 16 << 20  # a full run writes under 1 MiB
STATUSES = ("ok", "cut", "skipped", "wrong", "failed")  # `cut` is shown as "timed out"
REASONS = {
    "operation": "the operation was too slow",
    "set-up": "creating the timers beforehand was too slow",
    "memory": "there was not enough memory",
    "busy": "the machine was too busy",
    "": "it was too slow",  # format 1 does not say
}
CHOICES = {"status": STATUSES, "reason": REASONS, "tuning": ("on", "off")}
CHOICES |= {"transport": TRANSPORTS, "kind": (*KINDS, "copy")}
FORMULA = "(?='*[-=+@])"  # the start of a cell that a spreadsheet would evaluate

Item = TypeVar("Item")
Key = TypeVar("Key")


class Setting(NamedTuple):
    """All that tells one figure from another, but for the engine and its tuning."""

    workload: str
    metric: str
    distribution: str
    sockets: int = 0
    active: int = 0
    transport: str = ""
    timeout_ns: int = 0
    resolution_ns: int = DEFAULT_RESOLUTION_NS
    timers: int = 0
    mix: str = ""
    rate: int = 0

    def without_size(self) -> "Setting":
        """What the points of one curve share."""
        socket_each = WORKLOADS[self.workload].socket_each
        return self._replace(timers=0, sockets=0 if socket_each else self.sockets)


@dataclass(frozen=True)
class Row:
    workload: str
    engine: str
    timers: int
    sockets: int
    distribution: str
    metric: str
    unit: str
    median: float  # this and the quartiles are NaN in a row that is not ok
    low: float
    high: float
    repetitions: int
    status: str
    active: int = 0  # the columns from here on are optional
    resolution_ns: int = DEFAULT_RESOLUTION_NS
    transport: str = ""
    timeout_ns: int = 0
    tuning: str = ""  # on or off for a queue
    samples: int = 0  # in all the rounds together; 0 if the workload does not count them
    reason: str = ""  # a key of REASONS, in a row that timed out or was skipped
    rounds: tuple[float, ...] = ()  # engines' values at one index were measured side by side
    mix: str = ""
    rate: int = 0
    limit_s: int = 0  # the time limit of a round
    kind: str = ""
    cause: str = ""  # of `wrong` or `failed`
    format: int = FORMAT_VERSION  # not a column: the header shows it

    def __post_init__(self) -> None:
        object.__setattr__(self, "kind", self.kind or kind_of(self.engine))

    @property
    def ok(self) -> bool:
        return self.status == "ok"

    @property
    def ours(self) -> bool:
        """Whether the library can be built with this engine, which may be a user's queue."""
        return self.kind == "queue"

    @property
    def broken(self) -> bool:
        return self.status in ("wrong", "failed")

    @property
    def too_slow(self) -> bool:
        return not (self.ok or self.broken or self.reason in ("memory", "busy"))

    @property
    def why(self) -> str:
        """In words, why the row has no figure."""
        if self.ok or self.broken:
            return self.cause
        if self.status == "skipped":
            return f"not tried, because at a smaller size {REASONS[self.reason]}"
        limit = f" (a round may take {self.limit_s} s)" if self.too_slow and self.limit_s else ""
        return REASONS[self.reason] + limit

    @property
    def name(self) -> str:
        """Unique in a setting."""
        return f"{self.engine} (untuned)" if self.tuning == "off" else self.engine

    @cached_property
    def setting(self) -> Setting:
        return Setting(*(getattr(self, name) for name in Setting._fields))

    @cached_property
    def case(self) -> Setting:
        """What the metrics of one measurement share."""
        return self.setting._replace(metric="")

    @cached_property
    def cells(self) -> dict[str, str]:
        return {name: as_cell(getattr(self, name)) for name in COLUMNS}


TYPES = {field.name: field.type for field in fields(Row) if field.name != "format"}
COLUMNS = list(TYPES)
REQUIRED_COLUMNS = COLUMNS[: COLUMNS.index("active")]


def figures_of(rounds: tuple[float, ...]) -> dict[str, Any]:
    """The fields of a row that follow from its rounds."""
    # Of fewer than three values, the quartiles would lie outside them.
    low, median, high = quantiles(rounds if len(rounds) > 2 else (rounds or (math.nan,)) * 2)
    return dict(low=low, median=median, high=high, repetitions=len(rounds), rounds=rounds)


def group_by(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def replace_file(path: Path, content: Union[str, bytes]) -> None:
    """In one step, so that an interruption or a full disk leaves the old text or the new."""
    draft = path.with_name(f".{path.name}.new")
    try:
        draft.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)
        draft.replace(path)
    except OSError as error:
        raise Problem(f"cannot write {path}: {error.strerror}") from None
    finally:
        draft.unlink(missing_ok=True)


def write_json(path: Path, value: Any) -> None:
    replace_file(path, json.dumps(value, indent=1) + "\n")


def as_cell(value: object) -> str:
    if isinstance(value, tuple):
        return " ".join(map(as_cell, value))
    if isinstance(value, float):
        return "" if math.isnan(value) else f"{round(value, 6):.15g}"
    return re.sub(f"^{FORMULA}", "'", value) if isinstance(value, str) else str(value)


def write_csv(path: Path, columns: Sequence[str], records: Iterable[Mapping[str, object]]) -> None:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([columns, *(it.values() for it in records)])
    replace_file(path, text.getvalue())


def write_rows(folder: Path, rows: Iterable[Row]) -> None:
    write_csv(folder / "results.csv", COLUMNS, (row.cells for row in rows))


def read_text(path: Path) -> str:
    if path.stat().st_size > LARGEST_FILE:
        raise Problem(f"{path} is larger than the limit of {LARGEST_FILE >> 20} MiB")
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise Problem(f"{path}: line {line}: the text is not UTF-8. Save it as UTF-8") from None


def read_json(path: Path) -> dict[str, Any]:
    """Empty if the folder has no such file."""
    try:
        value = json.loads(read_text(path)) if path.exists() else {}
    except json.JSONDecodeError as error:
        raise Problem(f"{path}: line {error.lineno}: {error.msg}") from None
    if not isinstance(value, dict):
        raise Problem(f"{path}: line 1: expected a JSON object")
    return value


def parse_cell(name: str, text: str, marks: str) -> Any:
    if TYPES[name] is float:
        return float(number(name, text, marks))
    if TYPES[name] is int:
        if (value := int(number(name, text, marks, whole=True))) < 0:
            raise ValueError(f"{name} is {text!r}, but must be a whole number from 0 up")
        return value
    if name == "rounds":  # text to a spreadsheet, so no thousands are marked
        return tuple(float(number(name, word, ".")) for word in text.replace(",", ".").split())
    if not text and name in ("workload", "engine", "metric"):
        raise ValueError(f"{name} is empty")
    if name in CHOICES and text.lower() not in CHOICES[name]:
        choices = " or ".join(filter(None, CHOICES[name]))
        raise ValueError(f"{name} is {text[:40]!r}, but must be {choices}")
    return re.sub(f"^'{FORMULA}", "", text if name in ("engine", "unit", "cause") else text.lower())


def parse_row(cells: dict[str, str], marks: str) -> Row:
    ok = parse_cell("status", cells["status"], marks) == "ok"
    values: dict[str, Any] = {} if ok else dict.fromkeys(("median", "low", "high"), math.nan)
    for name, text in cells.items():
        if name == "rounds" and text and values["repetitions"] == 1:
            values[name] = (values["median"],)  # a lone value may have been saved as a number
        elif name not in values and (text or name in REQUIRED_COLUMNS):
            values[name] = parse_cell(name, text, marks)
    workload = WORKLOADS[values["workload"]]  # it has what earlier formats left unsaid
    values["rate"] = values.get("rate") or workload.rate
    values.setdefault("transport", workload.transport_for(values["sockets"], values.get("active")))
    values.setdefault("timeout_ns", workload.timeout_for(values["distribution"]))
    row = Row(**values, format=max(NEW_IN_FORMAT.get(name, 1) for name in cells))
    if ok and not row.low <= row.median <= row.high:
        raise ValueError("the median is not between low and high")
    if row.rounds and len(row.rounds) != row.repetitions:
        raise ValueError(f"rounds has {len(row.rounds)} values for {row.repetitions} repetitions")
    return row


def read_rows(folder: Path) -> list[Row]:
    path = folder / "results.csv"
    if not path.is_file():
        raise Problem(f"{folder} is not a results folder: it has no results.csv")
    sheet = Sheet(io.StringIO(read_text(path)))
    rows: dict[tuple[Setting, str], Row] = {}
    try:
        for cells in sheet.rows(REQUIRED_COLUMNS, STATUSES, COLUMNS):
            row = parse_row(cells, sheet.marks)
            if rows.setdefault((row.setting, row.name), row) is not row:
                raise ValueError("an earlier row already has this figure")
    except ValueError as error:
        raise Problem(f"{path}: line {sheet.line}: {error}") from None
    if not rows:
        raise Problem(f"{path} has no results")
    return list(rows.values())
