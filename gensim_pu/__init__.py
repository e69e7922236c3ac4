"""Word vectors from a small corpus, by PU learning, as a gensim plugin."""

import sys
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gensim_pu._utils.files import UnreadableFileError
    from gensim_pu.analysis import tune
    from gensim_pu.corpus import CorpusNotFoundError
    from gensim_pu.export import export_vectors
    from gensim_pu.lexicon import Gloss, Lexicon
    from gensim_pu.model import Changes, ModelStateError, Move, NewerFormatError, PUModel
    from gensim_pu.stages import PPMICorpus, WordMatrix, cooccurrence_matrix, ppmi_matrix
    from gensim_pu.text import Document, TextReader, UnknownWordError, tokenize
    from gensim_pu.training.factorization import Factorization, factorize
    from gensim_pu.training.memory import NotEnoughMemory
    from gensim_pu.vectors import SubwordKeyedVectors

__version__ = "1.0.0.dev0"
__all__ = [
    "Changes",
    "CorpusNotFoundError",
    "Document",
    "Factorization",
    "Gloss",
    "Lexicon",
    "ModelStateError",
    "Move",
    "NewerFormatError",
    "NotEnoughMemory",
    "PPMICorpus",
    "PUModel",
    "SubwordKeyedVectors",
    "TextReader",
    "UnknownWordError",
    "UnreadableFileError",
    "WordMatrix",
    "cooccurrence_matrix",
    "export_vectors",
    "factorize",
    "ppmi_matrix",
    "tokenize",
    "tune",
]

# Importing gensim takes a second, which `gensim-pu --help` must not pay: load names on first use.
_HOMES = {
    "_utils.files": ("UnreadableFileError",),
    "analysis": ("tune",),
    "corpus": ("CorpusNotFoundError",),
    "export": ("export_vectors",),
    "lexicon": ("Gloss", "Lexicon"),
    "model": ("Changes", "ModelStateError", "Move", "NewerFormatError", "PUModel"),
    "stages": ("PPMICorpus", "WordMatrix", "cooccurrence_matrix", "ppmi_matrix"),
    "text": ("Document", "TextReader", "UnknownWordError", "tokenize"),
    "training.factorization": ("Factorization", "factorize"),
    "training.memory": ("NotEnoughMemory",),
    "vectors": ("SubwordKeyedVectors",),
}
_PUBLIC_MODULES = ("analysis", "baselines", "evaluation", "experiments", "report", "sklearn")


def __getattr__(name: str) -> Any:
    if name in _PUBLIC_MODULES:
        return import_module(f"{__name__}.{name}")
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


class _MovedModule(ModuleType):
    """Answers for a module that is gone, but that users' pickles still name."""

    def __init__(self, old: str, new: str, *names: str) -> None:
        super().__init__(f"{__name__}.{old}")
        self._new, self._names = f"{__name__}.{new}", names
        sys.modules[self.__name__] = self

    def __getattr__(self, name: str) -> Any:
        if name not in vars(self).get("_names", ()):
            raise AttributeError(name)
        return getattr(import_module(self._new), name)


_MovedModule("evaluation.table", "_utils.table", "Table")
_MovedModule("factorization", "training.factorization", "Factorization", "factorize")
