"""Going on from an earlier fit, on the same text or on more."""

import logging
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace

import numpy as np
from scipy.linalg import orthogonal_procrustes

from gensim_pu._utils.threads import serial_blas
from gensim_pu.model.state import TrainingState
from gensim_pu.model.trained_vectors import TrainedVectors
from gensim_pu.settings import Settings
from gensim_pu.training.anchored import anchored_epochs
from gensim_pu.training.fit import Fit
from gensim_pu.training.pipeline import Resources, fit_epochs

logger = logging.getLogger(__name__)

_UPDATE_EPOCHS = 2
_LANDMARKS = 5000


def starting_point(learned: TrainingState, settings: Settings) -> Fit | None:
    """The fit to go on from. A new `vector_size` or `seed` starts the same text afresh."""
    if learned.text is None and learned.fit is None:
        raise ValueError(
            "this model was saved untrained and without its first text; pass all the text that "
            "build_vocab has read to train"
        )
    if learned.has_grown or learned.text is None:
        check_same_space(learned.space, settings)
    return None if _changed(learned.space, settings) else learned.fit


def default_epochs(learned: TrainingState, settings: Settings) -> int:
    """A small addition needs only a few."""
    is_small = learned.has_grown and learned.new_share < 1 / 3 and not _outgrown(learned)
    return min(settings.epochs, _UPDATE_EPOCHS) if is_small else settings.epochs


def _outgrown(learned: TrainingState) -> bool:
    """Whether the old factors would hold the solver back: it is slow to find new directions."""
    fit = learned.fit
    if fit is None or not learned.has_grown or learned.text is None:
        return False
    return learned.new_share > 1 / 2 or len(fit.vocabulary) < 2 * fit.settings.vector_size


def check_same_space(space: TrainedVectors | None, settings: Settings) -> None:
    for name, value in _changed(space, settings).items():
        raise ValueError(
            f"{name} cannot change in an update, which keeps the vectors' axes; set it back to "
            f"{value}, or train a new model on all the text"
        )


def _changed(space: TrainedVectors | None, settings: Settings) -> dict[str, int]:
    was = {} if space is None else {"vector_size": space.size, "seed": space.fit.settings.seed}
    return {name: value for name, value in was.items() if getattr(settings, name) != value}


def next_epochs(
    learned: TrainingState,
    start: Fit | None,
    settings: Settings,
    resources: Resources,
) -> Generator[Fit, None, None]:
    """The fits that follow `start`. After new text, they keep its axes."""
    history, vocabulary = learned.history, learned.vocabulary
    assert history is not None and history.text is not None and vocabulary is not None
    if history.has_all_text:
        warm = None if _outgrown(learned) else start
        with closing(fit_epochs(history.text, vocabulary, settings, resources, warm)) as fits:
            for fit in fits:
                yield aligned(fit, start) if start and learned.has_grown else fit
    else:
        logger.warning(
            "this model does not hold its earlier text, so its own factors stand in for it as the "
            "prior; save with include_text=True to have updates count all the text again"
        )
        anchor = learned.anchor or start
        assert anchor is not None
        yield from anchored_epochs(history.text, vocabulary, settings, resources, anchor)


def aligned(fit: Fit, earlier: Fit) -> Fit:
    """`fit`, turned so that its frequent words lie as close as they can to where they were.

    Turning every factor alike changes neither the objective nor any cosine.
    """
    index = earlier.vocabulary.index
    landmarks = [
        (row, index[w]) for row, w in enumerate(fit.vocabulary.words[:_LANDMARKS]) if w in index
    ]
    if not landmarks:
        return fit
    rows, earlier_rows = np.transpose(landmarks)
    with serial_blas:
        turn = np.eye(fit.words.shape[1], dtype=np.float32)  # The bias comes last, and stays.
        turn[:-1, :-1], _ = orthogonal_procrustes(
            _directions(fit, rows), _directions(earlier, earlier_rows)
        )
        contexts = {kind: factors @ turn for kind, factors in fit.contexts.items()}
        return replace(fit, words=fit.words @ turn, contexts=contexts)


def _directions(fit: Fit, rows: np.ndarray) -> np.ndarray:
    vectors = fit.words[rows, :-1]
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-30)
