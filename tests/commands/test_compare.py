"""bench/compare"""

import os
import unittest

from support import FORMAT_1, FORMAT_2, FORMAT_3, HEADER, CommandTest, row, rows_in


class Compare(CommandTest):
    def test_only_changes_beyond_the_noise_are_listed(self):
        a = self.results(*(row("heap", n, 100) for n in (1, 2, 3, 4, 5, 6)))
        b = self.results(
            row("heap", 1, 200),
            row("heap", 2, 25),
            row("heap", 3, 120),
            row("heap", 4, 200, spread=0.6),
            row("heap", 5, None),
            row("heap", 7, 100),
        )
        (a / "machine.json").write_text('{"cpu": "one"}')
        (b / "machine.json").write_text('{"cpu": "other"}')
        output = " ".join(self.succeeds("bench/compare", a, b).split())
        for expected in (
            "differ in cpu",
            "1 100 200 2x worse",
            "2 100 25 4x better",
            "5 100 timed out now timed out",
            "3 of 5 shared figures changed",
            "1 figures are only in A, and 1 only in B",
        ):
            self.assertIn(expected, output)

    def test_more_throughput_is_better(self):
        line = "server,heap,10,10,fixed,throughput,req/cpu-s,{0},{0},{0},5,ok"
        a, b = self.results(line.format(100)), self.results(line.format(200))
        self.assertIn("2x better", self.succeeds("bench/compare", a, b))

    def test_earlier_formats_compare_and_are_said_to_differ_in_method(self):
        new = self.results(
            "insert,heap,1000,1000,uniform,cost,ns,9e3,8e3,9e3,3,ok,20,on,8e3 9e3 9e3,",
            "churn,heap,1000,0,uniform,cost,ns,9e3,8e3,9e3,3,ok,0,on,8e3 9e3 9e3,",
            header=HEADER + ",active,tuning,rounds,cause",
        )
        for format, folder in enumerate([FORMAT_1, FORMAT_2, FORMAT_3], 1):
            output = self.succeeds("bench/compare", folder, new)
            self.assertRegex(output, r"churn +heap .*x worse")
            self.assertRegex(output, r"insert +heap" + r" \(untuned\) to heap" * (format > 1))
            self.assertIn(f"differ in method: A has format {format}, and B format 4", output)

    def test_a_run_is_the_same_as_itself(self):
        output = self.succeeds("bench/compare", FORMAT_3, FORMAT_3)
        self.assertRegex(output, f"^0 of {len(rows_in(FORMAT_3))} shared figures changed")
        self.assertNotIn("differ", output)

    def test_runs_with_rounds_can_be_shown_level(self):
        line = "churn,heap,{0},0,uniform,cost,ns,{1}0,{1}0,{1}1,5,ok,{1}0 {1}1 {1}0 {1}1 {1}0"
        a, b = (
            self.results(line.format(1, 10), line.format(2, tens), header=HEADER + ",rounds")
            for tens in (10, 20)
        )
        output = self.succeeds("bench/compare", a, b)
        self.assertRegex(output, r"(?s) 2x worse.*1 of 2 shared.*1 are shown to be level")

    def test_a_locale_without_the_letters_of_a_name(self):
        a, b = (self.results(row("é", 1, median)) for median in (100, 200))
        plain = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0"}
        self.assertRegex(self.succeeds("bench/compare", a, b, env=plain), r"churn +\? .*2x worse")

    def test_runs_that_cannot_be_compared(self):
        a = self.results(row("heap", 1, 1))
        self.refuses("no figure in common", "bench/compare", a, self.results(row("list", 1, 1)))
        self.refuses("line 2: timers", "bench/compare", a, self.results(row("heap", "x", 1)))
        self.refuses("required", "bench/compare", a)


if __name__ == "__main__":
    unittest.main()
