"""What a model remembers of all the text it has read, with or without the text itself."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from gensim_pu._utils.block_store import BlockStore
from gensim_pu.corpus._ids import hash_words
from gensim_pu.corpus.encoded import EncodedText
from gensim_pu.corpus.vocabulary import TrimRule, Vocabulary, raised_min_count, select_from_counts


@dataclass(frozen=True, eq=False)
class History:
    """Total counts of every word, and fingerprints of all the text and of its latest batch.

    Saving hides the spelling of words outside the vocabulary: only their hashes and counts are
    kept, and a later batch that has such a word adds to its count.
    `text` is the part that the model still holds.
    """

    words: list[str]
    counts: np.ndarray
    fingerprint: int
    latest_fingerprint: int
    ordered: bool
    text: EncodedText | None = None
    hidden_hashes: np.ndarray = field(default_factory=lambda: np.empty(0, np.uint64))
    hidden_counts: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))

    @classmethod
    def of(cls, text: EncodedText, store: BlockStore) -> "History":
        mark = text.fingerprint
        return cls(text.words, text.counts, mark, mark, text.ordered, text.moved_to(store))

    @property
    def n_tokens(self) -> int:
        return int(self.counts.sum() + self.hidden_counts.sum())

    @property
    def has_all_text(self) -> bool:
        return self.text is not None and self.text.n_tokens == self.n_tokens

    def plus(self, batch: EncodedText, store: BlockStore) -> "History":
        if batch.ordered != self.ordered:
            forms = ["bags of words", "sentences with word order"]
            raise ValueError(
                f"the model learned from {forms[self.ordered]}, and the new text is "
                f"{forms[batch.ordered]}; pass it in the same form as before"
            )
        index = dict(zip(self.words, range(len(self.words)), strict=True))
        rows = np.array([index.setdefault(word, len(index)) for word in batch.words], np.int64)
        counts = np.pad(self.counts, (0, len(index) - len(self.words)))
        counts[rows] += batch.counts
        hidden = np.ones(len(self.hidden_hashes), bool)
        if hidden.size:
            places = np.searchsorted(self.hidden_hashes, batch.word_hashes) % hidden.size
            found = self.hidden_hashes[places] == batch.word_hashes
            counts[rows[found]] += self.hidden_counts[places[found]]
            hidden[places[found]] = False
        return History(
            list(index),
            counts,
            (self.fingerprint + batch.fingerprint) % 2**64,
            batch.fingerprint,
            self.ordered,
            batch.moved_to(store) if self.text is None else self.text.followed_by(batch, store),
            self.hidden_hashes[hidden],
            self.hidden_counts[hidden],
        )

    def given_back(self, text: EncodedText, store: BlockStore) -> "History":
        """With `text`, which is all that was read or its latest batch, at hand again."""
        if text.fingerprint == self.fingerprint:
            return replace(History.of(text, store), latest_fingerprint=self.latest_fingerprint)
        return replace(self, text=text.moved_to(store))

    def vocabulary(
        self, min_count: int, max_final_vocab: int | None, trim_rule: TrimRule | None
    ) -> Vocabulary:
        if len(self.hidden_counts):
            every_count = np.concatenate([self.counts, self.hidden_counts])
            min_count = raised_min_count(every_count, min_count, max_final_vocab)
        return select_from_counts(self.words, self.counts, min_count, max_final_vocab, trim_rule)

    def to_state(self, vocabulary: Vocabulary, include_text: bool) -> dict[str, Any]:
        state: dict[str, Any] = {
            "fingerprint": self.fingerprint,
            "latest_fingerprint": self.latest_fingerprint,
            "ordered": self.ordered,
        }
        if include_text and self.text is not None:
            return {**state, "words": self.text.words, "ids": self.text.ids()}
        hashes = hash_words(self.words)
        rare = ~np.isin(hashes, hash_words(vocabulary.words))
        hashes = np.concatenate([self.hidden_hashes, hashes[rare]])
        counts = np.concatenate([self.hidden_counts, self.counts[rare]])
        # Sorting also forgets the order in which the words first appeared.
        order = np.argsort(hashes)
        return {**state, "hidden_hashes": hashes[order], "hidden_counts": counts[order]}

    @classmethod
    def from_state(cls, state: dict[str, Any], vocabulary: Vocabulary) -> "History":
        marks = state["fingerprint"], state["latest_fingerprint"], state["ordered"]
        if "ids" in state:
            text = EncodedText.from_ids(state["words"], state["ids"], state["ordered"])
            return cls(text.words, text.counts, *marks, text)
        hidden = state["hidden_hashes"], state["hidden_counts"]
        return cls(vocabulary.words, vocabulary.counts, *marks, None, *hidden)
