"""The one training loop: for the model, its updates, and every refit."""

import logging
import time
from collections import deque
from collections.abc import Generator, Iterator

from gensim.models import KeyedVectors
from tqdm.auto import tqdm

from gensim_pu._utils.threads import serial_blas
from gensim_pu.corpus import EncodedText, Vocabulary
from gensim_pu.settings import Settings
from gensim_pu.training.anchored import anchored_fits
from gensim_pu.training.counted import CountedText
from gensim_pu.training.fit import Fit
from gensim_pu.training.workspace import Resources, workspace_for

logger = logging.getLogger(__name__)


def fit_epochs(
    text: EncodedText,
    vocabulary: Vocabulary,
    settings: Settings,
    resources: Resources,
    start: Fit | None = None,
    anchor: Fit | None = None,
) -> Generator[Fit, None, None]:
    """Counts the text, then yields the fit after each epoch. Close it if you stop early.

    `start` is a fit to go on from, and `anchor` one that stands in for earlier text which is gone.
    """
    bar = tqdm(total=settings.epochs, desc="counting", unit="epoch", disable=not resources.progress)
    with bar, workspace_for(text, vocabulary, settings, resources) as workspace:
        if anchor is None:
            fits = CountedText.of(text, vocabulary, settings, workspace).solve(settings, start)
        else:
            fits = anchored_fits(text, vocabulary, settings, workspace, anchor)
        bar.set_description("training")
        began = time.perf_counter()
        for epoch, fitted in enumerate(fits):
            seconds = time.perf_counter() - began
            logger.info("EPOCH %i: objective %.6g, took %.2fs", epoch, fitted.loss, seconds)
            bar.set_postfix(objective=f"{fitted.loss:.5g}", refresh=False)
            bar.update()
            with serial_blas.released():  # Callbacks run here, and may want BLAS's threads.
                yield fitted
            began = time.perf_counter()


def fit_vectors(
    text: EncodedText,
    settings: Settings,
    workers: int | None = None,
    vocabulary: Vocabulary | None = None,
) -> KeyedVectors:
    vocabulary = vocabulary or settings.vocabulary_of(text)
    return last(fit_epochs(text, vocabulary, settings, Resources(workers))).keyed_vectors(workers)


def last(fits: Iterator[Fit]) -> Fit:
    return deque(fits, maxlen=1).pop()
