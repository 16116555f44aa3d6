"""Draws the pictures of docs/structures.md.

Usage: python3 docs/structures/draw.py [FOLDER]    (by default, the folder of this file)
"""

import sys
from pathlib import Path
from typing import Callable, Iterator

STEPS = {
    "nearest": "1. Find the nearest",
    "insert": "2. Insert 1.1",
    "delete": "3. Delete 2.2",
    "expire": "4. Expire 0.6",
}

# Each queue after each step. A mark follows what the step changed (*) or only read (?).
# The function that draws a queue explains the rest of its notation.
LIST = [
    "86.5? 2.3? 2.2? 0.7? 2.0? 0.6?",
    "1.1* 86.5 2.3 2.2 0.7 2.0 0.6",
    "1.1? 86.5? 2.3* 0.7 2.0 0.6",
    "1.1? 86.5? 2.3? 0.7? 2.0*",
]
SORTED = [
    "0.6? 0.7 2.0 2.2 2.3 86.5",
    "0.6? 0.7* 1.1* 2.0* 2.2? 2.3? 86.5?",
    "0.6 0.7 1.1 2.0* 2.3* 86.5",
    "0.7* 1.1 2.0 2.3 86.5",
]
SKIPLIST = [
    "head?/3 0.6/2 0.7/2 2.0/1 2.2/3 2.3/1 86.5/1",
    "head?/3 0.6?/2 0.7*/2 1.1*/2 2.0*/1 2.2*/3 2.3/1 86.5/1",
    "head*/3 0.6/2 0.7/2 1.1*/2 2.0*/1 2.3*/1 86.5/1",
    "head*/3 0.7*/2 1.1/2 2.0/1 2.3/1 86.5/1",
]
RBTREE = [
    "0.6?/1 0.7/0 2.0/2 r2.2/1 2.3/2 r86.5/3",
    "0.6/1 0.7?/0 r1.1*/3 2.0*/2 r2.2?/1 2.3/2 r86.5/3",
    "0.6/1 0.7*/0 r1.1/3 2.0*/2 r2.3*/1 86.5*/2",
    "0.7*/2 r1.1*/1 2.0*/2 2.3*/0 86.5/1",
]
HEAP = [
    "0.6? 2.0 0.7 2.2 2.3 86.5",
    "0.6? 1.1* 0.7 2.2 2.3 86.5 2.0*",
    "0.6? 1.1 0.7 2.0* 2.3 86.5",
    "0.7* 1.1? 86.5* 2.0? 2.3?",
]
FIFO = [
    "0.6 0.6? 0.7 | 2 2.0 2.2 2.3 | 86 86.5",
    "0.6 0.6 0.7* 1.1* | 2 2.0 2.2 2.3 | 86 86.5",
    "0.6 0.6 0.7 1.1 | 2 2.0* 2.3* | 86 86.5",
    "0.6 0.7* 1.1 | 2 2.0? 2.3 | 86 86.5?",
]
HASHED = [
    "0.6?; 572 86.5 0.6 | 667 0.7 | 1049 | 1907 2.0 | 2098 2.2 | 2193 2.3",
    "0.6?; 572 86.5 0.6 | 667 0.7 | 1049* 1.1* | 1907 2.0 | 2098 2.2 | 2193 2.3",
    "0.6?; 572 86.5 0.6 | 667 0.7 | 1049 1.1 | 1907 2.0 | 2098* | 2193 2.3",
    "0.7*; 572* 86.5* | 667? 0.7 | 1049 1.1 | 1907 2.0 | 2098 | 2193 2.3",
]
WHEEL = [
    "0.6* 0.7*; 2* | 3 | 4 | 5 | 6 | 7 2.0 | 8 2.2 2.3; 2 86.5",
    "0.6 0.7; 2 | 3 | 4* 1.1* | 5 | 6 | 7 2.0 | 8 2.2 2.3; 2 86.5",
    "0.6 0.7; 2 | 3 | 4 1.1 | 5 | 6 | 7 2.0 | 8* 2.3*; 2 86.5",
    "0.7*; 2 | 3 | 4 1.1 | 5 | 6 | 7 2.0 | 8 2.3; 2 86.5",
]

WIDTH = 350  # fits a phone, and two fit side by side on a wider screen
LEFT, TOP, COLUMN, ROW = 28, 52, 49, 34  # the centre of the first box, and the grid
INK, GREY, RED, BAND = "#1f2328", "#59636e", "#cf222e", "#e6e9ed"
FILLS = {"*": "#ffd966", "?": "#c5e3ff"}

Shapes = Iterator[str]


def rectangle(x: int, y: int, width: int, height: int, style: str) -> str:
    return f'<rect x="{x}" y="{y}" width="{width}" height="{height}" {style}/>'


def text(x: int, y: int, words: str, style: str = f'fill="{GREY}"') -> str:
    return f'<text x="{x}" y="{y + 5}" {style}>{words}</text>'


def link(x: int, y: int, to_x: int, to_y: int) -> str:
    return f'<path d="M{x} {y}L{to_x} {to_y}" stroke="{GREY}" stroke-width="1.5"/>'


