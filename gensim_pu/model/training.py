"""A model's next epochs: where they start, how many there are, and the memory that they take."""

import logging
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace

from gensim.models import KeyedVectors

from gensim_pu._utils.messages import argument, warn
from gensim_pu.model.state import ModelState, ModelStateError
from gensim_pu.model.trained_vectors import TrainedVectors
from gensim_pu.model.training_state import TrainingState
from gensim_pu.training import memory
from gensim_pu.training.alignment import aligned
from gensim_pu.training.fit import Fit
from gensim_pu.training.pipeline import fit_epochs

logger = logging.getLogger(__name__)

_SMALL_UPDATE_EPOCHS = 2
_TINY_CORPUS_TOKENS = 1000


def check_can_train(state: ModelState) -> None:
    if state.training.chosen_words is None:
        raise ModelStateError("you must first build a vocabulary: call build_vocab, then train")
    if state.training.thresholds != (state.settings.min_count, state.settings.max_final_vocab):
        raise ModelStateError(
            "min_count or max_final_vocab changed after the words were chosen; call "
            "build_vocab again, or set it back"
        )


def check_can_update(state: ModelState) -> None:
    if state.training.vocabulary is None:
        raise ModelStateError(
            "there is nothing to update yet: first call build_vocab without update, and train"
        )
    changed = _changed_axes(state)
    if changed:
        name = min(changed)
        raise ValueError(
            f"{name} cannot change in an update, which keeps the vectors' axes; set it back to "
            f"{changed[name]}, or train a new model on all the text"
        )


def estimate_memory(state: ModelState, vocab_size: int | None) -> dict[str, int]:
    settings, budget = state.solver_settings, state.parameters.resources.max_memory
    n_tokens, n_types, counts = state.training.sizes(vocab_size, settings.min_count)
    parts = memory.estimate_memory(n_tokens, n_types, counts, settings, budget)
    prior = state.prior
    if prior:
        # The prior's source is in memory already, so "process" includes it.
        parts["prior"] = prior.without_source().peak_bytes(len(counts), state.settings.vector_size)
        parts["total"] += parts["prior"]
    return parts


def next_states(
    state: ModelState, epochs: int | None, like: KeyedVectors | None
) -> Generator[ModelState, None, None]:
    """Validates the state at once, and returns a generator of the state after each epoch.

    With a prior, the vectors keep the axes of `like`.
    """
    training = state.training
    history, vocabulary = training.history, training.vocabulary
    assert history is not None and history.text is not None and vocabulary is not None
    state.parameters.settings_for(history.text)
    _check_room_for_prior(state)
    start = _starting_fit(state)
    if start is None and training.losses:
        logger.info("vector_size or seed has changed, so training starts afresh")
        training = replace(training, losses=())
    settings = replace(state.solver_settings, epochs=epochs or _default_epochs(state))
    if history.n_tokens < _TINY_CORPUS_TOKENS or len(vocabulary) < settings.vector_size:
        warn(
            f"a corpus of {history.n_tokens:,} tokens and {len(vocabulary):,} words is too small "
            f"for meaningful vectors of {argument('vector_size', settings.vector_size)}; add "
            "text, or lower that or the minimum count"
        )
    anchor = None if history.has_all_text else training.anchor or start
    if anchor:
        logger.warning(
            "this model does not hold its earlier text, so its own factors stand in for it; "
            "save it with its text to have updates count all the text again"
        )
    warm = None if _outgrown(training) else start
    fits = fit_epochs(history.text, vocabulary, settings, state.parameters.resources, warm, anchor)
    realign = start if training.has_grown and not anchor else None

    def states(latest: TrainingState) -> Generator[ModelState, None, None]:
        with closing(fits):
            for fit in fits:
                if realign:
                    fit = aligned(fit, realign)
                if start and start.settings.contexts == settings.contexts:
                    fit = replace(fit, shaping=start.shaping)
                size = state.settings.vector_size
                latest = latest.after(
                    TrainedVectors(fit, size, state.prior, like if start else None)
                )
                yield replace(state, training=latest)

    return states(training)


def _starting_fit(state: ModelState) -> Fit | None:
    """The fit to go on from. A new `vector_size` or `seed` starts the same text afresh."""
    training = state.training
    if training.text is None and training.fit is None:
        raise ValueError(
            "this model was saved untrained and without its first text; pass all the text that "
            "build_vocab has read to train"
        )
    if training.has_grown or training.text is None:
        check_can_update(state)
    return None if _changed_axes(state) else training.fit


def _changed_axes(state: ModelState) -> dict[str, int]:
    """The earlier values of the settings that decide the axes, where they have been changed."""
    vectors = state.training.vectors
    was = {"vector_size": vectors.size, "seed": vectors.fit.settings.seed} if vectors else {}
    return {name: value for name, value in was.items() if getattr(state.settings, name) != value}


def _default_epochs(state: ModelState) -> int:
    training, usual = state.training, state.settings.epochs
    is_small = training.has_grown and training.new_share < 1 / 3 and not _outgrown(training)
    was_set = "epochs" in state.parameters.explicit
    return min(usual, _SMALL_UPDATE_EPOCHS) if is_small and not was_set else usual


def _outgrown(training: TrainingState) -> bool:
    """Whether the text grew so much that starting afresh beats going on from the old factors."""
    fit = training.fit
    if fit is None or not training.has_grown or training.text is None:
        return False
    return training.new_share > 1 / 2 or len(fit.vocabulary) < 2 * fit.settings.vector_size


def _check_room_for_prior(state: ModelState) -> None:
    """The fit checks its own needs, but knows nothing of the join that follows it."""
    budget = state.parameters.resources.max_memory
    if state.prior is None or budget is None:
        return
    needed = estimate_memory(state, None)["total"]
    if needed > budget:
        raise memory.NotEnoughMemory(
            f"max_memory is too small: with the prior it takes {needed // 2**20 + 1}MiB. "
            "Raise max_memory, or lower prior_limit or vector_size"
        )
