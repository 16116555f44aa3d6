"""A simulated run, with every kind of row that the benchmark writes.

Each engine's cost follows a formula, so the right reading of the run is known: the list grows with
n, the wheel is the cheapest queue from 10,000 timers and the heap below, and a peer wins set cases.
"""

import math
import random
import statistics

from driver.catalogue import WORKLOADS
from driver.engines import CLASSES, OUR_QUEUES, PEERS, RECIPES, kind_of
from driver.results import FORMAT_VERSION, Row, write_json, write_rows

SIZES = (16, 1000, 10_000, 100_000, 1_000_000)
STEPS = (1, 3, 10, 30, 100, 300, 1000, 3000, 10_000, 30_000, 100_000, 300_000, 1_000_000)
LOAD = {"sockets": 1000, "active": 20, "transport": "socketpair"}
FACTORS = dict(zip(OUR_QUEUES, (1.1, 1.3, 3.4, 2.4, 1.9, 2.1, 2.2, 1.0)))
FACTORS |= dict(zip(PEERS + RECIPES + CLASSES, (1.9, 4.1, 4.9, 2.6, 0.5, 5, 3)))


def measured(workload, engine, timers, rounds, metric="cost", **more):
    """The row of these rounds. With none, the engine timed out."""
    described = WORKLOADS[workload]
    kind = more.get("kind") or kind_of(engine)
    usual = {"sockets": 0, "distribution": next(iter(described.distributions), "uniform")}
    usual |= {"unit": described.unit, "kind": kind, "tuning": "on" * (kind == "queue")}
    figures = dict.fromkeys(("low", "median", "high"), math.nan)
    if rounds:
        figures = dict(zip(figures, statistics.quantiles([*rounds] * 2, n=4)))
    else:
        usual |= {"status": "cut", "reason": "operation", "limit_s": 17}
    fields = {"status": "ok", "repetitions": len(rounds), "rounds": tuple(rounds)}
    return Row(workload, engine, timers, metric=metric, **figures, **fields | usual | more)


def calm(value):
    return [value * factor for factor in (1, 1.01, 0.99, 1.02, 0.98)]


def cost(engine, timers):
    if engine in ("list", "sorted"):
        return 30 * FACTORS[engine] + timers / FACTORS[engine] ** 4
    factor = 0.7 if engine == "heap" and timers < 10_000 else FACTORS.get(engine, 2.8)
    return factor * (20 + 2 * math.log(timers) + timers**0.35)


def case(workload, sizes, metrics, engines=OUR_QUEUES + PEERS, cheap=(), **setting):
    """`metrics` maps each to its multiple of the cost. The `cheap` engines cost a fifth."""
    for engine in engines:
        for timers in sizes:
            for metric, multiple in metrics.items():
                if kind_of(engine) != "queue" and metric in WORKLOADS[workload].beside:
                    continue
                noise = random.Random(repr((workload, engine, timers, metric, setting)))
                value = cost(engine, timers) * multiple * (0.2 if engine in cheap else 1)
                rounds = [value * noise.uniform(0.95, 1.05) for _ in range(7)]
                rounds = [] if engine == "list" and timers > 100_000 else rounds
                yield measured(workload, engine, timers, rounds, metric, **setting)


def served(engine, timers, rounds, distribution="replace"):
    setting = {"sockets": 50, "transport": "tcp", "distribution": distribution}
    return measured("capacity", engine, timers, rounds, "throughput", **setting)


def capacity(engines=("list", "heap", "wheel", *PEERS), noise=0.03, seed=0):
    """The machine drifts by a quarter. With `replace`, the list loses 18% at 300, 69% at 3,000."""
    chance = random.Random(seed)
    for distribution, scan_ns in (("replace", 3.7), ("waiting", 0.06)):
        for timers in STEPS:
            drift = chance.uniform(0.8, 1)
            speeds = [drift * chance.uniform(0.94, 1) for _ in range(5)]
            for engine in engines:
                extra = scan_ns * timers if engine == "list" else cost(engine, timers) / 4
                rate = 1e9 / (5000 + extra + 400 * (engine in PEERS))
                rounds = [rate * it * math.exp(chance.gauss(0, noise)) for it in speeds]
                yield served(engine, timers, rounds, distribution)


def operations():
    tail, rivals = {"cost": 1, "cost_p50": 0.8, "cost_p99": 3}, OUR_QUEUES + CLASSES + PEERS
    yield from case("insert", SIZES, {"cost": 1}, rivals, cheap=["libev"], **LOAD)
    yield from case("delete", SIZES, tail, rivals, **LOAD)
    yield from case("nearest", SIZES, {"cost": 1, "cost_bound": 0.3}, OUR_QUEUES, **LOAD)
    yield from case("expire", SIZES, {"cost": 2}, rivals, **LOAD)


def steady():
    """Only with the calls in ms does libev beat the wheel."""
    load = {"active": 20, "rate": 50_000}
    metrics = {"cost": 1, "cost_start": 1.2, "cost_ids": 1.4, "cost_classic": 2.9, "fired": 0.001}
    for distribution, recipes in (("idle", RECIPES), ("cancel", RECIPES[1:])):
        engines = OUR_QUEUES + PEERS + recipes
        yield from case("steady", SIZES[1:], metrics, engines, distribution=distribution, **load)


def whole():
    yield from capacity()
    yield from operations()
    yield from case("insert", [10_000], {"cost": 1}, distribution="few", cheap=["libuv"], **LOAD)
    yield from steady()
    yield from case("life", [100_000], {"cost": 3})
    yield from case("memory", SIZES[2:], {"memory": 1}, OUR_QUEUES[4:] + PEERS)


def save(folder, rows, **machine):
    folder.mkdir()
    write_rows(folder, rows)
    usual = {"format": FORMAT_VERSION, "cpu": "no machine", "preset": "quick", "date": "2026-01-01"}
    write_json(folder / "machine.json", usual | machine)
    return folder
