"""CSV and TSV files, with commas, semicolons, tabs or bars."""

import csv
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain, islice

from gensim_pu._utils.files import content_suffix, read_lines
from gensim_pu._utils.messages import argument, warn
from gensim_pu.documents.delimited import QUOTE_ADVICE, Row, read_rows
from gensim_pu.documents.document import Document
from gensim_pu.documents.formats import json
from gensim_pu.documents.formats.columns import (
    MissingColumnError,
    is_position,
    match,
    metadata_keys,
    missing_column,
    place_of,
    repeated_column,
)
from gensim_pu.documents.formats.headers import check_header_option, find_header, heads_numbers
from gensim_pu.documents.formats.options import ReadOptions

_TOP_LINES = 30
_SAMPLE_CHARACTERS = 2**16
_NO_DELIMITER = "\uffff"  # A single column is split at a character that no text has.


@dataclass
class _Layout:
    """How a file is laid out. Without a header, `first` is its first row of data."""

    first: Row
    names: list[str]
    index: int  # Of the text's column.
    has_header: bool = True


def read(file: str, options: ReadOptions) -> Iterator[Document]:
    """A document for each row, with the other columns as metadata."""
    lines = read_lines(file, options.encoding, newline="")
    top: list[str] = []
    while not any(map(_is_filled, top)) and (more := list(islice(lines, _TOP_LINES))):
        top += more
    if not any(map(_is_filled, top)):
        return
    if re.match(r'\s*(\[\s*)?\{\s*"', "".join(top)):
        yield from json.from_lines(file, chain(top, lines), options)
        return
    if is_position(options.column):
        size = sum(map(len, top))
        while size < _SAMPLE_CHARACTERS and (more := list(islice(lines, _TOP_LINES))):
            top += more
            size += sum(map(len, more))
        layout = _layout_by_digits(file, top, options)
    else:
        check_header_option(options.column, options.header)
        layout = _layout_by_name(file, top, options.column)
    yield from _documents(file, layout, chain(top, lines), options)


def _is_filled(line: str) -> bool:
    return bool(re.search(r'[^\s,;|"]', line))


def _marks(file: str) -> str:
    return "\t,;|" if content_suffix(file) == ".tsv" else ",;\t|"


def _layout_by_name(file: str, top: list[str], column: str | int | None) -> _Layout:
    header, is_sure = _find_named_header(file, top, column)
    index, *others = match(header.cells, column)
    if others:
        raise repeated_column(header, column, 1 + len(others))
    if not is_sure:
        warn(f"{header} is taken for the header: check that, and remove any lines above the header")
    return _Layout(header, header.cells, index)


def _find_named_header(file: str, top: list[str], column: str | int | None) -> tuple[Row, bool]:
    """The first line, or a line of several names below titles or a blank row; and if it is sure."""
    filled = [i for i, line in enumerate(top) if _is_filled(line)]
    # A title fills one cell, and has a space after any comma.
    wide = [i for i in filled if re.search(r'[;|\t] *"?[^\s,;|"]|,"?[^\s,;|"]', top[i])]
    titled = [] if filled[0] in wide else filled[1:2]
    starts = sorted({filled[0], *titled, *wide[:1], *(i for i in wide if i - 1 not in filled)})
    marks = _marks(file)
    rows = [next(read_rows(file, top[i:], d, i + 1, strict=False)) for i in starts for d in marks]
    rows.sort(key=lambda row: (row.number, -len(row.cells)))
    found = [row for row in rows if column in row.cells]
    if not (found := found or [row for row in rows if match(row.cells, column)]):
        rows.sort(key=lambda row: (row.number, row.delimiter != "\t"))  # Texts hold commas.
        raise _not_found(file, column, next((row for row in rows if any(row.cells[1:])), rows[0]))
    header, below = found[0], "".join(top[found[0].number :])
    place = header.number - 1
    # More than one line directly above may be rows of a table that has a single column.
    is_below_title = place in wide[:1] and (place in filled[:2] or place - 1 not in filled)
    is_sure = place == filled[0] or is_below_title and header.delimiter in below
    return header, is_sure and not (len(header.cells) == 1 and found[-1].text != header.text)