def box(x: int, y: int, item: str, width: int = 36, ink: str = INK, edge: str = INK) -> str:
    fill, radius = FILLS.get(item[-1:], "white"), 11 if edge == RED else 2
    style = f'rx="{radius}" fill="{fill}" stroke="{edge}" stroke-width="1.3"'
    label = text(x, y, item.rstrip("*?"), f'fill="{ink}" text-anchor="middle"')
    return rectangle(x - width // 2, y - 11, width, 22, style) + label


def chain(x: int, y: int, items: list[str], right: int = 0, down: int = 0) -> Shapes:
    yield link(x, y, x + right * (len(items) - 1), y + down * (len(items) - 1))
    yield from (box(x + right * i, y + down * i, item) for i, item in enumerate(items))


def numbered(state: str) -> list[tuple[str, int]]:
    return [(word.split("/")[0], int(word.split("/")[1])) for word in state.split()]


def draw_list(state: str) -> Shapes:
    """From the head to the tail."""
    yield from chain(LEFT, TOP, state.split(), right=COLUMN)
    yield text(LEFT - 17, TOP + 22, "head")


def draw_skiplist(state: str) -> Shapes:
    """Each tower, with /height."""
    towers = numbered(state)
    for level in range(3):
        floors = [(LEFT + 42 * i, item) for i, (item, high) in enumerate(towers) if high > level]
        y = TOP + 22 * (2 - level)
        yield link(LEFT, y, WIDTH - 4, y)
        for x, item in floors:  # only the lowest has a label
            yield box(x, y, item.lstrip("head.0123456789") if level else item)


def draw_rbtree(state: str) -> Shapes:
    """From left to right, with /depth. A red node starts with r."""
    nodes = [(TOP + ROW * y, LEFT + COLUMN * x, s) for x, (s, y) in enumerate(numbered(state))]

    def subtree(part: list[tuple[int, int, str]]) -> Shapes:
        y, x, item = min(part)
        middle = part.index(min(part))
        for side in filter(None, (part[:middle], part[middle + 1 :])):
            child_y, child_x, _ = min(side)
            yield link(x, y, child_x, child_y)
            yield from subtree(side)
        colour = RED if item.startswith("r") else INK
        yield box(x, y, item.lstrip("r"), width=40, ink=colour, edge=colour)

    yield from subtree(nodes)


def draw_heap(state: str) -> Shapes:
    """The array."""
    items = state.split()
    places = [(195, 0), (75, 1), (155, 1), (235, 1), (315, 1), (50, 2), (100, 2)]
    points = [(x, TOP + 38 * row) for x, row in places[: len(items)]]
    yield from (link(*points[(i - 1) // 4], *points[i]) for i in range(1, len(items)))
    yield from (box(x, y, item) for (x, y), item in zip(points, items))
    yield text(10, TOP + 116, "Array")
    yield from chain(75, TOP + 116, items, right=36)


def draw_fifo(state: str) -> Shapes:
    """Each list: its delay, and then its timers."""
    yield rectangle(100, TOP - 16, 60, 3 * ROW + 18, f'rx="6" fill="{BAND}"')
    yield text(130, TOP + 3 * ROW - 11, "heap", f'fill="{GREY}" text-anchor="middle"')
    for row, (delay, *items) in enumerate(part.split() for part in state.split("|")):
        yield text(10, TOP + ROW * row, f"Delay {delay} s")
        yield from chain(130, TOP + ROW * row, items, right=64)


def ring(y: int, caption: str, state: str, column: int = COLUMN) -> Shapes:
    """Each bucket: its number, and then its timers."""
    yield text(10, y, caption)
    yield rectangle(1, y + 12, WIDTH - 2, 28, f'fill="{BAND}"')
    for i, (label, *items) in enumerate(part.split() for part in state.split("|")):
        x = LEFT + column * i
        if items:
            yield link(x, y + 26, x, y + 58)
            yield from chain(x, y + 58, items, down=30)
        yield box(x, y + 26, label, width=42, ink=GREY, edge="none")


def draw_hashed(state: str) -> Shapes:
    """The earliest deadline; the slots."""
    earliest, slots = state.split(";")
    yield text(10, TOP, "Earliest deadline, as noted")
    yield box(210, TOP, earliest)
    yield from ring(80, "Slots of 1.05 ms: six of the 16,384", slots, column=58)


def draw_wheel(state: str) -> Shapes:
    """The front; levels 3 and 4."""
    front, low, high = state.split(";")
    yield text(10, TOP, "Sorted front")
    yield from chain(126, TOP, front.split(), right=COLUMN)
    yield from ring(84, "Level 3: buckets of 268 ms", low)
    yield from ring(202, "Level 4: buckets of 34 s", high)


# The states, the function that draws one, and the height of the picture.
QUEUES: dict[str, tuple[list[str], Callable[[str], Shapes], int]] = {
    "list": (LIST, draw_list, 90),
    "sorted": (SORTED, draw_list, 90),
    "skiplist": (SKIPLIST, draw_skiplist, 120),
    "rbtree": (RBTREE, draw_rbtree, 178),
    "heap": (HEAP, draw_heap, 192),
    "fifo": (FIFO, draw_fifo, 166),
    "hashed": (HASHED, draw_hashed, 190),
    "wheel": (WHEEL, draw_wheel, 282),
}


def picture(title: str, shapes: Shapes, height: int) -> str:
    size = f'width="{WIDTH}" height="{height}" viewBox="0 0 {WIDTH} {height}"'
    font = 'font-family="Helvetica, Arial, sans-serif" font-size="13"'
    lines = [
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} {font}>',
        rectangle(0, 0, WIDTH, height, 'fill="white" stroke="#d1d9e0" stroke-width="2"'),
        text(10, 18, title, f'fill="{INK}" font-size="14" font-weight="bold"'),
        box(240, 18, "read?", width=44, ink=GREY, edge="none"),
        box(304, 18, "changed*", width=72, ink=GREY, edge="none"),
    ]
    return "\n".join([*lines, *shapes, "</svg>\n"])


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent
    for queue, (states, draw, height) in QUEUES.items():
        for (step, title), state in zip(STEPS.items(), states):
            (folder / f"{queue}-{step}.svg").write_text(picture(title, draw(state), height))
