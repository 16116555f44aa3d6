"""What a report says: the answer on capacity, the advice and the losses, against its figures."""

import math
import re
import tempfile
import unittest
from dataclasses import replace
from pathlib import Path

import study
from driver.engines import OUR_QUEUES
from driver.ranking import Verdict, judge
from driver.results import write_json
from report import Report
from runs import read_runs
from study import calm, measured, served

ROOT = Path(__file__).resolve().parents[2]
MIX = {"mix": "push:1s", "distribution": "mix", "rate": 200_000, "active": 20}


def report_on(rows, trace=None, **machine):
    with tempfile.TemporaryDirectory() as scratch:
        folder = study.save(Path(scratch) / "run", rows, **machine)
        write_json(folder / "trace.json", trace or {})
        return Report(read_runs([folder], [], [])[0], everything=False)


def sweep(**thousands):
    """Of capacity, from each engine's thousands of requests a second at each of the sizes."""
    sizes = thousands.pop("sizes", (1, 100, 300, 1000, 3000, 10_000, 100_000))
    for engine, rates in thousands.items():
        for timers, rate in zip(sizes, rates):
            yield served(engine, timers, calm(1000 * rate) if rate else [])


def answer_to(rows):
    return report_on(rows).answer[0]


def steady(timers=1000, more={}, **costs):
    return [measured("steady", name, timers, calm(it), **more) for name, it in costs.items()]


class Capacity(unittest.TestCase):
    def test_a_machine_that_drifts_between_sizes(self):
        rows = sweep(
            list=(202, 203, 167, 162, 77, 29, 11),
            heap=(199, 202, 184, 201, 152, 144, 173),
            wheel=(204, 198, 186, 200, 150, 163, 175),
        )
        first = report_on(rows).in_words().partition("\n\n")[0]
        self.assertIn(
            "loses a tenth of its throughput from 300 timers, and half from 3,000.", first
        )
        self.assertIn("At 100,000 timers the best queue, wheel, serves 16 times", first)
        self.assertIn("(175,000 a second against 11,000)", first)

    def test_a_dip_is_not_the_answer(self):
        rows = sweep(list=(200, 80, 199, 160, 120, 60, 10), wheel=[200] * 7)
        self.assertIn("from 1,000 timers, and half from 10,000.", answer_to(rows))

    def test_nor_is_a_dip_in_some_rounds_of_the_last_size(self):
        rows = [served("wheel", 3, [200, 200, 200]), served("list", 3, [160, 170, 201])]
        self.assertIn(
            "no lasting loss of a tenth of its throughput up to 3 timers", answer_to(rows)
        )

    def test_a_loss_is_judged_round_by_round(self):
        rows = [served("wheel", 10, [100, 200, 190]), served("list", 10, [85, 175, 170])]
        self.assertIn("a tenth of its throughput from 10 timers, but not half", answer_to(rows))
        rows = [served("wheel", 10, [100, 200, 200]), served("list", 10, [99, 100, 199])]
        self.assertIn("no lasting loss", answer_to(rows))

    def test_and_the_figure_shows_it_even_where_the_medians_are_equal(self):
        rows = [served("wheel", 10, [100, 150, 200]), served("list", 10, [85, 150, 170])]
        report = report_on([*rows, *sweep(sizes=[1000], list=[80], wheel=[100])])
        self.assertIn("a tenth of its throughput from 10 timers", report.answer[0])
        self.assertAlmostEqual(report.figures[0].panels[0].series[0].points[0][1], 85)

    def test_the_luckiest_of_many_noisy_queues_is_not_the_yardstick(self):
        """The true loss is 1% at 30 timers, 7% at 100, 18% at 300 and 42% at 1,000."""
        for seed in range(8):
            rows = study.capacity(OUR_QUEUES[:1] + OUR_QUEUES[2:], noise=0.1, seed=seed)
            rows = (row for row in rows if row.distribution == "replace")
            self.assertRegex(answer_to(rows), "from (100|300|1,000) timers, and half from [13],000")

    def test_a_queue_that_is_clearly_best_at_one_size_is_the_yardstick_there(self):
        rows = sweep(sizes=(10, 100_000), list=(100, 10), heap=(200, 90), wheel=(100, 100))
        self.assertIn("half of its throughput or more from 10 timers", answer_to(rows))

    def test_a_tie_for_the_best_queue_goes_to_the_default_as_in_the_advice(self):
        for heap, best in (103, "wheel"), (107, "heap"):
            rows = sweep(sizes=[100_000], list=[10], wheel=[100], heap=[heap])
            self.assertIn(f"the best queue, {best},", answer_to(rows))

    def test_a_list_that_timed_out_has_lost_all(self):
        said = answer_to(sweep(sizes=(1000, 100_000), list=(150, 0), wheel=(200, 200)))
        self.assertIn(
            "and half from 100,000. At 1,000 timers the best queue, wheel, serves 1.3", said
        )

    def test_each_number_of_connections_has_its_answer(self):
        rows = list(sweep(sizes=[1000], list=[10], wheel=[100]))
        usual, other = report_on([replace(it, sockets=8) for it in rows] + rows).answer
        self.assertNotIn("connections", usual)
        self.assertIn("with 8 connections", other)

    def test_a_peer_is_no_queue(self):
        rows = sweep(sizes=[100_000], list=[10], wheel=[100], libev=[300])
        self.assertIn("wheel, serves 10 times", answer_to(rows))
        self.assertIn("does not say", answer_to(sweep(sizes=[100_000], list=[10], libev=[300])))

    def test_a_server_that_waited_for_its_client_gives_no_answer(self):
        rows = list(sweep(sizes=[100_000], list=[10], wheel=[100]))
        rows += [replace(served(it, 100_000, calm(60)), metric="busy") for it in ("list", "wheel")]
        said = report_on(rows).in_words()
        self.assertRegex(said, "(?s)does not say.* under 90% busy.* recommends none")

    def test_the_first_figure_shows_the_answer(self):
        first, second, *_ = (it for it in report_on(study.whole()).figures if it.leads)
        self.assertEqual((first.name, second.name), ("capacity", "operations"))
        self.assertIn("from 300 timers, and half from 3,000", first.title)
        self.assertEqual([mark.end[0] for mark in first.panels[0].marks], [300, 3000, 100_000])

    def test_the_machines_drift_has_no_part_in_the_first_figure(self):
        rows = sweep(sizes=(1, 1000, 100_000), wheel=(200, 150, 200), list=(200, 120, 20))
        drawn = {
            figure.name: [[round(at[1]) for at in it.points] for it in figure.panels[0].series]
            for figure in report_on(rows).figures
        }
        self.assertEqual(drawn["capacity"], [[100, 80, 10], [100, 100, 100]])
        self.assertEqual(drawn["capacity-throughput"][1], [200_000, 150_000, 200_000])


