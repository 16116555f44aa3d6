"""Hands a plot to gnuplot, as variables for style.gp and one other script."""

import subprocess
import textwrap
from dataclasses import dataclass, field
from pathlib import Path
from typing import Sequence, Union

from driver.command import Problem

SCRIPTS = Path(__file__).resolve().parent

Scalar = Union[str, float]
Value = Union[Scalar, Sequence[Scalar]]


@dataclass
class Axis:
    label: str
    low: float
    high: float
    tics: dict[float, str]
    log: bool = False


@dataclass
class Plot:
    name: str  # of its files
    title: str
    note: str
    script: str
    x: Axis
    y: Axis
    blocks: Sequence[Sequence[Sequence[float]]]
    variables: dict[str, Value] = field(default_factory=dict)
    width: int = 560
    height: int = 420  # without the title


def literal(value: Scalar) -> str:
    """In a string all but letters and digits is an octal escape, so text cannot become code."""
    if not isinstance(value, str):
        return repr(value + 0)  # True becomes 1
    # Four digits, because that is how many gnuplot reads after a zero.
    plain = "".join(letter if letter.isprintable() else " " for letter in value[:200])
    escaped = (chr(byte) if bytes([byte]).isalnum() else f"\\{byte:04o}" for byte in plain.encode())
    return f'"{"".join(escaped)}"'


def assignment(name: str, value: Value) -> str:
    if isinstance(value, (str, int, float)):
        return f"{name} = {literal(value)}"
    items = (f"{name}[{index}] = {literal(item)}" for index, item in enumerate(value, 1))
    return "\n".join([f"array {name}[{max(len(value), 1)}]", *items])


def program(plot: Plot, image_format: str) -> str:
    title = textwrap.wrap(plot.title, int(plot.width / 7.8))
    heading = title + textwrap.wrap(plot.note, int(plot.width / 6.5), max_lines=4)
    variables: dict[str, Value] = {
        **plot.variables,
        "FORMAT": image_format,
        "OUTPUT": f"{plot.name}.{image_format}",
        "WIDTH": plot.width,
        "HEIGHT": plot.height + 18 * len(heading),
        "HEADING": heading,
        "TITLE_LINES": len(title),
    }
    for name, axis in (("X", plot.x), ("Y", plot.y)):
        variables |= {
            f"{name}LABEL": axis.label,
            f"{name}LOG": axis.log,
            f"{name}RANGE": [axis.low, axis.high],
            f"{name}TICS": list(axis.tics.values()),
            f"{name}TICS_AT": list(axis.tics),
        }
    data = "\n\n\n".join(
        "\n".join(" ".join(map(literal, row)) for row in block) for block in plot.blocks
    )
    scripts = [(SCRIPTS / name).read_text() for name in ("style.gp", plot.script)]
    assignments = [assignment(name, value) for name, value in variables.items()]
    return "\n".join([*assignments, f"$DATA << END\n{data}\nEND", *scripts])


def draw(plot: Plot, folder: Path) -> None:
    for image_format in ("svg", "png"):
        done = subprocess.run(
            ["gnuplot", "--default-settings", "/dev/stdin"],
            input=program(plot, image_format).encode(),
            cwd=folder,
            capture_output=True,
        )
        if done.returncode:
            cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
            raise Problem(f"gnuplot could not draw {plot.name}.{image_format}: {cause}")
