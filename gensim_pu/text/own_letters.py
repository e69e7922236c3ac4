"""Signs that a corpus uses as letters, such as ' for a glottal stop or ˜ for a tone."""

from collections import defaultdict
from collections.abc import Callable, Iterator

import regex

_SAMPLE_CHARACTERS, _SAMPLE_TEXTS = 40_000, 200
_LEAST_SHARE, _FEWEST_WORDS = 0.015, 5

_ACCENTS = r"[\p{Sk}--\p{Emoji_Modifier}]"
# Spellings borrow these for clicks, length, tones and vowels, but they have other uses too.
_BORROWED = r"[:?!=+@/|≠°·~^-]"
_SIGN = regex.compile(rf"'|{_ACCENTS}|{_BORROWED}", regex.V1)
_is_borrowed = regex.compile(_BORROWED).fullmatch
_AROUND = '"“”„«»()[]{}.,;…'
# Addresses, formulas and markup have digits, stops or brackets inside.
_is_word = regex.compile(rf"(?:[\p{{L}}\p{{M}}]|{_SIGN.pattern})++", regex.V1).fullmatch
# A sign that has other uses must be commoner, and most of all where punctuation stands.
_WEIGHT_INSIDE, _WEIGHT_AT_END = 1 / 2, 1 / 6


def own_letters(
    texts: list[str], spell: Callable[[str], str], split: Callable[[str], list[str]]
) -> str:
    """The signs that `split` drops, though many of a sample's tokens and words have them.

    `spell` must keep capitals, which tell where a sentence or a quotation begins.
    """
    texts = texts[:: max(len(texts) // _SAMPLE_TEXTS, 1)]
    each = _SAMPLE_CHARACTERS // max(len(texts), 1)
    uses: defaultdict[str, float] = defaultdict(float)
    words: defaultdict[str, dict[str, float]] = defaultdict(dict)
    everything = []
    for text in texts:
        for line in spell(text[:each]).splitlines():
            pieces = line.replace("‚", "'").split()  # German opens a quotation with this.
            everything += pieces
            for sign, word, weight in _uses(pieces):
                if weight and "".join(split(word)).count(sign) < word.count(sign):
                    uses[sign] += weight
                    words[sign][word] = weight
    n_words = len({piece.strip(_AROUND).lower() for piece in everything})
    letters = [
        sign
        for sign, weights in sorted(words.items())
        if len(weights) >= _FEWEST_WORDS
        and uses[sign] >= _LEAST_SHARE * len(everything)
        and sum(weights.values()) >= _LEAST_SHARE * n_words
    ]
    return "".join(letters)


def _uses(pieces: list[str]) -> Iterator[tuple[str, str, float]]:
    """Each sign that stands as a letter would, with its word and its weight as evidence.

    Quotation marks come in pairs, so a sign before a word and the next one after a word cancel.
    """
    opened: dict[str, tuple[str, str, float]] = {}
    for at, piece in enumerate(pieces):
        if piece.isalnum() or not _SIGN.search(piece):
            continue
        word = piece.strip(_AROUND)
        follows_word = at > 0 and not pieces[at - 1].endswith((":", "?", "!", *_AROUND))
        following = "".join(pieces[at + 1 : at + 2])[:1]
        for sign in dict.fromkeys(_SIGN.findall(word)):
            inner = word.strip(sign)
            weights = (0.0, 0.0, 0.0)
            if inner and _is_word(word):
                weights = _weights(sign, inner, following)
            before, inside, after = weights
            if sign in inner:
                yield sign, word, inside
            if word.startswith(sign) and (inner or sign not in opened):
                if sign in opened:
                    yield opened[sign]
                opened[sign] = sign, word, before * follows_word
                if not inner:
                    continue
            if word.endswith(sign) and opened.pop(sign, None) is None:
                yield sign, word, after
    yield from opened.values()


def _weights(sign: str, word: str, following: str) -> tuple[float, float, float]:
    """Of the sign before, inside and after `word`. The next word starts with `following`."""
    starts_with_letter, ends_with_letter = not _SIGN.match(word), not _SIGN.match(word[-1])
    if not _is_borrowed(sign):
        return float(starts_with_letter and not word[0].isupper()), sign != "'", ends_with_letter
    before = word[0].islower() and sign != "@"
    inside = word[1:].islower() and sign != "-"
    after = word.islower() and ends_with_letter and following.islower() and sign != "-"
    return _WEIGHT_INSIDE * before, _WEIGHT_INSIDE * inside, _WEIGHT_AT_END * after
