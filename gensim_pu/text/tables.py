"""One named column of a CSV, TSV or JSON Lines file."""

import csv
import json
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from gensim_pu._utils.files import content_suffix, read_lines
from gensim_pu._utils.messages import argument, first_few, warn
from gensim_pu.text.delimited import QUOTE_ADVICE, Row, read_rows

TABLE_SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson", ".json")
#: For each warning, the line numbers of the rows that it is about.
_Doubts = defaultdict[str, list[int]]


def read_column(file: str, column: str | None, encoding: str | None) -> Iterator[str]:
    """One string for each row. With no column, or a missing one, an error that lists the names."""
    lines = read_lines(file, encoding, newline="")
    top: list[str] = []
    while not any(map(_is_filled, top)) and (more := list(islice(lines, 30))):
        top += more
    doubts: _Doubts = defaultdict(list)
    if "json" in content_suffix(file) or re.match(r'\s*(\[\s*)?\{\s*"', "".join(top)):
        yield from _json_cells(file, chain(top, lines), column, doubts)
    elif any(map(_is_filled, top)):
        header = _find_header(file, top, column)
        yield from _delimited_cells(header, chain(top, lines), column, encoding, doubts)
    for doubt, numbers in doubts.items():
        warn(f"{file}: {len(numbers):,} row(s), the first on line {numbers[0]}, {doubt}")


def _is_filled(line: str) -> bool:
    return bool(re.search(r'[^\s,;|"]', line))


def _matching(names: list[str], column: str | None) -> list[int]:
    """Where the column is among the names. Its exact spelling wins over other letter case."""
    exact = [i for i, name in enumerate(names) if name == column]
    return exact or [i for i, name in enumerate(names) if column and _fold(name) == _fold(column)]


def _fold(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split())).casefold()


def _missing_column(file: str, column: str | None, names: Iterable[str]) -> str:
    problem = "is a table" if column is None else f"has no column {column!r}"
    listed = first_few([name.strip() for name in names if name.strip()], 30)
    return f"{file} {problem}: name the text's column with {argument('column')}, one of {listed}"


def _json_cells(
    file: str, lines: Iterable[str], name: str | None, doubts: _Doubts
) -> Iterator[str]:
    other_names: dict[str, None] = {}
    found = False
    for number, line in ((n, line) for n, line in enumerate(lines, 1) if line.strip()):
        try:
            names = list((record := json.loads(line, strict=False)).keys())
        except (ValueError, RecursionError, AttributeError) as error:
            advice = 'JSON Lines has one whole {"name": "value"} object on each line'
            raise ValueError(f"{file}, line {number}, is not a JSON object: {advice}") from error
        value = None
        if name is None:
            raise ValueError(_missing_column(file, name, names))
        if places := _matching(names, name):
            found, value = True, record[names[places[0]]]
        else:
            other_names.update(dict.fromkeys(names))
            doubts[f"have no {name!r} and were skipped"].append(number)
        if isinstance(value, list | dict):
            raise ValueError(f"{file}, line {number}: {name!r} holds a list or object, not text")
        yield "" if value is None or value != value else str(value)  # NaN is a missing value.
    if doubts and not found:
        raise ValueError(_missing_column(file, name, other_names))


