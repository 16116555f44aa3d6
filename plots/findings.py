"""The report's conclusions, worked out from the rows."""

from dataclasses import dataclass
from typing import Optional, Sequence

from driver import text
from driver.catalogue import PEERS, WORKLOADS
from driver.ranking import advantage, clearly_beats, group_by, headline, ranked
from driver.results import Row

SIZE_BANDS = ((0, 100), (101, 99_999), (100_000, float("inf")))
CLEAR_SHARE = 0.1  # of a band's cases, by which one queue must lead to be chosen alone


@dataclass
class Contest:
    """A workload's headline figure at one size."""

    workload: str
    timers: int
    queues: list[Row]  # best first
    peers: list[Row]

    @property
    def best(self) -> Row:
        return self.queues[0]

    @property
    def level(self) -> list[str]:
        """The queues that finished, and that no other clearly beats."""
        return [row.engine for row in self.queues if row.ok and not self.is_beaten(row)]

    @property
    def winner(self) -> Optional[str]:
        return self.level[0] if len(self.level) == 1 else None

    def is_beaten(self, row: Row) -> bool:
        return any(clearly_beats(other, row) for other in self.queues)

    def row_of(self, engine: str) -> Optional[Row]:
        return next((row for row in self.queues if row.engine == engine), None)


def contests(rows: Sequence[Row]) -> list[Contest]:
    found = []
    for workload in WORKLOADS:
        for timers, at in sorted(group_by(headline(rows, workload), lambda r: r.timers).items()):
            queues = ranked(row for row in at if row.engine not in PEERS)
            peers = ranked(row for row in at if row.engine in PEERS)
            if queues:
                found.append(Contest(workload, timers, queues, peers))
    return found


def comparison(row: Row, other: Row) -> str:
    """How `row` stands against `other`, in words."""
    gain = advantage(row, other)
    if not (row.ok and other.ok):
        return f"{(row if other.ok else other).engine} was cut"
    if gain is None:
        return "no ratio"
    if clearly_beats(row, other):
        return f"{text.number(gain)}× better"
    if clearly_beats(other, row):
        return f"{text.number(1 / gain)}× worse"
    return f"not clear ({text.number(gain)}×)"


@dataclass
class Finding:
    """One workload, at its largest size."""

    workload: str
    timers: str
    winner: str
    level: list[str]
    figure: str
    against_list: str
    against_peer: str
    list_limit: str


def against_list(sweep: Sequence[Contest]) -> str:
    """Where the list was cut, this falls back on the largest size that it finished."""
    for contest in reversed(sweep):
        row = contest.row_of("list")
        if row and row.ok:
            best = contest.row_of(sweep[-1].best.engine) or contest.best
            verdict = "the list is best" if best is row else comparison(best, row)
            return verdict + (
                "" if contest is sweep[-1] else f" at {text.count(contest.timers)}, then cut"
            )
    return "list was cut" if sweep[-1].row_of("list") else ""


def list_limit(sweep: Sequence[Contest]) -> str:
    """The size from which some queue clearly beats the list at every size."""
    limit = ""
    for contest in reversed(sweep):
        row = contest.row_of("list")
        if not row or len(contest.queues) == 1:
            break
        if not contest.is_beaten(row):
            return limit or "at no size"
        limit = f"from {text.count(contest.timers)}"
    return limit and "at every size"


def findings(cases: Sequence[Contest]) -> list[Finding]:
    found = []
    for workload in dict.fromkeys(contest.workload for contest in cases):
        sweep = [contest for contest in cases if contest.workload == workload]
        last = next((contest for contest in reversed(sweep) if contest.best.ok), sweep[-1])
        peer = last.peers[0] if last.peers else None
        found.append(
            Finding(
                workload=workload,
                timers=text.count(last.timers),
                winner=last.winner or "",
                level=last.level,
                figure=f"{text.figure(last.best)} {last.best.unit if last.best.ok else ''}",
                against_list=against_list(sweep[: sweep.index(last) + 1]),
                against_peer=f"{comparison(last.best, peer)}: {peer.engine}" if peer else "",
                list_limit=list_limit(sweep),
            )
        )
    return found


@dataclass
class Advice:
    """For one band of sizes: the queues that are beaten least often."""

    sizes: str
    queues: list[str]
    unbeaten: list[int]
    cases: int
    beaten_on: list[str]  # the workloads on which the first of them is


def advice(cases: Sequence[Contest]) -> list[Advice]:
    found = []
    for low, high in SIZE_BANDS:
        band = [case for case in cases if low <= case.timers <= high and len(case.queues) > 1]
        if not band:
            continue
        engines = dict.fromkeys(row.engine for case in band for row in case.queues)
        scores = {name: sum(name in case.level for case in band) for name in engines}
        order = sorted(scores, key=lambda name: -scores[name])
        chosen = [
            name for name in order if scores[order[0]] - scores[name] < CLEAR_SHARE * len(band)
        ]
        sizes = dict.fromkeys(text.count(pick(case.timers for case in band)) for pick in (min, max))
        lost = dict.fromkeys(case.workload for case in band if chosen[0] not in case.level)
        found.append(
            Advice(
                " to ".join(sizes), chosen, [scores[name] for name in chosen], len(band), [*lost]
            )
        )
    return found


def peer_losses(cases: Sequence[Contest]) -> dict[str, list[str]]:
    """By workload, the sizes at which a peer clearly beats the best of our queues."""
    losses: dict[str, list[str]] = {}
    for case in cases:
        if case.peers and clearly_beats(peer := case.peers[0], case.best):
            gain = advantage(peer, case.best)
            margin = f", {text.number(gain)}×" if gain else ""
            loss = f"{text.count(case.timers)} ({peer.engine}{margin})"
            losses.setdefault(case.workload, []).append(loss)
    return losses


def trace_verdict(replay: Contest) -> str:
    best, others = replay.best, replay.queues[1:]
    if not best.ok:
        return "Every queue was cut, so there is none to recommend."
    verdict = f"Use -DAE_TIMER={best.engine}: {text.figure(best)} {best.unit} per row."
    leads = [
        f"{text.number(gain)}× as fast as {row.engine}"
        for row in others
        if (gain := advantage(best, row))
    ]
    cut = [row.engine for row in others if not row.ok]
    if leads:
        verdict += f" That is {', '.join(leads)}."
    if cut:
        verdict += f" Cut as too slow: {', '.join(cut)}."
    if len(replay.level) > 1:
        verdict += f" There is no clear winner: {' or '.join(replay.level[1:])} would do as well."
    return verdict
