"""How a pair is judged, on simulated rounds whose truth is known."""

import math
import random
import unittest
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from driver import summary
from driver.engines import Engine
from driver.measure import Outcome, Runner, interleave, row_of
from driver.options import parse_options
from driver.plan import Entry, Group, plan
from driver.ranking import Verdict, judge, judge_across_runs
from driver.results import Setting, read_rows
from runs import sweeps_of

KEYS = "cost[ns]", "throughput[req/s]"


def row(engine, rounds, key="cost[ns]", status="ok", reason=""):
    entry = Entry(Engine(engine, "queue"), engine, "on", len(rounds))
    outcome = Outcome(entry, [{key: value} for value in rounds], status, reason)
    return row_of(Group(Setting("insert", "cost", "uniform", timers=1000), ()), outcome, key)


class NoisyMachine(Runner):
    """Whole rounds drift by 30%, each turn varies by 15%, and 1 turn in 30 takes twice as long."""

    def __init__(self, folder, costs, chance):
        super().__init__(folder, 1)
        self.costs, self.chance = costs, chance

    def messages(self, group, first_round):
        for _ in range(group.entries[0].rounds):
            drift = self.chance.lognormvariate(0, 0.3)
            for entry in group.entries:
                name = {"label": entry.label, "tuning": entry.tuning, "calls": group.calls(entry)}
                yield name | self.turn(entry, group.setting.timers, drift)

    def turn(self, entry, timers, drift):
        cost = self.costs[entry.engine.name]
        cost = cost(timers) if callable(cost) else cost
        if isinstance(cost, str):
            return dict(zip(["status", "cause"], cost.split(": ")))
        noise = self.chance.lognormvariate(0, 0.15) * (1 + (self.chance.random() < 1 / 30))
        return {"status": "ok", "figures": dict.fromkeys(KEYS, cost * drift * noise)}


def runs_of(line, costs, runs=1):
    """Yields the rows of each run's headline. In place of a cost may stand "status: cause"."""
    groups, _ = plan(parse_options([*line.split(), "--engines", ",".join(costs)]))
    chance = random.Random(1)
    with TemporaryDirectory() as folder:
        for _ in range(runs):
            run = NoisyMachine(Path(folder), costs, chance)
            for group in interleave(groups):
                run.measure(group)
            yield [row for row in read_rows(Path(folder)) if row.metric == "cost"]


def verdicts_of_quick_runs(factor, runs, line="--workloads insert --sizes 1k"):
    costs = {"heap": 100, "wheel": 100 * factor}
    return Counter(judge(*rows).verdict for rows in runs_of(line, costs, runs))


