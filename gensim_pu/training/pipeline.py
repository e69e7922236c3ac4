"""The stages in order: for the model, and for every refit."""

import logging
import time
import warnings
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import dataclass

import numpy as np
from gensim.models import KeyedVectors
from tqdm.auto import tqdm

from gensim_pu._utils.block_store import BlockStore, release_freed_memory
from gensim_pu._utils.threads import Pool, serial_blas, thread_pool
from gensim_pu.corpus import EncodedText, Vocabulary, select_vocabulary
from gensim_pu.counts import Counts, Plan, count, ppmi_cells
from gensim_pu.counts.shards import MAX_SHARD_IDS
from gensim_pu.settings import MOST_REGULARIZATION, Settings
from gensim_pu.solver import Problem, run_epochs
from gensim_pu.training.fit import Fit
from gensim_pu.training.memory import plan_memory
from gensim_pu.training.start import starting_factors

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Resources:
    """What a fit may use. None of it changes the result."""

    workers: int | None = None
    max_memory: int | None = None
    progress: bool = False


_ALL_CORES = Resources()


@dataclass(frozen=True, eq=False)
class CountedText:
    """A text as a PU problem, which can be solved many times.

    The settings that solve may differ from those that counted in vector_size, rho, regularization,
    epochs, tol, center, balance, subwords and (unless tokens are deleted at random) seed.
    """

    vocabulary: Vocabulary
    problem: Problem
    columns: dict[str, slice]
    column_sums: dict[str, np.ndarray]
    keep: np.ndarray
    n_tokens: int

    @classmethod
    def of(
        cls,
        text: EncodedText,
        vocabulary: Vocabulary,
        settings: Settings,
        pool: Pool,
        store: BlockStore | None = None,
        shard_size: int = MAX_SHARD_IDS,
    ) -> "CountedText":
        store, settings = store or BlockStore(), settings.for_corpus(text.n_tokens)
        plan = Plan.of(text, vocabulary, settings)
        with closing(store.another()) as counts_store:
            counts = count(plan, pool, counts_store, shard_size)
            cells = ppmi_cells(counts, plan.blocks, settings, pool, store, consume=True)
        column_sums = {part.kind.name: part.column_sums for part in counts}
        release_freed_memory()
        problem = Problem.of(cells, pool, store)
        columns = _columns_of(counts)
        return cls(vocabulary, problem, columns, column_sums, plan.keep, text.n_tokens)

    def solve(self, settings: Settings, pool: Pool, start: Fit | None = None) -> Iterator[Fit]:
        settings = settings.for_corpus(self.n_tokens)
        has_cells = _at_least_two(self.problem.by_row.row_sizes > 0)
        rho, regularization = settings.penalties
        epochs = run_epochs(
            self.problem,
            *starting_factors(
                self.problem, self.vocabulary, self.columns, self.column_sums, settings, pool, start
            ),
            pool,
            rho=rho,
            regularization=regularization,
            epochs=settings.epochs,
            tol=settings.tol,
        )
        for factors in epochs:
            if factors.finished:
                _warn_of_collapse(factors.rows, settings)
            contexts = {kind: factors.columns[span] for kind, span in self.columns.items()}
            yield Fit(
                self.vocabulary,
                settings,
                factors.rows,
                contexts,
                self.column_sums,
                self.keep,
                # Cells whose targets are all 0 may leave a word exactly where it started.
                _at_least_two(has_cells & factors.rows[:, :-1].any(axis=1)),
                factors.loss,
                factors.finished,
            )


def fit_epochs(
    text: EncodedText,
    vocabulary: Vocabulary,
    settings: Settings,
    resources: Resources = _ALL_CORES,
    start: Fit | None = None,
) -> Generator[Fit, None, None]:
    """Counts the text, then yields the fit after each epoch. Close it if you stop early.

    `start` is a fit to go on from. Its words are matched by name.
    """
    memory_plan = plan_memory(
        text.n_tokens, vocabulary.counts, settings, resources.max_memory, resources.workers
    )
    bar = tqdm(total=settings.epochs, desc="counting", unit="epoch", disable=not resources.progress)
    store = BlockStore(resources.max_memory is not None, memory_plan.disk_bytes)
    with bar, closing(store), thread_pool(memory_plan.workers) as pool:
        began = time.perf_counter()
        counted = CountedText.of(text, vocabulary, settings, pool, store, memory_plan.shard_size)
        cells = counted.problem.by_row
        logger.info(
            "counted %i observed cells for %i words and %i contexts in %.1fs",
            cells.row_sizes.sum(),
            *cells.shape,
            time.perf_counter() - began,
        )
        bar.set_description("training")
        began = time.perf_counter()
        for epoch, fitted in enumerate(counted.solve(settings, pool, start)):
            seconds = time.perf_counter() - began
            logger.info("EPOCH %i: objective %.6g, took %.2fs", epoch, fitted.loss, seconds)
            bar.set_postfix(objective=f"{fitted.loss:.5g}", refresh=False)
            bar.update()
            with serial_blas.released():  # Callbacks run here, and may want BLAS's threads.
                yield fitted
            began = time.perf_counter()


def fit(
    text: EncodedText,
    settings: Settings,
    resources: Resources = _ALL_CORES,
    start: Fit | None = None,
) -> Fit:
    vocabulary = select_vocabulary(text, settings.min_count, settings.max_final_vocab)
    return last(fit_epochs(text, vocabulary, settings, resources, start))


def fit_vectors(text: EncodedText, settings: Settings, workers: int | None = None) -> KeyedVectors:
    return fit(text, settings, Resources(workers)).keyed_vectors(workers)


def last(fits: Iterator[Fit]) -> Fit:
    return deque(fits, maxlen=1).pop()


def _at_least_two(placed: np.ndarray) -> np.ndarray:
    if placed.sum() < 2:
        raise ValueError(
            f"only {placed.sum()} of the {len(placed):,} words occur near another word more often "
            "than chance, so there is nothing to learn from. Add text, or pass sample=0 (no "
            "subsampling) and shift=0"
        )
    return placed


def _warn_of_collapse(words: np.ndarray, settings: Settings) -> None:
    if settings.penalties[1] <= MOST_REGULARIZATION:
        return
    energies = np.linalg.eigvalsh(words[:, :-1].T @ words[:, :-1]) / len(words)
    alive = np.count_nonzero(energies > max(1e-6, 1e-3 * energies[-1]))
    if alive < min(settings.vector_size, len(words) // 10) / 2:
        warnings.warn(
            f"the vectors collapsed: regularization={settings.regularization:g} left {alive} of "
            f"{settings.vector_size} dimensions in use; lower it (the default is 2**-8 at most)",
            stacklevel=2,
        )


def _columns_of(counts: list[Counts]) -> dict[str, slice]:
    edges = np.cumsum([0, *(part.kind.n_columns for part in counts)]).tolist()
    return {part.kind.name: slice(edges[at], edges[at + 1]) for at, part in enumerate(counts)}
