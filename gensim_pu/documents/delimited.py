"""Delimited text as rows of cells, each of which knows its file and line."""

import csv
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice, tee, zip_longest
from typing import Any

from gensim_pu._utils.files import FilePath

QUOTE_ADVICE = (
    "Put double quotes around a cell that holds the delimiter, a line break or a quote, and "
    "double the quotes inside it. If R's write.table wrote the file, use write.csv instead"
)
NUMBER = re.compile(r"[-+−]?(\d+[.,٫]?\d*|[.,٫]\d+)(e[-+]?\d+)?", re.IGNORECASE)
WORD_HEADINGS = {"word", "words", "term", "item", "lemma", "token", "seed", "keyword"}
# A cell that a spreadsheet would run. Leading apostrophes match too, so escaping can be undone.
_FORMULA = re.compile(r"'*[-=+@\t\r]")


@dataclass(slots=True)
class Row:
    path: FilePath
    number: int  # Of its first line.
    text: str
    cells: list[str]
    delimiter: str

    def __str__(self) -> str:
        return f"{self.path}, line {self.number}: {self.text.strip()[:60]!r}"


def read_rows(
    path: FilePath, lines: Iterable[str], delimiter: str, first_line: int, **options: Any
) -> Iterator[Row]:
    """The rows in some lines of `path`, one at a time. The options are those of `csv.reader`."""
    csv.field_size_limit(2**31 - 1)  # The default refuses a cell that holds a long document.
    (lines, copies), options = tee(lines), {"strict": True, **options}
    reader, done = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, **options), 0
    try:
        for cells in reader:
            text = "".join(islice(copies, reader.line_num - done))
            yield Row(path, first_line + done, text, cells, delimiter)
            done = reader.line_num
    except csv.Error as error:
        row = Row(path, first_line + done, next(copies), [], delimiter)
        raise ValueError(f"{row} has a stray or unclosed quote. {QUOTE_ADVICE}") from error


def column_kinds(rows: list[Row]) -> tuple[list[int], list[int]]:
    """The places of the columns that mostly hold numbers, and of those that hold other text."""
    columns = list(zip_longest(*(row.cells for row in rows[:1000]), fillvalue=""))
    counts = [sum(bool(NUMBER.fullmatch(cell)) for cell in cells) for cells in columns]
    numeric = [i for i, cells in enumerate(columns) if 2 * counts[i] > len(cells)]
    return numeric, [i for i, cells in enumerate(columns) if any(cells) and i not in numeric]


def spreadsheet_text(cell: str) -> str:
    """The cell, with an apostrophe in front if a spreadsheet would run it as a formula."""
    return "'" + cell if _FORMULA.match(cell) else cell


def typed_text(cell: str) -> str:
    """A cell without the spaces around it, or the apostrophe that `spreadsheet_text` added."""
    return cell[1:].strip() if cell[:1] == "'" and _FORMULA.match(cell) else cell.strip()
