"""bench/compare: the figures that differ between two runs by more than the noise."""

from pathlib import Path
from typing import Optional

from driver import text
from driver.command import Parser, Problem, run_command
from driver.ranking import CLEAR_RATIO, FEWEST_REPETITIONS, advantage, apart, clearly_beats
from driver.results import Row, read_json, read_rows


def change(old: Row, new: Row) -> Optional[str]:
    if old.ok != new.ok:
        return "now cut" if old.ok else "no longer cut"
    if not old.ok:
        return None
    gain = advantage(new, old)
    if gain is None:  # a figure that is zero or negative has no ratio
        return "changed" if apart(old, new) else None
    if clearly_beats(new, old):
        return f"{gain:.2f}x better"
    return f"{1 / gain:.2f}x worse" if clearly_beats(old, new) else None


def main() -> int:
    parser = Parser(prog="bench/compare", description="Says what changed from run A to run B.")
    parser.add_argument("folders", metavar="DIR", type=Path, nargs=2, help="a results folder")
    folders = parser.parse_args().folders
    a, b = ({(row.setting, row.engine): row for row in read_rows(folder)} for folder in folders)
    pairs = [(a[key], b[key]) for key in a if key in b]
    if not pairs:
        raise Problem("the two runs have no figure in common")

    machine_a, machine_b = (read_json(folder / "machine.json") for folder in folders)
    for name in ("cpu", "kernel", "compiler", "flags", "peers", "preset"):
        if name in machine_a and name in machine_b and machine_a[name] != machine_b[name]:
            print(f"The runs differ in {name}: {machine_a[name]} against {machine_b[name]}.")

    lines = [["workload", "engine", "metric", "conditions", "timers", "A", "B", "change"]]
    for old, new in pairs:
        if verdict := change(old, new):
            label = [
                old.workload,
                old.engine,
                f"{old.metric} ({old.unit})",
                "; ".join(text.conditions(old.setting)),
            ]
            lines.append([*label, f"{old.timers:,}", text.figure(old), text.figure(new), verdict])
    if len(lines) > 1:
        print(text.table(lines, left=4), end="\n\n")
    print(
        f"{len(lines) - 1} of {len(pairs)} shared figures changed by more than the noise "
        f"(disjoint quartiles, and a ratio of {CLEAR_RATIO} or more)."
    )
    thin = sum(0 < min(old.repetitions, new.repetitions) < FEWEST_REPETITIONS for old, new in pairs)
    if thin:
        print(f"{thin} have too few repetitions to judge.")
    if len(a) + len(b) > 2 * len(pairs):
        print(f"{len(a) - len(pairs)} figures are only in A, and {len(b) - len(pairs)} only in B.")
    return 0


if __name__ == "__main__":
    run_command("bench/compare", main)
