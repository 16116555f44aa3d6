"""Where the advised queue loses: the one list of exceptions, read off the figures."""

import itertools
import math
from typing import Callable, Iterator, NamedTuple, Sequence

from driver import text, words
from driver.catalogue import WORKLOADS
from driver.engines import in_engine_order
from driver.metrics import metric
from driver.ranking import LARGE_RATIO, Verdict, advantage, judge, ranked
from driver.results import Row, Setting, group_by
from figure import Figure
from runs import Run

Defeat = tuple[Row, Row]  # the winner and the loser, at one point
Test = Callable[[Row, Row], bool]


class Loss(NamedTuple):
    """Of one line, in one panel."""

    figure: Figure
    place: str
    words: str


def beats(row: Row, other: Row) -> bool:
    """Clearly by the rounds, and also by the medians that a figure shows."""
    return judge(row, other).verdict == Verdict.AHEAD and ranked([other, row])[0] is row


def seems_to_beat(row: Row, other: Row) -> bool:
    """By a gap that a reader of the figure will see, but that the rounds leave in doubt."""
    is_large = (advantage(row, other) or 0) >= LARGE_RATIO
    return is_large and judge(row, other).verdict == Verdict.UNDECIDED


def defeats(row: Row, rows: Sequence[Row], wins: Test) -> list[Defeat]:
    """An engine that is no queue has one way of calling, which stands against each of ours."""
    workload, settings = WORKLOADS[row.workload], [row.setting]
    if row.metric in workload.beside:
        settings.append(row.setting._replace(metric=workload.metric))
    rivals = (it for it in rows if it.engine != row.engine and it.kind != "copy")
    return [(it, row) for it in rivals if it.setting in settings and wins(it, row)]


def ranges(line: Sequence[Row], lost: set[Setting]) -> str:
    """The sizes of the line's rows that are at those settings."""
    stretches = itertools.groupby(line, lambda row: row.setting in lost)
    sizes = ([row.timers for row in rows] for is_lost, rows in stretches if is_lost)
    return text.listed([text.span(it, text.count) for it in sizes])


def in_words(line: Sequence[Row], found: Sequence[Defeat]) -> str:
    winners: dict[str, list[str]] = {}  # by the sizes at which they win
    for engine in in_engine_order(winner.engine for winner, _ in found):
        lost = {loser.setting for winner, loser in found if winner.engine == engine}
        winners.setdefault(ranges(line, lost), []).append(engine)
    who = "; ".join(f"{text.listed(engines)} at {sizes}" for sizes, engines in winners.items())
    winner, loser = max(found, key=lambda it: (advantage(*it) or 1) if it[1].ok else math.inf)
    unit = "" if winner.unit in text.TIME_UNITS else text.unit_name(winner.unit)
    gap = f"{winner.engine} {words.readable(winner)} {unit}".strip()
    widest = f"biggest gap at {text.count(loser.timers)}: " if len(found) > 1 else ""
    noun = WORKLOADS[loser.workload].sized_by + ("" if who.endswith(" at 1") else "s")
    return f"{who} {noun} ({widest}{gap}, against {words.readable(loser)})."


def place(setting: Setting, usual: Setting) -> str:
    """The workload, and what tells this line from the workload's first."""
    is_a_case = WORKLOADS[setting.workload].cases or setting.distribution != usual.distribution
    details = [setting.distribution] if is_a_case else []
    details += [metric(setting.metric).label] if setting.metric != usual.metric else []
    return ", ".join([setting.workload, *details, *words.unusual(setting, usual)])


def losses(run: Run, queue: str, figures: Sequence[Figure], wins: Test = beats) -> Iterator[Loss]:
    """Each point counts once, in the first figure that has it."""
    seen: set[Setting] = set()
    usual: dict[str, Setting] = {}
    for figure in figures:
        for panel in figure.panels:
            rows = list(filter(run.ranks, panel.rows))
            own = (row for row in rows if row.engine == queue and row.setting not in seen)
            for sweep, line in group_by(own, lambda row: row.setting.without_size()).items():
                seen.update(row.setting for row in line)
                first = usual.setdefault(sweep.workload, sweep)
                if found := [it for row in line for it in defeats(row, rows, wins)]:
                    yield Loss(figure, place(sweep, first), in_words(line, found))
