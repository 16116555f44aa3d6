"""Turns a preset and the user's filters into groups of cases."""

import itertools
from dataclasses import dataclass
from typing import Iterator, Optional, Sequence

from .catalogue import DEFAULT_RESOLUTION_NS, PEERS, WORKLOADS
from .presets import M, Preset, Sweep

MOST_CONNECTIONS = 9000
LARGE_TRACE_BYTES = 30 << 20


@dataclass(frozen=True)
class Group:
    """One workload at one setting, on several engines whose repetitions are interleaved."""

    workload: str
    distribution: str
    timers: int
    sockets: int
    active: int
    resolution_ns: int
    engines: tuple[str, ...]
    repetitions: int
    seconds: float
    budget: float  # seconds that one repetition may take

    @property
    def name(self) -> str:
        return (
            f"{self.workload}/{self.distribution}/timers:{self.timers}/sockets:{self.sockets}"
            f"/active:{self.active}/resolution_ns:{self.resolution_ns}"
        )

    @property
    def descriptors(self) -> int:
        """In one process. The server's clients are in another."""
        return 64 + self.sockets * (1 if self.workload == "server" else 2)

    @property
    def guess(self) -> float:
        """Seconds for one repetition, roughly. It serves the estimate of time left."""
        return 0.012 + 1.3 * self.seconds + 0.35e-6 * self.timers + 2e-5 * self.sockets


def engines_for(workload: str, resolution: int, engines: Sequence[str]) -> tuple[str, ...]:
    queues = tuple(name for name in engines if name not in PEERS)
    if resolution != DEFAULT_RESOLUTION_NS:  # a matter of the loop, so one queue shows it
        return ("wheel",) if "wheel" in queues else queues[-1:]
    return tuple(engines) if WORKLOADS[workload].peers else queues


def sizes_for(sweep: Sweep, asked: Optional[Sequence[int]]) -> list[int]:
    sizes = [size for size in asked or sweep.sizes if not sweep.extra or size in sweep.sizes]
    return [size for size in sizes if sweep.workload != "server" or size <= MOST_CONNECTIONS]


def groups_of(
    preset: Preset, sweep: Sweep, engines: Sequence[str], sizes: Sequence[int]
) -> Iterator[Group]:
    distributions = sweep.distributions or [WORKLOADS[sweep.workload].distribution]
    for distribution, load, resolution, size in itertools.product(
        distributions, sweep.loads, sweep.resolutions, sizes
    ):
        sockets, active = (size, 0) if sweep.workload == "server" else load
        seconds = max(sweep.seconds, sweep.seconds_per_timer * size)
        grace = preset.grace_seconds + preset.grace_seconds_per_timer * size + sockets / 2000
        yield Group(
            workload=sweep.workload,
            distribution=distribution,
            timers=size,
            sockets=sockets,
            active=active,
            resolution_ns=resolution,
            engines=engines_for(sweep.workload, resolution, engines),
            repetitions=size >= M and sweep.large_repetitions or sweep.repetitions,
            seconds=seconds,
            budget=1.5 * seconds + grace,
        )


def plan_sweeps(
    preset: Preset, engines: Sequence[str], workloads: Sequence[str], sizes: Optional[Sequence[int]]
) -> list[Group]:
    return [
        group
        for sweep in preset.sweeps
        if sweep.workload in workloads
        for group in groups_of(preset, sweep, engines, sizes_for(sweep, sizes))
        if group.engines
    ]


def plan_trace(preset: Preset, engines: Sequence[str], file_bytes: int) -> list[Group]:
    group = Group(
        workload="trace",
        distribution=WORKLOADS["trace"].distribution,
        timers=0,  # the harness finds the peak
        sockets=0,
        active=0,
        resolution_ns=DEFAULT_RESOLUTION_NS,
        engines=engines_for("trace", DEFAULT_RESOLUTION_NS, engines),
        repetitions=3 if file_bytes > LARGE_TRACE_BYTES else preset.trace_repetitions,
        seconds=preset.trace_seconds,
        budget=20 + 1e-6 * file_bytes,  # a backstop: the replay cuts a slow queue by its pace
    )
    return [group] if group.engines else []
