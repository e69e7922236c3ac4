"""Opening a saved model or a file of vectors, and finding a typed word in it."""

from __future__ import annotations

import difflib
import pickle
import zlib
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass
from lzma import LZMAError
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

    from gensim_pu.model import PUModel
    from gensim_pu.text.processor import TextProcessor


@dataclass(frozen=True)
class Loaded:
    """Vectors, and the `PUModel` that they belong to if the file held one."""

    wv: KeyedVectors
    model: PUModel | None = None

    def find(self, word: str) -> str:
        """The key for a word as the user typed it, or an error that suggests near spellings."""
        forms = self.processor.query_forms(word)
        for form in forms:
            if form in self.wv.key_to_index:
                return form
        near = _near_spellings(word, self.wv.index_to_key)
        advice = f"; did you mean {', '.join(map(repr, near))}?" if near else ""
        if forms[-1] in self.wv and len(word.split()) == 1:  # Subword vectors know unseen words.
            click.echo(f"Warning: {word!r} is unseen, so its spelling is used{advice}", err=True)
            return forms[-1]
        raise ValueError(f"{word!r} is not in the vocabulary{advice}")

    @property
    def processor(self) -> TextProcessor:
        from gensim_pu.text.processor import TextProcessor

        processor = None if self.model is None else self.model._processor
        return processor or TextProcessor()


def _near_spellings(word: str, vocabulary: list[str], limit: int = 5) -> list[str]:
    """Compared without case or marks, which people leave out when they type."""
    from gensim_pu.text.tokenizer import Tokenizer

    bare = Tokenizer(strip_marks=True).fold
    spellings = defaultdict(list)
    for key in vocabulary:
        spellings[bare(str(key))].append(key)
    matches = difflib.get_close_matches(bare(word), spellings, n=limit, cutoff=0.7)
    return [key for match in matches for key in spellings[match]][:limit]


def load(path: str) -> Loaded:
    """Open a `PUModel`, another gensim model, `KeyedVectors`, or a file of vectors."""
    import smart_open

    from gensim_pu.vectors.loading import read_vectors

    if path.lower().endswith(".npz"):
        raise ValueError(f"{path} is for numpy.load: give the model that it was exported from")
    start = b""
    # `read_vectors` meets a damaged archive again, and names it.
    with smart_open.open(path, "rb") as file, suppress(EOFError, OSError, zlib.error, LZMAError):
        start = file.read(1)
    if start == pickle.PROTO and not named_as_text(path):
        with suppress(TypeError):  # It holds another class.
            model = load_model(path)
            return Loaded(model.wv, model)
    return Loaded(read_vectors(path))


def named_as_text(path: str) -> bool:
    """Loading a pickle runs code, which nobody expects of a file with such a name."""
    from gensim_pu._utils.files import content_suffix

    return content_suffix(path) in (".txt", ".vec")


def load_vectors(path: str) -> KeyedVectors:
    """The word vectors of any file that `load` opens."""
    return load(path).wv


def load_model(path: str) -> PUModel:
    """A saved `PUModel`, for verbs that need more than its vectors."""
    from gensim_pu.model import PUModel

    return PUModel.load(path)
