"""Turns a preset and the user's options into groups. What cannot be honoured is named."""

import itertools
import math
from collections import defaultdict
from typing import Iterator, NamedTuple, Sequence

from . import text
from .catalogue import CALLS, COUNTS, LOAD, OWN_MIX, WORKLOADS, M
from .command import Problem
from .engines import BUILT_IN, COPY, DEFAULT_QUEUE, Engine
from .metrics import COUNT_METRICS
from .mix import parts, recipes_for
from .options import Options
from .quantities import share
from .results import Setting
from .workload import DEFAULT_RESOLUTION_NS, MOST_TIMERS, UNDER_LOAD, WITH_A_TIMEOUT, Sweep

SOME_TAKE = (*UNDER_LOAD, "connections", "timeout", "counts", "mix", "rate")
NOT_FOR_COUNTS = (*UNDER_LOAD, "repetitions", "seconds")
MOST_CALLS = 100_000_000  # in the longest delay of a mix: some minutes for each engine


class Entry(NamedTuple):
    engine: Engine
    label: str  # the engine's name, unless this is its copy
    tuning: str  # empty for all but queues
    rounds: int
    beside: str = ""  # the metric that it gives, unless it is called in the workload's usual way


class Group(NamedTuple):
    """One setting on several engines, which run in turn in each round."""

    setting: Setting
    entries: Sequence[Entry]
    seconds: float = 0  # of measuring, for one engine in one round
    limit: int = 0  # the CPU seconds after which that times out, with its set-up
    spare: float = 0  # seconds for more rounds, while the answer is open
    side: bool = False

    @property
    def counts(self) -> bool:
        return self.setting.metric in COUNT_METRICS

    def calls(self, entry: Entry) -> str:
        return CALLS[entry.beside] if entry.beside else WORKLOADS[self.setting.workload].calls


def given(options: Options, *names: str) -> list[str]:
    return [name for name in names if getattr(options, name)]


def flags(names: Sequence[str]) -> str:
    return text.listed([f"--{name}" for name in names], "or")


def refuse_contradictions(options: Options) -> None:
    replays = {WORKLOADS[name].replay for name in options.workloads}
    if options.trace is None and True in replays:
        raise Problem("the trace workload needs --trace FILE")
    others = given(options, "sizes", "distributions", *SOME_TAKE)
    others += ["workloads"] if False in replays else []
    if options.trace is not None and others:
        raise Problem(f"--trace runs the trace workload alone, and takes no {flags(others)}")
    if options.tuning and options.engines and all(it.kind != "queue" for it in options.named):
        raise Problem("--tuning applies to queues in C, and --engines names none")
    if options.counts and (others := given(options, *NOT_FOR_COUNTS)):
        raise Problem(f"--counts runs once and without sockets, so it takes no {flags(others)}")
    if options.mix and options.distributions:
        raise Problem("--mix takes the place of --distributions")
    if options.timeout and not {*(options.distributions or ["fixed"])} & {*WITH_A_TIMEOUT}:
        raise Problem("--timeout is the delay of fixed, which is not among the --distributions")
    names = {engine.name for engine in options.available}
    if options.copies and (taken := [name + COPY for name in names if name + COPY in names]):
        raise Problem(f"--copies needs the name {taken[0]!r} for a copy. Rename that folder")


def wants_fast_verdict(options: Options) -> bool:
    """On a structure that has just been edited: fewer workloads, and one way of calling."""
    entered = given(options, "queue", "vary") and not given(options, "workloads", "trace", "mix")
    return options.preset == "quick" and bool(entered)


def chosen_workloads(options: Options) -> Sequence[str]:
    if options.workloads:
        return list(options.workloads)
    found = {name: it for name, it in WORKLOADS.items() if it.replay == (options.trace is not None)}
    if choosing := given(options, "counts", "mix", "connections"):
        return [name for name, it in found.items() if choosing[0] in it.takes]
    if options.distributions or options.trace is not None:
        return [*found]
    usual = (name for name, it in found.items() if options.preset in it.unasked)
    return [name for name in usual if found[name].for_structures or not wants_fast_verdict(options)]


