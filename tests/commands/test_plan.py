"""From bench/run's options to what it will measure. Nothing is built or run."""

import re
import unittest

from driver import words
from driver.catalogue import REPLACED, WORKLOADS
from driver.command import Problem
from driver.engines import CLASSES, OUR_QUEUES, PEERS, RECIPES
from driver.harness import request_for
from driver.metrics import metric
from driver.options import parse_options
from driver.plan import plan as make_plan
from driver.results import read_rows
from driver.workload import PRESETS
from support import FORMAT_1, FORMAT_2, FORMAT_3, ROOT

SWEPT = [name for name in WORKLOADS if name != "trace"]


def plan(line):
    groups, notes = make_plan(parse_options(line.split()))
    return groups, "\n".join(notes)


def each(line, *names):
    """The values that these fields of a setting take."""
    return {tuple(getattr(group.setting, name) for name in names) for group in plan(line)[0]}


def engines_in(group):
    return {entry.label for entry in group.entries}


class Options(unittest.TestCase):
    def test_a_load_of_ones_own_replaces_the_presets(self):
        line = (
            "--workloads insert,delete,nearest --sizes 5000 --sockets 5000 --active 10% "
            "--distributions fixed --timeout 30s --transport tcp"
        )
        fields = "timers", "sockets", "active", "distribution", "timeout_ns", "transport"
        for preset in PRESETS:
            groups = plan(f"{line} --preset {preset}")[0]
            self.assertEqual(
                [it.setting.workload for it in groups], ["insert", "delete", "nearest"]
            )
            request = request_for(groups[0], seed=1, first_round=0)
            self.assertEqual([request[f] for f in fields], [5000, 5000, 500, "fixed", 3e10, "tcp"])
        stated = ["fixed distribution", "timeout 30 s", "5,000 TCP sockets, 500 active"]
        self.assertEqual(words.conditions(groups[0].setting), stated)

    def test_half_a_load_is_made_whole(self):
        for options, loads in (
            ("--sockets 5,200", {(5, 5), (200, 20)}),
            ("--active 2k", {(2000, 2000)}),
            ("--sockets 10,100 --active 0.5%,50", {(10, 1), (100, 1), (100, 50)}),
            ("--transport tcp", {(1000, 20)}),
            ("--sockets 0", {(0, 0)}),
            ("--sockets 0,50 --active 10%", {(0, 0), (50, 5)}),
        ):
            self.assertEqual(each(f"--workloads pass {options}", "sockets", "active"), loads)
        self.assertEqual(each("--workloads steady --sizes 1k --active 3%", "active"), {(30,)})
        self.assertEqual(each("--workloads steady --sockets 0", "sockets", "active"), {(0, 20)})

    def test_a_timeout_alone_means_fixed(self):
        found = each("--workloads insert --timeout 1.5MIN", "distribution", "timeout_ns")
        self.assertEqual(found, {("fixed", 90 * 10**9)})

    def test_the_build_that_ships_is_measured_unless_asked(self):
        def tunings(options):
            group = plan(f"--engines heap,libev --sizes 1k --workloads insert {options}")[0][0]
            return [(entry.label, entry.tuning) for entry in group.entries]

        self.assertEqual(tunings(""), [("heap", "on"), ("libev", "")])
        both = [("heap", "on"), ("heap", "off"), ("libev", "")]
        self.assertEqual(tunings("--tuning off,ON"), both)

    def test_each_way_of_calling_is_an_entry_for_the_harness(self):
        def calls(line):
            entries = request_for(plan(line)[0][0], seed=1, first_round=0)["engines"]
            return [f"{entry['label']} {entry['calls']}" for entry in entries]

        ways = ["heap owned", "heap start", "heap ids", "heap classic", "std-multimap owned"]
        self.assertEqual(calls("--workloads steady --engines heap,std-multimap"), ways)
        self.assertEqual(calls("--workloads capacity --engines heap"), ["heap classic"])
        self.assertEqual(calls("--trace x --engines heap"), ["heap ids", "heap owned"])

    def test_the_servers_take_connections_and_a_rate(self):
        found = each("--connections 8 --sizes 1M", "workload", "sockets", "timers")
        self.assertEqual(found, {("capacity", 8, 10**6)})
        self.assertEqual(request_for(plan("--connections 8")[0][0], 1, 0)["connections"], 8)
        self.assertEqual(each("--workloads server --rate 5k", "rate"), {(5000,)})

    def test_a_workload_that_has_gone_names_a_replacement_that_runs(self):
        for name in "served", "idle-timeout", "rpc", "churn", "Rearm":
            with self.assertRaisesRegex(Problem, "has been replaced by") as refusal:
                plan(f"--workloads insert,{name}")
            replacement = re.search(r"by (.*) \(see", str(refusal.exception))[1]
            self.assertEqual(each(replacement, "workload"), {("steady",)})

    def test_a_case_that_is_asked_for_gets_every_queue(self):
        line = "--preset full --workloads steady --sizes 1k --distributions busy --active 5"
        self.assertIn("rbtree", engines_in(plan(line)[0][0]))

    def test_repetitions_and_seconds_are_exact(self):
        groups = plan("--workloads insert,steady --repetitions 4 --seconds 0.25")[0]
        self.assertEqual({entry.rounds for group in groups for entry in group.entries}, {4})
        self.assertEqual({(group.seconds, group.spare) for group in groups}, {(0.25, 0)})

    def test_one_size_gets_the_spare_time_of_all(self):
        usual = plan("--workloads insert")[0]
        (alone,) = plan("--workloads insert --sizes 5k")[0]
        self.assertGreaterEqual(alone.spare, sum(group.spare for group in usual))

    def test_what_cannot_be_honoured_is_named(self):
        for line, note in (
            (
                "--workloads insert,life --sockets 9",
                "life: left out, because it takes no --sockets",
            ),
            (
                "--workloads insert,steady --counts",
                "steady: left out, because it takes no --counts",
            ),
            ("--timeout 1s", "capacity, steady, life: left out, because it takes no --timeout"),
            ("--workloads life --distributions uniform,few", "life: it has no distribution few"),
            ("--workloads pass --sockets 9,99 --active 50", "--active 50 is more than --sockets 9"),
            ("--workloads memory --seconds 1", "--seconds does not apply"),
            ("--workloads life --sizes 1M --seconds 0.1", "1,000,000 timers need"),
            ("--workloads server --sizes 1k,1M", "up to 9000"),
            ("--workloads nearest --engines heap,libuv", "nearest: without libuv"),
            ("--workloads life --engines heap,libev-list", "life: without libev-list, because"),
            ("--workloads hold --sizes 1M", "hold: .*the slower engines run only if"),
            ("--mix push:60s --rate 100k", "steady: .* will take minutes"),
        ):
            with self.subTest(line):
                self.assertRegex(plan(line)[1], note)

    def test_what_makes_no_sense_is_refused(self):
        for line, cause in (
            ("--preset fast", "invalid choice"),
            ("--engines heap,tree", "'tree' is not one of list, sorted"),
            ("--workloads=", "'' is not one of"),
            ("--sizes 0", "'0' is not a whole number"),
            ("--connections 0", "'0' is not a whole number"),
            ("--sockets 1,000", "'000' is not a number by itself.* write 1000 or 1k"),
            ("--sizes 10,050", "'050' is not a number by itself"),
            ("--sizes 21M", "from 1 to 20000000"),
            ("--seed x", "'x' is not a whole number"),
            ("--active 101%", "up to 100%"),
            ("--timeout 30", "with its unit"),
            ("--timeout 0s", "from 1ms"),
            ("--seconds nan", "a number of seconds"),
            ("--repetitions 1001", "from 1 to 1000"),
            ("--transport udp", "not one of socketpair, tcp"),
            ("--workloads trace", "needs --trace"),
            ("--trace x --sockets 5 --workloads life", "takes no --sockets or --workloads"),
            ("--counts --transport tcp", "takes no --transport"),
            ("--timeout 1s --distributions uniform", "the delay of fixed"),
            ("--tuning on --engines libev,std-multimap", "queues in C"),
            ("--workloads nearest --engines libev", "nothing to measure.*the peers have no call"),
            ("--workloads life --transport tcp", "nothing to measure.*takes no --transport"),
            ("--workloads server --sizes 10000", "nothing to measure.*up to 9000"),
        ):
            with self.subTest(line), self.assertRaisesRegex(Problem, cause):
                plan(line)


