"""pandas and Polars data frames. Neither library is imported: a frame's own is loaded already."""

import sys
from collections.abc import Iterator, Sequence
from typing import Any

from gensim_pu.documents.document import Document
from gensim_pu.documents.formats.options import ReadOptions
from gensim_pu.documents.formats.records import read_table

_BATCH_ROWS = 4096


def is_frame(value: Any) -> bool:
    """Whether this is a DataFrame or a LazyFrame. A Series is none: it may list file names."""
    kinds = ("pandas", "DataFrame"), ("polars", "DataFrame"), ("polars", "LazyFrame")
    return any(_is_instance(value, *kind) for kind in kinds)


def collected(frame: Any) -> Any:
    if _is_instance(frame, "polars", "LazyFrame"):
        return frame.collect()
    return frame


def _is_instance(value: Any, module: str, name: str) -> bool:
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def read(frame: Any, options: ReadOptions) -> Iterator[Document]:
    """A document for each row, with the other columns as metadata."""
    column = options.column
    if _is_instance(frame, "pandas", "DataFrame"):
        labels = list(frame.columns)
        if isinstance(column, int) and column in labels:
            column = str(column)  # A label wins over a position, as in frame[1].
        names = [_name(label) for label in labels]
        columns = [frame.iloc[:, i] for i in range(len(names))]
        for name, level in _index_columns(frame.index).items():
            if name not in names:  # set_index(drop=False) leaves the same values in both.
                names.append(name)
                columns.append(level)
        rows = _pandas_rows(columns, len(frame))
    else:
        frame = collected(frame)
        names, rows = frame.columns, frame.iter_rows()
    yield from read_table("", names, rows, column)


def _name(label: Any) -> str:
    """A label of several levels becomes a dotted name."""
    if isinstance(label, tuple):
        return ".".join(filter(None, map(str, label)))
    return str(label)


def _index_columns(index: Any) -> dict[str, Any]:
    """Each level of an index by its name, unless the index only numbers the rows."""
    if index.names == [None] and index.equals(sys.modules["pandas"].RangeIndex(len(index))):
        return {}
    levels = sys.modules["pandas"].DataFrame(index=index).reset_index(allow_duplicates=True)
    return {_name(name): values for name, values in levels.items()}


def _pandas_rows(columns: Sequence[Any], length: int) -> Iterator[tuple[Any, ...]]:
    for start in range(0, length, _BATCH_ROWS):
        batch = (_values(column.iloc[start : start + _BATCH_ROWS]) for column in columns)
        yield from zip(*batch, strict=True)


def _values(series: Any) -> list[Any]:
    """Python's own values, with None for each kind of missing one: NA cannot even be compared."""
    return series.astype(object).where(series.notna(), None).tolist()
