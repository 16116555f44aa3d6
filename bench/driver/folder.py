"""The folder for a new run's results."""

import contextlib
import datetime
import itertools
from pathlib import Path
from typing import Iterator, Optional

from .build import ROOT
from .command import Problem
from .results import write_rows

FILES = ("results.csv", "machine.json", "benchmark.json", "trace.json", "report.html")


def new_default_folder(label: str) -> Path:
    name = f"{datetime.datetime.now():%Y%m%d-%H%M%S}-{label}"
    choices = (ROOT / "results" / (f"{name}-{n}" if n > 1 else name) for n in itertools.count(1))
    return next(folder for folder in choices if not folder.exists())


@contextlib.contextmanager
def results_folder(asked: Optional[Path], label: str) -> Iterator[Path]:
    """Claims a folder that has no results. A run that measures nothing leaves nothing behind."""
    folder = asked or new_default_folder(label)
    results = folder / "results.csv"
    try:
        is_new = not folder.exists()
        for name in FILES:
            if (folder / name).exists():
                raise Problem(f"{folder} already has results ({name}). Choose another --out")
        folder.mkdir(parents=True, exist_ok=True)
        results.touch(exist_ok=False)
        write_rows(folder, [])
    except OSError as error:
        raise Problem(f"cannot write to the folder {folder}: {error.strerror}") from None
    header_only = results.stat().st_size
    try:
        yield folder
    finally:
        if results.stat().st_size == header_only:
            for name in FILES:
                (folder / name).unlink(missing_ok=True)
            if is_new:
                folder.rmdir()
