"""results.csv: writing it, and reading it as it is written or as a spreadsheet saves it."""

import csv
import io
import re
import tracemalloc
import unittest

from driver.command import Problem
from driver.results import read_rows, write_rows
from driver.text import number
from driver.words import median
from support import FORMAT_1, FORMAT_2, FORMAT_3, HEADER, CommandTest, rows_in

CLEAN = """\
workload,engine,timers,sockets,distribution,metric,unit,median,low,high,repetitions,status,\
active,resolution_ns,transport,timeout_ns,tuning,samples,reason,rounds,mix,rate,limit_s,kind,cause
insert,heap,1000,500,fixed,cost,ns,41.25,40.125,43.5,3,ok,20,1000000,tcp,30000000000,off,12000,,\
41.25 40.125 43.5,,0,3,queue,
insert,heap,1000,500,fixed,cost,ns,1021.5,1021.5,1021.5,1,ok,20,1000000,tcp,30000000000,on,99,,\
1021.5,,0,3,queue,
delete,list,1000000,500,uniform,cost,ns,,,,0,cut,20,1000000,socketpair,0,off,0,set-up,,,0,18,queue,
lateness,libuv,16,0,whole-ms,lateness_p50,us,-412.5,-1500.25,-300,3,ok,0,1000000,,0,,0,,\
-412.5 -1500.25 -300,,0,3,peer,
steady,wheel,9,0,mix,cost,ns,13.54996,13.54996,13.54996,1,ok,20,1000000,,0,on,0,,13.54996,\
"push:60s,deadline:1s:9%",100000,99,queue,
hold,"'=A1, <b>-copy",9,0,biased,cost,ns,,,,0,wrong,0,1000000,,0,,0,,,,0,3,class,It lost a timer
"""


def saved(separator=",", number=str):
    """The clean file with another separator, and its numbers spelled in another way."""
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(
        [number(cell) if re.fullmatch(r"-?[0-9.]+", cell) else cell for cell in record]
        for record in csv.reader(io.StringIO(CLEAN))
    )
    return text.getvalue()


def with_thousands(cell):
    return f"{float(cell):,}".removesuffix(".0")


def in_german(cell):
    return with_thousands(cell).translate(str.maketrans(".,", ",."))


class Results(CommandTest):
    def read(self, text):
        return read_rows(self.results(header=text))

    def test_format_4_is_read_and_written_whole(self):
        untuned, tuned, cut, _, mix, wrong = rows = self.read(CLEAN)
        self.assertEqual(untuned.rounds, (41.25, 40.125, 43.5))
        self.assertEqual((untuned.transport, untuned.timeout_ns), ("tcp", 30 * 10**9))
        self.assertEqual((untuned.name, tuned.name), ("heap (untuned)", "heap"))
        self.assertRegex(cut.why, "creating the timers.* 18 s")
        self.assertEqual((mix.mix, mix.rate), ("push:60s,deadline:1s:9%", 100_000))
        self.assertEqual((wrong.engine, wrong.kind), ("=A1, <b>-copy", "class"))
        self.assertEqual((wrong.why, wrong.too_slow, wrong.format), ("It lost a timer", False, 4))
        write_rows(self.scratch, rows)
        self.assertEqual((self.scratch / "results.csv").read_text(), CLEAN)

    def test_earlier_formats_are_read_whole(self):
        for format, folder in enumerate([FORMAT_1, FORMAT_2, FORMAT_3], 1):
            write_rows(self.scratch, rows := read_rows(folder))
            self.assertEqual({row.format for row in rows}, {format})
            self.assertLessEqual({"churn", "rearm", "rpc"}, {row.workload for row in rows})
            self.assertEqual(len(rows), len(rows_in(folder)))
            for stored, again in zip(rows_in(folder), rows_in(self.scratch)):
                if stored["workload"] == "server":
                    stored["rate"] = "20000"  # it was fixed, and not stored
                self.assertEqual(stored, {name: again[name] for name in stored})
                self.assertEqual(again["kind"] == "queue", not stored["engine"].startswith("lib"))

    def test_format_1_gets_the_conditions_that_it_left_unsaid(self):
        rows = read_rows(FORMAT_1)
        fixed = next(row for row in rows if (row.workload, row.distribution) == ("insert", "fixed"))
        self.assertEqual((fixed.transport, fixed.timeout_ns), ("socketpair", 60 * 10**9))

    def test_a_figure_is_rounded_once(self):
        write_rows(self.scratch, self.read(CLEAN))
        self.assertEqual(median(read_rows(self.scratch)[-2]), "13.5")
        shown = [number(value) for value in (13.547, 0.0186, 99.96, 1234.5001, -1e-9)]
        self.assertEqual(shown, ["13.5", "0.0186", "100", "1,235", "0"])

    def test_a_file_that_was_saved_again_gives_the_same_rows(self):
        header, body = CLEAN.split("\n", 1)
        for kind, text in {
            "semicolons": saved(";"),
            "tabs": saved("\t"),
            "a title": "Timers, by engine; workload\n\n" + CLEAN,
            "a title and semicolons": "\ufeffRun of Monday, 9:00;;;\r\n;;;\r\n" + saved(";"),
            "capitals": header.upper().replace("_", " ") + "\n\n" + body,
            "thousands": saved(",", with_thousands),
            "decimal commas": saved(";", lambda cell: cell.replace(".", ",")),
            "both": saved(";", in_german),
            "decimal commas, but not in rounds": re.sub(r"\.(?=\d+;)", ",", saved(";")),
            "spaces in thousands": saved(";", lambda cell: with_thousands(cell).replace(",", " ")),
            "a true minus": saved(",", lambda cell: cell.replace("-", "−")),
        }.items():
            with self.subTest(kind):
                self.assertEqual(repr(self.read(text)), repr(self.read(CLEAN)))

    def test_a_file_that_is_wrong_or_ambiguous_is_refused_with_its_line(self):
        header = saved(";").splitlines()[0]
        for cause, text in (
            (
                "line 2: timers is '1.000'.*thousands",
                f"{header}\nchurn;heap;1.000;0;x;cost;ns;2;1;3;3;ok",
            ),
            ("line 2: median is '41,25'", CLEAN.replace("ns,41.25", 'ns,"41,25"')),
            ("line 2: rounds has 2 values", CLEAN.replace("41.25 40.125", "41.25")),
            ("line 3: tuning is 'maybe'", CLEAN.replace(",on,", ",maybe,")),
            ("line 3: an earlier row", CLEAN.replace(",on,", ",off,")),
            ("line 2: the header has no column unit", "Title\n" + CLEAN.replace("unit", "size")),
            ("line 1: a row comes before any header", CLEAN.split("\n", 1)[1]),
        ):
            with self.subTest(cause), self.assertRaisesRegex(Problem, cause):
                self.read(text)

    def test_a_large_file_with_a_bad_second_line_is_refused_at_that_line(self):
        folder = self.results("x\n" * 8_000_000)
        tracemalloc.start()
        self.addCleanup(tracemalloc.stop)
        with self.assertRaisesRegex(Problem, "line 2: "):
            read_rows(folder)
        self.assertLess(tracemalloc.get_traced_memory()[1], 100 << 20)

    def test_any_workload_is_read(self):
        (row,) = self.read(f"{HEADER}\nmine,heap,1,0,odd,cost,ns,2,1,3,3,ok")
        self.assertEqual(row.setting.without_size()[:3], ("mine", "cost", "odd"))


if __name__ == "__main__":
    unittest.main()
