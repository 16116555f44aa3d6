"""plots/render: its figures, tables, options and files. tests/report checks what they say."""

import contextlib
import csv
import html
import io
import itertools
import re
import resource
import shutil
import subprocess
import unittest
from unittest import mock
from xml.etree import ElementTree

import render
from drawing import Layout, Style, script
from driver.command import Problem
from driver.engines import CLASSES, OUR_QUEUES, PEERS, RECIPES
from gallery import Gallery
from runs import read_runs
from support import FORMAT_1, HEADER, ROOT, CommandTest, row, rows_in

SWEEP = [
    *(row("list", n, cost) for n, cost in ((10, 10), (1000, 500), (100000, 50000))),
    *(row("heap", n, cost) for n, cost in ((10, 11), (1000, 20), (100000, 25))),
    *(row("wheel", n, cost) for n, cost in ((10, 11), (1000, 21), (100000, 100))),
    *(row("libev", n, cost) for n, cost in ((10, 5), (1000, 30), (100000, 75))),
]
STORED = (ROOT / "docs" / "results", *sorted(FORMAT_1.parent.glob("format-*")))


def words_in(svg):
    texts = ElementTree.parse(svg).getroot().findall(".//{*}text")
    return " ".join(" ".join(words for text in texts for words in text.itertext()).split())


def data_of(path):
    with open(path, newline="", encoding="utf-8") as file:
        return list(csv.DictReader(file))


def key_of(path):
    """The colour, marker and dashes of each line in a script's key."""
    pattern = r"NaN with linespoints linecolor rgb '(#\w+)' pointtype (\S+) .* dashtype (\S+) "
    return re.findall(pattern, path.read_text(encoding="utf-8"))


def figures_of(folder):
    return Gallery(read_runs([folder], [], []), "wheel", everything=True).figures()


class Render(CommandTest):
    def drawn(self, *arguments):
        """The folder that the files went to. Starting Python would take longer than drawing."""
        out = self.new_path()
        command = ["plots/render", "--format=svg", *map(str, arguments), f"--out={out}"]
        with mock.patch("sys.argv", command), contextlib.redirect_stdout(io.StringIO()) as said:
            self.assertEqual(render.main(), 0)
        self.said = said.getvalue()
        return out

    def page(self, *arguments):
        return (self.drawn(*arguments) / "report.html").read_text(encoding="utf-8")


class Axes(Render):
    def assert_inside(self, figure):
        """gnuplot itself lists the points that it drew, marked i(nside) or o(utside)."""
        text = script(Layout(figure, Style(bare=True)), "svg")
        text = text.replace("set multiplot", "set table")
        command = ["gnuplot", "-e", "to_stdout = 1", "/dev/stdin"]
        done = subprocess.run(command, input=text, capture_output=True, text=True, check=True)
        curves = re.findall(r'# Curve title: "\$data.*\n.*\n((?:.+\n)+)', done.stdout)
        flags = [line.split()[-1] for curve in curves for line in curve.splitlines()]
        bars_and_medians = 2 * sum(row.ok for row in figure.rows)
        self.assertEqual(flags, ["i"] * bars_and_medians, figure.name)
        for panel in figure.panels:
            axis = panel.x if panel.values else panel.y
            for _, *ends in itertools.chain(*(series.points for series in panel.series)):
                self.assertTrue(axis.low <= min(ends) <= max(ends) <= axis.high, figure.name)

    def test_every_point_of_the_stored_runs_is_inside(self):
        for figure in (it for folder in STORED for it in figures_of(folder)):
            if figure.panels[0].rows:
                self.assert_inside(figure)

    def test_so_are_runaways_zeros_and_negative_figures(self):
        for costs in ((20, 14e9), (0, 5), (0, 3, 9e6), (-4, 2, 9e6), (-4, -9), (0, 0), (1e-4, 1)):
            for sizes in ([7], [1, 2_000_000]):
                lines = [
                    row(name, n, cost, spread=0.9 if cost > 0 else -0.9)
                    for name, cost in zip(OUR_QUEUES, costs)
                    for n in sizes
                ]
                (figure,) = figures_of(self.results(*lines))
                self.assert_inside(figure)

    def test_a_log_axis_grows_only_to_name_two_powers_of_ten(self):
        for costs, low, high in ((9, 500), (7, 9), (500, 700)), ((20, 500), (7, 10), (1e3, 1300)):
            (figure,) = figures_of(self.results(*map(row, OUR_QUEUES, (7, 7), costs)))
            axis = figure.panels[0].x
            self.assertTrue(low[0] < 1e9 * axis.low < low[1], axis)
            self.assertTrue(high[0] < 1e9 * axis.high < high[1], axis)


