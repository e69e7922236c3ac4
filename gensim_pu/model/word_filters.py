"""A model's `trim_rule` and `dictionary`, which choose its words and are never saved."""

from dataclasses import dataclass, replace
from typing import Any

from gensim_pu._utils.validation import without_none
from gensim_pu.corpus.dictionary import words_by_id
from gensim_pu.corpus.vocabulary import TrimRule


@dataclass(frozen=True)
class WordFilters:
    """A trim rule is code, and a dictionary spells out rare words, so neither is saved.

    `lost` names those of the two that a loaded model had, and must be given again.
    """

    trim_rule: TrimRule | None = None
    dictionary: Any = None
    lost: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if self.trim_rule is not None and not callable(self.trim_rule):
            raise TypeError(
                f"trim_rule must be a function of (word, count, min_count); got {self.trim_rule!r}"
            )

    @classmethod
    def of(cls, trim_rule: TrimRule | None, dictionary: Any) -> "WordFilters":
        if dictionary is not None:
            words_by_id(dictionary)
        return cls(trim_rule, dictionary)

    def given(self, **given: Any) -> "WordFilters":
        """With one call's `trim_rule` or `dictionary`, which is required if saving dropped it."""
        for name in self.lost:
            if name in given and given[name] is None:
                raise ValueError(
                    f"this model was built with a {name}, which is not saved with it; pass it "
                    f"again as {name}="
                )
        lost = tuple(name for name in self.lost if name not in given)
        return replace(self, **without_none(**given), lost=lost)

    def lost_in_saving(self) -> tuple[str, ...]:
        held = without_none(trim_rule=self.trim_rule, dictionary=self.dictionary)
        return tuple(sorted({*self.lost, *held}))
