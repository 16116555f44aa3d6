"""What each preset measures, and for how long."""

from dataclasses import dataclass
from typing import Sequence

from .catalogue import DEFAULT_RESOLUTION_NS

K, M = 1000, 1_000_000
NO_LOAD, ONE_READY, LOAD = (0, 0), (1, 0), (1000, 20)  # sockets, and how many are active
OTHER_DELAYS = ("fixed", "few", "oldest-first", "converging", "descending", "clustered")
OTHER_INCREMENTS = ("uniform", "biased", "triangular", "bimodal")
RESOLUTIONS = (0, 100_000, 300_000, 3_000_000, 10_000_000)
OPERATIONS = ("insert", "delete", "nearest")


@dataclass(frozen=True)
class Sweep:
    workload: str
    sizes: Sequence[int]
    seconds: float
    repetitions: int
    large_repetitions: int = 0  # from a million timers up, if that differs
    seconds_per_timer: float = 0  # where the work must be spread out to keep its rate
    distributions: Sequence[str] = ()  # empty for the workload's usual one
    loads: Sequence[tuple[int, int]] = (NO_LOAD,)
    resolutions: Sequence[int] = (DEFAULT_RESOLUTION_NS,)
    extra: bool = False  # --sizes selects among its sizes, and does not replace them


@dataclass(frozen=True)
class Preset:
    sweeps: Sequence[Sweep]
    # A repetition is cut once it has overrun by this much.
    grace_seconds: float
    grace_seconds_per_timer: float
    trace_seconds: float
    trace_repetitions: int


def smoke() -> Preset:
    sizes, load = (1, 100, 2 * K), [(32, 4)]
    sweeps = []
    for name in OPERATIONS:
        sweeps += [
            Sweep(name, sizes, 0.005, 3, loads=load),
            Sweep(name, [100], 0.002, 3, distributions=OTHER_DELAYS, loads=load, extra=True),
            Sweep(name, [100], 0.002, 3, loads=[(4, 4), (32, 32)], extra=True),
        ]
    sweeps += [
        Sweep("pass", sizes, 0.005, 3, loads=[ONE_READY, *load]),
        Sweep("pass", [100], 0.002, 3, loads=[(4, 4), (32, 32)], extra=True),
        Sweep("churn", sizes, 0.005, 3),
        Sweep("rearm", sizes, 0.005, 3),
        Sweep("idle-timeout", sizes[1:], 0.04, 3, seconds_per_timer=8e-6, loads=load),
        Sweep("life", sizes[1:], 0.03, 3),
        Sweep("rpc", sizes[1:], 0.03, 3, distributions=["fast", "slow"]),
        Sweep("hold", sizes, 0.005, 3),
        Sweep("hold", [100], 0.005, 3, distributions=OTHER_INCREMENTS, extra=True),
        Sweep("stall", sizes[1:], 0.04, 3, seconds_per_timer=4e-6, loads=[ONE_READY]),
        Sweep("memory", [2 * K, 10 * K], 0, 3),
        Sweep("memory", [2 * K], 0, 3, distributions=["churned"], extra=True),
        Sweep("lateness", sizes[:2], 0.04, 3, loads=[NO_LOAD, *load]),
        Sweep("lateness", [100], 0.04, 3, resolutions=RESOLUTIONS[::2], extra=True),
        Sweep("server", [10, 100], 0.04, 3),
    ]
    return Preset(sweeps, 5, 4e-6, 0.01, 3)


