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

    def _train(self, corpus: _Sentences, center: bool = False, **options: Any) -> Any:
        add_contexts = options.pop("add_contexts", False)
        if add_contexts and options.get("negative") == 0:
            raise ValueError("negative=0 learns no context vectors: pass add_contexts=False")
        model = Word2Vec(corpus, **options)
        if add_contexts:
            model.wv.vectors += model.syn1neg
        if center:
            model.wv.vectors -= model.wv.vectors.mean(axis=0)
        return model.wv


class SkipGramModel(_GensimModel):
    """Skip-gram, trained by gensim's ``Word2Vec``.

    The model trains when it is made. Unlike in gensim, a generator works as the corpus, and no
    sentence is cut off at 10,000 tokens. The words of a bag are given in random order.

    Parameters
    ----------
    sentences : corpus, optional
        The corpus: token lists, raw texts, a path, a TextReader, or a PUModel that holds its text.
        A model gives its text only, not its settings.
    corpus_file : str or path-like, optional
        In place of ``sentences``, a file with one sentence a line and spaces between its tokens.
    preset : {"tuned", "paper"}, optional
        "tuned" suits a small corpus: ``window=15``, ``sample=1e-4``, ``epochs=15``,
        ``add_contexts=True`` and ``center=True``. "paper" is skip-gram as Jiang et al. (2018) ran
        it: ``vector_size=300``, ``window=15``, ``sample=1e-5`` and ``epochs=5``. An explicit option
        wins over a preset.
    workers : int, optional
        Threads. The default is every core, but results repeat exactly only with 1.
    **options
        Any argument of gensim's ``Word2Vec`` except ``sg``, with gensim's defaults. Also the two
        options below, ``dictionary`` and ``phrases`` as in :class:`~gensim_pu.PUModel`, and the
        reading options of :class:`~gensim_pu.TextReader`.

    Other Parameters
    ----------------
    add_contexts : bool, default False
        Whether to add each word's context vector to its word vector. It needs ``negative`` above 0.
    center : bool, default False
        Whether to subtract the mean vector.

    Attributes
    ----------
    wv : KeyedVectors
        The word vectors. Save them with ``wv.save``.
    options : dict
        The options that were given or preset, with ``sg``, ``min_count`` and ``seed``.

    Examples
    --------
    >>> from gensim.test.utils import common_texts
    >>> from gensim_pu.baselines import SkipGramModel
    >>> model = SkipGramModel(common_texts, preset="tuned", vector_size=10, min_count=1)
    >>> model.wv.vectors.shape, model.options["window"]
    ((12, 10), 15)
    """

    _presets = {
        None: {"sg": 1},
        "tuned": _TUNED,
        "paper": {"vector_size": 300, "window": 15, "sample": 1e-5, "epochs": 5},
    }


class CBOWModel(_GensimModel):
    """Continuous bag of words (CBOW), which is what gensim's ``Word2Vec`` trains by default.

    The model trains when it is made. Unlike in gensim, a generator works as the corpus, and no
    sentence is cut off at 10,000 tokens. The words of a bag are given in random order.

    Parameters
    ----------
    sentences : corpus, optional
        The corpus: token lists, raw texts, a path, a TextReader, or a PUModel that holds its text.
        A model gives its text only, not its settings.
    corpus_file : str or path-like, optional
        In place of ``sentences``, a file with one sentence a line and spaces between its tokens.
    preset : {"syntax", "tuned"}, optional
        Both suit a small corpus. "syntax" is tuned for synonyms and tagging: ``window=3``,
        ``epochs=40``, ``negative=10`` and ``center=True``. "tuned" is skip-gram's recipe for
        topics: ``window=15``, ``sample=1e-4``, ``epochs=15``, ``add_contexts=True`` and
        ``center=True``. An explicit option wins over a preset.
    workers : int, optional
        Threads. The default is every core, but results repeat exactly only with 1.
    **options
        Any argument of gensim's ``Word2Vec`` except ``sg``, with gensim's defaults. Also the two
        options below, ``dictionary`` and ``phrases`` as in :class:`~gensim_pu.PUModel`, and the
        reading options of :class:`~gensim_pu.TextReader`.

    Other Parameters
    ----------------
    add_contexts : bool, default False
        Whether to add each word's context vector to its word vector. It needs ``negative`` above 0.
    center : bool, default False
        Whether to subtract the mean vector.

    Attributes
    ----------
    wv : KeyedVectors
        The word vectors. Save them with ``wv.save``.
    options : dict
        The options that were given or preset, with ``sg``, ``min_count`` and ``seed``.

    Examples
    --------
    >>> from gensim.test.utils import common_texts
    >>> from gensim_pu.baselines import CBOWModel
    >>> CBOWModel(common_texts, vector_size=10, min_count=1)
    CBOWModel<vocab=12, vector_size=10>
    """

    _presets = {
        None: {"sg": 0},
        "tuned": _TUNED,
        "syntax": {"window": 3, "epochs": 40, "negative": 10, "center": True},
    }


class FastTextModel(_GensimModel):
    """Vectors from words and their character n-grams, trained by gensim's ``FastText``.

    The model trains when it is made. Unlike in gensim, a generator works as the corpus, and no
    sentence is cut off at 10,000 tokens. The words of a bag are given in random order.

    Parameters
    ----------
    sentences : corpus, optional
        The corpus: token lists, raw texts, a path, a TextReader, or a PUModel that holds its text.
        A model gives its text only, not its settings.
    corpus_file : str or path-like, optional
        In place of ``sentences``, a file with one sentence a line and spaces between its tokens.
    preset : {"tuned"}, optional
        "tuned" suits a small corpus: ``sg=1``, ``window=15``, ``sample=1e-4`` and ``epochs=5``. An
        explicit option wins over it.
    workers : int, optional
        Threads. The default is every core, but results repeat exactly only with 1.
    **options
        Any argument of gensim's ``FastText``, with gensim's defaults. Also the option below,
        ``dictionary`` and ``phrases`` as in :class:`~gensim_pu.PUModel`, and the reading options of
        :class:`~gensim_pu.TextReader`.

    Other Parameters
    ----------------
    center : bool, default False
        Whether to subtract the vocabulary's mean vector, from the vectors of unseen words too.

    Attributes
    ----------
    wv : FastTextKeyedVectors
        The word vectors, which also give an unseen word a vector from its spelling.
    options : dict
        The options that were given or preset, with ``min_count`` and ``seed``.

    Examples
    --------
    >>> from gensim.test.utils import common_texts
    >>> from gensim_pu.baselines import FastTextModel
    >>> model = FastTextModel(common_texts, vector_size=10, min_count=1, bucket=1000)
    >>> model.wv["computers"].shape
    (10,)
    """

    _presets = {None: {}, "tuned": {"sg": 1, "window": 15, "sample": 1e-4, "epochs": 5}}

    def _train(self, corpus: _Sentences, center: bool = False, **options: Any) -> Any:
        wv = FastText(corpus, **options).wv
        if center:
            # A word's vector is a mean of rows of the other two arrays, so it moves as they do.
            mean = wv.vectors.mean(axis=0)
            for vectors in (wv.vectors, wv.vectors_vocab, wv.vectors_ngrams):
                vectors -= mean
        return wv
