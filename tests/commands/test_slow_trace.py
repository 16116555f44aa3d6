"""bench/run --trace"""

import json
import os
import random
import resource
import subprocess
import unittest

from support import ROOT, CommandTest, rows_in
from test_trace import CLEAN, HEADER

CLEAN_COUNTS = dict(rows=9, created=6, moved=1, cancelled=1, ignored=1, fired=3, peak=3)


def count_fired(rows):
    waiting, fired = {}, 0
    for time, op, name, delay in rows:
        later = {key: deadline for key, deadline in waiting.items() if deadline > time}
        fired += len(waiting) - len(later)
        waiting = later
        waiting.pop(name, None)
        if op == "arm":
            waiting[name] = time + delay
    return fired


class Trace(CommandTest):
    def replay(self, path, *options):
        self.out = self.new_path()
        done = self.call(
            "bench/run", "--preset=smoke", "--trace", path, "--out", self.out, *options
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        self.said = done.stdout + done.stderr
        shape = json.loads((self.out / "trace.json").read_text())
        return {name: shape[name] for name in CLEAN_COUNTS}

    def record(self, program, mode, **options):
        """Runs the program. Returns its standard error, and the files that it recorded."""
        folder = self.new_path()
        folder.mkdir()
        environment = os.environ | {"AE_TRACE_FILE": str(folder / "trace.csv")}
        done = subprocess.run(
            [program, mode], env=environment, capture_output=True, text=True, check=True, **options
        )
        return done.stderr, sorted(folder.iterdir())

    def fired(self, ours=True):
        rows = [row for row in rows_in(self.out) if bool(row["tuning"]) == ours]
        return {row["engine"]: row["median"] for row in rows if row["metric"] == "fired"}

    def test_the_rules_of_replay(self):
        self.assertEqual(self.replay(self.file(CLEAN)), CLEAN_COUNTS)
        self.assertEqual(set(self.fired().values()), {"3"})
        queues = {source.parent.name for source in ROOT.glob("timers/*/*.c")}
        self.assertEqual(set(self.fired()), queues)
        metrics = {(row["workload"], row["metric"]) for row in rows_in(self.out)}
        names = "cost", "cost_owned", "stall", "memory", "fired"
        self.assertEqual(metrics, {("trace", name) for name in names})

    def test_timers_fire_before_a_last_row_that_is_ignored(self):
        self.assertEqual(self.replay(self.file(HEADER + "5,arm,1,5\n10,cancel,2\n"))["fired"], 1)

    def test_a_trace_with_no_timer(self):
        self.assertEqual(self.replay(self.file(HEADER + "5,cancel,1,\n"))["ignored"], 1)

    def test_a_random_trace_fires_as_a_naive_model_does(self):
        draw, time, rows = random.Random(1), 1_700_000_000 * 10**9, []
        for _ in range(5000):
            time += draw.choice([0, 0, 1, 1000, 10**6, 10**9])
            delay = draw.choice([0, 1, 1000, 10**6, 10**9, 10**11])
            op = draw.choice(["arm", "arm", "cancel"])
            rows.append((time, op, draw.randrange(300), delay if op == "arm" else ""))
        self.replay(self.file(HEADER + "".join("%s,%s,%s,%s\n" % row for row in rows)))
        self.assertEqual(set(self.fired().values()), {str(count_fired(rows))})

    def test_the_peers_replay_the_shipped_trace_too(self):
        engines = "--engines=wheel,libev,libuv,libevent"
        counts = self.replay(ROOT / "examples" / "echo-trace.csv", engines)
        self.assertTrue(counts["fired"] and counts["moved"] and counts["cancelled"])
        for peer in "libev", "libuv", "libevent":
            fired = float(self.fired(ours=False)[peer])
            self.assertAlmostEqual(fired, counts["fired"], delta=counts["fired"] / 10)

    def test_a_peer_fires_the_timers_that_fall_exactly_on_a_pass(self):
        draw = random.Random(1)
        rows = (f"{n // 20 * 400_000},arm,{draw.randrange(1000)},40000000\n" for n in range(40_000))
        fired = self.replay(self.file(HEADER + "".join(rows)), "--engines=libev")["fired"]
        self.assertAlmostEqual(float(self.fired(ours=False)["libev"]), fired, delta=fired / 100)

    def test_what_forked_workers_record_replays(self):
        program, library = self.new_path(), ROOT / "ae"
        sources = [ROOT / "tests" / "trace" / "workers.c", library / "ae.c"]
        subprocess.run(["gcc", "-DAE_TRACE", "-I", library, *sources, "-o", program], check=True)
        for mode, peaks in (("new", [500, 500]), ("inherit", [1, 501, 501])):
            errors, files = self.record(program, mode)
            self.assertEqual(errors, "")
            self.assertEqual([self.replay(file, "--engines=heap")["peak"] for file in files], peaks)
            self.assertNotIn("cut off", self.said)

        errors, files = self.record(
            program, "new", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999))
        )
        self.assertEqual(errors.count("is cut off: File too large"), 2)
        whole_rows = files[0].read_text().count(",arm,")
        self.assertEqual(self.replay(files[0], "--engines=heap")["rows"], whole_rows)
        self.assertIn("cut off", self.said)
        self.assertIn("cut off", (self.out / "report.html").read_text())

    def test_a_negative_delay_is_already_due(self):
        rows = "5,arm,1,-1\n5,arm,2,-9000\n5,arm,3,1\n5,cancel,1,\n"
        counts = self.replay(self.file(HEADER + rows), "--engines=wheel,std-multimap")
        self.assertEqual((counts["fired"], counts["cancelled"], counts["ignored"]), (2, 0, 1))
        self.assertEqual(self.fired(), {"wheel": "2"})


if __name__ == "__main__":
    unittest.main()
