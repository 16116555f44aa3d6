"""From how many timers is Redis's list a problem, and what does a better queue give?"""

import itertools
import math
import statistics
from dataclasses import replace
from typing import Iterator, NamedTuple, Optional

from driver import text, words
from driver.catalogue import WORKLOADS
from driver.engines import DEFAULT_QUEUE
from driver.ranking import AHEAD_RATIO, SATURATED, Verdict, judge
from driver.results import Row, Setting, figures_of
from figure import Figure, Mark, Series, figure_of
from runs import Run, sweeps_of

WORKLOAD, BASELINE = "capacity", "list"
GAIN_AT = 100_000  # timers
# The sizes are a factor of 3 apart, so a loss of 49% had better count as half.
TENTH, HALF = 0.095, 0.475
LINES = "Solid lines are this library's timer queues, and dashed ones are other event loops."
DRIFT = "Where all the lines dip together, the machine itself was slower."
SHARE = "% of the best queue's throughput"
CASES = {"replace": "each request replaces a timer", "waiting": "the timers only wait"}


def shares(row: Row, best: Row) -> tuple[float, ...]:
    """Of the best queue's throughput, in each round. The machine's drift cancels in these."""
    pairs = [*zip(row.rounds, best.rounds)] or [(row.median, best.median)]
    return tuple(own / other if other > 0 else 1 for own, other in pairs)


class Point(NamedTuple):
    """The list against the best queue, at one size."""

    baseline: Row
    best: Row

    @property
    def losses(self) -> list[float]:
        """The share of the throughput that the list lost in each round, least first."""
        return sorted(1 - it for it in shares(*self)) if self.baseline.ok else [1]

    @property
    def loss(self) -> float:
        return statistics.median(self.losses)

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
    As in the advice, a tie goes to the default.
    """
    points, leader = [], ""
    for setting in sorted(sweep, key=lambda it: distance_from_gain(it.timers)):
        rows = run.engines(setting).values()
        queues = {row.engine: row for row in rows if row.ours and (row.ok or row.too_slow)}
        baseline = queues.pop(BASELINE, None)
        best = next(iter(queues.values()), None)
        if baseline and best and best.ok and best.median > 0:
            default = queues.get(DEFAULT_QUEUE)
            is_tie = default and AHEAD_RATIO * default.median >= best.median
            leader = leader or (DEFAULT_QUEUE if is_tie else best.engine)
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

    def marks(self) -> Iterator[Mark]:
        """Under the list's curve there is room for words."""
        for point in dict.fromkeys([self.tenth, self.half]):
            if point and point.baseline.ok and point is not self.gain:
                x, y = point.best.timers, 100 * (1 - point.loss)
                said = f"{point.loss:.0%} less\nat {words.size(point.best.setting)}"
                yield Mark(said, (x / 2, max(y - 16, 18)), (x, y))
        if (point := self.gain) and self.tenth and point.loss >= TENTH:
            x = point.best.timers
            said = text.times(point.gain).replace(" times", f"×\nat {text.count(x)}")
            yield Mark(said, (x, 100 * (1 - point.loss)), (x, 100), spans_gap=True)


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


def as_shares(throughput: Figure, run: Run, best: dict[Setting, Row]) -> Optional[Figure]:
    """The same measurements, each against the best queue's of its round."""

    def share(row: Row) -> Row:
        percent = tuple(100 * it for it in shares(row, best[row.setting])) if row.ok else ()
        return replace(row, unit=SHARE, **figures_of(percent))

    charts: dict[str, list[Series]] = {}
    for panel in throughput.panels:
        for line in panel.series:
            if rows := [share(row) for row in line.rows if row.setting in best and run.ranks(row)]:
                charts.setdefault(panel.title, []).append(line._replace(rows=rows))
    if not charts:
        return None
    figure = figure_of(throughput.name, throughput.title, charts)
    for panel in figure.panels:  # the advice and the losses judge the measurements themselves
        panel.series = [
            line._replace(rows=[run.engines(row.setting)[row.engine] for row in line.rows])
            for line in panel.series
        ]
    return figure


def with_answer(throughput: Figure, run: Run) -> list[Figure]:
    """The figure that shows the answer, if there is one, and then the throughput itself."""
    found, about = answers(run), f"{WORKLOADS[WORKLOAD].title}. {LINES}"
    throughput.note = " ".join([about, throughput.note, DRIFT, *doubts(run)])
    best = {point.best.setting: point.best for answer in found for point in answer.points}
    if not (figure := as_shares(throughput, run, best)):
        return [throughput]
    figure.leads = True
    figure.note = f"{about} 100% is the best queue in the same round. {figure.note}"
    for answer, panel in itertools.product(reversed(found), figure.panels):
        if not panel.values and answer.last in (row.setting for row in panel.rows):
            panel.marks = list(answer.marks())
            figure.title = f"Redis's timer list {answer.verdict()}, if {answer.case}"
    for panel in (*figure.panels, *throughput.panels):
        panel.spread = False  # on a steep curve, that would show a loss at another size
    return [figure, replace(throughput, name=f"{WORKLOAD} throughput", leads=False)]
