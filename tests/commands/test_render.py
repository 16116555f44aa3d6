"""plots/render, on results whose right reading is known."""

import re
import shutil
import unittest
from xml.etree import ElementTree

from support import HEADER, ROOT, CommandTest, row

SWEEP = [
    *(row("list", n, cost) for n, cost in ((10, 10), (1000, 500), (100000, 50000))),
    *(row("heap", n, cost) for n, cost in ((10, 11), (1000, 20), (100000, 25))),
    *(row("wheel", n, cost) for n, cost in ((10, 11), (1000, 21), (100000, 100))),
    *(row("libev", n, cost) for n, cost in ((10, 5), (1000, 30), (100000, 75))),
]


class Render(CommandTest):
    def report(self, folder):
        """The page's words."""
        self.succeeds("plots/render", folder)
        page = (folder / "report.html").read_text(encoding="utf-8")
        return " ".join(re.sub(r"<[^>]*>", " ", page).split())

    def words_in(self, folder, name):
        return " ".join(ElementTree.parse(folder / "plots" / name).getroot().itertext())

    def test_findings_come_from_the_data(self):
        report = self.report(self.results(*SWEEP))
        self.assertIn("churn 100k heap 25 ns 2,000× better 3× better: libev from 1k", report)
        self.assertIn("With 100k timers: -DAE_TIMER=heap", report)
        self.assertIn("With 1k timers: heap or wheel No clear winner", report)
        self.assertIn("10 (libev, 2×)", report)

    def test_a_win_needs_the_ratio_the_quartiles_and_the_repetitions(self):
        for wheel in (
            row("wheel", 10, 129, spread=0.01),
            row("wheel", 10, 200, spread=0.6),
            row("wheel", 10, 200, repetitions=1),
        ):
            report = self.report(self.results(row("heap", 10, 100), wheel))
            self.assertIn("churn 10 no clear winner heap, wheel", report)
        report = self.report(self.results(row("heap", 10, 100), row("wheel", 10, 130)))
        self.assertIn("churn 10 heap 100 ns", report)

    def test_cut_cases_are_shown(self):
        folder = self.results(*SWEEP, row("list", 10**6, None), row("heap", 10**6, 40))
        self.assertIn("2,000× better at 100k, then cut", self.report(folder))
        self.assertIn("Cut as too slow: list at 1M", self.words_in(folder, "churn.svg"))

    def test_partial_results(self):
        for lines in [row("libuv", 5, 9)], [row("list", 5, None)], [row("heap", 1, 2, "novel")]:
            self.assertIn(lines[0].split(",")[1], self.report(self.results(*lines)))

    def test_the_published_run_opens_whole(self):
        folder = self.new_path()
        shutil.copytree(ROOT / "docs" / "results", folder, ignore=shutil.ignore_patterns("plots"))
        self.succeeds("plots/render", folder)
        drawn = {path.name for path in (folder / "plots").iterdir()}
        shown = {path.name for path in (ROOT / "docs" / "results" / "plots").iterdir()}
        self.assertLessEqual(shown | {"winners.svg", "pass-parts.svg"}, drawn)
        page = (folder / "report.html").read_text(encoding="utf-8")
        self.assertEqual(set(re.findall(r'(?:src|href)="(data|#|.)', page)), {"data", "#"})

    def test_text_stays_text(self):
        name = "`touch x`<b>&'"
        folder = self.results(row(name, 1, 5), row("heap", 1, 9))
        (folder / "machine.json").write_text('{"cpu": "<script>"}')
        self.succeeds("plots/render", folder)
        self.assertIn(name, self.words_in(folder, "churn.svg"))
        self.assertEqual(list(self.scratch.rglob("x")), [])
        self.assertNotRegex((folder / "report.html").read_text(encoding="utf-8"), "<b>|<script>")

    def test_the_way_it_was_saved_changes_nothing(self):
        def saved(line):
            return ", ".join(f'"{cell}"' for cell in ["x", *reversed(line.split(","))]) + "\r\n,,"

        folder = self.results(*map(saved, SWEEP), header="\ufeff\n" + saved(HEADER.upper()))
        self.assertEqual(self.report(folder), self.report(self.results(*SWEEP)))

    def test_a_bad_file_is_refused_with_its_line(self):
        good = row("heap", 1, 2)
        for cause, header, line in (
            ("line 1: the header has no column median", HEADER.replace("median", "mean"), good),
            ("line 1: the separator", HEADER.replace(",", ";"), good),
            ("line 1: .*title", "Results\n" + HEADER, good),
            ("line 3: timers is 'many'", HEADER, row("heap", "many", 2)),
            ("line 3: median is 'nan'", HEADER, row("heap", 2, float("nan"))),
            ("line 3: status is ''", HEADER, "churn,heap,1"),
            ("line 3: the median is not between", HEADER, row("heap", 2, 5, spread=-0.1)),
            ("line 3: an earlier row", HEADER, good),
        ):
            with self.subTest(cause):
                self.refuses(cause, "plots/render", self.results(good, line, header=header))
        self.refuses("has no results", "plots/render", self.results())
        self.refuses("not a results folder", "plots/render", "absent")


if __name__ == "__main__":
    unittest.main()
