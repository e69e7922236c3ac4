"""Opening a verb's model, prior and lexicon. No file runs code without --trusted."""

import os
from functools import reduce
from itertools import zip_longest
from operator import add
from typing import TYPE_CHECKING, Any

import click

from gensim_pu._utils.messages import argument
from gensim_pu.cli._command import INPUT, Options, option, refuse_given, value
from gensim_pu.cli._options import SETTINGS, show_progress
from gensim_pu.cli._scoring import split_columns

if TYPE_CHECKING:
    from gensim_pu.model import PUModel

_trusted = option("--trusted", is_flag=True, help="Also open a file that can run its own code.")
_model = option("--model", type=INPUT, metavar="FILE", help="Use this model and its settings.")
_prior = option(
    "--prior", type=INPUT, metavar="SOURCE", help="Lean on vectors, or an encoder's name or folder."
)
_lexicon = option(
    "--lexicon",
    type=INPUT,
    metavar="FILE",
    multiple=True,
    is_eager=True,
    help="A table of words and their translations, or a Toolbox or LIFT file. Repeatable.",
)


def _columns_of_each(ctx: click.Context, _: Any, given: tuple[str, ...]) -> list[Any]:
    """The `columns` of each --lexicon, which is parsed first because it is eager."""
    n_lexicons = len(ctx.params.get("lexicon") or ())
    if given and len(given) != n_lexicons:
        raise click.BadParameter("give it once for each --lexicon, and as '' where none are needed")
    return [split_columns(each) or None for each in given]


_lexicon_columns = option(
    "--lexicon-columns",
    metavar="WORD,GLOSS",
    multiple=True,
    callback=_columns_of_each,
    help="Each --lexicon's two columns, Toolbox markers or LIFT languages.",
)
TRUSTED = Options("Options", _trusted)
LEXICON = Options("Options", _lexicon, _lexicon_columns)
MODEL = Options("A saved model", _model, _trusted)
PRIOR = Options("A prior", _prior, _lexicon, _lexicon_columns, _trusted)
model_argument = click.argument("model", type=INPUT)


def load(path: str, *, vectors_only: bool = False) -> Any:
    """A `PUModel` or what a query needs of it, another gensim model, or `KeyedVectors`."""
    from gensim_pu.vectors.loading import load_model_or_vectors

    return load_model_or_vectors(path, trusted=value("trusted"), vectors_only=vectors_only)


def load_with_keys(path: str, words: tuple[str, ...]) -> tuple[Any, list[str]]:
    """The vectors, and each typed word's key. With subwords, an unseen word will do."""
    from gensim_pu.model import lookup_of
    from gensim_pu.vectors import vectors_of

    model = load(path, vectors_only=True)
    wv, lookup = vectors_of(model, path), lookup_of(model)
    return wv, [lookup.require(word, spelled=wv) for word in words]


def load_model_beside(corpus: tuple[str, ...]) -> "PUModel | None":
    """The --model of a verb that would otherwise fit `corpus`."""
    from gensim_pu.model import PUModel
    from gensim_pu.vectors.loading import is_pickle

    for path in corpus:
        if os.path.isfile(path) and is_pickle(path):
            raise click.UsageError(f"{path} looks like a saved model: write --model {path}")
    if value("model") is None:
        refuse_given(["trusted"], "is for a --model")
        return None
    refuse_given(SETTINGS.names, "is for a new fit; a model has its own settings")
    return PUModel.load(value("model"), trusted=value("trusted"))


def load_lexicon(paths: tuple[str, ...]) -> Any:
    """The sum of the files' lexicons, or None."""
    if not paths:
        return None
    from gensim_pu._utils.files import NotTextError
    from gensim_pu.lexicon import Lexicon

    try:
        files = zip_longest(paths, value("lexicon_columns") or ())
        return reduce(add, (Lexicon.load(path, columns=columns) for path, columns in files))
    except NotTextError as error:  # Its advice is --encoding, which is for the corpus.
        advice = "save the --lexicon as xlsx, or as text in UTF-8"
        raise ValueError(f"{error.problem}: {advice}") from error
    except ValueError as error:
        if argument("delimiter") not in str(error):
            raise
        raise ValueError(f"{error}. A --lexicon has no such option, so use tabs") from error


def load_prior(lexicon: Any) -> Any:
    """The --prior, translated if there is a lexicon, or None."""
    from gensim_pu.prior import prior_named

    if value("prior") is None:
        return None
    prior = prior_named(value("prior"), trusted=value("trusted"))
    if lexicon is None:
        return prior
    return lexicon.translate(prior, progress=show_progress())
