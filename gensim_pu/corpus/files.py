"""Reads `corpus_file` in pieces, so that no line is ever held whole."""

import os
from collections.abc import Generator
from contextlib import closing
from typing import Any

from gensim_pu._utils.files import check_member, is_path, read_pieces
from gensim_pu._utils.messages import warn
from gensim_pu._utils.threads import resolve_workers, thread_pool
from gensim_pu.corpus._ids import Encoder, open_token_of, split_lines
from gensim_pu.documents.formats import TEXT, format_of
from gensim_pu.documents.formats._unread import first_bytes, refuse_unread

PIECE_CHARACTERS = 2**16
MAX_TOKEN_CHARACTERS = 1_000_000
# One thread decodes and numbers all the pieces. More than these would only hold pieces in memory.
MAX_SPLITTERS = 2


def read_file(path: Any, encoding: str | None, encoder: Encoder, workers: int | None) -> None:
    if not is_path(path):
        raise TypeError(
            f"corpus_file must be a path or URI, not {type(path).__name__}; pass lists of tokens "
            "as sentences=, and an open file as sentences=(line.split() for line in file)"
        )
    name = os.fspath(path)
    if os.path.isdir(name):
        raise IsADirectoryError(
            f"corpus_file must be one file; for a folder, pass TextReader({name!r}) as the corpus"
        )
    check_member(name)
    refuse_unread(name, first_bytes(name), 'TextReader(path, format="text") as the corpus')
    format = format_of(name)
    if format.is_table:
        warn(
            f"corpus_file only splits at white space, so the header and every column of {name} "
            "become words; for one column, pass TextReader(path, column=...) as the corpus"
        )
    elif format is not TEXT:
        warn(
            f"corpus_file only splits at white space, so the markup of {name} becomes words; for "
            "its text, pass TextReader(path) as the corpus"
        )
    with (
        thread_pool(min(resolve_workers(workers), MAX_SPLITTERS)) as pool,
        closing(_pieces(name, encoding)) as pieces,
    ):
        for text, tokens in pool.map(split_lines, pieces):
            encoder.add_lines(text, tokens)


def _pieces(name: str, encoding: str | None) -> Generator[str, None, None]:
    """Each piece starts with the token that the one before left open, so it can be split alone."""
    open_token = ""
    for piece in read_pieces(name, encoding, PIECE_CHARACTERS):
        text = open_token + piece
        open_token = open_token_of(text)
        if len(open_token) > MAX_TOKEN_CHARACTERS:
            raise ValueError(
                f"{name} has more than {MAX_TOKEN_CHARACTERS:,} characters with no white space; "
                "corpus_file needs spaces between its words"
            )
        yield text
    yield open_token + "\n"
