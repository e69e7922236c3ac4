"""What a model remembers of all the text it has read, with or without the text itself."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gensim_pu._utils.block_store import BlockStore
from gensim_pu.corpus.encoded import EncodedText
from gensim_pu.corpus.vocabulary import TrimRule, Vocabulary, raised_min_count, select_from_counts


@dataclass(frozen=True, eq=False)
class History:
    """The total count of each word whose spelling is known, among `n_tokens` tokens in all.

    `text` is the part that the model still holds. Words that are known only by their sorted
    `hidden_hashes` add their `hidden_counts` to a later batch that has them. No save writes those.
    """

    words: list[str]
    counts: np.ndarray
    n_tokens: int
    ordered: bool
    text: EncodedText | None = None
    hidden_hashes: np.ndarray = field(default_factory=lambda: np.empty(0, np.uint64))
    hidden_counts: np.ndarray = field(default_factory=lambda: np.empty(0, np.int64))

    @classmethod
    def of(cls, text: EncodedText, store: BlockStore) -> "History":
        return cls(text.words, text.counts, text.n_tokens, text.ordered, text.moved_to(store))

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
            self.n_tokens + batch.n_tokens,
            self.ordered,
            batch.moved_to(store) if self.text is None else self.text.followed_by(batch, store),
            self.hidden_hashes[hidden],
            self.hidden_counts[hidden],
        )

    def vocabulary(
        self, min_count: int, max_final_vocab: int | None, trim_rule: TrimRule | None
    ) -> Vocabulary:
        if len(self.hidden_counts):
            every_count = np.concatenate([self.counts, self.hidden_counts])
            min_count = raised_min_count(every_count, min_count, max_final_vocab)
        return select_from_counts(self.words, self.counts, min_count, max_final_vocab, trim_rule)

    def to_state(self, include_text: bool) -> dict[str, Any]:
        """Without the text, the vocabulary's counts are all that is left of it."""
        text = None
        if include_text and self.text is not None:
            text = {"words": self.text.words, "ids": self.text.ids()}
        return {"n_tokens": self.n_tokens, "ordered": self.ordered, "text": text, "hidden": {}}

    @classmethod
    def from_state(cls, state: dict[str, Any], vocabulary: Vocabulary) -> "History":
        n_tokens, ordered = state["n_tokens"], state["ordered"]
        if state["text"] is None:
            return cls(vocabulary.words, vocabulary.counts, n_tokens, ordered, **state["hidden"])
        text = EncodedText.from_ids(list(state["text"]["words"]), state["text"]["ids"], ordered)
        return cls(text.words, text.counts, n_tokens, ordered, text)
