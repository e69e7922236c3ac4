"""One named column of a CSV, TSV or JSON Lines file."""

import csv
import json
import unicodedata
import warnings
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from gensim_pu._utils.files import content_suffix, read_lines

_JSON_SUFFIXES = (".jsonl", ".ndjson", ".json")
TABLE_SUFFIXES = (".csv", ".tsv", *_JSON_SUFFIXES)
_HEADER_SEARCH_LINES = 30
_LONGEST_CELL = 2**31 - 1


def read_column(file: str, column: str | None, encoding: str) -> Iterator[str]:
    """One string for each row. With no column, or a missing one, an error that lists the names."""
    if content_suffix(file) in _JSON_SUFFIXES:
        return _read_json_lines(file, column, encoding)
    return _read_delimited(file, column, encoding)


def _fold(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split())).casefold()


def _matching(names: list[str], column: str | None) -> list[int]:
    """Where the column is among the names. Its exact spelling wins over other letter case."""
    if column is None:
        return []
    exact = [i for i, name in enumerate(names) if name == column]
    return exact or [i for i, name in enumerate(names) if _fold(name) == _fold(column)]


def _missing_column(file: str, column: str | None, names: Iterable[str]) -> ValueError:
    problem = "is a table" if column is None else f"has no column {column!r}"
    listed = ", ".join(repr(name.strip()[:40]) for name in islice(filter(None, names), 30))
    advice = f"name the text's column with column=, one of {listed}"
    if content_suffix(file) not in TABLE_SUFFIXES:
        advice = (
            f"if it is plain text, leave out column= and read it apart from tables; or {advice}"
        )
    return ValueError(f"{file} {problem}: {advice}")


def _read_json_lines(file: str, column: str | None, encoding: str) -> Iterator[str]:
    lacking: list[int] = []
    other_names: dict[str, None] = {}
    found = False
    for number, line in enumerate(read_lines(file, encoding), 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line, strict=False)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise ValueError(
                f"{file}, line {number}, is not a JSON object: JSON Lines has one whole "
                '{"name": "value"} object on each line'
            )
        names = list(record)
        if column is None:
            raise _missing_column(file, column, names)
        if not (places := _matching(names, column)):
            lacking.append(number)
            other_names.update(dict.fromkeys(names))
            yield ""
            continue
        found = True
        value = record[names[places[0]]]
        if isinstance(value, list | dict):
            raise ValueError(
                f"{file}, line {number}: {column!r} holds a {type(value).__name__}, not text; "
                "choose another column= or join it into one string"
            )
        yield "" if value is None or value != value else str(value)  # NaN is a missing value.
    if lacking and not found:
        raise _missing_column(file, column, other_names)
    _warn_of_short_rows(file, column, lacking)


@dataclass(frozen=True)
class _Header:
    line: int
    delimiter: str
    names: list[str]


def _filled(cells: list[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def _may_be_title(cells: list[str]) -> bool:
    """A title fills the first cell alone. pandas leaves that one empty, above its index."""
    return not _filled(cells[1:])


def _candidate_headers(top: list[str], delimiter: str) -> Iterator[_Header]:
    """The rows that can be a header: those below nothing but titles, notes and blank rows."""
    widest_above = 0
    reader = csv.reader(top, delimiter=delimiter, skipinitialspace=True)
    for cells in reader:
        if _filled(cells) > widest_above or widest_above == 1:
            yield _Header(reader.line_num, delimiter, cells)
        # A comma with a space after it is the punctuation of a title.
        width = _filled(cells) - top[reader.line_num - 1].count(f"{delimiter} ")
        widest_above = max(widest_above, width, 1) if _filled(cells) else 0


def _find_header(file: str, top: list[str], column: str | None) -> _Header:
    delimiters = "\t,;|" if content_suffix(file) == ".tsv" else ",;\t|"
    candidates = [header for d in delimiters for header in _candidate_headers(top, d)]
    # A title may spell the column's name too, so a row of several names goes first.
    candidates.sort(key=lambda header: (_may_be_title(header.names), header.line))
    for header in candidates:
        if len(places := _matching(header.names, column)) > 1:
            raise ValueError(f"{file} has {len(places)} columns named {column!r}: rename one")
        if places:
            return header
    raise _missing_column(file, column, candidates[0].names if candidates else [])


def _uses_quotes(lines: Iterable[str]) -> bool:
    """Spreadsheets quote the cells of a TSV file; other programs leave quotes as plain text."""
    try:
        rows = csv.reader(lines, delimiter="\t", strict=True)
        return not any("\t" in cell and "\n" in cell for cells in rows for cell in cells)
    except csv.Error:
        return False


def _read_delimited(file: str, column: str | None, encoding: str) -> Iterator[str]:
    csv.field_size_limit(_LONGEST_CELL)  # The default refuses a cell that holds a long document.
    lines = read_lines(file, encoding)
    top = list(islice(lines, _HEADER_SEARCH_LINES))
    lines.close()
    if not any(line.strip() for line in top):
        top = list(read_lines(file, encoding))
        if not any(line.strip() for line in top):
            return
    header = _find_header(file, top, column)
    [place], width = _matching(header.names, column), len(header.names)

    def body() -> Iterator[str]:
        return islice(read_lines(file, encoding), header.line, None)

    quoted = header.delimiter != "\t" or _uses_quotes(body())
    reader = csv.reader(
        body(),
        delimiter=header.delimiter,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=width > 1,
        strict=True,
    )
    lacking: list[int] = []
    line = header.line + 1
    try:
        for cells in reader:
            if cells == header.names or not _filled(cells):
                pass  # Files joined end to end repeat their header.
            elif width == 1:
                yield header.delimiter.join(cells)
            elif _filled(cells[width:]):
                raise csv.Error(f"{len(cells)} cells under a header of {width}")
            elif place < len(cells):
                yield cells[place]
            else:
                lacking.append(line)
                yield ""
            line = header.line + reader.line_num + 1
    except csv.Error as error:
        raise ValueError(
            f"{file}, line {line}, is not a valid row ({error}): put double quotes around a text "
            f"that holds {header.delimiter!r} or a quote, and double the quotes inside it"
        ) from error
    _warn_of_short_rows(file, column, lacking)


def _warn_of_short_rows(file: str, column: str | None, lines: list[int]) -> None:
    if lines:
        warnings.warn(
            f"{file}: skipped {len(lines)} row(s) with no {column!r}, the first on line {lines[0]}",
            stacklevel=2,
        )
