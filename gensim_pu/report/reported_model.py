"""What a report is about: a model's words and, where they can be had, its text and settings."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from gensim.models import KeyedVectors

from gensim_pu.corpus import EncodedText, encode
from gensim_pu.model import PUModel
from gensim_pu.settings import Settings
from gensim_pu.vectors import make_keyed_vectors

MAX_WORDS = 100_000


class GivenText(NamedTuple):
    """The training text, as `PUModel.update` would take it."""

    sentences: Any = None
    corpus_file: Any = None
    dictionary: Any = None
    encoding: str | None = None
    tokenizer: Any = None


@dataclass(frozen=True, eq=False)
class ReportedModel:
    """`wv` has the words that the page shows, out of the model's `n_words`, commonest first.

    Its counts are 0 where they are unknown. Only a `PUModel` has the other fields. `settings` are
    for refits, and `settings_used` add the values that followed from the size of the whole text.
    """

    wv: KeyedVectors
    n_words: int
    text: EncodedText | None = None
    settings: Settings | None = None
    settings_used: Settings | None = None
    losses: tuple[float, ...] = ()
    n_tokens: int | None = None
    has_prior: bool = False

    @classmethod
    def of(cls, model: Any, given: GivenText) -> "ReportedModel":
        passed = [name for name, value in given._asdict().items() if value is not None]
        if passed and passed[0] not in ("sentences", "corpus_file"):
            raise TypeError(f"{passed[0]}= is for reading the training text; pass that text too")
        wv = getattr(model, "wv", model)
        if not isinstance(wv, KeyedVectors):
            raise TypeError(
                f"a report is about a trained model or KeyedVectors; got {type(model).__name__}. "
                "For a corpus, pass PUModel(corpus)"
            )
        if len(wv) < 2:
            raise ValueError(f"a report needs two words or more, not {len(wv)}: train the model")
        if not isinstance(model, PUModel):
            if passed:
                raise TypeError(
                    f"only a PUModel can be checked against its text; leave out the corpus for a "
                    f"{type(model).__name__}"
                )
            return cls(_shown(wv, _real_counts(wv)), len(wv))

        fit, history = model._trained("a report").fit, model._learned.history
        assert history is not None
        counts = dict(zip(fit.vocabulary.words, fit.vocabulary.counts.tolist(), strict=True))
        used = fit.settings  # Bags of words have fewer contexts, and a prior takes some dimensions.
        return cls(
            _shown(wv, {word: n for word, n in counts.items() if word in wv.key_to_index}),
            len(wv),
            _training_text(model, given) if passed else model._text,
            replace(model._settings, contexts=used.contexts, vector_size=used.vector_size),
            used,
            tuple(model.loss_history),
            history.n_tokens,
            has_prior=model.prior is not None,
        )


def _training_text(model: PUModel, given: GivenText) -> EncodedText:
    sources = model._sources.for_same_text(given.dictionary).splitting_with(given.tokenizer)
    sentences, history = sources.tokenized(given.sentences), model._learned.history
    assert history is not None
    text = encode(sentences, given.corpus_file, sources.dictionary, encoding=given.encoding)
    if text.fingerprint != history.fingerprint:
        raise ValueError(
            f"this corpus ({text.n_tokens:,} tokens) is not the text that the model learned from "
            f"({history.n_tokens:,} tokens), so a verdict on it would mislead. Give all of the "
            "training text, updates included, and read it with the same options"
        )
    return text


def _real_counts(wv: KeyedVectors) -> dict[Any, int]:
    counts = np.asarray(wv.expandos.get("count", np.zeros(len(wv))), np.int64)[: len(wv)]
    # gensim makes up the counts n, n - 1, ..., 1 for vectors read from a word2vec file.
    if (np.diff(counts) == -1).all():
        counts = np.zeros_like(counts)
    return dict(zip(wv.index_to_key, counts.tolist(), strict=True))


def _shown(wv: KeyedVectors, counts: dict[Any, int]) -> KeyedVectors:
    # Words of equal count come in the order of their first use, in which the rarest would spell
    # out the text. Without counts, the given order is all that tells the common words.
    words = sorted(counts, key=lambda word: (-counts[word], str(word) if counts[word] else ""))
    words = words[:MAX_WORDS]
    vectors = wv.vectors[[wv.key_to_index[word] for word in words]]
    if not np.isfinite(vectors).all():
        raise ValueError("these vectors hold NaN or infinity, so they have no neighbours to show")
    return make_keyed_vectors(
        [str(word) for word in words], np.array([counts[word] for word in words]), vectors
    )
