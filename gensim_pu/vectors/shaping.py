"""The choices that turn factors into vectors. A fit saves their values, and so keeps them."""

from collections.abc import Collection
from typing import Any, NamedTuple

from gensim_pu.vectors.spelling import SpellingRule


class Shaping(NamedTuple):
    """`centres_directions` takes the mean of the words' directions, and not of their vectors.

    `frequency_damping` is the share that is removed of the direction that goes with frequency.
    `uses_rare_stems` lets later text use the stems that only words outside the vocabulary have.
    A default save drops those, so a new fit does without, and answers alike once it is loaded.
    """

    centres_directions: bool
    frequency_damping: float
    spelling: SpellingRule
    uses_rare_stems: bool = False

    @classmethod
    def for_contexts(cls, contexts: Collection[str]) -> "Shaping":
        """What scored best for a new fit on these kinds of context."""
        if "stems" not in contexts:
            return cls(False, 0.0, SpellingRule(shortest=3, edge_weight=1.0, half_trusted_count=10))
        # Frames are for tagging, which gains if an unseen word looks like a rare one.
        rare_lean = 0.75 if "frames" in contexts else 0.0
        spelling = SpellingRule(
            rare_lean=rare_lean, start_weight=1.6, half_own_count=50, own_power=0.5
        )
        # Words should not be neighbours for being equally rare, but a tagger can use their rarity.
        return cls(True, 0.5, spelling)

    def to_state(self) -> dict[str, Any]:
        return self._asdict() | {"spelling": self.spelling._asdict()}

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "Shaping":
        return cls(**state)._replace(spelling=SpellingRule(**state["spelling"]))
