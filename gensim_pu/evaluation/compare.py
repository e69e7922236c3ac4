"""Many test sets, and many models on the same items."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any

from gensim_pu._utils.table import Table
from gensim_pu._utils.validation import check_alpha, check_choice
from gensim_pu.evaluation.analogy import analogy_results
from gensim_pu.evaluation.categories import category_results
from gensim_pu.evaluation.outcomes import holm, paired_test
from gensim_pu.evaluation.reading import TestSets, as_test_sets
from gensim_pu.evaluation.relatives import relative_results
from gensim_pu.evaluation.results import (
    COLUMNS,
    ItemResults,
    Result,
    ScoringRules,
    summarise,
)
from gensim_pu.evaluation.similarity import similarity_results
from gensim_pu.evaluation.tagging import tagging_results
from gensim_pu.evaluation.testsets import TestSet
from gensim_pu.evaluation.vector_index import VectorIndex

NO_CLEAR_DIFFERENCE = "no clear difference"
DIFFERENCE_COLUMNS = (
    *("test_set", "first", "second", "difference", "interval"),
    *("p_bootstrap", "p_wilcoxon", "verdict"),
)
TESTS = ("bootstrap", "wilcoxon")

_SCORERS: dict[str, Callable[[Sequence[VectorIndex], Any, ScoringRules], list[ItemResults]]] = {
    "similarity": similarity_results,
    "analogies": analogy_results,
    "categories": category_results,
    "relatives": relative_results,
    "tagging": tagging_results,
}


@dataclass(frozen=True, repr=False)
class ModelResult(Result):
    """The result of one model in a comparison.

    Its ``coverage`` is the model's own, while ``score`` and ``n_scored`` are for the items that all
    the models were scored on.

    Attributes
    ----------
    test_set : str
        The test set's name.
    task : str
        The kind of test set.
    score : float or None
        The score, as in :class:`~gensim_pu.evaluation.Result`, which this class extends.
    interval : (float, float) or None
        The score's 95% bootstrap interval.
    coverage : float
        The share of the usable items whose words all have vectors.
    n_scored : int
        The number of items behind the score.
    n_items : int
        The number of usable items.
    n_dropped : int
        The number of further items that no model could use.
    model : str
        The model's name.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu.baselines import LSAModel, PPMIModel
    >>> from gensim_pu.evaluation import compare_models
    >>> path = datapath("lee_background.cor")
    >>> models = {"ppmi": PPMIModel(path), "lsa": LSAModel(path, vector_size=10)}
    >>> comparison = compare_models(models, datapath("wordsim353.tsv"))
    >>> [(row.model, row.n_scored) for row in comparison.scores]
    [('ppmi', 60), ('lsa', 60)]
    """

    model: str


@dataclass(frozen=True)
class Difference:
    """The paired tests of two models on one test set.

    Both p-values are two-sided, and have Holm's correction over the whole comparison.

    Attributes
    ----------
    test_set : str
        The test set's name.
    first : str
        The name of the first model, which is the ``reference`` if there is one.
    second : str
        The name of the second model.
    difference : float
        The first model's score minus the second's.
    interval : (float, float)
        The 95% bootstrap interval of the difference, without any correction.
    p_bootstrap : float
        From Student's t for the difference over its standard error, with both models scored on the
        same 1,000 resamples.
    p_wilcoxon : float
        From Wilcoxon's signed-rank test on each word pair's squared error in rank, on the
        reciprocal ranks, or on the numbers of right answers. It asks which model wins more items,
        which is close to the score but not the same.
    winner : str or None
        The name of the better model, or None if there is no clear difference.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu.baselines import LSAModel, PPMIModel
    >>> from gensim_pu.evaluation import compare_models
    >>> path = datapath("lee_background.cor")
    >>> models = {"ppmi": PPMIModel(path), "lsa": LSAModel(path, vector_size=10)}
    >>> comparison = compare_models(models, datapath("wordsim353.tsv"))
    >>> row = comparison.differences[0]
    >>> row.first, row.second, row.winner
    ('ppmi', 'lsa', None)
    """

    test_set: str
    first: str
    second: str
    difference: float
    interval: tuple[float, float]
    p_bootstrap: float
    p_wilcoxon: float
    winner: str | None

    @property
    def verdict(self) -> str:
        """Either "no clear difference", or the winner's name and "is better"."""
        return NO_CLEAR_DIFFERENCE if self.winner is None else f"{self.winner} is better"


