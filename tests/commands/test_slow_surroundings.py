"""bench/run when things round it go wrong: limits, variables, signals, disks and terminals."""

import fcntl
import json
import os
import resource
import signal
import subprocess
import termios
import time
import unittest

from driver.build import build, build_harness
from support import ROOT, CommandTest, rows_in

BRIEF = "--preset=smoke", "--engines=heap", "--workloads=hold", "--sizes=10", "--sockets=0"
ENDLESS = "--workloads=hold", "--engines=heap", "--repetitions=1", "--seconds=0.1"
ENDLESS += ("--sizes=" + ",".join(map(str, range(1, 200))),)


def limit(which, value):
    return lambda: resource.setrlimit(which, (value, value))


def children_of(pid):
    found = subprocess.run(["pgrep", "-P", str(pid)], capture_output=True, text=True)
    return [int(child) for child in found.stdout.split()]


class Surroundings(CommandTest):
    @classmethod
    def setUpClass(cls):
        build_harness(with_counter=False)  # the limits below would stop a compiler

    def setUp(self):
        super().setUp()
        self.out = self.new_path()

    def start(self, *arguments, **options):
        command = [ROOT / "bench/run", *arguments, "--out", self.out]
        run = subprocess.Popen(command, start_new_session=True, **options)
        self.addCleanup(run.wait)
        self.addCleanup(run.kill)
        return run

    def wait_for(self, run, condition):
        while not ((self.out / "machine.json").exists() and (found := condition())):
            self.assertIsNone(run.poll())
            time.sleep(0.02)
        return found

    def check_that_it_kept_and_drew(self, run, status=130):
        self.assertEqual(run.wait(), status)
        self.assertEqual({row["status"] for row in rows_in(self.out)}, {"ok"})
        self.assertFalse(json.loads((self.out / "machine.json").read_text())["complete"])
        self.assertTrue((self.out / "report.html").exists())

    def test_variables_change_nothing_and_cores_are_those_allowed(self):
        variables = {
            "BENCHMARK_FILTER": "heap",
            "BENCHMARK_REPETITIONS": "2",
            "BENCHMARK_OUT_FORMAT": "csv",
            "EVENT_NOEPOLL": "1",
            "EVENT_NOPOLL": "1",
            "EVENT_NOSELECT": "1",
            "AE_BENCH_ROWS": "absent",
        }
        self.succeeds(
            *(
                "bench/run",
                *BRIEF,
                "--workloads=insert",
                "--engines=heap,wheel,libevent",
                "--out",
                self.out,
            ),
            env=os.environ | variables,
            preexec_fn=lambda: os.sched_setaffinity(0, [min(os.sched_getaffinity(0))]),
        )
        found = {(row["engine"], row["status"], row["repetitions"]) for row in rows_in(self.out)}
        self.assertEqual(found, {(name, "ok", "3") for name in ("heap", "wheel", "libevent")})
        self.assertEqual(json.loads((self.out / "machine.json").read_text())["cores"], 1)

    def test_too_few_descriptors(self):
        few = limit(resource.RLIMIT_NOFILE, 300)
        self.refuses("descriptors, but the limit is 300", "bench/run", preexec_fn=few)

    def test_too_little_memory_is_named_and_the_rest_is_drawn(self):
        arguments = *BRIEF, "--sizes=1k,20M", "--engines=heap,wheel", "--out", self.out
        little = limit(resource.RLIMIT_AS, 500_000 << 10)
        output = self.succeeds("bench/run", *arguments, preexec_fn=little)
        self.assertRegex(output, "heap .* at 20M there was not enough memory")
        found = {(row["timers"], row["status"], row["reason"]) for row in rows_in(self.out)}
        self.assertEqual(found, {("1000", "ok", ""), ("20000000", "cut", "memory")})
        self.assertTrue((self.out / "plots" / "hold.svg").exists())

    def test_a_folder_that_cannot_be_made(self):
        (self.scratch / "file").touch()
        self.refuses("cannot write to the folder", "bench/run", "--out=file/out")

    def test_a_full_disk_is_named_and_nothing_is_left(self):
        for name in "results.csv", "machine.json":
            self.out.mkdir(exist_ok=True)
            (self.out / f".{name}.new").symlink_to("/dev/full")  # the draft of that file
            done = self.refuses(f"{name}: No space left", "bench/run", *BRIEF, "--out", self.out)
            self.assertEqual((len(done.stderr.splitlines()), os.listdir(self.out)), (1, []))

    def test_no_room_for_the_copy_of_a_piped_trace(self):
        small = limit(resource.RLIMIT_FSIZE, 10_000)
        cause = "cannot copy standard input to .*: File too large"
        rows = "time_ns,op,id,delay_ns\n" + "1,arm,1,1\n" * 2000
        self.refuses(cause, "bench/run", "--trace=-", input=rows, preexec_fn=small)

    def test_control_c_that_also_ends_the_reader_of_a_pipe(self):
        run = self.start(*ENDLESS, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        self.wait_for(run, lambda: rows_in(self.out))
        run.stdout.close()
        os.killpg(run.pid, signal.SIGINT)
        self.check_that_it_kept_and_drew(run)

    def test_a_terminal_that_closes(self):
        window, terminal = os.openpty()
        run = self.start(
            *ENDLESS,
            **dict.fromkeys(["stdin", "stdout", "stderr"], terminal),
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
        )
        os.close(terminal)
        self.wait_for(run, lambda: rows_in(self.out))
        os.close(window)
        time.sleep(0.1)
        os.killpg(run.pid, signal.SIGHUP)  # as the shell passes it on
        self.check_that_it_kept_and_drew(run)

    def test_a_harness_that_dies_loses_nothing(self):
        run = self.start(*ENDLESS, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        self.wait_for(run, lambda: rows_in(self.out))
        while not any(map(children_of, harnesses := children_of(run.pid))):
            self.assertIsNone(run.poll())
        os.kill(harnesses[0], signal.SIGKILL)
        self.assertEqual(run.communicate()[1], "bench/run: the harness ended with Killed\n")
        self.check_that_it_kept_and_drew(run, status=2)

    def test_a_pause_of_the_machine_times_nothing_out(self):
        arguments = "--engines=wheel", "--workloads=steady", "--distributions=idle", "--sizes=100"
        run = self.start(*arguments, "--seconds=0.3", "--repetitions=3", stdout=subprocess.DEVNULL)
        self.wait_for(run, lambda: any(map(children_of, children_of(run.pid))))
        os.killpg(run.pid, signal.SIGSTOP)
        time.sleep(3.5)  # past the turn's budget
        os.killpg(run.pid, signal.SIGCONT)
        self.assertEqual(run.wait(), 0)
        self.assertEqual({row["status"] for row in rows_in(self.out)}, {"ok"})

    def test_a_checkout_that_was_moved_builds_again(self):
        old, new = self.scratch / "old", self.scratch / "new"
        old.mkdir()
        (old / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.16)\nproject(moved NONE)\n"
            "add_custom_target(mark COMMAND ${CMAKE_COMMAND} -E touch ${CMAKE_SOURCE_DIR}/built)\n"
        )
        build(old, old / "build", ["mark"])
        (old / "built").unlink()
        old.rename(new)
        build(new, new / "build", ["mark"])
        self.assertEqual(((new / "built").exists(), old.exists()), (True, False))


if __name__ == "__main__":
    unittest.main()
