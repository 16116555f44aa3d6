"""What the commands share: a problem is one line on standard error, not a traceback."""

import argparse
import os
import sys
from pathlib import Path
from typing import Callable, NoReturn, Optional, TextIO

ROOT = Path(__file__).resolve().parents[2]
INTERRUPTED = 130


class Problem(Exception):
    """Something that the user can put right."""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Problem(f"{message} (see {self.prog} --help)")


def say(text: str, end: str = "\n", stream: Optional[TextIO] = None) -> None:
    """Prints, but carries on in silence once the reader has gone: a closed terminal or pipe."""
    stream = stream or sys.stdout
    try:
        print(text, end=end, file=stream, flush=True)
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def run_command(name: str, main: Callable[[], int]) -> NoReturn:
    try:
        sys.exit(main())
    except Problem as problem:
        cause = str(problem)
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except MemoryError:
        cause = "there is not enough memory"
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    say(f"{name}: {cause}", stream=sys.stderr)
    sys.exit(2)
