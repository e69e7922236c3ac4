"""`save`, `load`, pickling and copying."""

import copy
import logging
import pickle
from collections.abc import Iterable
from numbers import Real
from typing import Any, TypeVar

import numpy as np
from gensim.utils import SaveLoad

from gensim_pu.model import persistence
from gensim_pu.model.cached_vectors import CachedVectors
from gensim_pu.model.inputs import ModelInputs
from gensim_pu.model.persistence import FORMAT_VERSION, KeyPath, State
from gensim_pu.model.state import TrainingState
from gensim_pu.model.training import Training

logger = logging.getLogger(__name__)

Model = TypeVar("Model", bound="Saving")

# Where the arrays of the attributes that `separately` may name are found in the state.
_PLACES = {"wv": ("wv",), "vectors": ("wv",), "cv": ("learned", "space")}


class Saving(Training):
    """Attributes without an underscore, the user's own included, are saved as they are."""

    def save(
        self,
        fname_or_handle: Any,
        separately: Iterable[str] | None = None,
        sep_limit: int = 10 * 1024**2,
        ignore: Iterable[str] = frozenset(),
        pickle_protocol: int = 4,
        *,
        include_text: bool = False,
    ) -> None:
        """Saves to a path, a URI or an open binary file. If it fails, the old file is intact.

        Arrays of `sep_limit` elements or more, or else those of the attributes named in
        `separately`, go to side files when the target is an uncompressed local path.
        `ignore` names attributes to save as None. `include_text` adds the encoded text, which
        makes later updates exact, and lets anyone who has the file read the text.
        """
        if not isinstance(sep_limit, Real):
            raise TypeError(f"sep_limit must be a number of array elements; got {sep_limit!r}")
        places = None if separately is None else self._places_of(_names(separately))
        state = self._to_state(include_text)
        attributes = state["attributes"]
        if attributes["lifecycle_events"] is not None:
            # The live model gets the event only if the save succeeds.
            recorder = SaveLoad()
            recorder.add_lifecycle_event("saving", log_level=0, include_text=include_text)
            events = recorder.lifecycle_events
            attributes["lifecycle_events"] = attributes["lifecycle_events"] + events
        for name in _names(ignore):
            if name not in vars(self) and hasattr(self, name):
                raise ValueError(
                    f"ignore cannot leave out {name!r}, which the model needs; to save only the "
                    "vectors, write model.wv.save(path)"
                )
            if name in attributes:
                attributes[name] = None

        def goes_beside(keys: KeyPath, array: np.ndarray) -> bool:
            if places is None:
                return array.size >= max(sep_limit, 1)
            return any(keys[: len(place)] == place for place in places)

        def pickled(bare_state: State) -> bytes:
            shell = type(self).__new__(type(self))
            vars(shell)["_unread"] = bare_state
            try:
                return pickle.dumps(shell, pickle_protocol)
            except (pickle.PicklingError, AttributeError, TypeError) as error:
                raise TypeError(
                    f"an attribute that was added to the model cannot be saved ({error}); name it "
                    "in ignore="
                ) from error

        persistence.write(fname_or_handle, state, pickled, goes_beside)
        self.add_lifecycle_event("saving", include_text=include_text)
        logger.info("saved %s", persistence.name_of(fname_or_handle))

    @classmethod
    def load(cls: type[Model], fname: Any, mmap: str | None = None) -> Model:
        """Loads from a path, a URI or an open binary file. It is a pickle: trust its source.

        `mmap="r"` maps the arrays in place of reading them, at any size.
        """
        logger.info("loading %s object from %s", cls.__name__, persistence.name_of(fname))
        with persistence.opened(fname) as (model, file):
            persistence.check_class(model, cls, fname)
            model._take_arrays(file, fname, mmap)
        model.add_lifecycle_event("loaded")
        return model

    def _take_arrays(self, file: Any, source: Any, mmap: str | None) -> None:
        if "_unread" in vars(self):
            self.__setstate__(
                persistence.with_arrays(self.__dict__.pop("_unread"), file, source, mmap)
            )
        elif mmap:
            raise ValueError("this model was written by pickle, and mmap needs model.save")

    def _load_specials(self, fname: Any, mmap: str | None, *_: Any) -> None:
        """Called by the `load` of gensim's own classes, on whatever they unpickle."""
        if "_unread" in vars(self):
            with persistence.opened(fname) as (_, file):
                self._take_arrays(file, fname, mmap)

    def _save_specials(self, *_: Any) -> list[Any]:
        """Inside another `SaveLoad` object the model is pickled whole."""
        return []

    def _places_of(self, names: list[str]) -> list[KeyPath]:
        for name in names:
            if name not in _PLACES and name not in vars(self):
                raise ValueError(
                    f"separately takes 'wv', 'cv' and attributes that you added; got {name!r}"
                )
        return [_PLACES.get(name, ("attributes", name)) for name in names]

    def _to_state(self, include_text: bool) -> State:
        if include_text and self._learned.text is None:
            raise ValueError(
                "include_text=True needs the text, and this model does not hold all of it; give "
                "it back with train(sentences), or save without it"
            )
        wv = self.wv
        public = {name: value for name, value in vars(self).items() if not name.startswith("_")}
        return {
            "format_version": FORMAT_VERSION,
            "attributes": {name: value for name, value in public.items() if value is not wv},
            "names_of_wv": [name for name, value in public.items() if value is wv],
            "parameters": self._parameters_state(),
            "sources": self._sources.to_state(),
            "learned": self._learned.to_state(include_text),
            "wv": self._vectors.to_state(),
        }

    def _restore(self, state: State) -> None:
        self._restore_parameters(state["parameters"])
        sources = ModelInputs.from_state(state["sources"])
        self._begin(TrainingState.from_state(state["learned"], sources.prior), sources)
        self._vectors = CachedVectors.from_state(state["wv"], self._learned.source_of_vectors)
        self.__dict__.update(state["attributes"], **dict.fromkeys(state["names_of_wv"], self.wv))

    def __copy__(self: Model) -> Model:
        return copy.deepcopy(self)

    def __deepcopy__(self: Model, memo: dict[int, Any]) -> Model:
        """Unlike a pickle, a copy keeps the text and the user's functions."""
        twin = memo[id(self)] = type(self).__new__(type(self))
        twin.__setstate__(copy.deepcopy(self.__getstate__(), memo))
        twin._store = self._new_store()
        twin._learned = self._learned.with_text_on(twin._store)
        twin._vectors.source = twin._learned.source_of_vectors
        twin._sources, twin._first_callbacks = self._sources, self._first_callbacks
        return twin

    def __getstate__(self) -> State:
        return vars(self).get("_unread") or self._to_state(include_text=False)

    def __setstate__(self, state: State) -> None:
        persistence.check_version(state)
        if "arrays" in state:
            self.__dict__["_unread"] = state
        else:
            self._restore(state)


def _names(names: Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
