"""What bench/run accepts and refuses before it builds anything: --queue and --vary above all."""

import json
import unittest
from unittest import mock

from driver.command import Problem
from driver.machine import describe_tree
from driver.options import parse_options, record
from driver.plan import plan
from support import ROOT, CommandTest


def labels(*arguments):
    group = plan(parse_options([*map(str, arguments), "--workloads=insert"]))[0][0]
    return [entry.label for entry in group.entries]


class Entering(CommandTest):
    def folder(self, name, *files):
        folder = self.new_path() / name
        folder.mkdir(parents=True)
        for file in files:
            (folder / file).write_text("int a;")
        return str(folder)

    def test_a_folder_runs_beside_the_named_engines_or_else_the_presets(self):
        c, cpp = self.folder("Mine", "a.c", "a.h", ".a.c"), self.folder("heap-copy", "b.cpp")
        named = labels("--queue", c + "/", "--queue", cpp, "--queue", c, "--engines=wheel,mine")
        self.assertEqual(sorted(named), ["Mine", "heap-copy", "wheel"])
        self.assertEqual({*labels("--queue", c)} - {*labels()}, {"Mine"})
        self.assertEqual(labels("--queue", ROOT / "timers/heap", "--engines=heap"), ["heap"])
        kinds = [engine.kind for engine in parse_options(["--queue", c, "--queue", cpp]).named]
        self.assertEqual(sorted(kinds), ["class", "queue"])

    def test_variants_take_the_place_of_a_folder_unless_it_is_named(self):
        own = "--queue", self.folder("a:b", "a.c"), "--vary", "a:b:N=1, x=y:z"
        self.assertEqual(labels(*own, "--engines=heap"), ["heap", "a:b:N=1", "a:b:N=x=y:z"])
        self.assertEqual(labels(*own, "--engines=a:b")[0], "a:b")
        self.assertEqual(labels("--vary=heap:ARITY=8", "--engines=heap"), ["heap", "heap:ARITY=8"])

    def test_the_default_preset_gives_an_entry_only_the_workloads_for_structures(self):
        groups = plan(parse_options(["--vary=heap:ARITY=8"]))[0]
        found = {group.setting.workload for group in groups}
        self.assertEqual(found, {"insert", "delete", "nearest", "expire", "steady"})
        self.assertEqual({entry.beside for group in groups for entry in group.entries}, {""})

    def test_the_record_has_names_and_no_paths(self):
        recorded = record(parse_options(["--queue", self.folder("mine", "a.c"), "--engines=heap"]))
        self.assertEqual((recorded["queue"], recorded["engines"]), (["mine"], ["heap", "mine"]))
        self.assertNotIn("/", json.dumps(recorded))

    def test_the_hash_follows_the_source_alone(self):
        def hash_after(file, content):
            (self.scratch / file).write_text(content)
            return parse_options(["--queue", str(self.scratch)]).named[0].source_hash()

        first = hash_after("a.c", "int a;")
        self.assertEqual(hash_after("notes.txt", "fast"), first)
        self.assertEqual(len({first, hash_after("a.c", "int b;"), hash_after("a.h", "int c;")}), 3)

    def test_a_checkout_on_a_machine_without_git_has_an_unknown_commit(self):
        with mock.patch.dict("os.environ", PATH=str(self.scratch)):
            self.assertEqual(describe_tree(), {"commit": "unknown", "uncommitted": None})

    def test_a_bad_entry_is_refused(self):
        twin = self.folder("twin", "a.c")
        for cause, *arguments in (
            ("'absent' is not a folder", "--queue=absent"),
            ("'' is not a folder", "--queue="),
            ("is not a folder", "--queue", twin + "/a.c"),
            ("exactly one .c or .cpp file, but has 0", "--queue", self.folder("none", "a.h")),
            ("but has 2", "--queue", self.folder("two", "a.c", "b.cpp")),
            ("already an engine named 'LibEV'", "--queue", self.folder("LibEV", "a.c")),
            ("named 'twin'", "--queue", twin, "--queue", self.folder("twin", "a.c")),
            (r"printable text, and 'a\\nb' is not", "--queue", self.folder("a\nb", "a.c")),
            ("needs the name 'heap-copy'", "--copies", "--queue", self.folder("heap-copy", "a.c")),
            ("'heap' is not NAME:MACRO=A,B", "--vary=heap"),
            ("'heap:ARITY=' is not NAME:MACRO", "--vary=heap:ARITY="),
            ("'heap:2X=1' is not NAME:MACRO", "--vary=heap:2X=1"),
            ("--vary: 'tree' is not one of list", "--vary=tree:A=1"),
            ("libev is not a queue", "--vary=libev:A=1"),
        ):
            with self.subTest(cause), self.assertRaisesRegex(Problem, cause):
                labels(*arguments)

    def test_a_refusal_is_one_line_and_leaves_no_folder(self):
        for cause, *arguments in (
            ("unrecognized", "--colour"),
            ("is not a folder", "--queue=a\nb"),
            ("too long to age", "--mix=push:24h"),
            ("No such file", "--trace=absent.csv"),
        ):
            with self.subTest(arguments):
                done = self.refuses(cause, "bench/run", *arguments, "--out=out")
                self.assertEqual((done.stdout, len(done.stderr.splitlines())), ("", 1))
                self.assertFalse((self.scratch / "out").exists())

    def test_earlier_results_stay(self):
        folder = self.results("precious")
        self.refuses("already has results", "bench/run", "--out", folder)
        self.assertIn("precious", (folder / "results.csv").read_text())


if __name__ == "__main__":
    unittest.main()
