"""Parquet files, a batch of rows at a time."""

from collections.abc import Iterator
from pathlib import PurePath
from urllib.parse import unquote

import pyarrow.parquet

from gensim_pu._utils.files import open_binary, read_whole
from gensim_pu.documents.document import Document
from gensim_pu.documents.formats.options import ReadOptions
from gensim_pu.documents.formats.records import read_table


def read(file: str, options: ReadOptions) -> Iterator[Document]:
    """A document for each row, with the other columns as metadata."""
    with open_binary(file) as stream:
        if not stream.seekable():  # The index is at the end.
            stream = read_whole(file)
        # Without the buffer, each row group would be read whole.
        table = pyarrow.parquet.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
        names = table.schema_arrow.names
        shared = {key: value for key, value in _partition(file).items() if key not in names}
        rows = (
            (*row, *shared.values())
            for batch in table.iter_batches(batch_size=512, use_threads=False)
            for row in zip(*(values.to_pylist() for values in batch.columns), strict=True)
        )
        yield from read_table(file, [*names, *shared], rows, options.column)


def _partition(file: str) -> dict[str, str | None]:
    """A table that is split by some columns keeps their values in folders such as `year=2001`."""
    values: dict[str, str | None] = {}
    for folder in PurePath(file).parents:
        key, is_column, value = map(unquote, folder.name.partition("="))
        if not is_column:
            break
        values = {key: value} | values
        if value == "__HIVE_DEFAULT_PARTITION__":  # Its name for a missing value.
            values[key] = None
    return values