def _not_found(file: str, column: str | int | None, row: Row) -> MissingColumnError:
    advice = (
        f"If line {row.number} is not the header, make the header the first line, or give the "
        "column's position, from 1"
    )
    if is_position(column):
        advice = f"Line {row.number} has {len(row.cells)} column(s)"
    if " " in row.text and len(row.cells) == 1:
        advice += ". Spaces do not separate cells: from R, use write.csv, not write.table"
    if content_suffix(file) not in (".csv", ".tsv"):
        advice += f". If the file is plain text, leave out {argument('column')}"
    return missing_column(file, column, row.cells, advice)


def _layout_by_digits(file: str, top: list[str], options: ReadOptions) -> _Layout:
    """Digits are a name if a header has them, and otherwise a position."""
    first = next(i for i, line in enumerate(top) if _is_filled(line))
    if options.header is not False and _is_name(file, top[: first + _TOP_LINES], options):
        return _layout_by_name(file, top[: first + _TOP_LINES], options.column)
    index = place_of(options.column)
    if declared := re.fullmatch(r'"?sep=(.)"?\s*', top[first]):  # Excel's hint is no row.
        first += 1
    rows = _split_sample(file, top[first:], first + 1, declared[1] if declared else None, index)
    if not rows:
        raise missing_column(file, options.column, [])
    cells, places = [row.cells for row in rows], [str(row) for row in rows]
    widest = max(rows, key=lambda row: len(row.cells))
    if index >= len(widest.cells):
        raise _not_found(file, options.column, widest)
    if (header := find_header(cells, places, index, options.header)) is None:
        width = max(_usual_width(rows)[0], len(rows[0].cells), index + 1)
        return _Layout(rows[0], [""] * width, index, has_header=False)
    if index >= len(cells[header]):
        raise _not_found(file, options.column, rows[header])
    return _Layout(rows[header], cells[header], index)


def _is_name(file: str, top: list[str], options: ReadOptions) -> bool:
    """A first row of data may hold the same digits, as a label or a count."""
    try:
        header, _ = _find_named_header(file, top, options.column)
    except MissingColumnError:
        return False
    below = read_rows(file, top[header.number :], header.delimiter, 1, strict=False)
    index = match(header.cells, options.column)[0]
    is_in_reach = 0 < int(str(options.column)) <= len(header.cells)
    is_label = is_in_reach and heads_numbers([row.cells for row in below], index)
    return bool(options.header) or not is_label


def _split_sample(
    file: str, lines: list[str], number: int, declared: str | None, index: int
) -> list[Row]:
    """The filled rows, split at the mark that gives most of them the same number of cells."""

    def split(mark: str, quoting: int = csv.QUOTE_MINIMAL) -> list[Row]:
        rows = read_rows(file, lines, mark, number, strict=False, quoting=quoting)
        return [row for row in rows if _is_filled(row.text)]

    def merit(rows: list[Row]) -> tuple[bool, bool, float, bool, int]:
        (width, share), mark = _usual_width(rows), rows[0].delimiter
        return width > index, not _is_punctuation(rows), share, mark == "\t", width

    if declared:
        return split(declared)
    # The first column of a TSV file may be its only one, with commas in its texts.
    marks = "\t" if content_suffix(file) == ".tsv" and not index else _marks(file)
    splits = [*map(split, marks), split("\t", csv.QUOTE_NONE)]
    tables = [rows for rows in splits if _usual_width(rows)[0] > 1]
    if not tables:
        ragged = [rows for rows in splits if len(rows[0].cells) > 1 and not _is_punctuation(rows)]
        return ragged[0] if ragged else split("\t" if marks == "\t" else _NO_DELIMITER)
    best = max(tables, key=merit)
    if not index and _is_punctuation(best):
        if _usual_width(best)[1] < 1:
            return split(_NO_DELIMITER)
        warn(
            f"{best[0]} is split at {best[0].delimiter!r}, as every row has it. If the file is "
            f"plain text, read it with {argument('format', 'text')}"
        )
    return best


def _usual_width(rows: list[Row]) -> tuple[int, float]:
    """The commonest number of cells, the larger in a tie, and the share of rows that have it."""
    counts = Counter(len(row.cells) for row in rows)
    width = max(counts, key=lambda width: (counts[width], width))
    return width, counts[width] / len(rows)