class Figures(Render):
    def test_every_stored_row_of_a_main_metric_is_in_a_figure(self):
        for folder in STORED:
            drawn = {(row.setting, row.name) for it in figures_of(folder) for row in it.rows}
            for it in read_runs([folder], [], [])[0].rows:
                if it.metric in ("cost", "throughput", "stall", "lateness_p50"):
                    self.assertIn((it.setting, it.name), drawn)

    def test_earlier_formats_open_whole(self):
        for folder in (it for it in STORED[1:] if "kind" not in rows_in(it)[0]):
            page = self.page(folder)
            self.assertEqual(page.count('<td class="row">'), len(rows_in(folder)))
            self.assertIn("An earlier release measured this", page)
            links = set(re.findall('(?:src|srcset|href)="(data|#|[^"]*)', page))
            self.assertEqual({it.rpartition("/")[2] for it in links}, {"data", "#", "results.csv"})

    def test_every_engine_is_in_the_main_figure_with_a_marker_of_its_own(self):
        added = ("mine", "heap:ARITY=2", "heap:ARITY=8")
        engines = (*OUR_QUEUES, *added, *CLASSES, *PEERS, *RECIPES)
        folder = self.results(*(row(name, n, 9, "insert") for name in engines for n in (1, 100)))
        out = self.drawn(folder, "--grey")
        self.assertLessEqual(set(engines), set(words_in(out / "operations.svg").split()))
        self.assertEqual(len({it[1] for it in key_of(out / "operations.gp")}), len(engines))
        for colour in re.findall(r"#([0-9A-Fa-f]{6})", (out / "operations.gp").read_text()):
            self.assertEqual(colour, colour[:2] * 3)

    def test_each_way_of_calling_the_advised_queue_stands_beside_the_peers(self):
        lines = [line.replace("churn", "steady") for line in SWEEP]
        lines += [it.replace(",cost,", ",cost_ids,") for it in lines if "libev" not in it]
        wheel_only = [it for it in lines if "wheel" in it or ",cost," in it]
        for queue, measured in (("heap", lines), ("wheel", wheel_only)):
            data = data_of(self.drawn(self.results(*measured)) / "steady-calls.csv")
            drawn = {(it["engine"], it["metric"]) for it in data}
            self.assertEqual(drawn, {(queue, "cost"), (queue, "cost_ids"), ("libev", "cost")})

    def test_a_script_draws_its_figure_alone(self):
        out = self.drawn(self.results(*SWEEP), "--format=SVG, png")
        self.assertEqual((out / "churn.png").read_bytes()[1:4], b"PNG")
        self.assertEqual(len(data_of(out / "churn.csv")), len(SWEEP))
        shutil.copy(out / "churn.gp", self.scratch)
        done = subprocess.run(["gnuplot", "churn.gp"], cwd=self.scratch, capture_output=True)
        self.assertEqual((done.returncode, done.stderr), (0, b""))
        self.assertEqual(words_in(self.scratch / "churn.svg"), words_in(out / "churn.svg"))

    def test_a_figure_for_a_paper(self):
        folder = self.results(*SWEEP)
        self.assertIn("medians and quartiles", words_in(self.drawn(folder) / "churn.svg"))
        for width, inches in (("3.5in", 3.5), ("127 MM", 5)):
            out = self.drawn(folder, "--format=pdf,svg", "--bare", "--width", width)
            self.assertEqual((out / "churn.pdf").read_bytes()[:4], b"%PDF")
            self.assertIn(f"pdfcairo size {inches},", (out / "churn.gp").read_text())
            self.assertNotRegex(words_in(out / "churn.svg"), "churn|medians")

    def test_runs_are_overlaid(self):
        before = self.results(*SWEEP)
        after = self.results(*(f"{it}," for it in SWEEP[3:9]), header=f"{HEADER},rounds")
        out = self.drawn(before, after, "--engines", "Heap,wheel")
        heap, heap_after, wheel, wheel_after = key_of(out / "churn.gp")
        self.assertEqual((heap[:2], wheel[:2]), (heap_after[:2], wheel_after[:2]))
        self.assertEqual((heap[2], heap_after[2]), (wheel[2], wheel_after[2]))
        self.assertNotEqual(heap[2], heap_after[2])
        self.assertRegex(words_in(out / "churn.svg"), f"differ in method.* heap, {after.name}")
        self.assertIn("differ in method", self.said)

    def test_a_new_metric_gets_its_plot_and_workloads_can_be_chosen(self):
        novel = (line.replace(",cost,", ",page_faults,") for line in SWEEP)
        folder = self.results(*SWEEP, *novel, row("heap", 1, 5, "life"))
        names = {path.stem for path in self.drawn(folder, "--workloads=churn").glob("*.svg")}
        self.assertEqual(names, {"churn", "churn-page-faults"})

    def test_missing_points_are_named(self):
        words = words_in(self.drawn(self.results(*SWEEP, row("list", 10**6, None))) / "churn.svg")
        self.assertIn("No figure for list (as in Redis) at 1M (timed out)", words)
        self.assertIn("no point where it was not measured", words)
        self.assertNotIn("not measured", words_in(self.drawn(self.results(*SWEEP)) / "churn.svg"))

    def test_a_run_with_no_figure_still_has_a_report(self):
        for line in (row("list", 5, None), row("mine", 5, None).replace("cut", "failed")):
            self.assertIn("recommends none", self.page(self.results(line)))


