"""Word vectors from a small corpus, by PU learning, as a gensim plugin."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gensim_pu.analysis import tune
    from gensim_pu.export.formats import export_vectors
    from gensim_pu.model import PUModel
    from gensim_pu.solver.factorization import factorize
    from gensim_pu.stages import PPMICorpus, cooccurrence_matrix, ppmi_matrix
    from gensim_pu.text import TextReader, tokenize
    from gensim_pu.vectors import SubwordKeyedVectors

__version__ = "0.1.0"
__all__ = [
    "PPMICorpus",
    "PUModel",
    "SubwordKeyedVectors",
    "TextReader",
    "cooccurrence_matrix",
    "export_vectors",
    "factorize",
    "ppmi_matrix",
    "tokenize",
    "tune",
]

# Importing gensim takes a second, which `gensim-pu --help` must not pay: load names on first use.
_HOMES = {
    "PPMICorpus": "stages",
    "PUModel": "model",
    "SubwordKeyedVectors": "vectors",
    "TextReader": "text",
    "cooccurrence_matrix": "stages",
    "export_vectors": "export",
    "factorize": "solver.factorization",
    "ppmi_matrix": "stages",
    "tokenize": "text",
    "tune": "analysis",
}
_PUBLIC_MODULES = ("analysis", "baselines", "evaluation", "experiments", "report", "sklearn")


def __getattr__(name: str) -> Any:
    if name in _PUBLIC_MODULES:
        return import_module(f"{__name__}.{name}")
    if name in _HOMES:
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
