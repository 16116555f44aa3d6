"""What the commands share: a problem is one line on standard error, not a traceback."""

import argparse
import sys
from typing import Callable, NoReturn


class Problem(Exception):
    """Something that the user can put right."""


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise Problem(f"{message} (see {self.prog} --help)")


def run_command(name: str, main: Callable[[], int]) -> NoReturn:
    try:
        sys.exit(main())
    except Problem as problem:
        cause = str(problem)
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except KeyboardInterrupt:
        sys.exit(130)
    print(f"{name}: {cause}", file=sys.stderr)
    sys.exit(2)
