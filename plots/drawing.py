"""From a figure to a gnuplot script that stands alone, and its files.

The parts are stacked here. Within a part, gnuplot lays out the tics, margins and key entries.
"""

import math
import re
import subprocess
import textwrap
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, Optional, Sequence

import jinja2

from driver.command import Problem
from driver.results import replace_file, write_csv
from driver.text import printable
from figure import Figure, Panel

FORMATS = ("svg", "png", "pdf")
PIXELS_PER_INCH = 120  # of a PDF, which makes its text 8 points high
FONT, LINE, KEY_SAMPLE = 13, 19, 48  # in pixels
LETTER = 0.58 * FONT  # the width of an average letter
NARROWEST_PANEL, ONE_COLUMN, TWO_COLUMNS = 380, 560, 960
CURVES_HEIGHT, DOT_HEIGHT = 350, 22


class Style(NamedTuple):
    width: int = 0  # in pixels; 0 for one that suits the figure
    bare: bool = False  # without the title and the caption
    grey: bool = False
    keys_repeat: bool = False  # over each row of panels, for a screen that shows one row at a time


class Box(NamedTuple):
    """A part of a figure, in pixels from the top left corner."""

    kind: str  # title, key, panel or note
    left: float
    top: float
    width: float
    height: float
    lines: Sequence[str] = ()  # its text, the names in a key, or a panel's title
    panel: Optional[Panel] = None

    def room_for_dots(self) -> tuple[float, float]:
        """Its left and right ends. gnuplot's guess at the names' width would leave too little."""
        assert self.panel
        names, values = (
            max(map(len, it)) for it in (self.panel.y.names.values(), self.panel.values)
        )
        right = self.left + self.width - LETTER * (values + 3)
        return min(self.left + LETTER * (names + 2), right - 40), right


def wrapped(words: str, width: float) -> list[str]:
    return textwrap.wrap(words, int(width / LETTER), max_lines=30, break_on_hyphens=False)


class Layout:
    def __init__(self, figure: Figure, style: Style) -> None:
        self.figure, self.style, self.height = figure, style, 4
        self.parts: list[Box] = []
        panels = figure.panels
        self.width = style.width or (TWO_COLUMNS if len(panels) > 1 else ONE_COLUMN)
        # Four panels make two rows of two, and not three and one.
        rows = math.ceil(len(panels) / max(1, self.width // NARROWEST_PANEL))
        columns = math.ceil(len(panels) / rows)

        self.add_text("title", figure.title, 0.8 * self.width)
        for first in range(0, len(panels), columns):
            row = panels[first : first + columns]
            key = replace(figure, panels=row).key if style.keys_repeat else figure.key
            if key and (style.keys_repeat or not first):
                self.add_key([*key])
            self.add_row(row, self.width / columns)
        self.add_text("note", figure.note, self.width - 10)

    def add_text(self, kind: str, words: str, room: float) -> None:
        if not self.style.bare:
            lines = wrapped(words, room)
            self.parts.append(Box(kind, 8, self.height, self.width, LINE * len(lines), lines))
            self.height += LINE * len(lines) + 8

    def add_key(self, names: Sequence[str]) -> None:
        """A column at a time, since gnuplot's own columns are too wide for a phone."""
        step = LETTER * max(map(len, names)) + KEY_SAMPLE
        rows = math.ceil(len(names) / max(1, self.width // step))
        self.height += 6
        for column, first in enumerate(range(0, len(names), rows)):
            own = names[first : first + rows]
            self.parts.append(Box("key", column * step, self.height, step, LINE * rows, own))
        self.height += LINE * rows

    def add_row(self, panels: Sequence[Panel], width: float) -> None:
        titles = [wrapped(panel.title, width - 50) for panel in panels]
        most = max(map(len, titles))
        dots = max(len(panel.values) for panel in panels)
        height = LINE * most + (DOT_HEIGHT * dots + 75 if dots else CURVES_HEIGHT)
        for column, (panel, title) in enumerate(zip(panels, titles)):
            lines = [" "] * (most - len(title)) + title
            self.parts.append(
                Box("panel", column * width, self.height, width, height, lines, panel)
            )
        self.height += height


def quoted(*lines: str) -> str:
    """A gnuplot string in which nothing is a command, a macro or an escape."""

    def escaped(line: str) -> str:
        # gnuplot leaves ">" as it is in SVG, where "]]>" is forbidden. An unseen space parts them.
        line = printable(line).replace("]]>", "]]\u200b>")
        return re.sub(r"[\\`@]", lambda it: f"\\{ord(it[0]):o}", line).replace('"', r"\"")

    return '"' + r"\n".join(map(escaped, lines)) + '"'


TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).resolve().parent / "templates"),
    autoescape=jinja2.select_autoescape(["html.j2"]),
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
TEMPLATES.filters |= {"number": "{:.7g}".format, "zip": zip}


def script(layout: Layout, kind: str) -> str:
    """`kind` is the format that it draws unless its user asks for another."""
    template = TEMPLATES.get_template("figure.gp.j2")
    return template.render(
        vars(layout), format=kind, font=FONT, inch=PIXELS_PER_INCH, quoted=quoted
    )


def draw(layout: Layout, kind: str) -> bytes:
    """Through a pipe, because gnuplot does not notice when it cannot write a file."""
    command = ["gnuplot", "--default-settings", "-e", "to_stdout = 1", "/dev/stdin"]
    done = subprocess.run(command, input=script(layout, kind).encode(), capture_output=True)
    if done.returncode or not done.stdout:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise Problem(f"gnuplot could not draw {layout.figure.name}.{kind}: {cause}")
    return done.stdout


def write_figure(layout: Layout, folder: Path, formats: Sequence[str], sources: bool) -> None:
    name = layout.figure.name
    for kind in formats:
        replace_file(folder / f"{name}.{kind}", draw(layout, kind))
    if sources:
        write_csv(folder / f"{name}.csv", [*layout.figure.data[0]], layout.figure.data)
        replace_file(folder / f"{name}.gp", script(layout, formats[0]))