class Planner:
    """For one workload. Its notes name each place where it departs from the options."""

    def __init__(self, options: Options, name: str) -> None:
        self.options, self.name, self.workload = options, name, WORKLOADS[name]
        self.own_case = given(options, *UNDER_LOAD, "distributions", "timeout")
        self.notes: list[str] = []

    def sweeps(self) -> list[Sweep]:
        options, workload = self.options, self.workload
        unloaded = options.sockets == [0] and not workload.serves  # true of one without sockets too
        takes = [*workload.takes, "sockets"] if unloaded else workload.takes
        if beyond := [name for name in given(options, *SOME_TAKE) if name not in takes]:
            self.notes.append(f"left out, because it takes no {flags(beyond)}")
            return []
        if options.counts or options.mix:
            return [(COUNTS if options.counts else OWN_MIX)[options.preset]]
        sweeps = getattr(workload, options.preset) or workload.quick
        sweeps = [it for it in sweeps if not (it.side and self.own_case)]
        return [it for it in sweeps if not (it.counts and given(options, *NOT_FOR_COUNTS))]

    def groups(self, sweep: Sweep) -> Iterator[Group]:
        options, workload, sizes = self.options, self.workload, self.sizes(sweep)
        spare = 0 if options.repetitions else sweep.spare * len(sweep.sizes) / max(1, len(sizes))
        metric = COUNT_METRICS[0] if sweep.counts else workload.metric
        mix, rate = options.mix or "", options.rate or workload.rate
        for distribution, transport, resolution, size in itertools.product(
            self.distributions(sweep), options.transport or ["socketpair"], sweep.resolutions, sizes
        ):
            timeout = workload.timeout_for(distribution, options.timeout)
            seconds = self.seconds(sweep, size)
            ageing = workload.allowance * size + (self.mix_allowance(rate, size) if mix else 0)
            for sockets, active in [(0, 0)] if sweep.counts else self.loads(sweep, size):
                load = sockets, active, workload.transport_for(sockets, active, transport)
                case = *load, timeout, resolution, size, mix, rate
                setting = Setting(self.name, metric, distribution, *case)
                limit = math.ceil(2 + 4 * seconds + ageing + sockets / 2000)
                entries = list(self.entries(setting, sweep))
                more = spare if size < M else 0  # each addition sets the timers up again
                yield Group(setting, entries, seconds, limit, more, sweep.side)

    def mix_allowance(self, rate: int, connections: int) -> float:
        """The most seconds that a round may need. Refuses a mix that is too long or too large."""
        mix = parts(self.options.mix)
        longest = max(it.delay[1] for it in mix)
        if (calls := len(mix) * rate * longest / 1e9) > MOST_CALLS:
            raise Problem(
                f"the mix would take too long to age: {text.duration(longest)} at this rate is "
                f"{calls:,.0f} timer calls, and the limit is {MOST_CALLS:,}. Lower one of them"
            )
        waiting = round(sum(it.waiting(connections, rate) for it in mix))
        timers = text.several(waiting, "timer")
        about = f"at {connections:,} connections the mix has about {timers} waiting"
        if waiting > MOST_TIMERS:
            raise Problem(f"{about}, and the limit is {MOST_TIMERS:,}")
        self.notes.append(about)
        if calls > 3 * M:
            self.notes.append("each round covers the longest delay, so this will take minutes")
        return calls * 30e-6

    def distributions(self, sweep: Sweep) -> Sequence[str]:
        asked = self.options.distributions or (["fixed"] if self.options.timeout else [])
        found = [name for name in asked if name in self.workload.distributions]
        if missing := [name for name in asked if name not in found]:
            self.notes.append(f"it has no distribution {text.listed(missing, 'or')}")
        return found if asked else sweep.distributions or [self.workload.distribution]

    def sizes(self, sweep: Sweep) -> list[int]:
        sizes, most = self.options.sizes or sweep.sizes, self.workload.most_timers
        if max(sizes) > most:
            self.notes.append(f"it takes sizes up to {most}")
        return [size for size in sizes if size <= most and (size in sweep.sizes or not sweep.side)]

    def active_among(self, total: int) -> list[int]:
        asked = self.options.active
        return [max(min(1, total), round(share(a) * total)) if "%" in a else int(a) for a in asked]

    def loads(self, sweep: Sweep, size: int) -> Sequence[tuple[int, int]]:
        options, workload = self.options, self.workload
        usual = [(size, 0)] if workload.socket_each else sweep.loads or [workload.load]
        if "sockets" not in workload.takes:  # so `active` counts the requests in a pass
            asked = [(connections, 0) for connections in options.connections]
            return asked or [(0, active) for active in self.active_among(size)] or usual
        if not given(options, *UNDER_LOAD):
            return usual
        found = []
        for sockets in options.sockets or [max([LOAD[0], *self.active_among(0)])]:
            for active in self.active_among(sockets) or [min(sockets, LOAD[1])]:
                if active > sockets:
                    self.notes.append(f"--active {active} is more than --sockets {sockets}")
                else:
                    found.append((sockets, active))
        return found

    def seconds(self, sweep: Sweep, size: int) -> float:
        asked, least = self.options.seconds, self.workload.pace * size
        if asked and not sweep.seconds:
            self.notes.append("its work is fixed, so --seconds does not apply")
        elif 0 < asked < least:
            self.notes.append(f"{text.several(size, 'timer')} need {least:.3g} s, not --seconds")
        return sweep.seconds and max(asked or sweep.seconds, least)

    def entries(self, setting: Setting, sweep: Sweep) -> Iterator[Entry]:
        options, workload = self.options, self.workload
        for engine in self.able(self.wanted(sweep, setting.timers), setting):
            slow = setting.timers >= M and engine.name in workload.scanning
            rounds = options.repetitions or (3 if slow else sweep.rounds)
            labels = [engine.name, engine.name + COPY] if options.copies else [engine.name]
            builds = options.tuning or (["on", "off"] if engine.name in sweep.untuned else ["on"])
            in_full = engine in options.named or engine.name in sweep.in_full
            others = workload.beside if in_full and not wants_fast_verdict(options) else ()
            ways = itertools.product(builds, ["", *others])
            for build, beside in ways if engine.kind == "queue" else [("", "")]:
                yield from (Entry(engine, label, build, rounds, beside) for label in labels)

    def wanted(self, sweep: Sweep, size: int) -> list[Engine]:
        options, workload = self.options, self.workload
        if options.engines:
            return list(options.named)
        usual = BUILT_IN if self.own_case and not options.mix else sweep.engines or BUILT_IN
        out = [name for name in BUILT_IN if name not in usual]
        out += workload.scanning if size > workload.scan_limit else []
        if out:
            self.notes.append("in some cases the slower engines run only if --engines names them")
        if not workload.for_structures:
            out += (engine.name for engine in options.available if engine.kind == "class")
        return [it for it in options.available if it.name not in out or it in options.named]

    def able(self, engines: Sequence[Engine], setting: Setting) -> list[Engine]:
        if setting.resolution_ns != DEFAULT_RESOLUTION_NS:  # one queue shows what the loop does
            queues = [engine for engine in engines if engine.kind == "queue"]
            return [engine for engine in queues if engine.name == DEFAULT_QUEUE] or queues[-1:]
        needs = self.workload.needs
        recipes = self.workload.recipes.get(setting.distribution) or recipes_for(setting.mix)
        able = [it for it in engines if it.kind != "recipe" or it.name in recipes]
        able = [it for it in able if it.folder or not needs]
        if dropped := [it.name for it in engines if it not in able and it in self.options.named]:
            why = f"the peers have no {needs}" if needs else "a recipe does not suit these delays"
            self.notes.append(f"without {text.listed(dropped)}, because {why}")
        return able


def plan(options: Options) -> tuple[list[Group], list[str]]:
    """The groups to measure, and the notes on what was left out."""
    refuse_contradictions(options)
    groups: dict[Setting, Group] = {}
    workloads_by_note = defaultdict(list)
    for name in chosen_workloads(options):
        planner = Planner(options, name)
        for group in itertools.chain(*map(planner.groups, planner.sweeps())):
            if group.entries:  # where two sweeps meet, the first counts
                groups.setdefault(group.setting, group)
        for note in dict.fromkeys(planner.notes):
            workloads_by_note[note].append(name)
    notes = [f"{', '.join(names)}: {note}" for note, names in workloads_by_note.items()]
    if not groups:
        raise Problem(f"nothing to measure. {'; '.join(notes)}")
    return list(groups.values()), notes