class Text(Render):
    def test_a_table_for_a_paper_has_one_unit(self):
        lines = *SWEEP, row("[my_q|&", 10, 13.547, spread=0), row("list", 10**6, None)
        tables = self.drawn(self.results(*lines), "--tables=TeX,md") / "tables"
        tex, md = (re.sub(" +", " ", (tables / it).read_text()) for it in ("churn.tex", "churn.md"))
        self.assertIn(r"engine (ns) & 10 & 1k & 100k & 1M \\", tex)
        self.assertIn(r"list & 10 ±5\% & 500 ±5\% & 50,000 ±5\% & timed out \\", tex)
        self.assertIn(r" {}[my\_q\textbar{}\& & 13.5 ±0\% & – &", tex)
        self.assertIn(r"| \[my\_q\|\& | 13.5 ±0% | – |", md)
        self.assertIn("list, timed out at 1M", md)

    def test_the_terminal_says_what_the_page_does(self):
        page = html.unescape(re.sub("<[^>]*>", "", self.page(self.results(*SWEEP))))
        *said, _, _, last = self.said.splitlines()
        self.assertRegex(last, "^Report: .*report.html$")
        self.assertGreater(len(said), 3)
        for line in said:
            self.assertIn(line.removeprefix("- "), page)

    def test_names_stay_text(self):
        names = ["`touch x`<b>&'\\", "a\\'@x #%s $1 {_^}", "=1+1", 'q:M=\\n"; 5', "<script>"]
        quoted = ['"' + name.replace('"', '""') + '"' for name in [*names, "a]]>b"]]
        for sizes in ([1], [1, 100]):
            lines = [row(name, n, 5 + i) for i, name in enumerate(quoted) for n in sizes]
            folder = self.results(*lines)
            (folder / "machine.json").write_text('{"cpu": "<script>"}')
            out = self.drawn(folder)
            subprocess.run(["gnuplot", "churn.gp"], cwd=out, check=True)
            for name in names:
                self.assertIn(name, words_in(out / "churn.svg"))
            self.assertIn("'=1+1", [each["engine"] for each in data_of(out / "churn.csv")])
            self.assertNotRegex((out / "report.html").read_text(encoding="utf-8"), "<b>&'|<script>")
        self.assertEqual(list(self.scratch.rglob("x")), [])


class BadInput(Render):
    def refused(self, cause, *arguments):
        with self.assertRaisesRegex(Problem, cause):
            self.drawn(*arguments)

    def test_a_bad_folder_is_named(self):
        folder = self.results(row("heap", 1, 2), row("heap", "many", 2))
        self.refused("line 3: timers is 'many'", folder)
        self.refused("not a results folder", self.new_path())

    def test_a_bad_option_is_named(self):
        folder = self.results(*SWEEP, row("libuv", 1, 5, "life"))
        for cause, *arguments in (
            ("'gif' is not one of svg, png, pdf", "--format=gif"),
            ("--tables: 'doc' is not one of tex, md", "--tables=doc"),
            ("--tables takes one folder", folder, "--tables=md"),
            ("--engines: the results have no 'tree', only list, heap", "--engines=tree"),
            ("none of those engines ran", "--engines=heap", "--workloads=life"),
            ("at most 8 folders", *[folder] * 8),
            ("'3.3' is not a length .* with its unit", "--width=3.3"),
            ("'1cm' is not a length from 2.5in", "--width=1cm"),
        ):
            with self.subTest(cause):
                self.refused(cause, folder, *arguments)

    def test_a_write_that_fails_is_one_line_and_keeps_the_old_files(self):
        def allow_only_small_files():
            resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096))

        folder = self.results(*SWEEP)
        self.succeeds("plots/render", folder)
        before = {path: path.read_bytes() for path in folder.rglob("*.*")}
        cause = "cannot write .*svg: File too large"
        done = self.refuses(cause, "plots/render", folder, preexec_fn=allow_only_small_files)
        self.assertEqual(len(done.stderr.splitlines()), 1)
        self.assertTrue({path: path.read_bytes() for path in folder.rglob("*.*")} == before)


if __name__ == "__main__":
    unittest.main()
