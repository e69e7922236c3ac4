"""A bilingual word list, typed by hand or saved as a table."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from gensim_pu._utils.files import FilePath, is_path
from gensim_pu.documents.delimited import WORD_HEADINGS, Row, column_kinds, typed_text
from gensim_pu.documents.formats import FRAME, SPREADSHEET, check_options, format_of
from gensim_pu.documents.formats.frame import collected
from gensim_pu.documents.formats.options import ReadOptions
from gensim_pu.documents.lines import read_text, split_lines
from gensim_pu.text.processor import is_missing

MAX_CHARACTERS = 200_000_000
_SAMPLE_CHARACTERS = 2**16
_WORDS = {*WORD_HEADINGS, "source", "headword", "lexeme", "entry"}
_TRANSLATIONS = ("translation", "gloss", "glosses", "meaning", "definition", "target", "english")
# A spreadsheet's cell may hold one gloss on each of several lines.
_QUOTED = re.compile(r'(?<![^\t,;\n])"(?:[^"\t]|""){0,1000}"(?![^\t,;\n])')

# What people type between a word and its glosses, in order of preference.
_GAPS = (r" +[-–—]+(?: +|$)", r" *[=：] *", r": +", r" {2,}")


@dataclass(frozen=True, eq=False)
class BilingualList:
    """The rows below any header, and the places of the columns.

    `is_named` says that the header names both the words and their translations.
    """

    rows: list[Row]
    header: Row | None
    word: int
    translation: int
    count: int | None = None
    is_named: bool = False

    def entries(self) -> Iterator[tuple[Row, str, str, str]]:
        """Each row with its word, translation and count, any of which may be empty."""
        for row in self.rows:
            word, translation, count = (
                "" if at is None or at >= len(row.cells) else row.cells[at]
                for at in (self.word, self.translation, self.count)
            )
            if row.delimiter == " " and self.count is None:
                translation = " ".join(row.cells[self.translation :])
            yield row, word, translation, count


def read_bilingual(source: FilePath | Any, encoding: str | None) -> BilingualList:
    """From a file or a data frame. Without a header, the word comes first, then its translation."""
    rows = _rows_of(source, encoding)
    numeric, textual = column_kinds(rows[1:])
    word = int(0 in numeric and len(textual) > 1)  # Row numbers come first.
    first = next((at for at, row in enumerate(rows) if row.cells[word + 1 :]), len(rows))
    rows = rows[first:]  # Titles fill one cell.
    for row in rows:
        if row.delimiter not in row.text:
            raise ValueError(f"{row} is not a word and its translation, separated as in other rows")
    names = [cell.lower() for cell in rows[0].cells] if rows else []
    words = [at for at, name in enumerate(names) if name in _WORDS]
    translations = [names.index(name) for name in _TRANSLATIONS if name in names]
    is_headed = word in words or translations or not is_path(source)
    if not (is_headed and rows):
        return BilingualList(rows, None, word, word + 1)
    if words and translations:
        count = names.index("count") if "count" in names else None
        return BilingualList(rows[1:], rows[0], words[0], translations[0], count, is_named=True)
    translation = next((at for at in translations if at > word), word + 1)
    return BilingualList(rows[1:], rows[0], word, translation)


def _rows_of(source: Any, encoding: str | None) -> list[Row]:
    format = format_of(str(source)) if is_path(source) else FRAME
    if format not in (FRAME, SPREADSHEET):
        text = read_text(source, encoding, MAX_CHARACTERS)
        text = _QUOTED.sub(lambda cell: cell[0].replace("\n", "; "), text)
        text = _with_tabs_for_gaps(text)
        rows = split_lines(source, text, _delimiter_of(text))
        return [row for row in rows if row.cells]
    check_options([format], ReadOptions(encoding=encoding))
    table: Iterable[tuple[int, Iterable[Any]]]
    if format is FRAME:
        source = collected(source)
        if hasattr(source, "reset_index") and source.index.dtype.kind not in "iuf":
            source = source.reset_index(allow_duplicates=True)  # The index holds the words.
        source, table = "the frame", enumerate([source.columns, *source.to_numpy().tolist()], 1)
    else:
        from gensim_pu.documents.formats.spreadsheet import only_sheet

        table = only_sheet(str(source))
    rows = []
    for number, values in table:
        cells = list(map(_cell_text, values))
        text = "\t".join(cells)
        while cells and not cells[-1]:
            cells.pop()
        rows += [Row(source, number, text, cells, "\t")] if cells else []
    return rows


def _cell_text(value: Any) -> str:
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return "; ".join(map(_cell_text, sorted(value) if isinstance(value, set) else value))
    return "" if is_missing(value) else typed_text(str(value))


def _with_tabs_for_gaps(text: str) -> str:
    """A list of lines such as "maji - water, juice" as a table."""
    lines = [line.strip() for line in text[:_SAMPLE_CHARACTERS].split("\n") if line.strip()]
    starts = [re.split(r"[,;|]", line)[0] for line in lines if "\t" not in line]
    for gap in _GAPS:
        if 2 * sum(bool(re.search(rf"\S{gap}", start)) for start in starts) > len(lines):
            split = re.compile(rf"(?<=\S){gap}").sub
            count = int(gap != _GAPS[-1])  # Only spaces also line up further columns.
            return "\n".join(split("\t", line, count) for line in text.split("\n"))
    return text


def _delimiter_of(text: str) -> str | None:
    """Glosses have commas and semicolons of their own, but in quotes or with a space after them."""
    lines = _QUOTED.sub("x", text[:_SAMPLE_CHARACTERS]).split("\n")
    votes = {mark: sum(mark in line.replace(f"{mark} ", "") for line in lines) for mark in ";,"}
    votes = {"\t": sum("\t" in line for line in lines), **votes}
    best = max(votes, key=votes.__getitem__)
    return best if 2 * votes[best] > sum(map(bool, lines)) else None
