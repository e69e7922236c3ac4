"""The first release's tokeniser. Only loading returns it, and it never changes."""

import re
import unicodedata
import warnings
from dataclasses import dataclass
from typing import Any

import regex

from gensim_pu._utils.messages import argument
from gensim_pu.text.tokenizer import Tokenizer

_WORD = regex.compile(
    r"""
    [\p{L}\p{N}] [\p{L}\p{N}\p{Mn}\p{Mc}]*+
    (?:
        (?: ['_\u00b7\u05f3\u05f4\u200c\u200d]   # Catalan's dot, Hebrew's geresh, the joiners
          | (?<=\p{Hebrew}) " (?=\p{Hebrew})     # gershayim, as keyboards type it
        )
        [\p{L}\p{N}\p{Mn}\p{Mc}]++
    )*+
    (?: (?<=\u0d4d) \u200d )?                    # a Malayalam chillu letter ends in a joiner
    """,
    regex.VERBOSE,
)
# The zero-width space stays, since it separates words. Arabic's tatweel only stretches a word,
# and Armenian writes its question and stress marks inside one.
_IGNORABLE = regex.compile(
    r"[[\p{Cf}\p{Default_Ignorable_Code_Point}\u0640\u055b\u055c\u055e]--[\u200b-\u200d]]+",
    regex.V1,
)
# A joiner is part of the spelling in Persian or Sinhala, but only typography in these scripts.
_IDLE_JOINERS = regex.compile(
    r"[\u200c\u200d]"
    r"(?<=[\p{Latin}\p{Greek}\p{Cyrillic}\p{N}\u0300-\u036f\u200c\u200d][\u200c\u200d])"
)
_INNER_APOSTROPHE = regex.compile(r"[‘’ʼ´`](?<=[\p{L}\p{N}\p{M}].)(?=[\p{L}\p{N}])")
_LIGATURE = re.compile(r"[\ufb00-\ufb06]")  # Text from PDF files has fi and fl as one character.
# Runs longer than most words of these scripts, so that text already segmented passes.
_UNSPACED_RUN = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Yi}\u30fc]{4,}"
    r"|[\p{Line_Break=Complex_Context}\p{Tibetan}\p{Javanese}\p{Balinese}]{8,}"
)
_MAYBE_UNSPACED = re.compile(r"[\u0e00-\u1bff\u2e80-\U0003ffff]")  # A cheap filter before that.


@dataclass(frozen=True)
class FirstTokenizer(Tokenizer):
    """It folds fewer spellings than today's, knows no language's letters, and never segments."""

    def __post_init__(self) -> None:
        super().__post_init__()
        vars(self).update(segment=None if self.tokenizer else False, letters="")

    def __call__(self, text: str, with_signs: bool = False) -> list[str]:
        if self.tokenizer is not None or not isinstance(text, str):
            return super().__call__(text)
        if text.isascii() and "`" not in text:
            return _words(self.fold(text))
        text = _IDLE_JOINERS.sub("", _IGNORABLE.sub("", text))
        text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
        text = self.fold(_INNER_APOSTROPHE.sub("'", unicodedata.normalize("NFC", text)))
        tokens = _words(text)
        _warn_if_unspaced(text, tokens)
        return tokens

    def spell(self, text: str) -> str:
        return self.fold(text)

    def to_state(self) -> dict[str, Any]:
        return super().to_state() | {"rules": 1}

    @property
    def _foreign_letters(self) -> tuple[tuple[str, str], ...]:
        return ()


def _words(text: str) -> list[str]:
    """`_WORD.findall(text)`, which is slow, so it gets only the pieces that need it."""
    words: list[str] = []
    for piece in text.split():
        if piece.isalnum():
            words.append(piece)
        else:
            words += _WORD.findall(piece)
    return words


def _warn_if_unspaced(text: str, tokens: list[str]) -> None:
    if not _MAYBE_UNSPACED.search(text):
        return
    if 2 * sum(map(len, _UNSPACED_RUN.findall(text))) > sum(map(len, tokens)):
        warnings.warn(
            "Some text is in a script that puts no spaces between words (such as Chinese, "
            "Japanese or Thai), so its tokens are not words. Pass a word segmenter as "
            + argument("tokenizer"),
            stacklevel=1,  # One place, so that Python shows it once and not for every line.
        )
