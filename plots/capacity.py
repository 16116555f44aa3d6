"""From how many timers is Redis's list a problem, and what does a better queue give?"""

import itertools
import math
import statistics
from dataclasses import replace
from typing import Iterator, NamedTuple, Optional

from driver import text, words
from driver.catalogue import WORKLOADS
from driver.ranking import SATURATED, Verdict, judge
from driver.results import Row, Setting, figures_of
from figure import Figure, Mark, Series, figure_of
from runs import Run, sweeps_of

WORKLOAD, BASELINE = "capacity", "list"
GAIN_AT = 100_000  # timers
# The sizes are a factor of 3 apart, so a loss of 49% had better count as half.
TENTH, HALF = 0.095, 0.475
LINES = "Solid lines are this library's timer queues, and dashed ones are other event loops."
DRIFT = "Where all lines dip, the machine itself was slower. The plot capacity-share omits that."
CASES = {"replace": "each request replaces a timer", "waiting": "the timers only wait"}


class Point(NamedTuple):
    """The list against the best queue, at one size."""

    baseline: Row
    best: Row

    @property
    def losses(self) -> list[float]:
        """The share of the throughput that the list lost in each round, least first."""
        if not self.baseline.ok:
            return [1]
        pairs = [*zip(self.baseline.rounds, self.best.rounds)]
        pairs = pairs or [(self.baseline.median, self.best.median)]
        return sorted(1 - own / best if best > 0 else 0 for own, best in pairs)

    @property
    def loss(self) -> float:
        """It counts only as far as the medians, which the figure draws, show it too."""
        drawn = 1 - self.baseline.median / self.best.median if self.baseline.ok else 1
        return min(statistics.median(self.losses), drawn)

    @property
    def gain(self) -> float:
        return self.best.median / self.baseline.median

    def gain_in_words(self) -> str:
        baseline, best = (f"{float(f'{row.median:.3g}'):,.0f}" for row in self)
        queue = "queue" if self.gain > 1 else "other queue"
        return (
            f"At {words.size(self.best.setting)} the best {queue}, {self.best.engine}, serves "
            f"{text.times(self.gain)} as many requests ({best} a second against {baseline})."
        )


def distance_from_gain(timers: int) -> float:
    return abs(math.log(max(timers, 1) / GAIN_AT))


def doubts(run: Run) -> Iterator[str]:
    if not run.is_smoke and (points := sum(row.metric == "busy" for row in run.idle)):
        yield (
            f"At {text.several(points, 'point')} of {WORKLOAD} the server was under "
            f"{SATURATED}% busy, so it was not the limit. Nothing is concluded from those."
        )


def points_of(run: Run, sweep: list[Setting]) -> list[Point]:
    """The best of many noisy figures is too high, and would show a loss where there is none.

    So the queue that is best at GAIN_AT counts as the best wherever no other clearly beats it.
    """
    points, leader = [], ""
    for setting in sorted(sweep, key=lambda it: distance_from_gain(it.timers)):
        rows = run.engines(setting).values()
        queues = {row.engine: row for row in rows if row.ours and (row.ok or row.too_slow)}
        baseline = queues.pop(BASELINE, None)
        best = next(iter(queues.values()), None)
        if baseline and best and best.ok and best.median > 0:
            leader = leader or best.engine
            usual = queues.get(leader, best)
            is_beaten = usual is not best and judge(best, usual).verdict == Verdict.AHEAD
            points.append(Point(baseline, best if is_beaten else usual))
    return sorted(points, key=lambda point: point.best.timers)


