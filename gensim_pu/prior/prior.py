"""The `prior`, `prior_limit` and `prior_strength` of a model."""

import logging
import os
from dataclasses import dataclass, fields, replace
from numbers import Integral, Real
from typing import Any

from gensim.models import KeyedVectors

from gensim_pu.prior.encoder import EncoderSource, is_encoder
from gensim_pu.prior.join import Join
from gensim_pu.prior.keyed import KeyedSource
from gensim_pu.prior.vectors import PriorVectors, require_shared
from gensim_pu.settings import MAX_VECTOR_SIZE
from gensim_pu.vectors.loading import read_vectors

logger = logging.getLogger(__name__)

DEFAULT_SIZE = 300


@dataclass(frozen=True, eq=False)
class Prior:
    """A value: each step returns a new one. `open`, then `for_words`, then `join`.

    The `source` is never saved. The `lexicon` is, with the corpus's words that it was found to
    lack in `absent`, and stands in for the source afterwards.
    """

    description: str
    size: int
    limit: int | None
    strength: float | None
    source: KeyedSource | EncoderSource | None = None
    lexicon: PriorVectors | None = None
    absent: tuple[str, ...] = ()

    @classmethod
    def open(cls, prior: Any, limit: Any = None, strength: Any = None) -> "Prior | None":
        """Checks the three arguments, and reads the prior if it is a path."""
        if prior is None:
            for name, value in (("prior_limit", limit), ("prior_strength", strength)):
                if value is not None:
                    raise TypeError(f"{name}= has no effect without prior=; pass both or neither")
            return None
        limit, strength = _checked_limit(limit), _checked_strength(strength)
        source = _source_of(prior)
        if not 1 <= source.size <= MAX_VECTOR_SIZE:
            raise ValueError(
                f"the prior must have 1 to {MAX_VECTOR_SIZE} dimensions; got {source.size}"
            )
        if isinstance(source, KeyedSource):
            kind = f"{len(source.keyed):,} word vectors"
        elif limit:
            raise TypeError(
                "an encoder lists no words of its own for prior_limit= to cap; leave it out"
            )
        else:
            kind = "an encoder"
        return cls(f"{kind} of {source.size} dimensions", source.size, limit, strength, source)

    def with_strength(self, strength: Any) -> "Prior":
        return replace(self, strength=_checked_strength(strength))

    def default_size(self, usual: int) -> int:
        """The `vector_size` when none is given, where `usual` is the one without a prior."""
        return max(usual, min(DEFAULT_SIZE, usual + self.size))

    def corpus_size(self, vector_size: int, usual: int) -> int:
        """The dimensions to fit on the corpus: more than usual only to fill `vector_size`."""
        return max(min(vector_size, usual), vector_size - self.size)

    def for_words(self, words: list[str], progress: bool = False) -> "Prior":
        """Looks up the corpus's vocabulary. Refuses a prior that shares too little of it."""
        if self.source is not None:
            lexicon = self.source.lexicon(words, self.limit, progress)
        elif self.lexicon is not None:
            lexicon = self.lexicon
        else:
            raise ValueError(
                "this model was saved before it had read its prior; set model.prior to it again"
            )
        absent = tuple(w for w, row in zip(words, lexicon.rows_of(words), strict=True) if row < 0)
        if self.source is None:
            require_shared(len(words) - len(absent), words, "")
            if (unasked := set(absent) - set(self.absent)) and not lexicon.complete:
                logger.warning(
                    "%i new word(s) get their vectors from the corpus alone, as a saved model "
                    "keeps only a part of its prior; to look them up, give it the prior again",
                    len(unasked),
                )
        return replace(self, lexicon=lexicon, absent=absent)

    def join(self, corpus: KeyedVectors, size: int, like: KeyedVectors | None = None) -> Join:
        """Ties the corpus's own vectors to the prior, on the axes of `like` if it is given."""
        assert self.lexicon is not None
        return Join.of(corpus, self.lexicon, size, self.strength, like)

    def peak_bytes(self, n_words: int, size: int) -> int:
        """The memory that the prior and the joined vectors take, for a vocabulary of `n_words`."""
        listed = len(self.source.keyed) if isinstance(self.source, KeyedSource) else 0
        if self.lexicon is not None:
            kept = len(self.lexicon.words)
        else:
            kept = n_words + (listed if self.limit is None else min(listed, self.limit))
        keys, rows = 150 * (listed + 2 * kept), 4 * self.size * (listed + kept) + 4 * size * kept
        return keys + rows + 12 * (self.size + size) * min(kept, 50_000)

    def without_source(self) -> "Prior":
        return replace(self, source=None) if self.lexicon else self

    def to_state(self) -> dict[str, Any]:
        """Built-in types and arrays only."""
        state = {name: value for name, value in vars(self).items() if name != "source"}
        if self.lexicon is not None:
            state["lexicon"] = {f.name: getattr(self.lexicon, f.name) for f in fields(PriorVectors)}
        return state

    @classmethod
    def from_state(cls, state: dict[str, Any]) -> "Prior":
        return cls(**{**state, "lexicon": state["lexicon"] and PriorVectors(**state["lexicon"])})

    def join_from_state(self, state: dict[str, Any]) -> Join:
        assert self.lexicon is not None
        return Join(self.lexicon, **state)


def _source_of(prior: Any) -> KeyedSource | EncoderSource:
    if isinstance(prior, str | os.PathLike):
        try:
            return KeyedSource(read_vectors(os.fsdecode(prior)))
        except (FileNotFoundError, IsADirectoryError) as error:
            raise type(error)(
                f"the prior must be a file of word vectors ({error.strerror}: {error.filename}). "
                "For an encoder, pass a loaded SentenceTransformer"
            ) from error
    keyed = getattr(prior, "wv", prior)
    if isinstance(keyed, KeyedVectors):
        return KeyedSource(keyed)
    if is_encoder(prior):
        return EncoderSource(prior)
    raise TypeError(
        "prior must be KeyedVectors, the path of a word2vec, GloVe or fastText file, or a loaded "
        f"SentenceTransformer; got {type(prior).__name__}"
    )


def _checked_limit(limit: Any) -> int | None:
    message = f"prior_limit must be a whole number of 0 or more, or None for all; got {limit!r}"
    if limit is None:
        return None
    if isinstance(limit, bool) or not isinstance(limit, Integral):
        raise TypeError(message)
    if limit < 0:
        raise ValueError(message)
    return int(limit)


def _checked_strength(strength: Any) -> float | None:
    message = (
        "prior_strength must be a number from 0 (the corpus alone) to 1 (the prior alone), or "
        f"None to have it chosen; got {strength!r}"
    )
    if strength is None:
        return None
    if isinstance(strength, bool) or not isinstance(strength, Real):
        raise TypeError(message)
    if not 0 <= float(strength) <= 1:
        raise ValueError(message)
    return float(strength)
