"""Runs the rounds of each group, adds more while the answer is open, and makes rows of them."""

import itertools
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Iterator, Optional, Sequence

from . import harness, text
from .build import build_module
from .catalogue import CHECK, WORKLOADS
from .command import Problem, say
from .engines import COPY
from .metrics import metric
from .plan import Entry, Group
from .ranking import LARGE_RATIO, Verdict, judge, ranked
from .results import Row, Setting, figures_of, group_by, write_json, write_rows
from .trace import Trace

SAMPLES = "samples[count]"
SLOW_SET_UP = 100_000  # timers; past this, an interleaved size runs three rounds in its turn
MOST_ADDITIONS = 5  # each as many rounds again as were planned


@dataclass
class Outcome:
    """Of one entry of a group."""

    entry: Entry
    rounds: list[dict[str, float]] = field(default_factory=list)  # by "metric[unit]"
    status: str = "ok"
    reason: str = ""

    def values(self, key: str) -> tuple[float, ...]:
        return tuple(it[key] for it in self.rounds if key in it and self.status == "ok")


def headline_row(group: Group, outcome: Outcome) -> Row:
    unit = "count" if group.counts else WORKLOADS[group.setting.workload].unit
    return row_of(group, outcome, f"{group.setting.metric}[{unit}]")


def row_of(group: Group, outcome: Outcome, key: str) -> Row:
    (name, unit), entry, values = key.rstrip("]").split("["), outcome.entry, outcome.values(key)
    return Row(
        **group.setting._replace(metric=entry.beside or name)._asdict(),
        engine=entry.label,
        kind=entry.engine.kind if entry.label == entry.engine.name else "copy",
        tuning=entry.tuning,
        unit=unit,
        **figures_of(values),
        samples=round(sum(outcome.values(SAMPLES))),
        status=outcome.status,
        reason=outcome.reason,
        limit_s=group.limit,
    )


def rows_of(group: Group, outcome: Outcome) -> Iterator[Row]:
    yield (headline := headline_row(group, outcome))
    if headline.ok and not outcome.entry.beside:
        for key in dict.fromkeys(key for it in outcome.rounds for key in it if key != SAMPLES):
            row = row_of(group, outcome, key)
            # A percentile is left out if it had too few samples in some round.
            partial = metric(row.metric).percentile and row.repetitions < headline.repetitions
            if row.metric != headline.metric and not partial:
                yield row


def undecided(group: Group, outcomes: Sequence[Outcome]) -> list[Outcome]:
    """Those that leave the answer open, so that they need more rounds."""
    outcomes = [it for it in outcomes if it.status == "ok" and not it.entry.beside]
    rows = [headline_row(group, outcome) for outcome in outcomes]
    found: list[Row] = []
    if WORKLOADS[group.setting.workload].is_operation:
        for pair in itertools.combinations(rows, 2):
            verdict, _, low, high = judge(*pair)
            if verdict == Verdict.UNDECIDED and low and high and max(high, 1 / low) >= LARGE_RATIO:
                found += pair
    else:  # the answer is which queue to use, and how it stands to each other engine
        for best in ranked(row for row in rows if row.ours)[:1]:
            for row in rows:
                if row is not best and judge(best, row).verdict == Verdict.UNDECIDED:
                    found += [best, row]
    return [outcome for outcome, row in zip(outcomes, rows) if row in found]


def interleave(groups: Sequence[Group]) -> Iterator[Group]:
    """Spreads an interleaved workload's rounds out, so that a slow spell hits no one size."""
    for name, own in group_by(groups, lambda group: group.setting.workload).items():
        if not WORKLOADS[name].interleaved:
            yield from own
            continue
        most = max(entry.rounds for group in own for entry in group.entries)
        for done, group in itertools.product(range(most), own):
            step = 3 if group.setting.timers > SLOW_SET_UP else 1
            left = (it._replace(rounds=min(step, it.rounds - done)) for it in group.entries)
            if done % step == 0 and (entries := [it for it in left if it.rounds > 0]):
                yield group._replace(entries=entries)


