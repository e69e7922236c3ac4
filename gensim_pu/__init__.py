"""Word vectors from a small corpus, by PU learning, as a gensim plugin."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Importing gensim takes a second, which `gensim-pu --help` must not pay: load names on first use.
_HOMES = {
    "PUModel": "model",
    "PPMICorpus": "stages",
    "cooccurrence_matrix": "stages",
    "ppmi_matrix": "stages",
    "factorize": "factorization",
    "export_vectors": "export",
    "tune": "analysis",
    "SubwordKeyedVectors": "vectors",
    "TextReader": "text",
    "tokenize": "text",
}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
