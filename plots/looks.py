"""The colour, marker and dashes of a line. No two engines share a marker, so grey will do."""

import itertools
import string
from typing import Iterator, NamedTuple, Union

# gnuplot's dash types: the lengths of dashes and gaps.
SOLID, DASHED, DOTTED, DASH_DOT = "solid", "(7,4)", "(1.5,3.5)", "(9,3,1.5,3)"
DASHES = (SOLID, DASHED, DOTTED, DASH_DOT, "(14,4)", "(4,3,4,8)", "(9,3,2,3,2,3)", "(1.5,3,1.5,8)")


class Look(NamedTuple):
    colour: str
    marker: Union[int, str]  # gnuplot's point type, or a letter; 0 for none
    dash: str = SOLID
    weight: float = 1.3

    def in_grey(self) -> "Look":
        return self._replace(colour="#000000" if self.weight > 2 else "#666666")

    def bold(self) -> "Look":
        return self._replace(weight=3)


# Queues are solid, and the others dashed. A pentagon is too like a circle, so none has one.
BUILT_IN = {
    "list": Look("#D5301A", 7),
    "sorted": Look("#E8A800", 5),
    "skiplist": Look("#00965E", 9),
    "rbtree": Look("#74481C", 1),
    "heap": Look("#C8359E", 11),
    "fifo": Look("#8A5FE0", 2),
    "hashed": Look("#1FC3CE", 3),
    "wheel": Look("#1746C2", 13),
    "libev": Look("#000000", 6, DASHED),
    "libuv": Look("#8C8C8C", 4, DASHED),
    "libevent": Look("#86A317", 8, DASHED),
    "libev-lazy": Look("#F58A6B", 10, DASH_DOT),
    "libev-list": Look("#0B6E75", 12, DASH_DOT),
    "std-multimap": Look("#A07840", "M", DASHED),
    "std-priority-queue": Look("#5B7C99", "P", DASHED),
}
SPARE_COLOURS = ("#FF7A00", "#2F9BFF", "#700A35", "#2E8B22", "#FF6AB0", "#3D5560")


def spare_looks() -> Iterator[Look]:
    """For the lines that are not built in. Their markers are letters."""
    taken = {look.marker for look in BUILT_IN.values()}
    letters = (it for it in string.ascii_uppercase + string.ascii_lowercase if it not in taken)
    return map(Look, itertools.cycle(SPARE_COLOURS), itertools.cycle(letters))
