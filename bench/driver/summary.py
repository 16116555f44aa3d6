"""The terminal's account of a run: a table for each sweep."""

from typing import Collection, Iterator, Sequence

from . import text, words
from .catalogue import WORKLOADS
from .engines import DEFAULT_QUEUE, original
from .metrics import COUNT_METRICS, metric
from .ranking import LARGE_RATIO, SATURATED, Verdict, advantage, judge, ranked, unsaturated
from .results import Row, group_by

LEGEND = (
    "Each figure is a median, and a blank was not measured. * marks the best at a size, and those\n"
    "shown to be level with it. Pairs are judged round by round, since a machine's speed drifts."
)
IDLE = f"In brackets, and not ranked: the server was under {SATURATED}% busy, so not the limit."


def cell(row: Row, best: Row, idle: Collection[Row]) -> str:
    """A star stands before the figure, so that the digits line up."""
    in_thousands = row.unit.startswith("req/") and row.median >= 1000  # or the table is too wide
    figure = f"{text.number(row.median / 1000)}k" if in_thousands else words.median(row)
    if row in idle:
        return f"({figure})"
    is_level = row.metric == best.metric and judge(best, row).verdict == Verdict.LEVEL
    return ("*" if row.ok and (row is best or is_level) else "") + figure


def remark(rows: Sequence[Row], best: Row, idle: Collection[Row]) -> str:
    """On one engine: why it stopped, or else how it stands to the best."""
    for row in rows:
        if row.status == "cut":
            return f"at {text.count(row.timers)} {row.why}"
    if rows[-1] is best or rows[-1].setting != best.setting or rows[-1] in idle:
        return ""
    verdict, ratio = judge(best, rows[-1]).verdict, advantage(best, rows[-1])
    if verdict == Verdict.AHEAD:
        return f"{text.ratio(ratio)} behind" if ratio else "behind"
    if verdict == Verdict.LEVEL:
        return "level"
    return f"{text.ratio(ratio)}, but undecided" if ratio and ratio >= LARGE_RATIO else "undecided"


def sweep_table(rows: Sequence[Row], beside: Sequence[Row] = (), idle: Collection[Row] = ()) -> str:
    """Engines by sizes, best at the largest size first. Under them stand the rows `beside`."""
    from tabulate import tabulate  # late, so that a command can first install it

    best_first = sorted(ranked(rows), key=lambda row: (not row.ok, row in idle))
    by_size = dict(sorted(group_by(best_first, lambda row: row.timers).items()))
    last = max((size for size, at in by_size.items() if at[0].ok), default=max(by_size))
    order = [row.name for row in [*by_size[last], *rows]]
    by_name = group_by(sorted(rows, key=lambda row: order.index(row.name)), lambda row: row.name)
    by_name |= group_by(beside, lambda row: f"{row.name}, {metric(row.metric).label}")
    lines = []
    for name, own in by_name.items():
        cells = {row.timers: cell(row, by_size[row.timers][0], idle) for row in own}
        lines.append([name, *map(cells.get, by_size), remark(own, by_size[last][0], idle)])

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
    level, undecided = verdicts.count(Verdict.LEVEL), verdicts.count(Verdict.UNDECIDED)
    return (
        f"Each engine against its copy, in {len(verdicts)} cases: {level} level, "
        f"{undecided} undecided, {len(verdicts) - level - undecided} with a false winner."
    )


def tables(rows: Sequence[Row]) -> Iterator[str]:
    """A wrong or failed engine is in none of them."""
    rows, idle = [row for row in rows if not row.broken], unsaturated(rows)
    shown = [row for row in rows if row.metric in (WORKLOADS[row.workload].metric, *COUNT_METRICS)]
    sweeps = group_by(rows, lambda row: row.setting.without_size())
    for setting in dict.fromkeys(row.setting.without_size() for row in shown):
        others = (setting._replace(metric=name) for name in WORKLOADS[setting.workload].beside)
        beside = [row for it in others for row in sweeps.get(it, []) if row.name == DEFAULT_QUEUE]
        yield sweep_table(sweeps[setting], beside, idle)
    if shown:
        yield f"{LEGEND}\n{IDLE}" if idle else LEGEND
    if any(row.kind == "copy" for row in shown):
        yield verdict_on_copies(shown)
