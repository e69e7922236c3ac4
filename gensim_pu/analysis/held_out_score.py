"""A score without labels: do the vectors tell which word stood in a context they never saw?"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from gensim.models import KeyedVectors
from scipy.sparse import csr_array
from scipy.stats import t as student

from gensim_pu._utils.threads import serial_blas, spans
from gensim_pu.analysis.geometry import unit_vectors
from gensim_pu.analysis.partition import RUN_TOKENS, Documents
from gensim_pu.analysis.token_streams import (
    content_weights,
    repeated,
    shuffled_within_sentences,
    windows,
)
from gensim_pu.corpus import EncodedText, Vocabulary

CHANCE = 0.5
HELD_OUT_SHARE = 0.1
MIN_QUESTIONS = 100
# Smaller gains, however significant, do not carry over to similarity test sets.
LEAST_GAIN = 0.01
_WINDOW = 5
# A few function words would otherwise make up half of the questions.
_QUESTIONS_A_WORD = 30
_WORDS_A_GROUP = 32
_FEWEST_UNITS = 5


@dataclass(frozen=True, eq=False)
class HeldOutQuestions:
    """Questions, one for each held-out token, sorted by the row of the word that answers them."""

    words: list[str]
    answers: np.ndarray
    contexts: csr_array
    documents: np.ndarray

    def __len__(self) -> int:
        return len(self.answers)

    def scores(self, wv: KeyedVectors) -> np.ndarray:
        """For each question, the share of decoys that lie further from the context than its word.

        Decoys are the answers to other questions, of nearly the same frequency, so vectors that
        know only how frequent words are score `CHANCE`. So does a word that `wv` lacks.
        """
        unit = unit_vectors(wv, self.words)
        known = np.count_nonzero(unit, axis=1) > 0
        scores = []
        with serial_blas:
            for decoys, answers, contexts, weights in self._groups:
                closeness = (contexts @ unit) @ unit[decoys].T
                wins = np.sign(closeness[answers == decoys][:, None] - closeness)
                wins *= known[answers] & known[decoys]
                scores.append((wins * weights).sum(axis=1) / weights.sum(axis=1).clip(1))
        return CHANCE + np.concatenate([np.empty(0), *scores]) / 2

    @cached_property
    def _groups(self) -> list[tuple[np.ndarray, np.ndarray, csr_array, np.ndarray]]:
        """Words of like frequency, with their questions' answers, contexts and decoy weights."""
        asked, starts, times = np.unique(self.answers, return_index=True, return_counts=True)
        groups = []
        for group in spans(len(asked), _WORDS_A_GROUP):
            decoys = asked[group]
            questions = slice(starts[group.start], starts[group.start] + times[group].sum())
            answers, contexts = self.answers[questions, None], self.contexts[questions]
            # The answer was taken out of its context, so a decoy must not be in it either.
            fair = (answers != decoys) & (contexts[:, decoys].toarray() == 0)
            groups.append((decoys, answers, contexts, (times[group] * fair).astype(np.uint8)))
        return groups

    def margin(self, values: np.ndarray, level: float = 0.95) -> float:
        """Half the interval of the mean of one value a question. Documents vary independently."""
        totals = np.bincount(self.documents, values - values.mean())
        n = len(np.unique(self.documents))
        if n < 2:
            return 1.0
        error = np.sqrt((totals**2).sum() * n / (n - 1)) / len(values)
        return float(student.ppf((1 + level) / 2, n - 1) * error)

    def clear_gain(self, gains: np.ndarray) -> bool:
        """Whether a difference of scores is beyond the noise, and large enough to matter."""
        return bool(gains.mean() > max(self.margin(gains), LEAST_GAIN))


def held_out_mask(
    documents: Documents, random: np.random.Generator, among: np.ndarray | None = None
) -> np.ndarray:
    """A tenth of the documents, or up to a fifth of fewer than 50, since intervals need several.

    A document that is over half of the text is never held out. If the chosen documents are tiny,
    more are taken. `among` marks the documents to choose from.
    """
    sizes, n_tokens = documents.sizes(), documents.text.n_tokens
    order = random.permutation(len(documents))
    order = order[sizes[order] <= n_tokens / 2]
    if among is not None:
        order = order[among[order]]
    by_number = int(max(HELD_OUT_SHARE, min(0.2, _FEWEST_UNITS / len(sizes))) * len(sizes))
    by_tokens = np.searchsorted(np.cumsum(sizes[order]), min(n_tokens / 20, 2 * RUN_TOKENS)) + 1
    return np.isin(np.arange(len(sizes)), order[: min(max(by_number, by_tokens), len(sizes) - 2)])


def make_questions(
    documents: Documents,
    held: np.ndarray,
    training: EncodedText,
    vocabulary: Vocabulary,
    random: np.random.Generator,
) -> HeldOutQuestions:
    """Questions from the `held` documents, for vectors that are fitted on `training`."""
    text = documents.subset(held)
    ids = text.ids()
    # A passage that is in the training text too is skipped, unless too few others are left.
    new = ~repeated(ids, before=training)
    if not text.ordered:
        ids, new = shuffled_within_sentences(ids, random), np.ones(len(ids), bool)
    rows = vocabulary.rows_of(text)[ids]
    if np.count_nonzero(new & (rows >= 0)) < MIN_QUESTIONS:
        new[:] = True
    # A handful of documents gives no usable interval, so their runs are the units instead.
    owners = np.arange(len(ids)) // max(1, min(RUN_TOKENS, len(ids) // (2 * _FEWEST_UNITS)))
    if held.sum() >= _FEWEST_UNITS:
        all_owners = documents.owners()[documents.text.ids() >= 0]
        owners[ids >= 0] = all_owners[held[all_owners]]

    positions = random.permutation(np.flatnonzero(new & (rows >= 0)))
    positions = positions[np.argsort(rows[positions], kind="stable")]
    occurrence = np.arange(len(positions)) - np.searchsorted(rows[positions], rows[positions])
    positions = positions[occurrence < _QUESTIONS_A_WORD]

    contexts = windows(rows, positions, _WINDOW, _WINDOW, content_weights(vocabulary.counts))
    with_context = np.flatnonzero(np.diff(contexts.indptr))
    positions = positions[with_context]
    return HeldOutQuestions(
        vocabulary.words, rows[positions], contexts[with_context], owners[positions]
    )
