"""What a model is given beside its text: a tokeniser, dictionary, trim rule and prior."""

from dataclasses import dataclass, replace
from typing import Any

from gensim_pu._utils.validation import without_none
from gensim_pu.corpus.dictionary import words_by_id
from gensim_pu.corpus.vocabulary import TrimRule
from gensim_pu.prior import Prior
from gensim_pu.text import TextProcessor


@dataclass(frozen=True)
class ModelInputs:
    """A trim rule is code, and a dictionary spells out rare words, so neither is saved.

    `lost` names those of the two that a loaded model had, and must be given again.
    """

    trim_rule: TrimRule | None = None
    dictionary: Any = None
    processor: TextProcessor | None = None
    prior: Prior | None = None
    lost: tuple[str, ...] = ()
    from_constructor: tuple[TrimRule | None, Any] = (None, None)

    def __post_init__(self) -> None:
        if self.trim_rule is not None and not callable(self.trim_rule):
            raise TypeError(
                f"trim_rule must be a function of (word, count, min_count); got {self.trim_rule!r}"
            )

    @classmethod
    def of(cls, trim_rule: TrimRule | None, dictionary: Any) -> "ModelInputs":
        """A trim rule and dictionary from the constructor are the defaults of `build_vocab`."""
        if dictionary is not None:
            words_by_id(dictionary)
        return cls(trim_rule, dictionary, from_constructor=(trim_rule, dictionary))

    def starting_again(self, **given: Any) -> "ModelInputs":
        fresh = replace(ModelInputs.of(*self.from_constructor), prior=self.prior)
        return fresh.given(**given)

    def given(self, **given: Any) -> "ModelInputs":
        """With one call's `trim_rule` or `dictionary`, which is required if saving dropped it."""
        for name in self.lost:
            if name in given and given[name] is None:
                raise ValueError(
                    f"this model was built with a {name}, which is not saved with it; pass it "
                    f"again as {name}="
                )
        lost = tuple(name for name in self.lost if name not in given)
        return replace(self, **without_none(**given), lost=lost)

    def to_state(self) -> dict[str, Any]:
        lost = {*self.lost, *without_none(trim_rule=self.trim_rule, dictionary=self.dictionary)}
        return {
            "processor": self.processor and self.processor.to_state(),
            "prior": self.prior and self.prior.to_state(),
            "lost": tuple(sorted(lost)),
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "ModelInputs":
        processor = state["processor"] and TextProcessor.from_state(state["processor"])
        prior = state["prior"] and Prior.from_state(state["prior"])
        return cls(processor=processor, prior=prior, lost=state["lost"])
