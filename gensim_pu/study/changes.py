"""The words whose use differs most between the groups of a column."""

import math
from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from gensim_pu._utils.messages import argument
from gensim_pu._utils.table import Table
from gensim_pu._utils.validation import check_alpha, check_int
from gensim_pu.analysis.inputs import as_words
from gensim_pu.study.columns import Bins, Groups
from gensim_pu.study.comparison import WordShift, shift_table
from gensim_pu.study.corpus import StudyCorpus
from gensim_pu.study.inference import units_phrase
from gensim_pu.study.nearest import nearest_of_words
from gensim_pu.study.permutation import Assignments, check_permutations, measure_shifts
from gensim_pu.study.uses import shuffled_bags, unit_rows
from gensim_pu.study.word_lists import refuse_word

_MAX_GROUPS = 50


class WordChange(NamedTuple):
    """How differently three or more groups use one word.

    It has the fields of :class:`WordShift`, where a and b are the two groups that differ most.

    Attributes
    ----------
    word : str
        The word that was tested.
    count_a, count_b : int
        Its occurrences in ``group_a`` and in ``group_b``.
    effect : float
        The mean over all pairs of groups of the distance between their uses, above what permuted
        units give. It is near 0 for the same use, and near 1 for uses as unlike as those of two
        different common words.
    z : float
        The same excess, in standard deviations over the permutations.
    p_value : float
        For any difference among all the groups, corrected for all the words tested.
    significant : bool
        Whether ``p_value`` is at most ``alpha``.
    neighbours_a, neighbours_b : tuple of str
        The nearest words to its uses in ``group_a`` and in ``group_b``.
    group_a, group_b : str
        The two groups whose uses lie furthest apart, in the column's order. The pair is picked from
        the data, and has no test of its own.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu import Document, TextReader
    >>> from gensim_pu.analysis import Study
    >>> texts = TextReader(datapath("lee_background.cor")).texts()
    >>> news = [Document(text, {"length": len(text)}) for text in texts]
    >>> study = Study(news, vector_size=10)
    >>> (row,) = study.changes(by="length", bins=3, words=["police"])
    >>> row.word, row.significant
    ('police', False)
    """

    word: str
    count_a: int
    count_b: int
    effect: float
    z: float
    p_value: float
    significant: bool
    neighbours_a: tuple[str, ...]
    neighbours_b: tuple[str, ...]
    group_a: str
    group_b: str


class _Parts(NamedTuple):
    """A part is one unit's text in one group. Parts trade groups only within their block."""

    of_document: np.ndarray
    units: np.ndarray
    groups: np.ndarray
    blocks: np.ndarray


