"""Parquet files, a batch of rows at a time."""

from collections.abc import Iterator

import pyarrow.parquet

from gensim_pu._utils.files import open_binary, read_whole
from gensim_pu.text.document import Document
from gensim_pu.text.formats.columns import metadata_keys
from gensim_pu.text.formats.options import ReadOptions
from gensim_pu.text.formats.records import choose_key, read_records


def read(file: str, options: ReadOptions) -> Iterator[Document]:
    """A document for each row, with the other columns as metadata."""
    with open_binary(file) as stream:
        # The index is at the end. Without the buffer, each row group would be read whole.
        table = pyarrow.parquet.ParquetFile(
            stream if stream.seekable() else read_whole(file), buffer_size=2**20, pre_buffer=False
        )
        names = table.schema_arrow.names
        key, keys = choose_key(file, names, options.column), metadata_keys(names)
        rows = (
            dict(zip(keys, row, strict=True))
            for batch in table.iter_batches(batch_size=512, use_threads=False)
            for row in zip(*(values.to_pylist() for values in batch.columns), strict=True)
        )
        yield from read_records(file, enumerate(rows, 1), key, "row")
