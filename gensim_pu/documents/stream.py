"""The files or the frame that a reader reads, as one stream of documents."""

import hashlib
import math
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice, zip_longest
from operator import attrgetter
from typing import Any, TypeVar

from gensim_pu._utils.files import is_stream, keeping_archives_open, read_lines
from gensim_pu._utils.messages import warn
from gensim_pu.documents.document import Document
from gensim_pu.documents.formats import FRAME, PDF, TEXT, Format, format_of, frame, plain, read_file
from gensim_pu.documents.formats.options import ReadOptions
from gensim_pu.documents.unwrapping import Unwrapper

Item = TypeVar("Item")
_SAMPLE_FILES = 20


@dataclass(frozen=True, eq=False)
class DocumentStream:
    """Either `files` or a `frame`. `format` is None where each file's suffix decides."""

    files: list[str]
    frame: Any
    format: str | None
    options: ReadOptions

    @cached_property
    def formats(self) -> set[Format]:
        return {format_of(file, self.format) for file in self.files} or {FRAME}

    def documents(self) -> Iterator[Document]:
        unwrap = Unwrapper(lambda: (d.text for file in self._names() for d in self._read(file)))

        def read(file: str) -> Iterator[Document]:
            is_wrapped = self.options.unwrap
            if is_wrapped is None:
                is_wrapped = format_of(file, self.format) is PDF
            for document in self._read(file):
                if is_wrapped:
                    document.text = unwrap(document.text)
                yield document

        return self._kept(read, attrgetter("text"))

    def texts(self) -> Iterator[str]:
        if self.formats != {TEXT} or self.options.column is not None or self.options.unwrap:
            return (document.text for document in self.documents())
        # Plain lines are the commonest input, and need no document made for each.
        encoding = self.options.encoding
        return self._kept(lambda file: map(str.strip, read_lines(file, encoding)), str)

    def sample(self, chosen: Iterator[str] | None) -> Iterator[str]:
        """Texts to look at before the real reading, which will give any error."""
        if any(map(is_stream, self.files)):
            return iter(())  # What was looked at would be gone.
        return _until_error(chosen or self._from_each_file())

    def _from_each_file(self) -> Iterator[str]:
        """In turn from files all over the corpus, since its first files may be unlike the rest."""
        names = self.files or [""]
        names = names[:: math.ceil(len(names) / _SAMPLE_FILES)]
        streams = [_until_error(self._read(name)) for name in names]
        return (document.text for row in zip_longest(*streams) for document in row if document)

    def _names(self) -> Iterator[str]:
        return keeping_archives_open(self.files or [""])

    def _read(self, file: str) -> Iterator[Document]:
        if self.frame is not None:
            return frame.read(self.frame, self.options)
        beside_tables = any(format.is_table for format in self.formats)
        return read_file(file, format_of(file, self.format), self.options, beside_tables)

    def _kept(
        self, read: Callable[[str], Iterable[Item]], text_of: Callable[[Item], str]
    ) -> Iterator[Item]:
        """What each file gives, without empty texts."""
        without_text = []
        for file in self._names():
            items = filter(text_of, read(file))
            first = list(islice(items, 1))
            if not first:
                without_text.append(file or "the frame")
            elif self.format is None and self.options.column is None and format_of(file) is TEXT:
                plain.warn_of_markup(file, text_of(first[0]))
            yield from chain(first, items)
        if without_text:
            warn(f"{len(without_text)} file(s) hold no text, such as {without_text[0]}")


def _until_error(items: Iterator[Item]) -> Iterator[Item]:
    with suppress(ValueError, OSError):
        yield from items


def without_repeats(items: Iterable[Item], text_of: Callable[[Item], str]) -> Iterator[Item]:
    """A text is remembered by 16 bytes, so that this does not hold the corpus."""
    seen: set[bytes] = set()
    for item in items:
        spaced = " ".join(text_of(item).split()).encode("utf-8", "surrogatepass")
        digest = hashlib.blake2b(spaced, digest_size=16).digest()
        if digest not in seen:
            seen.add(digest)
            yield item
