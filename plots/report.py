"""What a run shows, for report.html and for the terminal, which therefore say the same."""

import base64
import os
from pathlib import Path
from typing import Iterator, Sequence

import advice
import capacity
import tables
from drawing import TEMPLATES, TWO_COLUMNS, Layout, Style, draw
from driver import catalogue, metrics, ranking, text, words
from driver.results import FORMAT_VERSION, replace_file
from figure import Figure
from gallery import Gallery
from losses import Loss, losses, seems_to_beat
from runs import Run

PHONE = Style(370, bare=True, keys_repeat=True)
TEMPLATES.globals.update(metrics=metrics, ranking=ranking, tables=tables, text=text, words=words)


def pictures(figure: Figure) -> Iterator[tuple[str, Layout]]:
    """For a desk and for a phone, where the panels stack since their text must not shrink."""
    desk = Style(TWO_COLUMNS if len(figure.key) > 8 else 0, bare=True)
    for layout in (Layout(figure, desk), Layout(figure, PHONE)):
        svg = base64.b64encode(draw(layout, "svg")).decode()
        yield f"data:image/svg+xml;base64,{svg}", layout


def caveats(run: Run) -> Iterator[str]:
    for name, row in run.broken.items():
        fault = "gave wrong results" if row.status == "wrong" else "failed"
        yield f"{name} {fault}, so it is not drawn or ranked: {row.why}"
    if run.machine.get("complete") is False:
        yield "This run did not finish, so this covers only what it had measured."
    if run.trace.get("cut_off"):
        yield "The trace was cut off while it was recorded, so the replay covers only its start."
    if (format := run.rows[0].format) < FORMAT_VERSION:
        yield f"An earlier release measured this (format {format}), by methods that may differ."
    yield from capacity.doubts(run)


class Report:
    def __init__(self, run: Run, everything: bool) -> None:
        self.run, self.caveats = run, list(caveats(run))
        self.answer = capacity.in_words(run)
        self.said = advice.advise(run, Gallery([run]).figures())
        # The same leading figures again, now with the advised queue in bold.
        self.figures = Gallery([run], self.said.queue, everything).figures(self.said.workloads)
        self.leading_first = sorted(self.figures, key=lambda it: not it.leads)
        self.losses = list(losses(run, self.said.queue, self.leading_first))

    def exceptions(self) -> dict[str, list[Loss]]:
        """The losses in the main plots, under their headings."""
        queue, leading = self.said.queue, [it for it in self.figures if it.leads]
        found = {}
        if clear := [it for it in self.losses if it.figure.leads]:
            found[f"Where another engine clearly beats {queue}:"] = clear
        elif queue:
            found[f"No engine clearly beats {queue} in the main plots."] = []
        if unsure := list(losses(self.run, queue, leading, seems_to_beat)):
            found["Where one seems to, but more --repetitions are needed to be sure:"] = unsure
        return found

    def in_words(self) -> str:
        """The answer is a paragraph of its own, which bench/run puts over its tables."""
        lines = [*self.caveats, self.said.verdict, *self.said.reasons]
        for heading, found in self.exceptions().items():
            lines += [heading, *(f"- {it.place}: {it.words}" for it in found)]
        if more := sum(not it.figure.leads for it in self.losses):
            lines.append(f"The report's further plots have {more} more of its clear losses.")
        paragraphs = filter(None, [self.answer, lines])
        return "\n\n".join("\n".join(map(text.printable, it)) for it in paragraphs)

    def write(self, path: Path, filters: Sequence[str]) -> None:
        by_workload = tables.tables_of(self.run)
        table_at = {at: it.name for own in by_workload.values() for it in own for at in it.columns}
        figure_at = {row.setting: it for it in reversed(self.leading_first) for row in it.rows}
        results = self.run.folder.resolve() / "results.csv"
        page = TEMPLATES.get_template("report.html.j2").render(
            vars(self),
            workloads=catalogue.WORKLOADS,
            filters=filters,
            exceptions=self.exceptions(),
            pictures=pictures,
            by_workload=by_workload,
            tables_for=lambda figure: dict.fromkeys(table_at[it.setting] for it in figure.rows),
            figure_at=figure_at,
            results=os.path.relpath(results, path.parent.resolve()),
        )
        replace_file(path, page)
