"""bench/run, from its options to its results."""

import gzip
import json
import unittest

from support import HEADER, ROOT, CommandTest, rows_in

QUEUES = {"list", "sorted", "skiplist", "rbtree", "heap", "fifo", "hashed", "wheel"}
TRACE = ROOT / "examples" / "echo-trace.csv"


class Run(CommandTest):
    def measure(self, line, **options):
        """Returns what it printed, and its rows."""
        self.folder = self.new_path() / "new"
        arguments = "--preset=smoke", *line.split(), "--out", self.folder
        return self.succeeds("bench/run", *arguments, **options), rows_in(self.folder)

    def json_in(self, name):
        return json.loads((self.folder / name).read_text())

    def test_a_filtered_run_writes_every_file(self):
        output, rows = self.measure("--workloads=Delete,nearest --sizes=1k,3 --seed=7")
        self.assertTrue((self.folder / "results.csv").read_text().startswith(HEADER))
        for workload, peers in ("delete", {"libev", "libuv", "libevent"}), ("nearest", set()):
            found = {row["engine"] for row in rows if row["workload"] == workload}
            self.assertLessEqual(QUEUES | peers | {"std-multimap", "std-priority-queue"}, found)
            self.assertEqual("libev" in found, bool(peers))
        self.assertEqual({row["timers"] for row in rows}, {"3", "1000"})
        for row in rows:
            self.assertEqual((row["status"], row["repetitions"]), ("ok", "3"))
            self.assertEqual(
                sorted(row["rounds"].split(), key=float), [row["low"], row["median"], row["high"]]
            )
            self.assertEqual(row["tuning"], "on" if row["engine"] in QUEUES else "")
            self.assertGreater(int(row["samples"]), 3)
        machine = self.json_in("machine.json")
        self.assertEqual((machine["format"], machine["seed"], machine["complete"]), (4, 7, True))
        self.assertRegex(machine["peers"]["libevent"], r"^2\.")  # not libev's emulation
        self.assertIn("delete/", self.json_in("benchmark.json")["benchmarks"][0]["name"])
        self.assertEqual((self.folder / "plots" / "operations.png").read_bytes()[1:4], b"PNG")
        self.assertRegex(output, r"wheel +[*\d.,]+ +[*\d.,]+")
        self.assertRegex(output.splitlines()[-1], "^Report: .*report.html$")

    def test_a_mix_is_measured_recorded_and_answered(self):
        mix = "push:200ms,deadline:5ms-20ms:75%:1ms-3ms"
        output, rows = self.measure(
            f"--mix {mix} --rate 20k --sizes 100 --engines wheel,libev "
            "--preset quick --repetitions 3 --seconds 0.002"
        )
        cases = {(row["workload"], row["mix"], row["rate"], row["status"]) for row in rows}
        self.assertEqual(cases, {("steady", mix, "20000", "ok")})
        figures = {(row["engine"], row["metric"]): float(row["median"]) for row in rows}
        self.assertLessEqual(
            {("wheel", f"cost_{way}") for way in ("start", "ids", "classic")}, {*figures}
        )
        for engine in "wheel", "libev":  # a quarter of the deadlines run, and no timeout does
            self.assertAlmostEqual(figures[engine, "fired"], 0.25, delta=0.04)
        self.assertIn("about 192 timers waiting", output)
        self.assertAlmostEqual(figures["wheel", "waiting"], 192, delta=20)
        self.assertIn(f"mix {mix}; 20,000 requests a second", output)
        for word in "wheel", "libev", "core":
            self.assertIn(word, output.split("Results: ")[1])

    def test_capacity_opens_the_summary(self):
        output, rows = self.measure("--connections 8 --sizes 1,30k --engines list,wheel,libev")
        self.assertEqual({(row["workload"], row["sockets"]) for row in rows}, {("capacity", "8")})
        self.assertLessEqual({"throughput", "latency_p99", "busy"}, {it["metric"] for it in rows})
        answer, table = output.split("\n\n")[1:3]
        self.assertIn("Redis's list", answer)
        self.assertRegex(table, "^capacity: .*req/s.*\n.*8 connections")

    def test_a_quick_call_has_a_tail_however_slow_the_traffic(self):
        rows = self.measure(
            "--workloads insert --engines heap --sizes 50 --sockets 900 --active 900 "
            "--transport tcp --repetitions 3 --seconds 0.001"
        )[1]
        self.assertIn("cost_p99", {row["metric"] for row in rows})

    def test_a_load_of_ones_own_is_measured_recorded_and_stated(self):
        output, rows = self.measure(
            "--workloads insert,life --engines heap --sizes 50 --sockets 50 --active 10% "
            "--distributions fixed --timeout 30s --transport tcp --tuning on,off --repetitions 4 "
            "--seconds 0.002 --copies"
        )
        columns = "workload timers sockets active distribution timeout_ns transport repetitions"
        cases = {" ".join(row[name] for name in columns.split()) for row in rows}
        self.assertEqual(cases, {"insert 50 50 5 fixed 30000000000 tcp 4"})
        entries = {(row["engine"], row["tuning"]) for row in rows}
        self.assertEqual(entries, {(e, t) for e in ("heap", "heap-copy") for t in ("on", "off")})
        machine = self.json_in("machine.json")
        self.assertEqual(machine["options"]["active"], ["10%"])
        self.assertEqual(machine["options"]["seconds"], 0.002)
        for stated in (
            "fixed distribution; timeout 30 s; 50 TCP sockets, 5 active",
            "life: left out, because it takes no --sockets, --active, --transport or --timeout",
            "heap (untuned)",
            "against its copy, in 2 cases",
        ):
            self.assertIn(stated, output)

    def test_counts_take_the_place_of_times(self):
        output, rows = self.measure(
            "--counts --workloads insert,expire,hold --engines heap --sizes 10"
        )
        self.assertEqual(len(rows), 9)
        metrics = {row["metric"] for row in rows}
        self.assertEqual(metrics, {"instructions", "cache_misses", "branch_misses"})
        self.assertEqual({(row["sockets"], row["transport"]) for row in rows}, {("0", "")})
        self.assertTrue(self.json_in("machine.json")["counts"])
        self.assertIn("instructions per operation", output)

    def test_two_runs_give_the_same_counts_within_one_percent(self):
        def counts():
            _, rows = self.measure("--counts --workloads delete --engines wheel,libev --sizes 2k")
            return {(row["engine"], row["metric"]): float(row["median"]) for row in rows}

        first, second = counts(), counts()
        self.assertEqual(len(first), 6)
        self.assertGreater(first["wheel", "instructions"], 20)
        for key, count in first.items():
            self.assertAlmostEqual(second[key], count, delta=count / 100, msg=key)

    def test_a_hopeless_case_times_out_once(self):
        output, rows = self.measure(
            "--engines=sorted --workloads=life --distributions=uniform --sizes=10,100k,1M"
        )
        outcomes = [(row["status"], row["reason"], bool(row["median"])) for row in rows]
        slow = [("cut", "operation", False), ("skipped", "operation", False)]
        self.assertEqual(outcomes, [("ok", "", True), *slow])
        self.assertRegex(
            output, r"sorted .* timed out +skipped +at 100k the operation was too slow"
        )

    def test_a_trace_comes_from_standard_input_or_a_gzip_file(self):
        def fired(source, **options):
            _, rows = self.measure(f"--engines=wheel --trace {source}", **options)
            return {(row["timers"], row["median"]) for row in rows if row["metric"] == "fired"}

        (self.scratch / "t.gz").write_bytes(gzip.compress(TRACE.read_bytes()))
        from_gzip = fired("t.gz")
        self.assertEqual(len(from_gzip), 1)
        self.assertEqual(fired("-", input=TRACE.read_text()), from_gzip)
        with open(TRACE) as file:
            self.assertEqual(fired("/dev/stdin", stdin=file), from_gzip)
        self.assertEqual(self.json_in("trace.json")["file"], "standard input")


if __name__ == "__main__":
    unittest.main()
