"""All of a model's state as one value. Each step makes a new one, so a failure loses nothing."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from gensim.models import KeyedVectors

from gensim_pu._utils.block_store import BlockStore
from gensim_pu._utils.threads import resolve_workers
from gensim_pu.model.cached_vectors import untrained_vectors
from gensim_pu.model.inputs import ModelInputs
from gensim_pu.model.parameters import SETTING_NAMES, Parameters
from gensim_pu.model.trained_vectors import TrainedVectors
from gensim_pu.model.training_state import TrainingState
from gensim_pu.prior import Prior
from gensim_pu.settings import Settings


class ModelStateError(ValueError, RuntimeError):
    """A model's method was called at the wrong time, such as ``train`` before ``build_vocab``.

    It is also raised if a model is changed while it trains, or if training would overwrite edits
    to ``wv``. It can be caught as a ``ValueError`` or a ``RuntimeError``.

    Examples
    --------
    >>> from gensim_pu import ModelStateError, PUModel
    >>> try:
    ...     PUModel().train()
    ... except ModelStateError as error:
    ...     print(error)
    you must first build a vocabulary: call build_vocab, then train
    """


@dataclass(frozen=True, eq=False)
class ModelState:
    """`store` keeps the text: in memory or, under `max_memory`, in a scratch file."""

    parameters: Parameters
    inputs: ModelInputs
    training: TrainingState = field(default_factory=TrainingState)
    store: BlockStore = field(default_factory=BlockStore)

    @cached_property
    def settings(self) -> Settings:
        """The settings in force, with those that follow from the prior and the text."""
        settings, history, prior = (
            self.parameters.settings,
            self.training.history,
            self.inputs.prior,
        )
        if prior is not None and "vector_size" not in self.parameters.explicit:
            settings = replace(settings, vector_size=prior.default_size(settings.vector_size))
        if history is None:
            return settings
        settings = settings.for_corpus(history.n_tokens)
        return settings if history.ordered else replace(settings, contexts=("window",))

    @property
    def solver_settings(self) -> Settings:
        """With a prior, the corpus fills only a part of `vector_size`."""
        settings, prior = self.settings, self.inputs.prior
        if prior is None:
            return settings
        usual = Settings.resolve(self.parameters.preset).vector_size
        return replace(settings, vector_size=prior.corpus_size(settings.vector_size, usual))

    def value_of(self, name: str) -> Any:
        """A parameter's value in force."""
        resources = self.parameters.resources
        if name == "shrink_windows":
            return {"linear": True, "uniform": False}.get(self.settings.window_weight)
        if name == "workers":
            return resolve_workers(resources.workers)
        return getattr(self.settings if name in SETTING_NAMES else resources, name)

    def with_value(self, name: str, value: Any) -> "ModelState":
        return replace(self, parameters=self.parameters.with_value(name, value))

    def with_epochs(self, epochs: int) -> "ModelState":
        """As in gensim, `train(epochs=)` stays in force. Later updates still choose their own."""
        settings = replace(self.parameters.settings, epochs=epochs)
        return replace(self, parameters=replace(self.parameters, settings=settings))

    def trained(self, purpose: str) -> TrainedVectors:
        if self.training.vectors is None:
            raise ModelStateError(f"{purpose} needs a trained model: call build_vocab and train")
        return self.training.vectors

    def make_vectors(self) -> KeyedVectors:
        training, settings = self.training, self.settings
        if training.vectors is None:
            return untrained_vectors(training.chosen_words, settings.vector_size, settings.seed)
        return training.vectors.keyed_vectors(self.parameters.resources.workers)

    def new_store(self) -> BlockStore:
        return BlockStore(on_disk=self.parameters.resources.max_memory is not None)

    def with_text_in(self, store: BlockStore | None) -> "ModelState":
        """With the text copied to another store, or let go."""
        return replace(
            self, training=self.training.with_text_in(store), store=store or BlockStore()
        )

    def with_text_in_place(self) -> "ModelState":
        """The text moves to or from the disk if `max_memory` has been set or cleared."""
        store = self.new_store()
        return self if store.on_disk == self.store.on_disk else self.with_text_in(store)

    def with_prior(self, prior: Prior | None) -> "ModelState":
        return replace(self, inputs=replace(self.inputs, prior=prior))

    def with_prior_looked_up(self) -> "ModelState":
        """With the prior's vectors for the words that are chosen."""
        prior, words = self.inputs.prior, self.training.chosen_words
        if prior is None or words is None:
            return self
        return self.with_prior(prior.for_words(words.words, self.parameters.resources.progress))

    def given_prior(self, source: Any) -> "ModelState":
        """With another prior, or the same one back after loading."""
        old, is_trained = self.inputs.prior, self.training.vectors is not None
        if is_trained and (source is None) != (old is None):
            raise ModelStateError("a trained model cannot gain or lose a prior; make a new model")
        new = Prior.open(source, *((old.limit, old.strength) if old and source is not None else ()))
        if is_trained and old and new and new.size != old.size:
            raise ValueError(
                f"this model was trained with a prior of {old.size} dimensions, and this one "
                f"has {new.size}; pass the same prior, or make a new model"
            )
        return self.with_prior(new).with_prior_looked_up()

    def to_state(self, include_text: bool) -> dict[str, Any]:
        return {
            "parameters": self.parameters.to_state(),
            "sources": self.inputs.to_state(),
            "learned": self.training.to_state(include_text),
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "ModelState":
        inputs = ModelInputs.from_state(state["sources"])
        training = TrainingState.from_state(state["learned"], inputs.prior)
        return cls(Parameters.from_state(state["parameters"]), inputs, training)
