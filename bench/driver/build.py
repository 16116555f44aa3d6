"""Installing what the benchmark needs, building it, and describing the machine."""

import datetime
import fcntl
import json
import os
import platform
import subprocess
from pathlib import Path
from typing import Any

from .catalogue import PEERS, in_engine_order
from .command import Problem
from .results import FORMAT_VERSION

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / "build" / "bench"
HARNESS = BUILD / "bench" / "harness"
PACKAGES = (ROOT / "bench" / "packages.txt").read_text().split()


def known_engines() -> list[str]:
    queues = (source.parent.name for source in ROOT.glob("timers/[!.]*/[!.]*.c"))
    return in_engine_order([*queues, *PEERS])


def build_harness() -> None:
    if subprocess.run([ROOT / "scripts" / "need-packages", *PACKAGES]).returncode:
        raise Problem("some packages are missing")
    print("Building the harness...", flush=True)
    BUILD.mkdir(parents=True, exist_ok=True)
    options = ["-GNinja", "-DCMAKE_BUILD_TYPE=Release", "-DAE_BUILD_BENCH=ON"]
    commands = (
        ["cmake", "-S", str(ROOT), "-B", str(BUILD), *options],
        ["cmake", "--build", str(BUILD), "--target", "harness"],
    )
    with open(BUILD / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        for command in commands:
            done = subprocess.run(command, capture_output=True, text=True, errors="replace")
            if done.returncode:
                raise Problem(f"the build failed:\n{done.stdout}{done.stderr}")


def processor_name() -> str:
    for line in Path("/proc/cpuinfo").read_text().splitlines():
        if line.startswith("model name"):
            return line.partition(":")[2].strip()
    return platform.machine()


def commit() -> str:
    if not (ROOT / ".git").exists():  # a source package
        return "unknown"
    command = ["git", "-C", str(ROOT), "describe", "--always", "--dirty", "--abbrev=12"]
    return subprocess.run(command, capture_output=True, text=True).stdout.strip() or "unknown"


def describe_machine(preset: str, seed: int) -> dict[str, Any]:
    harness = json.loads(subprocess.check_output([HARNESS, "--describe"]))
    compiler, flags = (BUILD / "bench" / "toolchain.txt").read_text().splitlines()
    return {
        "format": FORMAT_VERSION,
        "date": datetime.datetime.now(datetime.timezone.utc).isoformat(timespec="seconds"),
        "cpu": processor_name(),
        "cores": os.cpu_count(),
        "kernel": f"{platform.system()} {platform.release()}",
        "compiler": compiler,
        "flags": flags,
        "commit": commit(),
        "peers": {name: harness["engines"][name] for name in PEERS},
        "preset": preset,
        "seed": seed,
        "clock_read_ns": round(harness["clock_read_ns"], 1),
        "empty_batch_ns": round(harness["empty_batch_ns"], 1),
    }
