"""What code outside this package may know of a model."""

from dataclasses import replace
from typing import Any

from gensim.models import KeyedVectors

from gensim_pu.model.pumodel import PUModel
from gensim_pu.model.saving import SavedVectors
from gensim_pu.model.state import ModelState
from gensim_pu.text import Splitter, TextProcessor, WordLookup


def view_of(model: PUModel) -> ModelState:
    """The model at this moment. The state is immutable, so later training does not change it."""
    return model._state


def lookup_of(model: PUModel | KeyedVectors | Any) -> WordLookup:
    """Finds typed words in any model or vectors, by the model's own tokeniser if it has one."""
    if isinstance(model, PUModel):
        return model._lookup()
    return WordLookup(getattr(model, "wv", model).key_to_index, processor_of(model))


def processor_of(model: Any) -> TextProcessor | None:
    """How a model split its text, where that is known."""
    if isinstance(model, PUModel):
        return model._state.processor
    return model.processor if isinstance(model, SavedVectors) else None


def restore_tokenizer(model: PUModel, tokenizer: Splitter) -> None:
    """Gives an unpickled model the user's function that it left behind."""
    processor = model._state.processor
    model._commit(replace(model._state, processor=processor and processor.using(tokenizer)))
