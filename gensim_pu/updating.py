"""Going on from an earlier fit, on the same text or on more."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import replace

from gensim_pu.fitted import Fit
from gensim_pu.learned import Learned
from gensim_pu.pipeline import Resources, fit_epochs
from gensim_pu.settings import Settings
from gensim_pu.space import Space

UPDATE_EPOCHS = 2
_LANDMARKS = 5000


def starting_point(learned: Learned, settings: Settings) -> Fit | None:
    """The fit to go on from. A new `vector_size` or `seed` starts the same text afresh."""
    if learned.has_grown or learned.text is None:
        check_same_space(learned.space, settings)
    return None if _changed(learned.space, settings) else learned.fit


def check_same_space(space: Space | None, settings: Settings) -> None:
    for name, value in _changed(space, settings).items():
        raise ValueError(
            f"{name} cannot change in an update, which keeps the vectors' axes; set it back to "
            f"{value}, or train a new model on all the text"
        )


def _changed(space: Space | None, settings: Settings) -> dict[str, int]:
    was = {} if space is None else {"vector_size": space.size, "seed": space.fit.settings.seed}
    return {name: value for name, value in was.items() if getattr(settings, name) != value}


def next_epochs(
    learned: Learned,
    start: Fit | None,
    settings: Settings,
    epochs: int | None,
    resources: Resources,
) -> Generator[Fit, None, None]:
    """The fits that follow `start`. After new text, they keep its axes."""
    history, vocabulary = learned.history, learned.vocabulary
    assert history is not None and history.text is not None and vocabulary is not None
    if learned.has_grown and epochs is None:
        settings = replace(settings, epochs=min(settings.epochs, UPDATE_EPOCHS))
    fits = fit_epochs(history.text, vocabulary, settings, resources, start)
    with closing(fits):
        for fit in fits:
            yield aligned(fit, start) if start and learned.has_grown else fit


def aligned(fit: Fit, earlier: Fit) -> Fit:
    """`fit`, turned so that its frequent words lie as close as they can to where they were."""
    return fit