def _find_header(file: str, top: list[str], column: str | None) -> Row:
    """The header row: the first line, or a line of several names below titles or a blank row."""
    filled = [i for i, line in enumerate(top) if _is_filled(line)]
    # A title fills one cell, and has a space after any comma.
    wide = [i for i in filled if re.search(r'[;|\t] *"?[^\s,;|"]|,"?[^\s,;|"]', top[i])]
    titled = [] if filled[0] in wide else filled[1:2]
    starts = sorted({filled[0], *titled, *wide[:1], *(i for i in wide if i - 1 not in filled)})
    marks = "\t,;|" if content_suffix(file) == ".tsv" else ",;\t|"
    rows = [next(read_rows(file, top[i:], d, i + 1, strict=False)) for i in starts for d in marks]
    rows.sort(key=lambda row: (row.number, -len(row.cells)))
    found = [row for row in rows if column in row.cells]
    if not (found := found or [row for row in rows if _matching(row.cells, column)]):
        row = next((row for row in rows if any(row.cells[1:])), rows[0])
        advice = f"If line {row.number} is not the header, make the header the first line"
        if " " in row.text and len(row.cells) == 1:
            advice += ". Spaces do not separate cells: from R, use write.csv, not write.table"
        if content_suffix(file) not in TABLE_SUFFIXES:
            advice += f". If the file is plain text, leave out {argument('column')}"
        raise ValueError(f"{_missing_column(file, column, row.cells)}. {advice}")
    header, below = found[0], "".join(top[found[0].number :])
    if (count := len(_matching(header.cells, column))) > 1:
        raise ValueError(f"{header} has {count} columns named {column!r}: rename one")
    place = header.number - 1
    # More than one line directly above may be rows of a table that has a single column.
    is_below_title = place in wide[:1] and (place in filled[:2] or place - 1 not in filled)
    is_sure = place == filled[0] or is_below_title and header.delimiter in below
    if not is_sure or len(header.cells) == 1 and found[-1].text != header.text:
        warn(f"{header} is taken for the header: check that, and remove any lines above the header")
    return header


def _delimited_cells(
    header: Row, lines: Iterable[str], column: str | None, encoding: str | None, doubts: _Doubts
) -> Iterator[str]:
    [place], width = _matching(header.cells, column), len(header.cells)
    is_tsv = header.delimiter == "\t"
    # A single column is split at a character that no text has.
    delimiter = header.delimiter if is_tsv or width > 1 else "\uffff"
    quoted = not is_tsv or '"' in header.text or _uses_quotes(header, encoding)
    lines = islice(lines, header.number - 1, None)
    quoting = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    rows = read_rows(header.path, lines, delimiter, header.number, quoting=quoting)
    cut_row = None
    for row in islice(rows, 1, None):
        cells, doubt = row.cells, ""
        if cut_row:
            raise ValueError(
                f"{cut_row} is cut by a carriage return outside quotes. {QUOTE_ADVICE}"
            )
        if row.text[-1] == "\r" and header.text[-1] == "\n" and cells:
            cut_row = row  # It does no harm in the last row.
        # With plain quotes, a short row may be the rest of a quoted cell in a damaged file.
        is_cut = not quoted and len(cells) < width and _is_filled(row.text)
        is_lost = is_cut and (len(cells) <= place or row.text.count('"') % 2)
        if is_lost or len(cells) > width and any(map(str.strip, cells[width:])):
            raise ValueError(f"{row} has {len(cells)} cells, not {width}. {QUOTE_ADVICE}")
        if len(cells) > width and any(cells[place + 1 :]):
            doubt = f"have more cells than the header: check that no {delimiter!r} splits a text"
        elif is_cut:
            doubt = f"have fewer cells than the header, and may be cut. {QUOTE_ADVICE}"
        elif len(cells) <= place and _is_filled(row.text):
            doubt = f"have no {column!r} and were skipped"
        elif cells == header.cells:
            doubt = "repeat the header and were read as text: remove them if they are headers"
        elif is_tsv and "\n" in row.text[:-1] and any(map(_holds_rows, cells)):
            doubt = f"may each be several rows that stray quotes have joined. {QUOTE_ADVICE}"
        if doubt:
            doubts[doubt].append(row.number)
        yield cells[place] if place < len(cells) else ""


def _holds_rows(cell: str) -> bool:
    """Several lines, with a tab that does not just indent one."""
    return "\n" in cell and bool(re.search(r"\S\t", cell))


def _uses_quotes(header: Row, encoding: str | None) -> bool:
    """Spreadsheets quote the cells of a TSV file; other programs leave quotes as plain text."""
    lines = islice(read_lines(header.path, encoding, newline=""), header.number, None)
    try:
        rows = csv.reader(lines, delimiter="\t", skipinitialspace=True, strict=True)
        return all(len(cells) == len(header.cells) or "\n" not in "".join(cells) for cells in rows)
    except csv.Error:
        return False
