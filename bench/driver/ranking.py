"""When one engine beats another. SciPy is imported late, so that a command can first install it."""

import enum
import functools
import math
import statistics
from typing import Iterable, NamedTuple, Optional, Sequence

from .metrics import COUNT_METRICS, metric
from .results import Row

CONFIDENCE = 0.99
TRIMMED = 0.15  # of the rounds at each end, rounded down: a pause of the machine spoils one
# Rounds cannot show a bias that they all share, such as where the linker put the code.
AHEAD_RATIO = 1.05  # clearly ahead: the whole interval lies above this
LEVEL_RATIO = 1.15  # level: the whole interval lies within this, either way
CLEAR_RATIO = 1.3  # the least that counts where rounds are not paired: two runs, or format 1
LARGE_RATIO = 1.5  # a gap this large gets more rounds, and is mentioned even if it stays undecided
GULF_RATIO = 4  # clear with no interval: from the worst round of one to the best of the other
FEWEST_REPETITIONS = 3
SMALLEST_COUNT = 0.05  # per operation: counts that differ by less are level, whatever their ratio
SATURATED = 90  # percent of the time; a server that was less busy was waiting for its client


class Verdict(enum.Enum):
    AHEAD = enum.auto()
    BEHIND = enum.auto()
    LEVEL = enum.auto()
    UNDECIDED = enum.auto()
    NOT_COMPARABLE = enum.auto()  # there is no figure to judge


class Judgement(NamedTuple):
    """Of one row against another. The figures say how many times better the first one is."""

    verdict: Verdict
    ratio: Optional[float] = None  # None if a row has no figure, or one that is not positive
    low: Optional[float] = None  # the interval: None too if the verdict does not rest on one
    high: Optional[float] = None


def advantage(row: Row, other: Row) -> Optional[float]:
    """How many times better the median of `row` is, if both have one that can be divided."""
    if not (row.median > 0 and other.median > 0):
        return None
    ratio = other.median / row.median
    return 1 / ratio if metric(row.metric).higher_is_better else ratio


def badness(row: Row, value: float) -> float:
    """Being early is no better than being late."""
    return -value if metric(row.metric).higher_is_better else abs(value)


def ranked(rows: Iterable[Row]) -> list[Row]:
    """Best median first. A row without a figure comes last."""
    return sorted(rows, key=lambda row: badness(row, row.median) if row.ok else math.inf)


def unsaturated(rows: Sequence[Row]) -> set[Row]:
    """Those from a server that should have been the limit, and was not. They count for nothing."""
    idle = {(it.name, it.case) for it in rows if it.metric == "busy" and it.median < SATURATED}
    return {row for row in rows if (row.name, row.case) in idle}


def for_the_better_of(row: Row, other: Row) -> Verdict:
    return Verdict.AHEAD if ranked([other, row])[0] is row else Verdict.BEHIND


def log_costs(row: Row) -> list[float]:
    sign = -1 if metric(row.metric).higher_is_better else 1
    return [sign * math.log(value) for value in row.rounds]


def from_interval(low: float, high: float) -> Judgement:
    """The interval is that of the logarithm of the ratio."""
    verdict = Verdict.LEVEL if max(-low, high) < math.log(LEVEL_RATIO) else Verdict.UNDECIDED
    if max(low, -high) > math.log(AHEAD_RATIO):
        verdict = Verdict.AHEAD if low > 0 else Verdict.BEHIND
    logarithms = (low + high) / 2, low, high
    return Judgement(verdict, *(math.exp(min(value, 700)) for value in logarithms))  # no overflow


@functools.lru_cache(maxsize=None)
def from_gains(gains: tuple[float, ...]) -> Judgement:
    """By Student's interval for their trimmed mean (Tukey and McLaughlin)."""
    from scipy.stats import mstats

    # SciPy widens the interval by the share that it is given, so that must be the share cut off.
    share = (int(TRIMMED * len(gains)) + 1e-9) / len(gains)
    return from_interval(*mstats.trimmed_mean_ci(gains, (share, share), alpha=1 - CONFIDENCE))


def judge_by_quartiles(row: Row, other: Row) -> Judgement:
    """Quartiles can show a difference, but never that there is none."""
    smaller, larger = sorted((abs(row.median), abs(other.median)))
    enough = min(row.repetitions, other.repetitions) >= FEWEST_REPETITIONS
    apart = row.high < other.low or other.high < row.low
    clear = enough and apart and larger >= CLEAR_RATIO * smaller
    return Judgement(
        for_the_better_of(row, other) if clear else Verdict.UNDECIDED, advantage(row, other)
    )


def judge_without_rounds(row: Row, other: Row) -> Optional[Judgement]:
    """None if it is for the rounds to decide."""
    if row.ok and other.too_slow or other.ok and row.too_slow:
        return Judgement(for_the_better_of(row, other))
    if not (row.ok and other.ok):
        return Judgement(Verdict.NOT_COMPARABLE)
    if row.metric in COUNT_METRICS:  # the same on every run, so they need no interval
        fewer, more = sorted((row.median, other.median))
        clear = more > AHEAD_RATIO * fewer and more - fewer >= SMALLEST_COUNT
        verdict = for_the_better_of(row, other) if clear else Verdict.LEVEL
        return Judgement(verdict, advantage(row, other))
    if min(len(row.rounds), len(other.rounds)) < FEWEST_REPETITIONS:
        return judge_by_quartiles(row, other)
    return None


def judge(row: Row, other: Row) -> Judgement:
    """Two rows of one run and one setting. A slow spell of the machine hits both in a round."""
    if found := judge_without_rounds(row, other):
        return found
    if min(row.rounds + other.rounds) <= 0:
        # No ratio exists, so the differences stand in, as shares of the larger figure.
        scale = max(abs(row.median), abs(other.median)) or 1
        pairs = zip(row.rounds, other.rounds)
        gains = tuple((badness(row, b) - badness(row, a)) / scale for a, b in pairs)
        return Judgement(from_gains(gains).verdict, advantage(row, other))
    own, others = log_costs(row), log_costs(other)
    found = from_gains(tuple(b - a for a, b in zip(own, others)))
    # A few rounds make an interval so wide that it can leave a factor of 100 in doubt.
    gulf = max(min(others) - max(own), min(own) - max(others))
    if found.verdict == Verdict.UNDECIDED and gulf >= math.log(GULF_RATIO):
        return Judgement(for_the_better_of(row, other), found.ratio)
    return found


def judge_across_runs(row: Row, other: Row) -> Judgement:
    """By Welch's interval. A machine also drifts between runs, so a change must be large too."""
    from scipy.stats import t

    if found := judge_without_rounds(row, other):
        return found
    if min(row.rounds + other.rounds) <= 0:
        return judge_by_quartiles(row, other)
    logs = log_costs(row), log_costs(other)
    gain = statistics.fmean(logs[1]) - statistics.fmean(logs[0])
    errors = [max(statistics.variance(each), 1e-12) / len(each) for each in logs]
    freedom = sum(errors) ** 2 / sum(e**2 / (len(each) - 1) for e, each in zip(errors, logs))
    found = from_interval(*t.interval(CONFIDENCE, freedom, gain, math.sqrt(sum(errors))))
    small = found.verdict != Verdict.LEVEL and abs(gain) < math.log(CLEAR_RATIO)
    return found._replace(verdict=Verdict.UNDECIDED) if small else found
