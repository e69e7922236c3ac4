"""Upgrades what a release stored of subword vectors, of a fit's shaping, and of a vectoriser."""

from typing import Any

# The releases saved a rule's number, or none for the first.
_SPELLING_RULES = {
    1: {"shortest": 3, "edge_weight": 1.0, "half_trusted_count": 10, "rare_lean": 0.0},
    2: {"shortest": 2, "edge_weight": 1.4, "half_trusted_count": 0, "rare_lean": 0.0},
    3: {"shortest": 2, "edge_weight": 1.4, "half_trusted_count": 0, "rare_lean": 0.75},
}
_IN_EVERY_RULE = {"start_weight": 1.0, "half_own_count": 80, "own_power": 1.0}


def upgrade_subwords(attributes: dict[str, Any]) -> dict[str, Any]:
    rule = attributes.get("spelling_rule", 1)
    if isinstance(rule, int):
        rule = _SPELLING_RULES[rule] | _IN_EVERY_RULE
    return attributes | {"spelling_rule": rule}


def shaping_of(contexts: tuple[str, ...]) -> dict[str, Any]:
    """The releases saved no `Shaping`, and chose it by the fit's contexts."""
    has_stems = "stems" in contexts
    rule = 1
    if "frames" in contexts:
        rule = 3
    elif has_stems:
        rule = 2
    return {
        "centres_directions": has_stems,
        "frequency_damping": 0.5 if has_stems else 0.0,
        "spelling": _SPELLING_RULES[rule] | _IN_EVERY_RULE,
        "uses_rare_stems": True,
    }


def upgrade_vectorizer(state: dict[str, Any]) -> dict[str, Any]:
    """The first release had no options for scripts, no fragments, and no mean for its one part."""
    added: dict[str, Any] = {"word_chars": None, "replace": None, "segment": None}
    added |= {"learn_phrases": False, "prior_quick": False}  # Neither release had these.
    if "wv_" in state:
        return added | {"_fragments": None, "_part_means": [0.0]} | state
    return added | state
