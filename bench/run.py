"""bench/run: check the options, build, measure, rank, draw."""

import signal
import subprocess
from typing import Sequence

from driver import text
from driver.build import ROOT, build_harness, describe_machine
from driver.catalogue import WORKLOADS
from driver.command import Problem, run_command
from driver.folder import results_folder
from driver.measure import Run
from driver.options import parse_options, plan_for_sweeps, plan_for_trace, raise_descriptor_limit
from driver.plan import Group
from driver.progress import Progress
from driver.ranking import advantage, headline, ranked
from driver.results import Row, write_json


def ranked_table(name: str, rows: list[Row]) -> str:
    """Engines by sizes, in the order of their rank at the largest."""
    sizes = sorted({row.timers for row in rows})
    at = {(row.engine, row.timers): row for row in rows}
    order = ranked(row for row in rows if row.timers == sizes[-1])
    lines = [["  timers:", *map(text.count, sizes), "to best"]]
    for rank, row in enumerate(order, 1):
        behind = advantage(order[0], row)
        figures = [text.figure(at.get((row.engine, size))) for size in sizes]
        lines.append(
            [f"  {rank}. {row.engine}", *figures, f"{text.number(behind)}x" if behind else ""]
        )
    return f"\n{name}: {WORKLOADS[name].title} ({rows[0].unit})\n{text.table(lines)}"


def measure_all(run: Run, groups: Sequence[Group]) -> bool:
    """Returns whether it got to the end."""
    try:
        for group in groups:
            run.measure(group)
        return True
    except KeyboardInterrupt:
        return False
    finally:
        run.progress.finish()
        run.save_native()


def main() -> int:
    options = parse_options()
    groups = plan_for_trace(options) if options.trace else plan_for_sweeps(options)
    raise_descriptor_limit(groups)
    for ending in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(ending) != signal.SIG_IGN:  # as under nohup
            signal.signal(ending, signal.default_int_handler)

    with results_folder(options.out, "trace" if options.trace else options.preset) as folder:
        build_harness()
        machine = describe_machine(options.preset, options.seed)
        write_json(folder / "machine.json", machine | {"complete": False})
        run = Run(folder, options.seed, options.trace, Progress(groups))
        complete = measure_all(run, groups)
        if not run.rows:
            raise Problem("interrupted before the first result")
        write_json(folder / "machine.json", machine | {"complete": complete})

    for name in WORKLOADS:
        if rows := headline(run.rows, name):
            print(ranked_table(name, rows))
    print(f"\n{'Results' if complete else 'Interrupted. What was finished'}: {folder}", flush=True)
    status = subprocess.run([ROOT / "plots" / "render", folder.absolute()]).returncode
    return status if complete else 130


if __name__ == "__main__":
    run_command("bench/run", main)
