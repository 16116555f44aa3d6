"""Reads and checks a trace, and packs its rows for the harness."""

import gzip
import io
import os
import struct
import tempfile
import zlib
from typing import IO, Any, NamedTuple

from .command import Problem
from .sheet import Sheet, number

COLUMNS = ("time_ns", "op", "id", "delay_ns")
ROW = struct.Struct("qqQq")  # time, delay or CANCEL, the id's low 64 bits, whether it is negative
CANCEL = -1
CUT_OFF_MARK = "# cut off"  # as the recorder writes it
LARGEST_FILE = 2 << 30
MOST_ROWS = 200_000_000
GZIP_START = b"\x1f"  # of its two first bytes: a pipe may have only one ready, and no text has it


class Trace(NamedTuple):
    name: str
    packed: IO[bytes]
    rows: int
    cut_off: bool


def integer(name: str, text: str, end: int = 2**63) -> int:
    try:
        value = int(text, 16 if name == "id" and text[:2] in ("0x", "0X") else 10)
    except ValueError:
        spelled = number(name, text, ".,", whole=True)
        if int(spelled.as_tuple().exponent) > 0:
            raise ValueError(f"{name} is {text!r}, which may have been rounded. Write it in full")
        value = int(spelled)
    if not -(2**63) <= value < end:
        raise ValueError(f"{name} is {text[:40]!r}, but must be a 64-bit integer")
    return value


def pack(sheet: Sheet, packed: IO[bytes]) -> tuple[int, bool]:
    """Returns the number of rows, and whether the recording was cut off."""
    rows, cut_off, latest = 0, False, -(2**63)
    for cells in sheet.rows(COLUMNS, words=("arm", "cancel")):
        time_ns, op, name, delay_ns = cells.values()
        if time_ns == CUT_OFF_MARK:
            cut_off = True
            continue
        time, timer, op = integer("time_ns", time_ns), integer("id", name, end=2**64), op.lower()
        if time < latest:
            raise ValueError(f"time_ns is '{time}', but times must not decrease from {latest}")
        if op not in ("arm", "cancel"):
            raise ValueError(f"op is {op[:40]!r}, but must be arm or cancel")
        if op == "cancel" and delay_ns and integer("delay_ns", delay_ns):
            raise ValueError(f"delay_ns is {delay_ns}, but a cancel takes no delay")
        # A deadline in the past is already due.
        delay = max(0, integer("delay_ns", delay_ns)) if op == "arm" else CANCEL
        packed.write(ROW.pack(time, delay, timer % 2**64, timer < 0))
        rows, latest = rows + 1, time
        if rows > MOST_ROWS:
            raise ValueError(f"the trace has more than the limit of {MOST_ROWS:,} rows")
    if not rows:
        raise ValueError("it was cut off before its first row" if cut_off else "it has no rows")
    packed.flush()
    return rows, cut_off


def read_trace(path: str) -> Trace:
    piped = path in ("-", "/dev/stdin")
    name = "standard input" if piped else path
    source = open(0, "rb", closefd=False) if piped else open(path, "rb")
    if source.isatty():
        raise Problem(f"{name} is a terminal. Pipe a trace into the command, or name its file")
    if os.fstat(source.fileno()).st_size > LARGEST_FILE:
        raise Problem(f"{name} is larger than the limit of {LARGEST_FILE >> 30} GiB")
    plain: Any = gzip.open(source) if source.peek(1).startswith(GZIP_START) else source
    sheet = Sheet(io.TextIOWrapper(plain, encoding="utf-8-sig", errors="replace"))
    packed = tempfile.TemporaryFile()
    try:
        return Trace(name, packed, *pack(sheet, packed))
    except ValueError as error:
        packed.close()
        hint = ". The file ends inside this row: if it was cut off there, remove the row"
        hint = hint if sheet.line == sheet.unfinished_line else ""
        raise Problem(f"{name}: line {sheet.line}: {error}{hint}")
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise Problem(f"{name}: the gzip file is cut off or damaged: {error}")
    except OSError as error:
        raise Problem(f"cannot copy {name} to {tempfile.gettempdir()}: {error.strerror}")
    finally:
        source.close()
