"""Progress and time left: a line that is redrawn on a terminal, or else one now and then."""

import sys
import time
from typing import Sequence

from .plan import Group
from .text import count


class Progress:
    def __init__(self, groups: Sequence[Group]) -> None:
        self.total = sum(group.guess * group.repetitions * len(group.engines) for group in groups)
        self.done = 0.0
        self.start = time.monotonic()
        self.last_shown = -float("inf")
        self.redraws = sys.stdout.isatty()

    def advance(self, group: Group, repetitions: int) -> None:
        self.done += group.guess * repetitions
        now = time.monotonic()
        if now - self.last_shown < (0.2 if self.redraws else 10):
            return
        self.last_shown = now
        # The guesses count as a tenth of the run, so that the first groups cannot swing the pace.
        pace = (now - self.start + self.total / 10) / (self.done + self.total / 10)
        minutes, seconds = divmod(round(max(0, self.total - self.done) * pace), 60)
        size = f", n = {count(group.timers)}" if group.timers else ""
        line = f"{self.done / self.total:4.0%}  {minutes}:{seconds:02} left  {group.workload}{size}"
        print(f"\r{line}\033[K" if self.redraws else f"{line}\n", end="", flush=True)

    def finish(self) -> None:
        if self.redraws:
            print("\r\033[K", end="", flush=True)
