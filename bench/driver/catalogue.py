"""Every workload: its options, metrics, presets and wording. No other code knows their names."""

from dataclasses import replace
from functools import partial

from .engines import CONTENDERS, OUR_QUEUES, PEERS, RECIPES
from .workload import PRESETS, UNDER_LOAD, Catalogue, Sweep, Workload

K, M = 1000, 1_000_000
SMALL, LARGE = (1, 2 * K), (K, 10 * K, 100 * K)
STEPS = (1, 3, 10, 30, 100, 300, K, 3 * K, 10 * K, 30 * K, 100 * K, 300 * K, M)
LOAD, LIGHT_LOAD, ONE_READY = (1000, 20), (32, 4), (1, 0)  # sockets, and how many are active
RESOLUTIONS = (0, 100_000, 300_000, 3_000_000, 10_000_000)

# The longer a case takes, the fewer engines it gets.
FAST, DUEL = (*CONTENDERS, "libev", *RECIPES), ("wheel", "libev", "libev-list")
RIVALS = ("list", "heap", "wheel", *PEERS)
focused = partial(Sweep, engines=(*FAST, *PEERS))

# For --counts and --mix, by preset.
COUNTS = dict.fromkeys(("quick", "full"), Sweep((16, K, 100 * K), 0, 1, counts=True))
COUNTS["smoke"] = Sweep((100, 2 * K), 0, 1, counts=True)
OWN_MIX = {
    "smoke": focused([2 * K], 0.002, 3, ["mix"], in_full=["wheel"]),
    "quick": focused([100 * K], 0.05, 3, ["mix"], in_full=["wheel"], spare=30),
    "full": focused([100 * K], 0.2, 5, ["mix"], in_full=CONTENDERS, spare=120),
}

CHECK = "check"  # the harness's test against a model, which comes before anything is timed
# By metric, the harness's name for each way of calling that stands beside a headline.
CALLS = {"cost_start": "start", "cost_ids": "ids", "cost_classic": "classic"}
CALLS |= {"cost_owned": "owned", "memory_owned": "owned"}

REPLACED = {
    "served": "--workloads steady --distributions busy,varied --active 1",
    "idle-timeout": "--workloads steady --distributions idle",
    "rpc": "--mix deadline:200ms:95%:5ms-60ms",
    "churn": "--workloads steady --distributions varied",
    "rearm": "--workloads steady --distributions busy",
}

WAITING = {
    "replace": "Each request deletes a timer at random, and creates another.",
    "waiting": "The timers only wait.",
}
DELAYS = {
    "uniform": "Delays are spread evenly from 100 to 600 s.",
    "fixed": "Every timer has the same delay.",
    "few": "Each delay is 5, 30, 60 or 75 s.",
    "converging": "Each new deadline falls in the middle of the others.",
    "descending": "Each new deadline is the earliest.",
    "clustered": "All deadlines fall within one second, 600 s away.",
}
ORDERS = DELAYS | {"oldest-first": "Every timer has the same delay, and the oldest is deleted."}
INCREMENTS = {
    "exponential": "Most delays are short and a few are long, with a mean of 1 s.",
    "uniform": "Delays are spread evenly from 0 to 2 s.",
    "biased": "Delays are spread evenly from 0.9 to 1.1 s.",
    "triangular": "Delays go up to 1.5 s, and the longer ones are the more likely.",
    "bimodal": "Nine delays in ten are under 0.11 s, and the tenth is 9 to 10 s.",
}
REQUESTS = {
    "idle": "Each request pushes its connection's timeout back, twice in a timeout on average.",
    "busy": "Each request pushes its connection's timeout back, ten times in a timeout.",
    "cancel": "Each request stops its connection's timer and starts it again. About 2% run.",
    "varied": "As cancel, with delays from half to one and a half times the mean.",
}
LIVES = {
    "uniform": "Delays are spread evenly over the run, and deadlines seldom tie.",
    "whole-ms": "Delays are whole milliseconds, so many deadlines are equal.",
}
STALLS = {
    "uniform": "The timers are created, every other one is pushed back, and the rest run.",
    "lap": "The timers wait for an hour, while one more is created and deleted over and over.",
    "postponed": "A periodic timer runs, and all the others share a deadline and are pushed back.",
    "pushed-at-once": "The timers share a short timeout, and are all pushed back in one go.",
    "growing": "The timers are created.",
    "shrinking": "All the timers are deleted.",
    "crowded": "All are due within a millisecond, and the earliest 100 are deleted.",
    "when-asked": "All were pushed back from 60 s to 600 s. Passes come when the loop asks.",
    "rare-passes": "As when-asked, but a pass comes every 100 ms.",
    "no-passes": "As when-asked, but the only pass comes after the old deadline.",
    "frames": "As when-asked, but with two passes in each frame of 10 ms.",
}
AFTER_USE = {
    "churned": "Each timer has been replaced four times on average.",
    "after-burst": "The timers have all run and ended. One for every 200 of them now waits, "
    "among many short-lived ones. The figure is per waiting timer.",
}

