"""A model's parameters as attributes, so that assigning to one is checked and takes effect."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, fields, replace
from typing import TYPE_CHECKING, Any

from gensim.models import KeyedVectors

from gensim_pu._utils.threads import resolve_workers
from gensim_pu.corpus import EncodedText
from gensim_pu.model.arguments import (
    ACCEPTED,
    PASSED_TO,
    REFUSED,
    advice_for_attribute,
    check_leftovers,
)
from gensim_pu.model.inputs import ModelInputs
from gensim_pu.model.state import TrainingState
from gensim_pu.prior import Prior
from gensim_pu.settings import Settings, checked
from gensim_pu.training.memory import parse_bytes
from gensim_pu.training.pipeline import Resources

SETTING_NAMES = tuple(field.name for field in fields(Settings))
RESOURCE_NAMES = tuple(field.name for field in fields(Resources))
_SHRINK_WINDOWS = {True: "linear", False: "uniform"}


class ModelStateError(ValueError, RuntimeError):
    """A call came at the wrong time. Word2Vec raises RuntimeError for these."""


class Parameters:
    """`_settings` is what was asked for, and `_explicit` names what the user gave."""

    _settings: Settings
    _resources: Resources
    _explicit: frozenset[str]
    _preset: str | None
    _busy: threading.Lock
    _learned: TrainingState
    _sources: ModelInputs

    def _set_parameters(self, preset: str | None, given: dict[str, Any]) -> None:
        self._busy = threading.Lock()
        self._preset = preset
        self._settings = Settings.resolve(preset)
        self._resources = Resources()
        self._explicit = frozenset()
        for name, value in given.items():
            setattr(self, name, value)

    def _settings_in_force(self) -> Settings:
        settings, history, prior = self._settings, self._learned.history, self._sources.prior
        if prior is not None and "vector_size" not in self._explicit:
            settings = replace(settings, vector_size=prior.default_size(settings.vector_size))
        if history is None:
            return settings
        settings = settings.for_corpus(history.n_tokens)
        return settings if history.ordered else replace(settings, contexts=("window",))

    def _solver_settings(self) -> Settings:
        """With a prior, the corpus fills only a part of `vector_size`."""
        settings, prior = self._settings_in_force(), self._sources.prior
        if prior is None:
            return settings
        usual = Settings.resolve(self._preset).vector_size
        return replace(settings, vector_size=prior.corpus_size(settings.vector_size, usual))

    def _check_suits(self, text: EncodedText) -> None:
        if text.ordered:
            return
        asked = {name: getattr(self._settings, name) for name in self._explicit}
        if asked.get("contexts", ("window",)) != ("window",):
            raise ValueError(
                f"contexts={asked['contexts']} needs word order, which bags of words lack; leave "
                "it out, or pass lists of tokens"
            )
        if "window_weight" in asked:
            raise ValueError(
                "window_weight and shrink_windows weigh words by distance, which bags of words "
                "lack; leave them out, or pass lists of tokens"
            )

    @contextmanager
    def _exclusively(self) -> Iterator[None]:
        if not self._busy.acquire(blocking=False):
            raise ModelStateError(
                "this model is busy training, and cannot be changed or trained from a callback or "
                "another thread; wait until it is done, or use a second model"
            )
        try:
            yield
        finally:
            self._busy.release()

    @property
    def preset(self) -> str | None:
        return self._preset

    @preset.setter
    def preset(self, value: str | None) -> None:
        raise TypeError(f"a preset is chosen when the model is made: PUModel(preset={value!r})")

    @property
    def shrink_windows(self) -> bool | None:
        """None under the harmonic weights, which Word2Vec does not have."""
        return {"linear": True, "uniform": False}.get(self._settings.window_weight)

    @shrink_windows.setter
    def shrink_windows(self, value: bool) -> None:
        self.window_weight = _SHRINK_WINDOWS[checked("shrink_windows", value)]

    @property
    def prior(self) -> str | None:
        """What the prior is, in words. Assign the prior to give it back to a loaded model."""
        return None if self._sources.prior is None else self._sources.prior.description

    @prior.setter
    def prior(self, prior: Any) -> None:
        old = self._sources.prior
        if self._learned.space is not None and (prior is None) != (old is None):
            raise ModelStateError("a trained model cannot gain or lose a prior; make a new model")
        options = (old.limit, old.strength) if old and prior is not None else ()
        with self._exclusively():
            new = Prior.open(prior, *options)
            if self._learned.space is not None and old and new and new.size != old.size:
                raise ValueError(
                    f"this model was trained with a prior of {old.size} dimensions, and this one "
                    f"has {new.size}; pass the same prior, or make a new model"
                )
            sources = replace(self._sources, prior=new)
            self._sources = sources.for_words(self._learned.chosen_words, self.progress)

    @property
    def prior_limit(self) -> int | None:
        return None if self._sources.prior is None else self._sources.prior.limit

    @prior_limit.setter
    def prior_limit(self, limit: int | None) -> None:
        raise TypeError(
            f"prior_limit is chosen when the model is made: PUModel(prior_limit={limit})"
        )

    @property
    def prior_strength(self) -> float | None:
        """The strength that was set, or else the one that training chose."""
        prior, space = self._sources.prior, self._learned.space
        if prior is None or prior.strength is not None or space is None:
            return None if prior is None else prior.strength
        join = space.join()
        return None if join is None else join.strength

    @prior_strength.setter
    def prior_strength(self, strength: float | None) -> None:
        if self._sources.prior is None:
            raise TypeError("prior_strength has no effect without a prior; set model.prior first")
        with self._exclusively():
            self._sources = replace(
                self._sources, prior=self._sources.prior.with_strength(strength)
            )

    def __getattr__(self, name: str) -> Any:
        if "_unread" in vars(self) and not name.startswith("__"):
            raise AttributeError("this model's arrays are still in its file: use PUModel.load")
        if name in SETTING_NAMES:
            return getattr(self._settings_in_force(), name)
        if name == "workers":
            return resolve_workers(self._resources.workers)
        if name in RESOURCE_NAMES:
            return getattr(self._resources, name)
        if name in ("sg", "hs", "sorted_vocab", "compute_loss"):
            return ACCEPTED[name][0]
        advice = advice_for_attribute(name, KeyedVectors)
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}{advice}")

    if not TYPE_CHECKING:  # A type checker would take this as leave to assign anything.

        def __setattr__(self, name, value):
            if name in SETTING_NAMES:
                with self._exclusively():
                    self._settings = replace(self._settings, **{name: value})
                    self._explicit |= {name}
            elif name in RESOURCE_NAMES:
                with self._exclusively():
                    self._resources = replace(self._resources, **{name: _resource(name, value)})
            elif name in REFUSED or name in ACCEPTED:
                check_leftovers({name: value}, type(self).__name__, ())
            elif name in PASSED_TO and value:
                raise TypeError(f"{name} is not an attribute: pass {name}= to {PASSED_TO[name]}")
            else:
                super().__setattr__(name, value)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *SETTING_NAMES, *RESOURCE_NAMES]

    def _parameters_state(self) -> dict[str, Any]:
        return {
            "preset": self._preset,
            "settings": asdict(self._settings),
            "explicit": sorted(self._explicit),
            "resources": asdict(self._resources),
        }

    def _restore_parameters(self, state: dict[str, Any]) -> None:
        self._set_parameters(None, state["resources"])
        self._preset = state["preset"]
        self._settings = Settings(**state["settings"])
        self._explicit = frozenset(state["explicit"])


def _resource(name: str, value: Any) -> Any:
    if name == "workers":
        count = resolve_workers(value)
        # "Every core" is asked again on the machine that loads the model.
        return None if value in (None, -1) else count
    if name == "max_memory":
        return parse_bytes(value)
    return checked(name, value)
