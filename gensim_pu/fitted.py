"""A fit's state after a whole epoch, and the vectors that follow from it."""

from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
from gensim.models import KeyedVectors

from gensim_pu.corpus import Vocabulary
from gensim_pu.parallel import serial_blas
from gensim_pu.settings import Settings
from gensim_pu.vectors import Projection, make_keyed_vectors

# The kinds of context that have one column a word. The others belong to one text, and passages
# could give it away, so they are solved for again after loading.
WORD_KINDS = ("window", "left", "right")


@dataclass(frozen=True, eq=False)
class Fit:
    """Factor rows are (vector, bias). `contexts` and `column_sums` go by kind of context.

    `placed` marks the words that have a usable context. Rotating all the factors rotates
    the vectors alike. `finished` says that no further epoch follows.
    """

    vocabulary: Vocabulary
    settings: Settings
    words: np.ndarray
    contexts: dict[str, np.ndarray]
    column_sums: dict[str, np.ndarray]
    keep: np.ndarray
    placed: np.ndarray
    loss: float
    finished: bool = True

    @property
    def left_out(self) -> list[str]:
        return [self.vocabulary.words[row] for row in np.flatnonzero(~self.placed)]

    @cached_property
    def projection(self) -> Projection:
        return Projection.of(self._combined(), self.settings.center)

    def keyed_vectors(self, workers: int | None = None) -> KeyedVectors:
        with serial_blas:
            vectors = self.projection(self._combined())
        return make_keyed_vectors(*self._placed_words(), vectors)

    def context_vectors(self) -> KeyedVectors:
        vectors = self.contexts["window"][self.placed, :-1]
        return make_keyed_vectors(*self._placed_words(), vectors)

    def to_state(self) -> dict[str, Any]:
        """Built-in types and arrays only."""
        kinds = [kind for kind in WORD_KINDS if kind in self.contexts]
        return {
            **{name: getattr(self, name) for name in ("words", "keep", "placed", "loss")},
            "vocabulary": self.vocabulary.words,
            "counts": self.vocabulary.counts,
            "min_count": self.vocabulary.min_count,
            "settings": asdict(self.settings),
            "contexts": {kind: self.contexts[kind] for kind in kinds},
            "column_sums": {kind: self.column_sums[kind] for kind in kinds},
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "Fit":
        fields = dict(state)
        fields["vocabulary"] = Vocabulary(*map(fields.pop, ("vocabulary", "counts", "min_count")))
        fields["settings"] = Settings(**fields["settings"])
        return cls(**fields)

    def _combined(self) -> np.ndarray:
        return (self.words[:, :-1] + self.contexts["window"][:, :-1])[self.placed]

    def _placed_words(self) -> tuple[list[str], np.ndarray]:
        rows = np.flatnonzero(self.placed)
        return [self.vocabulary.words[row] for row in rows.tolist()], self.vocabulary.counts[rows]
