"""Runs groups in the harness, and brings the results folder up to date after each."""

import dataclasses
import json
import math
import os
import statistics
import subprocess
import tempfile
from pathlib import Path
from typing import Any, Optional

from .build import HARNESS
from .catalogue import PEERS, WORKLOADS
from .command import Problem
from .plan import Group
from .progress import Progress
from .results import Row, write_json, write_rows

Figures = dict[str, float]  # of one repetition, by "metric[unit]"; empty if it was cut


def summarise(group: Group, engine: str, samples: dict[str, list[Figures]]) -> list[Row]:
    """An engine that was cut gets a row for each metric that others of its kind have."""
    workload = WORKLOADS[group.workload]
    keys = {f"{workload.metric}[{workload.unit}]": None}
    for other, repetitions in samples.items():
        if (other in PEERS) == (engine in PEERS) and repetitions:
            keys.update(dict.fromkeys(repetitions[0]))
    ok = bool(samples[engine]) and all(samples[engine])
    rows = []
    for key in keys:
        values = [one[key] for one in samples[engine] if key in one] if ok else [math.nan]
        low, median, high = statistics.quantiles(values) if len(values) > 1 else values * 3
        metric, unit = key.rstrip("]").split("[")
        rows.append(
            Row(
                workload=group.workload,
                engine=engine,
                timers=group.timers,
                sockets=group.sockets,
                distribution=group.distribution,
                metric=metric,
                unit=unit,
                median=median,
                low=low,
                high=high,
                repetitions=len(values) if ok else 0,
                status="ok" if ok else "cut",
                active=group.active,
                resolution_ns=group.resolution_ns,
            )
        )
    return rows


class Run:
    def __init__(self, folder: Path, seed: int, trace: Optional[Path], progress: Progress) -> None:
        self.folder, self.seed, self.trace, self.progress = folder, seed, trace, progress
        self.rows: list[Row] = []
        self.native: dict[str, Any] = {}  # google-benchmark's output, of all groups
        self.cut_series: set[tuple[object, ...]] = set()

    def measure(self, group: Group) -> None:
        """Sizes come in rising order, and an engine that was cut is not tried at a larger one."""
        series = (group.workload, group.distribution, group.sockets, group.active)
        engines = [name for name in group.engines if (name, *series) not in self.cut_series]
        samples: dict[str, list[Figures]] = {name: [] for name in group.engines}
        self.progress.advance(group, (len(group.engines) - len(engines)) * group.repetitions)
        if engines:
            group = self.call_harness(group, engines, samples)
        rows = [row for name in group.engines for row in summarise(group, name, samples)]
        self.cut_series |= {(row.engine, *series) for row in rows if not row.ok}
        write_rows(self.folder, self.rows + rows)
        self.rows += rows

    def save_native(self) -> None:
        if self.native:
            write_json(self.folder / "benchmark.json", self.native)

    def call_harness(
        self, group: Group, engines: list[str], samples: dict[str, list[Figures]]
    ) -> Group:
        """Fills in `samples`. Returns the group with its size, which a trace has only now."""
        request = dataclasses.asdict(group) | {
            "name": group.name,
            "engines": engines,
            "seed": self.seed,
        }
        timers = group.timers
        environment = {"AE_BENCH_TRACE": str(self.trace)} if self.trace else {}
        with tempfile.NamedTemporaryFile("r") as output, subprocess.Popen(
            [
                HARNESS,
                "--benchmark_enable_random_interleaving=true",
                f"--benchmark_out={output.name}",
            ],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            errors="replace",
            env={k: v for k, v in os.environ.items() if k != "AE_BENCH_TRACE"} | environment,
        ) as harness:
            assert harness.stdin and harness.stdout and harness.stderr
            try:
                json.dump(request, harness.stdin)
                harness.stdin.close()
                for message in map(json.loads, harness.stdout):
                    if self.trace and "trace" in message:
                        description = {"file": self.trace.name} | message["trace"]
                        write_json(self.folder / "trace.json", description)
                        timers = description["peak"]
                    else:
                        samples[message["engine"]].append(message["figures"])
                        self.progress.advance(group, 1)
                cause = harness.stderr.read().strip()
                if harness.wait():
                    raise Problem(cause or f"the harness ended with status {harness.returncode}")
            finally:
                harness.kill()
            self.add_native(json.load(output))
        return dataclasses.replace(group, timers=timers)

    def add_native(self, native: dict[str, Any]) -> None:
        context = native["context"] | {"executable": HARNESS.name}
        context.pop("host_name", None)  # results get published
        self.native.setdefault("context", context)
        # The coefficient of variation of a counter that is zero is NaN, which JSON cannot hold.
        self.native.setdefault("benchmarks", []).extend(
            entry for entry in native["benchmarks"] if entry.get("aggregate_name") != "cv"
        )
