"""bench/run"""

import json
import resource
import signal
import subprocess
import time
import unittest

from support import HEADER, ROOT, CommandTest, rows_in

ENGINES = {"list", "sorted", "skiplist", "heap", "wheel", "libev", "libuv", "libevent"}


def signal_repetition(run, name):
    """Whether there was one: a child of the harness, which is a child of `run`."""
    harness = subprocess.run(["pgrep", "-P", str(run.pid)], capture_output=True, text=True).stdout
    return any(subprocess.call(["pkill", name, "-P", pid]) == 0 for pid in harness.split())


class Run(CommandTest):
    def test_a_filtered_run_writes_every_file(self):
        output = self.succeeds(
            "bench/run",
            *("--preset=smoke", "--workloads=Delete, nearest", "--sizes=1k,3", "--seed=7"),
            *("--out", "new/folder"),
        )
        folder = self.scratch / "new" / "folder"
        self.assertTrue((folder / "results.csv").read_text().startswith(HEADER))
        rows = rows_in(folder)
        for workload, has_peers in ("delete", True), ("nearest", False):
            found = {row["engine"] for row in rows if row["workload"] == workload}
            self.assertEqual("libev" in found, has_peers)
            self.assertLessEqual({"list", "sorted", "skiplist", "heap", "wheel"}, found)
        self.assertLessEqual(ENGINES, {row["engine"] for row in rows})
        self.assertEqual({row["timers"] for row in rows}, {"3", "1000"})
        for row in rows:
            self.assertEqual((row["status"], row["repetitions"]), ("ok", "3"))
            self.assertTrue(0 < float(row["low"]) <= float(row["median"]) <= float(row["high"]))
        machine = json.loads((folder / "machine.json").read_text())
        self.assertEqual((machine["seed"], machine["complete"]), (7, True))
        self.assertRegex(machine["peers"]["libevent"], r"^2\.")  # not libev's emulation
        native = json.loads((folder / "benchmark.json").read_text())
        self.assertIn("delete/", native["benchmarks"][0]["name"])
        self.assertEqual((folder / "plots" / "delete.png").read_bytes()[1:4], b"PNG")
        self.assertRegex(output, r"1\. \w+ .* 1x")
        self.assertIn("report.html", output)

    def test_wrong_options_get_one_line_and_no_folder(self):
        for cause, *arguments in (
            ("invalid choice", "--preset=fast"),
            ("'tree' is not one of list, sorted", "--engines=heap,tree"),
            ("'' is not one of", "--workloads="),
            ("'0' is not a whole number", "--sizes=0"),
            ("from 1 to 20000000", "--sizes=21M"),
            ("'x' is not a whole number", "--seed=x"),
            ("unrecognized", "--colour"),
            ("needs --trace", "--workloads=trace"),
            ("our own queues only", "--workloads=nearest", "--engines=libev"),
            ("up to 9000", "--workloads=server", "--sizes=10000"),
            ("No such file", "--trace=absent.csv"),
        ):
            with self.subTest(arguments):
                done = self.refuses(cause, "bench/run", *arguments, "--out=out")
                self.assertEqual((done.stdout, len(done.stderr.splitlines())), ("", 1))
                self.assertFalse((self.scratch / "out").exists())

    def test_too_few_descriptors(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_NOFILE, (300, 300))

        self.refuses("descriptors, but the limit is 300", "bench/run", preexec_fn=limit)

    def test_a_folder_that_cannot_be_made(self):
        (self.scratch / "file").touch()
        self.refuses("cannot write to the folder", "bench/run", "--out=file/out")

    def test_earlier_results_stay(self):
        folder = self.results("precious")
        self.refuses("already has results", "bench/run", "--out", folder)
        self.assertIn("precious", (folder / "results.csv").read_text())

    def test_a_hopeless_case_is_shown_as_cut(self):
        arguments = "--engines=sorted", "--workloads=churn", "--sizes=10,1M,2M", "--preset=smoke"
        self.assertRegex(self.succeeds("bench/run", *arguments, "--out=out"), r"sorted .* cut +cut")
        rows = [row for row in rows_in(self.scratch / "out") if row["metric"] == "cost"]
        self.assertEqual([row["status"] for row in rows], ["ok", "cut", "cut"])
        self.assertEqual(rows[1]["median"], "")

    def test_a_pause_of_the_machine_cuts_nothing(self):
        folder = self.new_path()
        arguments = "--preset=full", "--engines=wheel", "--workloads=rpc", "--sizes=100"
        command = [ROOT / "bench/run", *arguments, "--out", folder]
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as run:
            while run.poll() is None:
                time.sleep(0.05)
                if (folder / "machine.json").exists() and signal_repetition(run, "-STOP"):
                    time.sleep(3.5)  # past its budget
                    signal_repetition(run, "-CONT")
                    break
            else:
                self.fail("no repetition was paused")
        self.assertEqual(run.returncode, 0)
        self.assertEqual({row["status"] for row in rows_in(folder)}, {"ok"})

    def test_an_interrupted_run_keeps_what_it_finished(self):
        folder = self.new_path()
        command = [ROOT / "bench/run", "--preset=full", "--engines=heap", "--out", folder]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as run:
            while run.poll() is None and not (
                (folder / "machine.json").exists() and rows_in(folder)
            ):
                time.sleep(0.05)
            time.sleep(0.2)
            run.send_signal(signal.SIGTERM)
            self.assertIn("Interrupted", run.communicate()[0])
        self.assertEqual(run.returncode, 130)
        self.assertEqual(rows_in(folder)[0]["status"], "ok")
        self.assertIn("did not finish", (folder / "report.html").read_text())


if __name__ == "__main__":
    unittest.main()
