"""Joining the lines of a paragraph, and the words that were hyphenated at their ends."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property

import regex

_SOFT_HYPHEN = "\xad"
_SPACES = re.compile(r"[ \t\r\n\f]+")
_LETTERS = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*+"
_LINE_END = r"[^\S\n]*+\n[^\S\n]*+"
_BROKEN_WORD = regex.compile(
    rf"\b(?P<before>(?:{_LETTERS}-)*)(?P<left>{_LETTERS})(?P<hyphen>[-\u2010\u2e17\xad]){_LINE_END}"
    rf"(?=(?P<right>{_LETTERS})(?P<compound> {_LETTERS}-)?)"
)
_UNSPACED = r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=Complex_Context}\u30fc\u3001\u3002]"
_BREAK_WITHOUT_SPACE = regex.compile(rf"(?<={_UNSPACED})\r?\n(?={_UNSPACED})")
_WORD = regex.compile(_LETTERS)
_COMPOUND = regex.compile(rf"\b{_LETTERS}[-\u2010]{_LETTERS}")
_SENTENCE_END = regex.compile(r"""(?r)[\p{Sentence_Terminal}:…][\p{Pe}\p{Pf}\p{Pi}"']*\s*\Z""")


def squeeze(text: str, keep_lines: bool | None = False) -> str:
    """Text without the file's layout. No-break spaces stay, as some scripts spell with them.

    `keep_lines` leaves the line ends for an `Unwrapper`.
    """
    if keep_lines:
        return "\n".join(filter(None, map(squeeze, re.split(r"[\r\n]", text))))
    return _SPACES.sub(" ", text).strip()


def ends_sentence(line: str) -> bool:
    return bool(_SENTENCE_END.match(line))


class Unwrapper:
    """Judges each hyphen by how the rest of the corpus spells the word.

    `texts` gives the corpus with its line ends. It is read once, at the first doubtful hyphen.
    """

    def __init__(self, texts: Callable[[], Iterable[str]]) -> None:
        self._texts = texts

    def __call__(self, text: str) -> str:
        if "\n" not in text:
            return text
        text = _BREAK_WITHOUT_SPACE.sub("", _BROKEN_WORD.sub(self._mended, text))
        return " ".join(filter(None, map(str.strip, text.split("\n"))))

    def _mended(self, match: regex.Match) -> str:
        first_half = match["before"] + match["left"]
        if match["hyphen"] == _SOFT_HYPHEN:
            return first_half
        return first_half + self._joint(match)

    def _joint(self, match: regex.Match) -> str:
        """What stands between the two halves: nothing, the hyphen, or the hyphen and a space."""
        left, right, seen = _folded(match["left"]), _folded(match["right"]), self._spellings
        if seen[f"{left}-{right}"] > seen[left + right]:
            return match["hyphen"]
        if seen[left + right]:
            return ""
        if match["compound"] and seen[right] and not seen[left]:  # pre- and post-war
            return match["hyphen"] + " "
        # With no other use to go by: COVID-19, anti-French, and two words that also stand alone.
        has_digit = left[-1].isdigit() or right[0].isdigit()
        starts_name = match["right"][0].isupper() and not match["left"].isupper()
        if has_digit or starts_name or (seen[left] and seen[right]):
            return match["hyphen"]
        return ""

    @cached_property
    def _spellings(self) -> Counter[str]:
        """How often each word and each hyphenated pair stands whole within a line."""
        seen: Counter[str] = Counter()
        for text in map(_folded, self._texts()):
            seen.update(_WORD.findall(text))
            pairs = _COMPOUND.findall(text, overlapped=True)
            seen.update(pair.replace("\u2010", "-") for pair in pairs)
            for match in _BROKEN_WORD.finditer(text):
                seen.subtract(match.group("left", "right"))
        return seen


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).lower()
