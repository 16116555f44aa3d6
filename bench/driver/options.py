"""bench/run's options, each checked by itself. plan.py checks them against the workloads."""

import argparse
from functools import partial
from typing import Any, Callable, Optional, Sequence

from .catalogue import REPLACED, WORKLOADS
from .command import Parser
from .engines import choose_engines, engine_in
from .mix import checked_mix
from .quantities import delay, items, names, seconds, share, whole
from .workload import MOST_TIMERS, PRESETS, TRANSPORTS

MOST_SOCKETS = 500_000
DISTRIBUTIONS = dict.fromkeys(name for it in WORKLOADS.values() for name in it.distributions)

Options = argparse.Namespace


def numbers(most: int, least: int = 1) -> Callable[[str], list[int]]:
    return lambda text: sorted({whole(item, most, least) for item in items(text)})


def workloads(text: str) -> list[str]:
    for name in items(text.lower()):
        if name in REPLACED:
            raise argparse.ArgumentTypeError(f"{name} has been replaced by {REPLACED[name]}")
    return names(WORKLOADS)(text)


def amounts(text: str) -> list[str]:
    return [it if "%" in it and share(it) else str(whole(it, MOST_SOCKETS)) for it in items(text)]


def parse_options(arguments: Optional[Sequence[str]] = None) -> Options:
    """An option that is empty is left to the preset."""
    about = "Measures timer queues, and plots the results. See docs/benchmark.md."
    parser = Parser(prog="bench/run", description=about)
    add = parser.add_argument
    one, many = partial(add, metavar="N", default=0), partial(add, metavar="A,B", default=[])
    lengths = "smoke takes under a minute, quick (the default) under 5, and full under 18"
    add("--preset", type=str.lower, choices=PRESETS, default="quick", help=lengths)
    many("--engines", type=items, help="queues, C++ rivals, peers and recipes, such as heap,libev")
    many("--queue", metavar="FOLDER", action="append", help="also run this structure, in C or C++")
    many("--vary", metavar="NAME:MACRO=A,B", action="append", help="build a queue for each value")
    many("--workloads", type=workloads, help=", ".join(WORKLOADS))
    many("--distributions", type=names(DISTRIBUTIONS), help=", ".join(DISTRIBUTIONS))
    many("--sizes", type=numbers(MOST_TIMERS), help="timers, such as 1000,100k,1M")
    many("--connections", type=numbers(9000), help="of the saturated server (default: 50)")
    many("--sockets", type=numbers(MOST_SOCKETS, least=0), help="in the load; 0 for no load")
    many("--active", type=amounts, help="sockets with traffic in a pass, such as 20 or 10%%")
    many("--transport", type=names(TRANSPORTS), help=", ".join(TRANSPORTS))
    one("--timeout", metavar="TIME", type=delay, help="the delay of fixed, such as 30s")
    many("--mix", type=checked_mix, help="your timers, such as push:60s,deadline:1s:99%%:5ms")
    one("--rate", type=partial(whole, most=100_000_000), help="requests a second")
    many("--tuning", type=names(["on", "off"]), help="the build of the queues: on (default), off")
    one("--repetitions", type=partial(whole, most=1000), help="rounds of each case")
    one("--seconds", type=seconds, help="of measuring, for an engine in a round")
    add("--counts", action="store_true", help="count instructions and misses")
    add("--copies", action="store_true", help="run each engine against itself")
    one("--seed", type=partial(whole, most=2**64 - 1, least=0), default=1, help="default: 1")
    add("--trace", metavar="FILE", help="replay only this (- for standard input)")
    add("--out", metavar="DIR", help="default: a new folder under results/")
    options = parser.parse_args(arguments)
    options.available, options.named = choose_engines(options.engines, options.queue, options.vary)
    return options


def record(options: Options) -> dict[str, Any]:
    """For machine.json. The paths stay out, because results get published."""
    values = vars(options) | {"timeout_ns": options.timeout}
    values["engines"] = [engine.name for engine in options.named]
    values["queue"] = [engine_in(path).name for path in options.queue]
    private = "timeout", "trace", "out", "available", "named"
    return {name: value for name, value in values.items() if value and name not in private}