class Advice(unittest.TestCase):
    def test_it_names_the_queue_that_is_lowest_in_the_figure(self):
        for more in ({}, MIX):
            for best in ("heap", "wheel", "rbtree"):
                costs = {"heap": 39.4, "wheel": 39.4, "rbtree": 39.4, "libev": 5} | {best: 20}
                said = report_on(steady(more=more, **costs)).said
                self.assertRegex(said.verdict, rf"^Use -DAE_TIMER={best}\b")
                self.assertRegex(
                    said.reasons[1], rf"^Compared with {best}, \w+ is 2.0 times as slow"
                )
                self.assertNotIn("libev", said.reasons[1])

    def test_the_default_stays_only_in_a_tie(self):
        self.assertEqual(report_on(steady(heap=97, wheel=100)).said.queue, "wheel")
        self.assertEqual(report_on(steady(heap=93, wheel=100)).said.queue, "heap")

    def test_a_queue_does_not_win_by_missing_the_large_sizes(self):
        rows = steady(100, sorted=10, wheel=50) + steady(100_000, wheel=90)
        self.assertRegex(report_on(rows).in_words(), "(?s)=wheel.* that ran at the largest sizes")
        self.assertIn("smaller ones, sorted is at least as fast", report_on(rows).in_words())
        rows.append(measured("steady", "sorted", 100_000, []))
        self.assertEqual(report_on(rows).said.queue, "wheel")

    def test_nor_does_it_lose_by_a_point_that_the_machine_spoiled(self):
        rows = list(sweep(sizes=(10, 1000), heap=(100, 100), wheel=(200, 50)))
        rows.append(replace(served("wheel", 1000, calm(40)), metric="busy"))
        self.assertEqual(report_on(rows).said.queue, "wheel")

    def test_a_lead_in_noisy_rounds_is_called_unclear(self):
        rows = [measured("steady", "heap", 10, [20, 90, 50]), *steady(10, wheel=70)]
        self.assertIn("the rounds show no clear difference", report_on(rows).in_words())
        self.assertNotIn("no clear", report_on(steady(heap=50, wheel=70)).in_words())

    def test_one_operation_alone_recommends_nothing(self):
        rows = [measured("insert", it, 10, calm(ns)) for it, ns in (("list", 9), ("wheel", 30))]
        self.assertRegex(
            report_on(rows).in_words(), "(?s)^On insert, list comes first.* run steady"
        )

    def test_a_smoke_run_gives_none(self):
        report = report_on(study.whole(), preset="smoke")
        self.assertEqual((report.said.queue, report.losses), ("", []))
        self.assertNotRegex(report.in_words(), "wheel|heap|loses")
        self.assertEqual([it.marks for it in report.figures[0].panels], [(), ()])

    def test_variants_and_added_structures(self):
        rows = steady(**{"wheel": 50, "heap:ARITY=2": 25, "mine": 100})
        rows.append(measured("steady", "theirs", 1000, calm(5), kind="class"))
        said = report_on(rows).in_words()
        self.assertIn("Use -DAE_TIMER=heap, compiled with -DARITY=2.", said)
        self.assertRegex(said, "(?s)mine is 4.0 times as slow.* theirs is 5.0 times as fast")
        self.assertIn("Use mine: give its folder", report_on(steady(wheel=50, mine=9)).in_words())
        for name, verdict in (
            ("mine:N=2", "Use mine, compiled with -DN=2: give its folder"),
            ("heap:mine", "Use heap:mine: give its folder"),
        ):
            self.assertIn(verdict, report_on(steady(**{"wheel": 50, name: 9})).said.verdict)

    def test_a_broken_engine_has_its_cause_and_no_rank(self):
        for status in ("wrong", "failed"):
            broken = measured("life", "mine", 9, [], status=status, cause="it lost 92%", reason="")
            report = report_on([*steady(mine=1, wheel=50, heap=80), broken])
            self.assertEqual(report.said.queue, "wheel")
            (line,) = (it for it in report.in_words().splitlines() if "mine" in it)
            self.assertRegex(line, f"{status}.* not drawn or ranked: it lost 92%")
            self.assertNotIn("mine", [it.name for it in report.figures[0].panels[0].series])

    def test_a_mix_and_a_trace_have_shares_of_a_core(self):
        said = report_on(steady(more=MIX, fifo=50, libev=400, wheel=200)).in_words()
        self.assertRegex(said, "At 200,000 requests a second .*: fifo 1%, wheel 4%, libev 8%")
        self.assertNotIn("will do", said)

        costs = {"list": 3000, "sorted": 50, "wheel": 100}
        rows = [measured("trace", name, 150, calm(cost)) for name, cost in costs.items()]
        shape = dict.fromkeys(("created", "moved", "cancelled", "ignored", "fired", "peak"), 150)
        shape |= {"rows": 1000, "span_ns": 10**9, "cut_off": True}
        said = report_on(rows, shape | {"peak_by_period": [9], "arms_by_digits": [5]}).in_words()
        for words in (
            "will do",
            "sorted is the fastest",
            "list 0.3%",
            "an insert scans",
            "cut off",
        ):
            self.assertIn(words, said)


