"""The one `KeyedVectors` object that a model's users hold."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from gensim.models import KeyedVectors

from gensim_pu._compat.vectors import upgrade_subwords
from gensim_pu._utils.unpickling import check_keyed
from gensim_pu.corpus import Vocabulary, hash_words
from gensim_pu.vectors import SubwordKeyedVectors, make_keyed_vectors
from gensim_pu.vectors.keyed import mark_untrained


@dataclass(frozen=True, eq=False)
class CachedVectors:
    """The vectors made from `source`, built on first use and updated in place, as in gensim.

    `keyed` is the object that users hold, and `contents` is its `__dict__` for this `source`.
    Putting an older `contents` back undoes an update. `checksum` detects the user's edits.
    """

    keyed: KeyedVectors
    contents: dict[str, Any]
    source: object = None
    checksum: int | None = None

    @classmethod
    def empty(cls) -> "CachedVectors":
        keyed = KeyedVectors(0)
        return cls(keyed, vars(keyed))

    def refreshed(self, source: object, make: Callable[[], KeyedVectors]) -> "CachedVectors":
        if source is self.source and self.checksum is not None:
            return self
        fresh = _with_locks(make())
        _carry_attributes(self.keyed, fresh)
        keyed = self.keyed if type(fresh) is type(self.keyed) else fresh
        return CachedVectors(keyed, vars(fresh), source, _checksum(fresh)).installed()

    def installed(self) -> "CachedVectors":
        # One assignment, so that no reader sees new vectors with the old `norms`.
        self.keyed.__dict__ = self.contents
        return self

    def was_edited(self, source: object) -> bool:
        is_current = source is self.source and self.checksum is not None
        return is_current and (_checksum(self.keyed) != self.checksum or _is_locked(self.contents))

    def to_state(self) -> dict[str, Any]:
        derived = ["key_to_index", "norms", "untrained_sample"]
        if not _is_locked(self.contents):
            derived.append("vectors_lockf")
        attributes = {
            name: value
            for name, value in dict(self.contents).items()
            # gensim's own save leaves "__numpys" and the like behind.
            if name not in derived and not name.startswith("__")
        }
        subwords = isinstance(self.keyed, SubwordKeyedVectors)
        return {"attributes": attributes, "subwords": subwords, "checksum": self.checksum}

    @classmethod
    def from_state(cls, state: dict[str, Any], source: object) -> "CachedVectors":
        keyed = keyed_from_state(state, is_trained=not isinstance(source, Vocabulary))
        return cls(keyed, vars(keyed), source, state["checksum"])


def keyed_from_state(state: dict[str, Any], is_trained: bool) -> KeyedVectors:
    """The vectors in the state of a `CachedVectors`."""
    kind: Any = SubwordKeyedVectors if state["subwords"] else KeyedVectors
    keyed = kind.__new__(kind)
    attributes = upgrade_subwords(state["attributes"]) if state["subwords"] else state["attributes"]
    vars(keyed).update(attributes, norms=None)
    keyed.key_to_index = {word: row for row, word in enumerate(keyed.index_to_key)}
    check_keyed(keyed)
    if not is_trained and _checksum(keyed) == state["checksum"]:
        mark_untrained(keyed)
    return _with_locks(keyed)


def _with_locks(keyed: KeyedVectors) -> KeyedVectors:
    """gensim's `intersect_word2vec_format` writes to `vectors_lockf`."""
    vars(keyed).setdefault("vectors_lockf", np.ones(len(keyed), np.float32))
    return keyed


def _is_locked(contents: dict[str, Any]) -> bool:
    return bool(np.any(np.asarray(contents.get("vectors_lockf", 1)) != 1))


def untrained_vectors(vocabulary: Vocabulary | None, size: int, seed: int) -> KeyedVectors:
    """What `wv` shows before training: the words and counts, with random vectors as in gensim."""
    if vocabulary is None:
        return KeyedVectors(size)
    vectors = np.random.default_rng(seed).standard_normal((len(vocabulary), size), np.float32)
    vectors /= size
    return mark_untrained(make_keyed_vectors(vocabulary.words, vocabulary.counts, vectors))


def _carry_attributes(old: KeyedVectors, new: KeyedVectors) -> None:
    """What the user stored with `set_vecattr` stays with its word."""
    for name in old.expandos.keys() - new.expandos.keys():
        values = old.expandos[name]
        new.expandos[name] = np.zeros(len(new), values.dtype)
        for word, value in zip(old.index_to_key, values, strict=False):
            if word in new.key_to_index:
                new.expandos[name][new.key_to_index[word]] = value


def _checksum(keyed: KeyedVectors) -> int:
    keys = hash_words([str(key) for key in keyed.index_to_key]).astype("<u8")
    return zlib.crc32(np.ascontiguousarray(keyed.vectors).data, zlib.crc32(keys.data))
