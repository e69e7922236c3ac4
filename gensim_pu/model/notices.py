"""Warnings about a vocabulary or a fit that will surprise its user."""

from collections.abc import Sequence

from gensim_pu._utils.messages import argument, first_few, warn
from gensim_pu.corpus import Vocabulary

TINY_CORPUS_TOKENS = 1000


def warn_of_white_space(vocabulary: Vocabulary) -> None:
    awkward = [word for word in vocabulary.words if word.split() != [word]]
    if awkward:
        warn(
            f"{len(awkward):,} word(s) are empty or hold white space ({first_few(awkward)}), "
            "so save_word2vec_format would write a file that cannot be read back; join their "
            "parts with '_'"
        )


def warn_of_tiny_corpus(n_tokens: int, n_words: int, vector_size: int) -> None:
    if n_tokens < TINY_CORPUS_TOKENS or n_words < vector_size:
        warn(
            f"a corpus of {n_tokens:,} tokens and {n_words:,} words is too small for meaningful "
            f"vectors of {argument('vector_size', vector_size)}; add text, or lower that or "
            "the minimum count"
        )


def warn_of_left_out(words: Sequence[str]) -> None:
    if words:
        warn(
            f"{len(words):,} word(s) have no usable context and get no vector "
            f"({first_few(words)}); model.left_out lists them"
        )
