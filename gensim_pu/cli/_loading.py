"""Opening the MODEL of a verb, and its prior and lexicon."""

from functools import reduce
from operator import add
from typing import Any

from gensim_pu.cli._options import show_progress


def load(path: str, *, vectors_only: bool = False) -> Any:
    """A `PUModel` or what a query needs of it, another gensim model, or `KeyedVectors`."""
    from gensim_pu.vectors.loading import load_model_or_vectors

    return load_model_or_vectors(path, vectors_only=vectors_only)


def load_with_keys(path: str, words: tuple[str, ...]) -> tuple[Any, list[str]]:
    """The vectors, and each typed word's key. With subwords, an unseen word will do."""
    from gensim_pu.model import lookup_of
    from gensim_pu.vectors import vectors_of

    model = load(path, vectors_only=True)
    wv, lookup = vectors_of(model, path), lookup_of(model)
    return wv, [lookup.require(word, spelled=wv) for word in words]


def load_lexicon(paths: tuple[str, ...]) -> Any:
    """The sum of the files' lexicons, or None."""
    if not paths:
        return None
    from gensim_pu._utils.files import NotTextError
    from gensim_pu.lexicon import Lexicon

    try:
        return reduce(add, map(Lexicon.load, paths))
    except NotTextError as error:  # Its advice is --encoding, which is for the corpus.
        advice = "save the --lexicon as xlsx, or as CSV in UTF-8"
        raise ValueError(f"{error.problem}: {advice}") from error


def load_prior(name: str, lexicon: Any) -> Any:
    from gensim_pu.prior import prior_named

    prior = prior_named(name)
    return prior if lexicon is None else lexicon.translate(prior, progress=show_progress())
