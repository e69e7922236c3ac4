"""The one reader of tables: it finds the delimiter, splits the rows and finds the header.

A corpus is streamed through `stream_rows`. A small file, which may have been typed by hand, goes
through `read_text`, `typed_lines` and `split_lines` into a `Table`.
"""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import islice, tee, zip_longest
from statistics import mode
from typing import Any

from gensim_pu._utils.files import FilePath, read_pieces
from gensim_pu._utils.flat_csv import typed_text
from gensim_pu._utils.messages import argument, command_flags

#: Columns by name, or by position from 1.
Columns = Sequence[str | int]
#: For each wanted column, the names that it may have, with the preferred ones first.
Headings = Sequence[Sequence[str]]

#: In order of preference, since the later ones are commoner inside a cell.
DELIMITERS = "\t;|,"
#: The header is among this many rows.
TOP_ROWS = 30
# A corpus or a vector file given by mistake is refused before it fills the memory.
MAX_CHARACTERS = 50_000_000
SAMPLE_CHARACTERS = 2**16

NUMBER = re.compile(r"[-+−]?(\d+(?:[.,٫]\d*)?|[.,٫]\d+)(e[-+]?\d+)?", re.IGNORECASE)
WORD_HEADINGS = ("word", "words", "token", "term", "item", "lemma", "seed", "keyword")
QUOTE_ADVICE = (
    "Put double quotes around a cell that holds the delimiter, a line break or a quote, and "
    "double the quotes inside it. If R's write.table wrote the file, use write.csv instead"
)
# A spreadsheet puts quotes around a comment that holds its delimiter.
_COMMENT = re.compile(r'\s*(#|"# [^\t]*\s*$|```)')
_EXCEL_HINT = re.compile(r'"?sep=(.)"?\s*$')
# A number, or what stands in its cell when it is missing or mistyped.
_NO_NAME = re.compile(r"#.+|.*\d[.,]\d+|\W*(\d.*|n/?a|nan|inf|null|none)?", re.IGNORECASE)
_QUOTED_OR_DECIMAL = re.compile(r'"[^"\t]*"|(?<=\d),(?=\d)')
_QUOTED_OR_PROSE = re.compile(r""""[^"\t]*"|[,;] |["']""")
# Arabic, Chinese and Japanese punctuation.
_IN_ASCII = str.maketrans("،、，؛；：٫", ",,,;;:.")


@dataclass(slots=True)
class Row:
    path: FilePath
    number: int  # Of its first line.
    text: str
    cells: list[str]
    delimiter: str

    def __str__(self) -> str:
        return f"{self.path}, line {self.number}: {self.text.strip()[:60]!r}"

    def cell(self, place: int) -> str:
        """The cell at an index, or "" beyond the row's end."""
        if place < len(self.cells):
            return self.cells[place].strip()
        return ""

    def places(self, wanted: Headings) -> list[int]:
        """The index of each wanted column if this row names them all, and otherwise []."""
        names = list(map(_bare_name, self.cells))
        places = []
        for choices in wanted:
            found = [names.index(name) for name in map(_bare_name, choices) if name in names]
            if not found:
                return []
            places.append(found[0])
        return places

    @property
    def n_filled(self) -> int:
        return len([cell for cell in self.cells if cell.strip()])

    @property
    def has_number(self) -> bool:
        return any(map(NUMBER.fullmatch, self.cells))

    @property
    def may_be_title(self) -> bool:
        """A title fills one cell, or it is prose: it has a capital, or a space after each comma."""
        if self.n_filled < 2:  # But ",text" is pandas's or R's header above an index and a column.
            is_above_index = len(self.cells) == 2 and not self.cells[0]
            return not (is_above_index and self.text.startswith((",", '""')))
        if self.delimiter == " ":
            return self.text[0].isupper()
        return self.text.count(self.delimiter) == self.text.count(f"{self.delimiter} ")


def row_of(path: FilePath, number: int, cells: Iterable[str]) -> Row:
    """A row of a spreadsheet or a frame, which comes in cells already."""
    cells = list(cells)
    return Row(path, number, "\t".join(cells), cells, "\t")


class Table:
    """The filled rows of a small table, with its header and the kinds of its columns.

    The header has the names among `columns`, or those of one of the `layouts`, whose places are
    `named`, or it has names above numbers.
    `numeric` and `textual` are the places of all columns, but for one of row numbers.
    """

    def __init__(
        self, rows: list[Row], layouts: Sequence[Headings], columns: Columns | None = None
    ) -> None:
        names = [[column] for column in columns or () if isinstance(column, str)]
        self.header, self.rows, self.named = None, below_titles(rows), []
        for wanted in filter(None, [names, *layouts]):
            at = find_header(rows, partial(_names_columns, wanted))
            if at is not None:
                self.header, self.rows = rows[at], rows[at + 1 :]
                self.named = rows[at].places(wanted)
                break
        if self.header is None and heads_numbers(self.rows):
            self.header = self.rows.pop(0)
        self.first = self.header or self.rows[0]
        self.width = len(self.first.cells)
        if self.header is None:
            self.width = usual_width(len(row.cells) for row in self.rows)
        self.numeric, self.textual = column_kinds(self.rows)
        if 0 in self.numeric and self._has_row_numbers():
            self.numeric.remove(0)

    def _has_row_numbers(self) -> bool:
        """Whole numbers count the rows, unless they have no order and may be scores."""
        if self.header and self.header.cell(0).lower() in ("", "id"):
            return True
        numbers = [row.cell(0).zfill(20) for row in self.rows if row.cell(0).isdecimal()]
        return len(set(numbers)) == len(self.rows) and numbers == sorted(numbers)


