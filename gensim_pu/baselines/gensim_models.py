"""gensim's own models, on any corpus that `PUModel` takes, with named recipes."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from gensim.models import FastText, Word2Vec
from gensim.models.word2vec import MAX_WORDS_IN_BATCH

from gensim_pu._utils.threads import spans
from gensim_pu.baselines.base import Baseline
from gensim_pu.corpus import EncodedText, select_vocabulary

_TUNED = {"window": 15, "sample": 1e-4, "epochs": 15, "add_contexts": True, "center": True}


@dataclass
class _Sentences:
    """Token lists, cut where gensim would drop the rest. A bag's words come in random order."""

    text: EncodedText
    seed: int

    def __iter__(self) -> Iterator[list[str]]:
        random = np.random.default_rng(self.seed)
        for sentence in self.text.sentences():
            if not self.text.ordered:
                random.shuffle(sentence)
            for span in spans(len(sentence), MAX_WORDS_IN_BATCH):
                yield sentence[span]


class _GensimModel(Baseline):
    def _check_options(self) -> None:
        """gensim checks the others."""
        if self._presets[None].get("sg") not in (None, self.options.get("sg")):
            raise TypeError("the class sets sg: use SkipGramModel or CBOWModel")
        self.options = {"min_count": 5, "seed": 1, **self.options}

    def _fit(self, text: EncodedText, workers: int) -> Any:
        if "trim_rule" not in self.options:  # For its errors, which say more than gensim's.
            select_vocabulary(text, self.options["min_count"])
        return self._train(_Sentences(text, self.options["seed"]), workers=workers, **self.options)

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
