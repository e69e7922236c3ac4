"""Where each token stands in its document as written.

Most tokenisers only change case and marks, and drop what is not a letter. The bare letters of the
tokens are then those of the text, and counting them places every token. Other documents are
matched word by word, in `word_matching`.
"""

from collections.abc import Callable
from functools import lru_cache
from unicodedata import category

import numpy as np
import regex

from gensim_pu.corpus.word_matching import match_words
from gensim_pu.text.spelling import bare_letters, one_apostrophe

_MARKS = regex.compile(r"\p{M}+")
_letters_of = lru_cache(2**16)(bare_letters)


def token_spans(text: str, tokens: list[str], bare: Callable[[str], str]) -> np.ndarray:
    """Each token's start and stop in `text`, and whether it was found there, as (n_tokens, 3).

    A token that was not found gets roughly the place that it came from. `bare` gives the bare
    letters of some writing, as the tokeniser would spell it.
    """
    written, wanted = list(map(bare, text)), list(map(_letters_of, tokens))
    if "".join(written) == "".join(wanted):
        spans = _count_letters(text, written, wanted)
    else:
        spans = match_words(text, tokens, bare)
    _add_signs(spans, one_apostrophe(text), tokens)
    return spans.astype(np.int32)


def _count_letters(text: str, written: list[str], wanted: list[str]) -> np.ndarray:
    """`written` has the bare letters of each character, and `wanted` those of each token."""
    # The character of each bare letter, and then the text's end.
    places = np.repeat(np.arange(len(text) + 1), [*map(len, written), 1])
    sizes = np.array(list(map(len, wanted)))
    starts = places[sizes.cumsum() - sizes]
    stops = np.where(sizes > 0, places[sizes.cumsum() - 1] + 1, starts)
    # A token takes the marks on its last letter, though they are no bare letters.
    for marks in _MARKS.finditer(text):
        first, last = stops.searchsorted([marks.start(), marks.end()])
        stops[first:last] = marks.end()
    return np.column_stack([starts, stops, sizes > 0])


def _add_signs(spans: np.ndarray, text: str, tokens: list[str]) -> None:
    """Takes in the signs at a token's ends, as in l' or #tag, and finds tokens of signs."""
    for at, (before, after) in enumerate(map(_signs, tokens)):
        if not before and not after:
            continue
        start, stop, is_found = spans[at].tolist()
        free = 0
        if at > 0:
            free = spans[at - 1, 1]
        if after is None:
            start = text.find(before, free, start)
            if start >= 0:
                spans[at] = start, start + len(before), True
            else:
                spans[at] = free, free, False
        elif is_found:
            if text.endswith(before, free, start):
                spans[at, 0] -= len(before)
            if text.startswith(after, stop):
                spans[at, 1] += len(after)


@lru_cache(2**16)
def _signs(word: str) -> tuple[str, str | None]:
    """What stands before a word's first letter, and after its last, which is None without any."""
    word = one_apostrophe(word)
    if not bare_letters(word):
        return word, None
    letters = [at for at, char in enumerate(word) if category(char)[0] in "LNM"]
    return word[: letters[0]], word[letters[-1] + 1 :]
