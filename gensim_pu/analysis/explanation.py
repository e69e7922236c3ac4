"""The shared contexts that make two words close."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from gensim_pu._utils.threads import serial_blas, thread_pool
from gensim_pu.analysis.inputs import Corpus, as_key, at_least, check_model, row_of
from gensim_pu.analysis.quotations import Concordance
from gensim_pu.corpus import select_vocabulary
from gensim_pu.evaluation import Table
from gensim_pu.model import PUModel
from gensim_pu.solver.cells import Cells
from gensim_pu.training.fit import WORD_KINDS, Fit
from gensim_pu.training.pipeline import CountedText, last


class SharedContext(NamedTuple):
    """A word that is found near both.

    `share` is its part of all that the two have in common, and `ppmi_a` its association with the
    first. `count_a` is how often the first has it nearby. Counts and quotations need the text.
    """

    context: str
    share: float
    ppmi_a: float
    ppmi_b: float
    count_a: int | None = None
    count_b: int | None = None
    quotation_a: str | None = None
    quotation_b: str | None = None


class Explanation(Table[SharedContext]):
    """Shared contexts, the weightiest first. `similarity` is the cosine of the two words."""

    def __init__(self, rows: Iterable[SharedContext], similarity: float, **layout: Any) -> None:
        super().__init__(rows, **layout)
        self.similarity = similarity


def explain(
    corpus: Any,
    a: str,
    b: str,
    *,
    topn: int = 10,
    workers: int | None = None,
    **settings: Any,
) -> Explanation:
    """The `topn` contexts that words `a` and `b` share most, each with a quotation for both.

    `corpus` is a `PUModel`, or a corpus or its file with the model's `settings`. A model that was
    saved without its text gives the associations that its factors predict, and no quotations.
    """
    topn = at_least("topn", topn, 1)
    if isinstance(corpus, PUModel) and corpus._text is None and corpus._fit is not None:
        check_model(corpus, settings)
        fit, concordance = corpus._fit, None
        a, b = (as_key(word, fit.vocabulary.index, corpus._processor) for word in (a, b))
        ppmi = evidence = _predicted(fit, [row_of(fit.vocabulary.index, word) for word in (a, b)])
    else:
        source = Corpus.read_one(corpus, settings, workers)
        a, b = (as_key(word, source.text.words, source.processor) for word in (a, b))
        fit, ppmi, evidence = _counted(source, a, b, workers)
        concordance = Concordance(source.text, source.settings.window)
    wv, words = fit.keyed_vectors(workers), fit.vocabulary.words
    similarity = float(
        wv.similarity(*(wv.index_to_key[row_of(wv.key_to_index, w)] for w in (a, b)))
    )

    # Each context's term in the dot product of the two words' rows, over the kinds of context.
    # Function words stand next to everything, so they are weighed down as subsampling does.
    overlap = (evidence[0] * evidence[1]).sum(axis=0, dtype=np.float64) * fit.keep
    overlap[[words.index(a), words.index(b)]] = 0
    shares = overlap / max(overlap.sum(), 1e-30)
    rows: list[SharedContext] = []
    for j in np.argsort(-shares, kind="stable"):
        if len(rows) == topn or shares[j] == 0:
            break
        row = SharedContext(words[j], float(shares[j]), *ppmi[:, :, j].max(axis=1).tolist())
        if concordance is not None:
            counts, quotations = zip(*(concordance.find(w, words[j]) for w in (a, b)), strict=True)
            if not all(counts):
                continue
            row = SharedContext._make([*row[:4], *counts, *quotations])
        rows.append(row)

    n_columns = 4 if concordance is None else 8 if concordance.ordered else 6
    return Explanation(
        rows,
        similarity,
        columns=SharedContext._fields[:n_columns],
        title=f"The cosine of {a!r} and {b!r} is {similarity:.3f}.",
        note="" if concordance else "Predicted from the factors: the model does not hold its text.",
    )


def _predicted(fit: Fit, rows: list[int]) -> np.ndarray:
    """The PPMI that the factors give, by word, kind of context and context."""
    words = fit.words[rows]
    with serial_blas:
        kinds = [
            words[:, :-1] @ contexts[:, :-1].T + words[:, -1:] + contexts[:, -1]
            for contexts in (fit.contexts[kind] for kind in WORD_KINDS if kind in fit.contexts)
        ]
    return np.stack(kinds, axis=1).clip(0)


def _counted(
    corpus: Corpus, a: str, b: str, workers: int | None
) -> tuple[Fit, np.ndarray, np.ndarray]:
    """The fit, the PPMI as `_predicted` lays it out, and PPMI times confidence."""
    text, settings, fit = corpus.text, corpus.settings, corpus.fit
    if fit is None:
        vocabulary = select_vocabulary(text, settings.min_count, settings.max_final_vocab)
    else:
        vocabulary = fit.vocabulary
    rows = [row_of(vocabulary.index, word) for word in (a, b)]
    with thread_pool(workers) as pool:
        counted = CountedText.of(text, vocabulary, settings, pool)
        fit = fit or last(counted.solve(settings, pool))
    lines = np.array([_row(counted.problem.by_row, row) for row in rows])
    kinds = [lines[..., counted.columns[kind]] for kind in WORD_KINDS if kind in counted.columns]
    ppmi, confidence = np.stack(kinds, axis=2).swapaxes(0, 1)
    return fit, ppmi, ppmi * confidence


def _row(cells: Cells, row: int) -> np.ndarray:
    """One row's targets and weights, dense."""
    ((columns, targets, weights),) = cells.rows(np.array([row]))
    dense = np.zeros((2, cells.shape[1]))
    dense[:, columns] = targets, weights
    return dense
