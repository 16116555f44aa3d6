"""bench/run: check the options, build, measure, rank, draw."""

import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import Optional, Sequence

from driver import harness, summary, text
from driver.build import build_harness
from driver.catalogue import WORKLOADS
from driver.command import INTERRUPTED, ROOT, Problem, run_command, say
from driver.folder import results_folder
from driver.machine import describe_machine, describe_tree, raise_descriptor_limit
from driver.measure import Runner, interleave
from driver.options import parse_options, record
from driver.plan import Group, plan
from driver.results import FORMAT_VERSION, write_json
from driver.trace import read_trace


def interrupt(*_: object) -> None:
    # A terminal that closes sends SIGHUP twice, and the second must not stop the drawing.
    signal.signal(signal.SIGHUP, signal.SIG_IGN)
    raise KeyboardInterrupt


def measure_all(run: Runner, groups: Sequence[Group]) -> Optional[BaseException]:
    """Returns what stopped it early, once there is something to keep."""
    start = time.monotonic()
    try:
        for index, group in enumerate(groups):
            name = group.setting.workload
            line = f"{time.monotonic() - start:4.0f} s  step {index + 1} of {len(groups)}: {name}"
            if sys.stdout.isatty():
                say(f"{line}\033[K", end="\r")
            elif index == 0 or name != groups[index - 1].setting.workload:
                say(line)
            run.measure(group)
    except (KeyboardInterrupt, Problem) as stop:
        if not run.rows:
            raise
        if run.broken:  # the unfinished case may have exposed an engine
            run.save()
        return stop
    return None


def draw(folder: Path) -> "subprocess.CompletedProcess[str]":
    """Apart from the terminal and from our own output, either of which may have gone."""
    return subprocess.run(
        [ROOT / "plots" / "render", folder.absolute()],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        errors="replace",
        start_new_session=True,
    )


def print_tables(run: Runner, groups: Sequence[Group]) -> None:
    side = {group.setting._replace(metric="") for group in groups if group.side}
    shown = [row for row in run.rows if row.case not in side]
    for table in summary.tables(shown):
        say(f"\n{table}")


def main() -> int:
    options = parse_options()
    groups, notes = plan(options)
    trace = None if options.trace is None else read_trace(options.trace)
    raise_descriptor_limit(group.setting for group in groups)
    for ending in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(ending) != signal.SIG_IGN:  # as under nohup
            signal.signal(ending, interrupt)

    tree = describe_tree()  # before the results can count as a change
    with results_folder(options.out, "trace" if trace else options.preset) as folder:
        say(f"To measure: {text.listed(group.setting.workload for group in groups)}.")
        for note in notes:
            say(f"Note on {note}.")
        with_counts = any(group.counts for group in groups)
        build_harness(with_counts)
        engines = (entry.engine for group in groups for entry in group.entries)
        tree["sources"] = {it.name: it.source_hash() for it in dict.fromkeys(engines) if it.folder}
        run = Runner(folder, options.seed, trace)
        run.prepare(groups)
        machine = {"format": FORMAT_VERSION} | describe_machine() | tree
        machine |= {"preset": options.preset, "seed": options.seed, "options": record(options)}
        machine |= {"notes": notes} | ({"counts": harness.GEOMETRY} if with_counts else {})
        write_json(folder / "machine.json", machine | {"complete": False})
        start = time.monotonic()
        stop = measure_all(run, list(interleave(groups)))
        machine |= {"seconds": round(time.monotonic() - start), "complete": not stop}
        write_json(folder / "machine.json", machine)
        if run.native:
            write_json(folder / "benchmark.json", run.native)

    drawn = draw(folder)
    if run.rows[0].workload == next(iter(WORKLOADS)):  # then the first paragraph is its answer
        say("\n" + drawn.stdout.partition("\n\n")[0])
    print_tables(run, groups)
    # Ctrl-C also ends a program that reads standard output.
    stream = sys.stderr if stop and not isinstance(stop, Problem) else sys.stdout
    say(f"\n{'Interrupted. What was finished' if stop else 'Results'}: {folder}", stream=stream)
    say(f"\n{drawn.stdout}", end="")
    if isinstance(stop, Problem):
        raise stop
    say(drawn.stderr, end="", stream=sys.stderr)
    return INTERRUPTED if stop else drawn.returncode or int(bool(run.broken))


if __name__ == "__main__":
    run_command("bench/run", main)
