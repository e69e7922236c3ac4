"""What every analysis takes: a corpus with its settings, or a model, and a few words or numbers."""

import difflib
import math
import numbers
import os
from collections.abc import Container, Iterable, Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

from gensim.models import KeyedVectors

from gensim_pu._utils.many_fits import check_client
from gensim_pu._utils.threads import resolve_workers
from gensim_pu.corpus import EncodedText, encode
from gensim_pu.corpus.vocabulary import require_pairs
from gensim_pu.model import PUModel
from gensim_pu.settings import Settings
from gensim_pu.text.processor import TextProcessor
from gensim_pu.training.fit import Fit
from gensim_pu.training.pipeline import fit_vectors

_CORPUS_ALONE = "an analysis weighs the evidence in the corpus alone"
_ONLY_FOR_MODELS = {
    **dict.fromkeys(("prior", "prior_limit", "prior_strength"), _CORPUS_ALONE),
    "max_memory": "an analysis keeps the text and its fits in memory",
    "callbacks": "an analysis runs many fits; progress=True shows how far it is",
    "trim_rule": "pass a dictionary with the words to keep",
    "comment": "there is no model to store it in",
}


@dataclass(frozen=True, eq=False)
class Corpus:
    """A text and the settings to fit it with. `fit` is there if a trained model brought it."""

    text: EncodedText
    settings: Settings
    processor: TextProcessor | None
    fit: Fit | None = None

    @classmethod
    def read(
        cls,
        sentences: Any,
        corpus_file: Any,
        options: Mapping[str, Any],
        workers: int | None,
        client: Any = None,
        progress: bool = False,
    ) -> "Corpus":
        """Checks the other arguments first, since reading takes time and uses up a generator."""
        resolve_workers(workers)
        check_client(client)
        if isinstance(sentences, PUModel):
            if corpus_file is not None:
                raise TypeError("pass either a model or corpus_file; got both")
            check_model(sentences, options)
            return cls._of(sentences, sentences._text, sentences._processor)
        if isinstance(sentences, KeyedVectors) or hasattr(sentences, "wv"):
            raise TypeError(
                f"an analysis needs the text, which a {type(sentences).__name__} does not hold; "
                "pass the corpus, or a PUModel"
            )
        for name, reason in _ONLY_FOR_MODELS.items():
            if options.get(name) is not None:
                raise TypeError(f"{name} is for PUModel only: {reason}")
        model = PUModel(**{name: value for name, value in options.items() if name != "encoding"})
        dictionary, encoding = options.get("dictionary"), options.get("encoding")
        text = encode(sentences, corpus_file, dictionary, encoding=encoding, progress=progress)
        require_pairs(text)
        model._check_suits(text)
        return cls._of(model, text, TextProcessor.of(sentences))

    @classmethod
    def read_one(cls, corpus: Any, *arguments: Any) -> "Corpus":
        """For where a single argument holds either the sentences or the path of their file."""
        is_path = isinstance(corpus, str | os.PathLike)
        return cls.read(None, corpus, *arguments) if is_path else cls.read(corpus, None, *arguments)

    @classmethod
    def _of(
        cls, model: PUModel, text: EncodedText | None, processor: TextProcessor | None
    ) -> "Corpus":
        if text is None:
            raise ValueError(
                "this model does not hold its text: pass the corpus in its place, or save the "
                "model with its text (include_text in Python, train --include-text in a shell)"
            )
        settings = model._settings
        if not text.ordered:
            settings = replace(settings, contexts=("window",))
        return cls(text, settings, processor, model._fit)

    def vectors(self, workers: int | None) -> KeyedVectors:
        if self.fit is None:
            return fit_vectors(self.text, self.settings, workers)
        return self.fit.keyed_vectors(workers)

    def train(self, changes: Mapping[str, Any], **resources: Any) -> PUModel:
        """A new model of this text, which splits later text as this one was split."""
        chosen, defaults = asdict(replace(self.settings, **changes)), asdict(Settings())
        model = PUModel(**{k: v for k, v in chosen.items() if v != defaults[k]}, **resources)
        model._learn_at_once(self.text, processor=self.processor)
        return model


def check_model(model: PUModel, options: Mapping[str, Any]) -> None:
    if getattr(model, "prior", None) is not None:
        raise ValueError(
            f"this model has a prior, and {_CORPUS_ALONE}; pass the corpus in its place"
        )
    if options:
        raise TypeError(
            f"a model brings its own settings, so {min(options)}= cannot be given with it; "
            "pass the corpus in its place"
        )


def at_least(name: str, value: Any, least: int, most: float = math.inf) -> int:
    bounds = f"of {least:,} or more" if most == math.inf else f"from {least:,} to {most:,}"
    message = f"{name} must be a whole number {bounds}; got {value!r}"
    if isinstance(value, bool) or not isinstance(value, numbers.Integral):
        raise TypeError(message)
    if not least <= int(value) <= most:
        raise ValueError(message)
    return int(value)


def as_words(name: str, words: Any, may_be_empty: bool = False) -> list[str]:
    """One word or several, as a list without repeats. A set is sorted, so results repeat."""
    listed = [words] if isinstance(words, str) or not isinstance(words, Iterable) else list(words)
    for word in listed:
        if not isinstance(word, str):
            raise TypeError(f"{name} takes a word or a list of words; got {word!r}")
    if not listed and not may_be_empty:
        raise ValueError(f"{name} is empty; give one word or more")
    distinct = list(dict.fromkeys(map(str, listed)))
    return sorted(distinct) if isinstance(words, set | frozenset) else distinct


class UnknownWordError(KeyError, ValueError):
    """A KeyError as in gensim, and a ValueError like all other bad input."""

    __str__ = ValueError.__str__


def as_key(word: str, keys: Container[str], processor: TextProcessor | None) -> str:
    """The word as the training text would have had it, where that is one of the `keys`."""
    forms = processor.query_forms(word) if processor and isinstance(word, str) else []
    return next((form for form in forms if form in keys), word)


def row_of(index: Mapping[str, int], word: str) -> int:
    if not isinstance(word, str):
        raise TypeError(f"a word must be a string; got {word!r}")
    if word not in index:
        near = ", ".join(map(repr, difflib.get_close_matches(word, index)))
        hint = f"near spellings: {near}" if near else "it may be rarer than min_count"
        raise UnknownWordError(f"{word!r} is not in the vocabulary; {hint}")
    return index[word]
