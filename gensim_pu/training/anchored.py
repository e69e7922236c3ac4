"""Learning from new text when the earlier text is gone, and only its factors are left.

Each word's factors are solved on the new text alone, against the other side's current factors,
and blended with the old ones by the share of its occurrences that each text has.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from gensim_pu.corpus import EncodedText, Vocabulary
from gensim_pu.counts import Counts, Plan, count, keep_probabilities, ppmi_cells
from gensim_pu.settings import Settings
from gensim_pu.solver import Cells, FixedSide, improve_rows
from gensim_pu.training.fit import Fit, carried
from gensim_pu.training.workspace import Workspace

# A factor grows like the fourth root of its word's count. Undoing that in both parts, averaging
# by count, and restoring it for the total gives each part its share to this power.
_SHARE_POWER = 0.75


def anchored_fits(
    text: EncodedText, vocabulary: Vocabulary, settings: Settings, workspace: Workspace, anchor: Fit
) -> Iterator[Fit]:
    """`vocabulary` has the total counts. A fit's loss is the objective on the new text alone."""
    pool, store, shard_size = workspace
    anchor = anchor.for_new_text
    keep = keep_probabilities(vocabulary.counts, settings.sample or 0)
    plan = Plan.of(text, vocabulary, settings.counting(text.n_tokens), keep, anchor.stems)
    in_text, old = plan.tokens.counts, _carried_over(anchor, plan, settings)
    counts = count(plan, pool, store, shard_size)
    sums = _column_sums(counts, old, in_text, vocabulary.counts)
    cells = ppmi_cells(counts, plan, pool, store, column_sums=[*sums.values()])
    by_column = cells.transposed(pool, store)

    has_cells = cells.row_sizes > 0
    shares = np.where(old.placed, has_cells * in_text / vocabulary.counts, 1)
    column_shares = {
        part.kind.name: shares
        if part.kind.stems is None
        else part.column_sums / sums[part.kind.name].clip(1e-30)
        for part in counts
    }
    # A pair that a small batch lacks may well be in the earlier text, so its zero weighs less.
    rho, regularization = settings.penalties
    rho *= in_text.sum() / vocabulary.counts.sum()

    def improved(side: Cells, own: np.ndarray, other: np.ndarray) -> tuple[np.ndarray, float]:
        fixed = FixedSide.of(other, pool)
        return improve_rows(side, own, fixed, rho, regularization, pool, steps=2)

    fit = replace(
        old, vocabulary=vocabulary, column_sums=sums, placed=old.placed | has_cells, loss=np.inf
    )
    own_words, own_contexts = (np.zeros((n, old.words.shape[1]), np.float32) for n in cells.shape)
    for epoch in range(1, settings.epochs + 1):
        own_contexts, _ = improved(by_column, own_contexts, fit.words)
        contexts = {kind: own_contexts[span] for kind, span in plan.columns.items()}
        for kind in contexts.keys() & old.contexts.keys():
            contexts[kind] = _blend(old.contexts[kind], contexts[kind], column_shares[kind])
        own_words, loss = improved(cells, own_words, np.vstack([*contexts.values()]))
        finished = bool(epoch == settings.epochs or fit.loss - loss < settings.tol * loss)
        words = _blend(old.words, own_words, shares)
        fit = replace(fit, words=words, contexts=contexts, loss=loss, finished=finished)
        yield fit
        if finished:
            return


def _carried_over(anchor: Fit, plan: Plan, settings: Settings) -> Fit:
    """The anchor with the plan's words and stems. The new ones have zeros."""
    anchor = Fit.from_state(anchor.to_state())  # Only the saved contexts carry over.
    vocabulary, stems = plan.tokens.vocabulary, plan.stems

    def by_word(values: np.ndarray) -> np.ndarray:
        return carried(values, anchor.vocabulary, vocabulary)

    def by_kind(values: dict[str, np.ndarray]) -> dict[str, np.ndarray]:
        return {
            kind: carried(values[kind], anchor.names_of(kind), stems.get(kind, vocabulary))
            for kind in plan.columns
            if kind in values
        }

    return replace(
        anchor,
        vocabulary=Vocabulary(vocabulary.words, by_word(anchor.vocabulary.counts)),
        settings=settings,
        words=by_word(anchor.words),
        contexts=by_kind(anchor.contexts),
        column_sums=by_kind(anchor.column_sums),
        keep=plan.keep,
        placed=by_word(anchor.placed),
        stems=stems,
    )


def _column_sums(
    counts: list[Counts], old: Fit, in_text: np.ndarray, totals: np.ndarray
) -> dict[str, np.ndarray]:
    """Each context's frequency in all the text, scaled up for uses from when it had no row."""
    scale = totals / np.maximum(old.vocabulary.counts + in_text, 1)
    sums = {part.kind.name: part.column_sums for part in counts}
    for kind in sums.keys() & old.column_sums.keys():
        sums[kind] = (old.column_sums[kind] + sums[kind]) * (1 if kind in old.stems else scale)
    return sums


def _blend(old: np.ndarray, new: np.ndarray, shares: np.ndarray) -> np.ndarray:
    shares = shares.astype(np.float32)[:, None]
    return (1 - shares) ** _SHARE_POWER * old + shares**_SHARE_POWER * new
