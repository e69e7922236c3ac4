"""The part of `PUModel` that follows Word2Vec's life cycle: build a vocabulary, then train."""

import copy
import inspect
import logging
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from typing import Any
from weakref import WeakValueDictionary

from gensim.models import KeyedVectors
from gensim.utils import SaveLoad

from gensim_pu.corpus import EncodedText, encode
from gensim_pu.corpus.vocabulary import TrimRule
from gensim_pu.model import notices, updating
from gensim_pu.model.arguments import check_leftovers, checked_callbacks
from gensim_pu.model.learned import Learned
from gensim_pu.model.live_vectors import LiveVectors, untrained_vectors
from gensim_pu.model.parameters import RESOURCE_NAMES, SETTING_NAMES, ModelStateError, Parameters
from gensim_pu.model.sources import Sources
from gensim_pu.model.space import Space
from gensim_pu.storage import Shelf

logger = logging.getLogger(__name__)


class Training(Parameters, SaveLoad):
    """Each step works out a new `Learned` and only then assigns it, so a failure loses nothing."""

    corpus_count: int
    corpus_total_words: int
    train_count: int
    total_train_time: float
    _vectors: LiveVectors
    _context_vectors: LiveVectors
    _shelf: Shelf
    _first_callbacks: Sequence[Any]
    _already_read: WeakValueDictionary[int, Any]

    @property
    def wv(self) -> KeyedVectors:
        """The word vectors. `del model.wv` throws away any edits to them."""
        return self._vectors.of(self._learned.source_of_vectors, self._make_vectors)

    @wv.setter
    def wv(self, keyed: KeyedVectors) -> None:
        if not isinstance(keyed, KeyedVectors):
            raise TypeError(f"wv must be KeyedVectors, not {type(keyed).__name__}")
        if keyed is not self.wv:
            self._vectors = replace(self._vectors, keyed=keyed)

    @wv.deleter
    def wv(self) -> None:
        self._vectors = LiveVectors(KeyedVectors(0))

    @property
    def left_out(self) -> list[str]:
        """Words of the vocabulary that have no usable context, and so no vector."""
        fit = self._learned.fit
        words = [*fit.left_out, *self._learned.absent] if fit else []
        return [word for word in words if word not in self.wv.key_to_index]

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
        _check_method_leftovers(leftovers, self.build_vocab)
        with self._exclusively():
            self._add_text(corpus_iterable, corpus_file, update, trim_rule, dictionary, encoding)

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
            earlier = self._earlier(update)
            sources = self._sources.for_batch(update, trim_rule, None, None)
            learned = earlier.plus_frequencies(word_freq, self._settings, sources.trim_rule)
            self._accept(learned, sources, corpus_count or 0, sum(dict(word_freq).values()))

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
        _check_method_leftovers(leftovers, self.train)
        callbacks = checked_callbacks(callbacks)
        with self._exclusively():
            settings = self._settings if epochs is None else replace(self._settings, epochs=epochs)
            self._check_can_train()
            learned = self._with_training_text(corpus_iterable, corpus_file, dictionary, encoding)
            _log_mismatch("sentences", total_examples, self.corpus_count)
            _log_mismatch("words", total_words, self.corpus_total_words)
            self._settings = settings
            return self._run_epochs(learned, epochs, callbacks)

    def _begin(self, learned: Learned, sources: Sources) -> None:
        self._learned, self._sources, self._shelf = learned, sources, Shelf()
        self._already_read = WeakValueDictionary()
        self._vectors = LiveVectors(KeyedVectors(0))
        self._context_vectors = LiveVectors(KeyedVectors(0))
        self._first_callbacks = ()

    def _make_vectors(self) -> KeyedVectors:
        space = self._learned.space
        if space is None:
            return untrained_vectors(self._learned.chosen_words, self.vector_size, self.seed)
        return space.keyed_vectors(self._resources.workers)

    @contextmanager
    def _reading(
        self, sources: Sources, sentences: Any, corpus_file: Any, encoding: str | None
    ) -> Iterator[EncodedText]:
        """The text lasts until the block ends. Whatever is kept moves to the model's shelf."""
        with closing(self._new_shelf()) as scratch:
            yield encode(
                sources.tokenized(sentences),
                corpus_file,
                sources.dictionary,
                encoding=encoding,
                shelf=scratch,
                progress=self._resources.progress,
            )

    def _new_shelf(self) -> Shelf:
        return Shelf(on_disk=self._resources.max_memory is not None)

    def _text_shelf(self) -> Shelf:
        """The model's shelf. The text changes places if `max_memory` has been set or cleared."""
        shelf = self._new_shelf()
        if shelf.on_disk != self._shelf.on_disk:
            self._learned, self._shelf = self._learned.with_text_on(shelf), shelf
        return self._shelf

    def _earlier(self, update: bool) -> Learned:
        if not update:
            return Learned()
        if self._learned.vocabulary is None:
            raise ModelStateError(
                "there is nothing to update yet: first call build_vocab without update, and train"
            )
        self._check_not_edited()
        updating.check_same_space(self._learned.space, self._settings_in_force())
        return self._learned

    def _add_text(
        self,
        sentences: Any,
        corpus_file: Any,
        update: bool,
        trim_rule: TrimRule | None,
        dictionary: Any,
        encoding: str | None,
        tokenizer: Any = None,
    ) -> None:
        shelf = self._text_shelf() if update else self._new_shelf()
        earlier = self._earlier(update)
        sources = self._sources.for_batch(update, trim_rule, dictionary, sentences, tokenizer)
        # A fresh corpus is read as it is; later text is split the way that one was.
        reader = sources if update else replace(sources, processor=None)
        with self._reading(reader, sentences, corpus_file, encoding) as batch:
            self._check_suits(batch)
            learned = earlier.plus(batch, self._settings, sources.trim_rule, shelf)
        self._accept(learned, sources, batch.n_sentences, batch.n_tokens + batch.n_unknown)
        self._shelf = shelf
        with suppress(TypeError):  # Built-in types allow no weak reference.
            self._already_read[id(sentences)] = sentences

    def _accept(self, learned: Learned, sources: Sources, n_sentences: int, n_words: int) -> None:
        words = learned.chosen_words
        assert words is not None
        sources = sources.for_words(words, self._resources.progress)
        notices.warn_of_white_space(words)
        self._learned, self._sources = learned, sources
        self.corpus_count, self.corpus_total_words = int(n_sentences), int(n_words)
        self.add_lifecycle_event(
            "build_vocab",
            msg=f"effective_min_count={words.min_count} retains {len(words)} unique words and "
            f"{words.counts.sum()} tokens",
        )

    def _check_can_train(self) -> None:
        learned, settings = self._learned, self._settings
        if learned.chosen_words is None:
            raise ModelStateError("you must first build a vocabulary: call build_vocab, then train")
        if learned.thresholds != (settings.min_count, settings.max_final_vocab):
            raise ModelStateError(
                "min_count or max_final_vocab changed after the words were chosen; call "
                "build_vocab again, or set it back"
            )
        self._check_not_edited()

    def _check_not_edited(self) -> None:
        if self._vectors.was_edited(self._learned.source_of_vectors):
            raise ModelStateError(
                "wv, wv.vectors or wv.vectors_lockf was changed, and training would overwrite "
                "that. To build on other vectors, pass them as prior=; to throw the change away, "
                "write `del model.wv`"
            )

    def _with_training_text(
        self, sentences: Any, corpus_file: Any, dictionary: Any, encoding: str | None
    ) -> Learned:
        shelf = self._text_shelf()
        learned = self._learned
        if sentences is None and corpus_file is None:
            return learned.holding_text()
        sources = self._sources.for_same_text(dictionary)
        with self._reading(sources, sentences, corpus_file, encoding) as text:
            was_read = id(sentences) in self._already_read
            if text.n_sentences == 0 and (was_read or _is_one_shot(sentences)):
                return learned.holding_text()
            self._check_suits(text)
            ready = learned.ready_to_train(text, self._settings, shelf)
        if learned.listed is not None:
            self.corpus_count = text.n_sentences
            self.corpus_total_words = text.n_tokens + text.n_unknown
        self._sources = sources
        return ready

    def _run_epochs(
        self, learned: Learned, epochs: int | None, callbacks: Sequence[Any]
    ) -> tuple[int, int]:
        history, vocabulary = learned.history, learned.vocabulary
        assert history is not None and history.text is not None and vocabulary is not None
        self._check_suits(history.text)
        callbacks = callbacks or self._first_callbacks
        self._learned = learned

        def announce(hook: str) -> None:
            for callback in callbacks:
                getattr(callback, hook)(self)

        settings, size, prior = self._solver_settings(), self.vector_size, self._sources.prior
        if epochs is None and learned.has_grown:
            epochs = min(settings.epochs, updating.UPDATE_EPOCHS)
        settings = replace(settings, epochs=epochs or settings.epochs)
        start = updating.starting_point(learned, self._settings_in_force())
        if start is None and learned.losses:
            logger.info("vector_size or seed has changed, so training starts afresh")
            learned = replace(learned, losses=())
        like = copy.copy(self.wv) if start and prior else None
        notices.warn_of_tiny_corpus(history.n_tokens, len(vocabulary), settings.vector_size)
        began, n_epochs = time.perf_counter(), 0
        fits = updating.next_epochs(learned, start, settings, self._resources)
        with closing(fits):
            announce("on_train_begin")
            announce("on_epoch_begin")
            for fit in fits:
                self._learned = learned = learned.after(Space(fit, size, prior, like))
                n_epochs += 1
                announce("on_epoch_end")
                if not fit.finished:
                    announce("on_epoch_begin")
        n_words = len(self.wv)
        seconds = time.perf_counter() - began
        self._first_callbacks = ()
        self.train_count += 1
        self.total_train_time += seconds
        self.add_lifecycle_event(
            "train", msg=f"{n_epochs} epochs gave vectors for {n_words} words in {seconds:.1f}s"
        )
        notices.warn_of_left_out(self.left_out)
        announce("on_train_end")
        n_kept = history.text.counts[vocabulary.rows_of(history.text)[:-1] >= 0].sum()
        return n_epochs * int(n_kept), n_epochs * (history.text.n_tokens + history.text.n_unknown)


def _check_method_leftovers(leftovers: Mapping[str, Any], method: Callable[..., Any]) -> None:
    caller = method.__name__
    for name in leftovers:
        if name == "sentences":
            raise TypeError(f"{caller} calls it corpus_iterable, as gensim 4 does, not sentences")
        if name in (*SETTING_NAMES, *RESOURCE_NAMES):
            raise TypeError(
                f"{caller} does not take {name}; pass it to PUModel, or set model.{name}"
            )
    check_leftovers(leftovers, caller, inspect.signature(method).parameters)


def _is_one_shot(corpus: Any) -> bool:
    """Whether `build_vocab` may have used it up: a generator, or `phrases[generator]`."""
    return isinstance(corpus, Iterator) or hasattr(corpus, "corpus") and _is_one_shot(corpus.corpus)


def _log_mismatch(unit: str, expected: int | None, seen: int) -> None:
    if expected and expected != seen:
        logger.warning("train was told of %s %s, and the text has %i", expected, unit, seen)
