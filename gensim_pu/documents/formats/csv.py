"""CSV and TSV files, with commas, semicolons, tabs or bars."""

import csv
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from statistics import mode

from gensim_pu._utils.files import content_suffix, read_lines
from gensim_pu._utils.messages import argument, warn
from gensim_pu.documents import delimited
from gensim_pu.documents.delimited import QUOTE_ADVICE, TOP_ROWS, Row, find_delimiter, stream_rows
from gensim_pu.documents.document import Document
from gensim_pu.documents.formats import columns, json
from gensim_pu.documents.formats.options import ReadOptions

_NO_DELIMITER = "\uffff"  # A single column is split at a character that no text has.


def read(file: str, options: ReadOptions) -> Iterator[Document]:
    """A document for each row, with the other columns as metadata."""
    lines = read_lines(file, options.encoding, newline="")
    top: list[str] = []
    size = 0
    for line in lines:
        top.append(line)
        size += len(line.strip())
        if size > delimited.SAMPLE_CHARACTERS and len(top) > TOP_ROWS:
            break
    if re.match(r'\s*(\[\s*)?\{\s*"', "".join(top)):
        yield from json.from_lines(file, chain(top, lines), options)
        return
    delimiter = options.delimiter or _delimiter_of(file, top, options.column)
    rows = _top_rows(file, top, delimiter)
    if not rows:
        return
    found = columns.find_text_column(rows, options)
    if found is None:
        first = delimited.below_titles(rows)[0]
        advice = (
            f"If line {first.number} is not the header, make the header the first line. If it is "
            f"not split rightly, give {argument('delimiter')}. For plain text, name no column"
        )
        raise columns.missing_column(file, options.column, first.cells, advice)
    first, has_header, index = found
    names = first.cells
    if not has_header:
        names = [""] * max(mode(len(row.cells) for row in rows), len(first.cells), index + 1)
    below = islice(chain(top, lines), first.number - 1, None)
    yield from _documents(file, below, first, names, index, options)


def _top_rows(file: str, top: list[str], delimiter: str) -> list[Row]:
    rows = stream_rows(file, top, delimiter, strict=False)
    return delimited.filled_rows(islice((row for row in rows if row.n_filled), TOP_ROWS))


def _delimiter_of(file: str, top: list[str], column: str | int | None) -> str:
    """A column's name shows the delimiter exactly: it is the mark that sets the name apart."""
    alone = _NO_DELIMITER
    if content_suffix(file) == ".tsv":
        alone = "\t"
    if str(column) == "1":  # The first column may be the only one, with commas in its texts.
        return find_delimiter(file, (re.sub("[,;] ", " ", line) for line in top), alone)
    if columns.is_position(column):
        return find_delimiter(file, top, alone)
    for mark in delimited.DELIMITERS:  # The usual case, which saves time in a folder of tables.
        cells = next(stream_rows(file, [*top[:1], ""], mark, strict=False)).cells
        if column in cells and len(cells) > 1:
            return mark
    rows = [row for mark in (alone, *delimited.DELIMITERS) for row in _top_rows(file, top, mark)]
    named = [row for row in rows if column in row.cells]
    named = named or [row for row in rows if columns.match(row.cells, column)]
    # Where the name is missing, the error lists the cells of the first line of several names.
    choices = named or [row for row in rows if not (row.may_be_title or row.has_number)]
    if not choices:
        return alone
    header = min(choices, key=lambda row: (row.number, -len(row.cells)))
    for row in named:
        if header.n_filled == 1 and not row.may_be_title and row.number <= header.number + 2:
            raise ValueError(
                f"{row} and line {header.number} may each be the header: remove the title above "
                "the header, or put quotes around this text"
            )
    return header.delimiter


def _documents(
    file: str, lines: Iterable[str], first: Row, names: list[str], index: int, options: ReadOptions
) -> Iterator[Document]:
    """`lines` start with `first`, which is the header if it has the `names`."""
    width = len(names)
    has_header = names is first.cells
    is_tsv = first.delimiter == "\t"
    quoted = not is_tsv or (has_header and '"' in first.text) or _uses_quotes(first, width, options)
    quoting: int = csv.QUOTE_MINIMAL
    if not quoted:
        quoting = csv.QUOTE_NONE
    rows = stream_rows(file, lines, first.delimiter, first.number, quoting=quoting)
    if has_header:
        next(rows)
    keys = columns.metadata_keys(names)
    doubtful = []
    cut_row = None
    for row in rows:
        cells = row.cells
        if cut_row:
            raise ValueError(
                f"{cut_row} is cut by a carriage return outside quotes. {QUOTE_ADVICE}"
            )
        if row.text[-1] == "\r" and first.text[-1] == "\n" and cells:
            cut_row = row  # It does no harm in the last row.
        if len(cells) != width:
            if _may_lose_text(row, width, index, quoted):
                doubtful.append(row.number)
            cells = cells + [""] * (width - len(cells))
        elif cells == names and width > 1:
            continue  # Files that were joined end to end repeat their header.
        elif is_tsv and "\n" in row.text[:-1] and any(map(_holds_rows, cells)):
            doubtful.append(row.number)
        metadata = dict(zip(keys, map(str.strip, cells)))  # noqa: B905 (a keyword is slow here)
        yield Document(metadata.pop(keys[index]), metadata, file, f"line {row.number}")
    if doubtful:
        warn(
            f"{file}: {len(doubtful):,} row(s), the first on line {doubtful[0]}, do not fit the "
            f"columns, so a text may be missing, cut or joined to others. {QUOTE_ADVICE}"
        )


def _may_lose_text(row: Row, width: int, index: int, quoted: bool) -> bool:
    """For a row of another width. It is an error if text would surely be lost."""
    cells = row.cells
    lacks_text = len(cells) <= index and row.n_filled > 0
    # With plain quotes, a short row may be the rest of a quoted cell in a damaged file.
    is_cut = not quoted and len(cells) < width and (lacks_text or row.text.count('"') % 2 == 1)
    if is_cut or any(map(str.strip, cells[width:])):
        raise ValueError(f"{row} has {len(cells)} cells, not {width}. {QUOTE_ADVICE}")
    return lacks_text or (len(cells) > width and any(cells[index + 1 :]))


def _holds_rows(cell: str) -> bool:
    """Several lines, with a tab that does not just indent one."""
    return "\n" in cell and bool(re.search(r"\S\t", cell))


def _uses_quotes(first: Row, width: int, options: ReadOptions) -> bool:
    """Spreadsheets quote the cells of a TSV file; other programs leave quotes as plain text."""
    below = islice(read_lines(first.path, options.encoding, newline=""), first.number - 1, None)
    try:
        rows = csv.reader(below, delimiter="\t", skipinitialspace=True, strict=True)
        return all(len(cells) == width or "\n" not in "".join(cells) for cells in rows)
    except csv.Error:
        return False
