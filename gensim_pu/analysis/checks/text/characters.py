"""Words that look the same and are stored differently: Unicode forms, and look-alike letters."""

import unicodedata
from collections import Counter

import numpy as np
import regex

from gensim_pu._utils.messages import argument
from gensim_pu.analysis.checks.findings import CAUTION, Finding
from gensim_pu.analysis.checks.text.sample import Sample, percent, such_as

_LEAST_SHARE, _FEWEST_WORDS = 0.002, 5
# A Latin letter, then the Cyrillic and Greek ones that pass for it in lower or upper case. The last
# two are the yeh and kaf of Persian and Arabic keyboards.
_ALIKE = (
    "a\u0430\u03b1 b\u0432\u03b2 c\u0441 e\u0435 h\u043d\u04bb i\u0456\u03b9 j\u0458 k\u043a\u03ba "
    "m\u043c o\u043e\u03bf p\u0440\u03c1 s\u0455 t\u0442\u03c4 v\u03bd x\u0445\u03c7 y\u0443 "
    "ä\u04d3 ă\u04d1 ç\u04ab ë\u0451 ĕ\u04d7 ï\u0457 ö\u04e7 ó\u03cc æ\u04d5 ə\u04d9 ɛ\u03b5\u0454 "
    "ɔ\u037b ŋ\u03b7 ɣ\u03b3 \u06cc\u064a \u06a9\u0643"
)
_SHAPES = {
    ord(letter): letters[0]
    for letters in (*_ALIKE.split(), *_ALIKE.upper().split())
    for letter in letters[1:]
}
_SCRIPTS = [regex.compile(rf"\p{{{name}}}").search for name in ("Latin", "Cyrillic", "Greek")]


def unicode_forms(sample: Sample) -> Finding | None:
    variants = _variants(sample, sample.plain)
    share = _share_if_real(sample, variants)
    if not share:
        return None
    message = (
        f"Words that look the same are stored in two ways{_examples(sample, variants)}. "
        f"This affects {percent(share)} of the text, and each form gets a vector of its own. The "
        "built-in splitting gives them one form, so pass the text unsplit, and "
        "without a tokeniser of your own."
    )
    return Finding("unicode forms", CAUTION, message)


def look_alikes(sample: Sample) -> Finding | None:
    words = sample.words
    variants = [
        pair
        for pair in _variants(sample, [word.translate(_SHAPES) for word in words])
        if not _are_two_words(*(words[row] for row in pair))
    ]
    share = _share_if_real(sample, variants)
    if not share:
        return None
    swaps: Counter[tuple[str, str]] = Counter()
    for rare, usual in variants:
        for letters in zip(words[rare], words[usual], strict=True):
            if letters[0] != letters[1]:
                swaps[letters] += sample.counts[rare]
    # No letter is both replaced and put in, or the replacements would undo each other.
    replacements: dict[str, str] = {}
    for (old, new), _ in swaps.most_common():
        if old not in replacements.values() and new not in replacements:
            replacements.setdefault(old, new)
    old, new = next(iter(replacements.items()))
    message = (
        f"Letters of another alphabet stand in for ones that look the same, in {percent(share)} of "
        f"the words{_examples(sample, variants)}. Each spelling gets a vector of its own. "
        f"Merge them with {replacing(replacements)}."
    )
    details = f"The commonest is {unicodedata.name(old)} in place of {unicodedata.name(new)}."
    return Finding("look-alikes", CAUTION, message, details)


def replacing(spellings: dict[str, str]) -> str:
    """The `replace` option, which a shell takes once for each spelling."""
    if argument("replace").endswith("="):
        return argument("replace", spellings)
    return " ".join(argument("replace", f"{old}={new}") for old, new in spellings.items())


def _variants(sample: Sample, keys: list[str]) -> list[tuple[int, int]]:
    """Each word that has the key of a commoner one, with that one. The commonest come first."""
    rows = np.argsort(-sample.counts, kind="stable").tolist()
    usual: dict[str, int] = {}
    pairs = ((row, usual.setdefault(keys[row], row)) for row in rows)
    return [(row, other) for row, other in pairs if row != other]


def _are_two_words(*spellings: str) -> bool:
    """Whether each keeps to one alphabet, as the English "ha" and the Russian "на" do."""
    return all(sum(bool(has(word)) for has in _SCRIPTS) == 1 for word in spellings)


def _share_if_real(sample: Sample, variants: list[tuple[int, int]]) -> float:
    share = sum(sample.counts[rare] for rare, _ in variants) / max(sample.n_tokens, 1)
    if share < _LEAST_SHARE or len(variants) < _FEWEST_WORDS:
        return 0
    return share


def _examples(sample: Sample, variants: list[tuple[int, int]]) -> str:
    return such_as(sample.examples(usual for _, usual in variants)[:3])
