"""Do the vectors alone let a tagger learn from few sentences?"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from gensim_pu._utils.linalg import ridge_regression
from gensim_pu._utils.messages import warn
from gensim_pu._utils.threads import serial_blas, spans
from gensim_pu.evaluation.outcomes import Accuracy, Floats, Mask
from gensim_pu.evaluation.results import ItemResults, ScoringRules
from gensim_pu.evaluation.testsets import TaggedSentences
from gensim_pu.evaluation.vector_index import VectorIndex
from gensim_pu.text import WordLookup
from gensim_pu.vectors.tokens import token_features

RIDGE = 3
NEEDS_DENSE = "tagging needs dense vectors: use SVDModel in place of PPMIModel"
_SENTENCES_AT_ONCE = 256

Sentences = Sequence[tuple[tuple[str, str], ...]]


def tagging_results(
    indexes: Sequence[VectorIndex], tagged: TaggedSentences, rules: ScoringRules
) -> Iterator[ItemResults]:
    """Each model with the same draws, on the same tokens."""
    samples, held_out = _draws(tagged, rules)
    sentence_of = np.repeat(np.arange(len(tagged)), [len(sentence) for sentence in tagged.items])
    counted = held_out[sentence_of]  # (n_tokens, draws)
    scored = counted.any(axis=1)
    for index in indexes:
        outcomes, known = None, np.zeros(len(sentence_of), dtype=bool)
        if index.is_sparse:
            warn(f"{tagged.name} gets no score for sparse vectors, since {NEEDS_DENSE}")
        else:
            right, known = _tag(index, samples, tagged.items)
        if known.any():
            shares = (right & counted)[scored].sum(axis=1) / counted[scored].sum(axis=1)
            outcomes = Accuracy(shares, sentence_of[scored])
        yield ItemResults(outcomes, known)


def _draws(tagged: TaggedSentences, rules: ScoringRules) -> tuple[list[Sentences], Mask]:
    """What each tagger learns from, and which test sentences count for it, (n_sentences, draws)."""
    pool, most = tagged.training, len(tagged.training)
    if not tagged.training:
        pool, most = tagged.items, len(tagged.items) // 2
    if not most or len(set(_tags(pool))) < 2:
        raise ValueError(
            f"{tagged.name} is too little for a tagger, which needs two tags, one sentence to "
            "learn from and one to be scored on. Put a blank line after each sentence"
        )
    random = np.random.default_rng(rules.seed)
    samples: list[Sentences] = []
    held_out = np.ones((len(tagged), rules.draws), dtype=bool)
    for draw in range(rules.draws):
        drawn = random.choice(len(pool), min(rules.n_sentences, most), replace=False)
        samples.append([pool[at] for at in drawn])
        if not tagged.training:  # No tagger is scored on a sentence that it learned from.
            held_out[drawn, draw] = False
    return samples, held_out


def _tag(index: VectorIndex, samples: list[Sentences], test: Sentences) -> tuple[Mask, Mask]:
    """For each test token, which samples' taggers get it right, and whether it has a vector."""
    # Tokens are found as `embed_tokens` finds them, so "Bill" and "bill" may have two vectors.
    lookup = WordLookup(index.wv.key_to_index, index.processor)

    def features(sentences: Sentences) -> Floats:
        words = ([word for word, _ in sentence] for sentence in sentences)
        rows = np.vstack([token_features(index.wv, tokens, 1, lookup) for tokens in words])
        if not np.isfinite(rows).all():
            raise ValueError("some vectors are not finite: train the model again")
        return np.column_stack([rows, np.ones(len(rows))])  # The ones give an intercept.

    right, known = [], []
    with serial_blas:
        taggers = [_fit(features(sample), _tags(sample)) for sample in samples]
        for block in spans(len(test), _SENTENCES_AT_ONCE):
            rows, tags = features(test[block]), _tags(test[block])
            guesses = [names[(rows @ weights).argmax(axis=1)] for names, weights in taggers]
            right.append(np.transpose(guesses) == tags[:, None])
            _, own, _ = np.hsplit(rows[:, :-1], 3)
            known.append(own.any(axis=1))
    return np.concatenate(right), np.concatenate(known)


def _fit(rows: Floats, tags: NDArray[np.str_]) -> tuple[NDArray[np.str_], Floats]:
    """The distinct tags, and a column of weights for each."""
    names = np.unique(tags)
    wanted, weights = tags[:, None] == names, np.ones(len(rows))
    return names, ridge_regression(rows, wanted, weights, shrinkage=0, penalty=RIDGE)


def _tags(sentences: Sentences) -> NDArray[np.str_]:
    return np.array([tag for sentence in sentences for _, tag in sentence])
