"""Tables and numbers in CSV files, as a program writes them or a spreadsheet saves them again."""

import csv
import itertools
import re
import unicodedata
from decimal import Decimal
from typing import IO, Any, Iterable, Iterator, Optional, Sequence

SEPARATORS = ",;\t|"
TOP_LINES = 100  # these hold the header, and show the decimal mark
LONGEST_ROW = 1 << 20
csv.field_size_limit(LONGEST_ROW)

Names = Sequence[str]


def reading(text: str, mark: str) -> Optional[Decimal]:
    """The number, if `mark` is the decimal mark. The other mark may separate thousands."""
    text = unicodedata.normalize("NFKC", text).replace("−", "-")
    between = "[ '’" + ("," if mark == "." else ".") + "]"
    grouped = rf"[1-9]\d{{0,2}}({between}\d{{3}})+([{mark}]\d*)?"
    plain = rf"(\d+([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d{{1,3}})?"
    if not re.fullmatch(f"[-+]?({grouped}|{plain})", text, re.ASCII):
        return None
    return Decimal(re.sub(between, "", text).replace(mark, "."))


def number(name: str, text: str, marks: str, whole: bool = False) -> Decimal:
    """`marks` has each decimal mark that the file may use. They must not give two answers."""
    found = [it for it in {reading(text, mark) for mark in marks} if it is not None]
    if len(found) > 1:
        raise ValueError(
            f"{name} is {text!r}, and nothing shows whether that marks decimals or thousands. "
            "Save the file with commas between its fields, and no separator of thousands"
        )
    if not found or abs(found[0]) >= 1e27 or (whole and found[0] % 1):
        kind = "a whole number" if whole else "a number such as 12.5"
        raise ValueError(f"{name} is {repr(text[:40]) if text else 'empty'}, but must be {kind}")
    return found[0]


class Sheet:
    """Raises ValueError for a bad file. `line` is then the line at fault."""

    def __init__(self, file: IO[str]) -> None:
        self.file = file
        self.line = 1
        self.unfinished_line = 0  # the last, if it has no line end

    def lines(self) -> Iterator[str]:
        for line, text in enumerate(iter(lambda: self.file.readline(LONGEST_ROW), ""), 1):
            if len(text) == LONGEST_ROW or "\0" in text:
                self.line = line
                binary = "the file is binary or UTF-16. Save it as CSV in UTF-8"
                raise ValueError(binary if "\0" in text else "the row is longer than 1 MiB")
            self.unfinished_line = 0 if text[-1] == "\n" else line
            yield text

    def records(self, lines: Iterable[str], strict: bool = False) -> Any:
        return csv.reader(lines, delimiter=self.separator, strict=strict, skipinitialspace=True)

    def header_in(self, top: list[str], columns: Names, words: Names) -> list[str]:
        """Above it may stand a title, but no row: a line that has one of `words` in a cell."""
        wanted = f"header such as {','.join(columns)}"
        # Of the line that is most like a header: the columns found, its number, and the fault.
        nearest = 0, 1, f"the first {TOP_LINES} lines have no {wanted}"
        for self.line, self.separator in itertools.product(range(1, len(top) + 1), SEPARATORS):
            cells = next(self.records(top[self.line - 1 :]))
            names = ["_".join(cell.lower().replace("-", " ").split()) for cell in cells]
            if not (missing := [name for name in columns if name not in names]):
                return names
            if len(names) > 2 and {*names} & {*words}:
                if not nearest[0]:
                    raise ValueError(f"a row comes before any {wanted}")
                break
            if (found := len(columns) - len(missing)) > nearest[0]:
                nearest = found, self.line, f"the header has no column {', '.join(missing)}"
        _, self.line, cause = nearest
        raise ValueError(cause)

    def decimal_marks(self, lines: Sequence[str]) -> str:
        """The one that more of the numbers allow, or both if that leaves it open."""
        cells = {cell.strip() for record in self.records(lines) for cell in record}
        points, commas = (sum(reading(it, mark) is not None for it in cells) for mark in ".,")
        return "," if commas > points else "." if points > commas or self.separator == "," else ".,"

    def rows(self, columns: Names, words: Names, optional: Names = ()) -> Iterator[dict[str, str]]:
        """Each row that is not empty, read only when it is asked for."""
        lines = self.lines()
        top = list(itertools.islice(lines, TOP_LINES))
        try:
            header, first = self.header_in(top, columns, words), self.line
            places = {name: header.index(name) for name in (*columns, *optional) if name in header}
            if twice := [name for name in places if header.count(name) > 1]:
                raise ValueError(f"the header has two columns named {twice[0]}")
            self.marks = self.decimal_marks(top[first:])
            # Strict parsing catches a stray quotation mark, but also a space after a good one.
            spaces = re.compile(f'" +(?=[{self.separator}]|$)')
            rest = itertools.chain(top[first - 1 :], lines)
            rows = self.records((spaces.sub('"', text) for text in rest), strict=True)
            for row in rows:
                if "".join(row[len(header) :]).strip():
                    raise ValueError("the row has more fields than the header")
                if self.line > first and "".join(row).strip():
                    yield {it: row[n].strip() if n < len(row) else "" for it, n in places.items()}
                self.line = first + rows.line_num
        except csv.Error:
            raise ValueError("a quotation mark is out of place or never closed") from None