def _is_punctuation(rows: list[Row]) -> bool:
    """Whether the delimiter has a space after it in most rows, wherever it occurs."""
    mark = rows[0].delimiter
    texts = [row.text for row in rows if mark in row.text]
    spaced = sum(text.count(mark) == text.count(mark + " ") for text in texts)
    return mark in ",;" and 2 * spaced > len(texts)


def _documents(
    file: str, layout: _Layout, lines: Iterable[str], options: ReadOptions
) -> Iterator[Document]:
    first, index, width = layout.first, layout.index, len(layout.names)
    header = layout.names if layout.has_header else None
    is_tsv = first.delimiter == "\t"
    delimiter = first.delimiter if is_tsv or width > 1 else _NO_DELIMITER
    quoted = not is_tsv or bool(header and '"' in first.text) or _uses_quotes(layout, options)
    quoting = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    lines = islice(lines, first.number - 1, None)
    rows = read_rows(file, lines, delimiter, first.number, quoting=quoting)
    keys = metadata_keys(layout.names)
    doubts: defaultdict[str, list[int]] = defaultdict(list)  # The line numbers for each warning.
    cut_row = None
    for row in islice(rows, int(layout.has_header), None):
        cells, doubt = row.cells, ""
        if cut_row:
            raise ValueError(
                f"{cut_row} is cut by a carriage return outside quotes. {QUOTE_ADVICE}"
            )
        if row.text[-1] == "\r" and first.text[-1] == "\n" and cells:
            cut_row = row  # It does no harm in the last row.
        if len(cells) != width:
            doubt = _check_width(row, width, index, quoted, options.column)
            cells = cells + [""] * (width - len(cells))
        elif cells == header:
            doubt = "repeat the header and were read as text: remove them if they are headers"
        if is_tsv and not doubt and "\n" in row.text[:-1] and any(map(_holds_rows, cells)):
            doubt = f"may each be several rows that stray quotes have joined. {QUOTE_ADVICE}"
        if doubt:
            doubts[doubt].append(row.number)
        metadata = dict(zip(keys, map(str.strip, cells)))  # noqa: B905 (a keyword is slow here)
        yield Document(metadata.pop(keys[index]), metadata, file, f"line {row.number}")
    for doubt, numbers in doubts.items():
        warn(f"{file}: {len(numbers):,} row(s), the first on line {numbers[0]}, {doubt}")


def _check_width(row: Row, width: int, index: int, quoted: bool, column: str | int | None) -> str:
    """Refuse a row of another width if text would be lost. Returns any lesser doubt."""
    cells = row.cells
    # With plain quotes, a short row may be the rest of a quoted cell in a damaged file.
    is_cut = not quoted and len(cells) < width and _is_filled(row.text)
    is_lost = is_cut and (len(cells) <= index or row.text.count('"') % 2)
    if is_lost or any(map(str.strip, cells[width:])):
        raise ValueError(f"{row} has {len(cells)} cells, not {width}. {QUOTE_ADVICE}")
    if len(cells) > width and any(cells[index + 1 :]):
        return f"have more cells than the header: check that no {row.delimiter!r} splits a text"
    if is_cut:
        return f"have fewer cells than the header, and may be cut. {QUOTE_ADVICE}"
    if len(cells) <= index and _is_filled(row.text):
        return f"have no {column!r} and were skipped"
    return ""


def _holds_rows(cell: str) -> bool:
    """Several lines, with a tab that does not just indent one."""
    return "\n" in cell and bool(re.search(r"\S\t", cell))


def _uses_quotes(layout: _Layout, options: ReadOptions) -> bool:
    """Spreadsheets quote the cells of a TSV file; other programs leave quotes as plain text."""
    first, width = layout.first, len(layout.names)
    lines = read_lines(first.path, options.encoding, newline="")
    below = islice(lines, first.number - (not layout.has_header), None)
    try:
        rows = csv.reader(below, delimiter="\t", skipinitialspace=True, strict=True)
        return all(len(cells) == width or "\n" not in "".join(cells) for cells in rows)
    except csv.Error:
        return False
