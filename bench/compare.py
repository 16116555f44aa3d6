"""bench/compare: the figures that differ between two runs by more than the noise."""

import itertools
from pathlib import Path
from typing import Iterator, Sequence

from tabulate import tabulate

from driver import text, words
from driver.command import Parser, Problem, run_command, say
from driver.metrics import COUNT_METRICS
from driver.ranking import FEWEST_REPETITIONS, Verdict, judge_across_runs
from driver.results import Row, group_by, read_json, read_rows

Pair = tuple[Row, Row]  # from A and from B
HEADER = ["workload", "engine", "metric", "conditions", "timers", "A", "B", "change"]
FACTS = ("cpu", "cores", "kernel", "compiler", "flags", "peers", "preset", "counts")


def pairs_of(a: Sequence[Row], b: Sequence[Row]) -> Iterator[Pair]:
    """An engine's tuning must be the same only where a run has both builds."""
    old, new = (group_by(rows, lambda row: (row.setting, row.engine)) for rows in (a, b))
    for key, builds in old.items():
        pairs = list(itertools.product(builds, new.get(key, [])))
        yield from (pair for pair in pairs if len(pairs) == 1 or pair[0].name == pair[1].name)


def change(old: Row, new: Row) -> str:
    if old.ok != new.ok or old.broken != new.broken:
        return f"now {words.median(new)}" if not new.ok else f"no longer {words.median(old)}"
    verdict, ratio, *_ = judge_across_runs(new, old)
    if verdict == Verdict.AHEAD:
        return f"{text.ratio(ratio)} better" if ratio else "better"
    if verdict == Verdict.BEHIND:
        return f"{text.ratio(1 / ratio)} worse" if ratio else "worse"
    return ""


def print_changes(pairs: Sequence[Pair]) -> None:
    lines = []
    for old, new in pairs:
        if verdict := change(old, new):
            engine = " to ".join(dict.fromkeys([old.name, new.name]))
            case = [f"{old.metric} ({old.unit})", "; ".join(words.conditions(old.setting))]
            figures = [f"{old.timers:,}", words.median(old), words.median(new)]
            lines.append([old.workload, engine, *case, *figures, verdict])
    if lines:
        align = ["left"] * 4 + ["right"] * 3 + ["left"]
        say(tabulate(lines, HEADER, "plain", colalign=align, disable_numparse=True) + "\n")
    say(f"{len(lines)} of {len(pairs)} shared figures changed by more than the noise.")
    if level := sum(judge_across_runs(*pair).verdict == Verdict.LEVEL for pair in pairs):
        say(f"{level} are shown to be level.")
    rounds = [min(a.repetitions, b.repetitions) for a, b in pairs if a.metric not in COUNT_METRICS]
    if thin := sum(0 < count < FEWEST_REPETITIONS for count in rounds):
        say(f"{thin} have too few repetitions to judge.")


def main() -> int:
    parser = Parser(prog="bench/compare", description="Says what changed from run A to run B.")
    parser.add_argument("folders", metavar="DIR", type=Path, nargs=2, help="a results folder")
    folders = parser.parse_args().folders
    a, b = map(read_rows, folders)
    if not (pairs := list(pairs_of(a, b))):
        raise Problem(
            "the two runs have no figure in common: each needs the same workload, engine, size, "
            "distribution and load in both"
        )

    old, new = (read_json(folder / "machine.json") for folder in folders)
    for name in FACTS:
        if name in old and name in new and old[name] != new[name]:
            say(f"The runs differ in {name}: {old[name]} against {new[name]}.")
    print_changes(pairs)
    if len(a) + len(b) > 2 * len(pairs):
        say(f"{len(a) - len(pairs)} figures are only in A, and {len(b) - len(pairs)} only in B.")
    if warning := words.unlike({"A": a[0].format, "B": b[0].format}):
        say(warning)
    return 0


if __name__ == "__main__":
    run_command("bench/compare", main)
