"""Which queue to use, and why, from the points of the leading figures."""

import re
import statistics
from typing import Iterator, NamedTuple, Sequence

from driver import text, words
from driver.catalogue import WORKLOADS
from driver.engines import CLASSES, DEFAULT_QUEUE, OUR_QUEUES, in_engine_order
from driver.ranking import AHEAD_RATIO, advantage, ranked
from driver.results import Setting, group_by
from figure import Figure
from losses import beats
from runs import Run

# The workloads that count all the work of a program's timers, and what a sentence calls them.
WHOLE_PROGRAMS = {
    "capacity": "in the echo server (capacity)",
    "steady": "on a server's timeouts (steady)",
    "life": "on timers that all expire (life)",
    "trace": "on your trace",
}
TIMED_OUT = 100  # how many times as slow as the best a queue counts where it timed out
NEGLIGIBLE = 0.01  # of a core
WORST_CASES = {
    "list": "every pass scans all the timers",
    "sorted": "an insert scans the timers, unless its deadline is near the first or the last",
    "hashed": "timers that share a slot are all scanned whenever that slot is due",
}

Evidence = dict[str, list[Setting]]  # the points of a figure, by its workload


class Advice(NamedTuple):
    verdict: str
    queue: str = ""
    reasons: Sequence[str] = ()
    workloads: Sequence[str] = ()  # those that it rests on


def evidence_in(run: Run, figures: Sequence[Figure]) -> Evidence:
    """Of the leading figures, the user's own load; or else whole programs; or else any timing."""
    rows = [row for it in figures if it.leads for row in it.rows if run.ranks(row)]
    timed = (row for row in rows if row.ours and row.ok and row.metric in ("cost", "throughput"))
    found = {
        name: sorted({row.setting for row in own}, key=lambda it: it.timers)
        for name, own in group_by(timed, lambda row: row.workload).items()
    }
    return (
        {name: it for name, it in found.items() if it[0].mix or WORKLOADS[name].replay}
        or {name: found[name] for name in WHOLE_PROGRAMS if name in found}
        or found
    )


def slowness(run: Run, engine: str, other: str, settings: Sequence[Setting]) -> list[float]:
    """How many times as slow as the other it is, at each setting where both ran."""
    ratios = []
    for rows in map(run.engines, settings):
        if engine in rows and other in rows:
            row, rival = rows[engine], rows[other]
            if row.ok and rival.too_slow or row.too_slow and rival.ok:
                ratios.append(1 / TIMED_OUT if row.ok else TIMED_OUT)
            elif ratio := advantage(rival, row):
                ratios.append(ratio)
    return ratios


def mean_slowness(run: Run, engine: str, other: str, evidence: Evidence) -> float:
    """Each workload counts once, however many points it has."""
    each = filter(None, (slowness(run, engine, other, it) for it in evidence.values()))
    return statistics.geometric_mean([*map(statistics.geometric_mean, each)] or [1])


def standings(run: Run, evidence: Evidence) -> list[str]:
    """The queues, fastest first. One that was spared the largest sizes comes after the others."""
    rows = [row for found in evidence.values() for at in found for row in run.at[at]]
    reach = {
        engine: sum({row.workload: row.timers for row in own}.values())
        for engine, own in group_by(rows, lambda row: row.engine).items()
        if any(row.ours and row.ok and run.ranks(row) for row in own)
    }
    furthest = max(reach, key=lambda name: (reach[name], name == DEFAULT_QUEUE))
    return sorted(reach, key=lambda it: (-reach[it], mean_slowness(run, it, furthest, evidence)))


def compared(run: Run, engine: str, queue: str, evidence: Evidence) -> Iterator[str]:
    """A sentence on how the engine stands to the queue in each workload, if they met."""
    parts, differs, is_clear = [], False, False
    for name, settings in evidence.items():
        if ratios := slowness(run, engine, queue, settings):
            ratio, how = statistics.geometric_mean(ratios), "about as fast"
            if (gap := max(ratio, 1 / ratio)) > AHEAD_RATIO:
                how, differs = f"{text.times(gap)} as {'slow' if ratio > 1 else 'fast'}", True
            place = "on your mix" if settings[0].mix else WHOLE_PROGRAMS.get(name, f"on {name}")
            parts.append(f"{how} {place}")
        for rows in map(run.engines, settings):
            pair = ranked(rows[it] for it in (engine, queue) if it in rows)
            is_clear |= len(pair) == 2 and beats(*pair)
    doubt = ", but the rounds show no clear difference" if differs and not is_clear else ""
    if parts:
        yield f"Compared with {queue}, {engine} is {text.listed(parts)}{doubt}."


