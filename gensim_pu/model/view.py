"""What code outside this package may know of a model."""

from dataclasses import dataclass, replace
from typing import Any

from gensim.models import KeyedVectors

from gensim_pu.corpus import EncodedText, read_more
from gensim_pu.model.pumodel import PUModel
from gensim_pu.model.saving import SavedVectors
from gensim_pu.model.state import ModelState
from gensim_pu.settings import Settings
from gensim_pu.text import Splitter, TextProcessor, WordLookup
from gensim_pu.training.fit import Fit


@dataclass(frozen=True, eq=False)
class ModelView:
    """A model at one moment. `text` is None unless the model holds all of it.

    `settings` are those in force. `refit_settings` are for training again without the prior, and
    leave unset the defaults that depend on a text's size.
    """

    text: EncodedText | None
    n_tokens: int
    processor: TextProcessor | None
    fit: Fit | None
    settings: Settings
    refit_settings: Settings
    _state: ModelState

    def read_again(self, *source: Any, dictionary: Any = None, **options: Any) -> EncodedText:
        """The model's own text, from a corpus that the user gives. Any other text is refused."""
        inputs, history = (
            self._state.inputs.given(dictionary=dictionary),
            self._state.training.history,
        )
        text = read_more(self.processor, *source, dictionary=inputs.dictionary, **options)
        if history is None or text.fingerprint != history.fingerprint:
            raise ValueError(
                f"this corpus ({text.n_tokens:,} tokens) is not the text that the model learned "
                f"from ({self.n_tokens:,} tokens), so results on it would mislead. Give all of the "
                "training text, updates included, and read it with the same options"
            )
        return text


def view_of(model: PUModel) -> ModelView:
    state = model._state
    training, solver = state.training, state.solver_settings
    return ModelView(
        training.text,
        training.history.n_tokens if training.history else 0,
        state.inputs.processor,
        training.fit,
        state.settings,
        replace(
            state.parameters.settings, contexts=solver.contexts, vector_size=solver.vector_size
        ),
        state,
    )


def lookup_of(model: PUModel | KeyedVectors | Any) -> WordLookup:
    """Finds typed words in any model or vectors, by the model's own tokeniser if it has one."""
    if isinstance(model, PUModel):
        return model._lookup()
    return WordLookup(getattr(model, "wv", model).key_to_index, processor_of(model))


def processor_of(model: Any) -> TextProcessor | None:
    """How a model split its text, where that is known."""
    if isinstance(model, PUModel):
        return model._state.inputs.processor
    return model.processor if isinstance(model, SavedVectors) else None


def restore_tokenizer(model: PUModel, tokenizer: Splitter) -> None:
    """Gives an unpickled model the user's function that it left behind."""
    processor = model._state.inputs.processor
    model._use_processor(processor and processor.using(tokenizer))
