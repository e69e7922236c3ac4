"""Upgrades what a release stored of a study."""

from importlib import import_module
from pkgutil import iter_modules
from typing import Any

from gensim_pu import study


def find(name: str) -> Any:
    """What a pickle gets for a name from one of the released modules of `analysis.study`."""
    for module in iter_modules(study.__path__):
        found = vars(import_module(f"gensim_pu.study.{module.name}")).get(name)
        if found is not None:
            return found
    raise AttributeError(name)
