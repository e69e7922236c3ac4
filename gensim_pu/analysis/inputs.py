"""What every analysis takes: a corpus with its settings, or a model that brings both."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from gensim.models import KeyedVectors

from gensim_pu._utils.validation import without_none
from gensim_pu.corpus import EncodedText, Source, split_options
from gensim_pu.corpus.vocabulary import require_pairs
from gensim_pu.model import Parameters, PUModel, view_of
from gensim_pu.settings import Settings
from gensim_pu.text import TextProcessor, WordLookup
from gensim_pu.training.fit import Fit
from gensim_pu.training.pipeline import fit_vectors

_CORPUS_ALONE = "an analysis weighs the evidence in the corpus alone"
_OF_PRIORS = {"prior", "prior_limit", "prior_strength", "prior_quick"}
_ONLY_FOR_MODELS = {*_OF_PRIORS, "max_memory", "callbacks", "trim_rule", "comment"}


@dataclass(frozen=True, eq=False)
class AnalysisInput:
    """A text and the settings to fit it with. `fit` is there if a trained model brought it.

    `explicit` names the settings that the user gave with the text.
    """

    text: EncodedText
    processor: TextProcessor | None
    settings: Settings
    fit: Fit | None = None
    explicit: frozenset[str] = frozenset()

    @classmethod
    def read(
        cls, source: Any, corpus_file: Any, options: Mapping[str, Any], progress: bool = False
    ) -> "AnalysisInput":
        """Checks `options` first, since reading takes time and uses up a generator."""
        if isinstance(source, PUModel | AnalysisInput) and corpus_file is not None:
            raise TypeError("pass either a model or corpus_file; got both")
        if isinstance(source, AnalysisInput):
            return source
        if isinstance(source, PUModel):
            check_model(source, options)
            return cls.of_model(source, Source.of(source).read().text)
        reading, settings = split_options(options)
        return cls.of_source(Source.of(source, corpus_file, **reading), settings, progress)

    @classmethod
    def of_source(
        cls, source: Source, options: Mapping[str, Any], progress: bool
    ) -> "AnalysisInput":
        options = without_none(**options)
        refused = options.keys() & _ONLY_FOR_MODELS
        if refused:
            raise TypeError(
                f"{min(refused)} is for PUModel only: {_CORPUS_ALONE}, in memory. Leave it out. A "
                "dictionary can choose the words, and progress=True shows how far the fits are"
            )
        parameters = Parameters.of(options, "this analysis")
        corpus = source.read(progress=progress, min_count=parameters.settings.min_count)
        require_pairs(corpus.text)
        settings = parameters.settings_for(corpus.text)
        return cls(corpus.text, corpus.processor, settings, explicit=parameters.explicit)

    @classmethod
    def of_model(cls, model: PUModel, text: EncodedText) -> "AnalysisInput":
        view = view_of(model)
        return cls(text, view.processor, view.refit_settings, view.fit)

    def lookup(self) -> WordLookup:
        """Finds typed words without a fit, so that a mistyped word is reported at once."""
        words = self.fit.vocabulary if self.fit else self.settings.vocabulary_of(self.text)
        return WordLookup(words.index, self.processor)

    def vectors(self, workers: int | None) -> KeyedVectors:
        if self.fit is None:
            return fit_vectors(self.text, self.settings, workers)
        return self.fit.keyed_vectors(workers)


def check_model(model: PUModel, options: Mapping[str, Any]) -> None:
    if model.prior is not None:
        raise ValueError(
            f"this model has a prior, and {_CORPUS_ALONE}; pass the corpus in its place"
        )
    if options:
        raise TypeError(
            f"a model brings its own settings, so {min(options)}= cannot be given with it; "
            "pass the corpus in its place"
        )


def as_words(name: str, words: Any, may_be_empty: bool = False) -> list[str]:
    """One word or several, as a list without repeats. A set is sorted, so results repeat."""
    if isinstance(words, Mapping):
        raise TypeError(f"{name} takes no weights; give a list of words")
    listed = [words]
    if isinstance(words, Iterable) and not isinstance(words, str):
        listed = list(words)
    for word in listed:
        if not isinstance(word, str):
            raise TypeError(f"{name} takes a word or a list of words; got {word!r}")
    if not listed and not may_be_empty:
        raise ValueError(f"{name} is empty; give one word or more")
    distinct = list(dict.fromkeys(map(str, listed)))
    if isinstance(words, set | frozenset):
        distinct.sort()
    return distinct
