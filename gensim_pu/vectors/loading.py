"""Loading a saved model, or a word2vec, GloVe or fastText file.

gensim's own readers of those files pass over faults: they leave a row of zeros for a repeated
word, drop the rows that a header does not count, take the packed bytes of a fastText model for
its floats, and never return from one that is cut short among its words.
"""

import codecs
import logging
import os
import re
import struct
from array import array
from contextlib import suppress
from functools import partial
from typing import IO, Any

import numpy as np
from gensim.models import KeyedVectors
from gensim.models.fasttext import FastTextKeyedVectors

from gensim_pu._utils.files import FilePath, content_suffix, local_path, open_binary
from gensim_pu._utils.messages import first_few, warn
from gensim_pu._utils.unpickling import load_saved
from gensim_pu.vectors.keyed import filled, make_keyed_vectors

logger = logging.getLogger(__name__)

_PICKLE_START = re.compile(rb"\x80[\x02-\x05]")
_FASTTEXT_MAGIC = struct.pack("<i", 793712314)
_HEADER = re.compile(rb"(?:\xef\xbb\xbf)?[ \t]*(\d+)[ \t]+(\d+)\s*?\n")
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x1f\ufffd]")
_NOT_UTF8 = "is not UTF-8: mend it, or load the file with gensim's encoding= or unicode_errors="
_MAX_LINE_BYTES = 2**24
_UNREADABLE = "it is cut short, damaged or of another kind"


def load_model_or_vectors(
    path: FilePath, *, trusted: bool = False, vectors_only: bool = False
) -> Any:
    """The saved model if the file holds one, and otherwise `KeyedVectors`.

    Only a `trusted` file can run code. With `vectors_only`, no more is read of a `PUModel` than
    its `wv` and its tokeniser.
    """
    logger.info("reading word vectors from %s", path)
    local = local_path(path)
    if local and local.is_fifo():
        raise ValueError(f"{path} is a pipe, which can be read only once: save it as a file")
    with open_binary(path) as file:
        start = file.read(2**16)
    try:
        if _PICKLE_START.match(start):
            loaded = load_saved(path, trusted=trusted, vectors_only=vectors_only)
        else:
            loaded = _read_vectors(path, start)
        wv = getattr(loaded, "wv", loaded)
        if not isinstance(wv, KeyedVectors):
            raise ValueError(f"it holds a {type(loaded).__name__}, which has no word vectors")
        is_finite = np.isfinite(wv.vectors).all(axis=1)
        if not is_finite.all():
            word = wv.index_to_key[is_finite.argmin()]
            raise ValueError(f"the vector of {word!r:.40} holds NaN or infinity")
    except Exception as error:  # A damaged pickle can raise anything.
        if isinstance(error, OSError | Warning) and os.path.basename(path) in str(error):
            raise
        cause = error if isinstance(error, ValueError) else f"{_UNREADABLE} ({error!r:.200})"
        raise ValueError(f"cannot read vectors from {path}: {cause}") from error
    return loaded


def is_pickle(path: FilePath) -> bool:
    """Whether a file, once unpacked, starts as a pickle does. Nothing is unpickled."""
    local = local_path(path)
    if local is None or os.path.isfile(local):
        with suppress(OSError), open_binary(path) as file:
            return bool(_PICKLE_START.match(file.read(2)))
    return False


def _read_vectors(path: FilePath, start: bytes) -> KeyedVectors:
    suffix = content_suffix(path)
    if suffix == ".npz":
        raise ValueError("it is for numpy.load: give the model that it was exported from")
    if start.startswith((b"PK\x03\x04", b"\x1f\x8b")):
        raise ValueError("it is an archive; unpack it and name the file inside")
    # fastText's models from before 2017 have no magic number, and start with two small sizes.
    is_new = start.startswith(_FASTTEXT_MAGIC)
    if is_new or suffix == ".bin" and start[2:4] == start[6:8] == b"\0\0":
        return _read_fasttext(path, is_new)
    header = _HEADER.match(start)
    if header is None:
        return _read_text(path)
    shape = int(header[1]), int(header[2])
    # A word may hold anything, but in a text file only numbers follow a line's first space.
    if _NOT_TEXT.search(b"".join(re.findall(rb" .*", start)).decode(errors="replace")):
        return _keyed(path, *_binary_rows(path, *shape))
    if suffix not in (".txt", ".vec"):
        with suppress(ValueError):  # The floats of a tiny file can look like text.
            rows = _binary_rows(path, *shape)
            warn(f"{path} could be text or binary, and is read as binary only if named .bin")
            if suffix == ".bin":
                return _keyed(path, *rows)
    return _read_text(path, *shape)


