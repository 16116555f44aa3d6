"""bench/run on structures of a user's own: sound ones, and ones with a seeded fault."""

import html
import json
import shutil
import unittest

from driver.results import read_rows
from support import ROOT, CommandTest

FAULTY = ROOT / "tests" / "harness" / "faulty"
BRIEF = "--preset=smoke", "--workloads=hold,steady", "--distributions=biased,idle", "--out=out"


class Entering(CommandTest):
    def page(self):
        return (self.scratch / "out" / "report.html").read_text(encoding="utf-8")

    def test_a_faulty_queue_is_named_and_never_ranked_and_the_others_go_on(self):
        expected = {
            "LOSES": ("wrong", "in the check against a model"),
            "EARLY": ("wrong", "deadline"),
            "LARGE": ("wrong", "with 10,000 timers"),
            "CRASHES": ("failed", "it crashed"),
            "HANGS": ("failed", "it hung"),
            "SYNTAX": ("failed", "it does not compile: faulty.c:"),
        }
        faults = "--queue", FAULTY, f"--vary=faulty:FAULT=NONE,{','.join(expected)}"
        done = self.call("bench/run", *BRIEF, *faults, "--engines=heap", "--sizes=100,10k")
        self.assertEqual((done.returncode, done.stderr), (1, ""))
        rows, summary = read_rows(self.scratch / "out"), done.stdout.split("Results: ")[1]
        for fault, (status, cause) in expected.items():
            with self.subTest(fault):
                own = [row for row in rows if row.engine == f"faulty:FAULT={fault}"]
                self.assertEqual({(row.status, row.rounds) for row in own}, {(status, ())})
                self.assertIn(cause, own[0].cause)
                self.assertIn(own[0].cause, " ".join(summary.split()))
                self.assertIn(own[0].cause, html.unescape(self.page()))
        sound = {row.engine for row in rows if row.ok and row.timers == 10_000}
        self.assertEqual(sound, {"heap", "faulty:FAULT=NONE"})
        self.assertNotIn(str(ROOT), (self.scratch / "out" / "results.csv").read_text())

    def test_a_wrong_queue_gets_no_counts_either(self):
        line = "--counts --workloads=hold --sizes=10k --engines=heap --vary=faulty:FAULT=LARGE"
        done = self.call("bench/run", *line.split(), "--queue", FAULTY, "--out=out")
        found = {(row.status, row.cause[:27]) for row in read_rows(self.scratch / "out")}
        self.assertEqual(found, {("ok", ""), ("wrong", "in hold with 10,000 timers,")})
        self.assertEqual(done.returncode, 1)
        self.assertNotIn("warning", done.stdout)

    def test_copies_in_c_and_c_plus_plus_run_from_anywhere_under_any_name(self):
        names = {"heap": '=<b>a, "b"; $(touch x) `touch x` it\'s', "std-multimap": "heap-copy"}
        shutil.copytree(ROOT / "timers" / "heap", self.scratch / names["heap"])
        shutil.copytree(ROOT / "bench/engines/std-multimap", self.scratch / names["std-multimap"])
        entries = [f"--queue={name}" for name in names.values()] + ["--vary=heap:ARITY=2,(1<<3)"]
        output = self.succeeds("bench/run", *BRIEF, *entries, "--engines=wheel", "--sizes=100")

        kinds = dict.fromkeys(
            ["wheel", "heap:ARITY=2", "heap:ARITY=(1<<3)", names["heap"]], "queue"
        )
        kinds["heap-copy"] = "class"
        self.assertEqual(
            {it.engine: it.kind for it in read_rows(self.scratch / "out") if it.ok}, kinds
        )
        machine = json.loads((self.scratch / "out" / "machine.json").read_text())
        self.assertEqual({*machine["sources"]}, {*kinds})
        self.assertEqual(machine["sources"][names["heap"]], machine["sources"]["heap:ARITY=2"])
        self.assertIn("uncommitted", machine)
        self.assertIn(names["heap"], output)
        self.assertIn(names["heap"], html.unescape(self.page()))
        self.assertNotIn("<b>a", self.page())
        self.assertEqual(list(self.scratch.rglob("x")), [])

    def test_a_macro_that_the_queue_never_reads_is_refused_before_any_measuring(self):
        done = self.refuses("ARTY", "bench/run", *BRIEF, "--engines=heap", "--vary=heap:ARTY=2")
        self.assertEqual(len(done.stderr.splitlines()), 1)
        self.assertFalse((self.scratch / "out").exists())


if __name__ == "__main__":
    unittest.main()
