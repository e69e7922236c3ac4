"""Metadata from a separate table, which is joined on the columns that it shares with documents."""

import os
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any

from gensim_pu._utils.files import find_files
from gensim_pu._utils.messages import argument, first_few
from gensim_pu.documents.column_types import folded, spelling, type_column
from gensim_pu.documents.document import Document, path_parts
from gensim_pu.documents.formats import (
    FRAME,
    SPREADSHEET,
    check_options,
    format_of,
    frame,
    read_file,
)
from gensim_pu.documents.formats.columns import MissingColumnError, is_position, match
from gensim_pu.documents.formats.options import ReadOptions
from gensim_pu.documents.metadata import value_of


def open_table(table: Any) -> Any:
    """A frame, or the name of one file."""
    if frame.is_frame(table):
        return table
    if not isinstance(table, str | os.PathLike):
        raise TypeError(f"metadata= takes a file's name or a frame, not {type(table).__name__}")
    file, *others = find_files(table)
    if others:
        raise ValueError(f"{argument('metadata')} takes one table, and got {len(others) + 1} files")
    check_options([format_of(file)], ReadOptions())
    return file


def without_table(files: list[str], table: Any) -> list[str]:
    """A table is often kept in the corpus's folder, and is none of its texts."""
    if not isinstance(table, str):
        return files
    path = os.path.realpath(table)
    others = [file for file in files if os.path.realpath(file) != path]
    if not others:
        raise ValueError(f"{argument('metadata')} takes another table than the corpus, {table}")
    return others


def join_table(
    documents: Iterable[Document], table: Any, encoding: str | None
) -> Iterator[Document]:
    indexes: dict[tuple[str, ...], _Index] = {}
    for document in documents:
        keys = tuple(document.metadata)
        if keys not in indexes:
            indexes[keys] = _Index(table, encoding, keys)
        document.metadata = {**document.metadata, **indexes[keys].row_of(document)}
        yield document


class _Index:
    """The table's rows by the values that they share with documents that have these `keys`."""

    def __init__(self, table: Any, encoding: str | None, keys: tuple[str, ...]) -> None:
        self.source = "the frame of metadata"
        if isinstance(table, str):
            self.source = table
        self.by_file = not match(keys, "file")
        candidates = [key for key in keys if not is_position(key)]
        if self.by_file:
            candidates.append("file")
        rows = _read_rows(table, encoding, candidates)
        if not rows:
            raise ValueError(
                f"{self.source} has no rows under a column that the documents have too, which is "
                f"one of {first_few(candidates, 30)}. Rename its column, or take one from the "
                f"files' names with {argument('name_pattern')}"
            )
        names = list(dict.fromkeys(name for row in rows for name in row.metadata))
        self.shared = [key for key in candidates if match(names, key)]
        cells = [[spelling(value_of(row, key)) for key in self.shared] for row in rows]
        self.columns = list(map(type_column, self.shared, zip(*cells, strict=True)))
        self.rows: dict[Hashable, Document] = {}
        self.meaning = cache(self._meaning)
        others = [name for name in names if not match(self.shared, name)]
        for row, values in zip(rows, cells, strict=True):
            row.metadata = {name: row.metadata.get(name) for name in others}
            earlier = self.rows.setdefault(self.meaning(*values), row)
            if earlier is not row:
                raise ValueError(
                    f"{self.source} has {self._describe(values)} twice, in {earlier.location} and "
                    f"{row.location}: keep one, or let the two share a column that tells them apart"
                )

    def row_of(self, document: Document) -> Any:
        values = [spelling(value_of(document, key)) for key in self.shared]
        choices = [values]
        if self.by_file and self.shared[-1] == "file":
            # The table may give a file's name with some of its folders.
            parts = path_parts(spelling(document.file))
            choices = [[*values[:-1], "/".join(parts[at:])] for at in range(len(parts))]
        for values in choices:
            if self.meaning(*values) in self.rows:
                return self.rows[self.meaning(*values)].metadata
        raise ValueError(
            f"{self.source} has no row with {self._describe(values)}, for "
            f"{document.file or 'the frame'}, {document.location}: add one"
        )

    def _meaning(self, *values: str) -> Hashable:
        """So that 05 finds the month 5, and 1971-09-20 finds 20/09/1971."""
        meanings = []
        for column, value in zip(self.columns, values, strict=True):
            spans = column.spans
            if spans and value not in spans:
                spans = type_column(column.name, [value]).spans
            meanings.append(spans.get(value) or folded(column.name, value))
        return tuple(meanings)

    def _describe(self, values: list[str]) -> str:
        return ", ".join(f"{key} {x!r:.40}" for key, x in zip(self.shared, values, strict=True))


def _read_rows(table: Any, encoding: str | None, keys: list[str]) -> list[Document]:
    """It is read as a corpus is, with the first of `keys` that it has in the place of the text."""
    for key in keys:
        options = ReadOptions(column=key, encoding=encoding)
        with suppress(MissingColumnError):
            if isinstance(table, str):
                format = format_of(table)
                rows = list(read_file(table, format, options))
            else:
                format = FRAME
                rows = list(frame.read(table, options))
            for row in rows:
                metadata = {key: row.text, **row.metadata}
                if format is SPREADSHEET:
                    metadata.pop("sheet")
                row.metadata = metadata
            return [row for row in rows if row.text]
    return []
