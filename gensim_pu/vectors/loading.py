"""Telling the formats of word vector files apart, so that gensim's loaders can read them."""

import logging
import lzma
import pickle
import re
import struct
import zlib
from pathlib import PurePath

import smart_open
from gensim.models import KeyedVectors
from gensim.models.fasttext import load_facebook_vectors

logger = logging.getLogger(__name__)

_FASTTEXT_MAGIC = struct.pack("<i", 793712314)
_PICKLE_STARTS = tuple(bytes([0x80, protocol]) for protocol in range(2, 6))
_DATA_SUFFIXES = {".bin", ".txt", ".vec"}
_START_BYTES = 4096
_CONTROL_BYTE = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_ENCODING = "utf-8-sig"
_DAMAGE = (
    ValueError,
    EOFError,
    AssertionError,
    NotImplementedError,
    MemoryError,
    struct.error,
    zlib.error,
    lzma.LZMAError,
    pickle.UnpicklingError,
)


def read_vectors(path: str) -> KeyedVectors:
    """The vectors in a word2vec, GloVe or fastText file, or in one that a `save` method wrote."""
    logger.info("reading word vectors from %s", path)
    try:
        return _read(path)
    except UnicodeDecodeError as error:
        raise ValueError(
            f"{path} has words that are not UTF-8. Load it with gensim, giving "
            "encoding= or unicode_errors=, and pass the KeyedVectors"
        ) from error
    except _DAMAGE as error:
        raise ValueError(
            f"cannot read {path} as a word2vec, GloVe or fastText file: {error}"
        ) from error
    except OSError as error:
        if error.filename:
            raise
        raise OSError(f"cannot read {path}: {error}") from error


def _read(path: str) -> KeyedVectors:
    with smart_open.open(path, "rb") as file:
        start = file.read(_START_BYTES)
    first, _, rest = start.partition(b"\n")
    suffixes = {suffix.lower() for suffix in PurePath(path).suffixes}
    if start.startswith(_PICKLE_STARTS):
        if suffixes & _DATA_SUFFIXES:
            raise ValueError(
                "it is a pickle, which its name hides, and loading a pickle runs code. "
                "If you trust it, load it yourself and pass its KeyedVectors"
            )
        return _read_saved(path)
    if start.startswith((b"PK\x03\x04", b"\x1f\x8b")):
        raise ValueError("it is an archive; unpack it and name the file inside")
    header = _header(first)
    # Files of fastText before 2017 have no magic number, and start with a 32-bit size.
    if start.startswith(_FASTTEXT_MAGIC) or (".bin" in suffixes and start[2:4] == b"\0\0"):
        return load_facebook_vectors(path)
    if header and _holds_raw_floats(rest):
        return KeyedVectors.load_word2vec_format(path, binary=True, encoding=_ENCODING)
    rows = _count_rows(path, header)
    return KeyedVectors.load_word2vec_format(
        path, no_header=header is None, limit=rows, encoding=_ENCODING
    )


def _read_saved(path: str) -> KeyedVectors:
    loaded = KeyedVectors.load(path)
    vectors = getattr(loaded, "wv", loaded)
    if not isinstance(vectors, KeyedVectors):
        raise ValueError(f"it holds a {type(loaded).__name__}, which has no word vectors")
    return vectors


def _header(line: bytes) -> tuple[int, int] | None:
    """The numbers of words and dimensions, if that is what the line holds."""
    fields = line.decode(_ENCODING, "replace").split()
    if len(fields) == 2 and all(field.isdecimal() for field in fields):
        return int(fields[0]), int(fields[1])
    return None


def _holds_raw_floats(rows: bytes) -> bool:
    """One byte in ten of a float is a control character. In text, only an odd word has one."""
    return len(_CONTROL_BYTE.findall(rows)) > len(rows) / 100


def _count_rows(path: str, header: tuple[int, int] | None) -> int:
    """Check the shape of a text file, of which gensim would misread or skip some faults."""
    rows, blank = 0, None
    size = header[1] if header else None
    with smart_open.open(path, "rt", encoding=_ENCODING, newline="\n") as lines:
        for number, line in enumerate(lines, 1):
            if number == 1 and "\r" in line.strip():
                raise ValueError("its lines end in a bare carriage return; save it with LF or CRLF")
            if header and number == 1:
                continue
            if not line.strip():
                blank = blank or number
                continue
            if blank:
                raise ValueError(f"line {blank} is blank; remove it")
            found = line.rstrip().count(" ")
            size = size or found
            if found != size or not found:
                raise ValueError(
                    f"line {number} should be a word and {size or 'its'} numbers, with single "
                    f"spaces between them, but has {found + 1} such fields: {line[:40]!r}"
                )
            rows += 1
    if not rows:
        raise ValueError("it holds no vectors")
    if header and rows != header[0]:
        raise ValueError(f"its first line announces {header[0]:,} words, but {rows:,} follow")
    return rows
