"""The stages of the method, each usable alone."""

from collections.abc import Iterator
from functools import partial, reduce
from typing import Any, NamedTuple

import numpy as np
from gensim.corpora import Dictionary
from gensim.interfaces import CorpusABC
from scipy import sparse

from gensim_pu._utils.threads import thread_pool
from gensim_pu._utils.validation import without_none
from gensim_pu.corpus import EncodedText, Vocabulary, read_corpus, split_options
from gensim_pu.counts import Plan, count, window_counts
from gensim_pu.counts.counting import add_sums, as_sparse, scaled
from gensim_pu.counts.ppmi import column_factors, ppmi_of
from gensim_pu.settings import Settings, check_suits_bags

_COUNT_SETTINGS = (
    *("min_count", "max_final_vocab"),
    *("window", "window_weight", "sample", "subsampling", "seed"),
)
_PPMI_SETTINGS = (*_COUNT_SETTINGS, "ns_exponent")


class WordMatrix(NamedTuple):
    """A square matrix whose row i and column i both belong to `words[i]`."""

    matrix: sparse.csr_array
    words: list[str]


def cooccurrence_matrix(
    sentences: Any = None, corpus_file: Any = None, *, workers: int | None = None, **options: Any
) -> WordMatrix:
    """The weighted number of times that each word stands in each other word's window.

    The options are `PUModel`'s `preset`, `dictionary`, `encoding`, `window`, `window_weight`,
    `min_count`, `max_final_vocab`, `sample`, `subsampling` and `seed`.
    """
    text, vocabulary, settings = _read(sentences, corpus_file, _COUNT_SETTINGS, options)
    with thread_pool(workers) as pool:
        counts = window_counts(text, vocabulary, settings.counting(text.n_tokens), pool)
    return WordMatrix(counts, vocabulary.words)


def ppmi_matrix(
    sentences: Any = None, corpus_file: Any = None, *, workers: int | None = None, **options: Any
) -> WordMatrix:
    """The window's smoothed positive PMI. Takes `cooccurrence_matrix`'s options and `ns_exponent`.

    As in training, pairs that count less than 1/8 in all are left out.
    """
    text, vocabulary, settings = _read(sentences, corpus_file, _PPMI_SETTINGS, options)
    with thread_pool(workers) as pool:
        (counts,) = count(Plan.of(text, vocabulary, settings.counting(text.n_tokens)), pool)
    by_column = column_factors(counts.column_sums, settings.ns_exponent)
    return WordMatrix(ppmi_of(counts.to_sparse(), counts.row_sums, by_column), vocabulary.words)


class PPMICorpus(CorpusABC):
    """`ppmi_matrix` as a gensim corpus with one document a word, which never holds the matrix.

    It keeps the text as ids and counts a block of rows at a time, on each pass. Document i is
    `words[i]`, and `dictionary` names the columns.
    """

    def __init__(
        self,
        sentences: Any = None,
        corpus_file: Any = None,
        *,
        workers: int | None = None,
        **options: Any,
    ) -> None:
        text, vocabulary, settings = _read(sentences, corpus_file, _PPMI_SETTINGS, options)
        self.words = vocabulary.words
        self.dictionary = Dictionary()
        self.dictionary.token2id = dict(vocabulary.index)
        self._text, self._vocabulary, self._settings = text, vocabulary, settings
        # The counts are symmetric, so each row's sum is also its column's.
        sums = np.concatenate([row_sums for _, row_sums in self._count_blocks(workers)])
        self._by_column = column_factors(sums, settings.ns_exponent)

    def __len__(self) -> int:
        return len(self.words)

    def __iter__(self) -> Iterator[list[tuple[int, float]]]:
        for counts, row_sums in self._count_blocks(workers=1):
            block = ppmi_of(counts, row_sums, self._by_column)
            for start, stop in zip(block.indptr, block.indptr[1:], strict=False):
                columns, values = block.indices[start:stop], block.data[start:stop]
                yield list(zip(columns.tolist(), values.tolist(), strict=True))

    def _count_blocks(self, workers: int | None) -> Iterator[tuple[sparse.csr_array, np.ndarray]]:
        plan = Plan.of(self._text, self._vocabulary, self._settings.counting(self._text.n_tokens))
        (kind,) = plan.kinds
        counters = [kind.counter(shard) for shard in plan.shards()]

        def counted(rows: slice) -> tuple[sparse.csr_array, np.ndarray]:
            sums = reduce(partial(add_sums, kind), (counter(rows) for counter in counters))
            arrays, row_sums, _ = scaled(kind, rows, sums)
            return as_sparse(arrays, kind.n_columns), row_sums

        if workers == 1:  # A suspended iterator must not hold BLAS to one thread.
            yield from map(counted, plan.blocks)
        else:
            with thread_pool(workers) as pool:
                yield from pool.map(counted, plan.blocks)


def _read(
    sentences: Any, corpus_file: Any, accepted: tuple[str, ...], options: dict[str, Any]
) -> tuple[EncodedText, Vocabulary, Settings]:
    reading, options = split_options(options)
    for name in options.keys() - {"preset", *accepted}:
        raise TypeError(
            f"unexpected argument {name!r}; this stage takes preset, {', '.join(accepted)} and "
            "the options for reading a corpus"
        )
    settings = Settings.resolve(**options, contexts=("window",))
    text = read_corpus(sentences, corpus_file, **reading).text
    if not text.ordered:
        check_suits_bags(without_none(**options))
    return text, settings.vocabulary_of(text), settings
