"""What a model remembers about how its texts became tokens."""

import unicodedata
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from gensim.models.phrases import FrozenPhrases, Phrases

from gensim_pu.text.reader import TextReader
from gensim_pu.text.tokenizer import Splitter, Tokenizer

# Normalised PMI means the same in a corpus of any size; gensim's default score does not.
_PHRASE_OPTIONS = {"scoring": "npmi", "threshold": 0.5, "min_count": 10}


@dataclass(frozen=True)
class TextProcessor:
    """A tokeniser and the phrases that are joined after it."""

    tokenizer: Tokenizer = Tokenizer()
    phrases: FrozenPhrases | None = None

    @classmethod
    def learn(
        cls, texts: Any, phrases: bool | Phrases | FrozenPhrases = False, **options: Any
    ) -> tuple["TextProcessor", Iterator[list[str]]]:
        """The processor for these texts, and their token lists. `options` are `tokenize`'s."""
        given = {name: value for name, value in options.items() if value is not None}
        if not isinstance(texts, TextReader):
            processor = cls(Tokenizer(**given))
        elif given:
            raise TypeError(f"a TextReader splits its own text: pass {next(iter(given))}= to it")
        else:
            processor = cls(texts._tokenizer)
        if isinstance(phrases, Phrases | FrozenPhrases):
            processor = replace(processor, phrases=_frozen(**_phrases_state(phrases)))
        elif phrases not in (True, False):
            raise TypeError(f"phrases= takes True, False or a gensim Phrases, not {phrases!r}")
        elif phrases:
            texts = list(texts) if isinstance(texts, Iterator) else texts  # It is read twice.
            found = Phrases(processor.sentences(texts), **_PHRASE_OPTIONS)
            processor = replace(processor, phrases=found.freeze())
        return processor, processor.sentences(texts)

    @classmethod
    def of(cls, sentences: Any) -> "TextProcessor | None":
        """The processor behind a corpus, if the corpus is a `TextReader`."""
        return cls(sentences._tokenizer) if isinstance(sentences, TextReader) else None

    @classmethod
    def suited_to(cls, words: Sequence[str]) -> "TextProcessor":
        """For vectors trained on tokens made elsewhere: keep case if the vocabulary does."""
        # A few placeholders such as <UNK> do not make a vocabulary cased.
        return cls(Tokenizer(lowercase=100 * sum(map(str.istitle, words)) <= len(words)))

    def using(self, tokenizer: Splitter | None) -> "TextProcessor":
        """This processor with the user's function, which is never saved, put back."""
        if tokenizer is None:
            return self
        return replace(self, tokenizer=replace(self.tokenizer, tokenizer=tokenizer))

    def tokenize(self, text: str) -> list[str]:
        return self._joined(self.tokenizer(text))

    def query_forms(self, word: str) -> list[str]:
        """What a typed word or phrase may be as a key: as typed, folded, and split and joined."""
        forms = [word, self.tokenizer.fold(unicodedata.normalize("NFC", word.strip()))]
        if self.tokenizer.tokenizer in (None, str.split):
            delimiter = "_" if self.phrases is None else self.phrases.delimiter
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # One word needs no spaces, in any script.
                forms.append(delimiter.join(self.tokenizer(word)))
        return forms

    def sentences(self, texts: Any) -> Iterator[list[str]]:
        """One token list for each string, token list, or line of a `TextReader`."""
        if not isinstance(texts, TextReader):
            return self._each(checked_texts(texts))
        if texts._tokenizer == Tokenizer():
            return map(self.tokenize, texts.texts())
        processor = self.using(texts._tokenizer.tokenizer)
        if texts._tokenizer not in (processor.tokenizer, _bare(texts._tokenizer.tokenizer)):
            raise ValueError(
                "this TextReader splits text in another way than the model's training did: leave "
                "out its language=, lowercase= and strip_marks=, and the model's are used"
            )
        return map(processor.tokenize, texts.texts())

    def _each(self, texts: Iterable[Any]) -> Iterator[list[str]]:
        missing = []
        for position, text in enumerate(texts):
            if isinstance(text, str):
                yield self.tokenize(text)
            elif _is_missing(text):
                missing.append(position)
                yield []
            elif isinstance(text, list) and all(isinstance(token, str) for token in text):
                yield self._joined(text)
            else:
                raise TypeError(
                    f"text {position} is {type(text).__name__} ({text!r:.40}), not a string: pass "
                    "one column of strings, or TextReader(paths) for files"
                )
        if missing:
            warnings.warn(
                f"{len(missing)} text(s) are missing (None or NaN) and count as empty; "
                f"the first is at position {missing[0]}",
                stacklevel=1,
            )

    def _joined(self, tokens: list[str]) -> list[str]:
        return tokens if self.phrases is None else self.phrases[tokens] if tokens else []

    def state(self) -> dict[str, Any]:
        """Built-in types, for saving. Of a user's function it keeps only that there was one."""
        function = self.tokenizer.tokenizer
        return {
            "language": self.tokenizer.language,
            "lowercase": bool(self.tokenizer.lowercase),
            "strip_marks": bool(self.tokenizer.strip_marks),
            "split": "words" if function is None else "spaces" if function is str.split else "own",
            "phrases": None if self.phrases is None else _phrases_state(self.phrases),
        }

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> "TextProcessor":
        splitters: dict[str, Any] = {"words": None, "spaces": str.split, "own": _not_saved}
        tokenizer = Tokenizer(
            state["language"], state["lowercase"], state["strip_marks"], splitters[state["split"]]
        )
        return cls(tokenizer, state["phrases"] and _frozen(**state["phrases"]))


def checked_texts(texts: Any) -> Iterable[Any]:
    """Refuse what can be iterated but would give letters or column names."""
    if hasattr(texts, "columns"):
        raise TypeError("expected one column of texts, not a whole table: pass table['name']")
    if isinstance(texts, str | bytes | Mapping | set) or not isinstance(texts, Iterable):
        raise TypeError(
            f"expected a list of texts, not one {type(texts).__name__}: pass [text] for a single "
            "text, or TextReader(path) for a file"
        )
    return texts


def _is_missing(value: Any) -> bool:
    is_nan = isinstance(value, float) and value != value
    return value is None or is_nan or type(value).__name__ == "NAType"


def _bare(splitter: Splitter | None) -> Tokenizer:
    return Tokenizer(tokenizer=splitter)


def _not_saved(text: str) -> list[str]:
    raise ValueError(
        "this model was trained with your own tokeniser, which is not saved with it: "
        "pass it again as tokenizer="
    )


def _phrases_state(phrases: Phrases | FrozenPhrases) -> dict[str, Any]:
    frozen = phrases.freeze() if isinstance(phrases, Phrases) else phrases
    return {
        "scores": {str(phrase): float(score) for phrase, score in frozen.phrasegrams.items()},
        "threshold": float(frozen.threshold),
        "delimiter": frozen.delimiter,
        "connector_words": sorted(frozen.connector_words),
    }


def _frozen(
    scores: dict[str, float], threshold: float, delimiter: str, connector_words: list[str]
) -> FrozenPhrases:
    frozen = Phrases(delimiter=delimiter, connector_words=frozenset(connector_words)).freeze()
    frozen.phrasegrams, frozen.threshold = dict(scores), threshold
    return frozen