def _read_text(path: FilePath, n_words: int | None = None, size: int = 0) -> KeyedVectors:
    words: list[str] = []
    values = array("f")
    # Read as bytes, since a word may hold a NUL, a byte order mark or any Unicode space.
    with open_binary(path) as file:
        for number, line in enumerate(iter(partial(file.readline, _MAX_LINE_BYTES), b""), 1):
            if len(line) == _MAX_LINE_BYTES:
                raise ValueError(f"line {number} has over 16 MiB, and should be one word's vector")
            word, *fields = line.rstrip().split(b" ")
            if number == 1:
                word = word.removeprefix(codecs.BOM_UTF8)
            if number == 1 and n_words is not None or not (word or fields):
                continue
            size = size if words or n_words is not None else len(fields)
            try:
                words.append(word.decode())
                if b"\r" in line[len(word) :].strip():
                    raise ValueError("it has a bare carriage return")
                if not 0 < len(fields) == size:
                    raise ValueError(f"it has {len(fields) + 1} field(s)")
                row = array("f", map(float, fields))
                if not np.isfinite(sum(row)):
                    raise ValueError("it holds NaN or infinity")
            except UnicodeError:
                raise ValueError(f"line {number} {_NOT_UTF8}") from None
            except ValueError as error:
                raise ValueError(
                    f"line {number}: {error!s:.80}. It should be a word and {size or 'its'} "
                    f"numbers with single spaces between them, ended by LF or CRLF: {line[:40]!r}"
                ) from None
            values += row
    if n_words not in (None, len(words)):
        raise ValueError(f"line 1 announces {n_words:,} words, but {len(words):,} follow")
    if words and not line[-1:].isspace():
        warn(f"{path} has no line end after line {number}, so its last number may be cut short")
    return _keyed(path, words, values)


def _binary_rows(path: FilePath, n_words: int, size: int) -> tuple[list[str], array]:
    words, values = [], array("f")
    mismatch = f"its binary rows are not the {n_words:,} words of {size} numbers that it announces"
    with open_binary(path) as file:
        file.readline()
        try:
            for _ in range(n_words):
                # The original word2vec ends each row with a line feed, and gensim does not.
                words.append(_take_until(file, b" ").lstrip(b"\n").decode())
                values.frombytes(_take(file, 4 * size))
        except UnicodeError:
            raise ValueError(f"{mismatch}, or word {len(words) + 1:,} {_NOT_UTF8}") from None
        except EOFError:
            raise ValueError(f"it is cut short, or {mismatch}") from None
        if file.read(2) not in (b"", b"\n"):
            raise ValueError(f"{mismatch}: more follows")
    return words, values


def _keyed(path: FilePath, words: list[str], values: array) -> KeyedVectors:
    if not values:
        raise ValueError("it holds no vectors")
    vectors = np.frombuffer(values, np.float32).reshape(len(words), -1)
    first: dict[str, int] = {}
    for row, word in enumerate(words):
        first.setdefault(word, row)
    if len(first) < len(words):
        repeats = [word for row, word in enumerate(words) if first[word] != row]
        warn(
            f"{path} repeats {len(repeats):,} word(s), and the first is kept: {first_few(repeats)}"
        )
        vectors = vectors[list(first.values())]
    # The files have no counts. gensim makes up these, which keep the order of the rows.
    return make_keyed_vectors(list(first), np.arange(len(first), 0, -1), vectors)


def _read_fasttext(path: FilePath, is_new: bool) -> KeyedVectors:
    """The layout is that of `FastText::saveModel`. An "x" skips a byte that is of no use here."""
    with open_binary(path) as file:

        def numbers(layout: str) -> tuple[int, ...]:
            return struct.unpack(layout, _take(file, struct.calcsize(layout)))

        head = "<8x i28x3i12x i4xi8x 8x" if is_new else "<i28x3i12x i4xi8x"
        size, bucket, min_n, max_n, n_entries, n_labels = numbers(head)
        if n_labels:
            raise ValueError("it is a supervised fastText model, or damaged: give its .vec file")
        counts = {
            _take_until(file, b"\0").decode(errors="backslashreplace"): numbers("<qx")[0]
            for _ in range(n_entries)
        }
        shape = "<x2q" if is_new else "<2q"
        n_rows, width = numbers(shape)
        inputs = np.frombuffer(_take(file, 4 * n_rows * width), np.float32).reshape(n_rows, width)
        for _ in range(numbers(shape)[0]):  # The output layer shows whether the file is whole.
            _take(file, 4 * width)
        if file.read(1):
            raise ValueError("it is damaged: more follows the end of the fastText model")
    wv = FastTextKeyedVectors(size, min_n, max_n, bucket)
    filled(wv, list(counts), list(counts.values()), wv.vectors).init_post_load(inputs)
    return wv


def _take(file: IO[bytes], size: int) -> bytes:
    data = file.read(size)
    if len(data) != size:
        raise EOFError("the file ends too early")
    return data


def _take_until(file: IO[bytes], end: bytes) -> bytes:
    return b"".join(iter(partial(_take, file, 1), end))
