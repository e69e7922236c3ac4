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

from gensim_pu._utils.block_store import BlockStore
from gensim_pu._utils.threads import thread_pool
from gensim_pu.corpus import EncodedText, Vocabulary
from gensim_pu.counts import Counts, Plan, count, ppmi_cells
from gensim_pu.counts.counting import keep_probabilities
from gensim_pu.settings import Settings
from gensim_pu.solver import Cells, FixedSide, improve_rows
from gensim_pu.training.fit import Fit
from gensim_pu.training.memory import plan_memory
from gensim_pu.training.pipeline import Resources

logger = logging.getLogger(__name__)

# A factor grows like the fourth root of its word's count. Undoing that in both parts, averaging
# by count, and restoring it for the total gives each part its share to this power.
_SHARE_POWER = 0.75


def anchored_epochs(
    text: EncodedText, vocabulary: Vocabulary, settings: Settings, resources: Resources, anchor: Fit
) -> Generator[Fit, None, None]:
    """`vocabulary` has the total counts. A fit's loss is the objective on the new text alone."""
    rows_of = vocabulary.rows_of(text)[:-1]
    in_text = np.bincount(rows_of[rows_of >= 0], text.counts[rows_of >= 0], len(vocabulary))
    memory_plan = plan_memory(
        text.n_tokens, in_text, settings, resources.max_memory, resources.workers
    )
    old = _carried_over(anchor, vocabulary, settings)
    store = BlockStore(resources.max_memory is not None, memory_plan.disk_bytes)
    with closing(store), thread_pool(memory_plan.workers) as pool:
        plan = Plan.of(text, vocabulary, settings, old.keep)
        counts = count(plan, pool, store, memory_plan.shard_size)
        sums = _column_sums(counts, old, in_text, vocabulary.counts)
        cells = ppmi_cells(counts, plan.blocks, settings, pool, store, column_sums=[*sums.values()])
        by_column = cells.transposed(pool, store)

        has_cells = cells.row_sizes > 0
        shares = np.where(old.placed, has_cells * in_text / vocabulary.counts, 1)
        # A pair that a small batch lacks may well be in the earlier text, so it says less.
        rho, regularization = settings.penalties
        rho *= in_text.sum() / vocabulary.counts.sum()
        edges = np.cumsum([len(part) for part in sums.values()])[:-1]

        def improved(side: Cells, own: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, float]:
            fixed = FixedSide.of(other, pool)
            return improve_rows(side, own, fixed, rho, regularization, pool, steps=2)

        words, previous = old.words, np.inf
        own_words, own_contexts = (np.zeros((n, words.shape[1]), np.float32) for n in cells.shape)
        for epoch in trange(settings.epochs, desc="updating", disable=not resources.progress):
            own_contexts, _ = improved(by_column, own_contexts, words)
            contexts = {
                kind: _blend(old.contexts[kind], own, shares) if kind in old.contexts else own
                for kind, own in zip(sums, np.split(own_contexts, edges), strict=True)
            }
            own_words, loss = improved(cells, own_words, np.vstack([*contexts.values()]))
            words = _blend(old.words, own_words, shares)
            logger.info("EPOCH %i: objective on the new text %.6g", epoch, loss)
            finished = bool(epoch == settings.epochs - 1 or previous - loss < settings.tol * loss)
            yield replace(
                old,
                vocabulary=vocabulary,
                words=words,
                contexts=contexts,
                column_sums=sums,
                placed=old.placed | has_cells,
                loss=loss,
                finished=finished,
            )
            if finished:
                return
            previous = loss


def _carried_over(anchor: Fit, vocabulary: Vocabulary, settings: Settings) -> Fit:
    """The anchor with one row for each of these words, which is zero for a new word."""
    anchor = Fit.from_state(anchor.to_state())  # Its passages go, and their Gram matrix stays.
    old_rows = vocabulary.rows_in(anchor.vocabulary)

    def carried(old: np.ndarray) -> np.ndarray:
        new = np.asarray(old[old_rows])
        new[old_rows < 0] = 0
        return new

    return replace(
        anchor,
        vocabulary=Vocabulary(vocabulary.words, carried(anchor.vocabulary.counts)),
        settings=settings,
        words=carried(anchor.words),
        contexts={kind: carried(factors) for kind, factors in anchor.contexts.items()},
        column_sums={kind: carried(sums) for kind, sums in anchor.column_sums.items()},
        keep=keep_probabilities(vocabulary.counts, settings.sample or 0),
        placed=carried(anchor.placed),
    )


def _column_sums(
    counts: list[Counts], old: Fit, in_text: np.ndarray, totals: np.ndarray
) -> dict[str, np.ndarray]:
    """How often each context occurs in all the text, also from when its word was too rare."""
    scale = totals / np.maximum(old.vocabulary.counts + in_text, 1)
    sums = {part.kind.name: part.column_sums for part in counts}
    for kind in sums.keys() & old.column_sums.keys():
        sums[kind] = (old.column_sums[kind] + sums[kind]) * scale
    return sums


def _blend(old: np.ndarray, new: np.ndarray, shares: np.ndarray) -> np.ndarray:
    shares = shares.astype(np.float32)[:, None]
    return (1 - shares) ** _SHARE_POWER * old + shares**_SHARE_POWER * new
