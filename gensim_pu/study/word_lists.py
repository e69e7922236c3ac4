"""The word lists that a user types, and random lists that resemble them."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from gensim_pu._utils.linalg import normalised
from gensim_pu._utils.messages import argument, first_few, warn
from gensim_pu._utils.validation import check_int, check_number
from gensim_pu.analysis.inputs import as_words
from gensim_pu.study.corpus import StudyCorpus, Words

# Common words differ much in frequency, so a common word has fewer that can stand in for it.
_FEWEST_CANDIDATES = 30
_MOST_CANDIDATES = 500
# Each list may pick among this share of the candidates, or many lists would be the same.
_SHARE_OFFERED = 2 / 3
# Too small to outweigh a real difference in cosine.
_TIE_BREAK = 1e-3
# Any bound keeps infinity out. Only the weights' ratios count.
_HEAVIEST = 10**12

Seeds = Words | Mapping[str, float]


class WordList(NamedTuple):
    """The words found for the argument `name`, their rows of `wv`, and those not found."""

    name: str
    words: list[str]
    rows: np.ndarray
    missing: list[str]

    @property
    def label(self) -> str:
        """Short enough for a plot."""
        if len(self.words) > 1:
            return f"“{self.words[0]}” etc."
        return f"“{self.words[0]}”"


def find_words(corpus: StudyCorpus, name: str, words: Words) -> WordList:
    found, missing = corpus.lookup.find_all(as_words(name, words))
    if not found:
        raise corpus.lookup.unknown(missing[0])
    listed = WordList(name, found, np.array([corpus.wv.key_to_index[w] for w in found]), missing)
    if missing:
        warn(missing_note(listed) + corpus.lookup.split_note(missing))
    return listed


def find_weighted(corpus: StudyCorpus, name: str, words: Seeds) -> tuple[WordList, np.ndarray]:
    """The words that count, and their weights, which are 1 unless `words` is a mapping."""
    if not isinstance(words, Mapping):
        listed = find_words(corpus, name, words)
        return listed, np.ones(len(listed.rows))
    weights: dict[str, float] = {}
    for word in as_words(name, list(words)):
        weight = check_number(f"the weight of {word!r}", words[word], -_HEAVIEST, _HEAVIEST)
        for key in corpus.lookup.find_all([word])[0]:
            if weights.setdefault(key, weight) != weight:
                raise ValueError(f"{name} gives {key!r} two different weights; give it one")
    if not any(words.values()):
        raise ValueError(f"every weight in {name} is 0, so there is nothing to score")
    listed = find_words(corpus, name, [word for word, weight in words.items() if weight != 0])
    return listed, np.array([weights[key] for key in listed.words])


def count_anchors(anchors: Words | None, topn: int | None, default: int) -> int:
    """How many anchors to pick from the data, if none are named."""
    if topn is None:
        return default
    if anchors is not None:
        raise ValueError(
            f"{argument('topn')} is the number of anchors to pick, so it cannot be given with "
            + argument("anchors")
        )
    return check_int("topn", topn, 1)


def anchor_directions(corpus: StudyCorpus, anchors: Words) -> tuple[list[str], np.ndarray]:
    """The anchors, and their vectors of length 1. A wildcard stands for its words' mean."""
    names = as_words("anchors", anchors)
    sums = [corpus.normed[find_words(corpus, "anchors", name).rows].sum(axis=0) for name in names]
    return names, normalised(np.array(sums))


def missing_note(*lists: WordList) -> str:
    return " ".join(
        f"Left out of {each.name}, as not in the vocabulary: "
        f"{first_few(each.missing, len(each.missing))}."
        for each in lists
        if each.missing
    )


def check_apart(first: WordList, second: WordList) -> None:
    shared = [word for word in first.words if word in second.words]
    if shared:
        raise ValueError(
            f"{first.name} and {second.name} both hold {first_few(shared)}; put each word in one "
            "of the two lists"
        )


def matched_lists(
    rows: np.ndarray, normed: np.ndarray, counts: np.ndarray, n_lists: int, seed: int
) -> np.ndarray:
    """Lists of other words, (n_lists, len(rows)), as frequent as `rows` and about as related.

    Related words rise and fall together, which scattered words do not. So each word is picked,
    among some of like frequency, to be as close to its list so far as the true word is to its own.
    `normed` (n_words, size) and `counts` (n_words,) are of the whole vocabulary.
    """
    others = np.setdiff1d(np.flatnonzero(counts), rows)
    if len(others) < 2 * len(rows):
        raise ValueError(
            f"{len(rows):,} seeds leave only {len(others):,} other words for the random lists to "
            "compare them with; give fewer seeds, or more text"
        )
    random = np.random.default_rng(seed)
    lists = np.empty((n_lists, len(rows)), np.int64)
    is_taken = np.zeros((n_lists, len(others)), bool)
    true_sum = np.zeros_like(normed[0])
    sums = np.zeros((n_lists, normed.shape[1]), normed.dtype)
    # The jitter spreads the candidates over all the words that have one count.
    levels = np.log(counts[others] + random.random(len(others)))
    # Two sums of fewer than len(rows) cosines differ by less than this.
    worst_misfit = 2 * len(rows)
    for at in np.argsort(-counts[rows], kind="stable"):
        level = np.log(counts[rows[at]] + 0.5)
        n = np.clip(np.count_nonzero(levels > level), _FEWEST_CANDIDATES, _MOST_CANDIDATES)
        near = np.argsort(abs(levels - level))[:n]
        misfit = abs(sums @ normed[others[near]].T - true_sum @ normed[rows[at]])
        draws = random.random(misfit.shape, np.float32)
        misfit += _TIE_BREAK * draws
        # A word that is not offered comes after all that are, and one that the list has comes last.
        misfit[draws > _SHARE_OFFERED] += worst_misfit
        misfit[is_taken[:, near]] += 2 * worst_misfit
        picked = near[misfit.argmin(axis=1)]
        is_taken[np.arange(n_lists), picked] = True
        lists[:, at] = others[picked]
        true_sum += normed[rows[at]]
        sums += normed[others[picked]]
    return lists
