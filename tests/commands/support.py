"""What the tests of the commands share."""

import csv
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FORMAT_1 = ROOT / "tests" / "fixtures" / "format-1"
FORMAT_2 = ROOT / "tests" / "fixtures" / "format-2"
FORMAT_3 = ROOT / "tests" / "fixtures" / "format-3"
HEADER = (
    "workload,engine,timers,sockets,distribution,metric,unit,median,low,high,repetitions,status"
)


def row(engine, timers, median, workload="churn", spread=0.05, repetitions=5):
    """A line of results.csv. With no median, the case timed out."""
    start = f"{workload},{engine},{timers},0,uniform,cost,ns"
    if median is None:
        return f"{start},,,,0,cut"
    return f"{start},{median},{median * (1 - spread)},{median * (1 + spread)},{repetitions},ok"


def rows_in(folder):
    with open(folder / "results.csv", newline="") as file:
        return list(csv.DictReader(file))


class CommandTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.scratch = Path(scratch.name)
        self.made = 0

    def new_path(self):
        self.made += 1
        return self.scratch / f"it's no. {self.made}"

    def file(self, content):
        path = self.new_path()
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def results(self, *lines, header=HEADER):
        folder = self.new_path()
        folder.mkdir()
        (folder / "results.csv").write_text("\n".join([header, *lines, ""]), encoding="utf-8")
        return folder

    def call(self, command, *arguments, **options):
        return subprocess.run(
            [ROOT / command, *arguments],
            cwd=self.scratch,
            capture_output=True,
            text=True,
            timeout=800,
            **options,
        )

    def succeeds(self, command, *arguments, **options):
        done = self.call(command, *arguments, **options)
        self.assertEqual(done.returncode, 0, done.stderr)
        return done.stdout

    def refuses(self, cause, command, *arguments, **options):
        done = self.call(command, *arguments, **options)
        self.assertEqual(done.returncode, 2, done.stderr)
        self.assertRegex(done.stderr.splitlines()[-1], f"^{command}: .*{cause}")
        self.assertNotIn("Traceback", done.stderr)
        return done
