"""The first half of Word2Vec's life cycle: reading text and choosing the words."""

import inspect
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import replace
from typing import Any
from weakref import WeakValueDictionary

from gensim.models import KeyedVectors
from gensim.utils import SaveLoad

from gensim_pu._utils.block_store import BlockStore
from gensim_pu.corpus import EncodedText, encode
from gensim_pu.corpus.vocabulary import TrimRule
from gensim_pu.model import notices, updating
from gensim_pu.model.arguments import check_leftovers
from gensim_pu.model.cached_vectors import CachedVectors, untrained_vectors
from gensim_pu.model.inputs import ModelInputs
from gensim_pu.model.parameters import RESOURCE_NAMES, SETTING_NAMES, ModelStateError, Parameters
from gensim_pu.model.state import TrainingState


class Building(Parameters, SaveLoad):
    """A step assigns its result last, so a failure loses nothing."""

    corpus_count: int
    corpus_total_words: int
    _vectors: CachedVectors
    _context_vectors: CachedVectors
    _store: BlockStore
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
        self._vectors = CachedVectors(KeyedVectors(0))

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
        check_method_leftovers(leftovers, self.build_vocab)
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

    def _begin(self, learned: TrainingState, sources: ModelInputs) -> None:
        self._learned, self._sources, self._store = learned, sources, BlockStore()
        self._already_read = WeakValueDictionary()
        self._vectors = CachedVectors(KeyedVectors(0))
        self._context_vectors = CachedVectors(KeyedVectors(0))
        self._first_callbacks = ()

    def _make_vectors(self) -> KeyedVectors:
        space = self._learned.space
        if space is None:
            return untrained_vectors(self._learned.chosen_words, self.vector_size, self.seed)
        return space.keyed_vectors(self._resources.workers)

    @contextmanager
    def _reading(
        self, sources: ModelInputs, sentences: Any, corpus_file: Any, encoding: str | None
    ) -> Iterator[EncodedText]:
        """The text lasts until the block ends. Whatever is kept moves to the model's store."""
        with closing(self._new_store()) as scratch:
            yield encode(
                sources.tokenized(sentences),
                corpus_file,
                sources.dictionary,
                encoding=encoding,
                store=scratch,
                progress=self._resources.progress,
            )

    def _new_store(self) -> BlockStore:
        return BlockStore(on_disk=self._resources.max_memory is not None)

    def _text_store(self) -> BlockStore:
        """The model's store. The text changes places if `max_memory` has been set or cleared."""
        store = self._new_store()
        if store.on_disk != self._store.on_disk:
            self._learned, self._store = self._learned.with_text_on(store), store
        return self._store

    def _earlier(self, update: bool) -> TrainingState:
        if not update:
            return TrainingState()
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
        store = self._text_store() if update else self._new_store()
        earlier = self._earlier(update)
        sources = self._sources.for_batch(update, trim_rule, dictionary, sentences, tokenizer)
        # A fresh corpus is read as it is; later text is split the way that one was.
        reader = sources if update else replace(sources, processor=None)
        try:
            with self._reading(reader, sentences, corpus_file, encoding) as batch:
                self._check_suits(batch)
                learned = earlier.plus(batch, self._settings, sources.trim_rule, store)
            self._accept(learned, sources, batch.n_sentences, batch.n_tokens + batch.n_unknown)
        except BaseException:
            if not update:
                store.close()  # The traceback would keep its scratch file open.
            raise
        self._store = store
        with suppress(TypeError):  # Built-in types allow no weak reference.
            self._already_read[id(sentences)] = sentences

    def _accept(
        self, learned: TrainingState, sources: ModelInputs, n_sentences: int, n_words: int
    ) -> None:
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

    def _check_not_edited(self) -> None:
        if self._vectors.was_edited(self._learned.source_of_vectors):
            raise ModelStateError(
                "wv, wv.vectors or wv.vectors_lockf was changed, and training would overwrite "
                "that. To build on other vectors, pass them as prior=; to throw the change away, "
                "write `del model.wv`"
            )


def check_method_leftovers(leftovers: Mapping[str, Any], method: Callable[..., Any]) -> None:
    caller = method.__name__
    for name in leftovers:
        if name == "sentences":
            raise TypeError(f"{caller} calls it corpus_iterable, as gensim 4 does, not sentences")
        if name in (*SETTING_NAMES, *RESOURCE_NAMES):
            raise TypeError(
                f"{caller} does not take {name}; pass it to PUModel, or set model.{name}"
            )
    check_leftovers(leftovers, caller, inspect.signature(method).parameters)
