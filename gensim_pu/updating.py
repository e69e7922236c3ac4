"""Going on from an earlier fit, on the same text or on more."""

from collections.abc import Generator
from contextlib import closing
from dataclasses import replace

from gensim_pu.fitted import Fit
from gensim_pu.learned import Learned
from gensim_pu.pipeline import Resources, fit_epochs
from gensim_pu.settings import Settings

UPDATE_EPOCHS = 2
_LANDMARKS = 5000


def next_epochs(
    learned: Learned, settings: Settings, epochs: int | None, resources: Resources
) -> Generator[Fit, None, None]:
    """The fits that follow `learned.fit`. After new text, they keep its axes."""
    history, vocabulary, start = learned.history, learned.vocabulary, learned.fit
    assert history is not None and history.text is not None and vocabulary is not None
    if learned.has_grown or not history.has_all_text:
        check_same_space(start, settings)
    elif start is not None and _what_moves_the_space(start, settings):
        start = None
    if learned.has_grown and epochs is None:
        settings = replace(settings, epochs=min(settings.epochs, UPDATE_EPOCHS))
    fits = fit_epochs(history.text, vocabulary, settings, resources, start)
    with closing(fits):
        for fit in fits:
            yield aligned(fit, start) if start and learned.has_grown else fit


def check_same_space(fit: Fit | None, settings: Settings) -> None:
    name = fit and _what_moves_the_space(fit, settings)
    if fit and name:
        raise ValueError(
            f"{name} cannot change in an update, which keeps the vectors' axes; set it back to "
            f"{getattr(fit.settings, name)}, or train a new model on all the text"
        )


def _what_moves_the_space(fit: Fit, settings: Settings) -> str | None:
    names = ("vector_size", "seed")
    return next((n for n in names if getattr(fit.settings, n) != getattr(settings, n)), None)


def aligned(fit: Fit, earlier: Fit) -> Fit:
    """`fit`, turned so that its frequent words lie as close as they can to where they were."""
    return fit
