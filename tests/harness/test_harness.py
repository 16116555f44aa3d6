"""The measuring program's own checks, tried with seeded faults, and how it takes a queue."""

import functools
import json
import shutil
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
sys.path.insert(0, str(ROOT / "bench"))

from driver.build import BUILD_ENGINE, HARNESS, build_harness  # noqa: E402

MS = 1_000_000
LARGE = 10_000  # the fault LARGE shows from 4,096 timers
TIMED = {  # each workload, with a distribution in which that many timers wait
    "capacity": {"distribution": "replace", "connections": 4},
    "insert": {},
    "delete": {},
    "nearest": {},
    "expire": {},
    "hold": {"distribution": "exponential"},
    "steady": {"distribution": "idle", "active": 20},
    "life": {"seconds": 0.02},
    "pass": {},
    "stall": {"distribution": "growing"},
    "memory": {},
    "lateness": {},
}


def setUpModule():
    build_harness(with_counter=False)


def run(*command, **how):
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **how)


@functools.cache
def seeded(fault, folder="faulty"):
    module = HARNESS.parent / "modules" / f"test-{folder}-{fault}.so"
    done = run(BUILD_ENGINE, HERE / folder, module, f"FAULT={fault}")
    assert done.returncode == 0, done.stderr
    return module


def request(workload, engines, timers=LARGE, calls="owned", **more):
    """An engine is a module's path, or a peer's name."""
    entries = [
        {"engine": it.stem, "module": str(it)} if isinstance(it, Path) else {"engine": it}
        for it in engines
    ]
    group = {"workload": workload, "distribution": "uniform", "timers": timers, "seconds": 0.002}
    group |= {"budget": 5, "engines": [it | {"calls": calls} for it in entries]}
    return json.dumps(group | TIMED.get(workload, {}) | more)


def measure(workload, *engines, env=None, **more):
    """Each engine's last turn, in the order given."""
    done = run(HARNESS, input=request(workload, engines, **more), env=env)
    assert done.returncode == 0, done.stderr
    turns = {turn.get("engine"): turn for turn in map(json.loads, done.stdout.splitlines())}
    return [turns[Path(engine).stem] for engine in engines]


def statuses(turns):
    return [turn["status"] for turn in turns]


