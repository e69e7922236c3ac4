"""Documents from rows that are mappings, as in JSON, Parquet and data frames."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from gensim_pu._utils.messages import argument, warn
from gensim_pu.documents.document import Document
from gensim_pu.documents.formats.columns import (
    is_position,
    match,
    metadata_keys,
    missing_column,
    place_of,
    repeated_column,
    value_at,
)

#: Rows with their numbers. Each row is the reader's to change.
Records = Iterable[tuple[int, dict[str, Any]]]


def read_table(
    file: str, names: Sequence[str], rows: Iterable[Sequence[Any]], column: str | int | None
) -> Iterator[Document]:
    """A document for each row of a table whose rows all have these names."""
    key, keys = _choose_key(file or "the frame", names, column), metadata_keys(names)
    records = (dict(zip(keys, row, strict=True)) for row in rows)
    return read_records(file, enumerate(records, 1), key, "row")


def _choose_key(source: str, names: Sequence[str], column: str | int | None) -> str:
    """The metadata key or path of the text."""
    places = match(names, column)
    if len(places) > 1:
        raise repeated_column(source, column, len(places))
    if not places and is_position(column) and place_of(column) < len(names):
        places = [place_of(column)]
    if places:
        return metadata_keys(names)[places[0]]
    parts = str(column).split(".")
    if any(match(names, ".".join(parts[:end])) for end in range(1, len(parts))):
        return str(column)
    raise missing_column(source, column, names)


def read_records(
    file: str, records: Records, column: str | int | None, unit: str
) -> Iterator[Document]:
    """A document for each record that has the column. `unit` is what the numbers count."""
    source = file or "the frame"
    key, found = str(column), False
    skipped, first_skipped = 0, 0
    other_names: dict[str, None] = {}
    for number, record in records:
        if not found and not skipped:
            key = _first_key(source, record, column)
        try:
            value = _take(record, key)
        except KeyError:
            skipped, first_skipped = skipped + 1, first_skipped or number
            if not found and len(other_names) < 1000:
                other_names.update(dict.fromkeys(_paths(record)))
            continue
        found, location = True, f"{unit} {number}"
        if type(value) is not str:
            value = _as_text(value, f"{source}, {location}", key)
        yield Document(value.strip(), record, file, location)
    if skipped and not found:
        raise missing_column(source, column, other_names)
    if skipped:
        warn(
            f"{source}: {skipped:,} row(s), the first on {unit} {first_skipped}, have no {key!r} "
            "and were skipped"
        )


def _first_key(source: str, record: dict[str, Any], column: str | int | None) -> str:
    """A position means the key that is there in the first record, since the order may vary."""
    if column is None:
        raise missing_column(source, column, _paths(record))
    names = list(record)
    if is_position(column) and not match(names, column):
        if place_of(column) < len(names):
            return names[place_of(column)]
        if isinstance(column, int):
            raise missing_column(source, column, names)
    return str(column)


def _take(record: dict[str, Any], key: str) -> Any:
    """A column leaves the metadata, but what a path leads through stays whole."""
    if key in record:
        return record.pop(key)
    names = list(record)
    places = match(names, key)
    if places:
        return record.pop(names[places[0]])
    return value_at(record, key)


def _paths(value: Any, prefix: str = "", depth: int = 4) -> Iterator[str]:
    """The dotted path of each plain value, through the first item of a list."""
    if depth and isinstance(value, Mapping) and (value or not prefix):
        for name, child in value.items():
            yield from _paths(child, f"{prefix}{name}.", depth - 1)
    elif depth and isinstance(value, list) and value:
        yield from _paths(value[0], f"{prefix}0.", depth - 1)
    else:
        yield prefix.removesuffix(".")


def _as_text(value: Any, place: str, key: str) -> str:
    if isinstance(value, list | tuple | set | Mapping | np.ndarray):
        path = next(_paths(value, f"{key}."))
        message = f"{place}: {key!r} holds a list or object, not text"
        if path != key:
            message += f": give a path into it, such as {argument('column', path)}"
        raise ValueError(message)
    if isinstance(value, bytes):
        try:
            return value.decode("utf-8-sig")
        except UnicodeError as error:
            raise ValueError(
                f"{place}: {key!r} holds bytes that are not UTF-8 text: decode them, or name "
                "another column"
            ) from error
    if value is None or value != value:  # NaN is a missing value.
        return ""
    return str(value)