@dataclass(frozen=True, repr=False)
class Comparison:
    """The scores of several models, and the tests of their differences.

    :func:`~gensim_pu.evaluation.compare_models` returns it. It prints as its two tables.

    Attributes
    ----------
    scores : Table of ModelResult
        One row for each test set and model.
    differences : Table of Difference
        One row for each test set and pair of models, where both could be scored.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu.baselines import LSAModel, PPMIModel
    >>> from gensim_pu.evaluation import compare_models
    >>> path = datapath("lee_background.cor")
    >>> models = {"ppmi": PPMIModel(path), "lsa": LSAModel(path, vector_size=10)}
    >>> comparison = compare_models(models, datapath("wordsim353.tsv"))
    >>> len(comparison.scores), len(comparison.differences)
    (2, 1)
    """

    scores: Table[ModelResult]
    differences: Table[Difference]

    def to_dataframe(self) -> Any:
        """Give the differences as a DataFrame. This needs the ``pandas`` extra.

        Returns
        -------
        pandas.DataFrame
            One row for each difference, with its verdict.

        Examples
        --------
        >>> from gensim.test.utils import datapath
        >>> from gensim_pu.baselines import LSAModel, PPMIModel
        >>> from gensim_pu.evaluation import compare_models
        >>> path = datapath("lee_background.cor")
        >>> models = {"ppmi": PPMIModel(path), "lsa": LSAModel(path, vector_size=10)}
        >>> comparison = compare_models(models, datapath("wordsim353.tsv"))
        >>> comparison.to_dataframe()["verdict"].tolist()
        ['no clear difference']
        """
        return self.differences.to_dataframe()

    def __repr__(self) -> str:
        return f"{self.scores.to_text()}\n\n{self.differences.to_text()}"

    def _repr_html_(self) -> str:
        return self.scores._repr_html_() + self.differences._repr_html_()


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
    rules = ScoringRules(unknown, method, restrict_vocab, seed).checked()
    indexes = [VectorIndex(wv, case_insensitive)]
    results = [
        _summarise(test_set, _SCORERS[test_set.task](indexes, test_set, rules)[0], seed)
        for test_set in as_test_sets(test_sets, encoding)
    ]
    return Table(results, columns=COLUMNS, note=_unscored(results))


