"""PUModel: the constructor, and what it has beyond `Training` and `Saving`."""

import copy
import inspect
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

import numpy as np
from gensim.models import KeyedVectors

from gensim_pu import __version__
from gensim_pu._utils.block_store import BlockStore
from gensim_pu.corpus import EncodedText
from gensim_pu.corpus.vocabulary import TrimRule
from gensim_pu.model.arguments import check_leftovers, checked_callbacks
from gensim_pu.model.changes import Changes
from gensim_pu.model.inputs import ModelInputs
from gensim_pu.model.parameters import RESOURCE_NAMES, SETTING_NAMES, ModelStateError
from gensim_pu.model.saving import Saving
from gensim_pu.model.state import TrainingState
from gensim_pu.model.trained_vectors import TrainedVectors
from gensim_pu.prior import Prior
from gensim_pu.settings import checked
from gensim_pu.text.processor import TextProcessor
from gensim_pu.training.fit import Fit
from gensim_pu.vectors.embedding import embed

Splitter = Callable[[str], list[str]]


class PUModel(Saving):
    """Word vectors by PU learning, used like `gensim.models.Word2Vec`.

    >>> model = PUModel(sentences)  # or PUModel(corpus_file="corpus.txt")
    >>> model.wv.most_similar("river")

    `sentences` is any gensim corpus of token lists, or of ids or bags with their `dictionary`.
    With no corpus, call `build_vocab` and `train` later. `rho` is the weight of each pair of
    words that was never seen together. An argument left at None takes the value of `preset`
    (None or "paper"), and its attribute shows the value in force. docs/api.md explains them all.
    """

    # Saved files name the class by its public path, so that this module can move.
    __module__ = "gensim_pu"

    def __init__(
        self,
        sentences: Any = None,
        corpus_file: Any = None,
        vector_size: int | None = None,
        *,
        rho: float = 0.0625,
        preset: str | None = None,
        window: int | None = None,
        min_count: int = 5,
        max_final_vocab: int | None = None,
        trim_rule: TrimRule | None = None,
        dictionary: Any = None,
        encoding: str | None = None,
        contexts: Sequence[str] | None = None,
        window_weight: str | None = None,
        shrink_windows: bool | None = None,
        sample: float | None = None,
        subsampling: str | None = None,
        ns_exponent: float | None = None,
        shift: float | None = None,
        observed: str | None = None,
        regularization: float | None = None,
        x_max: float | None = None,
        weight_exponent: float | None = None,
        epochs: int | None = None,
        tol: float | None = None,
        center: bool | None = None,
        balance: bool | None = None,
        subwords: bool = False,
        prior: Any = None,
        prior_limit: int | None = None,
        prior_strength: float | None = None,
        seed: int = 1,
        workers: int | None = None,
        max_memory: int | str | None = None,
        progress: bool = False,
        callbacks: Sequence[Any] = (),
        comment: Any = None,
        **leftovers: Any,
    ) -> None:
        arguments = {**locals(), **leftovers}
        declared = inspect.signature(PUModel.__init__).parameters
        parameters = (*SETTING_NAMES, *RESOURCE_NAMES, "shrink_windows")
        unknown = {name: value for name, value in leftovers.items() if name not in parameters}
        check_leftovers(unknown, "PUModel", declared)
        if shrink_windows is not None and window_weight is not None:
            raise TypeError("shrink_windows is another way to set window_weight; pass only one")
        if encoding is not None and corpus_file is None:
            raise TypeError("encoding= is for corpus_file; pass the two together")
        defaults = {name: parameter.default for name, parameter in declared.items()}
        given = {n: arguments.get(n) for n in parameters if arguments.get(n) is not defaults.get(n)}
        self._set_parameters(preset, given)
        callbacks, sources = checked_callbacks(callbacks), ModelInputs.of(trim_rule, dictionary)
        self._begin(
            TrainingState(), replace(sources, prior=Prior.open(prior, prior_limit, prior_strength))
        )
        self._first_callbacks = callbacks
        self.comment = comment
        self.corpus_count = self.corpus_total_words = self.train_count = 0
        self.total_train_time = 0.0
        self.lifecycle_events: list[dict[str, Any]] | None = []
        if sentences is not None or corpus_file is not None:
            self._learn_at_once(sentences, corpus_file, encoding)
        self.add_lifecycle_event("created", params=str(self), gensim_pu=__version__)

    @classmethod
    def from_texts(
        cls,
        texts: Any,
        *,
        phrases: Any = False,
        language: str | None = None,
        lowercase: bool | None = None,
        strip_marks: bool | None = None,
        tokenizer: Splitter | None = None,
        **arguments: Any,
    ) -> "PUModel":
        """Trains on strings, a pandas column or a `TextReader`, and remembers how it split them.

        `phrases=True` joins collocations. The next four are the options of `gensim_pu.tokenize`,
        and the rest are the constructor's.
        """
        for name in ("sentences", "corpus_file"):
            if name in arguments:
                raise TypeError(f"from_texts takes texts, not {name}; for a file use TextReader")
        model = cls(**arguments)
        processor, sentences = TextProcessor.learn(
            texts,
            phrases,
            language=language,
            lowercase=lowercase,
            strip_marks=strip_marks,
            tokenizer=tokenizer,
        )
        model._learn_at_once(sentences, processor=processor)
        return model

    def update(
        self,
        sentences: Any = None,
        corpus_file: Any = None,
        *,
        epochs: int | None = None,
        trim_rule: TrimRule | None = None,
        dictionary: Any = None,
        encoding: str | None = None,
        tokenizer: Splitter | None = None,
        callbacks: Sequence[Any] = (),
    ) -> Changes:
        """Adds new text, keeps the vectors' axes in place, and returns what changed.

        Counts add up with those of earlier text. If it fails, the model is as it was.
        """
        epochs = None if epochs is None else checked("epochs", epochs)
        callbacks = checked_callbacks(callbacks)
        with self._exclusively(), self._undone_on_failure():
            self._trained("update")
            before = copy.copy(self.wv)
            self._add_text(sentences, corpus_file, True, trim_rule, dictionary, encoding, tokenizer)
            self._run_epochs(self._learned, epochs, callbacks)
            return Changes.between(before, self.wv, recounted=self._text is not None)

    def infer_vector(
        self,
        word: str,
        sentences: Any,
        *,
        dictionary: Any = None,
        tokenizer: Splitter | None = None,
    ) -> np.ndarray:
        """A vector in the space of `wv`, from a few sentences that use `word`. Nothing changes."""
        space = self._trained("infer_vector")
        sources = ModelInputs(dictionary=dictionary, processor=self._processor).splitting_with(
            tokenizer
        )
        with self._reading(sources, sentences, None, None) as text:
            return space.infer_vector(word, text)

    def embed_texts(self, texts: Any, *, tokenizer: Splitter | None = None) -> np.ndarray:
        """One unit vector for each text, split as the training text was."""
        self._trained("embed_texts")
        return embed(self.wv, self._text_processor(tokenizer).sentences(texts))

    def tokenize(self, text: str, *, tokenizer: Splitter | None = None) -> list[str]:
        """The keys that `text` would have had in training: use it on queries."""
        return self._text_processor(tokenizer).tokenize(text)

    @property
    def cv(self) -> KeyedVectors:
        """The context vectors of the window block. Empty before training."""
        fit = self._fit
        if fit is None:
            return KeyedVectors(self.vector_size)
        return self._context_vectors.of(fit, fit.context_vectors)

    @property
    def loss_history(self) -> list[float]:
        """The objective after each epoch since the vocabulary was first built."""
        return list(self._learned.losses)

    @property
    def effective_min_count(self) -> int:
        words = self._learned.chosen_words
        return self.min_count if words is None else words.min_count

    @property
    def raw_vocab(self) -> dict[str, int]:
        """The count of every word that the model can name, rare ones included."""
        history = self._learned.history
        return dict(zip(history.words, history.counts.tolist(), strict=True)) if history else {}

    def get_latest_training_loss(self) -> float:
        """The objective after the latest epoch, or 0.0 before the first. Not a running sum."""
        return self._learned.losses[-1] if self._learned.losses else 0.0

    def close(self) -> None:
        """Lets go of the text and its scratch file. The model is then like a loaded one."""
        with self._exclusively():
            self._learned = self._learned.with_text_on(None)
            if self._sources.prior is not None:
                self._sources = replace(self._sources, prior=self._sources.prior.without_source())
            self._store.close()
            self._store = BlockStore()

    def __enter__(self) -> "PUModel":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __str__(self) -> str:
        trained = self._fit is not None
        n_words = len(self.wv if trained else self._learned.chosen_words or ())
        size = self.wv.vector_size if trained else self.vector_size
        name = type(self).__name__
        return f"{name}<vocab={n_words}, vector_size={size}, rho={self.rho}>"

    def __repr__(self) -> str:
        return str(self)

    @property
    def _text(self) -> EncodedText | None:
        return self._learned.text

    @property
    def _fit(self) -> Fit | None:
        return self._learned.fit

    @property
    def _processor(self) -> TextProcessor | None:
        return self._sources.processor

    def _text_processor(self, tokenizer: Splitter | None = None) -> TextProcessor:
        return (self._processor or TextProcessor.suited_to(self.wv.index_to_key)).using(tokenizer)

    def _trained(self, wanted: str) -> TrainedVectors:
        if self._learned.space is None:
            raise ModelStateError(f"{wanted} needs a trained model: call build_vocab and train")
        return self._learned.space

    def _learn_at_once(
        self,
        sentences: Any,
        corpus_file: Any = None,
        encoding: str | None = None,
        processor: TextProcessor | None = None,
    ) -> None:
        try:
            self.build_vocab(sentences, corpus_file, encoding=encoding)
            self._sources = replace(self._sources, processor=processor or self._processor)
            self.train()
        except BaseException:
            self.close()
            raise

    @contextmanager
    def _undone_on_failure(self) -> Iterator[None]:
        attributes, restore_vectors = dict(vars(self)), self._vectors.restorer()
        n_events = len(self.lifecycle_events or ())
        try:
            yield
        except BaseException:
            self.__dict__.update(attributes)
            restore_vectors()
            del (self.lifecycle_events or [])[n_events:]
            raise