class WithScratch(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.scratch = Path(scratch.name)


class Faults(WithScratch):
    def test_the_model_check_finds_lost_and_early_timers(self):
        turns = measure("check", *map(seeded, ["NONE", "LARGE", "LOSES", "EARLY"]), timers=2000)
        self.assertEqual(statuses(turns), ["ok", "ok", "wrong", "wrong"])
        self.assertIn("did not run", turns[2]["cause"])

    def test_every_workload_finds_a_fault_of_large_queues(self):
        for folder in "faulty", "faulty-class":
            for workload in TIMED:
                with self.subTest(f"{workload} on {folder}"):
                    turns = measure(workload, seeded("NONE", folder), seeded("LARGE", folder))
                    self.assertEqual(statuses(turns), ["ok", "wrong"], turns)
                    self.assertEqual(turns[1]["figures"], {})

    def test_queue_check_is_called_after_the_last_round_of_a_kept_process(self):
        [turn] = measure("capacity", seeded("UNSOUND"), repetitions=2)
        self.assertEqual((turn["round"], turn["cause"]), (1, "queueCheck failed"))

    def test_a_crash_or_hang_stops_no_other_engine(self):
        broken = seeded("CRASHES"), seeded("HANGS"), seeded("THROWS", "faulty-class")
        turns = measure("insert", *broken, self.scratch / "none.so", "libev", budget=1)
        self.assertEqual(statuses(turns), ["failed"] * 4 + ["ok"])
        for turn, word in zip(turns, ["crashed", "hung", "no start", "cannot be loaded"]):
            self.assertIn(word, turn["cause"])

    def test_a_slow_engine_times_out_and_has_not_failed(self):
        [turn] = measure("pass", seeded("NONE"), seconds=1000, budget=0.5)
        self.assertEqual((turn["status"], turn["cause"]), ("timed-out", "operation"))

    def test_a_trace_finds_lost_timers(self):
        rows = self.scratch / "rows"  # time, delay, id, and the id's sign
        rows.write_bytes(b"".join(struct.pack("4q", i * MS, i % 7 * MS, i, 0) for i in range(99)))
        engines = seeded("NONE"), seeded("NONE", "faulty-class"), "libevent", seeded("LOSES")
        turns = measure("trace", *engines, calls="ids", env={"AE_BENCH_ROWS": str(rows)})
        self.assertEqual(statuses(turns), ["ok", "ok", "ok", "wrong"])
        self.assertEqual(turns[0]["figures"]["fired[timers]"], turns[1]["figures"]["fired[timers]"])


class Operations(unittest.TestCase):
    """The seeded queues spin for a set CPU time, which no machine can make shorter."""

    def test_nearest_samples_under_load_and_keeps_the_rare_long_call(self):
        engine = seeded("SLOW_NEAREST", "faulty-class")  # 5 ms in 10,000 calls
        [turn] = measure("nearest", engine, timers=200_000, sockets=20, active=20)
        self.assertLess(turn["figures"]["samples[count]"], 10_000)
        self.assertGreater(turn["figures"]["cost[ns]"], 100)

    def test_delete_has_what_a_lazy_queue_leaves_to_the_next_pass(self):
        engine = seeded("SLOW_TIDYING", "faulty-class")  # 5 us after its first timer has stopped
        [turn] = measure("delete", engine, timers=100, distribution="oldest-first")
        self.assertGreater(turn["figures"]["cost[ns]"], 3000)

    def test_sockets_without_traffic_are_no_load(self):
        for workload in "insert", "pass", "lateness":
            self.assertEqual(statuses(measure(workload, "libev", timers=10, sockets=4)), ["ok"])

    def test_nearest_does_not_overflow_the_clock(self):
        more = {"timers": 2, "distribution": "converging", "seconds": 0.2}
        self.assertEqual(statuses(measure("nearest", seeded("NONE"), **more)), ["ok"])


class Mixes(unittest.TestCase):
    def waiting(self, engine, *mix, **more):
        [turn] = measure("steady", engine, distribution="mix", timers=64, mix=mix, **more)
        return turn["figures"]["waiting[timers]"]

    def test_the_timers_waiting_follow_from_when_they_are_stopped(self):
        part = {"kind": "deadline", "low_ns": 200 * MS, "high_ns": 200 * MS, "stopped": 1}
        early = part | {"after_low_ns": 10 * MS, "after_high_ns": 30 * MS}
        for calls in "owned", "start", "ids", "classic":  # at 50,000 requests a second
            self.assertAlmostEqual(self.waiting(seeded("NONE"), part, calls=calls), 5000, delta=250)
        self.assertAlmostEqual(self.waiting(seeded("NONE"), early), 1000, delta=50)

    def test_libevent_takes_more_delays_than_it_has_common_timeouts(self):
        mix = [{"kind": "push", "low_ns": i * MS, "high_ns": i * MS} for i in range(1, 301)]
        self.assertEqual(self.waiting("libevent", *mix, rate=100), 64 * 300)


class Building(WithScratch):
    def test_a_copy_under_any_name_is_built_and_rebuilt_when_it_changes(self):
        folder = shutil.copytree(ROOT / "timers" / "heap", self.scratch / 'it\'s "$(a)"; *')
        (self.scratch / "queue.h").write_text("#error this is not the library's")
        module = self.scratch / "a b" / "heap.so"
        self.assertEqual(run(BUILD_ENGINE, folder, module, "ARITY=(1 + 1)").stderr, "")
        self.assertEqual(statuses(measure("check", module, timers=500)), ["ok"])
        built = module.stat().st_ino
        run(BUILD_ENGINE, folder, module, "ARITY=(1 + 1)", check=True)
        self.assertEqual(module.stat().st_ino, built)
        source = folder / "heap.c"
        source.write_text(source.read_text().replace("<= now", "< now"))
        run(BUILD_ENGINE, folder, module, "ARITY=(1 + 1)", check=True)
        self.assertEqual(statuses(measure("check", module, timers=500)), ["wrong"])

    def test_what_cannot_be_built_is_refused_with_its_cause(self):
        for status, cause, folder, macro in [
            (1, "faulty.c:.*error", HERE / "faulty", "FAULT=SYNTAX"),
            (2, "exactly one", self.scratch, "FAULT=NONE"),
            (3, "does not use the macro FAULTS", HERE / "faulty", "FAULTS=NONE"),
            (3, "defines MANY itself", HERE / "faulty", "MANY=5"),
        ]:
            done = run(BUILD_ENGINE, folder, self.scratch / "module.so", macro)
            self.assertEqual(done.returncode, status, done.stderr)
            self.assertRegex(done.stderr, cause)
            self.assertEqual(list(self.scratch.iterdir()), [])


class GoogleBenchmark(WithScratch):
    GROUP = request("insert", ["libev", "libuv"], timers=10, calls="", repetitions=2)

    def test_it_lists_each_engine_once(self):
        names = run(HARNESS, "--benchmark_list_tests", input=self.GROUP).stdout.split()
        self.assertEqual(sorted(name.split("/")[1] for name in names), ["libev", "libuv"])

    def test_a_filter_chooses_engines_whose_rounds_share_a_name(self):
        out = self.scratch / "benchmark.json"
        done = run(HARNESS, "--benchmark_filter=uv", f"--benchmark_out={out}", input=self.GROUP)
        self.assertEqual(done.returncode, 0, done.stderr)
        rounds = json.loads(out.read_text())["benchmarks"]
        names = [it["name"] for it in rounds]
        self.assertEqual(names, ["insert/libuv/iterations:1/manual_time"] * 2)
        for it in rounds:
            self.assertAlmostEqual(it["real_time"], it["cost[ns]"])
            self.assertEqual(it["cpu_time"], it["real_time"])


if __name__ == "__main__":
    unittest.main()
