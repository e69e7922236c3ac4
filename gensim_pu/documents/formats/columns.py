"""Finding a table's column by its name, its position or a dotted path."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from gensim_pu._utils.messages import argument, first_few
from gensim_pu.documents import delimited
from gensim_pu.documents.delimited import WORD_HEADINGS, Row, find_header
from gensim_pu.documents.formats.options import ReadOptions

_TEXT_HEADINGS = {
    *WORD_HEADINGS,
    *("text", "texts", "sentence", "sentences", "body", "content", "document", "message"),
    *("comment", "review", "tweet", "title", "abstract", "utterance", "transcription"),
}


class MissingColumnError(ValueError):
    """A table lacks the text's column, or none is named. It comes before any document."""


def match(names: Sequence[Any], column: str | int | None) -> list[int]:
    """Where a name is among the names. Its exact spelling wins over other letter case."""
    if not isinstance(column, str):
        return []
    exact = [i for i, name in enumerate(names) if name == column]
    if exact:
        return exact
    folded = _fold(column)
    return [i for i, name in enumerate(names) if _fold(str(name)) == folded]


def _fold(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split())).casefold()


def place_of_name(header: object, names: Sequence[str], column: str | int | None) -> int:
    """The index of a name that is among the names. It must be there only once."""
    place, *others = match(names, column)
    if others:
        raise ValueError(
            f"{header} has {len(others) + 1} columns named {column!r}: rename one, or give its "
            "position"
        )
    return place


def is_position(column: str | int | None) -> bool:
    """Whether this may be a position. A string of digits is one only if it is no column's name."""
    return bool(re.fullmatch(r"-?[0-9]+", str(column).strip()))


def place_of(column: str | int | None) -> int:
    """The index that a position stands for."""
    position = int(str(column))
    if position < 1:
        raise ValueError(
            f"{argument('column', column)} is no column: positions count from 1, the first column"
        )
    return position - 1


def find_text_column(rows: list[Row], options: ReadOptions) -> tuple[Row, bool, int] | None:
    """From a table's first filled rows: its first row, whether that is a header, the text's index.

    None if the table lacks the column.
    """
    column = options.column
    if not is_position(column):
        if options.header is False and column is not None:
            raise ValueError(
                f"a table without a header has no name {column!r}: give {argument('column')} a "
                "position, from 1"
            )
        return _by_name(rows, column)
    # Digits that can be no position, such as a year, can only be a name.
    width = max(len(row.cells) for row in rows)
    if not 0 < int(str(column)) <= width and any(match(row.cells, column) for row in rows):
        return _by_name(rows, column)
    index = place_of(column)
    if index >= width:
        return None
    table = delimited.below_titles(rows)
    if options.header or (options.header is None and _has_header(table, index)):
        if index >= len(table[0].cells):
            return None
        return _by_name(table[:1], column) or (table[0], True, index)
    # Without a header, a lone cell in the text's own column is a text.
    return next(row for row in rows if row.cell(index) or row is table[0]), False, index


def _by_name(rows: list[Row], column: str | int | None) -> tuple[Row, bool, int] | None:
    at = find_header(rows, lambda row: column in row.cells)
    if at is None:
        at = find_header(rows, lambda row: match(row.cells, column))
    if at is None:
        return None
    return rows[at], True, place_of_name(rows[at], rows[at].cells, column)


def _has_header(rows: list[Row], index: int) -> bool:
    """It is an error if the rows do not show whether the first holds names."""
    row, is_above_numbers = rows[0], delimited.heads_numbers(rows)
    text = row.cell(index)
    is_long = len(text.split()) > 3 or len(text) > 30
    if text.casefold() in _TEXT_HEADINGS or (is_above_numbers and not is_long):
        return True
    if not is_above_numbers and (is_long or row.has_number):
        return False
    raise ValueError(
        f"{row} may be a header or a text: say whether the table has a header, with "
        f"{argument('header', True)} or {argument('header', False)}"
    )


def missing_column(
    file: str, column: str | int | None, names: Iterable[str], advice: str
) -> MissingColumnError:
    """The error that lists the names that there are."""
    problem = f"has no column {column!r}"
    if column is None:
        problem = "is a table"
    listed = first_few([name.strip() for name in names if name.strip()], 30) or "its positions"
    return MissingColumnError(
        f"{file} {problem}: name the text's column with {argument('column')}, one of {listed}. "
        + advice
    )


def metadata_keys(names: Iterable[str]) -> list[str]:
    """A key for each column: its name, or its position, or both for a name that is taken."""
    names = [name.strip() for name in names]
    keys: dict[str, None] = {}
    taken = set(names)
    for position, name in enumerate(names, 1):
        key = name or str(position)
        while key in keys or (key != name and key in taken):
            key = f"{key} ({position})"
        keys[key] = None
    return list(keys)


def value_at(mapping: Mapping[str, Any], key: str) -> Any:
    """The value of a key as it is spelled, or in any letter case, or as a dotted path.

    A number in a path is a list's index, from 0 as in JSON. Raises KeyError.
    """
    if isinstance(mapping, dict) and key in mapping:  # The usual case, once for each document.
        return mapping[key]
    # The longest key comes first, so that one with a dot in it wins over a path.
    head = key
    while head:
        try:
            child = _child(mapping, head)
            if head == key:
                return child
            return value_at(child, key[len(head) + 1 :])
        except KeyError:
            head = head.rpartition(".")[0]
    raise KeyError(key)


def _child(value: Any, key: str) -> Any:
    if isinstance(value, Mapping):
        if key in value:
            return value[key]
        names = list(value)
        places = match(names, key)
        if places:
            return value[names[places[0]]]
    elif isinstance(value, list | tuple | np.ndarray) and key.isdecimal() and int(key) < len(value):
        return value[int(key)]
    raise KeyError(key)
