"""JSON Lines, and a JSON file that is one array or one object."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any

from gensim_pu._utils.files import (
    MAX_LINE_CHARACTERS,
    check_encoding,
    content_suffix,
    read_lines,
    read_pieces,
    read_whole,
)
from gensim_pu._utils.messages import argument
from gensim_pu.documents.document import Document
from gensim_pu.documents.formats.columns import match
from gensim_pu.documents.formats.options import ReadOptions
from gensim_pu.documents.formats.records import read_records

_FORMS = (
    'JSON Lines has one whole {"name": "value"} object on each line, and other JSON must be one '
    "array or object"
)
_decode = json.JSONDecoder(strict=False).decode  # People leave tabs in strings.


def read(file: str, options: ReadOptions) -> Iterator[Document]:
    """A document for each object, with its other keys as metadata."""
    # An array may be a single line, which must not be read before its size is checked.
    if content_suffix(file) == ".json":
        start = next(read_pieces(file, options.encoding, 100), "").strip()
        if start.startswith("[") or (start.startswith("{") and _is_one_object(file, options)):
            return _read_whole(file, options)
    return from_lines(file, read_lines(file, options.encoding), options)


def from_lines(file: str, lines: Iterable[str], options: ReadOptions) -> Iterator[Document]:
    """The same for a file that is open already, since a pipe can be read only once."""
    filled = ((n, line) for n, line in enumerate(lines, 1) if line and not line.isspace())
    first = list(islice(filled, 1))
    if first and first[0][1].lstrip().startswith("["):
        return _read_whole(file, options)
    return read_records(file, _lines(file, chain(first, filled)), options.column, "line")


def _is_one_object(file: str, options: ReadOptions) -> bool:
    """JSON Lines has more than one line, and the first ends an object. That one may be huge."""
    last, has_ended, size = "", False, 0
    for piece in read_pieces(file, options.encoding, 2**16):
        if not last:
            piece = piece.lstrip()
        if not has_ended:
            line, line_end, piece = piece.partition("\n")
            last, has_ended = line.rstrip()[-1:] or last, bool(line_end)
            size += len(line)
        if size > MAX_LINE_CHARACTERS:
            break
        if piece.strip():
            return last != "}"
    return True


def _read_whole(file: str, options: ReadOptions) -> Iterator[Document]:
    codec, column = check_encoding(options.encoding), options.column
    try:
        rows = _decode(read_whole(file).getvalue().decode(codec))
    except (UnicodeError, json.JSONDecodeError, RecursionError) as error:
        raise ValueError(
            f"{file} is not whole JSON in {options.encoding or 'UTF-8'} ({error}): mend it, or "
            f"name its {argument('encoding')}. {_FORMS}"
        ) from error
    if isinstance(rows, dict):
        rows, column = _rows_in(rows, column)
    return read_records(file, enumerate(rows, 1), column, "record")


def _rows_in(whole: dict[str, Any], column: str | int | None) -> tuple[list[Any], str | int | None]:
    """One object may wrap the rows, hold a table by its columns, or be a single row."""
    name, _, rest = str(column).partition(".")
    lists = [key for key, value in whole.items() if isinstance(value, list) and value]
    lists = [key for key in lists if all(isinstance(item, dict) for item in whole[key])]
    named = match(lists, name)
    has_only_columns = not lists and all(map(_is_column, whole.values()))
    if named and rest and not rest.partition(".")[0].isdecimal():
        return whole[lists[named[0]]], rest
    if len(lists) == 1 and (column in lists or not match(list(whole), name)):
        return whole[lists[0]], column
    if has_only_columns and match(list(whole), column):
        rows: dict[Any, dict[str, Any]] = {}
        for key, cells in whole.items():
            if isinstance(cells, list):
                cells = dict(enumerate(cells))
            for label, cell in cells.items():
                rows.setdefault(label, {})[key] = cell
        return list(rows.values()), column
    return [whole], column


def _is_column(value: Any) -> bool:
    """As pandas writes one by default, by its rows' numbers, or as a plain list."""
    return isinstance(value, list) or (isinstance(value, dict) and all(map(str.isdecimal, value)))


def _lines(file: str, lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, Any]]:
    for number, line in lines:
        try:
            record = _decode(line)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", error)  # Its own line number is always 1.
            raise ValueError(f"{file}, line {number}, is not JSON ({cause}): {_FORMS}") from error
        yield number, record
