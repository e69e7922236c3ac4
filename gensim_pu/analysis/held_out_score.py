"""A score without labels: do the vectors tell which word stood in a context they never saw?"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from gensim.models import KeyedVectors
from scipy.sparse import csr_array
from scipy.stats import t as student

from gensim_pu._utils.threads import serial_blas, spans
from gensim_pu.analysis.geometry import unit_vectors
from gensim_pu.analysis.partition import RUN_TOKENS, Documents
from gensim_pu.analysis.repeated_passages import repeated
from gensim_pu.analysis.token_streams import content_weights, shuffled_within_sentences, windows
from gensim_pu.settings import Settings

CHANCE = 0.5
# With fewer questions, a score's standard error may be over 0.05.
MIN_QUESTIONS = 100
# Smaller gains, however significant, do not carry over to similarity test sets.
LEAST_GAIN = 0.01
_HELD_OUT_SHARE = 0.1
# It is the same for every model, so that their scores can be compared.
_WINDOW = 5
# A few function words would otherwise make up half of the questions.
_QUESTIONS_PER_WORD = 30
# So many words that are next to each other in frequency are each other's decoys.
_WORDS_PER_GROUP = 32
# Fewer held-out documents give no usable interval.
_FEWEST_DOCUMENTS = 5


class HeldOutScore(NamedTuple):
    """How well one model's vectors tell which word stood in held-out text.

    For a held-out token, the unit vectors of the five words on each side are averaged, with little
    weight on frequent words. The score is how often the true word is closer to that average than a
    decoy of nearly the same frequency. It sees topic and not word order, and compares models of one
    corpus only.

    Attributes
    ----------
    model : {"PU", "SVD", "Word2Vec", "chance"}
        The model that was scored.
    score : float
        The share of comparisons that the true word wins. Guessing gives 0.5.
    low : float
        The lower end of the score's 95% interval, with documents as the independent units.
    high : float
        The upper end of that interval.
    mean_cosine : float or None
        The mean cosine between the model's words, which is near 1 if its vectors have collapsed.
        None for "chance".
    """

    model: str
    score: float
    low: float
    high: float
    mean_cosine: float | None


@dataclass(frozen=True, eq=False)
class HeldOutQuestions:
    """Questions, one for each held-out token, sorted by the row of the word that answers them.

    `answers` (n_questions,) has those rows. `contexts` (n_questions, n_words) weighs the words near
    each token, and `documents` (n_questions,) numbers the document that it is in. `coverage` is the
    share of all held-out tokens that are among `words`.
    """

    words: list[str]
    answers: np.ndarray
    contexts: csr_array
    documents: np.ndarray
    coverage: float

    def __len__(self) -> int:
        return len(self.answers)

    def scores(self, wv: KeyedVectors) -> np.ndarray:
        """For each question, the share of decoys that lie further from the context than its word.

        Decoys are the answers to other questions, of nearly the same frequency, so vectors that
        know only how frequent words are score `CHANCE`. So does a word that `wv` lacks.
        """
        unit = unit_vectors(wv, self.words)
        known = np.count_nonzero(unit, axis=1) > 0
        asked, starts, times = np.unique(self.answers, return_index=True, return_counts=True)
        scores = np.zeros(len(self))
        with serial_blas:
            for group in spans(len(asked), _WORDS_PER_GROUP):
                decoys = asked[group]
                rows = slice(starts[group.start], starts[group.start] + times[group].sum())
                answers, contexts = self.answers[rows, None], self.contexts[rows]
                closeness = (contexts @ unit) @ unit[decoys].T  # (n_questions, n_decoys)
                # A win is 1, a loss -1, and a tie or a missing word 0.
                wins = np.sign(closeness[answers == decoys][:, None] - closeness)
                wins *= known[answers] & known[decoys]
                # The answer was taken out of its context, so a decoy must not be in it either.
                is_fair = (answers != decoys) & (contexts[:, decoys].toarray() == 0)
                weights = np.where(is_fair, times[group], 0)
                scores[rows] = (wins * weights).sum(axis=1) / weights.sum(axis=1).clip(1)
        return CHANCE + scores / 2

    def margin(self, values: np.ndarray) -> float:
        """Half the 95% interval of the mean of `values` (n_questions,).

        Questions from one document are not independent, so the standard error is the cluster-robust
        one (Liang and Zeger 1986), with the usual factor n / (n - 1) for n documents.
        """
        n = len(np.unique(self.documents))
        if n < 2:
            return 1.0
        totals = np.bincount(self.documents, values - values.mean())
        error = np.sqrt((totals**2).sum() * n / (n - 1)) / len(values)
        return float(student.ppf(0.975, n - 1) * error)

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
    share = max(_HELD_OUT_SHARE, min(0.2, _FEWEST_DOCUMENTS / len(sizes)))
    fewest_tokens = min(n_tokens / 20, 2 * RUN_TOKENS)
    n_held = max(int(share * len(sizes)), np.searchsorted(sizes[order].cumsum(), fewest_tokens) + 1)
    # Two documents at least are left to train on.
    return np.isin(np.arange(len(sizes)), order[: min(n_held, len(sizes) - 2)])


def make_questions(
    documents: Documents, held: np.ndarray, settings: Settings, random: np.random.Generator
) -> HeldOutQuestions:
    """Questions from the `held` documents, for vectors that are fitted on the others."""
    text, training = documents.subset(held), documents.subset(~held)
    vocabulary = settings.vocabulary_of(training)
    ids = text.ids()
    # A passage that is in the training text too is skipped, unless too few others are left.
    if text.ordered:
        new = ~repeated(ids, before=training)
    else:
        ids, new = shuffled_within_sentences(ids, random), np.ones(len(ids), bool)
    rows = vocabulary.rows_of(text)[ids]
    if np.count_nonzero(new & (rows >= 0)) < MIN_QUESTIONS:
        new[:] = True
    # Ten runs of tokens or more stand in for the documents, unless there are enough of those.
    run_tokens = np.clip(len(ids) // (2 * _FEWEST_DOCUMENTS), 1, RUN_TOKENS)
    owners = np.arange(len(ids)) // run_tokens
    if held.sum() >= _FEWEST_DOCUMENTS:
        all_owners = documents.owners()[documents.text.ids() >= 0]
        owners[ids >= 0] = all_owners[held[all_owners]]

    # Each word is asked for at a few of its places, which are drawn at random.
    positions = random.permutation(np.flatnonzero(new & (rows >= 0)))
    positions = positions[np.argsort(rows[positions], kind="stable")]
    occurrence = np.arange(len(positions)) - np.searchsorted(rows[positions], rows[positions])
    positions = positions[occurrence < _QUESTIONS_PER_WORD]

    contexts = windows(rows, positions, _WINDOW, _WINDOW, content_weights(vocabulary.counts))
    with_context = np.flatnonzero(np.diff(contexts.indptr))
    positions = positions[with_context]
    coverage = int(np.count_nonzero(rows >= 0)) / text.n_tokens
    return HeldOutQuestions(
        vocabulary.words, rows[positions], contexts[with_context], owners[positions], coverage
    )
