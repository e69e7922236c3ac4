"""`evaluate`, and its five forms that take one test set and give more detail."""

from dataclasses import replace
from typing import Any

from gensim_pu._utils.files import FilePath
from gensim_pu._utils.table import Table
from gensim_pu.evaluation.analogy import AnalogyResult, with_sections
from gensim_pu.evaluation.categories import CategoryResult, purity
from gensim_pu.evaluation.results import COLUMNS, Result, ScoringRules
from gensim_pu.evaluation.scoring import score_alone, score_models, unscored_note, with_score
from gensim_pu.evaluation.tagging import NEEDS_DENSE
from gensim_pu.evaluation.testset_files import TestSets, as_kind, as_test_sets
from gensim_pu.evaluation.testsets import (
    Analogies,
    Categories,
    Relatives,
    TaggedSentences,
    WordPairs,
)
from gensim_pu.evaluation.vector_index import VectorIndex


def evaluate(
    wv: Any,
    test_sets: TestSets,
    *,
    method: str = "3CosAdd",
    unknown: str = "skip",
    restrict_vocab: int | None = None,
    case_insensitive: bool = True,
    encoding: str | None = None,
    seed: int = 1,
) -> Table[Result]:
    """Score one set of vectors on test sets of any kind.

    A word is known if it is in the vocabulary, as written or as the tokeniser reads it, so "New
    York" finds ``new_york``. Vectors that a model makes from the spelling of other words are not
    used. Tagging differs: whatever ``unknown`` and ``case_insensitive`` say, it scores every token
    by the rules of :func:`~gensim_pu.evaluation.evaluate_tagging`.

    Parameters
    ----------
    wv : KeyedVectors, SparseVectors or model
        The vectors, or any model that has them as ``wv``. Pass a ``PUModel`` itself to have test
        words read by its tokeniser.
    test_sets : path, test set, list or dict
        A file, a folder of files, a test set such as :class:`~gensim_pu.evaluation.WordPairs`, or a
        list of these. A dictionary gives each file or test set a name. Files are read by
        :func:`~gensim_pu.evaluation.read_test_set`, which must be told the kind of a file of
        relatives or tagged sentences.
    method : {"3CosAdd", "3CosMul"}, default "3CosAdd"
        How analogies are answered, as in :func:`~gensim_pu.evaluation.evaluate_analogies`.
    unknown : {"skip", "wrong"}, default "skip"
        What to do with an item that has an unknown word. "wrong" scores every item, as Jiang et al.
        (2018) do: such a question is wrong, and such a pair has a cosine of 0.
    restrict_vocab : int, optional
        For analogies only, use just this many of the most frequent words.
    case_insensitive : bool, default True
        Whether to ignore case. A word then stands for its most frequent spelling.
    encoding : str, optional
        The encoding of a test set's file. The default is UTF-8.
    seed : int, default 1
        The seed of the bootstrap's resamples, the odd-word-out questions and the tagger's draws.

    Returns
    -------
    Table of Result
        One row for each test set. Where too few items are covered, the score is None.

    Examples
    --------
    >>> from gensim.models import KeyedVectors
    >>> from gensim_pu.evaluation import Analogies, WordPairs, evaluate
    >>> wv = KeyedVectors(2)
    >>> wv.add_vectors(["cat", "dog", "cow", "car"], [[1, 0], [4, 1], [1, 1], [0, 1]])
    >>> pairs = WordPairs([("cat", "dog", 9), ("cat", "cow", 6), ("cat", "car", 1)], "pets")
    >>> questions = Analogies([("boy", "girl", "king", "queen")], "family")
    >>> [(row.test_set, row.coverage) for row in evaluate(wv, [pairs, questions])]
    [('pets', 1.0), ('family', 0.0)]
    """
    rules = ScoringRules(unknown, method, restrict_vocab, seed)
    index = VectorIndex(wv, case_insensitive)
    results = [score_alone(index, each, rules) for each in as_test_sets(test_sets, encoding)]
    return Table(results, columns=COLUMNS, note=unscored_note(results))


