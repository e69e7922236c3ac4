"""The second half of Word2Vec's life cycle: running the solver, with callbacks."""

import copy
import logging
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any

from gensim_pu.model import notices, updating
from gensim_pu.model.arguments import checked_callbacks
from gensim_pu.model.building import Building, check_method_leftovers
from gensim_pu.model.parameters import ModelStateError
from gensim_pu.model.state import TrainingState
from gensim_pu.model.trained_vectors import TrainedVectors
from gensim_pu.training import memory

logger = logging.getLogger(__name__)


class Training(Building):
    """The model takes each epoch as it ends, so an interrupt leaves the last whole one."""

    train_count: int
    total_train_time: float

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
        check_method_leftovers(leftovers, self.train)
        callbacks = checked_callbacks(callbacks)
        with self._exclusively():
            settings = self._settings if epochs is None else replace(self._settings, epochs=epochs)
            self._check_can_train()
            learned = self._with_training_text(corpus_iterable, corpus_file, dictionary, encoding)
            _log_mismatch("sentences", total_examples, self.corpus_count)
            _log_mismatch("words", total_words, self.corpus_total_words)
            self._settings = settings
            return self._run_epochs(learned, epochs, callbacks)

    @property
    def left_out(self) -> list[str]:
        """Words of the vocabulary that have no usable context, and so no vector."""
        fit = self._learned.fit
        words = [*fit.left_out, *self._learned.absent] if fit else []
        return [word for word in words if word not in self.wv.key_to_index]

    def estimate_memory(
        self, vocab_size: int | None = None, report: dict[str, int] | None = None
    ) -> dict[str, int]:
        """The bytes that training will take at its peak, by part, with their "total".

        Call it after `build_vocab`, or else give the `vocab_size` that you expect.
        """
        report = {} if report is None else report
        sizes = self._learned.sizes(vocab_size, self.min_count)
        report.update(memory.estimate_memory(*sizes, self._solver_settings(), self.max_memory))
        if self._sources.prior is not None:
            # The source is open already, so it is a part of "process".
            report["prior"] = self._sources.prior.without_source().peak_bytes(
                len(sizes[2]), self.vector_size
            )
            report["total"] += report["prior"]
        return report

    def _check_room_for_prior(self) -> None:
        """The fit checks its own needs, but knows nothing of the join that follows it."""
        if self._sources.prior is None or self.max_memory is None:
            return
        needed = self.estimate_memory()["total"]
        if needed > self.max_memory:
            raise memory.NotEnoughMemory(
                f"max_memory is too small: with the prior it takes {needed // 2**20 + 1}MiB. "
                "Raise max_memory, or lower prior_limit or vector_size"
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

    def _with_training_text(
        self, sentences: Any, corpus_file: Any, dictionary: Any, encoding: str | None
    ) -> TrainingState:
        store = self._text_store()
        learned = self._learned
        if sentences is None and corpus_file is None:
            return learned.holding_text()
        sources = self._sources.for_same_text(dictionary)
        with self._reading(sources, sentences, corpus_file, encoding) as text:
            was_read = id(sentences) in self._already_read
            if text.n_sentences == 0 and (was_read or _is_one_shot(sentences)):
                return learned.holding_text()
            self._check_suits(text)
            ready = learned.ready_to_train(text, self._settings, store)
        if learned.listed is not None:
            self.corpus_count = text.n_sentences
            self.corpus_total_words = text.n_tokens + text.n_unknown
        self._sources = sources
        return ready

    def _run_epochs(
        self, learned: TrainingState, epochs: int | None, callbacks: Sequence[Any]
    ) -> tuple[int, int]:
        history, vocabulary = learned.history, learned.vocabulary
        assert history is not None and history.text is not None and vocabulary is not None
        self._check_suits(history.text)
        self._check_room_for_prior()
        callbacks = callbacks or self._first_callbacks
        self._learned = learned

        def announce(hook: str) -> None:
            for callback in callbacks:
                getattr(callback, hook)(self)

        settings, size, prior = self._solver_settings(), self.vector_size, self._sources.prior
        if epochs is None and "epochs" not in self._explicit:
            epochs = updating.default_epochs(learned, settings)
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
                self._learned = learned = learned.after(TrainedVectors(fit, size, prior, like))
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


def _is_one_shot(corpus: Any) -> bool:
    """Whether `build_vocab` may have used it up: a generator, or `phrases[generator]`."""
    return isinstance(corpus, Iterator) or hasattr(corpus, "corpus") and _is_one_shot(corpus.corpus)


def _log_mismatch(unit: str, expected: int | None, seen: int) -> None:
    if expected and expected != seen:
        logger.warning("train was told of %s %s, and the text has %i", expected, unit, seen)
