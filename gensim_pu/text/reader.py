"""A gensim corpus over raw text files and tables."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice, repeat
from typing import Any

from gensim_pu._utils.files import FilePath, check_encoding, content_suffix, find_files, read_lines
from gensim_pu._utils.messages import argument, warn
from gensim_pu.text.tables import TABLE_SUFFIXES, read_column
from gensim_pu.text.tokenizer import Splitter, Tokenizer


class TextReader:
    """A corpus of text files or tables, with one token list for each non-empty line or row.

    It can be read many times, and works wherever gensim takes sentences. Windows never cross
    lines, so unwrap paragraphs that are broken at a fixed width.

    Parameters
    ----------
    source : str, path, or iterable of these
        A file, folder, glob or smart_open URI. Folders are read in name order, with subfolders and
        without hidden files. ``.gz``, ``.bz2`` and ``.xz`` files are unpacked.
    column : str, optional
        The name of the text's column, in any letter case. It is required for ``.csv``, ``.tsv``,
        ``.jsonl``, ``.ndjson`` and ``.json`` (as JSON Lines). With it, a file of any other name is
        read as a table too.
    encoding : str, default "utf-8-sig"
        The files' encoding, which is never guessed. The default reads UTF-8 with or without a byte
        order mark.
    deduplicate : bool, default False
        Drop each line or row that repeats an earlier one, in any of the files.
    language : str, optional
        A language code, as in :func:`tokenize`.
    lowercase : bool, optional
        Put words in lower case. By default this is done unless ``tokenizer`` is given.
    strip_marks : bool, default False
        Remove accents, tone marks and vowel points.
    tokenizer : callable, optional
        Your own function from a string to its tokens.

    Attributes
    ----------
    files : list of str
        The files, in reading order.

    Raises
    ------
    FileNotFoundError
        If ``source`` matches nothing.
    ValueError
        While reading, for a wrong encoding, a missing column or a malformed row. The message names
        the file, and the line or the columns that there are.
    UnreadableFileError
        While reading, if a URI cannot be opened or a compressed file is damaged.

    Warns
    -----
    UserWarning
        If rows lack the column, or files hold no text. They are skipped.

    Notes
    -----
    Tables may use commas, semicolons, tabs or bars, and may have blank rows, or titles above a
    header in their first 30 lines. Quotes in a TSV file are read as a spreadsheet writes them if
    the whole file follows that convention, and otherwise as plain text.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu import TextReader
    >>> sentences = list(TextReader(datapath("lee_background.cor")))
    >>> len(sentences), sentences[0][:3]
    (300, ['hundreds', 'of', 'people'])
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
        """Iterate over the same lines or rows before they are split into words.

        Yields
        ------
        str
            Each text, without the white space around it.

        Examples
        --------
        >>> from gensim.test.utils import datapath
        >>> from gensim_pu import TextReader
        >>> next(TextReader(datapath("lee_background.cor")).texts())
        'Hundreds of people have been forced to vacate their homes ...'
        """
        return (text for text, _ in self._labelled(None))

    def labels(self, column: str | None = None) -> Iterator[str]:
        """Iterate over one label for each line or row, as the analyses take in ``documents``.

        Parameters
        ----------
        column : str, optional
            Another column of the table. By default the label is the name of the text's file.

        Yields
        ------
        str
            Each text's label, in the order of :meth:`texts`.

        Examples
        --------
        >>> from gensim_pu import TextReader
        >>> with open("news.csv", "w") as file:
        ...     for row in ["topic,text", "fire,Homes burn.", "sport,We won!"]:
        ...         print(row, file=file)
        >>> list(TextReader("news.csv", column="text").labels("topic"))
        ['fire', 'sport']
        """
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
            return _plain_lines(file, self._encoding)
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


def _plain_lines(file: str, encoding: str) -> Iterator[str]:
    lines = read_lines(file, encoding)
    first = list(islice(lines, 1))
    if re.fullmatch(r'\s*\{\s*".*"\s*:.*\}\s*', "".join(first)):
        warn(f"{file} looks like JSON Lines: name the text's key with {argument('column')}")
    return chain(first, lines)


def _digest(text: str) -> bytes:
    """Stands for a line in 16 bytes, so that finding repeats does not hold the corpus."""
    spaced = " ".join(text.split())
    return hashlib.blake2b(spaced.encode("utf-8", "surrogatepass"), digest_size=16).digest()
