"""results.csv and the JSON files beside it: writing them, and reading them back."""

import csv
import io
import json
import math
from dataclasses import astuple, dataclass, fields
from pathlib import Path
from typing import Any, Iterable, NamedTuple

from .catalogue import DEFAULT_RESOLUTION_NS
from .command import Problem

FORMAT_VERSION = 1
LARGEST_FILE = 16 << 20  # a full run writes under 1 MiB
LARGEST_NUMBER = 1e30


class Setting(NamedTuple):
    """All that tells one figure from another, but for the engine."""

    workload: str
    metric: str
    distribution: str
    sockets: int
    active: int
    resolution_ns: int
    timers: int


@dataclass(frozen=True)
class Row:
    workload: str
    engine: str
    timers: int
    sockets: int
    distribution: str
    metric: str
    unit: str
    median: float  # this and the quartiles are NaN in a row that is cut
    low: float
    high: float
    repetitions: int
    status: str
    active: int = 0
    resolution_ns: int = DEFAULT_RESOLUTION_NS

    @property
    def ok(self) -> bool:
        return self.status == "ok"

    @property
    def setting(self) -> Setting:
        return Setting(*(getattr(self, name) for name in Setting._fields))


COLUMNS = [field.name for field in fields(Row)]
OPTIONAL_COLUMNS = ("active", "resolution_ns")


def replace_file(path: Path, text: str) -> None:
    """In one step, so that an interruption leaves the old text or the new."""
    draft = path.with_name(f".{path.name}.new")
    draft.write_text(text, encoding="utf-8", errors="replace")
    draft.replace(path)


def write_json(path: Path, value: Any) -> None:
    replace_file(path, json.dumps(value, indent=1) + "\n")


def write_rows(folder: Path, rows: Iterable[Row]) -> None:
    def cell(value: object) -> object:
        if not isinstance(value, float):
            return value
        return "" if math.isnan(value) else f"{round(value, 3):.15g}"

    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(COLUMNS)
    writer.writerows([cell(value) for value in astuple(row)] for row in rows)
    replace_file(folder / "results.csv", text.getvalue())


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
    if not path.exists():
        return {}
    try:
        value = json.loads(read_text(path))
    except json.JSONDecodeError as error:
        raise Problem(f"{path}: line {error.lineno}: {error.msg}") from None
    if not isinstance(value, dict):
        raise Problem(f"{path}: line 1: expected a JSON object")
    return value


def check_header(header: list[str]) -> None:
    if len(header) == 1 and any(separator in header[0] for separator in ";\t|"):
        raise ValueError("the separator must be a comma, not a semicolon, tab or bar")
    missing = [name for name in COLUMNS if name not in (*header, *OPTIONAL_COLUMNS)]
    if len(missing) == len(COLUMNS) - len(OPTIONAL_COLUMNS):
        raise ValueError("this is not the header, which must come first, with no title above it")
    if missing:
        raise ValueError(f"the header has no column {', '.join(missing)}")
    for name in COLUMNS:
        if header.count(name) > 1:
            raise ValueError(f"the header has two columns named {name}")


def parse_number(name: str, text: str, whole: bool) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not abs(value) < LARGEST_NUMBER or (whole and (value < 0 or not value.is_integer())):
        kind = "a whole number" if whole else "a number such as 12.5"
        raise ValueError(f"{name} is {text[:40]!r}, but must be {kind}")
    return int(value) if whole else value


def parse_row(cells: dict[str, str]) -> Row:
    status = cells.get("status", "").lower()
    if status not in ("ok", "cut"):
        raise ValueError(f"status is {status[:40]!r}, but must be ok or cut")
    values: dict[str, Any] = {}
    for field in fields(Row):
        name, text = field.name, cells.get(field.name, "")
        if name in OPTIONAL_COLUMNS and not text:
            continue
        if field.type is float and status == "cut":
            values[name] = math.nan
        elif field.type is not str:
            values[name] = parse_number(name, text, whole=field.type is int)
        elif not text and name in ("workload", "engine", "metric"):
            raise ValueError(f"{name} is empty")
        else:
            values[name] = text if name in ("engine", "unit") else text.lower()
    row = Row(**values)
    if row.ok and not row.low <= row.median <= row.high:
        raise ValueError("the median is not between low and high")
    return row


def read_rows(folder: Path) -> list[Row]:
    path = folder / "results.csv"
    if not path.is_file():
        raise Problem(f"{folder} is not a results folder: it has no results.csv")
    reader = csv.reader(io.StringIO(read_text(path)), skipinitialspace=True)
    header: list[str] = []
    rows: dict[tuple[Setting, str], Row] = {}
    try:
        for record in reader:
            cells = [cell.strip() for cell in record]
            if not any(cells):
                continue
            if not header:
                header = [cell.lower() for cell in cells]
                check_header(header)
                continue
            if any(cells[len(header) :]):
                raise ValueError("the row has more fields than the header")
            row = parse_row(dict(zip(header, cells)))
            if rows.setdefault((row.setting, row.engine), row) is not row:
                raise ValueError("an earlier row already has this figure")
    except (ValueError, csv.Error) as error:
        raise Problem(f"{path}: line {reader.line_num}: {error}") from None
    if not rows:
        raise Problem(f"{path} has no results")
    return list(rows.values())
