"""bench/run's options. Whatever is wrong with them is found here, before anything is built."""

import argparse
import re
import resource
from pathlib import Path
from typing import Callable, Sequence

from .build import known_engines
from .catalogue import WORKLOADS
from .command import Parser, Problem
from .plan import MOST_CONNECTIONS, Group, plan_sweeps, plan_trace
from .presets import PRESETS

MOST_TIMERS = 20_000_000
LARGEST_TRACE = 2 << 30


def items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()] or [""]


def names_among(valid: Sequence[str]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        asked = [item.lower() for item in items(text)]
        for name in asked:
            if name not in map(str.lower, valid):
                raise argparse.ArgumentTypeError(f"{name!r} is not one of {', '.join(valid)}")
        return [name for name in valid if name.lower() in asked]

    return parse


def size(text: str) -> int:
    match = re.fullmatch(r"([1-9][0-9]{0,17})([km]?)", text.lower())
    value = int(match[1]) * {"": 1, "k": 1000, "m": 1_000_000}[match[2]] if match else 0
    if not 1 <= value <= MOST_TIMERS:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 1 to {MOST_TIMERS}")
    return value


def seed(text: str) -> int:
    if not re.fullmatch(r"[0-9]{1,20}", text) or int(text) >= 2**64:
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 to 2^64 - 1")
    return int(text)


def parse_options() -> argparse.Namespace:
    engines = known_engines()
    parser = Parser(prog="bench/run", description="Measures timer queues, and plots the results.")
    add = parser.add_argument
    add(
        "--preset",
        type=str.lower,
        choices=PRESETS,
        default="quick",
        help="smoke takes under a minute, quick (the default) under 5, and full under an hour",
    )
    add("--engines", metavar="A,B", type=names_among(engines), help=", ".join(engines))
    add("--workloads", metavar="A,B", type=names_among(list(WORKLOADS)), help=", ".join(WORKLOADS))
    add(
        "--sizes",
        metavar="N,N",
        type=lambda text: sorted({size(item) for item in items(text)}),
        help="numbers of timers, such as 1000,100k,1M",
    )
    add("--seed", metavar="N", type=seed, default=1, help="for the operations (default: 1)")
    add("--trace", metavar="FILE", type=Path, help="replay this trace, and run nothing else")
    add("--out", metavar="DIR", type=Path, help="default: a new folder under results/")
    parser.set_defaults(engines=engines)
    return parser.parse_args()


def plan_for_trace(options: argparse.Namespace) -> list[Group]:
    if options.sizes or options.workloads not in (None, ["trace"]):
        raise Problem(
            "--trace runs the trace workload alone, so it takes no --sizes or --workloads"
        )
    file_bytes = options.trace.stat().st_size
    if not options.trace.is_file():
        raise Problem(f"{options.trace} is not a regular file")
    if file_bytes > LARGEST_TRACE:
        raise Problem(f"{options.trace} is larger than the limit of {LARGEST_TRACE >> 30} GiB")
    groups = plan_trace(PRESETS[options.preset], options.engines, file_bytes)
    if not groups:
        raise Problem(
            "a trace runs on a virtual clock, which the peers lack: name one of our queues"
        )
    return groups


def plan_for_sweeps(options: argparse.Namespace) -> list[Group]:
    if "trace" in (options.workloads or []):
        raise Problem("the trace workload needs --trace FILE")
    workloads = options.workloads or [name for name in WORKLOADS if name != "trace"]
    groups = plan_sweeps(PRESETS[options.preset], options.engines, workloads, options.sizes)
    notes = [
        f"{name} runs on our own queues only"
        for name in workloads
        if name != "server" and not any(group.workload == name for group in groups)
    ]
    if "server" in workloads and max(options.sizes or [0]) > MOST_CONNECTIONS:
        notes.append(f"server takes sizes up to {MOST_CONNECTIONS} connections")
    if not groups:
        raise Problem(f"nothing to measure: {'; '.join(notes)}")
    if notes:
        print(f"Left out: {'; '.join(notes)}.")
    return groups


def raise_descriptor_limit(groups: Sequence[Group]) -> None:
    needed = max(group.descriptors for group in groups)
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if hard < needed:
        raise Problem(
            f"this run needs {needed} open descriptors, but the limit is {hard}. "
            "Raise ulimit -n, or choose a smaller preset or other workloads"
        )
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, needed), hard))
