"""A gensim corpus over raw text files and tables."""

import hashlib
from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import Any

from gensim_pu._utils.files import FilePath, check_encoding, content_suffix, find_files, read_lines
from gensim_pu._utils.messages import argument, warn
from gensim_pu.text.tables import TABLE_SUFFIXES, read_column
from gensim_pu.text.tokenizer import Splitter, Tokenizer


class TextReader:
    """A restartable stream of token lists, one for each non-empty line or row.

    Parameters
    ----------
    source
        A file, a folder, a glob or a smart_open URI, or a list of these. Files may be compressed.
        Folders are read in name order, with their subfolders and without hidden files.
    column
        The name of the text's column, for CSV, TSV and JSON Lines files.
    encoding
        The files' encoding. The default reads UTF-8 with or without a byte order mark.
    deduplicate
        Drop every line or row that repeats an earlier one.
    language, lowercase, strip_marks, tokenizer
        As in `tokenize`.

    Attributes
    ----------
    files
        The files that are read, in order.
    """

    __module__ = "gensim_pu"  # The name in pickles, wherever this class moves.

    def __init__(
        self,
        source: FilePath | Iterable[FilePath],
        *,
        column: str | None = None,
        encoding: str = "utf-8-sig",
        deduplicate: bool = False,
        language: str | None = None,
        lowercase: bool | None = None,
        strip_marks: bool = False,
        tokenizer: Splitter | None = None,
    ) -> None:
        if column is not None and not isinstance(column, str):
            raise TypeError(f"column= takes a name from the table's header, not {column!r}")
        if column is not None and not column.strip():
            raise ValueError(f"{argument('column')} is empty: give a name from the table's header")
        check_encoding(encoding)
        self._tokenizer = Tokenizer(language, lowercase, strip_marks, tokenizer)
        self._column = column
        self._encoding = encoding
        self._deduplicate = deduplicate
        self.files = find_files(source)

    def __iter__(self) -> Iterator[list[str]]:
        return map(self._tokenizer, self.texts())

    def texts(self) -> Iterator[str]:
        """The same lines or rows as strings, before they are split into words."""
        return (text for text, _ in self._labelled(None))

    def labels(self, column: str | None = None) -> Iterator[str]:
        """For each line or row, its file's name, or its value in another column of the table."""
        if column is not None and self._column is None:
            raise ValueError(
                f"labels from {column!r} need a table: name its text with {argument('column')}"
            )
        return (label.strip() for _, label in self._labelled(column))

    def _labelled(self, column: str | None) -> Iterator[tuple[str, str]]:
        seen: set[bytes] = set()
        without_text = dict.fromkeys(self.files)
        for file in self.files:
            labels = repeat(file) if column is None else read_column(file, column, self._encoding)
            for text, label in zip(self._read(file), labels, strict=column is not None):
                if not (text := text.strip()):
                    continue
                without_text.pop(file, None)
                if self._deduplicate:
                    digest = _digest(text)
                    if digest in seen:
                        continue
                    seen.add(digest)
                yield text, label
        if without_text:
            warn(f"{len(without_text)} file(s) hold no text, such as {next(iter(without_text))}")

    def _read(self, file: str) -> Iterator[str]:
        if self._column is None and content_suffix(file) not in TABLE_SUFFIXES:
            return read_lines(file, self._encoding)
        return read_column(file, self._column, self._encoding)

    def __getstate__(self) -> dict[str, Any]:
        split = self._tokenizer
        options = split.language, split.lowercase, split.strip_marks, split.tokenizer
        return {**vars(self), "_tokenizer": options}

    def __setstate__(self, state: dict[str, Any]) -> None:
        split = state["_tokenizer"]  # The first release pickled the object itself.
        vars(self).update(state, _tokenizer=Tokenizer(*split) if type(split) is tuple else split)

    def __repr__(self) -> str:
        more = f" and {len(self.files) - 1} more" if len(self.files) > 1 else ""
        return f"<TextReader of {self.files[0]}{more}>"


def _digest(text: str) -> bytes:
    """Stands for a line in 16 bytes, so that finding repeats does not hold the corpus."""
    spaced = " ".join(text.split())
    return hashlib.blake2b(spaced.encode("utf-8", "surrogatepass"), digest_size=16).digest()