def first_to_lose(points: list[Point], share: float) -> Optional[Point]:
    """A dip that a larger size does not repeat is noise. The last size has only its rounds."""
    rounds, found = points[-1].losses, None
    if rounds[len(rounds) // 4] >= TENTH:
        for point in reversed(points):
            if point.loss < share:
                break
            found = point
    return found


class Answer:
    """For one distribution and load."""

    def __init__(self, points: list[Point], usual: Setting) -> None:
        self.points = points
        self.last = points[-1].best.setting  # the largest at which the list met another queue
        self.tenth, self.half = first_to_lose(points, TENTH), first_to_lose(points, HALF)
        served = (it for it in points if it.baseline.ok and it.baseline.median > 0)
        self.gain = min(served, key=lambda it: distance_from_gain(it.best.timers), default=None)
        case = CASES.get(self.last.distribution, self.last.distribution)
        self.case = ", with ".join([case, *words.unusual(self.last, usual)])

    def verdict(self) -> str:
        """What the list does, as the rest of a sentence."""
        last = words.size(self.last)
        if not self.tenth:
            return f"shows no lasting loss of a tenth of its throughput up to {last}"
        start = words.size(self.tenth.best.setting)
        if self.half is self.tenth:
            return f"loses half of its throughput or more from {start}"
        end = (
            f"and half from {self.half.best.timers:,}"
            if self.half
            else f"but not half up to {last}"
        )
        return f"loses a tenth of its throughput from {start}, {end}"

    def marks(self, top: float) -> Iterator[Mark]:
        """On a panel of this height. Under the list's curve there is room for words."""
        for point in dict.fromkeys([self.tenth, self.half]):
            if point and point.baseline.ok and point is not self.gain:
                x, y = point.best.timers, point.baseline.median
                said = f"{point.loss:.0%} fewer\nat {words.size(point.best.setting)}"
                yield Mark(said, (x / 2, max(y - 0.15 * top, 0.17 * top)), (x, y))
        if (point := self.gain) and self.tenth and point.loss >= TENTH:
            x = point.best.timers
            said = text.times(point.gain).replace(" times", f"×\nat {text.count(x)}")
            yield Mark(said, (x, point.baseline.median), (x, point.best.median), spans_gap=True)


def answers(run: Run) -> list[Answer]:
    """The usual distribution and load come first. A smoke run is too brief for any."""
    main = WORKLOAD, WORKLOADS[WORKLOAD].metric
    sweeps = sweeps_of(row for row in run.rows if (row.workload, row.metric) == main)
    found = [] if run.is_smoke else [points_of(run, sweep) for sweep in sweeps]
    return [Answer(points, sweeps[0][0]) for points in found if points]


def in_words(run: Run) -> list[str]:
    """A paragraph for each answer, or one that says why there is none."""
    said: list[str] = []
    for answer in answers(run):
        start = "If {}, the list" if said else "In an echo server where {}, Redis's list"
        end = f" {answer.gain.gain_in_words()}" if answer.gain else ""
        said.append(f"{start.format(answer.case)} {answer.verdict()}.{end}")
    if said or not any(row.workload == WORKLOAD for row in run.rows):
        return said
    cause = "that takes list and another queue, each in a busy server"
    cause = "a smoke run is too brief" if run.is_smoke else cause
    return [f"This run does not say from how many timers Redis's list is a problem: {cause}."]


def annotate(figure: Figure, run: Run) -> None:
    """Draws each answer on its panel, and makes the first one the title."""
    for answer in reversed(answers(run)):
        for panel in figure.panels:
            if not panel.values and answer.last in (row.setting for row in panel.rows):
                panel.marks, panel.spread = list(answer.marks(panel.y.high)), False
                figure.title = f"Redis's timer list {answer.verdict()}, if {answer.case}"
    pairs = (pair for it in answers(run) for pair in itertools.combinations(it.points, 2))
    dips = any(1.1 * smaller.best.median < larger.best.median for smaller, larger in pairs)
    notes = [f"{WORKLOADS[WORKLOAD].title}.", LINES, figure.note, DRIFT if dips else ""]
    figure.note = " ".join(filter(None, [*notes, *doubts(run)]))


def as_shares(figure: Figure, run: Run) -> Iterator[Figure]:
    """The figure again, without the machine's drift: as the losses are judged."""
    best = {point.best.setting: point.best for it in answers(run) for point in it.points}

    def share(row: Row) -> Row:
        pairs = zip(row.rounds, best[row.setting].rounds)
        rounds = tuple(100 * own / other for own, other in pairs if other > 0)
        return replace(row, unit="% of the best queue's throughput", **figures_of(rounds))

    charts: dict[str, list[Series]] = {}
    for panel in figure.panels:
        for line in panel.series:
            shares = [share(row) for row in line.rows if row.setting in best and run.ranks(row)]
            if rows := [row for row in shares if row.rounds]:
                charts.setdefault(panel.title, []).append(line._replace(rows=rows))
    if charts:
        title = f"{WORKLOAD}: throughput, as a share of the best queue's in the same round"
        figure = figure_of(f"{WORKLOAD} share", title, charts)
        yield replace(figure, panels=[replace(panel, spread=False) for panel in figure.panels])