def shares_of_a_core(run: Run, at: Setting) -> dict[str, float]:
    """What each engine would take in the program that a mix or a trace stands for, if any."""
    rate = at.rate if at.mix else 0
    if WORKLOADS[at.workload].replay and run.trace.get("span_ns"):
        rate = 1e9 * run.trace["rows"] / run.trace["span_ns"]
    return {it: row.median * rate / 1e9 for it, row in run.engines(at).items() if row.ok and rate}


def variant_of(queue: str) -> tuple[str, str]:
    """The name of its folder, and the MACRO=VALUE that --vary gave it, if any."""
    match = re.fullmatch(r"(.+?):([A-Za-z_]\w*=.*)", queue)
    return (match[1], match[2]) if match else (queue, "")


def how_to_use(queue: str) -> str:
    name, macro = variant_of(queue)
    detail = f", compiled with -D{macro}" if macro else ""
    if name not in OUR_QUEUES:
        return f"Use {name}{detail}: give its folder to -DAE_TIMER."
    return f"Use -DAE_TIMER={name}{', the default' if queue == DEFAULT_QUEUE else detail}."


def choice_among(run: Run, order: Sequence[str], evidence: Evidence) -> tuple[str, str]:
    """The first of the queues, or the default in a tie, and a sentence that says which."""
    queue, lead = order[0], "the fastest queue"
    if spared := [other for other in order if mean_slowness(run, queue, other, evidence) > 1]:
        lead += " that ran at the largest sizes"
        lead += f". At the smaller ones, {text.listed(spared, 'or')} is at least as fast"
    lag = mean_slowness(run, DEFAULT_QUEUE, queue, evidence)
    if DEFAULT_QUEUE in order[1:] and 1 <= lag <= AHEAD_RATIO:
        queue, lead = DEFAULT_QUEUE, f"within {AHEAD_RATIO - 1:.0%} of {lead}"
    return queue, f"On average, {queue} is {lead}."


def advise(run: Run, figures: Sequence[Figure]) -> Advice:
    if run.is_smoke:
        return Advice("A smoke run shows that everything works. It is too brief to give advice.")
    if not (evidence := evidence_in(run, figures)):
        return Advice("This run has no sound timing of a queue, so it recommends none.")
    order, last = standings(run, evidence), next(iter(evidence.values()))[-1]
    queue, reason = choice_among(run, order, evidence)
    verdict, reasons = how_to_use(queue), [reason]
    if len(order) == 1:
        verdict, reasons = f"Of the queues, only {queue} was measured.", []
    elif last.workload not in WHOLE_PROGRAMS:
        verdict = f"On {text.listed(evidence)}, {queue} comes first."
        reasons.append("That is only part of a program's work: run steady to choose a queue.")

    # The next queue, the default, and every structure that the user added.
    structures = {row.engine for row in run.rows if row.kind in ("queue", "class")}
    added = in_engine_order(structures - {*OUR_QUEUES, *CLASSES})
    for engine in dict.fromkeys([*order[:2], DEFAULT_QUEUE, *added]):
        reasons += compared(run, engine, queue, evidence) if engine != queue else []
    if shares := shares_of_a_core(run, last):
        rate = f"{last.rate:,} requests a second on {words.size(last)}"
        load = rate if last.mix else "the trace's pace"
        each = ", ".join(f"{it} {text.number(100 * share)}%" for it, share in shares.items())
        reasons.append(f"At {load}, the timers' share of a core is: {each}.")
        if len(order) > 1 and all(shares.get(name, 1) < NEGLIGIBLE for name in order):
            verdict += f" But any of these queues will do: none takes {NEGLIGIBLE:.0%} of a core."
    if worst := WORST_CASES.get(variant_of(queue)[0]):
        reasons.append(f"Mind its worst case, which this run may lack: {worst}.")
    return Advice(verdict, queue, reasons, list(evidence))
