"""Finding a table's column by its name, its position or a dotted path."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from gensim_pu._utils.messages import argument, first_few


class MissingColumnError(ValueError):
    """A table lacks the text's column, or none is named. It comes before any document."""


def match(names: Sequence[Any], column: str | int | None) -> list[int]:
    """Where a name is among the names. Its exact spelling wins over other letter case."""
    if not isinstance(column, str):
        return []
    if exact := [i for i, name in enumerate(names) if name == column]:
        return exact
    folded = _fold(column)
    return [i for i, name in enumerate(names) if _fold(str(name)) == folded]


def _fold(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split())).casefold()


def is_position(column: str | int | None) -> bool:
    """Whether this may be a position. A string of digits is one only if it is no column's name."""
    return bool(re.fullmatch(r"-?[0-9]+", str(column).strip()))


def place_of(column: str | int | None) -> int:
    """The index that a position stands for."""
    if (position := int(str(column))) < 1:
        raise ValueError(
            f"{argument('column', column)} is no column: positions count from 1, the first column"
        )
    return position - 1


def missing_column(
    file: str, column: str | int | None, names: Iterable[str], advice: str = ""
) -> MissingColumnError:
    """The error that lists the names that there are."""
    problem = "is a table" if column is None else f"has no column {column!r}"
    listed = first_few([name.strip() for name in names if name.strip()], 30)
    choice = f"one of {listed}" if listed else "but it has no names"
    message = f"{file} {problem}: name the text's column with {argument('column')}, {choice}"
    return MissingColumnError(f"{message}. {advice}" if advice else message)


def repeated_column(header: object, column: str | int | None, count: int) -> ValueError:
    return ValueError(
        f"{header} has {count} columns named {column!r}: rename one, or give its position"
    )


def metadata_keys(names: Iterable[str]) -> list[str]:
    """A key for each column: its name, or its position, or both for a name that is taken."""
    names = [name.strip() for name in names]
    keys: dict[str, None] = {}
    taken = set(names)
    for position, name in enumerate(names, 1):
        key = name or str(position)
        while key in keys or key != name and key in taken:
            key = f"{key} ({position})"
        keys[key] = None
    return list(keys)


def value_at(mapping: Mapping[str, Any], key: str) -> Any:
    """The value of a key as it is spelled, or in any letter case, or as a dotted path.

    A number in a path is a list's index, from 0 as in JSON. Raises KeyError.
    """
    return _descend(mapping, key)


def _descend(value: Any, path: str) -> Any:
    # The longest key comes first, so that one with a dot in it wins over a path.
    head = path
    while head:
        try:
            child = _child(value, head)
            return child if head == path else _descend(child, path[len(head) + 1 :])
        except KeyError:
            head = head.rpartition(".")[0]
    raise KeyError(path)


def _child(value: Any, key: str) -> Any:
    if isinstance(value, Mapping):
        if key in value:
            return value[key]
        if places := match(names := list(value), key):
            return value[names[places[0]]]
    elif isinstance(value, list | tuple | np.ndarray) and key.isdecimal() and int(key) < len(value):
        return value[int(key)]
    raise KeyError(key)