def _bare_name(name: str) -> str:
    return re.sub(r"[ _.-]", "", name.lower())


def _names_columns(wanted: Headings, row: Row) -> bool:
    return bool(row.places(wanted)) and not row.has_number


def usual_width(widths: Iterable[int]) -> int:
    """Of equally common widths the last one counts, since titles come first."""
    return mode(reversed(list(widths)))


def find_delimiter(path: FilePath, lines: Iterable[str], default: str) -> str:
    """The delimiter of a file with these first lines, or `default` if they have none."""
    sample = "\n".join(islice(filter(str.strip, lines), 1000))[:SAMPLE_CHARACTERS]
    hint = _EXCEL_HINT.match(sample.partition("\n")[0])
    if hint:
        return hint[1]
    # The sniffer gives up on titles and ragged rows, so it only chooses among the common marks.
    rows = [row for row in _QUOTED_OR_DECIMAL.sub("x", sample).split("\n") if row.strip()]
    common = [mark for mark in DELIMITERS if 2 * sum(mark in row for row in rows) >= len(rows)]
    if not rows or not common:
        return default
    if len(common) == 1 or common[0] == "\t":
        return common[0]
    # The last lines are below any title. Quotes and punctuation mislead the sniffer.
    bare = [row for row in _QUOTED_OR_PROSE.sub("x", sample).split("\n") if row.strip()]
    bare = bare[len(bare) // 2 :]
    fitting = []
    for mark in common:  # Asked about several at once, the sniffer would settle a tie in silence.
        with suppress(csv.Error):
            fitting.append(csv.Sniffer().sniff("\n".join(bare), mark).delimiter)
    if len(fitting) != 1:
        raise ValueError(
            f"{path} may be split at {' or '.join(map(repr, common))}: say which with "
            f"{argument('delimiter')}, or save it with tabs"
        )
    return fitting[0]


def stream_rows(
    path: FilePath, lines: Iterable[str], delimiter: str, first_line: int = 1, **options: Any
) -> Iterator[Row]:
    """The rows in some lines of `path`, one at a time. The options are those of `csv.reader`."""
    csv.field_size_limit(MAX_CHARACTERS)  # The default refuses a cell that holds a long document.
    options.setdefault("strict", True)
    lines, copies = tee(lines)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, **options)
    done = 0
    try:
        for cells in reader:
            text = "".join(islice(copies, reader.line_num - done))
            yield Row(path, first_line + done, text, cells, delimiter)
            done = reader.line_num
    except csv.Error as error:
        row = Row(path, first_line + done, next(copies), [], delimiter)
        raise ValueError(f"{row} has a stray or unclosed quote. {QUOTE_ADVICE}") from error


def filled_rows(rows: Iterable[Row]) -> list[Row]:
    return [row for row in rows if row.n_filled and not _EXCEL_HINT.match(row.text)]


def find_header(rows: list[Row], has_columns: Callable[[Row], Any]) -> int | None:
    """The index of the first of some filled rows that has the wanted columns.

    Only titles may stand above it, unless it has names above numbers. Otherwise it is data that
    happens to hold a column's name.
    """
    found = [at for at, row in enumerate(rows[:TOP_ROWS]) if has_columns(row)]
    # A title may hold a column's name too, so a row that cannot be one comes first.
    for at in sorted(found, key=lambda at: rows[at].may_be_title):
        row = rows[at]
        if at > 1 and row.may_be_title:
            continue
        is_below_titles = all(
            above.may_be_title or above.n_filled < row.n_filled for above in rows[:at]
        )
        # A blank row may end a few lines such as "Exported,March".
        is_apart = at <= 3 and row.number > rows[at - 1].number + 1 and not row.has_number
        if is_below_titles or is_apart or heads_numbers(rows[at:]):
            row.cells = _with_row_names(row, rows[at + 1 : at + TOP_ROWS])
            return at
    return None


def _with_row_names(header: Row, below: list[Row]) -> list[str]:
    """R's write.table starts each row with its name or number, and gives those no heading."""
    width = len(header.cells)
    is_like_r = header.text.startswith('"') or header.delimiter in "\t "
    are_named = all(re.match(r'"|\d+[\t ]', row.text) for row in below)
    if is_like_r and are_named and any(row.cell(width) for row in below):
        return ["", *header.cells]
    return header.cells