def compare_models(
    models: Mapping[str, Any],
    test_sets: TestSets,
    *,
    reference: str | None = None,
    test: str = "bootstrap",
    alpha: float = 0.05,
    method: str = "3CosAdd",
    unknown: str = "skip",
    restrict_vocab: int | None = None,
    case_insensitive: bool = True,
    encoding: str | None = None,
    seed: int = 1,
) -> Comparison:
    """Score several models on the same items, and test which differences are clear.

    Unless ``unknown="wrong"``, the models are scored on the items that all of them cover, and
    find analogies and relatives among the words that they share. Taggers learn from the same
    sentences, and are scored on every token. The tests measure the luck of the test set, not that
    of the corpus.

    Parameters
    ----------
    models : dict
        Two models or more, by name. Each is a ``KeyedVectors``, a
        :class:`~gensim_pu.baselines.SparseVectors`, or a model that has either as ``wv``.
    test_sets : path, test set, list or dict
        The test sets, given as to :func:`~gensim_pu.evaluation.evaluate`.
    reference : str, optional
        Compare only this model with each other one, which leaves fewer comparisons to correct for.
        By default every two models are compared.
    test : {"bootstrap", "wilcoxon"}, default "bootstrap"
        The paired test that decides the winners. Both p-values are given either way.
    alpha : float, default 0.05
        A model wins where the p-value, after Holm's correction, is under this. So it bounds the
        chance of any false alarm in the whole call.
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
    Comparison
        The tables ``scores`` and ``differences``.

    Raises
    ------
    ValueError
        If there are fewer than two models, or they share too few items of every test set.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu.baselines import LSAModel, PPMIModel
    >>> from gensim_pu.evaluation import compare_models
    >>> path = datapath("lee_background.cor")
    >>> models = {"ppmi": PPMIModel(path), "lsa": LSAModel(path, vector_size=10)}
    >>> comparison = compare_models(models, datapath("wordsim353.tsv"))
    >>> comparison.differences[0].verdict
    'no clear difference'
    """
    if not isinstance(models, Mapping):
        raise TypeError("models must be a dictionary from a name to vectors, like {'pu': model.wv}")
    if len(models) < 2:
        raise ValueError("compare_models needs two models or more; for one, use evaluate")
    check_choice("reference", reference, (None, *models))
    check_choice("test", test, TESTS)
    alpha = check_alpha(alpha)
    rules = ScoringRules(unknown, method, restrict_vocab, seed).checked()
    indexes = {name: VectorIndex(vectors, case_insensitive) for name, vectors in models.items()}
    pairs = list(combinations(models, 2))
    if reference is not None:
        pairs = [(reference, name) for name in models if name != reference]

    scores, differences = [], []
    for test_set in as_test_sets(test_sets, encoding):
        more_scores, more_differences = compare_on(indexes, test_set, pairs, rules)
        scores += more_scores
        differences += more_differences
    if not differences:
        coverage = ", ".join(f"{s.model} covers {s.coverage:.0%} of {s.test_set}" for s in scores)
        raise ValueError(f"the models share too few items to be compared: {coverage}")

    note = f"Verdicts: {test} test at {alpha:g}, Holm-corrected. Comparisons: {len(differences)}."
    return Comparison(
        Table(scores, columns=("test_set", "model", *COLUMNS[2:]), note=_unscored(scores)),
        Table(with_winners(differences, test, alpha), columns=DIFFERENCE_COLUMNS, note=note),
    )


def with_winners(differences: Sequence[Difference], test: str, alpha: float) -> list[Difference]:
    """Correct raw p-values for their number, and name the winners."""
    judged = []
    bootstrap = holm([row.p_bootstrap for row in differences])
    wilcoxon = holm([row.p_wilcoxon for row in differences])
    for row, p_bootstrap, p_wilcoxon in zip(differences, bootstrap, wilcoxon, strict=True):
        clear = (p_bootstrap if test == "bootstrap" else p_wilcoxon) < alpha and row.difference
        winner = (row.first if row.difference > 0 else row.second) if clear else None
        judged.append(replace(row, p_bootstrap=p_bootstrap, p_wilcoxon=p_wilcoxon, winner=winner))
    return judged


def compare_on(
    indexes: Mapping[str, VectorIndex],
    test_set: TestSet,
    pairs: Sequence[tuple[str, str]],
    rules: ScoringRules,
) -> tuple[list[ModelResult], list[Difference]]:
    """The models' scores on one test set, and the uncorrected differences of `pairs`."""
    scored = _SCORERS[test_set.task](list(indexes.values()), test_set, rules)
    results = dict(zip(indexes, scored, strict=True))
    scores = [
        ModelResult(**vars(_summarise(test_set, result, rules.seed)), model=name)
        for name, result in results.items()
    ]
    return scores, _differences(test_set.name, results, pairs, rules.seed)


def _differences(
    test_set: str, results: dict[str, ItemResults], pairs: Sequence[tuple[str, str]], seed: int
) -> list[Difference]:
    outcomes = {name: result.outcomes for name, result in results.items() if result.outcomes}
    pairs = [pair for pair in pairs if outcomes.keys() >= set(pair)]
    resampled = {name: outcomes[name].resampled_scores(seed) for name in set().union(*pairs)}
    return [
        Difference(
            test_set,
            first,
            second,
            outcomes[first].score - outcomes[second].score,
            *paired_test(outcomes[first], outcomes[second], resampled[first] - resampled[second]),
            winner=None,
        )
        for first, second in pairs
    ]


def _summarise(test_set: TestSet, results: ItemResults, seed: int) -> Result:
    return summarise(
        test_set.name, test_set.task, results, test_set._size - len(results.known), seed
    )


def _unscored(results: Sequence[Result]) -> str:
    names = dict.fromkeys(result.test_set for result in results if result.score is None)
    return f"Too few known words to score: {', '.join(names)}" if names else ""
