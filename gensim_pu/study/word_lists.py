"""The word lists that a user types, and random lists that resemble them."""

from typing import Any, NamedTuple, NoReturn

import numpy as np

from gensim_pu._utils.messages import argument, first_few, warn
from gensim_pu.analysis.inputs import as_words
from gensim_pu.study.corpus import StudyCorpus
from gensim_pu.text import UnknownWordError

_FEWEST_CANDIDATES = 30
_MOST_CANDIDATES = 500


class WordList(NamedTuple):
    """The words found for the argument `name`, their rows of `wv`, and those not found."""

    name: str
    words: list[str]
    rows: np.ndarray
    missing: list[str]

    @property
    def label(self) -> str:
        """Short enough for a plot."""
        return f"“{self.words[0]}”" + " etc." * (len(self.words) > 1)


def find_words(corpus: StudyCorpus, name: str, words: Any) -> WordList:
    found, missing = corpus.lookup.find_all(as_words(name, words))
    if not found:
        refuse_word(corpus, missing[0])
    listed = WordList(name, found, np.array([corpus.wv.key_to_index[w] for w in found]), missing)
    if missing:
        warn(missing_note(listed))
    return listed


def refuse_word(corpus: StudyCorpus, word: str) -> NoReturn:
    """Says why a word has no vector, with near spellings."""
    if len(word.split()) == 1:
        corpus.lookup.require(word)
    raise UnknownWordError(
        f"{word!r} is not one word of the vocabulary. Give words one by one, or fit with "
        f"{argument('phrases', True)}, which gives common phrases a vector"
    )


def missing_note(*lists: WordList) -> str:
    return " ".join(
        f"Left out of {each.name}, as not in the vocabulary: "
        f"{first_few(each.missing, len(each.missing))}."
        for each in lists
        if each.missing
    )


def check_apart(first: WordList, second: WordList) -> None:
    if shared := [word for word in first.words if word in second.words]:
        raise ValueError(
            f"{first.name} and {second.name} both hold {first_few(shared)}; put each word in one "
            "of the two lists"
        )


def matched_lists(
    rows: np.ndarray, unit: np.ndarray, counts: np.ndarray, n_lists: int, seed: int
) -> np.ndarray:
    """Lists of other words, one a line, as frequent as `rows` and about as close to each other.

    Related words rise and fall together, which scattered words do not. So each word is picked,
    among some of like frequency, to be as close to its list so far as the true word is to its own.
    """
    others = np.setdiff1d(np.flatnonzero(counts), rows)
    if len(others) < 2 * len(rows):
        raise ValueError(
            f"{len(rows):,} seeds leave only {len(others):,} other words for the random lists to "
            "compare them with; give fewer seeds, or more text"
        )
    random, lines = np.random.default_rng(seed), np.arange(n_lists)
    lists = np.empty((n_lists, len(rows)), np.int64)
    is_taken = np.zeros((n_lists, len(others)), bool)
    true_sum, sums = np.zeros_like(unit[0]), np.zeros((n_lists, unit.shape[1]), unit.dtype)
    # The jitter spreads the candidates over all the words that have one count.
    levels = np.log(counts[others] + random.random(len(others)))
    for at in np.argsort(-counts[rows], kind="stable"):
        level = np.log(counts[rows[at]] + 0.5)
        # Common words differ much in frequency, so they get fewer candidates.
        n = np.clip(np.count_nonzero(levels > level), _FEWEST_CANDIDATES, _MOST_CANDIDATES)
        near = np.argsort(abs(levels - level))[:n]
        misfit = abs(sums @ unit[others[near]].T - true_sum @ unit[rows[at]])
        # Chance breaks ties and bars a third of the candidates, or many lists would be the same.
        luck = random.random(misfit.shape, np.float32)
        misfit += 1e-3 * luck + 2 * len(rows) * ((luck > 2 / 3) + 2 * is_taken[:, near])
        picked = near[misfit.argmin(axis=1)]
        is_taken[lines, picked], lists[:, at] = True, others[picked]
        true_sum += unit[rows[at]]
        sums += unit[others[picked]]
    return lists