def quick() -> Preset:
    sizes, load = (1, 16, K, 10 * K, 100 * K, M), [LOAD]
    sweeps = []
    for name in OPERATIONS:
        sweeps += [
            Sweep(name, sizes, 0.008, 5, 3, loads=load),
            Sweep(name, [K], 0.008, 3, distributions=OTHER_DELAYS, loads=load, extra=True),
        ]
    sweeps += [
        Sweep("pass", (1, 16, K, 100 * K), 0.01, 5, loads=[ONE_READY]),
        Sweep("pass", (1, K, 10 * K, 100 * K), 0.01, 3, loads=load),
        Sweep("pass", [K], 0.01, 3, loads=[(100, 20), (1000, 200), (1000, 1000)], extra=True),
        Sweep("churn", sizes, 0.008, 9, 3),
        Sweep("rearm", sizes, 0.008, 9, 3),
        Sweep("idle-timeout", (K, 10 * K, 100 * K), 0.08, 3, seconds_per_timer=6e-6, loads=load),
        Sweep("life", (K, 100 * K, M), 0.1, 3, seconds_per_timer=0.5e-6),
        Sweep("rpc", (K, 10 * K), 0.12, 3, distributions=["fast", "slow"]),
        Sweep("hold", (1, 16, 10 * K, M), 0.015, 3),
        Sweep("hold", [10 * K], 0.015, 3, distributions=OTHER_INCREMENTS, extra=True),
        Sweep("stall", (10 * K, 100 * K, M), 0.08, 3, 1, seconds_per_timer=3e-6, loads=[ONE_READY]),
        Sweep("memory", (10 * K, 100 * K, M), 0, 3),
        Sweep("lateness", (1, K), 0.12, 3),
        Sweep("lateness", [K], 0.08, 3, loads=load, extra=True),
        Sweep("lateness", [K], 0.12, 3, resolutions=RESOLUTIONS, extra=True),
        Sweep("server", (K, 9 * K), 0.12, 3),
    ]
    return Preset(sweeps, 0.7, 3e-6, 0.1, 5)


def full() -> Preset:
    sizes, load = (1, 4, 16, 100, K, 10 * K, 100 * K, M), [LOAD]
    loads = [(20, 20), (100, 20), (9000, 20), (1000, 1), (1000, 200), (1000, 1000)]
    sweeps = []
    for name in OPERATIONS:
        sweeps += [
            Sweep(name, sizes, 0.03, 9, 5, loads=load),
            Sweep(
                name, (100, 10 * K), 0.015, 9, distributions=OTHER_DELAYS, loads=load, extra=True
            ),
            Sweep(name, [10 * K], 0.03, 9, loads=loads, extra=True),
        ]
    sweeps += [
        Sweep("pass", sizes, 0.02, 9, 5, loads=[ONE_READY, LOAD]),
        Sweep("pass", [10 * K], 0.02, 9, loads=loads, extra=True),
        Sweep("churn", sizes, 0.05, 9),
        Sweep("rearm", sizes, 0.05, 9),
        Sweep("idle-timeout", sizes[3:], 0.16, 9, 3, seconds_per_timer=6e-6, loads=load),
        Sweep("life", sizes[4:], 0.5, 5),
        Sweep("rpc", (100, K, 10 * K, 100 * K), 0.6, 3, distributions=["fast", "slow"]),
        Sweep("hold", sizes, 0.03, 9, 5),
        Sweep("hold", (100, 10 * K), 0.03, 9, distributions=OTHER_INCREMENTS, extra=True),
        Sweep("stall", sizes[4:], 0.2, 5, 3, seconds_per_timer=8e-6, loads=[ONE_READY]),
        Sweep("memory", sizes[5:], 0, 3),
        Sweep("memory", sizes[5:], 0, 3, distributions=["churned"], extra=True),
        Sweep("lateness", (1, 100, 10 * K), 0.4, 5),
        Sweep("lateness", [1], 0.4, 5, distributions=["whole-ms"], extra=True),
        Sweep("lateness", [10 * K], 0.4, 5, loads=load, extra=True),
        Sweep("lateness", [10 * K], 0.4, 5, resolutions=RESOLUTIONS, extra=True),
        Sweep("server", (10, 100, K, 3 * K, 9 * K), 0.6, 5),
    ]
    return Preset(sweeps, 2, 6e-6, 0.5, 9)


PRESETS = {"smoke": smoke(), "quick": quick(), "full": full()}
