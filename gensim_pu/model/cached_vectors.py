"""The one `KeyedVectors` object that a model's users hold."""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from gensim.models import KeyedVectors

from gensim_pu.corpus import Vocabulary, hash_words
from gensim_pu.vectors import SubwordKeyedVectors, make_keyed_vectors


@dataclass
class CachedVectors:
    """Vectors are made only when asked for, and as in gensim they change inside the same object.

    `source` is what they were made from, and `checksum` tells whether the user has edited them.
    """

    keyed: KeyedVectors
    source: object = None
    checksum: int | None = None

    def of(self, source: object, make: Callable[[], KeyedVectors]) -> KeyedVectors:
        if source is not self.source or self.checksum is None:
            fresh = make()
            checksum = _checksum(fresh)
            _carry_attributes(self.keyed, fresh)
            if type(fresh) is type(self.keyed):
                # One assignment, so that no reader sees new vectors with the old `norms`.
                self.keyed.__dict__ = vars(fresh)
            else:
                self.keyed = fresh
            self.source, self.checksum = source, checksum
        return self.keyed

    def was_edited(self, source: object) -> bool:
        is_current = source is self.source and self.checksum is not None
        locks = np.asarray(getattr(self.keyed, "vectors_lockf", 1))
        return is_current and bool(_checksum(self.keyed) != self.checksum or (locks != 1).any())

    def restorer(self) -> Callable[[], None]:
        """A function that puts everything back as it is now."""
        own, keyed, contents = dict(vars(self)), self.keyed, vars(self.keyed)

        def restore() -> None:
            keyed.__dict__ = contents
            vars(self).update(own)

        return restore

    def to_state(self) -> dict[str, Any]:
        attributes = {
            name: value
            for name, value in vars(self.keyed).items()
            # gensim's own save leaves "__numpys" and the like behind.
            if name not in ("key_to_index", "norms") and not name.startswith("__")
        }
        subwords = isinstance(self.keyed, SubwordKeyedVectors)
        return {"attributes": attributes, "subwords": subwords, "checksum": self.checksum}

    @classmethod
    def from_state(cls, state: dict[str, Any], source: object) -> "CachedVectors":
        kind: Any = SubwordKeyedVectors if state["subwords"] else KeyedVectors
        keyed = kind.__new__(kind)
        vars(keyed).update(state["attributes"], norms=None)
        keyed.key_to_index = {word: row for row, word in enumerate(keyed.index_to_key)}
        return cls(keyed, source, state["checksum"])


def untrained_vectors(vocabulary: Vocabulary | None, size: int, seed: int) -> KeyedVectors:
    """What `wv` shows before training: the words and counts, with random vectors as in gensim."""
    if vocabulary is None:
        return KeyedVectors(size)
    vectors = np.random.default_rng(seed).standard_normal((len(vocabulary), size), np.float32)
    vectors /= size
    return make_keyed_vectors(vocabulary.words, vocabulary.counts, vectors)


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
