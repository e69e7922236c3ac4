"""All that a model has read and learned: its text, its words and its latest fit."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any

import numpy as np
from gensim.utils import RULE_DISCARD, RULE_KEEP

from gensim_pu._utils.block_store import BlockStore
from gensim_pu._utils.validation import check_int
from gensim_pu.corpus import EncodedText, Vocabulary
from gensim_pu.corpus.batches import BatchLog
from gensim_pu.corpus.history import History
from gensim_pu.corpus.vocabulary import MAX_VOCABULARY, TrimRule, require_pairs
from gensim_pu.model.trained_vectors import TrainedVectors
from gensim_pu.prior import Prior
from gensim_pu.settings import Settings
from gensim_pu.training.fit import Fit


@dataclass(frozen=True, eq=False)
class TrainingState:
    """What has been read and learned so far. It starts empty.

    `listed` is the vocabulary from `build_vocab_from_freq`, until `train` brings the text, and
    `absent` holds the listed words that this text lacked. `thresholds` are the min_count and
    max_final_vocab that chose the words. `vectors` was trained on `fitted_tokens` tokens. If some
    earlier text is gone, `anchor` is the old fit that is used in its place.
    """

    history: History | None = None
    log: BatchLog = field(default_factory=BatchLog)
    vocabulary: Vocabulary | None = None
    listed: Vocabulary | None = None
    thresholds: tuple[int, int | None] | None = None
    absent: tuple[str, ...] = ()
    vectors: TrainedVectors | None = None
    fitted_tokens: int = 0
    anchor: Fit | None = None
    losses: tuple[float, ...] = ()

    @property
    def fit(self) -> Fit | None:
        return None if self.vectors is None else self.vectors.fit

    @property
    def text(self) -> EncodedText | None:
        """Everything that was read, if all of it is at hand."""
        return self.history.text if self.history and self.history.has_all_text else None

    @property
    def has_grown(self) -> bool:
        """Whether text was added since the last epoch."""
        return bool(self.fit and self.history and self.history.n_tokens != self.fitted_tokens)

    @property
    def new_share(self) -> float:
        """The share of all tokens that no epoch has seen."""
        return 1 - self.fitted_tokens / self.history.n_tokens if self.history else 1.0

    @property
    def chosen_words(self) -> Vocabulary | None:
        return self.listed or self.vocabulary

    @property
    def source_of_vectors(self) -> object:
        return self.vectors or self.chosen_words

    def sizes(self, n_words: int | None, min_count: int) -> tuple[int, int, np.ndarray]:
        """The numbers of tokens and of distinct tokens, and the vocabulary's counts.

        For an `n_words` other than the vocabulary's size, they are estimated by Zipf's law.
        """
        words = self.chosen_words
        if words is not None and n_words in (None, len(words)):
            if self.history is None:
                return int(words.counts.sum()), len(words), words.counts
            return self.history.n_tokens, len(self.history.words), words.counts
        if n_words is None:
            raise ValueError("call build_vocab first, or pass the vocab_size that you expect")
        n_words = check_int("vocab_size", n_words, 2, MAX_VOCABULARY)
        n_types = n_words * max(min_count, 1)
        counts = n_types // np.arange(1, n_words + 1)
        return int(counts.sum()) + n_types, n_types, counts

    def tokens_trained(self) -> tuple[int, int]:
        """The tokens in an epoch's text: those of the vocabulary, and all that were read."""
        assert self.history and self.history.text and self.vocabulary
        text = self.history.text
        return int(self.vocabulary.counts_in(text).sum()), text.n_tokens + text.n_unknown

    def holding_text(self) -> "TrainingState":
        if self.listed is not None or self.history is None or self.history.text is None:
            raise ValueError(
                "train needs the corpus, which this model does not hold; pass it (a generator can "
                "be read only once, so make a new one)"
            )
        return self

    def plus(
        self,
        batch: EncodedText,
        reading: dict[str, Any],
        settings: Settings,
        trim_rule: TrimRule | None,
        store: BlockStore,
    ) -> "TrainingState":
        """With one more batch, whose files were read with the options in `reading`."""
        if self.history is None or batch.n_tokens == 0:
            require_pairs(batch)
        if self.vocabulary is not None and self.log.has(batch, self.vocabulary):
            raise ValueError(
                f"the model has read this text ({batch.n_tokens:,} tokens) already, and would "
                "count it twice. Give it only new text. For more epochs on the same text, use train"
            )
        history = self._history_with(batch, store)
        thresholds = settings.min_count, settings.max_final_vocab
        vocabulary = history.vocabulary(*thresholds, trim_rule)
        return replace(
            self,
            history=history,
            log=self.log.plus(batch, reading, self.vocabulary, vocabulary),
            vocabulary=vocabulary,
            listed=None,
            thresholds=thresholds,
            absent=(),
        )

    def plus_frequencies(
        self, frequencies: Mapping[str, int], settings: Settings, trim_rule: TrimRule | None
    ) -> "TrainingState":
        ordered = self.history.ordered if self.history else True
        words_only = EncodedText(*_checked_frequencies(frequencies), 0, (), ordered)
        thresholds = settings.min_count, settings.max_final_vocab
        listed = self._history_with(words_only, BlockStore()).vocabulary(*thresholds, trim_rule)
        return replace(self, listed=listed, thresholds=thresholds)

    def given_back(self, text: EncodedText, store: BlockStore) -> "TrainingState":
        """Holding the text that `train` got, which is all that was read or the latest batch."""
        history, vocabulary = self.history, self.vocabulary
        assert history is not None and vocabulary is not None
        is_whole = self.log.is_whole(text, vocabulary)
        if not is_whole and not self.log.is_latest(text, vocabulary):
            raise ValueError(self._other_text_message(text, history))
        if history.has_all_text:
            return self
        if is_whole:
            # Rare phrases that are no longer joined can add tokens, which are not new text.
            fitted_tokens = self.fitted_tokens if self.has_grown else text.n_tokens
            return replace(self, history=History.of(text, store), fitted_tokens=fitted_tokens)
        if history.text is not None:
            return self
        if self.fit and not self.has_grown:
            raise ValueError(
                "this is only the latest batch, which the model has learned already; to go on "
                "training a model that was saved without its text, pass all the text"
            )
        return replace(self, history=replace(history, text=text.moved_to(store)))

    def _other_text_message(self, text: EncodedText, history: History) -> str:
        if self.has_grown and history.text is not None:
            return (
                "train got other text than the latest build_vocab(update=True) did. To train on "
                "all that was added, call train() with no corpus"
            )
        if text.n_tokens == history.n_tokens:
            return (
                f"train got {text.n_tokens:,} tokens as build_vocab did, but other words, or "
                "sentences that are cut differently. Pass the corpus in the same form, or leave "
                "it out; to add new text, call model.update(new)"
            )
        return (
            f"train got other text ({text.n_tokens:,} tokens) than the vocabulary was built from "
            f"({history.n_tokens:,} tokens). To add new text, call model.update(new), or "
            "build_vocab(new, update=True) first; to start again, call build_vocab"
        )

    def after(self, vectors: TrainedVectors) -> "TrainingState":
        assert self.history is not None
        return replace(
            self,
            vectors=vectors,
            fitted_tokens=self.history.n_tokens,
            anchor=None if self.history.has_all_text else self.anchor or self.fit,
            losses=(*self.losses, float(vectors.fit.loss)),
        )

    def with_text_in(self, store: BlockStore | None) -> "TrainingState":
        """With the text copied to another store, or let go."""
        if self.history is None or self.history.text is None:
            return self
        text = None if store is None else self.history.text.moved_to(store)
        history = replace(self.history, text=text)
        return replace(self, history=history, anchor=self.anchor if text else None)

    def _history_with(self, batch: EncodedText, store: BlockStore) -> History:
        return self.history.plus(batch, store) if self.history else History.of(batch, store)

    def with_listed_text(
        self, text: EncodedText, reading: dict[str, Any], settings: Settings, store: BlockStore
    ) -> "TrainingState":
        """With the text that `train` brings after `build_vocab_from_freq`."""
        listed = self.listed
        assert listed is not None

        def only_listed(word: str, count: int, min_count: int) -> int:
            return RULE_KEEP if word in listed.index else RULE_DISCARD

        require_pairs(text)
        if sum(word in listed.index for word in text.words) < 2:
            raise ValueError(
                f"fewer than two of the {len(listed):,} words from build_vocab_from_freq occur in "
                "this text; pass the text that the frequencies were counted in"
            )
        learned = self.plus(text, reading, settings, only_listed, store)
        assert learned.vocabulary is not None
        return replace(
            learned,
            vocabulary=replace(
                learned.vocabulary, min_count=listed.min_count, discards_rare=listed.discards_rare
            ),
            absent=tuple(word for word in listed.words if word not in learned.vocabulary.index),
        )

    def to_state(self, include_text: bool) -> dict[str, Any]:
        return {
            "history": self.history and self.history.to_state(include_text),
            "log": self.log.to_state(include_text),
            "vocabulary": self.vocabulary and self.vocabulary.to_state(),
            "listed": self.listed and self.listed.to_state(),
            "thresholds": self.thresholds,
            "absent": self.absent,
            "space": self.vectors and self.vectors.to_state(include_text),
            "fitted_tokens": self.fitted_tokens,
            "losses": self.losses,
        }

    @classmethod
    def from_state(cls, state: dict[str, Any], prior: Prior | None) -> "TrainingState":
        vocabulary = state["vocabulary"] and Vocabulary.from_state(state["vocabulary"])
        return cls(
            history=state["history"] and History.from_state(state["history"], vocabulary),
            log=BatchLog.from_state(state["log"]),
            vocabulary=vocabulary,
            listed=state["listed"] and Vocabulary.from_state(state["listed"]),
            thresholds=state["thresholds"],
            absent=state["absent"],
            vectors=state["space"] and TrainedVectors.from_state(state["space"], prior),
            fitted_tokens=state["fitted_tokens"],
            losses=state["losses"],
        )


def _checked_frequencies(frequencies: Any) -> tuple[list[str], np.ndarray]:
    if not hasattr(frequencies, "items"):
        raise TypeError(
            f"word_freq must map words to counts, as a dict or Counter does; got "
            f"{type(frequencies).__name__}"
        )
    words, counts = [], []
    for word, count in frequencies.items():
        if not isinstance(word, str):
            raise TypeError(f"word_freq must map str words to counts; it has the key {word!r}")
        whole = round(count) if isinstance(count, Real) and count % 1 == 0 else count
        words.append(str(word))
        counts.append(check_int(f"word_freq[{word!r}]", whole, 0, 2**53))
    return words, np.array(counts, np.int64)
