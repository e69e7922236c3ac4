"""What `save` writes and `load` reads. Attributes without an underscore are saved as they are."""

import logging
from collections.abc import Iterable
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from gensim.models import KeyedVectors
from gensim.utils import SaveLoad

from gensim_pu._utils.files import is_path
from gensim_pu._utils.messages import warn
from gensim_pu._utils.unpickling import UntrustedError
from gensim_pu.model import persistence
from gensim_pu.model.cached_vectors import CachedVectors, keyed_from_state
from gensim_pu.model.parameters import PARAMETER_NAMES
from gensim_pu.model.persistence import FORMAT_VERSION, KeyPath, Saved
from gensim_pu.model.state import ModelState
from gensim_pu.text import TextProcessor

logger = logging.getLogger(__name__)

# Where the arrays of the attributes that `separately` may name are found among the saved keys.
_PLACES = {"wv": ("wv",), "vectors": ("wv",), "cv": ("learned", "space")}
_FOR_QUERIES = [("wv",)]


class Snapshot(NamedTuple):
    """A model at one moment. `attributes` are its plain ones, the user's own included."""

    state: ModelState
    wv: CachedVectors
    attributes: dict[str, Any]


class FileVersion(NamedTuple):
    """A file as a model last read or wrote it: its first bytes, and the batches that it held."""

    start: bytes
    n_batches: int


class SavedVectors(NamedTuple):
    """All that a query needs of a saved model: its vectors, and how it splits typed words."""

    wv: KeyedVectors
    processor: TextProcessor | None


def to_state(snapshot: Snapshot, include_text: bool) -> Saved:
    """Nested dicts of built-in types and arrays. Their keys are the file format."""
    state, wv, attributes = snapshot
    if include_text and state.training.text is None:
        raise ValueError(
            "include_text=True needs the text, and this model does not hold all of it; give "
            "it back with train(sentences), or save without it"
        )
    return {
        "format_version": FORMAT_VERSION,
        "attributes": {name: value for name, value in attributes.items() if value is not wv.keyed},
        "names_of_wv": [name for name, value in attributes.items() if value is wv.keyed],
        **state.to_state(include_text),
        "wv": wv.to_state(),
    }


def from_state(saved: Saved) -> Snapshot:
    state = ModelState.from_state(saved)
    wv = CachedVectors.from_state(saved["wv"], state.training.source_of_vectors)
    attributes = {**saved["attributes"], **dict.fromkeys(saved["names_of_wv"], wv.keyed)}
    if any(name[:1] == "_" for name in attributes):  # They could replace what has been checked.
        raise ValueError("the saved model is damaged: it has a private attribute")
    return Snapshot(state, wv, attributes)


def _vectors_from_state(saved: Saved) -> SavedVectors:
    wv = keyed_from_state(saved["wv"], is_trained=saved["learned"]["space"] is not None)
    processor = saved["sources"]["processor"]
    return SavedVectors(wv, processor and TextProcessor.from_state(processor))


def save(
    model_class: Any,
    snapshot: Snapshot,
    target: Any,
    separately: Iterable[str] | None,
    sep_limit: int,
    ignore: Iterable[str],
    protocol: int,
    include_text: bool,
    versions: dict[Path, FileVersion],
) -> None:
    """`versions` are those of the model's files, and get the new one."""
    if not isinstance(sep_limit, Real):
        raise TypeError(f"sep_limit must be a number of array elements; got {sep_limit!r}")
    places = [_place_of(name, snapshot) for name in _names(separately or ())]
    saved = to_state(snapshot, include_text)
    attributes = saved["attributes"]
    if attributes["lifecycle_events"] is not None:
        # The live model gets the event only if the save succeeds.
        recorder = SaveLoad()
        recorder.add_lifecycle_event("saving", log_level=0, include_text=include_text)
        attributes["lifecycle_events"] = attributes["lifecycle_events"] + recorder.lifecycle_events
    for name in _names(ignore):
        if name in attributes:
            attributes[name] = None
        elif hasattr(model_class, name) or name in PARAMETER_NAMES:
            raise ValueError(
                f"ignore cannot leave out {name!r}, which the model needs; to save only the "
                "vectors, write model.wv.save(path)"
            )

    def goes_beside(keys: KeyPath, array: np.ndarray) -> bool:
        if separately is None:
            return array.size >= max(sep_limit, 1)
        return persistence.is_under(keys, places)

    path, n_batches = persistence.resolved(target), len(snapshot.state.training.log.batches)
    replaces = None
    if path in versions and n_batches > versions[path].n_batches:
        replaces = versions[path].start  # This is an update of that file, and of no later one.
    start = persistence.write(target, model_class, saved, protocol, goes_beside, replaces)
    if path is not None:
        versions[path] = FileVersion(start, n_batches)
    logger.info("saved %s", persistence.name_of(target))


def load(
    model_class: Any, source: Any, mmap: str | None, trusted: bool, vectors_only: bool = False
) -> Any:
    """The model or, with `vectors_only`, its `SavedVectors` if they can be read by themselves."""
    logger.info("loading %s object from %s", model_class.__name__, persistence.name_of(source))
    missing = None
    while True:
        try:
            return _load_once(model_class, source, mmap, trusted, vectors_only)
        except UntrustedError as error:
            raise ValueError(f"cannot load {persistence.name_of(source)}: {error}") from None
        except persistence.MissingSideFileError as error:
            # Another process may have saved since we opened the main file, and removed the old side
            # files. If the same one is missing twice, that is not the cause.
            if error.filename == missing or not is_path(source):
                raise FileNotFoundError(error.errno, error.strerror, error.filename) from error
            missing = error.filename


def _load_once(
    model_class: Any, source: Any, mmap: str | None, trusted: bool, vectors_only: bool
) -> Any:
    name = persistence.name_of(source)
    with persistence.opened(source, model_class, trusted) as (model, file, start):
        if not isinstance(model, model_class):
            loader = KeyedVectors if isinstance(model, KeyedVectors) else type(model)
            fix = f"; use {loader.__name__}.load if you trust it" if hasattr(loader, "load") else ""
            raise TypeError(
                f"{name} holds a {type(model).__name__}, not a {model_class.__name__}{fix}"
            )
        saved, is_checked = vars(model).pop("_unread", None), True
        if saved is None and mmap:
            raise ValueError("this model was written by pickle, and mmap needs model.save")
        if saved is not None:
            places = _FOR_QUERIES if vectors_only else [()]
            state, is_checked = persistence.read_rest(saved, file, source, mmap, trusted, places)
            if vectors_only:
                model = _vectors_from_state(state)
            else:
                model.__setstate__(state)
    if not is_checked and not mmap and not model.wv.vectors.any(axis=1).all():
        warn(
            f"{name} has vectors of zeros. Unless you set them, the file is damaged; it has no "
            "checksum to tell by"
        )
    path = persistence.resolved(source)
    if path is not None and not vectors_only:
        model._versions[path] = FileVersion(start, len(model._state.training.log.batches))
    return model


def _place_of(name: str, snapshot: Snapshot) -> KeyPath:
    if name not in _PLACES and name not in snapshot.attributes:
        raise ValueError(f"separately takes 'wv', 'cv' and attributes that you added; got {name!r}")
    return _PLACES.get(name, ("attributes", name))


def _names(names: Iterable[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)
