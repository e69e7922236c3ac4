"""What a report is about: a model's words and, where they can be had, its text and settings."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from gensim.models import KeyedVectors

from gensim_pu._utils.validation import without_none
from gensim_pu.corpus import EncodedText, Source
from gensim_pu.model import ModelStateError, PUModel, view_of
from gensim_pu.settings import Settings
from gensim_pu.text import TextProcessor
from gensim_pu.training.fit import Fit
from gensim_pu.vectors import make_keyed_vectors, vectors_of

MAX_WORDS = 100_000


@dataclass(frozen=True, eq=False)
class ReportedModel:
    """`wv` has the words that the page shows, out of the model's `n_words`, commonest first.

    Its counts are 0 where they are unknown. Only a `PUModel` has the other fields. `settings` are
    for refits, and `settings_used` add the values that followed from the size of the whole text.
    A word that is not shown is rarer than `min_count`, where that is known.
    """

    wv: KeyedVectors
    n_words: int
    text: EncodedText | None = None
    settings: Settings | None = None
    settings_used: Settings | None = None
    losses: tuple[float, ...] = ()
    n_tokens: int | None = None
    has_prior: bool = False
    min_count: int | None = None
    processor: TextProcessor | None = None
    fit: Fit | None = None

    @classmethod
    def of(cls, model: Any, sentences: Any, corpus_file: Any, **reading: Any) -> "ReportedModel":
        """`reading` is for the training text, if that is given again."""
        has_corpus = sentences is not None or corpus_file is not None
        given = without_none(**reading)
        if given and not has_corpus:
            raise TypeError(f"{min(given)}= is for reading the training text; pass that text too")
        wv = vectors_of(model)
        if len(wv) < 2:
            raise ValueError(f"a report needs two words or more, not {len(wv)}: train the model")
        if not isinstance(model, PUModel):
            if has_corpus:
                raise TypeError(
                    f"only a PUModel can be checked against its text; leave out the corpus for a "
                    f"{type(model).__name__}"
                )
            return cls(_shown(wv, _real_counts(wv)), len(wv))

        view = view_of(model)
        if view.fit is None:
            raise ModelStateError("a report needs a trained model: call build_vocab and train")
        text = view.text
        if has_corpus:
            text = view.read_again(Source.of(sentences, corpus_file, **reading))
        words, counts = view.fit.vocabulary.words, view.fit.vocabulary.counts.tolist()
        if text is not None:
            # An update without the earlier text has lost the earlier uses of its new words.
            in_text = dict(zip(text.words, text.counts.tolist(), strict=True))
            counts = [in_text.get(word, 0) for word in words]
        return cls(
            _shown(wv, {w: n for w, n in zip(words, counts, strict=True) if w in wv.key_to_index}),
            len(wv),
            text,
            view.refit_settings,
            view.fit.settings,
            tuple(model.loss_history),
            view.n_tokens,
            has_prior=model.prior is not None,
            min_count=view.fit.vocabulary.min_count if len(words) <= MAX_WORDS else None,
            processor=view.processor,
            fit=view.fit,
        )


def _real_counts(wv: KeyedVectors) -> dict[Any, int]:
    counts = np.asarray(wv.expandos.get("count", np.zeros(len(wv))), np.int64)[: len(wv)]
    # gensim makes up the counts n, n - 1, ..., 1 for vectors read from a word2vec file.
    if (np.diff(counts) == -1).all():
        counts = np.zeros_like(counts)
    return dict(zip(wv.index_to_key, counts.tolist(), strict=True))


def _shown(wv: KeyedVectors, counts: dict[Any, int]) -> KeyedVectors:
    # Other models list words of equal count in the order of first use, which would give away
    # the text, so those are sorted. Without counts, the given order stands for frequency.
    words = sorted(counts, key=lambda word: (-counts[word], str(word) if counts[word] else ""))
    words = words[:MAX_WORDS]
    vectors = wv.vectors[[wv.key_to_index[word] for word in words]]
    if not np.isfinite(vectors).all():
        raise ValueError("these vectors hold NaN or infinity, so they have no neighbours to show")
    return make_keyed_vectors(
        [str(word) for word in words], np.array([counts[word] for word in words]), vectors
    )
