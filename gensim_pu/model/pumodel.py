"""PUModel: Word2Vec's life cycle over an immutable `ModelState`."""

import copy
import inspect
import logging
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any, TypeVar
from weakref import WeakValueDictionary

import numpy as np
from gensim.models import KeyedVectors
from gensim.utils import SaveLoad

from gensim_pu import __version__
from gensim_pu._utils.validation import without_none
from gensim_pu.corpus import Corpus, split_options
from gensim_pu.corpus.vocabulary import TrimRule
from gensim_pu.model import arguments as word2vec
from gensim_pu.model import notices, persistence, reading, saving, training
from gensim_pu.model.attributes import Parameter
from gensim_pu.model.cached_vectors import CachedVectors
from gensim_pu.model.changes import Changes
from gensim_pu.model.inputs import ModelInputs
from gensim_pu.model.parameters import PARAMETER_NAMES, Parameters
from gensim_pu.model.state import ModelState, ModelStateError
from gensim_pu.prior import Prior
from gensim_pu.settings import checked
from gensim_pu.text import Splitter, WordLookup
from gensim_pu.vectors.embedding import embed, texts_to_embed

logger = logging.getLogger(__name__)

Model = TypeVar("Model", bound="PUModel")
_UNITS = "sentences", "words"


class PUModel(SaveLoad):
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

    vector_size: Parameter[int] = Parameter()
    rho: Parameter[float] = Parameter()
    window: Parameter[int] = Parameter()
    min_count: Parameter[int] = Parameter()
    max_final_vocab: Parameter[int | None] = Parameter()
    contexts: Parameter[tuple[str, ...]] = Parameter()
    window_weight: Parameter[str] = Parameter()
    shrink_windows: Parameter[bool | None] = Parameter()
    sample: Parameter[float | None] = Parameter()
    subsampling: Parameter[str] = Parameter()
    ns_exponent: Parameter[float] = Parameter()
    shift: Parameter[float | None] = Parameter()
    observed: Parameter[str] = Parameter()
    regularization: Parameter[float | None] = Parameter()
    x_max: Parameter[float | None] = Parameter()
    weight_exponent: Parameter[float] = Parameter()
    epochs: Parameter[int] = Parameter()
    tol: Parameter[float] = Parameter()
    center: Parameter[bool] = Parameter()
    balance: Parameter[bool] = Parameter()
    subwords: Parameter[bool] = Parameter()
    seed: Parameter[int] = Parameter()
    workers: Parameter[int] = Parameter()
    max_memory: Parameter[int | None] = Parameter()
    progress: Parameter[bool] = Parameter()

    comment: Any
    corpus_count: int
    corpus_total_words: int
    train_count: int
    total_train_time: float
    lifecycle_events: list[dict[str, Any]] | None

    _state: ModelState
    _wv: CachedVectors
    _cv: CachedVectors
    _lock: Any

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
        passed, declared = locals(), inspect.signature(PUModel.__init__).parameters
        given = {
            name: passed[name]
            for name in ("preset", *PARAMETER_NAMES)
            if passed[name] is not declared[name].default
        }
        parameters = Parameters.of({**given, **leftovers}, "PUModel", declared)
        if encoding is not None and corpus_file is None:
            raise TypeError("encoding= is for corpus_file; pass the two together")
        callbacks = word2vec.checked_callbacks(callbacks)
        state = ModelState(parameters, ModelInputs.of(trim_rule, dictionary))
        self._begin(state.with_prior(Prior.open(prior, prior_limit, prior_strength)), callbacks)
        self.comment = comment
        self.corpus_count = self.corpus_total_words = self.train_count = 0
        self.total_train_time = 0.0
        self.lifecycle_events = []
        if sentences is not None or corpus_file is not None:
            with self._closed_on_failure():
                self.build_vocab(sentences, corpus_file, encoding=encoding)
                self.train()
        self.add_lifecycle_event("created", params=str(self), gensim_pu=__version__)

    @classmethod
    def from_texts(
        cls: type[Model],
        texts: Any,
        *,
        phrases: Any = False,
        language: str | None = None,
        lowercase: bool | None = None,
        strip_marks: bool | None = None,
        tokenizer: Splitter | None = None,
        **arguments: Any,
    ) -> Model:
        """Trains on raw texts or their files, and remembers how it split them.

        `phrases=True` joins collocations. The next four are the options of `gensim_pu.tokenize`.
        The rest are the constructor's, and for a path `TextReader`'s.
        """
        for name in arguments.keys() & {"sentences", "corpus_file"}:
            raise TypeError(f"from_texts takes texts, not {name}; pass a path in their place")
        options, arguments = split_options(arguments)
        options.update(language=language, lowercase=lowercase, strip_marks=strip_marks)
        model = cls(**arguments, **without_none(dictionary=options.pop("dictionary", None)))
        with model._closed_on_failure():
            options.update(raw=True, phrases=phrases, tokenizer=tokenizer)
            model._accept(*reading.with_first_text(model._state, None, None, texts, **options))
            model.train()
        return model

    # Word2Vec's life cycle

    def build_vocab(
        self,
        corpus_iterable: Any = None,
        corpus_file: Any = None,
        update: bool = False,
        progress_per: int = 10_000,
        keep_raw_vocab: bool = False,
        trim_rule: TrimRule | None = None,
        *,
        dictionary: Any = None,
        encoding: str | None = None,
        **leftovers: Any,
    ) -> None:
        """Reads the corpus once, keeps it as ids, and chooses the words.

        With `update` the text is added to what the model knows; otherwise the model starts again.
        `raw_vocab` is always kept, and `progress_per` paces nothing: a stage logs one line.
        """
        _check_leftovers(leftovers, self.build_vocab)
        read = reading.with_more_text if update else reading.with_first_text
        with self._exclusively():
            state = self._to_update() if update else self._state
            source = corpus_iterable, corpus_file
            self._accept(*read(state, trim_rule, dictionary, *source, raw=False, encoding=encoding))
            with suppress(TypeError):  # Built-in types allow no weak reference.
                self._already_read[id(corpus_iterable)] = corpus_iterable

    def build_vocab_from_freq(
        self,
        word_freq: Mapping[str, int],
        keep_raw_vocab: bool = False,
        corpus_count: int | None = None,
        trim_rule: TrimRule | None = None,
        update: bool = False,
    ) -> None:
        """Chooses the words from their counts. The next `train` brings the text."""
        with self._exclusively():
            state = self._to_update() if update else self._state
            state = reading.with_frequencies(state, word_freq, trim_rule, update)
            self._accept(state, (int(corpus_count or 0), int(sum(dict(word_freq).values()))))

    def train(
        self,
        corpus_iterable: Any = None,
        corpus_file: Any = None,
        total_examples: int | None = None,
        total_words: int | None = None,
        epochs: int | None = None,
        *,
        report_delay: float = 1.0,
        callbacks: Sequence[Any] = (),
        dictionary: Any = None,
        encoding: str | None = None,
        **leftovers: Any,
    ) -> tuple[int, int]:
        """Runs the solver on the text that `build_vocab` read, going on from the last epoch.

        The corpus may be left out while the model holds it. Returns the number of tokens in the
        vocabulary and of all tokens, each times the epochs run. Each epoch logs one line, whatever
        `report_delay` is.
        """
        _check_leftovers(leftovers, self.train)
        callbacks = word2vec.checked_callbacks(callbacks)
        with self._exclusively():
            state = self._state if epochs is None else self._state.with_epochs(epochs)
            training.check_can_train(state)
            self._check_not_edited()
            was_read = id(corpus_iterable) in self._already_read
            state, size = reading.with_same_text(
                state, dictionary, was_read, corpus_iterable, corpus_file, encoding=encoding
            )
            size = size or (self.corpus_count, self.corpus_total_words)
            for unit, told, seen in zip(_UNITS, (total_examples, total_words), size, strict=True):
                if told and told != seen:
                    logger.warning("train was told of %s %s, and the text has %i", told, unit, seen)
            return self._run_epochs(state, size, epochs, callbacks)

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
        callbacks = word2vec.checked_callbacks(callbacks)
        with self._exclusively(), self._undone_on_failure():
            self._state.trained("update")
            before, options = copy.copy(self.wv), {"encoding": encoding, "tokenizer": tokenizer}
            state, size = reading.with_more_text(
                self._to_update(), trim_rule, dictionary, sentences, corpus_file, **options
            )
            self._accept(state, size)
            self._run_epochs(state, size, epochs, callbacks)
            return Changes.between(before, self.wv, self._state.training.text is not None)

    def estimate_memory(
        self, vocab_size: int | None = None, report: dict[str, int] | None = None
    ) -> dict[str, int]:
        """The bytes that training will take at its peak, by part, with their "total".

        Call it after `build_vocab`, or else give the `vocab_size` that you expect.
        """
        report = {} if report is None else report
        report.update(training.estimate_memory(self._state, vocab_size))
        return report

    def get_latest_training_loss(self) -> float:
        """The objective after the latest epoch, or 0.0 before the first. Not a running sum."""
        return (self.loss_history or [0.0])[-1]

    def close(self) -> None:
        """Lets go of the text and its scratch file. The model is then like a loaded one."""
        with self._exclusively():
            old, prior = self._state, self._state.inputs.prior
            self._commit(old.with_text_in(None).with_prior(prior and prior.without_source()))
            old.store.close()

    # Using the vectors

    def infer_vector(
        self,
        word: str,
        sentences: Any,
        *,
        dictionary: Any = None,
        tokenizer: Splitter | None = None,
    ) -> np.ndarray:
        """A vector in the space of `wv`, from a few sentences that use `word`. Nothing changes."""
        state = self._state
        vectors = state.trained("infer_vector")
        with reading.reading(state, sentences, dictionary=dictionary, tokenizer=tokenizer) as text:
            used = {token: at for at, token in enumerate(text.words) if text.counts[at]}
            key = WordLookup(used, state.inputs.processor).find(word)
            if key is None:
                raise ValueError(
                    f"{word!r} is not among the tokens of these sentences; pass sentences that "
                    "use it"
                )
            return vectors.infer_vector(key, text)

    def embed_texts(self, texts: Any, *, tokenizer: Splitter | None = None) -> np.ndarray:
        """One unit vector for each text, split as the training text was."""
        self._state.trained("embed_texts")
        lookup = self._lookup()
        sentences = lookup.processor.using(tokenizer).sentences(texts_to_embed(texts))
        return embed(self.wv, sentences, lookup)

    def tokenize(self, text: str, *, tokenizer: Splitter | None = None) -> list[str]:
        """The keys that `text` would have had in training: use it on queries."""
        lookup = self._lookup()
        return list(map(lookup.stored, lookup.processor.using(tokenizer).tokenize(text)))

    # Saving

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
        options = separately, sep_limit, ignore, pickle_protocol, include_text
        saving.save(type(self), self._snapshot(), fname_or_handle, *options)
        self.add_lifecycle_event("saving", include_text=include_text)

    @classmethod
    def load(cls: type[Model], fname: Any, mmap: str | None = None) -> Model:
        """Loads from a path, a URI or an open binary file. It is a pickle: trust its source.

        `mmap="r"` maps the arrays in place of reading them, at any size.
        """
        model = saving.load(cls, fname, mmap)
        model.add_lifecycle_event("loaded")
        return model

    # Attributes

    @property
    def wv(self) -> KeyedVectors:
        """The word vectors. `del model.wv` throws away any edits to them."""
        with self._lock:
            state = self._state
            self._wv = self._wv.refreshed(state.training.source_of_vectors, state.make_vectors)
            return self._wv.keyed

    @wv.setter
    def wv(self, keyed: KeyedVectors) -> None:
        if not isinstance(keyed, KeyedVectors):
            raise TypeError(f"wv must be KeyedVectors, not {type(keyed).__name__}")
        if keyed is not self.wv:
            self._wv = replace(self._wv, keyed=keyed, contents=vars(keyed))

    @wv.deleter
    def wv(self) -> None:
        self._wv = CachedVectors.empty()

    @property
    def cv(self) -> KeyedVectors:
        """The context vectors of the window block. Empty before training."""
        with self._lock:
            if (fit := self._state.training.fit) is None:
                return KeyedVectors(self.vector_size)
            self._cv = self._cv.refreshed(fit, fit.context_vectors)
            return self._cv.keyed

    @property
    def loss_history(self) -> list[float]:
        """The objective after each epoch since the vocabulary was first built."""
        return list(self._state.training.losses)

    @property
    def left_out(self) -> list[str]:
        """Words of the vocabulary that have no usable context, and so no vector."""
        learned = self._state.training
        words = [*learned.fit.left_out, *learned.absent] if learned.fit else []
        return [word for word in words if word not in self.wv.key_to_index]

    @property
    def effective_min_count(self) -> int:
        """`min_count`, or the higher threshold that `max_final_vocab` led to."""
        words = self._state.training.chosen_words
        return self.min_count if words is None else words.min_count

    @property
    def raw_vocab(self) -> dict[str, int]:
        """The count of every word that the model can name, rare ones included."""
        history = self._state.training.history
        return dict(zip(history.words, history.counts.tolist(), strict=True)) if history else {}

    @property
    def preset(self) -> str | None:
        """The preset that the model was made with."""
        return self._state.parameters.preset

    @property
    def prior(self) -> str | None:
        """What the prior is, in words. Assign the prior to give it back to a loaded model."""
        prior = self._state.inputs.prior
        return None if prior is None else prior.description

    @prior.setter
    def prior(self, prior: Any) -> None:
        with self._exclusively():
            self._commit(self._state.given_prior(prior))

    @property
    def prior_limit(self) -> int | None:
        """The most words that the prior may add."""
        prior = self._state.inputs.prior
        return None if prior is None else prior.limit

    @property
    def prior_strength(self) -> float | None:
        """The strength that was set, or else the one that training chose."""
        prior, vectors = self._state.inputs.prior, self._state.training.vectors
        if prior is None or prior.strength is not None or vectors is None:
            return None if prior is None else prior.strength
        with self._lock:
            join = vectors.join()
        return None if join is None else join.strength

    @prior_strength.setter
    def prior_strength(self, strength: float | None) -> None:
        if (prior := self._state.inputs.prior) is None:
            raise TypeError("prior_strength has no effect without a prior; set model.prior first")
        with self._exclusively():
            self._commit(self._state.with_prior(prior.with_strength(strength)))

    if not TYPE_CHECKING:  # A type checker would take these as leave to use any name.

        def __getattr__(self, name):
            if "_unread" in vars(self) and not name.startswith("__"):
                raise AttributeError("this model's arrays are still in its file: use PUModel.load")
            return word2vec.leftover_attribute(type(self).__name__, name)

        def __setattr__(self, name, value):
            if word2vec.may_assign(name, value):
                super().__setattr__(name, value)

    # Python's and gensim's protocols

    def __enter__(self: Model) -> Model:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        trained = self._state.training.fit is not None
        n_words = len(self.wv if trained else self._state.training.chosen_words or ())
        size = self.wv.vector_size if trained else self.vector_size
        return f"{type(self).__name__}<vocab={n_words}, vector_size={size}, rho={self.rho}>"

    def __corpus__(self) -> Corpus:
        """Lets a model stand wherever a corpus is taken."""
        state = self._state
        if state.training.text is None:
            raise ValueError(
                "this model does not hold its text: pass the corpus in its place, or save the "
                "model with its text (include_text in Python, train --include-text in a shell)"
            )
        return Corpus(state.training.text, state.inputs.processor)

    def __copy__(self: Model) -> Model:
        return copy.deepcopy(self)

    def __deepcopy__(self: Model, memo: dict[int, Any]) -> Model:
        """Unlike a pickle, a copy keeps the text and the user's functions."""
        twin = memo[id(self)] = type(self).__new__(type(self))
        snapshot = self._snapshot()
        twin.__setstate__(copy.deepcopy(saving.to_state(snapshot, include_text=False), memo))
        twin._state = snapshot.state.with_text_in(snapshot.state.new_store())
        twin._wv = replace(twin._wv, source=twin._state.training.source_of_vectors)
        twin._first_callbacks = self._first_callbacks
        return twin

    def __getstate__(self) -> dict[str, Any]:
        return vars(self).get("_unread") or saving.to_state(self._snapshot(), include_text=False)

    def __setstate__(self, saved: dict[str, Any]) -> None:
        persistence.check_version(saved)
        if "arrays" in saved:  # They follow the pickle in the file, for `load` to read.
            self.__dict__["_unread"] = saved
        else:
            snapshot = saving.from_state(saved)
            self._begin(snapshot.state)
            self.__dict__.update(snapshot.attributes, _wv=snapshot.wv)

    def _load_specials(self, fname: Any, mmap: str | None, *_: Any) -> None:
        """Called by the `load` of gensim's own classes, on whatever they unpickle."""
        if "_unread" in vars(self):
            self.__dict__ = vars(saving.load(type(self), fname, mmap))

    def _save_specials(self, *_: Any) -> list[Any]:
        """Inside another `SaveLoad` object the model is pickled whole."""
        return []

    # Changing the state

    def _begin(self, state: ModelState, callbacks: Sequence[Any] = ()) -> None:
        self._state, self._first_callbacks = state, callbacks
        self._wv, self._cv = CachedVectors.empty(), CachedVectors.empty()
        self._busy = threading.Lock()  # Held for a whole call that changes the model.
        self._lock = threading.RLock()  # Held to replace the state, or to make vectors from it.
        self._already_read: WeakValueDictionary[int, Any] = WeakValueDictionary()
        self._before_update: tuple[int, saving.Snapshot] | None = None
        self._cached_lookup: tuple[object, WordLookup] | None = None

    def _commit(self, state: ModelState, **attributes: Any) -> None:
        with self._lock:
            self.__dict__.update(attributes, _state=state)

    def _accept(self, state: ModelState, size: reading.Size) -> None:
        """Takes on newly chosen words, and the size of the text that they came from."""
        self._commit(state, corpus_count=size[0], corpus_total_words=size[1])
        words = state.training.chosen_words
        assert words is not None
        self.add_lifecycle_event(
            "build_vocab",
            msg=f"effective_min_count={words.min_count} retains {len(words)} unique words and "
            f"{words.counts.sum()} tokens",
        )

    def _run_epochs(
        self, state: ModelState, size: reading.Size, epochs: int | None, callbacks: Sequence[Any]
    ) -> tuple[int, int]:
        """The model takes each epoch as it ends, so an interrupt leaves the last whole one."""

        def announce(hook: str) -> None:
            for callback in callbacks or self._first_callbacks:
                getattr(callback, hook)(self)

        like = copy.copy(self.wv) if state.inputs.prior and state.training.fit else None
        began, n_epochs = time.perf_counter(), 0
        with closing(training.next_states(state, epochs, like)) as states:
            self._commit(state, corpus_count=size[0], corpus_total_words=size[1])
            announce("on_train_begin")
            announce("on_epoch_begin")
            for state in states:
                self._commit(state)
                n_epochs += 1
                announce("on_epoch_end")
                if not state.trained("train").fit.finished:
                    announce("on_epoch_begin")
        n_words, seconds = len(self.wv), time.perf_counter() - began
        total = self.total_train_time + seconds
        self._commit(state, train_count=self.train_count + 1, total_train_time=total)
        self.add_lifecycle_event(
            "train", msg=f"{n_epochs} epochs gave vectors for {n_words} words in {seconds:.1f}s"
        )
        notices.warn_of_left_out(self.left_out)
        callbacks, self._first_callbacks = callbacks or self._first_callbacks, ()
        announce("on_train_end")
        n_kept, n_tokens = state.training.tokens_trained()
        return n_epochs * n_kept, n_epochs * n_tokens

    def _to_update(self) -> ModelState:
        training.check_can_update(self._state)
        self._check_not_edited()
        return self._state

    def _check_not_edited(self) -> None:
        if self._wv.was_edited(self._state.training.source_of_vectors):
            raise ModelStateError(
                "wv, wv.vectors or wv.vectors_lockf was changed, and training would overwrite "
                "that. To build on other vectors, pass them as prior=; to throw the change away, "
                "write `del model.wv`"
            )

    def _lookup(self) -> WordLookup:
        index, processor = self.wv.key_to_index, self._state.inputs.processor
        cached = self._cached_lookup
        if cached is None or cached[0] is not processor or cached[1].index is not index:
            cached = self._cached_lookup = processor, WordLookup(index, processor)
        return cached[1]

    def _snapshot(self) -> saving.Snapshot:
        """One whole state. To other threads, an update that may yet be undone has not begun."""
        with self._lock:
            if self._before_update and self._before_update[0] != threading.get_ident():
                return self._before_update[1]
            _ = self.wv
            public = {name: value for name, value in dict(vars(self)).items() if name[:1] != "_"}
            public["lifecycle_events"] = copy.copy(public.get("lifecycle_events"))
            return saving.Snapshot(self._state, self._wv, public)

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

    @contextmanager
    def _closed_on_failure(self) -> Iterator[None]:
        try:
            yield
        except BaseException:
            self.close()
            raise

    @contextmanager
    def _undone_on_failure(self) -> Iterator[None]:
        before = self._snapshot()
        self._before_update = threading.get_ident(), before
        try:
            yield
        except BaseException:
            with self._lock:
                self._commit(before.state, **before.attributes, _wv=before.wv.installed())
            raise
        finally:
            self._before_update = None


def _check_leftovers(leftovers: Mapping[str, Any], method: Callable[..., Any]) -> None:
    caller = method.__name__
    if "sentences" in leftovers:
        raise TypeError(f"{caller} calls it corpus_iterable, as gensim 4 does, not sentences")
    for name in leftovers.keys() & PARAMETER_NAMES:
        raise TypeError(f"{caller} does not take {name}; pass it to PUModel, or set model.{name}")
    word2vec.check_leftovers(leftovers, caller, inspect.signature(method).parameters)
