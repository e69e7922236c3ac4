"""Learning from new text when the earlier text is gone, and only its factors are left.

Each word's factors are solved on the new text alone, against the other side's current factors,
and blended with the old ones by the share of its occurrences that each text has.
"""

import logging
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace

import numpy as np
from tqdm.auto import trange

from gensim_pu.corpus import EncodedText, Vocabulary
from gensim_pu.counts import Plan, count, ppmi_cells
from gensim_pu.counts.counting import keep_probabilities
from gensim_pu.fitted import WORD_KINDS, Fit
from gensim_pu.parallel import thread_pool
from gensim_pu.pipeline import Resources
from gensim_pu.settings import Settings
from gensim_pu.solver import FixedSide, Problem, improve_rows
from gensim_pu.storage import Shelf

logger = logging.getLogger(__name__)

# A factor grows like the fourth root of its word's count. Undoing that in both parts, averaging
# by count, and restoring it for the total gives each part its share to this power.
_SHARE_POWER = 0.75


def anchored_epochs(
    text: EncodedText, vocabulary: Vocabulary, settings: Settings, resources: Resources, anchor: Fit
) -> Generator[Fit, None, None]:
    """`vocabulary` has the total counts. A fit's loss is the objective on the new text alone."""
    anchor = Fit.from_state(anchor.to_state())  # Its passages go, and their Gram matrix stays.
    old_rows = np.array([anchor.vocabulary.index.get(word, -1) for word in vocabulary.words])
    known = old_rows >= 0

    def carried(old: np.ndarray) -> np.ndarray:
        new = np.zeros((len(vocabulary), *old.shape[1:]), old.dtype)
        new[known] = old[old_rows[known]]
        return new

    totals = vocabulary.counts.astype(np.float64)
    rows_of = vocabulary.rows_of(text)[:-1]
    in_text = np.bincount(rows_of[rows_of >= 0], text.counts[rows_of >= 0], len(totals))
    was_placed = carried(anchor.placed)
    shares = np.where(was_placed, in_text / totals, 1)
    keep = keep_probabilities(totals, settings.sample or 0)
    # Spelling is the same in every text, so it has nothing to add.
    plan = Plan.of(text, vocabulary, replace(settings, subwords=False), keep)
    edges = np.cumsum([0, *(kind.n_columns for kind in plan.kinds)]).tolist()
    columns = {kind.name: slice(edges[at], edges[at + 1]) for at, kind in enumerate(plan.kinds)}
    old_words = carried(anchor.words)
    old_contexts = np.zeros((edges[-1], old_words.shape[1]), np.float32)
    column_shares = np.ones(edges[-1])

    shelf = Shelf(on_disk=resources.max_memory is not None)
    with closing(shelf), thread_pool(resources.workers) as pool:
        counts = count(plan, pool, shelf)
        sums = {part.kind.name: part.column_sums for part in counts}
        for kind in set(WORD_KINDS) & set(columns) & set(anchor.contexts):
            old_contexts[columns[kind]] = carried(anchor.contexts[kind])
            column_shares[columns[kind]] = shares
            seen = carried(anchor.vocabulary.counts) + in_text
            sums[kind] = (
                (carried(anchor.column_sums[kind]) + sums[kind]) * totals / np.maximum(seen, 1)
            )
        cells = ppmi_cells(counts, plan.blocks, settings, pool, shelf, column_sums=[*sums.values()])
        problem = Problem.of(cells, pool, shelf)
        placed = was_placed | (cells.row_sizes > 0)
        # A pair that a small batch lacks may well be in the earlier text, so it says less.
        terms = settings.rho * in_text.sum() / totals.sum(), settings.regularization, pool

        words = old_words
        own_words, own_contexts = np.zeros_like(old_words), np.zeros_like(old_contexts)
        for epoch in trange(settings.epochs, desc="updating", disable=not resources.progress):
            fixed = FixedSide.of(words, pool)
            own_contexts, _ = improve_rows(problem.by_column, own_contexts, fixed, *terms, steps=2)
            contexts = _blend(old_contexts, own_contexts, column_shares)
            fixed = FixedSide.of(contexts, pool)
            own_words, loss = improve_rows(cells, own_words, fixed, *terms, steps=2)
            words = _blend(old_words, own_words, shares)
            logger.info("EPOCH %i: objective on the new text %.6g", epoch, loss)
            yield replace(
                anchor,
                vocabulary=vocabulary,
                settings=settings,
                words=words,
                contexts={kind: contexts[span] for kind, span in columns.items()},
                column_sums=sums,
                keep=keep,
                placed=placed,
                loss=loss,
                finished=epoch == settings.epochs - 1,
            )


def _blend(old: np.ndarray, new: np.ndarray, shares: np.ndarray) -> np.ndarray:
    shares = shares.astype(np.float32)[:, None]
    return (1 - shares) ** _SHARE_POWER * old + shares**_SHARE_POWER * new
