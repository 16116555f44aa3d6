"""Reading a trace."""

import gzip
import unittest

from driver.command import Problem
from driver.trace import read_trace
from support import CommandTest

HEADER = "time_ns,op,id,delay_ns\n"
CLEAN = HEADER + (
    "0,arm,1,100\n"
    "10,arm,-1,50\n"
    "20,arm,18446744073709551615,500\n"  # not the same id as -1
    "30,arm,1,200\n"  # a move
    "60,cancel,-1,\n"  # it fired just before this row
    "70,cancel,18446744073709551615,\n"
    "230,arm,1,0\n"  # the first timer 1 fired; this one fires before the next row
    "230,arm,9,9223372036854775807\n"
    "230,arm,2,0\n"  # no row follows, so it never fires
)


class Trace(CommandTest):
    def packed(self, content):
        """All that the harness gets of a trace."""
        with read_trace(str(self.file(content))).packed as rows:
            rows.seek(0)
            return rows.read()

    def test_a_negative_delay_is_as_none_and_no_cancel(self):
        for delay in "-1", "−1500.0", "-9223372036854775808":
            late, due = f"{HEADER}7,arm,1,{delay}\n", f"{HEADER}7,arm,1,0\n"
            self.assertEqual(self.packed(late), self.packed(due))

    def test_the_way_it_was_saved_changes_nothing(self):
        lines = [line.split(",") for line in CLEAN.splitlines()]
        title = 'My "trace, by id\r\n\r\nop;id\r\n'
        for name, content in {
            "mark, CRLF and case": "\ufeff" + CLEAN.upper().replace("\n", "\r\n"),
            "CR and bars": CLEAN.replace("\n", "\r").replace(",", "|"),
            "semicolons and blank rows": "\n" + CLEAN.replace(",", ";").replace("\n", "\n;;;\n \n"),
            "tabs, a title and words": title + CLEAN.replace(",", "\t").replace("_n", " N"),
            "quotes and spaces": "\n".join(",".join(f' "{x} " ' for x in line) for line in lines),
            "columns": "".join(f'{d},"a,\nnote",{c},{b},{a},\n' for a, b, c, d in lines),
            "points": CLEAN.replace("230,", "2.30E+02,").replace("00\n", "00.0\n"),
            "thousands": CLEAN.replace(
                "18446744073709551615", '"18,446,744,073,709,551,615"', 1
            ).replace("9223372036854775807", "9\xa0223\xa0372\xa0036\xa0854\xa0775\xa0807"),
        }.items():
            with self.subTest(name):
                self.assertEqual(self.packed(content), self.packed(CLEAN))

    def test_a_bad_file_is_refused_with_its_line(self):
        for cause, content in (
            ("line 1: a row comes before any header", CLEAN[len(HEADER) :]),
            ("line 2: a row comes before any header", "Title\n0;arm;1;1\n" + CLEAN),
            ("the first 100 lines have no header", "Title\n" * 100 + CLEAN),
            ("line 4: op is 'x'", "Title\r\n\r\n" + HEADER + "1,x,1,1\n"),
            ("line 11: id is empty.*cut off", CLEAN + "230,ca"),
            ("cut off before its first row", HEADER + "# cut off  \n"),
            ("line 2: delay_ns is '1.000'", HEADER + "1,arm,1,1.000\n"),
            ("line 2: delay_ns is '1.5'", HEADER + "1,arm,1,1.5\n"),
            ("line 1: .*no column delay_ns", "time_ns,op,id\n"),
            ("line 1: .*no column time_ns, delay_ns", "time,op,id,delay\n1,arm,1,1\n"),
            ("line 1: .*two columns named id", "time_ns,op,id,delay_ns,ID\n"),
            ("line 1: .*UTF-16", CLEAN.encode("utf-16")),
            ("no rows", HEADER),
            ("no header", ""),
            ("line 11: time_ns is '229', but times must not decrease", CLEAN + "229,arm,1,1\n"),
            ("line 4: op is 'fire'", HEADER + "\r\n\r\n1,fire,1,1\r\n"),
            ("line 4: id is 'x'", 'time_ns,op,id,delay_ns,note\n1,arm,1,1,"a\nb"\n1,arm,x,1\n'),
            ("line 2: time_ns is '1.5e3'", HEADER + "1.5e3,arm,1,1\n"),
            ("line 2: id is '18446744073709551616'", HEADER + "1,arm,18446744073709551616,1\n"),
            ("line 2: delay_ns is empty", HEADER + "1,arm,1\n"),
            ("line 2: .*a cancel takes no delay", HEADER + "1,cancel,1,5\n"),
            ("line 2: .*more fields", HEADER + "1,arm,1,1,000\n"),
            ("line 2: a quotation mark", HEADER[:-1] + ',note\n1,arm,1,1,"a\n2,arm,2,2,"b\n'),
            ("line 2: a quotation mark", HEADER + '1,"arm,1,1\n'),
            ("line 2: the row is longer", HEADER + "1" * (2 << 20)),
        ):
            with self.subTest(cause), self.assertRaisesRegex(Problem, cause):
                self.packed(content)

    def test_a_bad_trace_is_named_as_the_user_gave_it(self):
        (self.scratch / "t.gz").write_bytes(gzip.compress(CLEAN.encode())[:-9])
        self.refuses("t.gz: the gzip file is cut off", "bench/run", "--trace=t.gz", "--out=out")
        self.refuses("standard input", "bench/run", "--trace=-", "--out=out", input="nonsense\n")

    def test_a_file_past_the_limit(self):
        path = self.file(CLEAN)
        with open(path, "ab") as file:
            file.truncate((2 << 30) + 1)
        self.refuses("limit of 2 GiB", "bench/run", "--trace", path)


if __name__ == "__main__":
    unittest.main()
