"""Finds passages that occurred earlier, by the hashes of runs of tokens."""

import numpy as np

from gensim_pu._utils.threads import spans
from gensim_pu.corpus import END, EncodedText

# So many tokens seldom recur by chance.
PASSAGE_TOKENS = 10
_IDS_AT_ONCE = 2**15  # Their hashes stay in the processor's cache.
_FILTER_BITS = 22  # The filter takes 4 MB.
_NOWHERE = np.iinfo(np.int64).max
_MIXER = np.uint64(0x9E3779B97F4A7C15)  # 2**64 over the golden ratio, as in Fibonacci hashing.


def repeated(ids: np.ndarray, before: EncodedText | None = None) -> np.ndarray:
    """Marks the tokens of each run of `PASSAGE_TOKENS` tokens that came earlier, or in `before`."""
    hashes = run_hashes(ids[ids != END])
    again = np.ones(len(hashes), bool)
    runs, firsts = np.unique(hashes, return_index=True)
    again[firsts] = False
    if before is not None:
        again[firsts] = first_places(before, runs) != _NOWHERE
    return tokens_of_runs(ids, again)


def first_places(text: EncodedText, runs: np.ndarray) -> np.ndarray:
    """Where in the text's stream each of these sorted hashes first occurs, or `_NOWHERE`."""
    first = np.full(len(runs), _NOWHERE)
    # A table of the hashes' high bits spares most of the text the search.
    shift = np.uint64(64 - _FILTER_BITS)
    maybe_wanted = np.zeros(2**_FILTER_BITS, bool)
    maybe_wanted[runs >> shift] = True
    tokens, places, offset = np.empty(0, np.int32), np.empty(0, np.int64), 0
    for ids in (chunk[s] for chunk in text.chunks() for s in spans(len(chunk), _IDS_AT_ONCE)):
        # A run may start in the last tokens of the previous block.
        tokens = np.append(tokens[1 - PASSAGE_TOKENS :], ids[ids != END])
        places = np.append(places[1 - PASSAGE_TOKENS :], np.flatnonzero(ids != END) + offset)
        offset += len(ids)
        hashes = run_hashes(tokens)
        near = np.flatnonzero(maybe_wanted[hashes >> shift])
        rows = np.searchsorted(runs, hashes[near]).clip(max=len(runs) - 1)
        found = runs[rows] == hashes[near]
        np.minimum.at(first, rows[found], places[near[found]])
    return first


def run_hashes(tokens: np.ndarray) -> np.ndarray:
    """A hash of the `PASSAGE_TOKENS` tokens that start at each place."""
    tokens = tokens.astype(np.uint64)
    hashes = np.zeros(max(len(tokens) - PASSAGE_TOKENS + 1, 0), np.uint64)
    for offset in range(PASSAGE_TOKENS):
        hashes = (hashes ^ (hashes >> np.uint64(29)) ^ tokens[offset:][: len(hashes)]) * _MIXER
    return hashes


def tokens_of_runs(ids: np.ndarray, chosen: np.ndarray) -> np.ndarray:
    """Marks the tokens of some runs, given a mask over the runs of `run_hashes`."""
    marks = np.zeros(len(ids), bool)
    if len(chosen):
        marks[ids != END] = np.convolve(chosen, np.ones(PASSAGE_TOKENS, np.int8)) > 0
    return marks


def repeated_bags(ids: np.ndarray) -> np.ndarray:
    """Marks the tokens of every bag of `PASSAGE_TOKENS` tokens or more that occurred earlier."""
    stops = np.flatnonzero(ids == END) + 1
    lengths = np.diff(stops, prepend=0)
    # A sum of the tokens' hashes is the same in any order.
    mixed = (ids + 2).astype(np.uint64) * _MIXER
    hashes = np.add.reduceat((mixed ^ (mixed >> np.uint64(29))) * _MIXER, stops - lengths)
    again = lengths > PASSAGE_TOKENS
    again[np.unique(hashes, return_index=True)[1]] = False
    return np.repeat(again, lengths) & (ids != END)
