"""The methods by name, and a folder of their vectors from which a run resumes."""

import hashlib
import logging
import pickle
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gensim
import numpy as np
from gensim.models import KeyedVectors

from gensim_pu import __version__, baselines
from gensim_pu._utils.files import open_binary
from gensim_pu._utils.many_fits import Execution
from gensim_pu._utils.messages import argument
from gensim_pu._utils.writing import writing
from gensim_pu.corpus import END, EncodedText
from gensim_pu.settings import Settings
from gensim_pu.training.pipeline import fit_vectors
from gensim_pu.vectors import plain_vectors

logger = logging.getLogger(__name__)

# A name's model (None for PU) and its arguments.
METHODS: dict[str, tuple[Any, dict[str, Any]]] = {
    "glove": (baselines.GloVeModel, {"preset": "paper"}),
    "skip-gram": (baselines.SkipGramModel, {"preset": "paper"}),
    "pu-paper": (None, {"preset": "paper"}),
    "skip-gram-tuned": (baselines.SkipGramModel, {"preset": "tuned"}),
    "svd": (baselines.SVDModel, {}),
    "pu": (None, {}),
    "pu-subwords": (None, {"subwords": True}),
    "cbow": (baselines.CBOWModel, {}),
    "cbow-tuned": (baselines.CBOWModel, {"preset": "tuned"}),
    "fasttext": (baselines.FastTextModel, {}),
    "fasttext-tuned": (baselines.FastTextModel, {"preset": "tuned"}),
    "svd-dirichlet": (baselines.SVDModel, {"preset": "dirichlet"}),
    "ppmi": (baselines.PPMIModel, {}),
    "lsa": (baselines.LSAModel, {"document_length": 150}),
    "cbow-syntax": (baselines.CBOWModel, {"preset": "syntax"}),
}
DEFAULT_METHODS = tuple(METHODS)[:6]


@dataclass(frozen=True)
class MethodRun:
    """One method on the corpus's first `tokens` tokens, with settings changed for a sweep."""

    method: str
    tokens: int
    seed: int
    changes: tuple[tuple[str, float], ...] = ()

    @property
    def arguments(self) -> dict[str, Any]:
        model, arguments = METHODS[self.method]
        arguments = {**arguments, **dict(self.changes), "seed": self.seed}
        return arguments if model else vars(Settings.resolve(**arguments))


def first_tokens(text: EncodedText, tokens: int) -> EncodedText:
    if tokens >= text.n_tokens:
        return text
    ids = text.ids()
    stop = np.flatnonzero(ids != END)[tokens - 1] + 1
    return EncodedText.from_ids(text.words, np.append(ids[:stop], END), text.ordered)


def train(text: EncodedText, run: MethodRun, workers: int) -> Any:
    text, model = first_tokens(text, run.tokens), METHODS[run.method][0]
    try:
        if model is None:
            vectors = fit_vectors(text, Settings(**run.arguments), workers)
        else:
            vectors = model(text, workers=workers, **run.arguments).wv
    except ValueError as error:
        raise ValueError(
            f"{run.method} cannot be trained on {run.tokens:,} tokens, so use more text or leave "
            f"it out of {argument('methods')} and {argument('sweeps')} ({error})"
        ) from error
    if not isinstance(vectors, KeyedVectors) or type(vectors) is KeyedVectors:
        return vectors
    # Only the vocabulary is scored, so FastText's 800 MB of n-grams need not be kept.
    return plain_vectors(vectors)


class VectorCache:
    """One file of vectors for each run, named by a hash of its text, arguments and versions."""

    def __init__(self, folder: Path, text: EncodedText) -> None:
        self._folder, self._text = folder, text
        self._digests: dict[int, str] = {}
        folder.mkdir(parents=True, exist_ok=True)

    def path(self, run: MethodRun) -> Path:
        if run.tokens not in self._digests:
            cut = first_tokens(self._text, run.tokens)
            stream = np.append(cut.word_hashes, np.uint64(cut.ordered))[cut.ids()]
            self._digests[run.tokens] = hashlib.sha256(stream.tobytes()).hexdigest()
        recipe = self._digests[run.tokens], run.arguments, __version__, gensim.__version__
        key = hashlib.sha256(repr(recipe).encode()).hexdigest()[:12]
        return self._folder / f"{run.method}-{run.tokens}-{key}.kv"

    def train_missing(self, runs: Iterable[MethodRun], execution: Execution) -> int:
        """Train the runs that have no file yet, saving each as it arrives. Returns their number."""
        missing = [
            run for path, run in {self.path(r): r for r in runs}.items() if not path.exists()
        ]
        for run, vectors in zip(missing, execution.map(train, self._text, missing), strict=True):
            self.save(run, vectors)
        return len(missing)

    def save(self, run: MethodRun, vectors: Any) -> None:
        path = self.path(run)
        with writing(path) as file:
            pickle.dump(vectors, file, protocol=4)
        logger.info("saved %s", path)

    def load(self, run: MethodRun) -> Any:
        try:
            with open_binary(self.path(run)) as file:
                return pickle.load(file)
        except (pickle.UnpicklingError, EOFError) as error:
            raise OSError(f"{self.path(run)} is damaged: delete it and run again") from error
