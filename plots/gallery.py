"""Which figures a run gets, and which lines they have."""

import itertools
from typing import Iterator, Sequence

import capacity
import words
from charts import Across, Charts, Line, figure_of, rows_of
from driver import text
from driver.catalogue import WORKLOADS
from driver.command import Problem
from driver.engines import DEFAULT_QUEUE, in_engine_order
from driver.metrics import COUNT_METRICS, METRICS, metric
from driver.ranking import group_by, headline
from driver.results import Setting
from figure import Figure
from looks import BUILT_IN, DASHES, DOTTED, spare_looks
from runs import Run, Sweep, over_resolutions, over_sizes
from traces import trace_figures

MOST_FIGURES = 1000  # a full run has under 200
OPERATIONS = "operations"  # the name of the figure of the four operations, and of its section


def first_of(panels: dict[str, Sweep]) -> Setting:
    return next(iter(panels.values()))[0]


class Gallery:
    def __init__(self, runs: Sequence[Run], advised: str = "", everything: bool = False) -> None:
        self.runs, self.advised, self.everything = runs, advised, everything
        self.rows = [row for run in runs for rows in run.at.values() for row in rows]
        self.by_workload = group_by(self.rows, lambda row: row.workload)
        self.engines = in_engine_order(row.engine for row in self.rows)
        spare = spare_looks()
        self.looks = {name: BUILT_IN.get(name) or next(spare) for name in self.engines}
        self.way_looks = list(itertools.islice(spare, len(METRICS)))
        for name in {advised, capacity.BASELINE}.intersection(self.engines):
            self.looks[name] = self.looks[name].bold()

    def usual(self, workload: str, name: str) -> Sweep:
        """The main sweep of a metric."""
        rows = headline(self.by_workload.get(workload, []), workload, name)
        return sorted({row.setting for row in rows}, key=lambda setting: setting.timers)

    def lines(self, sweep: Sweep) -> list[Line]:
        """One for each engine, build and run."""
        rows = [[row for at in sweep for row in run.at.get(at, [])] for run in self.runs]
        both_builds = {"on", "off"} <= {row.tuning for found in rows for row in found}
        lines = []
        for run, found, dash in zip(self.runs, rows, DASHES):
            for (engine, tuning), own in group_by(found, lambda it: (it.engine, it.tuning)).items():
                name, look = words.shortened(engine), self.looks[engine]
                name += " (as in Redis)" if engine == capacity.BASELINE else ""
                if both_builds and tuning == "off":
                    name, look = f"{name}, untuned", look._replace(dash=DOTTED)
                if len(self.runs) > 1:
                    name, look = f"{name}, {run.label}", look._replace(dash=dash)
                lines.append(Line(name, look, own, run.label))
        return sorted(lines, key=lambda it: (self.engines.index(it.rows[0].engine), it.name))

    def by_size(self, name: str, title: str, charts: Charts) -> Figure:
        sizes = ({row.timers for row in rows_of(lines)} for lines in charts.values())
        label = WORKLOADS[next(iter(charts.values()))[0].rows[0].workload].size
        across = Across(label, "timers") if max(map(len, sizes)) > 1 else None
        return figure_of(name, title, charts, across)

    def by_resolution(self, sweep: Sweep) -> Figure:
        """A finer resolution is paid for in CPU time, so that stands beside it."""
        first, charts = sweep[0], {}
        for name in (first.metric, "cpu"):
            if lines := self.lines([at._replace(metric=name) for at in sweep]):
                charts[words.label(name)] = [it for it in lines if len(it.rows) > 1] or lines
        names = {at.resolution_ns: f"{at.resolution_ns / 1e6:g}" for at in sweep}
        across = Across("resolution (ms)", "resolution_ns", names)
        title = f"{words.title(first)}, by resolution"
        return figure_of(f"{first.workload} resolution", title, charts, across)

    def cases(self, usual: Sweep, aside: Sequence[Setting] = ()) -> list[dict[str, Sweep]]:
        """The panels of each figure of a metric, by their titles. The usual sweep comes first."""
        rows = self.by_workload[usual[0].workload]
        settings = dict.fromkeys(row.setting for row in rows if row.metric == usual[0].metric)
        groups: dict[object, dict[str, Sweep]] = {}
        for sweep in sorted(over_sizes(settings), key=lambda sweep: sweep != usual):
            if sweep == usual or len(sweep) > 1 or sweep[0] not in aside:
                # A distribution brings its timeout with it.
                key = (
                    sweep[0].without_size()._replace(distribution="", timeout_ns=0),
                    len(sweep) > 1,
                )
                title = words.case_title(sweep[0])
                if title in groups.get(key, {}):  # the same distribution, with another timeout
                    title += f" ({text.duration(sweep[0].timeout_ns)})"
                groups.setdefault(key, {})[title] = sweep
        return list(groups.values())

    def of_headline(self, usual: Sweep) -> Iterator[Figure]:
        """Every setting is in some figure."""
        first = usual[0]
        rows = self.by_workload[first.workload]
        resolutions = over_resolutions({row.setting for row in rows if row.metric == first.metric})
        aside = [it for it in resolutions if it.resolution_ns != first.resolution_ns]
        main, *others = self.cases(usual, aside)
        yield self.of_cases(first.workload, main)
        if len(self.runs) == 1:
            yield from self.calls(main)
        for panels in others:
            start = first_of(panels)._replace(distribution=first.distribution)
            name = words.stem(start, first)
            figure = self.of_cases(name + " distributions" * (name == first.workload), panels)
            figure.title += f" ({', '.join(words.unusual(start, first)) or 'other distributions'})"
            yield figure
        if resolutions:
            yield self.by_resolution(resolutions)

    def of_cases(self, name: str, panels: dict[str, Sweep]) -> Figure:
        charts = {title: self.lines(sweep) for title, sweep in panels.items()}
        return self.by_size(name, words.title(first_of(panels)), charts)

    def calls(self, panels: dict[str, Sweep]) -> Iterator[Figure]:
        """One queue with each way of calling it, against the engines that are no queues."""
        first = first_of(panels)
        workload, charts, terms = WORKLOADS[first.workload], {}, {}
        rows = self.by_workload[first.workload]
        measured = in_engine_order(row.engine for row in rows if row.metric in workload.beside)
        queue = next((it for it in (self.advised, DEFAULT_QUEUE, *measured) if it in measured), "")
        for title, sweep in panels.items():
            usual, ways = self.lines(sweep), []
            for name, look in zip(workload.beside, self.way_looks):
                lines = self.lines([at._replace(metric=name) for at in sweep])
                for line in [it for it in lines if it.rows[0].engine == queue][:1]:
                    term = words.label(name)
                    terms[term] = f" “{term}”: {words.uncapitalised(metric(name).meaning)}"
                    ways.append(line._replace(name=f"{line.name}, {term}", look=look.bold()))
            if ways:
                own = [it for it in usual if it.rows[0].engine == queue][:1]
                own = [it._replace(name=f"{it.name}, {workload.label}") for it in own]
                charts[title] = own + ways + [it for it in usual if not it.rows[0].ours]
        if charts:
            title = f"{first.workload}: each way of calling {queue}"
            figure = self.by_size(f"{first.workload} calls", title, charts)
            figure.note += "".join(terms.values())
            yield figure

    def of_workload(self, name: str) -> Iterator[Figure]:
        workload = WORKLOADS[name]
        measured = dict.fromkeys(row.metric for row in self.by_workload[name])
        ranked_by = workload.metric if workload.metric in measured else next(iter(measured))
        usual = self.usual(name, ranked_by)
        main, *others = self.of_headline(usual)
        main.leads = not workload.panel
        if main.leads or self.everything or len(main.panels) > 1:
            yield main
        yield from others
        for other in (it for it in measured if it != ranked_by):
            kind, sweep = metric(other), self.usual(name, other)
            is_detail = workload.panel or kind.percentile or other in workload.beside
            is_wanted = other == "latency_p99" or kind.plotted and not is_detail
            if is_wanted or self.everything and kind.percentile in ("", "99th"):
                ending = words.stem(usual[0]._replace(metric=other), usual[0])
                yield self.of_cases(ending, self.cases(sweep)[0])
        if workload.replay and len(self.runs) == 1:
            yield from trace_figures(self.runs[0].trace)

    def of_operations(self) -> Iterator[Figure]:
        for name in ("cost", *COUNT_METRICS, *["cost_p99"] * self.everything):
            sweeps = [self.usual(it, name) for it in WORKLOADS if WORKLOADS[it].panel]
            titles = (words.title(it[0]._replace(metric="cost")) for it in sweeps if it)
            if charts := dict(zip(titles, map(self.lines, filter(None, sweeps)))):
                title = f"What one operation costs: {words.label(name)}"
                ending = name.removeprefix("cost")
                figure = self.by_size(f"{OPERATIONS} {ending}", title, charts)
                figure.leads = name == "cost"
                yield figure

    def figures(self, first: Sequence[str] = ()) -> list[Figure]:
        """Section by section: capacity and its reason, the workloads `first`, and the rest."""
        if len({(row.workload, row.metric) for row in self.rows}) > MOST_FIGURES:
            raise Problem(f"the results have over {MOST_FIGURES} kinds of figure. Use --workloads")
        sections = {OPERATIONS: list(self.of_operations())}
        for name in dict.fromkeys([*WORKLOADS, *self.by_workload]):
            if name in self.by_workload:
                section = OPERATIONS if WORKLOADS[name].panel else name
                sections.setdefault(section, []).extend(self.of_workload(name))
        if capacity.WORKLOAD in sections and len(self.runs) == 1:
            capacity.annotate(sections[capacity.WORKLOAD][0], self.runs[0])
            first = [capacity.WORKLOAD, OPERATIONS, *first]
        found, taken = [], set[str]()
        for section in dict.fromkeys([*first, *sections]):
            for figure in sections.get(section, []):
                figure.section, figure.name = section, words.file_name(figure.name, taken)
                found.append(figure)
        return found
