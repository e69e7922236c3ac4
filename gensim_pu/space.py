"""The space that a model's vectors lie in: its fit's own, or that joined to a prior."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from gensim.models import KeyedVectors

from gensim_pu.corpus import EncodedText
from gensim_pu.fitted import Fit
from gensim_pu.inference import infer_vector
from gensim_pu.prior import Join, Prior


@dataclass(eq=False)
class Space:
    """`join` is worked out when vectors are first asked for, on the axes of `like`."""

    fit: Fit
    size: int
    prior: Prior | None = None
    like: KeyedVectors | None = None
    join: Join | None = None

    def keyed_vectors(self, workers: int | None) -> KeyedVectors:
        own = self.fit.keyed_vectors(workers)
        if self.prior is not None:
            self.join = self.prior.join(own, self.size, self.like)
            self.prior = self.like = None
        return own if self.join is None else self.join.keyed_vectors(own)

    def infer_vector(self, word: str, text: EncodedText) -> np.ndarray:
        vector = infer_vector(self.fit, word, text)
        if self.join is None:
            return vector
        count = int(text.counts[text.words.index(word)])
        return self.join.place(word, vector, count, len(self.fit.vocabulary))

    def to_state(self) -> dict[str, Any]:
        join = self.join and self.join.to_state()
        return {"fit": self.fit.to_state(), "size": self.size, "join": join}

    @classmethod
    def from_state(cls, state: dict[str, Any], prior: Prior | None) -> "Space":
        join = prior.join_from_state(state["join"]) if prior and state["join"] else None
        return cls(Fit.from_state(state["fit"]), state["size"], join=join)
