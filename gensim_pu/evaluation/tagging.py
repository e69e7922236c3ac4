"""Do the vectors alone let a tagger learn from few sentences?"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gensim_pu._utils.files import FilePath
from gensim_pu._utils.messages import warn
from gensim_pu._utils.threads import serial_blas, spans
from gensim_pu._utils.validation import check_int
from gensim_pu.evaluation.outcomes import Accuracy, Floats
from gensim_pu.evaluation.reading import as_kind
from gensim_pu.evaluation.results import ItemResults, Result, ScoringRules, require_score, summarise
from gensim_pu.evaluation.testsets import TaggedSentences
from gensim_pu.evaluation.vector_index import VectorIndex
from gensim_pu.text import WordLookup
from gensim_pu.vectors.tokens import token_features

N_SENTENCES, DRAWS, RIDGE = 100, 10, 3
_SENTENCES_AT_ONCE = 256
_NEEDS_DENSE = "tagging needs dense vectors: use SVDModel in place of PPMIModel"

Sentences = Sequence[tuple[tuple[str, str], ...]]
Indices = NDArray[np.int64]


def evaluate_tagging(
    wv: Any,
    test_set: FilePath | TaggedSentences,
    *,
    training: FilePath | TaggedSentences | None = None,
    n_sentences: int = N_SENTENCES,
    draws: int = DRAWS,
    encoding: str | None = None,
    seed: int = 1,
) -> Result:
    """Score the share of tokens that a simple tagger gets right from the vectors alone.

    The tagger is ridge regression, with a penalty of 3, on the rows of
    :meth:`~gensim_pu.PUModel.embed_tokens`: the vectors of a token and its two neighbours. It
    learns from a random draw of sentences, and the score is the mean over several draws.

    Every token is scored. A word is looked up as it is written, and then as the tokeniser spells
    it. An unseen word gets a vector from its spelling if the model has subwords, and otherwise
    zeros. The bootstrap draws whole sentences, and does not cover the luck of the training draws.

    Parameters
    ----------
    wv : KeyedVectors or model
        Dense vectors, or any model that has them as ``wv``. Pass a ``PUModel`` itself to have test
        words spelled by its tokeniser.
    test_set : str, path-like or TaggedSentences
        The sentences to score on, or their file.
    training : str, path-like or TaggedSentences, optional
        The sentences to draw from. The default is the test set's own ``training``. If it has none,
        each draw takes at most half of the test set, and its tagger is scored on the rest.
    n_sentences : int, default 100
        The greatest number of sentences in a draw.
    draws : int, default 10
        The number of draws to average over.
    encoding : str, optional
        The encoding of both files. The default is UTF-8.
    seed : int, default 1
        The seed of the draws, and of the bootstrap's resamples.

    Returns
    -------
    Result
        The accuracy with its 95% interval. Its items are tokens, and its coverage is the share of
        them that have a vector.

    Raises
    ------
    ValueError
        If no token has a vector, or there is only one tag or one sentence.
    TypeError
        If the vectors are sparse.

    Examples
    --------
    >>> from gensim.models import KeyedVectors
    >>> from gensim_pu.evaluation import TaggedSentences, evaluate_tagging
    >>> wv = KeyedVectors(2)
    >>> wv.add_vectors(["cats", "dogs", "run", "eat"], [[9, 0], [9, 1], [0, 9], [1, 9]])
    >>> seen = TaggedSentences([[("Cats", "NOUN"), ("run", "VERB")]])
    >>> unseen = TaggedSentences([[("Dogs", "NOUN"), ("eat", "VERB")]])
    >>> result = evaluate_tagging(wv, unseen, training=seen)
    >>> result.score, result.n_scored
    (1.0, 2)
    """
    rules = ScoringRules(seed=seed).checked()
    sizes = check_int("n_sentences", n_sentences, 1), check_int("draws", draws, 1)
    index = VectorIndex(wv)
    if index.is_sparse:
        raise TypeError(_NEEDS_DENSE)
    tagged = as_kind(test_set, TaggedSentences, encoding)
    if training is not None:
        tagged = replace(tagged, training=as_kind(training, TaggedSentences, encoding).items)
    (item_results,) = tagging_results([index], tagged, rules, *sizes)
    result = summarise(tagged.name, tagged.task, item_results, 0, seed)
    require_score(result, "one token")
    return result


def tagging_results(
    indexes: Sequence[VectorIndex],
    tagged: TaggedSentences,
    rules: ScoringRules,
    n_sentences: int = N_SENTENCES,
    draws: int = DRAWS,
) -> list[ItemResults]:
    """Each model with the same draws, on the same tokens."""
    pool = tagged.training or tagged.items
    size = min(n_sentences, len(pool) if tagged.training else len(pool) // 2)
    if not size or len(set(_tags(pool))) < 2:
        raise ValueError(
            f"{tagged.name} is too little for a tagger, which needs two tags, one sentence to "
            "learn from and one to be scored on. Put a blank line after each sentence"
        )
    random = np.random.default_rng(rules.seed)
    drawn = np.array([random.choice(len(pool), size, replace=False) for _ in range(draws)])
    # No tagger is scored on a sentence that it learned from.
    held_out = np.ones((len(tagged), draws), dtype=bool)
    if not tagged.training:
        held_out[drawn.T, np.arange(draws)] = False
    sentence_of = np.repeat(np.arange(len(tagged)), [len(sentence) for sentence in tagged.items])
    counted = held_out[sentence_of]
    scored = counted.any(axis=1)
    results = []
    for index in indexes:
        outcomes, known = None, np.zeros(len(sentence_of), dtype=bool)
        if index.is_sparse:
            warn(f"{tagged.name} gets no score for sparse vectors, since {_NEEDS_DENSE}")
        else:
            right, known = _tag(index, [[pool[at] for at in draw] for draw in drawn], tagged.items)
        if known.any():
            shares = (right & counted)[scored].sum(axis=1) / counted[scored].sum(axis=1)
            outcomes = Accuracy(shares, sentence_of[scored])
        results.append(ItemResults(outcomes, known))
    return results


def _tag(
    index: VectorIndex, samples: list[Sentences], test: Sentences
) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """For each test token, which samples' taggers get it right, and whether it has a vector."""
    features = _features_by(index)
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


def _features_by(index: VectorIndex) -> Callable[[Sentences], Floats]:
    lookup = WordLookup(index.wv.key_to_index, index.processor)

    def features(sentences: Sentences) -> Floats:
        words = ([word for word, _ in sentence] for sentence in sentences)
        rows = np.vstack([token_features(index.wv, tokens, 1, lookup) for tokens in words])
        if not np.isfinite(rows).all():
            raise ValueError("some vectors are not finite: train the model again")
        return np.column_stack([rows, np.ones(len(rows))])  # The ones give an intercept.

    return features


def _fit(rows: Floats, tags: NDArray[np.str_]) -> tuple[NDArray[np.str_], Floats]:
    """The distinct tags, and a column of weights for each."""
    names = np.unique(tags)
    gram = rows.T @ rows
    gram[np.diag_indices_from(gram)] += RIDGE
    return names, np.linalg.solve(gram, rows.T @ (tags[:, None] == names))


def _tags(sentences: Sentences) -> NDArray[np.str_]:
    return np.array([tag for sentence in sentences for _, tag in sentence])