class Presets(unittest.TestCase):
    def test_every_workload_and_distribution_runs_with_every_preset(self):
        for preset in PRESETS:
            for name in SWEPT:
                line = f"--preset {preset} --workloads {name}"
                self.assertIn((WORKLOADS[name].distribution,), each(line, "distribution"))
                for asked in WORKLOADS[name].distributions:
                    found = each(f"{line} --sizes 77 --distributions {asked}", "distribution")
                    self.assertEqual(found, {(asked,)})

    def test_quick_opens_with_capacity_and_has_the_list_against_its_rivals_at_every_size(self):
        groups = plan("")[0]
        order = list(dict.fromkeys(group.setting.workload for group in groups))
        self.assertEqual(order, "capacity insert delete nearest expire steady life memory".split())
        swept = [group for group in groups if group.setting.distribution == "replace"]
        sizes = [group.setting.timers for group in swept]
        self.assertEqual((sizes[0], sizes[-1]), (1, 10**6))
        self.assertTrue(all(2.9 < b / a < 3.4 for a, b in zip(sizes, sizes[1:])))
        for group in swept:
            self.assertLessEqual({"list", "heap", "wheel", "libev"}, engines_in(group))
            self.assertEqual(group.setting.sockets, 50)
        self.assertEqual(engines_in(swept[0]), {*OUR_QUEUES, *PEERS})

    def test_full_has_capacity_on_every_queue_and_peer_in_every_case(self):
        found = [engines_in(group) for group in plan("--preset full --workloads capacity")[0]]
        self.assertEqual(found, [{*OUR_QUEUES, *PEERS}] * 2 * 13)

    def test_steady_has_the_list_and_the_rivals_in_c_plus_plus(self):
        self.assertLessEqual({"list", *CLASSES}, engines_in(plan("--workloads steady")[0][0]))

    def test_smoke_and_full_have_everything(self):
        for preset in "smoke", "full":
            groups = plan(f"--preset {preset}")[0]
            self.assertEqual({group.setting.workload for group in groups}, {*SWEPT})
            self.assertTrue(any(group.counts for group in groups))

    def test_full_has_rounds_enough_to_judge_the_contenders_and_the_tuning(self):
        groups = plan("--preset full --workloads steady")[0]
        for group in groups:
            self.assertLessEqual({"wheel", "libev"}, engines_in(group))
            self.assertGreaterEqual(min(entry.rounds for entry in group.entries), 3)
        judged = {(it.label, it.tuning) for it in groups[2].entries if it.rounds >= 5}
        ours = {("heap", "on"), ("wheel", "on"), ("wheel", "off")}
        self.assertLessEqual(ours | {(name, "") for name in PEERS + RECIPES}, judged)

    def test_full_has_every_engine_in_the_four_operations(self):
        for group in plan("--preset full --workloads insert,delete,nearest,expire")[0]:
            peers = () if group.setting.workload == "nearest" else PEERS
            if not group.side:
                self.assertLessEqual({*OUR_QUEUES, *peers}, engines_in(group))

    def test_counts_are_of_the_structures(self):
        counted = {name for name, in each("--counts", "workload")}
        self.assertEqual(counted, {"insert", "delete", "nearest", "expire", "hold"})
        self.assertEqual(each("--counts", "metric", "sockets"), {("instructions", 0)})

    def test_every_distribution_and_metric_is_explained(self):
        for row in read_rows(FORMAT_1) + read_rows(FORMAT_2) + read_rows(FORMAT_3):
            if row.workload not in REPLACED:
                self.assertTrue(WORKLOADS[row.workload].distributions[row.distribution])
            self.assertTrue(metric(row.metric).meaning, row.metric)

    def test_only_the_catalogue_names_a_workload(self):
        names = {*WORKLOADS} - {"trace", "memory", "stall", "lateness"}  # also a file or metrics
        for path in {*ROOT.glob("bench/**/*.py")} - {ROOT / "bench/driver/catalogue.py"}:
            self.assertFalse(names & {*re.findall(r'"([a-z-]+)"', path.read_text())}, path)


