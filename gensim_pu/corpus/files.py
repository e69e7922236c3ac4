"""Reads `corpus_file` in pieces, so that no line is ever held whole."""

import codecs
import lzma
import os
import zlib
from collections.abc import Iterator
from typing import Any

import smart_open

from gensim_pu.corpus._ids import Encoder

PIECE_CHARACTERS = 2**18
MAX_TOKEN_CHARACTERS = 1_000_000


def read_file(path: Any, encoding: str | None, encoder: Encoder) -> None:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(
            f"corpus_file must be a path or URI, not {type(path).__name__}; pass lists of tokens "
            "as sentences=, and an open file as sentences=(line.split() for line in file)"
        )
    name = os.fsdecode(path)
    open_token = ""
    for piece in _pieces(name, encoding):
        if "\0" in piece:
            raise ValueError(
                f"{name} holds NUL characters, so it is binary or in another encoding; for UTF-16 "
                "text pass encoding='utf-16-le'"
            )
        open_token = encoder.add_lines(open_token + piece)
        if len(open_token) > MAX_TOKEN_CHARACTERS:
            raise ValueError(
                f"{name} has more than {MAX_TOKEN_CHARACTERS:,} characters with no white space; "
                "corpus_file needs spaces between its words"
            )
    encoder.add_lines(open_token + "\n")


def _pieces(name: str, encoding: str | None) -> Iterator[str]:
    try:
        is_utf8 = encoding is None or codecs.lookup(encoding).name == "utf-8"
        with smart_open.open(name, encoding="utf-8-sig" if is_utf8 else encoding) as file:
            while piece := file.read(PIECE_CHARACTERS):
                yield piece
    except UnicodeError as error:
        raise ValueError(
            f"{name} is not {encoding or 'UTF-8'} text ({getattr(error, 'reason', error)}); name "
            "its encoding with encoding=, such as 'cp1252' or 'utf-16'"
        ) from error
    except LookupError as error:
        raise ValueError(f"encoding={encoding!r} is not a text encoding") from error
    except NotImplementedError as error:
        raise ValueError(f"cannot open {name}: {error}") from error
    except IsADirectoryError as error:
        raise IsADirectoryError(
            f"corpus_file must be one file, and {name} is a folder; to read a folder, write "
            "PUModel.from_texts(TextReader(folder))"
        ) from error
    except (EOFError, zlib.error, lzma.LZMAError, OSError) as error:
        if getattr(error, "filename", None):
            raise
        raise OSError(
            f"cannot read {name} ({error}); it may be cut short, damaged, or not compressed as its "
            "suffix says"
        ) from error
