"""pandas and Polars data frames. Neither library is imported: a frame's own is loaded already."""

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np

from gensim_pu.documents.document import Document
from gensim_pu.documents.formats.options import ReadOptions
from gensim_pu.documents.formats.records import read_table

_BATCH_ROWS = 4096


def is_frame(value: Any) -> bool:
    """Whether this is a DataFrame or a LazyFrame. A Series is none: it may list file names."""
    kinds = ("pandas", "DataFrame"), ("polars", "DataFrame"), ("polars", "LazyFrame")
    return any(isinstance(value, getattr(sys.modules.get(at), name, ())) for at, name in kinds)


def collected(frame: Any) -> Any:
    if type(frame).__name__ == "LazyFrame":
        return frame.collect()
    return frame


def read(frame: Any, options: ReadOptions) -> Iterator[Document]:
    """A document for each row, with the other columns as metadata."""
    frame, column = collected(frame), options.column
    if not hasattr(frame, "iloc"):  # Polars.
        return read_table("", frame.columns, frame.iter_rows(), column)
    if column in list(frame.columns):
        column = str(column)  # A label wins over a position, as in frame[1].
    frame = _with_index(frame)
    return read_table("", list(map(_name, frame.columns)), _pandas_rows(frame), column)


def _name(label: Any) -> str:
    """A label of several levels becomes a dotted name."""
    if isinstance(label, tuple):
        return ".".join(filter(None, map(str, label)))
    return str(label)


def _with_index(frame: Any) -> Any:
    """With each level of the index as a last column, unless it only numbers the rows."""
    pandas = sys.modules["pandas"]
    if frame.index.names == [None] and frame.index.equals(pandas.RangeIndex(len(frame))):
        return frame
    levels = pandas.DataFrame(index=frame.index).reset_index(allow_duplicates=True)
    # set_index(drop=False) leaves the same values in both.
    levels = levels.drop(columns=list(map(_name, frame.columns)), errors="ignore")
    return pandas.concat([frame.reset_index(drop=True), levels], axis=1)


def _pandas_rows(frame: Any) -> Iterator[list[Any]]:
    """Python's own values, with None for each kind of missing one: NA cannot even be compared."""
    for start in range(0, len(frame), _BATCH_ROWS):
        batch = frame.iloc[start : start + _BATCH_ROWS]
        yield from np.where(batch.isna(), np.array(None), batch.astype(object)).tolist()