class Losses(unittest.TestCase):
    def test_those_of_the_simulated_study(self):
        losses = report_on(study.whole()).losses
        said = {it.place: it.words.partition(" (")[0] for it in losses}
        self.assertEqual(len(said), len(losses))
        self.assertEqual(said["insert"], "heap at 16 to 1k; libev at 16 to 1M timers")
        self.assertEqual(said["insert, few"], "libuv at 10k timers")
        self.assertEqual(said["steady, idle"], "heap at 1k; libev-list at 1k to 1M connections")
        self.assertRegex(said["steady, cancel, calls in ms"], "^libev and libev-list at 1k to 1M")
        self.assertFalse([it for it in said if it.startswith(("capacity", "life", "memory"))])

    def test_a_wide_gap_in_noisy_rounds_is_listed_apart(self):
        for rounds, is_listed in ([10, 30, 60], True), ([10, 50, 90], False):
            report = report_on([*steady(wheel=70), measured("steady", "libev", 1000, rounds)])
            self.assertEqual(report.losses, [])
            self.assertEqual("sure:\n- steady, idle: libev at 1k" in report.in_words(), is_listed)

    def test_a_busy_machine_is_no_loss_but_a_timeout_is(self):
        rows = steady(10, wheel=1, heap=1e6) + steady(heap=9)
        for reason, count in (("busy", 0), ("operation", 1)):
            report = report_on([*rows, measured("steady", "wheel", 1000, [], reason=reason)])
            self.assertEqual((report.said.queue, len(report.losses)), ("wheel", count))

    def test_they_are_what_the_figures_of_real_runs_show(self):
        """The winners are worked out again from results.csv, so none is missing or invented."""
        for folder in (ROOT / "docs" / "results", *sorted(ROOT.glob("tests/fixtures/format-*"))):
            run = read_runs([folder], [], [])[0]
            report = Report(run, everything=False)
            queue = report.said.queue
            for figure in (it for it in report.figures if it.leads and queue):
                expected = set()
                for setting in {row.setting for row in figure.rows}:
                    rows = run.engines(setting)
                    for name in rows if queue in rows else ():
                        is_ahead = judge(rows[name], rows[queue]).verdict == Verdict.AHEAD
                        if is_ahead and [*rows].index(name) < [*rows].index(queue):
                            expected.add((setting.workload, name))
                listed = {
                    (loss.place.partition(",")[0], word)
                    for loss in report.losses
                    for word in re.findall(r"[\w-]+", loss.words.partition(" (")[0])
                    if loss.figure is figure and any(word == row.engine for row in run.rows)
                }
                self.assertEqual(listed, expected, f"{folder}: {figure.name}")

    def test_the_ratio_in_the_advice_is_that_of_the_drawn_points(self):
        report = report_on(study.whole())
        (figure,) = (it for it in report.figures if it.name == "steady")
        heights = {name: [] for name in ("heap", "wheel")}
        for series in (it for panel in figure.panels for it in panel.series if it.name in heights):
            heights[series.name] += [median for _, median, _, _ in series.points]
        ratio = (math.prod(heights["heap"]) / math.prod(heights["wheel"])) ** (1 / 8)
        self.assertIn(f"{ratio:.1f} times as slow on a server's timeouts", report.said.reasons[1])


if __name__ == "__main__":
    unittest.main()
