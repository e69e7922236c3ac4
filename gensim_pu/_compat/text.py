"""Upgrades what a release stored of a tokeniser."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any

from gensim_pu._compat.first_tokenizer import FirstTokenizer
from gensim_pu.text.rules import WordRules
from gensim_pu.text.tokenizer import Tokenizer


def upgrade_processor(state: Mapping[str, Any]) -> dict[str, Any]:
    """The releases joined only gensim's phrases."""
    return {"terms": None, **state}


def tokenizer_from(state: Mapping[str, Any]) -> Tokenizer:
    """From stored options. The first release had fewer, and the second numbered its rules."""
    options = {field.name: state[field.name] for field in fields(Tokenizer) if field.name in state}
    if "word_rules" in state:
        options["word_rules"] = WordRules(**state["word_rules"])
    else:  # No release kept numbers, abbreviations or a corpus's own letters.
        options.update(word_rules=WordRules("", "", "", ()), letters="")
    if state.get("rules") == 1 or "segment" not in state:
        return FirstTokenizer(**options)
    return Tokenizer(**options)


def restore_tokenizer(blank: Tokenizer, state: Mapping[str, Any]) -> None:
    """Fills in what pickle has made. Old pickles name one class for both tokenisers."""
    tokenizer = tokenizer_from(state)
    object.__setattr__(blank, "__class__", type(tokenizer))
    vars(blank).update(vars(tokenizer))