class Mix(unittest.TestCase):
    def test_a_mix_runs_steady_and_reaches_the_harness(self):
        mix = "push:60s,deadline:250ms:99%,deadline:5ms-200ms:90%"
        (group,) = plan(f"--sizes 200k --rate 100k --mix {mix.upper()},")[0]
        self.assertEqual((group.setting.workload, group.setting.mix), ("steady", mix))
        request = request_for(group, seed=1, first_round=0)
        self.assertEqual([request[f] for f in ("distribution", "rate")], ["mix", 100_000])
        self.assertEqual(
            [
                [part[f] for f in ("kind", "low_ns", "high_ns", "stopped")]
                for part in request["mix"]
            ],
            [["push", 6e10, 6e10, 0], ["deadline", 25e7, 25e7, 0.99], ["deadline", 5e6, 2e8, 0.9]],
        )

    def test_the_time_of_the_answer_reaches_the_harness(self):
        (group,) = plan("--mix deadline:1s:9%:200us-5ms,deadline:2s:9%:3ms,deadline:3s:9%")[0]
        mix = request_for(group, seed=1, first_round=0)["mix"]
        found = [(part.get("after_low_ns"), part.get("after_high_ns")) for part in mix]
        self.assertEqual(found, [(2e5, 5e6), (3e6, 3e6), (None, None)])

    def test_it_says_how_many_timers_wait(self):
        for mix, timers in (
            ("deadline:10s:100%", "250,000"),
            ("deadline:10s:100%:2ms", "100"),
            ("deadline:10s:90%:1ms-3ms", "50,090"),
            ("push:1s,push:2s,deadline:1s-3s:0%", "100,128"),
        ):
            self.assertIn(f"about {timers} timers", plan(f"--sizes 64 --mix {mix}")[1])

    def test_a_recipe_runs_only_where_it_applies(self):
        for line, recipes in (
            ("--mix push:1s", {*RECIPES}),
            ("--mix push:1s,push:2s", {"libev-lazy"}),
            ("--mix deadline:1s:0%,deadline:1000ms:5%", {"libev-list"}),
            ("--mix deadline:1s-2s:50%", set()),
            ("--workloads steady --distributions cancel", {"libev-list"}),
            ("--workloads steady --distributions varied", set()),
        ):
            self.assertEqual(engines_in(plan(line)[0][0]) & {*RECIPES}, recipes, line)

    def test_a_bad_mix_or_rate_is_refused(self):
        for line, cause in (
            ("--mix=", "'' is not push:DELAY or deadline:DELAY:SHARE"),
            ("--mix pull:1s", "'pull:1s' is not push"),
            ("--mix push:1s:50%", "'push:1s:50%' is not push"),
            ("--mix deadline:1s", "'deadline:1s' is not push"),
            ("--mix push:60", "'60' is not a time .* with its unit"),
            ("--mix push:0s", "from 1ms"),
            ("--mix push:2s-1s", "'2s-1s' is not a range from a shorter time"),
            ("--mix deadline:1s:0.9", "'0.9' is not a share"),
            ("--mix deadline:1s:101%", "up to 100%"),
            ("--mix push:2h", "too long to age: 7,200 s at this rate is 360,000,000 timer calls"),
            ("--mix deadline:60s:0% --rate 1M", "60,000,000 timers waiting, and the limit"),
            ("--mix deadline:1s:9%:2s", "'2s' is not a time before the deadline of 1s"),
            ("--mix deadline:1s:9%:", "'' is not a time"),
            ("--mix push:1s --distributions idle", "takes the place of --distributions"),
            ("--mix push:1s --workloads life", "nothing to measure.*takes no --mix"),
            ("--mix push:1s --trace x", "takes no --mix"),
            ("--rate 0", "'0' is not a whole number"),
            ("--rate 50.000", "'50.000' is not a whole number"),
            ("--rate fast", "'fast' is not a whole number"),
        ):
            with self.subTest(line), self.assertRaisesRegex(Problem, cause):
                plan(line)


if __name__ == "__main__":
    unittest.main()