def below_titles(rows: list[Row]) -> list[Row]:
    """Without the first rows that may be titles, and do not fit the table or end in a year."""
    width = usual_width([1, *(row.n_filled for row in rows if row.n_filled > 1)])
    for at, row in enumerate(rows):
        has_year = width > 1 and re.search(r"\w (19|20)\d\d\s*$", row.text)
        if not row.may_be_title or (row.n_filled == width and not has_year):
            return rows[at:]
    return rows


def heads_numbers(rows: list[Row]) -> bool:
    """Whether the first row has names above the columns of numbers, which makes it a header."""
    cells = _with_row_names(rows[0], rows[1:TOP_ROWS])
    names = list(filter(None, cells))
    # pandas numbers the columns that have no names, and gives its index none.
    is_header = len(rows) > 1 and names == list(map(str, range(len(names))))
    numeric, _ = column_kinds(rows[1:])
    above = [cells[place] for place in numeric if place < len(cells) and (place or cells[0])]
    reaches = numeric and numeric[-1] < len(cells)
    if is_header or (reaches and not any(map(_NO_NAME.fullmatch, above))):
        rows[0].cells = cells
        return True
    return False


def columns_argument(*example: str | int) -> str:
    """How the user names a word list's columns, which has an option of its own in a shell."""
    name = "columns"
    value: Any = list(example)
    if "--lexicon-columns" in command_flags.get():
        name, value = "lexicon_columns", ",".join(map(str, example))
    if example:
        return argument(name, value)
    return argument(name)


def chosen_places(
    first: Row, width: int, columns: Columns, size: int, option: str = ""
) -> list[int]:
    """The indices of the `size` columns that the user chose. `first` is the header, if any is."""
    places = []
    for column in columns:
        if isinstance(column, str):
            places.extend(first.places([[column]]))
        else:
            places.append(column - 1)
    if len(columns) != size or len(set(places) & set(range(width))) != size:
        raise ValueError(
            f"{first}: cannot find the columns {list(columns)}. Give "
            f"{option or argument('columns')} {size} names from the header, or {size} of columns "
            f"1 to {width}"
        )
    return places


def column_kinds(rows: list[Row]) -> tuple[list[int], list[int]]:
    """The places of the columns that mostly hold numbers, and of those that hold other text."""
    numeric, textual = [], []
    columns = zip_longest(*(row.cells for row in rows[:1000]), fillvalue="")
    for place, cells in enumerate(columns):
        if 2 * len(list(filter(NUMBER.fullmatch, cells))) > len(cells):
            numeric.append(place)
        elif any(cells):
            textual.append(place)
    return numeric, textual


def read_text(path: FilePath, encoding: str | None, limit: int | None = None) -> str:
    limit = limit or MAX_CHARACTERS
    text = "".join(islice(read_pieces(path, encoding, limit // 50), 51))
    if len(text) > limit:
        raise ValueError(f"{path} has over {limit:,} characters, the limit")
    return text


def typed_lines(text: str, comment: re.Pattern[str] | None = None) -> dict[int, str]:
    """The lines by their numbers, without comments.

    Files of tokens have a narrower `comment`, since "#metoo" and "،" are tokens there.
    """
    lines = {}
    for number, line in enumerate(text.split("\n"), 1):
        line = line.removeprefix("\ufeff")  # Files joined end to end keep their marks.
        if comment is None and "\t" not in line and '"' not in line:
            line = line.translate(_IN_ASCII)
        if not (comment or _COMMENT).match(line):
            lines[number] = line
    return lines


def split_line(path: FilePath, number: int, line: str, delimiter: str, has_quotes: bool) -> Row:
    """A typed row is one line, so that a stray quote cannot join it to the next."""
    if has_quotes:
        cells = next(stream_rows(path, [line.rstrip(" ")], delimiter, number)).cells
    elif delimiter == " ":
        cells = line.split()
    else:
        cells = line.split(delimiter)
    while cells and not cells[-1].strip():
        cells.pop()
    return Row(path, number, line, list(map(typed_text, cells)), delimiter)


def split_lines(path: FilePath, lines: dict[int, str], delimiter: str | None) -> list[Row]:
    """The filled rows. Cells are split at spaces if the lines have no other delimiter."""
    lines = {number: line for number, line in lines.items() if line.strip(' \t,;|"\x1a')}
    delimiter = delimiter or find_delimiter(path, lines.values(), " ")
    rows = filled_rows(split_line(path, n, x, delimiter, '"' in x) for n, x in lines.items())
    if not rows:
        raise ValueError(f"{path} has no rows to read")
    width = max(row.n_filled for row in rows)
    for row in rows:
        if "" in row.cells and row.n_filled == width:
            row.cells[1:] = filter(None, row.cells[1:])  # These blanks only line up the columns.
    return rows
