"""gensim's own models, on any corpus that `PUModel` takes, with named recipes."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from gensim.models import FastText, Word2Vec
from gensim.models.word2vec import MAX_WORDS_IN_BATCH

from gensim_pu._utils.threads import resolve_workers
from gensim_pu.baselines.base import Baseline, Options, with_preset
from gensim_pu.corpus import END, EncodedText, encode, select_vocabulary

_TUNED = {"window": 15, "sample": 1e-4, "epochs": 15, "add_contexts": True, "center": True}


@dataclass
class _Sentences:
    """Token lists, cut where gensim would drop the rest. A bag's words come in random order."""

    text: EncodedText
    seed: int

    def __iter__(self) -> Iterator[list[str]]:
        words, ids = np.array(self.text.words, dtype=object), self.text.ids()
        random, start = np.random.default_rng(self.seed), 0
        for stop in np.flatnonzero(ids == END).tolist():
            sentence = ids[start:stop] if self.text.ordered else random.permutation(ids[start:stop])
            for at in range(0, len(sentence), MAX_WORDS_IN_BATCH):
                yield words[sentence[at : at + MAX_WORDS_IN_BATCH]].tolist()
            start = stop + 1


class _GensimModel(Baseline):
    _presets: ClassVar[Mapping[str | None, Options]]

    def __init__(
        self,
        sentences: Any = None,
        corpus_file: Any = None,
        *,
        dictionary: Any = None,
        encoding: str | None = None,
        preset: str | None = None,
        workers: int | None = None,
        **options: Any,
    ) -> None:
        self.options = {"min_count": 5, "seed": 1, **with_preset(self._presets, preset, options)}
        if self._presets[None].get("sg") not in (None, self.options.get("sg")):
            raise TypeError("the class sets sg: use SkipGramModel or CBOWModel")
        threads = resolve_workers(workers)
        text = encode(sentences, corpus_file, dictionary, encoding=encoding)
        if "trim_rule" not in options:  # For the errors: gensim's only asks for build_vocab.
            select_vocabulary(text, self.options["min_count"])
        corpus = _Sentences(text, self.options["seed"])
        self.wv = self._train(corpus, workers=threads, **self.options)

    def _train(
        self, corpus: _Sentences, add_contexts: bool = False, center: bool = False, **options: Any
    ) -> Any:
        if add_contexts and options.get("negative") == 0:
            raise ValueError("negative=0 learns no context vectors: pass add_contexts=False")
        model = Word2Vec(corpus, **options)
        if add_contexts:
            model.wv.vectors += model.syn1neg
        if center:
            model.wv.vectors -= model.wv.vectors.mean(axis=0)
        return model.wv


class SkipGramModel(_GensimModel):
    """gensim's skip-gram: at its defaults, or with `preset="tuned"` or `preset="paper"`.

    Options are `Word2Vec`'s, with `add_contexts` (word plus context vectors) and `center`.
    """

    _presets = {
        None: {"sg": 1},
        "tuned": _TUNED,
        "paper": {"vector_size": 300, "window": 15, "sample": 1e-5, "epochs": 5},
    }


class CBOWModel(_GensimModel):
    """gensim's default `Word2Vec`, or with `preset="tuned"`. Options are `SkipGramModel`'s."""

    _presets = {None: {"sg": 0}, "tuned": _TUNED}


class FastTextModel(_GensimModel):
    """gensim's `FastText`, with its options: at its defaults, or with `preset="tuned"`."""

    _presets = {None: {}, "tuned": {"sg": 1, "window": 15, "sample": 1e-4, "epochs": 5}}

    def _train(self, corpus: _Sentences, *_: Any, **options: Any) -> Any:
        return FastText(corpus, **options).wv
