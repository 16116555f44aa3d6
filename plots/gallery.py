"""Which figures a run gets, and which lines they have."""

import itertools
from typing import Iterator, Sequence

import capacity
from driver import text, words
from driver.catalogue import WORKLOADS
from driver.command import Problem
from driver.engines import DEFAULT_QUEUE, in_engine_order
from driver.metrics import COUNT_METRICS, METRICS, metric
from driver.results import Setting, group_by
from driver.workload import DEFAULT_RESOLUTION_NS
from figure import Figure, Series, figure_of
from looks import BUILT_IN, DASHES, DOTTED, spare_looks
from runs import Run, file_name, stem, sweeps_of
from traces import trace_figures

MOST_FIGURES = 1000  # a full run has under 200
OPERATIONS = "operations"  # the name of the figure of the four operations, and of its section

Panels = dict[str, list[Setting]]  # the sweep of each panel, by its title


def first_of(panels: Panels) -> Setting:
    return next(iter(panels.values()))[0]


def named_way(lines: Sequence[Series], queue: str, term: str) -> list[Series]:
    """The queue's line, if it has one, with the way of calling in its name."""
    own = [line for line in lines if line.rows[0].engine == queue][:1]
    return [line._replace(name=f"{line.name}, {term}") for line in own]


class Gallery:
    def __init__(self, runs: Sequence[Run], advised: str = "", everything: bool = False) -> None:
        self.runs, self.advised, self.everything = runs, advised, everything
        self.rows = [row for run in runs for rows in run.at.values() for row in rows]
        by_metric = group_by(self.rows, lambda row: (row.workload, row.metric))
        if len(by_metric) > MOST_FIGURES:
            raise Problem(f"the results have over {MOST_FIGURES} kinds of figure. Use --workloads")
        self.sweeps = {key: sweeps_of(rows) for key, rows in by_metric.items()}
        self.engines = in_engine_order(row.engine for row in self.rows)
        spare = spare_looks()
        self.looks = {name: BUILT_IN.get(name) or next(spare) for name in self.engines}
        self.way_looks = list(itertools.islice(spare, len(METRICS)))
        for name in {advised, capacity.BASELINE}.intersection(self.engines):
            self.looks[name] = self.looks[name].bold()

    def lines(self, sweep: Sequence[Setting], metric: str = "") -> list[Series]:
        """One for each engine, build and run; of another metric, if one is given."""
        sweep = [at._replace(metric=metric or at.metric) for at in sweep]
        rows = [[row for at in sweep for row in run.at.get(at, [])] for run in self.runs]
        both_builds = {"on", "off"} <= {row.tuning for found in rows for row in found}
        lines = []
        for run, found, dash in zip(self.runs, rows, DASHES):
            for (engine, tuning), own in group_by(found, lambda it: (it.engine, it.tuning)).items():
                name, look = text.shortened(engine), self.looks[engine]
                name += " (as in Redis)" if engine == capacity.BASELINE else ""
                if both_builds and tuning == "off":
                    name, look = f"{name}, untuned", look._replace(dash=DOTTED)
                if len(self.runs) > 1:
                    name, look = f"{name}, {run.label}", look._replace(dash=dash)
                lines.append(Series(name, look, own, run.label))
        return sorted(lines, key=lambda it: (self.engines.index(it.rows[0].engine), it.name))

    def cases(self, workload: str, metric: str) -> list[Panels]:
        """A figure for each load, with a panel for each distribution. The usual one comes first."""
        figures: dict[object, Panels] = {}
        for sweep in self.sweeps[workload, metric]:
            first = sweep[0]
            if figures and first.resolution_ns != DEFAULT_RESOLUTION_NS:
                continue
            load = first.without_size()._replace(distribution="", timeout_ns=0)
            panels = figures.setdefault((load, len(sweep) > 1), {})  # curves apart from dots
            title = first.distribution
            if meaning := WORKLOADS[workload].distributions.get(title):
                title += f": {text.uncapitalised(meaning).rstrip('.')}"
            if title in panels:
                title += f" ({text.duration(first.timeout_ns)})"
            panels[title] = sweep
        return list(figures.values())

    def of_panels(self, name: str, panels: Panels, detail: str = "") -> Figure:
        charts = {title: self.lines(sweep) for title, sweep in panels.items()}
        return figure_of(name, words.title(first_of(panels)) + detail, charts)

    def of_resolutions(self, usual: Setting) -> Iterator[Figure]:
        """A finer resolution is paid for in CPU time, so that stands beside it."""
        settings = sorted(at for sweep in self.sweeps[usual.workload, usual.metric] for at in sweep)
        for group in group_by(settings, lambda at: at._replace(resolution_ns=0)).values():
            changed = [at for at in group if at.resolution_ns != DEFAULT_RESOLUTION_NS]
            names = {line.name for line in self.lines(changed)}
            charts: dict[str, list[Series]] = {}
            for name, at in itertools.product([usual.metric, "cpu"], group):
                for line in (it for it in self.lines([at], name) if it.name in names):
                    line = line._replace(name=f"{line.name}, {text.duration(at.resolution_ns)}")
                    charts.setdefault(metric(name).label, []).append(line)
            if charts:
                title = f"{words.title(usual)}, by resolution"
                yield figure_of(f"{usual.workload} resolution", title, charts)

    def of_calls(self, name: str, panels: Panels) -> Iterator[Figure]:
        """One queue with each way of calling it, against the engines that are no queues."""
        workload, charts, terms = WORKLOADS[name], {}, {}
        rows = (row for row in self.rows if row.workload == name and row.metric in workload.beside)
        measured = in_engine_order(row.engine for row in rows)
        queue = next((it for it in (self.advised, DEFAULT_QUEUE, *measured) if it in measured), "")
        for title, sweep in panels.items():
            usual, ways = self.lines(sweep), []
            for way, look in zip(workload.beside, self.way_looks):
                term, meaning = metric(way).label, text.uncapitalised(metric(way).meaning)
                if found := named_way(self.lines(sweep, way), queue, term):
                    ways.append(found[0]._replace(look=look.bold()))
                    terms[term] = f" “{term}”: {meaning}"
            if ways:
                others = [line for line in usual if not line.rows[0].ours]
                charts[title] = named_way(usual, queue, workload.label) + ways + others
        if charts:
            figure = figure_of(f"{name} calls", f"{name}: each way of calling {queue}", charts)
            figure.note += "".join(terms.values())
            yield figure

    def of_workload(self, name: str) -> Iterator[Figure]:
        """Every setting of its main metric is in some figure."""
        workload = WORKLOADS[name]
        metrics = [metric for owner, metric in self.sweeps if owner == name]
        ranked_by, *other_metrics = sorted(metrics, key=lambda it: it != workload.metric)
        panels, *other_loads = self.cases(name, ranked_by)
        usual, main = first_of(panels), self.of_panels(name, panels)
        main.leads = not workload.is_operation
        if main.leads or self.everything or len(panels) > 1:
            yield main
        if len(self.runs) == 1:
            yield from self.of_calls(name, panels)
            yield from trace_figures(self.runs[0].trace) if workload.replay else ()
        for panels in other_loads:
            load = first_of(panels)._replace(distribution=usual.distribution)
            file = stem(load, usual) if stem(load, usual) != name else f"{name} distributions"
            detail = ", ".join(words.unusual(load, usual)) or "other distributions"
            yield self.of_panels(file, panels, f" ({detail})")
        yield from self.of_resolutions(usual)
        for other in other_metrics:
            is_wanted = metric(other).plotted and other not in workload.beside
            is_drawable = metric(other).percentile in ("", "99th")
            if (is_wanted and main.leads) or (is_drawable and self.everything):
                file = stem(usual._replace(metric=other), usual)
                yield self.of_panels(file, self.cases(name, other)[0])

    def of_operations(self) -> Iterator[Figure]:
        operations = [name for name, workload in WORKLOADS.items() if workload.is_operation]
        for name in ["cost", *COUNT_METRICS] + (["cost_p99"] if self.everything else []):
            sweeps = [self.sweeps[it, name][0] for it in operations if (it, name) in self.sweeps]
            charts = {words.title(it[0]._replace(metric="cost")): self.lines(it) for it in sweeps}
            if charts:
                title = f"What one operation costs: {metric(name).label}"
                figure = figure_of(f"{OPERATIONS} {name.removeprefix('cost')}", title, charts)
                figure.leads = name == "cost"
                figure.note += " A structure may defer work from one operation to another."
                yield figure

    def figures(self, first: Sequence[str] = ()) -> list[Figure]:
        """Section by section: capacity and its reason, the workloads `first`, and the rest."""
        sections = {OPERATIONS: list(self.of_operations())}
        for name in WORKLOADS.in_order(row.workload for row in self.rows):
            section = OPERATIONS if WORKLOADS[name].is_operation else name
            sections.setdefault(section, []).extend(self.of_workload(name))
        if capacity.WORKLOAD in sections and len(self.runs) == 1:
            own = sections[capacity.WORKLOAD]
            own[:1] = capacity.with_answer(own[0], self.runs[0])
            first = [capacity.WORKLOAD, OPERATIONS, *first]
        found, taken = [], set[str]()
        for section in dict.fromkeys([*first, *sections]):
            for figure in sections.get(section, []):
                figure.section, figure.name = section, file_name(figure.name, taken)
                found.append(figure)
        return found
