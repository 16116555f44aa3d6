"""The plots that are made of boxes: the map of winners, the parts of a pass, and a trace's bars."""

from typing import Iterator, NamedTuple, Sequence

from driver import text
from driver.catalogue import WORKLOADS, in_engine_order
from driver.ranking import advantage, group_by, headline
from driver.results import Row
from findings import contests
from gnuplot import Axis, Plot
from look import category_axis, looks_for, tint

PARTS = {"polling": "#BBBBBB", "io": "#DDCC77", "timers": "#AA4499"}


class Box(NamedTuple):
    left: float
    right: float
    bottom: float
    top: float
    colour: str


class Label(NamedTuple):
    x: float
    y: float
    text: str


def box_plot(
    name: str,
    title: str,
    note: str,
    axes: tuple[Axis, Axis],
    boxes: Sequence[Box],
    labels: Sequence[Label],
    key: Sequence[tuple[str, str]] = (),
) -> Plot:
    left = 18 + 8 * max(map(len, axes[1].tics.values())) + 24 * bool(axes[1].label)
    return Plot(
        name,
        title,
        note,
        "boxes.gp",
        *axes,
        blocks=[[(*box[:4], int(box.colour[1:], 16)) for box in boxes]],
        variables={
            "LEFT": left,
            "TEXTS": [label.text for label in labels],
            "TEXTS_X": [label.x for label in labels],
            "TEXTS_Y": [label.y for label in labels],
            "NAMES": [name for name, _ in key],
            "COLOURS": [colour for _, colour in key],
            "KEY_LINES": bool(key),
        },
    )


def row_axis(names: Sequence[str]) -> Axis:
    """The first name is at the top."""
    return Axis("", len(names) - 0.5, -0.5, dict(enumerate(names)))


def winner_map(rows: Sequence[Row]) -> Iterator[Plot]:
    cells = [cell for cell in contests(rows) if cell.workload != "trace" and cell.best.ok]
    if not any(len(cell.queues) > 1 for cell in cells):
        return
    workloads = list(dict.fromkeys(cell.workload for cell in cells))
    sizes = sorted({cell.timers for cell in cells})
    looks = looks_for([row.engine for row in rows])
    boxes, labels = [], []
    for cell in cells:
        x, y = sizes.index(cell.timers), workloads.index(cell.workload)
        colour, lead = "#EEEEEE", f"of {len(cell.level)}"
        if cell.winner:
            margin = advantage(*cell.queues[:2]) if len(cell.queues) > 1 else None
            colour = tint(looks[cell.winner].colour, 0.6)
            lead = f"{text.number(margin)}×" if margin else ""
        elif len(cell.level) == 2:
            lead = "≈ " + cell.level[1][:8]
        first = cell.best.engine[:9] if len(cell.level) <= 2 else "tie"
        boxes.append(Box(x - 0.5, x + 0.5, y - 0.5, y + 0.5, colour))
        labels += [Label(x, y - 0.2, first), Label(x, y + 0.2, lead)]
    plot = box_plot(
        "winners",
        "Which queue wins, by workload and number of timers",
        "Colour: a clear winner, and its lead over the next. Grey: a tie. Blank: not measured.",
        (
            category_axis("timers waiting", [text.count(size) for size in sizes]),
            row_axis(workloads),
        ),
        boxes,
        labels,
    )
    plot.width, plot.height = max(560, 140 + 68 * len(sizes)), 80 + 38 * len(workloads)
    yield plot


def pass_parts(rows: Sequence[Row]) -> Iterator[Plot]:
    parts = {
        name: {(row.timers, row.engine): row for row in headline(rows, "pass", f"part_{name}")}
        for name in PARTS
    }
    whole = [row for key, row in parts["timers"].items() if all(key in of for of in parts.values())]
    by_size = group_by(whole, lambda row: row.timers)
    sizes = sorted(by_size)[-4:]
    names: list[str] = []
    boxes, labels = [], []
    for size in sizes:
        for engine in in_engine_order(row.engine for row in by_size[size]):
            y, left = len(names), 0.0
            names.append(f"{engine[:14]}, {text.count(size)}")
            times = [max(parts[name][size, engine].median, 0) for name in PARTS]
            if not sum(times) > 0:
                labels.append(Label(113, y, "cut"))
                continue
            for time, colour in zip(times, PARTS.values()):
                boxes.append(
                    Box(left, left := left + 100 * time / sum(times), y - 0.42, y + 0.42, colour)
                )
            labels.append(Label(113, y, f"{text.number(sum(times) / 1000)} µs"))
        names.append("")
    if not boxes:
        return
    plot = box_plot(
        "pass-parts",
        "Where the time in a pass goes",
        f"By queue and number of timers, with the whole pass at the right. "
        f"{text.load_of(whole[0].setting)}.",
        (
            Axis("share of the pass (%)", 0, 122, {at: str(at) for at in range(0, 101, 25)}),
            row_axis(names[:-1]),
        ),
        boxes,
        labels,
        key=list(zip(("polling", "I/O", "timers"), PARTS.values())),
    )
    plot.height = 90 + 18 * len(names)
    yield plot


def bar_plot(
    name: str, title: str, note: str, unit: str, bars: Sequence[tuple[str, float, str, str]]
) -> Plot:
    """A bar is its name, its length, the text beside it and its colour."""
    longest = max(length for _, length, _, _ in bars) or 1
    boxes = [Box(0, bar[1], y - 0.4, y + 0.4, bar[3]) for y, bar in enumerate(bars)]
    labels = [Label(bar[1] + 0.13 * longest, y, bar[2]) for y, bar in enumerate(bars)]
    axes = Axis(unit, 0, 1.25 * longest, {0: ""}), row_axis([bar[0][:22] for bar in bars])
    plot = box_plot(name, title, note, axes, boxes, labels)
    plot.height = 80 + 28 * len(bars)
    return plot


def trace_costs(rows: Sequence[Row]) -> Iterator[Plot]:
    looks = looks_for([row.engine for row in rows])
    for metric, title, unit in (
        ("cost", WORKLOADS["trace"].title, "ns per row"),
        ("stall", "The longest stall in the replay", "µs"),
        ("memory", "The most memory that the library held in the replay", "bytes"),
    ):
        bars = [
            (row.engine, row.median if row.ok else 0, text.figure(row), looks[row.engine].colour)
            for row in headline(rows, "trace", metric)
        ]
        if bars:
            yield bar_plot(f"trace-{metric}", title, "Medians; shorter is better.", unit, bars)
