"""What a model is given beside its text: a tokeniser, dictionary, trim rule and prior."""

from dataclasses import dataclass, replace
from typing import Any

from gensim_pu.corpus import EncodedText, Vocabulary
from gensim_pu.corpus.dictionary import words_by_id
from gensim_pu.corpus.vocabulary import TrimRule
from gensim_pu.prior import Prior
from gensim_pu.text.processor import TextProcessor

_USERS_OWN = ("trim_rule", "dictionary")


@dataclass(frozen=True)
class ModelInputs:
    """A rule is code and a dictionary names rare words, so neither is saved.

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
        """The constructor's two serve every `build_vocab` that is not given its own."""
        if dictionary is not None:
            words_by_id(dictionary)
        return cls(trim_rule, dictionary, from_constructor=(trim_rule, dictionary))

    def for_batch(
        self,
        update: bool,
        trim_rule: TrimRule | None,
        dictionary: Any,
        sentences: Any,
        tokenizer: Any = None,
    ) -> "ModelInputs":
        if not update:
            fresh = ModelInputs(*self.from_constructor, TextProcessor.of(sentences), self.prior)
            fresh = replace(fresh, from_constructor=self.from_constructor)
            return fresh._given(trim_rule=trim_rule, dictionary=dictionary)
        sources = self._given(trim_rule=trim_rule, dictionary=dictionary)
        sources._require(_USERS_OWN)
        return sources.splitting_with(tokenizer)

    def for_same_text(self, dictionary: Any) -> "ModelInputs":
        sources = self._given(dictionary=dictionary)
        sources._require(("dictionary",))
        return sources

    def splitting_with(self, tokenizer: Any) -> "ModelInputs":
        if tokenizer is None:
            return self
        if self.processor is None:
            raise TypeError(
                "tokenizer= is for models made by from_texts; this one takes lists of tokens"
            )
        return replace(self, processor=self.processor.using(tokenizer))

    def for_words(self, vocabulary: Vocabulary | None, progress: bool) -> "ModelInputs":
        """With the prior's vectors for these words looked up."""
        if self.prior is None or vocabulary is None:
            return self
        return replace(self, prior=self.prior.for_words(vocabulary.words, progress))

    def tokenized(self, sentences: Any) -> Any:
        """Raw texts as token lists, if the model began with raw texts."""
        if self.processor is None or sentences is None or isinstance(sentences, EncodedText):
            return sentences
        return self.processor.sentences(sentences)

    def to_state(self) -> dict[str, Any]:
        lost = [n for n in _USERS_OWN if n in self.lost or getattr(self, n) is not None]
        return {
            "processor": self.processor and self.processor.state(),
            "prior": self.prior and self.prior.to_state(),
            "lost": tuple(lost),
        }

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "ModelInputs":
        processor = state["processor"] and TextProcessor.from_state(state["processor"])
        prior = state["prior"] and Prior.from_state(state["prior"])
        return cls(processor=processor, prior=prior, lost=state["lost"])

    def _given(self, **values: Any) -> "ModelInputs":
        given = {name: value for name, value in values.items() if value is not None}
        return replace(self, **given, lost=tuple(n for n in self.lost if n not in given))

    def _require(self, names: tuple[str, ...]) -> None:
        for name in names:
            if name in self.lost:
                raise ValueError(
                    f"this model was built with a {name}, which is not saved with it; pass it "
                    f"again as {name}="
                )
