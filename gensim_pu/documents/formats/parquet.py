"""Parquet files, a batch of rows at a time."""

from collections.abc import Iterator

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
        rows = (
            row
            for batch in table.iter_batches(batch_size=512, use_threads=False)
            for row in zip(*(values.to_pylist() for values in batch.columns), strict=True)
        )
        yield from read_table(file, table.schema_arrow.names, rows, options.column)
