"""The machine: describing it for machine.json, and making room on it for a run."""

import datetime
import platform
import re
import resource
import shutil
import subprocess
from pathlib import Path
from typing import Any, Iterable

from . import harness
from .build import HARNESS
from .catalogue import WORKLOADS
from .command import ROOT, Problem
from .engines import RECIPES
from .results import Setting


def describe_tree() -> dict[str, Any]:
    def git(*arguments: str) -> str:
        done = subprocess.run(["git", *arguments], cwd=ROOT, capture_output=True, errors="replace")
        return done.stdout.strip()

    has_history = (ROOT / ".git").exists() and shutil.which("git")  # a source package has none
    if not (has_history and (commit := git("rev-parse", "--short=12", "HEAD"))):
        return {"commit": "unknown", "uncommitted": None}
    return {"commit": commit, "uncommitted": bool(git("status", "--porcelain"))}


def describe_machine() -> dict[str, Any]:
    (described,) = harness.ask_harness("--describe", {})
    compiler, flags = (HARNESS.parent / "toolchain.txt").read_text().splitlines()
    model = re.search(r"^model name\s*: (.*)", Path("/proc/cpuinfo").read_text(), re.MULTILINE)
    return {
        "date": datetime.datetime.now(datetime.timezone.utc).isoformat(timespec="seconds"),
        "cpu": model[1] if model else platform.machine(),
        "cores": harness.CORES,
        "kernel": f"{platform.system()} {platform.release()}",
        "compiler": compiler,
        "flags": flags,
        "peers": {name: it for name, it in described["engines"].items() if name not in RECIPES},
        **{name: round(value, 1) for name, value in described.items() if name.endswith("_ns")},
    }


def raise_descriptor_limit(settings: Iterable[Setting]) -> None:
    """Both ends of a socket are in one process, unless it is a client's connection."""
    needed = 128 + max(it.sockets * (2 - WORKLOADS[it.workload].serves) for it in settings)
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if hard < needed:
        raise Problem(
            f"this run needs {needed} open descriptors, but the limit is {hard}. "
            "Raise ulimit -n, or choose fewer --sockets, a smaller preset or other workloads"
        )
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, needed), hard))