OPERATION = Workload(
    "Creating a timer",
    ORDERS,
    smoke=[
        Sweep(SMALL, 0.003, 3, loads=[LIGHT_LOAD]),
        focused([100], 0.001, 1, [*ORDERS][1:], [LIGHT_LOAD], side=True),
    ],
    quick=[Sweep((16, *LARGE), 0.01, 5, spare=0.4)],
    full=[
        Sweep((1, 16, 100, *LARGE, M), 0.02, 7, spare=0.5),
        Sweep([10 * K], 0.01, 3, [*ORDERS][1:], side=True),
        Sweep((K, 100 * K), 0, 1, counts=True),
    ],
    unasked=PRESETS,
    takes=(*UNDER_LOAD, "timeout", "counts"),
    load=LOAD,
    for_structures=True,
    calls="owned",
    scan_limit=20 * M,
    is_operation=True,
)

WORKLOADS = Catalogue()
WORKLOADS["capacity"] = Workload(
    "A saturated TCP echo server",
    WAITING,
    smoke=[Sweep(SMALL, 0.01, 3), focused([100], 0.01, 1, ["waiting"], side=True)],
    quick=[
        Sweep(STEPS[:-2], 0.03, 7),
        Sweep(STEPS[-2:], 0.03, 7, engines=RIVALS[:4]),
        Sweep(STEPS, 0.03, 7, ["waiting"], engines=RIVALS[:4]),
    ],
    full=[Sweep(STEPS, 0.03, 9), Sweep(STEPS, 0.03, 7, ["waiting"])],
    unasked=PRESETS,
    takes=["connections"],
    load=(50, 0),
    serves=True,
    calls="classic",
    scanning=["sorted"],  # `list` too, but it is the question
    scan_limit=M,
    interleaved=True,
    metric="throughput",
    unit="req/s",
    note="Each connection has one request in flight. Our queues use ids and the calls in "
    "milliseconds, as an unchanged Redis-style program does.",
    cases=True,
)
WORKLOADS["insert"] = replace(OPERATION, scanning=["sorted"])
WORKLOADS["delete"] = replace(OPERATION, title="Deleting a timer", scanning=["list"])
WORKLOADS["nearest"] = replace(
    OPERATION,
    title="Finding the exact nearest deadline",
    needs="call for the exact nearest deadline",
    scanning=["list", "hashed"],
)
WORKLOADS["expire"] = replace(
    OPERATION,
    title="Taking a due timer out, with the work that it needed",
    distributions={name: DELAYS[name] for name in ("uniform", "fixed", "few")},
    smoke=[OPERATION.smoke[0], Sweep([100], 0, 1, engines=["wheel"], side=True, counts=True)],
    quick=[Sweep((16, *LARGE), 0.01, 5)],
    full=[
        Sweep((1, 16, 100, *LARGE[:2]), 0.02, 7),
        Sweep([100 * K], 0.02, 5),
        Sweep([M], 0.02, 3),
        Sweep(LARGE[:2], 0, 1, counts=True),
        Sweep([100 * K], 0, 1, engines=RIVALS[1:4], side=True, counts=True),
    ],
    allowance=40e-6,
)
WORKLOADS["hold"] = Workload(
    "Running the earliest timer and re-arming it",
    INCREMENTS,
    quick=[Sweep((16, *LARGE), 0.02, 3)],
    takes=(*UNDER_LOAD, "counts"),
    load=LOAD,
    for_structures=True,
    calls="owned",
    needs="call for the exact nearest deadline",
    per="hold",
)
WORKLOADS["steady"] = Workload(
    "A server's timers, with all deferred work",
    REQUESTS,
    smoke=[
        Sweep([K], 0.002, 3, in_full=["wheel"]),
        focused([100], 0.002, 1, [*REQUESTS][1:], side=True),
    ],
    quick=[
        Sweep(LARGE[:2], 0.05, 5, in_full=["wheel"]),
        focused([100 * K], 0.05, 5, in_full=["wheel"]),
        Sweep([K], 0.05, 5, ["cancel"]),
        Sweep([10 * K], 0.05, 5, ["cancel"], engines=("list", *FAST)),
        Sweep([100 * K], 0.05, 5, ["cancel"], engines=FAST),
    ],
    full=[
        Sweep(LARGE, 0.1, 5, in_full=["wheel"], untuned=["wheel"]),
        Sweep([K], 0.1, 4, ["cancel"], in_full=["wheel"]),
        focused(LARGE[1:], 0.1, 4, ["cancel"], in_full=["wheel"]),
        Sweep(LARGE, 0.05, 3, ["busy", "varied"], engines=FAST),
        Sweep(LARGE, 0.05, 3, ["idle"], [(0, 1)], engines=DUEL),
        Sweep([M], 0.05, 3, engines=FAST, in_full=["wheel"]),
        Sweep([M], 0.05, 3, ["cancel"], engines=DUEL),
    ],
    unasked=PRESETS,
    takes=["active", "rate", "mix"],
    load=(0, 20),
    for_structures=True,
    calls="owned",
    recipes={"idle": RECIPES, "busy": RECIPES, "cancel": ["libev-list"]},
    rate=50_000,
    allowance=400e-6,
    per="request",
    label="caller-owned",
    beside=["cost_start", "cost_ids", "cost_classic"],
    sized_by="connection",
    note="The clock is simulated, so a run covers whole timeouts and counts every expiry.",
    cases=True,
)
WORKLOADS["life"] = Workload(
    "Creating a timer and running it",
    LIVES,
    smoke=[Sweep([2 * K], 0.01, 3), focused([2 * K], 0.01, 1, ["whole-ms"], side=True)],
    quick=[focused([100 * K], 0.1, 7)],
    full=[
        focused([100 * K], 0.1, 7, [*LIVES]),
        Sweep([M], 0.1, 5, ["whole-ms"], engines=RIVALS[1:4]),
    ],
    unasked=PRESETS,
    pace=0.5e-6,
    per="timer",
    cases=True,
)
WORKLOADS["pass"] = Workload(
    "One whole loop pass",
    DELAYS,
    smoke=[Sweep([100], 0.003, 3, loads=[ONE_READY, LIGHT_LOAD])],
    quick=[Sweep((1, 16, K, 100 * K), 0.01, 5, loads=[ONE_READY, LOAD])],
    takes=(*UNDER_LOAD, "timeout"),
    scan_limit=100 * K,
    per="pass",
)
WORKLOADS["stall"] = Workload(
    "The longest stall",
    STALLS,
    smoke=[focused([2 * K], 0, 1), Sweep([2 * K], 0, 1, [*STALLS], engines=["wheel"], side=True)],
    quick=[Sweep(LARGE[1:], 0, 3)],
    full=[
        Sweep(LARGE[1:], 0, 3),
        Sweep([M], 0, 1, engines=FAST),
        Sweep([M], 0, 1, [*STALLS], engines=("heap", "wheel"), side=True),
    ],
    allowance=40e-6,
    load=ONE_READY,
    metric="stall",
    unit="us",
    cases=True,
)
WORKLOADS["memory"] = Workload(
    "Resident memory per timer",
    {"fixed": DELAYS["fixed"], "uniform": DELAYS["uniform"], **AFTER_USE},
    smoke=[Sweep([10 * K], 0, 3), focused([2 * K], 0, 1, [*AFTER_USE], side=True)],
    quick=[Sweep(LARGE[1:], 0, 3, in_full=OUR_QUEUES)],
    full=[
        Sweep((*LARGE[1:], M), 0, 3, in_full=OUR_QUEUES),
        focused(LARGE[1:], 0, 1, [*AFTER_USE], in_full=OUR_QUEUES),
    ],
    unasked=PRESETS,
    takes=["timeout"],
    metric="memory",
    unit="B/timer",
    label="ids",
    beside=["memory_owned"],
    cases=True,
)
WORKLOADS["lateness"] = Workload(
    "Median lateness of a callback",
    LIVES,
    smoke=[focused([100], 0.03, 3), Sweep([100], 0.03, 1, resolutions=RESOLUTIONS, side=True)],
    quick=[Sweep((1, K), 0.12, 5), Sweep([K], 0.12, 3, resolutions=RESOLUTIONS, side=True)],
    full=[
        focused((1, 10 * K), 0.2, 3),
        focused([1], 0.2, 3, ["whole-ms"], side=True),
        focused([10 * K], 0.2, 3, loads=[LOAD], side=True),
        Sweep([10 * K], 0.3, 3, resolutions=RESOLUTIONS, side=True),
    ],
    takes=UNDER_LOAD,
    metric="lateness_p50",
    unit="us",
)
WORKLOADS["server"] = Workload(
    "A TCP echo server at a fixed rate",
    {"fixed": DELAYS["fixed"]},
    smoke=[Sweep([100], 0.03, 3, engines=RIVALS)],
    quick=[Sweep((K, 9 * K), 0.12, 5)],
    full=[Sweep((K, 9 * K), 0.2, 3, engines=RIVALS)],
    takes=["timeout", "rate"],
    serves=True,
    socket_each=True,
    most_timers=9000,
    rate=20_000,
    metric="throughput",
    unit="req/cpu-s",
    sized_by="connection",
    note="Each connection has an idle timeout. Unless the plot states it, it is four times a "
    "connection's mean silence, and at least 100 ms.",
)
WORKLOADS["trace"] = Workload(
    "Replaying the trace",
    {"recorded": "The calls of a program, as its trace holds them."},
    smoke=[Sweep([0], 0.01, 3, in_full=OUR_QUEUES)],
    quick=[Sweep([0], 0.1, 3, in_full=OUR_QUEUES, spare=30)],
    full=[Sweep([0], 0.5, 9, in_full=OUR_QUEUES, spare=120)],
    replay=True,
    for_structures=True,
    per="row",
    label="ids",
    beside=["cost_owned"],
    note="Its memory is the most that the library held from its allocator.",
)