def evaluate_similarity(
    wv: Any,
    test_set: FilePath | WordPairs,
    *,
    unknown: str = "skip",
    case_insensitive: bool = True,
    encoding: str | None = None,
    seed: int = 1,
) -> Result:
    """Score how well cosines rank word pairs as people do, by Spearman's correlation.

    A word paired with itself is left out, and counted in ``n_dropped``.
    :func:`~gensim_pu.evaluation.evaluate` says which words count as known.

    Parameters
    ----------
    wv : KeyedVectors, SparseVectors or model
        The vectors, or any model that has them as ``wv``. Pass a ``PUModel`` itself to have test
        words read by its tokeniser.
    test_set : str, path-like or WordPairs
        The pairs with people's scores, or their file.
    unknown : {"skip", "wrong"}, default "skip"
        Whether a pair with an unknown word is left out, or given a cosine of 0.
    case_insensitive, encoding, seed
        As in :func:`~gensim_pu.evaluation.evaluate`.

    Returns
    -------
    Result
        The correlation, with its 95% interval and the coverage.

    Raises
    ------
    ValueError
        If the vectors cover fewer than three pairs, or the scored pairs are all rated the same.

    Examples
    --------
    >>> from gensim.models import KeyedVectors
    >>> from gensim_pu.evaluation import WordPairs, evaluate_similarity
    >>> wv = KeyedVectors(2)
    >>> wv.add_vectors(["cat", "dog", "cow", "car"], [[1, 0], [4, 1], [1, 1], [0, 1]])
    >>> pairs = WordPairs([("cat", "dog", 9), ("cat", "cow", 6), ("cat", "car", 1)], "pets")
    >>> round(evaluate_similarity(wv, pairs).score, 3)
    1.0
    """
    index, pairs = VectorIndex(wv, case_insensitive), as_kind(test_set, WordPairs, encoding)
    return with_score(score_alone(index, pairs, ScoringRules(unknown, seed=seed)))


def evaluate_analogies(
    wv: Any,
    test_set: FilePath | Analogies,
    *,
    method: str = "3CosAdd",
    unknown: str = "skip",
    restrict_vocab: int | None = None,
    case_insensitive: bool = True,
    encoding: str | None = None,
    seed: int = 1,
) -> AnalogyResult:
    """Score the share of analogies, "a is to b as c is to d", whose d the vectors find.

    The three given words are never candidates, so a question whose answer is one of them is left
    out, and counted in ``n_dropped``. Questions that ask for the same pair c, d are not
    independent, so the bootstrap draws them as one unit. :func:`~gensim_pu.evaluation.evaluate`
    says which words count as known.

    Parameters
    ----------
    wv : KeyedVectors, SparseVectors or model
        The vectors, or any model that has them as ``wv``. Pass a ``PUModel`` itself to have test
        words read by its tokeniser.
    test_set : str, path-like or Analogies
        The questions, or their file.
    method : {"3CosAdd", "3CosMul"}, default "3CosAdd"
        "3CosAdd" adds a candidate's cosines with b and c and subtracts that with a, as gensim does.
        "3CosMul" multiplies and divides them, with an epsilon of 0.01, after mapping the cosines of
        dense vectors to ``(1 + cos) / 2``.
    unknown : {"skip", "wrong"}, default "skip"
        Whether a question with an unknown word is left out, or counted as wrong.
    restrict_vocab : int, optional
        Use just this many of the most frequent words, and treat the others as unknown. The default
        is every word, where gensim's is 300,000.
    case_insensitive, encoding, seed
        As in :func:`~gensim_pu.evaluation.evaluate`.

    Returns
    -------
    AnalogyResult
        The accuracy with its 95% interval and the coverage, in all and by section.

    Raises
    ------
    ValueError
        If the vectors cover no question.

    Examples
    --------
    >>> from gensim.models import KeyedVectors
    >>> from gensim_pu.evaluation import Analogies, evaluate_analogies
    >>> wv = KeyedVectors(2)
    >>> wv.add_vectors(["boy", "girl", "king", "queen"], [[1, 0], [1, 1], [-1, 0], [-1, 1]])
    >>> questions = Analogies([("boy", "girl", "king", "queen", "family")])
    >>> evaluate_analogies(wv, questions, method="3CosMul").score
    1.0
    """
    rules = ScoringRules(unknown, method, restrict_vocab, seed)
    index, analogies = VectorIndex(wv, case_insensitive), as_kind(test_set, Analogies, encoding)
    ((result, items),) = score_models([index], analogies, rules)
    return with_sections(with_score(result), items, index, analogies, rules)


