"""Features for a tagger: each token's vector beside those of its neighbours."""

from collections.abc import Iterable, Mapping, Sequence, Set
from typing import Any
from weakref import WeakSet

import numpy as np
from gensim.models import KeyedVectors

from gensim_pu._utils.linalg import normalised
from gensim_pu._utils.messages import warn
from gensim_pu._utils.validation import check_int
from gensim_pu.text import WordLookup
from gensim_pu.text.spelling import normalize
from gensim_pu.vectors.subwords import SubwordKeyedVectors

# A regularised tagger then leans on a token more than on its neighbours.
_OWN_WEIGHT = 2
_MAX_WINDOW = 100
# A tagger embeds thousands of sentences, and nearly all have punctuation, so a model warns once.
_warned: WeakSet[WordLookup] = WeakSet()


def token_features(
    wv: KeyedVectors, tokens: Sequence[str], window: int, lookup: WordLookup
) -> np.ndarray:
    """A row for each token: the unit vectors from `window` tokens before it to as many after.

    Beside neighbours, the token's own vector is doubled. A token that has no vector gives zeros,
    without a warning, and so does a place past either end of the sentence.
    """
    padded = np.zeros((len(tokens) + 2 * window, wv.vector_size), np.float32)
    for at, token in enumerate(tokens, window):
        key = _key_of(token, wv, lookup)
        if key is not None:
            padded[at] = wv[key]
    padded = normalised(padded)
    blocks = [padded[start : start + len(tokens)] for start in range(2 * window + 1)]
    if window:
        blocks[window] = _OWN_WEIGHT * blocks[window]
    return np.hstack(blocks)


def embed_tokens(wv: KeyedVectors, sentence: Any, window: int, lookup: WordLookup) -> np.ndarray:
    """`token_features` for what a user passed, with a warning about the first rows of zeros."""
    window, tokens = check_int("window", window, 0, _MAX_WINDOW), _checked_tokens(sentence)
    features = token_features(wv, tokens, window, lookup)
    if lookup not in _warned:
        own = np.hsplit(features, 2 * window + 1)[window]
        n_missing = np.count_nonzero(~own.any(axis=1))
        if n_missing:
            has_subwords = isinstance(wv, SubwordKeyedVectors)
            hint = "" if has_subwords else "; subwords=True gives vectors to unseen words"
            warn(
                f"{n_missing:,} token(s) have no vector and get zeros{hint}. This is not repeated "
                "for later sentences"
            )
            _warned.add(lookup)
    return features


def _key_of(token: str, wv: KeyedVectors, lookup: WordLookup) -> str | None:
    key = lookup.find(token)
    if key is not None:
        return key
    # Vectors with subwords answer for an unseen word, spelled as the training text would have it.
    unseen = lookup.processor.tokenizer.spell(normalize("NFC", token.strip()))
    return unseen if unseen and unseen in wv else None


def _checked_tokens(sentence: Any) -> list[str]:
    if not isinstance(sentence, Iterable) or isinstance(sentence, bytes | Mapping | Set):
        raise TypeError(f"expected a string or a list of tokens, not {type(sentence).__name__}")
    tokens = list(sentence)
    for position, token in enumerate(tokens):
        if not isinstance(token, str):
            raise TypeError(
                f"token {position} is {type(token).__name__}, not a string: pass "
                "one sentence at a time, as a list of its words without their tags"
            )
    return tokens
