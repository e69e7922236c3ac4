"""Matching tokens with the words of a text, where some were dropped, respelled or lemmatised."""

from collections.abc import Callable, Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from math import ceil

import numpy as np
import regex

from gensim_pu.text.pretokenized import TokenizedText
from gensim_pu.text.spelling import APOSTROPHE_LETTERS, bare_letters

# A run of letters, or one letter of a script without spaces. A token may be several of these.
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\u30fc\p{Line_Break=Complex_Context}]"
_LETTER = rf"[[\p{{L}}\p{{N}}]--{_UNSPACED}--[{APOSTROPHE_LETTERS}]]"
_PIECE = regex.compile(
    rf"{_LETTER}[{_LETTER}\p{{M}}\p{{Cf}}--\u200b]*+|[{_UNSPACED}&&\p{{L}}]\p{{M}}*+", regex.V1
)
_WINDOW, _WIDEST_WINDOW = 48, 768
_LONGEST_GAP_OF_LEMMAS = 5


def match_words(text: str, tokens: list[str], bare: Callable[[str], str]) -> np.ndarray:
    """As `token_spans`, but without the signs at the tokens' ends."""
    matches = list(_PIECE.finditer(text))
    written = [bare(match[0]) for match in matches]
    pieces = list(map(_pieces, tokens))
    wanted = [piece for token in pieces for piece in token]
    has_every_word = isinstance(text, TokenizedText)
    partners = np.array([*_partners(wanted, written, has_every_word), len(written)])
    spans = np.array([*(match.span() for match in matches), (len(text), len(text))])

    sizes = np.array(list(map(len, pieces)), int)
    firsts = sizes.cumsum() - sizes
    lasts = np.maximum(sizes.cumsum() - 1, firsts)
    known = np.flatnonzero(partners >= 0)
    n_known = np.searchsorted(known, lasts, side="right") - np.searchsorted(known, firsts)
    guesses = np.interp(np.arange(len(partners)), [-1, *known], [-1, *partners[known]])
    places = guesses.round().clip(0).astype(int)
    starts = spans[places[firsts], 0]
    stops = np.where(sizes > 0, spans[places[lasts], 1], starts)
    return np.column_stack([starts, stops, (sizes > 0) & (n_known == sizes)])


@lru_cache(2**16)
def _pieces(token: str) -> list[str]:
    return [bare_letters(piece) for piece in _PIECE.findall(token)]


def _partners(wanted: list[str], written: list[str], has_every_word: bool) -> list[int]:
    """For each of `wanted`, its place in `written`, or -1."""
    rest = iter(enumerate(written))
    kept = [next((at for at, word in rest if word == token), -1) for token in wanted]
    if -1 not in kept:  # Words were only dropped.
        return kept
    partners, even_gaps = [-1] * len(wanted), []
    i = j = 0
    for next_i, next_j, size in [*_equal_runs(wanted, written), (len(wanted), len(written), 0)]:
        partners[next_i : next_i + size] = range(next_j, next_j + size)
        if 0 < next_i - i == next_j - j <= _LONGEST_GAP_OF_LEMMAS:
            even_gaps.append((slice(i, next_i), range(j, next_j)))
        if i < next_i and max(next_i - i, next_j - j) <= _WIDEST_WINDOW:
            # A stem is placed if a search from either end of the gap finds the same word.
            stems, places = wanted[i:next_i], range(j, next_j)
            forward = _by_stem(stems, written, places)
            backward = _by_stem(stems[::-1], written, places[::-1])[::-1]
            partners[i:next_i] = [
                a if a == b else -1 for a, b in zip(forward, backward, strict=True)
            ]
        i, j = next_i + size, next_j + size
    # A treebank has one lemma for each word, so "was" is "be" if its neighbours are in place.
    # Tokens that are mostly unlike the words are tags, which punctuation has too.
    if has_every_word and 2 * partners.count(-1) <= len(partners):
        for gap, places in even_gaps:
            if all(old in (-1, new) for old, new in zip(partners[gap], places, strict=True)):
                partners[gap] = places
    return partners


def _by_stem(tokens: list[str], written: list[str], places: range) -> list[int]:
    """For each token in turn, the next of `places` whose word has its stem, or -1."""
    found = []
    for token in tokens:
        found.append(next((at for at in places if _share_stem(token, written[at])), -1))
        if found[-1] >= 0:
            places = places[places.index(found[-1]) + 1 :]
    return found


def _share_stem(token: str, word: str) -> bool:
    least = max(3, len(token) - 2, (len(word) + 1) // 2)
    return len(token) >= least and word.startswith(token[:least])


def _equal_runs(a: list[str], b: list[str]) -> Iterator[tuple[int, int, int]]:
    """As difflib's matching blocks, but in windows, since its time grows with the square."""
    i = j = 0
    window = _WINDOW
    while i < len(a) and j < len(b):
        size, most = 0, min(len(a) - i, len(b) - j)
        while size < most and a[i + size] == b[j + size]:
            size += 1
        if size:
            yield i, j, size
            i, j = i + size, j + size
            continue
        # Dropped words make the rest of `b` longer, and its window with it.
        reach = window * min(8, ceil((len(b) - j) / (len(a) - i)))
        matcher = SequenceMatcher(None, a[i : i + window], b[j : j + reach], autojunk=False)
        runs = matcher.get_matching_blocks()[:-1]
        if i + window < len(a) or j + reach < len(b):
            # Near a window's end, a word's true partner may lie outside it.
            runs = [run for run in runs if run.a < window // 2 and run.b < reach * 3 // 4]
            if not runs and window < _WIDEST_WINDOW:
                window *= 4
                continue
        yield from ((i + run.a, j + run.b, run.size) for run in runs)
        if runs:
            i, j, window = i + runs[-1].a + runs[-1].size, j + runs[-1].b + runs[-1].size, _WINDOW
        else:
            i, j = i + window // 2, j + window * (len(b) - j) // (2 * (len(a) - i))
