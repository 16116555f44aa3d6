"""The folder for a new run's results."""

import contextlib
import datetime
import itertools
from pathlib import Path
from typing import Iterator, Optional

from .command import ROOT, Problem
from .results import write_rows

FILES = ("results.csv", "machine.json", "benchmark.json", "trace.json", "report.html")


def new_default_folder(label: str) -> Path:
    name = f"{datetime.datetime.now():%Y%m%d-%H%M%S}-{label}"
    choices = (ROOT / "results" / (f"{name}-{n}" if n > 1 else name) for n in itertools.count(1))
    return next(folder for folder in choices if not folder.exists())


@contextlib.contextmanager
def results_folder(asked: Optional[str], label: str) -> Iterator[Path]:
    """Claims a folder that has no results. A run that measures nothing leaves nothing behind."""
    folder = new_default_folder(label) if asked is None else Path(asked)
    results = folder / "results.csv"
    try:
        is_new = not folder.exists()
        for name in FILES:
            if (folder / name).exists():
                raise Problem(f"{folder} already has results ({name}). Choose another --out")
        folder.mkdir(parents=True, exist_ok=True)
        results.touch(exist_ok=False)
    except OSError as error:
        raise Problem(f"cannot write to the folder {folder}: {error.strerror}") from None
    try:
        write_rows(folder, [])
        yield folder
    finally:
        with contextlib.suppress(OSError):  # that would hide why the run stopped
            if results.read_bytes().count(b"\n") <= 1:
                for name in FILES:
                    (folder / name).unlink(missing_ok=True)
                if is_new:
                    folder.rmdir()
