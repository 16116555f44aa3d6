"""Installing what the benchmark needs, and building the harness and a module for each structure."""

import fcntl
import hashlib
import os
import re
import shutil
import subprocess
from pathlib import Path
from typing import Any, Sequence

from .command import ROOT, Problem, say
from .engines import Engine

BUILD = ROOT / "build" / "bench"
HARNESS = BUILD / "bench" / "harness"
COUNTER = BUILD / "bench" / "counter"
BUILD_ENGINE = BUILD / "bench" / "build-engine"
PACKAGES = (ROOT / "bench" / "packages.txt").read_text().split()
SHORTAGE = "No space left on device|Disk quota exceeded|Cannot allocate memory|out of memory"


def run_step(command: Sequence[Any], folder: Path) -> tuple[int, str]:
    """The compiler's scratch files go into the build folder, so that only that needs room."""
    environment = os.environ | {"TMPDIR": str(folder), "LC_ALL": "C"}
    done = subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True)
    output = (done.stdout + done.stderr).decode(errors="replace")
    if done.returncode and (shortage := re.search(SHORTAGE, output)):
        raise Problem(f"cannot build in {folder}: {shortage[0]}")
    return done.returncode, output.strip()


def build(source: Path, folder: Path, targets: Sequence[str]) -> None:
    options = ["-GNinja", "-DCMAKE_BUILD_TYPE=Release", "-DAE_BUILD_BENCH=ON"]
    configure = ["cmake", "-S", source, "-B", folder, *options]
    folder.mkdir(parents=True, exist_ok=True)
    with open(folder / "lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        status, output = run_step(configure, folder)
        if status:  # the cache may name a folder or a compiler that has since moved
            (folder / "CMakeCache.txt").unlink(missing_ok=True)
            shutil.rmtree(folder / "CMakeFiles", ignore_errors=True)
            status, output = run_step(configure, folder)
        if not status:
            status, output = run_step(["cmake", "--build", folder, "--target", *targets], folder)
    if status:
        raise Problem(f"the build failed:\n{output}")


def build_harness(with_counter: bool) -> None:
    if subprocess.run([ROOT / "scripts" / "need-packages", *PACKAGES]).returncode:
        raise Problem("some packages are missing")
    say("Building...")
    build(ROOT, BUILD, [HARNESS.name, COUNTER.name] if with_counter else [HARNESS.name])


def module_of(engine: Engine, tuning: str) -> Path:
    """The harness, when it is run by hand, measures the modules in `engines`."""
    if engine.folder == ROOT / "timers" / engine.name and tuning == "on":
        return HARNESS.parent / "engines" / f"{engine.name}.so"
    digest = hashlib.sha256(ascii((engine, tuning)).encode()).hexdigest()
    return HARNESS.parent / "modules" / f"{digest[:16]}.so"


def build_module(engine: Engine, tuning: str) -> str:
    """Returns the compiler's first error, or nothing."""
    defines = filter(None, [engine.define, "AE_TUNING=0" if tuning == "off" else ""])
    command = [BUILD_ENGINE, engine.folder, module_of(engine, tuning), *defines]
    status, output = run_step(command, BUILD)
    if status in (2, 3):  # a bad folder or macro
        raise Problem(f"{engine.name}: {output}")
    error = re.search(r"[^/\n]*(: (fatal )?error|undefined reference).*", output)
    return (error[0] if error else output.partition("\n")[0] or "no reason given") if status else ""
