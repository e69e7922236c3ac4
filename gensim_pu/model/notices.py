"""Warnings about a vocabulary or a fit that will surprise its user."""

import sys
import warnings
from collections.abc import Sequence

from gensim_pu.corpus import Vocabulary

TINY_CORPUS_TOKENS = 1000


def warn_of_white_space(vocabulary: Vocabulary) -> None:
    awkward = [word for word in vocabulary.words if word.split() != [word]]
    if awkward:
        _warn(
            f"{len(awkward):,} word(s) are empty or hold white space ({_first(awkward)}), so "
            "save_word2vec_format would write a file that cannot be read back; join their parts "
            "with '_'"
        )


def warn_of_tiny_corpus(n_tokens: int, n_words: int, vector_size: int) -> None:
    if n_tokens < TINY_CORPUS_TOKENS or n_words < vector_size:
        _warn(
            f"a corpus of {n_tokens:,} tokens and {n_words:,} words is too small for meaningful "
            f"vectors of vector_size={vector_size}; add text, or lower vector_size or min_count"
        )


def warn_of_left_out(words: Sequence[str]) -> None:
    if words:
        _warn(
            f"{len(words):,} word(s) have no usable context and get no vector ({_first(words)}); "
            "model.left_out lists them"
        )


def _first(words: Sequence[str]) -> str:
    return ", ".join(f"{word!r:.40}" for word in words[:5]) + (", ..." if len(words) > 5 else "")


def _warn(message: str) -> None:
    """Points at the user's own line, however deep inside the package the call is."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_globals.get("__name__", "").startswith(f"{__package__}."):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, stacklevel=level)
