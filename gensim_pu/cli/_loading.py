"""Opening a saved model or a file of vectors, and finding a typed word in it."""

from __future__ import annotations

import difflib
import pickle
from dataclasses import dataclass
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

    from ..model import PUModel


@dataclass(frozen=True)
class Loaded:
    """Vectors, and the `PUModel` that they belong to if the file held one."""

    wv: KeyedVectors
    model: PUModel | None = None

    def find(self, word: str) -> str:
        """The key for a word as the user typed it, or an error that suggests near spellings."""
        from ..text import tokenize

        for key in (word, "_".join(tokenize(word))):
            if key in self.wv.key_to_index:
                return key
        near = difflib.get_close_matches(word, self.wv.index_to_key)
        raise ValueError(f"{word!r} is not in the vocabulary; near spellings: {', '.join(near)}")


def load(path: str) -> Loaded:
    """Open a `PUModel`, another gensim model, `KeyedVectors` or a word2vec file."""
    import smart_open
    from gensim.models import KeyedVectors

    with smart_open.open(path, "rb") as file:
        pickled = file.read(1) == pickle.PROTO
    if not pickled:
        return Loaded(KeyedVectors.load_word2vec_format(path, binary=".bin" in path))
    try:
        model = load_model(path)
    except (TypeError, ValueError, ImportError):
        saved = KeyedVectors.load(path)
        return Loaded(getattr(saved, "wv", saved))
    return Loaded(model.wv, model)


def load_vectors(path: str) -> KeyedVectors:
    """The word vectors of any file that `load` opens."""
    return load(path).wv


def load_model(path: str) -> PUModel:
    """A saved `PUModel`, for verbs that need more than its vectors."""
    from ..model import PUModel

    return PUModel.load(path)
