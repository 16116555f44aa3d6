"""Calls the C++ programs that do the measuring: the harness for times, the counter for counts."""

import json
import os
import shutil
import signal
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Optional, Sequence

from .build import COUNTER, HARNESS, module_of
from .command import Problem
from .mix import parts
from .plan import Entry, Group
from .trace import Trace

Message = dict[str, Any]

CORES = len(os.sched_getaffinity(0))  # those that this run may use
# Almost empty: google-benchmark, the peers and malloc all take settings from variables. Its size
# would also move the stack, and with it the simulated misses.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name == "LD_LIBRARY_PATH"}
GEOMETRY = (
    "32 KiB 8-way first-level caches for instructions and for data, and a 1 MiB 16-way last level, "
    "with 64-byte lines; cache_misses are those of the last level"
)
CALLGRIND = (
    "--tool=callgrind --command-line-only=yes --quiet --vgdb=no --callgrind-out-file=dump "
    "--instr-atstart=no --collect-atstart=no --cache-sim=yes --branch-sim=yes "
    "--I1=32768,8,64 --D1=32768,8,64 --LL=1048576,16,64"
).split()
EVENTS = {
    "instructions[count]": ("Ir",),
    "cache_misses[count]": ("ILmr", "DLmr", "DLmw"),
    "branch_misses[count]": ("Bcm", "Bim"),
}
COUNTER_ENDINGS = {3: "memory", -signal.SIGKILL: "memory", 4: "wrong"}


def request_for(group: Group, seed: int, first_round: int) -> Message:
    def entry_for(entry: Entry) -> Message:
        engine, label, tuning, rounds, _ = entry
        module = {"module": str(module_of(engine, tuning))} if engine.folder else {}
        how = {"tuning": tuning, "calls": group.calls(entry), "repetitions": rounds}
        return {"engine": engine.name, "label": label} | how | module

    setting = {key: value for key, value in group.setting._asdict().items() if value != ""}
    return setting | {
        "name": "/".join(v if isinstance(v, str) else f"{k}:{v}" for k, v in setting.items() if v),
        "connections": group.setting.sockets,
        "mix": [part.for_harness() for part in parts(group.setting.mix)],
        "engines": [entry_for(entry) for entry in group.entries],
        "repetitions": max(entry.rounds for entry in group.entries),
        "first_round": first_round,
        "seconds": group.seconds,
        "budget": group.limit,
        "seed": seed,
    }


def call(command: Sequence[Any], request: Message, **how: Any) -> tuple[int, str]:
    """Returns the exit status, and what the program printed or else why it failed."""
    how = {"env": ENVIRONMENT, "input": json.dumps(request), "errors": "replace"} | how
    done = subprocess.run(command, capture_output=True, **how)
    ending = signal.strsignal(-done.returncode) if done.returncode < 0 else done.returncode
    cause = done.stderr.strip().split("\n")[-1] or f"the harness ended with {ending}"
    return done.returncode, cause if done.returncode else done.stdout


def ask_harness(argument: str, request: Message, **how: Any) -> list[Message]:
    status, output = call([HARNESS, argument], request, **how)
    if status:
        raise Problem(output)
    return [json.loads(line) for line in output.split("\n") if line]


def measure(request: Message, trace: Optional[Trace]) -> list[Message]:
    """The harness's messages, and last {"native": google-benchmark's own output}."""
    with open(os.memfd_create("native"), errors="replace") as native:  # safe from a full disk
        files = [native.fileno(), *([trace.packed.fileno()] if trace else [])]
        rows = {"AE_BENCH_ROWS": f"/proc/self/fd/{files[1]}"} if trace else {}
        out = f"--benchmark_out=/proc/self/fd/{files[0]}"
        messages = ask_harness(out, request, pass_fds=files, env=ENVIRONMENT | rows)
        output = json.load(native)
    output["context"] |= {"executable": HARNESS.name, "host_name": ""}  # results get published
    return [*messages, {"native": output}]


def totals_in(dump: Path) -> dict[str, int]:
    """A dump names its events on one line and sums them on another, without the final zeros."""
    lines = dump.read_text(errors="replace").splitlines() if dump.exists() else []
    fields = {key: rest.split() for key, _, rest in (line.partition(": ") for line in lines)}
    if "totals" not in fields:
        raise Problem(f"callgrind could not write to {tempfile.gettempdir()}: is that disk full?")
    totals = dict(zip(fields["events"], map(int, fields["totals"])))
    return {key: sum(totals.get(name, 0) for name in events) for key, events in EVENTS.items()}


def count_one(request: Message, entry: Message) -> Message:
    command = [shutil.which("valgrind") or "valgrind", *CALLGRIND, COUNTER]
    with tempfile.TemporaryDirectory() as folder:
        status, output = call(command, request | {"engines": [entry]}, cwd=folder)
        if status:
            cause = f"it crashed: {signal.strsignal(-status)}" if status < 0 else output
            return entry | {"status": COUNTER_ENDINGS.get(status, "failed"), "cause": cause}
        full, empty = totals_in(Path(folder, "dump.1")), totals_in(Path(folder, "dump.2"))
    figures = {key: max(0, full[key] - empty[key]) / int(output) for key in EVENTS}
    return entry | {"status": "ok", "figures": figures | {"samples[count]": int(output)}}


def count(request: Message) -> list[Message]:
    """As `measure`, under callgrind. Counts do not depend on load, so engines run side by side."""
    with ThreadPoolExecutor(CORES) as pool:
        return list(pool.map(lambda entry: count_one(request, entry), request["engines"]))
