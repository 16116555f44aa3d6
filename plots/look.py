"""Each engine's colour and marker, and axes with round tics."""

import math
from typing import Callable, NamedTuple, Sequence

from driver import text
from driver.catalogue import in_engine_order
from gnuplot import Axis


class Look(NamedTuple):
    colour: str
    marker: int  # gnuplot's point type
    dashed: bool = False


# The palette of Okabe and Ito, which colour-blind readers can tell apart, and a grey.
LOOKS = {
    "list": Look("#D55E00", 7),
    "sorted": Look("#E69F00", 5),
    "skiplist": Look("#009E73", 9),
    "heap": Look("#56B4E9", 11),
    "wheel": Look("#0072B2", 13),
    "libev": Look("#000000", 6, True),
    "libuv": Look("#CC79A7", 4, True),
    "libevent": Look("#888888", 8, True),
}
SPARE_LOOKS = [Look("#882255", 15), Look("#999933", 3), Look("#332288", 2), Look("#44AA99", 1)]


def looks_for(engines: Sequence[str]) -> dict[str, Look]:
    added = [name for name in in_engine_order(engines) if name not in LOOKS]
    return LOOKS | {name: SPARE_LOOKS[i % len(SPARE_LOOKS)] for i, name in enumerate(added)}


def tint(colour: str, strength: float) -> str:
    channels = (round(255 - (255 - channel) * strength) for channel in bytes.fromhex(colour[1:]))
    return "#" + bytes(channels).hex()


def unit_name(unit: str) -> str:
    names = {"us": "µs", "B/timer": "bytes per timer", "B": "bytes"}
    return (names | {"req/cpu-s": "requests per CPU second"}).get(unit, unit)


def tic_name(value: float) -> str:
    return text.count(round(value)) if value >= 1000 else f"{value:g}"


def log_axis(label: str, values: Sequence[float], name: Callable[[float], str] = tic_name) -> Axis:
    margin = max(1.25, (max(values) / min(values)) ** 0.04)
    low, high = min(values) / margin, max(values) * margin
    decades = math.log10(high / low)
    steps = (1,) if decades > 2.5 else (1, 2, 5) if decades > 0.9 else (1, 1.5, 2, 3, 4, 5, 7)
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)), 1 + int(decades / 9))
    tics = [step * 10.0**power for power in powers for step in steps]
    return Axis(label, low, high, {at: name(at) for at in tics if low <= at <= high}, log=True)


def linear_axis(label: str, high: float) -> Axis:
    high = high or 1
    scale = 10.0 ** math.floor(math.log10(high / 5))
    step = next(scale * size for size in (1, 2, 5, 10) if high / (scale * size) <= 7)
    return Axis(label, 0, high, {i * step: tic_name(i * step) for i in range(int(high / step) + 1)})


def category_axis(label: str, names: Sequence[str]) -> Axis:
    return Axis(label, -0.5, len(names) - 0.5, dict(enumerate(names)))
