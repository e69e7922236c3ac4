"""Reads `corpus_file` in pieces, so that no line is ever held whole."""

import os
from typing import Any

from gensim_pu._utils.files import is_path, read_pieces
from gensim_pu._utils.messages import warn
from gensim_pu.corpus._ids import Encoder
from gensim_pu.text.formats import TEXT, format_of

PIECE_CHARACTERS = 2**18
MAX_TOKEN_CHARACTERS = 1_000_000


def read_file(path: Any, encoding: str | None, encoder: Encoder) -> None:
    if not is_path(path):
        raise TypeError(
            f"corpus_file must be a path or URI, not {type(path).__name__}; pass lists of tokens "
            "as sentences=, and an open file as sentences=(line.split() for line in file)"
        )
    name, open_token = os.fspath(path), ""
    if os.path.isdir(name):
        raise IsADirectoryError(
            f"corpus_file must be one file; for a folder, pass TextReader({name!r}) as the corpus"
        )
    if format_of(name).is_table:
        warn(
            f"corpus_file only splits at white space, so the header and every column of {name} "
            "become words; for one column, pass TextReader(path, column=...) as the corpus"
        )
    elif format_of(name) is not TEXT:
        warn(
            f"corpus_file only splits at white space, so the markup of {name} becomes words; for "
            "its text, pass TextReader(path) as the corpus"
        )
    for piece in read_pieces(name, encoding, PIECE_CHARACTERS):
        open_token = encoder.add_lines(open_token + piece)
        if len(open_token) > MAX_TOKEN_CHARACTERS:
            raise ValueError(
                f"{name} has more than {MAX_TOKEN_CHARACTERS:,} characters with no white space; "
                "corpus_file needs spaces between its words"
            )
    encoder.add_lines(open_token + "\n")