class Runner:
    def __init__(self, folder: Path, seed: int, trace: Optional[Trace] = None) -> None:
        self.folder, self.seed, self.trace = folder, seed, trace
        self.spare = 0.0  # what one group leaves of its spare seconds goes to the next
        self.rows: list[Row] = []
        self.outcomes: dict[Setting, dict[Entry, Outcome]] = {}
        self.native: dict[str, Any] = {}  # google-benchmark's output, of all groups
        self.peak = 0  # the most timers that wait at once in the trace
        self.timed_out: dict[object, str] = {}  # by curve, the reason
        self.broken: dict[str, tuple[str, str]] = {}  # by label, the status and its cause

    def disqualify(self, entry: Entry, status: str, cause: str) -> None:
        if (name := entry.engine.name) not in self.broken:
            self.broken[name] = status, " ".join(cause.split())[:300]
            say(f"{name}: {status}, and left out: {self.broken[name][1]}")

    def prepare(self, groups: Sequence[Group]) -> None:
        """Builds each structure, and checks it against a model."""
        entries = [it for group in groups for it in group.entries if it.engine.folder]
        builds = [*dict.fromkeys(Entry(it.engine, it.engine.name, it.tuning, 1) for it in entries)]
        with ThreadPoolExecutor(harness.CORES) as pool:
            errors = list(pool.map(lambda it: build_module(it.engine, it.tuning), builds))
        for entry, error in zip(builds, errors):
            if error:
                self.disqualify(entry, "failed", f"it does not compile: {error}")
        check = Group(Setting(CHECK, "", "model", timers=2000), builds, limit=20)
        outcomes = [Outcome(entry) for entry in builds]
        self.run_rounds(check, outcomes)
        for outcome in outcomes:
            if outcome.status != "ok":
                self.disqualify(outcome.entry, "failed", "it did not finish the check")
        self.native = {}

    def measure(self, group: Group) -> None:
        """Sizes come in rising order, and an engine that timed out is not tried at a larger one."""
        if self.trace:  # only a backstop: the replay stops a slow engine by its pace
            group = group._replace(limit=group.limit + 20 + round(30e-6 * self.trace.rows))
        curve = group.setting.without_size()
        outcomes = self.outcomes.setdefault(group.setting, {})  # of its earlier rounds, if any
        running = []
        for entry in group.entries:
            key = entry._replace(rounds=0)
            reason = self.timed_out.get((curve, key), "")
            new = Outcome(entry, [], "skipped" if reason else "ok", reason)
            running.append(outcomes.setdefault(key, new))
            running[-1].entry = entry  # with the number of rounds to run now
        self.run_rounds(group, running)
        self.spare += group.spare
        # An engine that sits some rounds out stays out, so that one index always means one round.
        for _ in range(MOST_ADDITIONS if group.spare else 0):
            start = time.monotonic()
            running = undecided(group, running) if self.spare > 0 else []
            self.run_rounds(group, running)
            self.spare -= time.monotonic() - start
        for key, outcome in outcomes.items():
            if outcome.status == "cut" and outcome.reason != "busy":
                self.timed_out[curve, key] = outcome.reason

        if self.trace:
            group = group._replace(setting=group.setting._replace(timers=self.peak))
        self.save([row for outcome in outcomes.values() for row in rows_of(group, outcome)])

    def save(self, new: Sequence[Row] = ()) -> None:
        """The new rows take the place of those from fewer rounds."""
        cases = {row.case for row in new}
        old = (row for row in self.rows if row.case not in cases)
        rows = [self.voided(row) for row in (*old, *new)]
        write_rows(self.folder, rows)
        self.rows = rows

    def voided(self, row: Row) -> Row:
        """An engine that is wrong or fails in one case keeps no figure in any."""
        name = row.engine.removesuffix(COPY) if row.kind == "copy" else row.engine
        if name not in self.broken:
            return row
        status, cause = self.broken[name]
        return replace(row, status=status, cause=cause, reason="", samples=0, **figures_of(()))

    def run_rounds(self, group: Group, outcomes: Sequence[Outcome]) -> None:
        for outcome in outcomes:
            outcome.status = self.broken.get(outcome.entry.engine.name, [outcome.status])[0]
        if not (outcomes := [outcome for outcome in outcomes if outcome.status == "ok"]):
            return
        group = group._replace(entries=[outcome.entry for outcome in outcomes])
        by_name = {(it.entry.label, it.entry.tuning, group.calls(it.entry)): it for it in outcomes}
        turns = 0
        for message in self.messages(group, first_round=len(outcomes[0].rounds)):
            if "native" in message:
                self.native.setdefault("context", message["native"]["context"])
                self.native.setdefault("benchmarks", []).extend(message["native"]["benchmarks"])
            elif self.trace and "trace" in message:
                self.peak = message["trace"]["peak"]
                known = {"file": Path(self.trace.name).name, "cut_off": self.trace.cut_off}
                write_json(self.folder / "trace.json", message["trace"] | known)
            else:
                outcome = by_name[message["label"], message["tuning"], message["calls"]]
                self.note_turn(group.setting, outcome, message)
                turns += 1
        if turns != (asked := sum(entry.rounds for entry in group.entries)):
            raise Problem(f"the harness ran {turns} of {asked} turns of {group.setting.workload}")

    def note_turn(self, setting: Setting, outcome: Outcome, turn: harness.Message) -> None:
        if turn["status"] == "ok":
            outcome.rounds.append(turn["figures"])
        elif turn["status"] in ("wrong", "failed"):
            case = f"{setting.workload} with {text.several(self.peak or setting.timers, 'timer')}"
            case = "the check against a model" if setting.workload == CHECK else case
            outcome.status = turn["status"]
            self.disqualify(outcome.entry, turn["status"], f"in {case}, {turn['cause']}")
        else:
            outcome.status = "cut"
            outcome.reason = "memory" if turn["status"] == "memory" else turn["cause"]

    def messages(self, group: Group, first_round: int) -> list[harness.Message]:
        request = harness.request_for(group, self.seed, first_round)
        trace = self.trace if WORKLOADS[group.setting.workload].replay else None
        return harness.count(request) if group.counts else harness.measure(request, trace)