class Judging(unittest.TestCase):
    def verdict(self, a, b, **how):
        return judge(row("heap", a, **how), row("wheel", b, **how)).verdict

    def test_a_factor_of_one_and_a_half_comes_out_clear(self):
        verdicts = verdicts_of_quick_runs(1.5, 100)
        self.assertGreaterEqual(verdicts[Verdict.AHEAD], 98, verdicts)
        self.assertEqual(verdicts[Verdict.BEHIND] + verdicts[Verdict.LEVEL], 0)

    def test_an_engine_does_not_beat_its_equal(self):
        verdicts = verdicts_of_quick_runs(1, 200)
        self.assertLessEqual(verdicts[Verdict.AHEAD] + verdicts[Verdict.BEHIND], 2, verdicts)

    def test_a_drift_that_hits_both_engines_cancels(self):
        drift = [100, 300, 150, 400, 200]
        verdict, *ratios = judge(row("heap", drift), row("wheel", [1.5 * v for v in drift]))
        self.assertEqual((verdict, [round(r, 6) for r in ratios]), (Verdict.AHEAD, [1.5] * 3))

    def test_the_interval_is_students(self):
        logs = [0.3, 0.4, 0.5]  # t is 9.925 with 2 degrees of freedom
        found = judge(row("heap", [1e6] * 3), row("wheel", [1e6 * math.exp(v) for v in logs]))
        self.assertAlmostEqual(math.log(found.high), 0.4 + 9.925 * 0.1 / math.sqrt(3), 3)

    def test_level_needs_a_narrow_interval(self):
        self.assertEqual(self.verdict([100] * 5, [99, 101, 100, 102, 98]), Verdict.LEVEL)
        self.assertEqual(self.verdict([100] * 5, [70, 140, 100, 120, 85]), Verdict.UNDECIDED)
        self.assertEqual(self.verdict([100] * 5, [103] * 5), Verdict.LEVEL)
        self.assertEqual(self.verdict([100] * 2, [100] * 2), Verdict.UNDECIDED)

    def test_one_spoilt_round_hides_nothing(self):
        self.assertEqual(
            self.verdict([100] * 6 + [900], [150, 152, 148] * 2 + [150]), Verdict.AHEAD
        )

    def test_a_gulf_is_clear_even_in_three_wild_rounds(self):
        self.assertEqual(self.verdict([1, 90, 30], [400, 900, 500]), Verdict.AHEAD)
        self.assertEqual(self.verdict([1, 90, 30], [300, 900, 500]), Verdict.UNDECIDED)

    def test_the_direction_follows_the_metric(self):
        self.assertEqual(self.verdict([1] * 3, [2] * 3, key="throughput[1/s]"), Verdict.BEHIND)
        early = [-400, -410, -390]
        self.assertEqual(self.verdict([50, 51, 52], early, key="lateness_p50[us]"), Verdict.AHEAD)

    def test_counts_need_no_rounds(self):
        self.assertEqual(self.verdict([100], [110], key="instructions[count]"), Verdict.AHEAD)
        self.assertEqual(self.verdict([100], [101], key="instructions[count]"), Verdict.LEVEL)
        self.assertEqual(self.verdict([0], [0.004], key="cache_misses[count]"), Verdict.LEVEL)

    def test_too_slow_loses_but_a_lack_of_memory_does_not(self):
        for reason, verdict in ("operation", Verdict.AHEAD), ("memory", Verdict.NOT_COMPARABLE):
            cut = row("list", [], status="cut", reason=reason)
            self.assertEqual(judge(row("heap", [1] * 3), cut).verdict, verdict)

    def test_two_runs_differ_only_by_a_large_factor(self):
        before = row("heap", [100, 101, 99, 100, 102])
        for factor, verdict in (1, Verdict.LEVEL), (1.2, Verdict.UNDECIDED), (1.4, Verdict.BEHIND):
            after = row("heap", [factor * value for value in reversed(before.rounds)])
            self.assertEqual(judge_across_runs(after, before).verdict, verdict)

    def test_the_sizes_of_capacity_take_turns_and_one_that_times_out_spoils_no_smaller_one(self):
        sizes = []

        def heap(timers):
            sizes.append(timers)
            return 10

        costs = {"heap": heap, "list": lambda timers: 9 if timers == 1 else "timed-out: operation"}
        line = "--workloads capacity --distributions waiting --sizes 1,2,1M --repetitions 4"
        (rows,) = runs_of(line, costs)
        self.assertEqual(sizes, [1, 2, *[10**6] * 3, 1, 2, 1, 2, 1, 2, 10**6])
        found = [(row.engine, row.timers, row.repetitions) for row in rows]
        self.assertEqual(found, [("list", 1, 4), *(("heap", size, 4) for size in (1, 2, 10**6))])

    def test_a_busy_machine_is_not_a_slow_engine(self):
        costs = {"list": "timed-out: operation", "heap": "timed-out: busy", "wheel": 10}
        ((*_, slow, busy, wheel),) = runs_of("--workloads hold --sizes 1,2", costs)
        self.assertEqual((slow.status, judge(wheel, slow).verdict), ("skipped", Verdict.AHEAD))
        self.assertEqual((busy.status, busy.why), ("cut", "the machine was too busy"))
        self.assertEqual(judge(wheel, busy).verdict, Verdict.NOT_COMPARABLE)

    def test_an_engine_that_is_wrong_only_when_large_keeps_no_figure(self):
        for status in "wrong", "failed":
            costs = {"heap": lambda timers: f"{status}: it lost one" if timers == 2 else 1}
            (rows,) = runs_of("--workloads hold --sizes 1,2,3 --copies", costs | {"wheel": 10})
            broken = [row for row in rows if row.engine.startswith("heap")]
            outcomes = [(row.status, row.why, row.rounds) for row in broken]
            self.assertEqual(outcomes, [(status, "in hold with 2 timers, it lost one", ())] * 6)
            self.assertEqual(sum(row.ok for row in rows), 6)
            self.assertEqual(judge(rows[2], broken[0]).verdict, Verdict.NOT_COMPARABLE)
            self.assertNotIn("heap", "".join(summary.tables(rows)))

    def test_a_trace_or_a_mix_gets_rounds_while_the_answer_is_open(self):
        for line in "--trace x", "--mix push:1s":
            exact = verdicts_of_quick_runs(1.62, 40, f"{line} --repetitions 3")
            self.assertGreater(exact[Verdict.UNDECIDED], 20)
            self.assertGreaterEqual(verdicts_of_quick_runs(1.62, 40, line)[Verdict.AHEAD], 39)
        (rows,) = runs_of("--trace x", {"list": 9000, "heap": 101, "wheel": 100})
        self.assertEqual([row.repetitions > 3 for row in rows], [False, True, True])

    def test_the_headline_is_the_usual_load(self):
        (rows,) = runs_of("--preset full --workloads steady", {"wheel": 10})
        found = [(row.distribution, row.active, row.timers) for row in sweeps_of(rows)[0]]
        self.assertEqual({*found}, {("idle", 20, 10**power) for power in (3, 4, 5, 6)})

    def test_the_table_marks_only_engines_that_are_shown_to_be_level(self):
        table = summary.sweep_table(
            [
                row("list", [3e5, 3e5, 3e5]),
                row("sorted", [], status="cut", reason="set-up"),
                row("wheel", [10, 10.1, 9.9, 10, 10]),
                row("hashed", [10.1, 10, 10, 10.1, 10.2]),
                row("heap", [20, 21, 19, 20, 20]),
                row("rbtree", [8, 19, 11, 16, 9]),
            ]
        )
        self.assertEqual(
            [" ".join(line.split()) for line in table.splitlines()[3:]],
            [
                "wheel *10",
                "hashed *10.1 level",
                "rbtree 11 undecided",
                "heap 20 2x behind",
                "list 300,000 over 100x behind",
                "sorted timed out at 1k creating the timers beforehand was too slow",
            ],
        )

    def test_the_table_gives_a_wide_gap_even_if_it_is_undecided(self):
        table = summary.sweep_table([row("heap", [10, 30, 20]), row("wheel", [90, 35, 60])])
        self.assertRegex(table, "wheel +60 +3x, but undecided")

    def test_the_table_ranks_no_server_that_was_waiting_for_its_client(self):
        rows = []
        for name, cost, busy in ("heap", 10, 60), ("wheel", 20, 99), ("list", 90, 99):
            rows += row(name, [cost] * 3), row(name, [busy] * 3, key="busy[%]")
        table, legend = summary.tables(rows)
        lines = [" ".join(line.split()) for line in table.splitlines()[3:]]
        self.assertEqual(lines, ["wheel *20", "list 90 4.5x behind", "heap (10)"])
        self.assertIn("under 90% busy", legend)


if __name__ == "__main__":
    unittest.main()
