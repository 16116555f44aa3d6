"""The terminal's account of a run: a table for each sweep."""

from typing import Iterator, Optional, Sequence

from . import text, words
from .catalogue import WORKLOADS
from .engines import DEFAULT_QUEUE, original
from .metrics import COUNT_METRICS, metric
from .ranking import Verdict, advantage, judge, ranked
from .results import Row, group_by

LEGEND = "Each figure is a median. * marks the best at a size, and those shown to be level with it."


def cell(row: Optional[Row], best: Row) -> str:
    """A mark stands before the figure, so that the digits line up."""
    if not row:
        return ""
    is_level = row.metric == best.metric and judge(best, row).verdict == Verdict.LEVEL
    return ("*" if row.ok and (row is best or is_level) else "") + words.median(row)


def remark(rows: Sequence[Row], best: Row) -> str:
    """On one engine: why it stopped, or else how it stands to the best."""
    for row in rows:
        if row.status == "cut":
            return f"at {text.count(row.timers)} {row.why}"
    if rows[-1] is best or rows[-1].setting != best.setting:
        return ""
    verdict, ratio = judge(best, rows[-1]).verdict, advantage(best, rows[-1])
    if verdict == Verdict.AHEAD:
        return f"{text.ratio(ratio)} behind" if ratio else "behind"
    return (verdict if verdict == Verdict.LEVEL else Verdict.NOISY).value


def sweep_table(rows: Sequence[Row], beside: Sequence[Row] = ()) -> str:
    """Engines by sizes, best at the largest size first. Under them stand the rows `beside`."""
    from tabulate import tabulate  # late, so that a command can first install it

    by_size = {size: ranked(at) for size, at in sorted(group_by(rows, lambda r: r.timers).items())}
    last = max((size for size, at in by_size.items() if at[0].ok), default=max(by_size))
    order = [row.name for row in [*by_size[last], *rows]]
    by_name = group_by(sorted(rows, key=lambda row: order.index(row.name)), lambda row: row.name)
    by_name |= group_by(beside, lambda row: f"{row.name}, {metric(row.metric).label}")
    lines = []
    for name, own in by_name.items():
        at = {row.timers: row for row in own}
        cells = [cell(at.get(size), ranking[0]) for size, ranking in by_size.items()]
        lines.append([name, *cells, remark(own, by_size[last][0])])

    row, workload = rows[0], WORKLOADS[rows[0].workload]
    unit = words.quantity(row) if row.metric in COUNT_METRICS else row.unit
    unit += f" per {workload.per}" if row.metric == "cost" else ""
    conditions = "; ".join(filter(None, [*words.conditions(row.setting), workload.label]))
    header = [workload.size_label, *map(text.count, by_size), f"at {text.count(last)}"]
    align = ["left", *["right"] * len(by_size), "left"]
    table = tabulate([header, *lines], tablefmt="plain", colalign=align, disable_numparse=True)
    return f"{row.workload}: {workload.title} ({unit})\n{conditions}\n{table}"


def verdict_on_copies(rows: Sequence[Row]) -> str:
    pairs = group_by(rows, lambda row: (row.setting, original(row.engine), row.tuning)).values()
    verdicts = [judge(*pair).verdict for pair in pairs if sum(row.ok for row in pair) == 2]
    level, noisy = verdicts.count(Verdict.LEVEL), verdicts.count(Verdict.NOISY)
    return (
        f"Each engine against its copy, in {len(verdicts)} cases: {level} level, "
        f"{noisy} undecided, {len(verdicts) - level - noisy} with a false winner."
    )


def tables(rows: Sequence[Row]) -> Iterator[str]:
    """A wrong or failed engine is in none of them."""
    rows = [row for row in rows if not row.broken]
    shown = [row for row in rows if row.metric in (WORKLOADS[row.workload].metric, *COUNT_METRICS)]
    sweeps = group_by(rows, lambda row: row.setting.without_size())
    for setting in dict.fromkeys(row.setting.without_size() for row in shown):
        others = (setting._replace(metric=name) for name in WORKLOADS[setting.workload].beside)
        beside = [row for it in others for row in sweeps.get(it, []) if row.name == DEFAULT_QUEUE]
        yield sweep_table(sweeps[setting], beside)
    if shown:
        yield LEGEND
    if any(row.kind == "copy" for row in shown):
        yield verdict_on_copies(shown)