def changes(
    corpus: StudyCorpus,
    by: str,
    *,
    words: Any = None,
    bins: Bins = None,
    where: Any = None,
    min_occurrences: int = 10,
    alpha: float = 0.05,
    n_permutations: int = 999,
    topn: int = 5,
) -> Table[Any]:
    """Rows are `WordShift` for two groups, and `WordChange` for more.

    A word is tested if it has `min_occurrences` in each of at least two groups.
    """
    least, topn = check_int("min_occurrences", min_occurrences, 1), check_int("topn", topn, 1)
    alpha = check_alpha(alpha)
    n_permutations = check_permutations(n_permutations, alpha)
    named, missing = corpus.lookup.find_all(() if words is None else as_words("words", words))
    if missing and not named:
        refuse_word(corpus, missing[0])
    groups = corpus.groups(by, bins, where)
    parts = _parts(corpus, groups, alpha)

    rows = corpus.rows if corpus.text.ordered else corpus.once(shuffled_bags)[0]
    owners = np.repeat(parts.of_document, np.diff(corpus.stops, prepend=0))
    counted, shape = (rows >= 0) & (owners >= 0), (len(groups.names), len(corpus.wv))
    keys = np.ravel_multi_index((parts.groups[owners[counted]], rows[counted]), shape)
    counts = np.bincount(keys, minlength=math.prod(shape)).reshape(shape)
    wanted = np.full(len(corpus.wv), words is None)
    wanted[[corpus.wv.key_to_index[word] for word in named]] = True
    if not (wanted & ((counts >= least).sum(axis=0) >= 2)).any():
        raise ValueError(
            f"no word to test has {least:,} use(s) in each of two groups of {by!r}; choose "
            f"commoner words or larger groups, or lower {argument('min_occurrences')}"
        )
    random = np.random.default_rng(corpus.settings.seed)
    tested, shift = measure_shifts(
        rows,
        owners,
        corpus.once(unit_rows),
        Assignments.draw(parts.groups, n_permutations, random, parts.blocks),
        np.flatnonzero(wanted & (counts.sum(axis=0) >= 2 * least)),
        least,
        corpus.text.ordered,
        corpus.execution.workers,
    )

    near, lines = nearest_of_words(corpus, tested, groups, topn), []
    for at, (effect, z, p, (a, b)) in enumerate(zip(*(s.tolist() for s in shift), strict=True)):
        (count_a, words_a), (count_b, words_b) = near[a][at], near[b][at]
        word, names = corpus.wv.index_to_key[tested[at]], (groups.names[a], groups.names[b])
        lines.append(
            WordChange(word, count_a, count_b, effect, z, p, p <= alpha, words_a, words_b, *names)
        )
    kind: Any = WordShift if len(groups.names) == 2 else WordChange
    table = shift_table(
        [kind(*line[: len(kind._fields)]) for line in lines],
        alpha,
        n_permutations,
        units_phrase(corpus.unit, len(np.unique(parts.units))),
        [*named, *missing],
        _remark(groups, parts),
        kind._fields,
    )
    table.title = f"Changes by {by}"
    return table


def _parts(corpus: StudyCorpus, groups: Groups, alpha: float) -> _Parts:
    """Units of one group trade groups with each other, and a unit of several only within itself."""
    units = corpus.units.piece_owners
    kept = (groups.of_document >= 0) & (units >= 0)
    of_document = np.full(len(units), -1, np.int32)
    keys = units[kept].astype(np.int64) << 32 | groups.of_document[kept]
    keys, of_document[kept] = np.unique(keys, return_inverse=True)
    owners, labels = keys >> 32, keys & 0xFFFFFFFF
    blocks = np.where(np.bincount(owners)[owners] > 1, owners, -1)
    if not 2 <= (n_groups := len(np.unique(labels))) <= _MAX_GROUPS:
        raise ValueError(
            f"{groups.by!r} makes {n_groups} group(s) with text, and changes compares from 2 to "
            f"{_MAX_GROUPS}; choose another column, or group numbers with {argument('bins')}"
        )
    if _log_splits(labels, blocks) < -math.log(alpha):
        raise ValueError(
            f"too few units: {units_phrase(corpus.unit, len(np.unique(owners)))} in {n_groups} "
            f"groups of {groups.by!r} cannot be shuffled in enough ways for any word to reach "
            f"alpha={alpha:g}. Each group needs several units"
        )
    return _Parts(of_document, owners, labels, blocks)


def _log_splits(groups: np.ndarray, blocks: np.ndarray) -> float:
    """The log of the number of ways to deal the parts, where renaming groups makes no new way."""

    def log_orders(values: Any) -> float:
        return sum(math.lgamma(n + 1) for n in Counter(values).values())

    alike = (tuple(np.sort(blocks[groups == group])) for group in np.unique(groups))
    pairs = zip(blocks.tolist(), groups.tolist(), strict=True)
    return log_orders(blocks.tolist()) - log_orders(pairs) - log_orders(alike)


def _remark(groups: Groups, parts: _Parts) -> str:
    if len(groups.names) == 2:
        remark = f"Side a is {groups.names[0]!r}, and side b is {groups.names[1]!r}."
    else:
        remark = f"Of the {len(groups.names)} groups, a and b are the two that differ most."
    if n_spanning := len(np.unique(parts.blocks[parts.blocks >= 0])):
        remark += (
            f" {n_spanning:,} unit(s) have text in several groups, which is shuffled only within "
            "the unit."
        )
    return remark