def evaluate_categories(
    wv: Any,
    test_set: FilePath | Categories,
    *,
    unknown: str = "skip",
    case_insensitive: bool = True,
    encoding: str | None = None,
    seed: int = 1,
) -> CategoryResult:
    """Score whether the words of one topic lie together.

    Each word is put among three words of another topic, 30 times, and is found when it is the least
    like the others. A word that is listed under two topics is left out.
    :func:`~gensim_pu.evaluation.evaluate` says which words count as known.

    Parameters
    ----------
    wv : KeyedVectors, SparseVectors or model
        The vectors, or any model that has them as ``wv``. Pass a ``PUModel`` itself to have test
        words read by its tokeniser.
    test_set : str, path-like or Categories
        The word list by topic, or its file. It may have up to 10,000 words.
    unknown : {"skip", "wrong"}, default "skip"
        Whether unknown words are left out, or make every question that has one wrong.
    case_insensitive, encoding, seed
        As in :func:`~gensim_pu.evaluation.evaluate`.

    Returns
    -------
    CategoryResult
        The share of odd words found, with its 95% interval, the coverage and the clusters' purity.

    Raises
    ------
    ValueError
        Unless the vectors cover two topics, one of them with three words.

    Examples
    --------
    >>> from gensim.models import KeyedVectors
    >>> from gensim_pu.evaluation import Categories, evaluate_categories
    >>> words = ["cat", "dog", "cow", "red", "blue", "pink"]
    >>> wv = KeyedVectors(2)
    >>> wv.add_vectors(words, [[9, 0], [9, 1], [9, 2], [0, 9], [1, 9], [2, 9]])
    >>> topics = Categories(list(zip(["animal"] * 3 + ["colour"] * 3, words)))
    >>> result = evaluate_categories(wv, topics)
    >>> result.score, result.n_scored
    (1.0, 6)
    """
    index, topics = VectorIndex(wv, case_insensitive), as_kind(test_set, Categories, encoding)
    result = with_score(score_alone(index, topics, ScoringRules(unknown, seed=seed)))
    return CategoryResult(**vars(result), purity=purity(index, topics))


def evaluate_relatives(
    wv: Any,
    test_set: FilePath | Relatives,
    *,
    unknown: str = "skip",
    case_insensitive: bool = True,
    encoding: str | None = None,
    seed: int = 1,
) -> Result:
    """Score how near each word's nearest relative is, by the mean reciprocal rank.

    For each word, the list's other known words are ranked by their cosine with it. The word scores
    1 if a relative comes first, 1/2 if the best one comes second, and so on. A tie counts against
    it. A longer list has more rivals, so compare scores on one list only.

    Words that start with the same four letters as the word are not ranked, so that spelling earns
    nothing. A word that has no other relative is left out, and counted in ``n_dropped``.
    :func:`~gensim_pu.evaluation.evaluate` says which words count as known.

    Parameters
    ----------
    wv : KeyedVectors, SparseVectors or model
        The vectors, or any model that has them as ``wv``. Pass a ``PUModel`` itself to have test
        words read by its tokeniser.
    test_set : str, path-like or Relatives
        The words with their relatives, or their file.
    unknown : {"skip", "wrong"}, default "skip"
        Whether a word that is unknown, or has no known relative, is left out or scores 0.
    case_insensitive, encoding, seed
        As in :func:`~gensim_pu.evaluation.evaluate`.

    Returns
    -------
    Result
        The mean reciprocal rank, with its 95% interval and the coverage.

    Raises
    ------
    ValueError
        If the vectors cover no word together with one of its relatives.

    Examples
    --------
    >>> from gensim.models import KeyedVectors
    >>> from gensim_pu.evaluation import Relatives, evaluate_relatives
    >>> wv = KeyedVectors(2)
    >>> wv.add_vectors(["big", "large", "quick", "fast"], [[9, 0], [9, 1], [9, 4], [0, 9]])
    >>> synonyms = Relatives([("big", "large", "huge"), ("fast", "quick")])
    >>> result = evaluate_relatives(wv, synonyms)
    >>> result.score, result.n_scored
    (1.0, 2)
    """
    index, relatives = VectorIndex(wv, case_insensitive), as_kind(test_set, Relatives, encoding)
    return with_score(score_alone(index, relatives, ScoringRules(unknown, seed=seed)))


def evaluate_tagging(
    wv: Any,
    test_set: FilePath | TaggedSentences,
    *,
    training: FilePath | TaggedSentences | None = None,
    n_sentences: int = ScoringRules.n_sentences,
    draws: int = ScoringRules.draws,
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
    rules = ScoringRules(seed=seed, n_sentences=n_sentences, draws=draws)
    index, tagged = VectorIndex(wv), as_kind(test_set, TaggedSentences, encoding)
    if index.is_sparse:
        raise TypeError(NEEDS_DENSE)
    if training is not None:
        tagged = replace(tagged, training=as_kind(training, TaggedSentences, encoding).items)
    return with_score(score_alone(index, tagged, rules))
