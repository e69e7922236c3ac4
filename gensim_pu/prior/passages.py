"""Choosing the few short passages of a text in which an encoder reads its words."""

from collections.abc import Iterator
from itertools import chain

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from gensim_pu.corpus.encoded import END, EncodedText

USES = 4
REACH = 4


def choose_passages(
    text: EncodedText,
    words: list[str],
    wanted: np.ndarray,
    costs: np.ndarray,
    overhead: int,
    budget: int,
) -> np.ndarray:
    """Passages (n, 2 * REACH + 1) that show each `wanted` word in up to `USES` of its uses.

    A passage holds places in `words`, which go by falling count, and `END` beyond its sentence.
    Other tokens are left out, so that nothing of them reaches a saved model. A passage costs
    `overhead` plus its words' `costs`, and all of them together cost at most `budget`.

    Every word gets a first use before any gets a second. Rare words choose first, since their
    passages show the common words anyway.
    """
    passages, places = _candidates(text, words, wanted)
    prices = overhead + np.append(costs, 0)[passages].sum(axis=2)
    n_shown = np.zeros(len(words), np.int64)
    shown: set[int] = set()
    chosen = np.zeros(places.shape, bool)
    for n_needed in range(1, USES + 1):
        for at in reversed(range(len(wanted))):
            if n_shown[wanted[at]] >= n_needed:
                continue
            # Each word starts at another use, so that no part of the text is favoured.
            uses = [(at + step) % USES for step in range(USES)]
            unread = [use for use in uses if places[at, use] >= 0 and places[at, use] not in shown]
            if not unread or prices[at, unread[0]] > budget:
                continue
            use = unread[0]
            chosen[at, use] = True
            budget -= prices[at, use]
            for place, word in enumerate(passages[at, use].tolist(), places[at, use] - REACH):
                if word != END and place not in shown:
                    shown.add(place)
                    n_shown[word] += 1
    return passages[chosen]


def _candidates(
    text: EncodedText, words: list[str], wanted: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The passages around each wanted word's evenly spaced uses, and their places, or -1."""
    index = {word: at for at, word in enumerate(words)}
    # The last entry is for END, and a token outside `words` gets a number past them.
    numbers = np.array([*(index.get(word, len(words)) for word in text.words), END], np.int32)
    counts = np.zeros(len(words) + 1, np.int64)
    counts[numbers[:-1]] = text.counts
    # How many of the word's uses are still to pass before each chosen one.
    ahead = (2 * np.arange(USES) + 1) * counts[wanted, None] // (2 * USES)
    passages = np.full((len(wanted), USES, 2 * REACH + 1), END, np.int32)
    places = np.full(ahead.shape, -1, np.int64)
    start = 0
    for windows in _windows(text, numbers, len(words)):
        order = np.argsort(windows[:, REACH], kind="stable")
        first, last = np.searchsorted(windows[order, REACH], [wanted, wanted + 1])[:, :, None]
        is_here = (ahead >= 0) & (ahead < last - first)
        found = order[(first + ahead)[is_here]]
        passages[is_here], places[is_here] = windows[found], start + found
        ahead -= last - first
        start += len(windows)
    for outwards in (passages[:, :, REACH:], passages[:, :, REACH::-1]):
        outwards[np.logical_or.accumulate(outwards == END, axis=2)] = END
    return passages, places


def _windows(text: EncodedText, numbers: np.ndarray, n_words: int) -> Iterator[np.ndarray]:
    """Each token's number among those around it, one chunk of the text at a time."""
    padding = np.full(REACH, END, np.int32)
    stream = padding
    for chunk in chain(text.chunks(), [padding]):
        renumbered = numbers[chunk]
        stream = np.concatenate([stream[-2 * REACH :], renumbered[renumbered < n_words]])
        if len(stream) > 2 * REACH:
            yield sliding_window_view(stream, 2 * REACH + 1)
