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
    place_of_name,
    value_at,
)

_ON_PATHS = "A dotted path such as 'post.body' leads into a nested value"


def read_table(
    file: str, names: Sequence[str], rows: Iterable[Sequence[Any]], column: str | int | None
) -> Iterator[Document]:
    """A document for each row of a table whose rows all have these names."""
    source, keys = file or "the frame", metadata_keys(names)
    place = _find(source, names, column)
    if place is not None:
        column = keys[place]
    elif "." not in str(column):
        raise missing_column(source, column, names, _ON_PATHS)
    records = (dict(zip(keys, row, strict=True)) for row in rows)
    return read_records(file, enumerate(records, 1), column, "row")


def read_records(
    file: str, records: Iterable[tuple[int, Any]], column: str | int | None, unit: str
) -> Iterator[Document]:
    """A document for each numbered record that has the column. `unit` is what the numbers count.

    Each record becomes its document's metadata.
    """
    source, key = file or "the frame", str(column)
    n_found, n_skipped, first_skipped = 0, 0, 0
    for number, record in records:
        location = f"{unit} {number}"
        if not isinstance(record, dict):
            raise ValueError(f'{source}, {location}, is not a JSON object, as {{"text": "a"}} is')
        # A position means the key that is there in the first record, since the order may vary.
        if not (n_found or n_skipped):
            names = list(record)
            place = _find(source, names, column)
            if place is not None:
                key = names[place]
        try:
            value = _take(record, key)
        except KeyError:
            n_skipped, first_skipped = n_skipped + 1, first_skipped or number
            continue
        n_found += 1
        if type(value) is not str:
            value = _as_text(value, f"{source}, {location}: {key!r}")
        yield Document(value.strip(), record, file, location)
    if n_skipped and not n_found:
        raise missing_column(source, column, names, _ON_PATHS)
    if n_skipped > n_found:
        raise ValueError(
            f"{source}: {n_skipped:,} of {n_skipped + n_found:,} rows, the first on {unit} "
            f"{first_skipped}, have no {key!r}: give {argument('column')} the name that the texts "
            "have, or remove those rows"
        )
    if n_skipped:
        warn(
            f"{source}: {n_skipped:,} row(s), the first on {unit} {first_skipped}, have no {key!r} "
            "and were skipped"
        )


def _find(source: str, names: Sequence[str], column: str | int | None) -> int | None:
    """The index of a name or a position. If it is None, the column may still be a path."""
    if column is None:
        raise missing_column(source, column, names, _ON_PATHS)
    if match(names, column):
        return place_of_name(source, names, column)
    if is_position(column) and place_of(column) < len(names):
        return place_of(column)
    return None


def _take(record: dict[str, Any], key: str) -> Any:
    """A column leaves the metadata, but what a path leads through stays whole."""
    if key in record:
        return record.pop(key)
    names = list(record)
    places = match(names, key)
    if places:
        return record.pop(names[places[0]])
    return value_at(record, key)


def _as_text(value: Any, cell: str) -> str:
    if isinstance(value, list | tuple | set | Mapping | np.ndarray):
        raise ValueError(
            f"{cell} holds a list or object, not text: give a dotted path into it, written like "
            + argument("column", "turns.0.text")
        )
    if isinstance(value, bytes):
        try:
            return value.decode("utf-8-sig")
        except UnicodeError as error:
            raise ValueError(f"{cell} holds bytes that are not UTF-8 text: decode them") from error
    if value is None or value != value:  # NaN is a missing value.
        return ""
    return str(value)
