"""Every kind of context. To add one, write a file that defines `CONTEXT`, and name it here."""

from collections.abc import Container
from importlib import import_module

from gensim_pu.counts.context import Context

# Their columns stand side by side in this order, so a new kind goes last.
_NAMES = ("window", "neighbours", "passage", "stems", "positions", "frames", "keywords")

CONTEXTS: dict[str, Context] = {
    name: import_module(f"gensim_pu.counts.{name}").CONTEXT for name in _NAMES
}


def saved_kinds(among: Container[str]) -> list[str]:
    """Those of these kinds of column that stand for words or their stems, and so are saved."""
    return [kind for context in CONTEXTS.values() for kind in context.saved if kind in among]


def context_of(saved_kind: str) -> Context:
    (context,) = (context for context in CONTEXTS.values() if saved_kind in context.saved)
    return context
