"""The part of `PUModel` that follows Word2Vec's life cycle: build a vocabulary, then train."""

import copy
import logging
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import Any

from gensim.models import KeyedVectors
from gensim.utils import SaveLoad

from gensim_pu import notices, updating
from gensim_pu.arguments import check_leftovers, checked_callbacks
from gensim_pu.corpus import EncodedText, encode
from gensim_pu.corpus.vocabulary import TrimRule
from gensim_pu.learned import Learned
from gensim_pu.live_vectors import LiveVectors, untrained_vectors
from gensim_pu.parameters import ModelStateError, Parameters
from gensim_pu.settings import Settings
from gensim_pu.sources import Sources
from gensim_pu.space import Space
from gensim_pu.storage import Shelf

logger = logging.getLogger(__name__)


class Training(Parameters, SaveLoad):
    """Each step works out a new `Learned` and only then assigns it, so a failure loses nothing."""

    corpus_count: int
    corpus_total_words: int
    train_count: int
    total_train_time: float
    _learned: Learned
    _sources: Sources
    _vectors: LiveVectors
    _shelf: Shelf
    _first_callbacks: Sequence[Any]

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
        check_leftovers(leftovers, "build_vocab", ("corpus_iterable", "corpus_file", "update"))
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
        check_leftovers(leftovers, "train", ("corpus_iterable", "corpus_file", "epochs"))
        callbacks = checked_callbacks(callbacks)
        with self._exclusively():
            settings = self._settings if epochs is None else replace(self._settings, epochs=epochs)
            self._check_can_train()
            learned = self._with_training_text(corpus_iterable, corpus_file, dictionary, encoding)
            _log_mismatch("sentences", total_examples, self.corpus_count)
            _log_mismatch("words", total_words, self.corpus_total_words)
            self._settings = settings
            return self._run_epochs(learned, epochs, callbacks)

    def _make_vectors(self) -> KeyedVectors:
        space = self._learned.space
        if space is None:
            return untrained_vectors(self._learned.chosen_words, self.vector_size, self.seed)
        return space.keyed_vectors(self._resources.workers)

    def _settings_in_force(self) -> Settings:
        settings, history, prior = self._settings, self._learned.history, self._sources.prior
        if prior is not None and "vector_size" not in self._explicit:
            settings = replace(settings, vector_size=prior.default_size(settings.vector_size))
        if history is None:
            return settings
        settings = settings.for_corpus(history.n_tokens)
        return settings if history.ordered else replace(settings, contexts=("window",))

    def _solver_settings(self) -> Settings:
        """With a prior, the corpus fills only a part of `vector_size`."""
        settings, prior = self._settings_in_force(), self._sources.prior
        if prior is None:
            return settings
        usual = Settings.resolve(self._preset).vector_size
        return replace(settings, vector_size=prior.corpus_size(settings.vector_size, usual))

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
        self._shelf = shelf
        self._accept(learned, sources, batch.n_sentences, batch.n_tokens + batch.n_unknown)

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
                "wv or wv.vectors was changed, and training would overwrite that. To build on "
                "other vectors, pass them as prior=; to throw the change away, write `del model.wv`"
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
            # build_vocab has used up a generator, or whatever wraps one.
            used_up = corpus_file is None and not isinstance(sentences, list | tuple)
            if used_up and text.n_sentences == 0:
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
        start = updating.starting_point(learned, self._settings_in_force())
        like = copy.copy(self.wv) if start and prior else None
        notices.warn_of_tiny_corpus(history.n_tokens, len(vocabulary), settings.vector_size)
        began, n_epochs = time.perf_counter(), 0
        fits = updating.next_epochs(learned, start, settings, epochs, self._resources)
        with closing(fits):
            announce("on_train_begin")
            announce("on_epoch_begin")
            for fit in fits:
                self._learned = self._learned.after(Space(fit, size, prior, like))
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


def _log_mismatch(unit: str, expected: int | None, seen: int) -> None:
    if expected and expected != seen:
        logger.warning("train was told of %s %s, and the text has %i", expected, unit, seen)
