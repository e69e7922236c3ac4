"""Joining the lines of a paragraph, and the words that were hyphenated at their ends."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cached_property

import regex

from gensim_pu.text.spelling import normalize

_SOFT_HYPHEN = "\xad"
_SPACES = re.compile(r"[ \t\r\n\f]+")
_LETTERS = r"[\p{L}\p{N}][\p{L}\p{N}\p{M}]*+"
_LINE_END = r"[^\S\n]*+\n[^\S\n]*+"
# It starts at the hyphen and looks back, so that a long word is passed over only once.
_BROKEN_WORD = regex.compile(
    rf"(?P<hyphen>[-\u2010\u2e17\xad])(?={_LINE_END})(?<=(?P<left>[\p{{L}}\p{{N}}\p{{M}}]+).)"
    rf"{_LINE_END}(?=(?P<right>{_LETTERS})(?P<compound> {_LETTERS}-)?)"
)
_UNSPACED = (
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Line_Break=Complex_Context}\u30fc\u3001\u3002\uff0c]"
)
UNSPACED = regex.compile(_UNSPACED)
_BREAK_WITHOUT_SPACE = regex.compile(rf"\r?\n(?<={_UNSPACED}\r?\n)(?={_UNSPACED})")
_SPACE_BETWEEN_WORDS = regex.compile(rf" (?<={_UNSPACED} )(?={_UNSPACED})")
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
        text = _BROKEN_WORD.sub(self._joint, text)
        if not text.isascii() and not _is_segmented(text):
            text = _BREAK_WITHOUT_SPACE.sub("", text)
        return " ".join(filter(None, map(str.strip, text.split("\n"))))

    def _joint(self, match: regex.Match) -> str:
        """What stands between the two halves: nothing, the hyphen, or the hyphen and a space."""
        if match["hyphen"] == _SOFT_HYPHEN:
            return ""
        seen, breaks_only_compounds = self._spellings
        left, right = _folded(match["left"]), _folded(match["right"])
        if seen[f"{left}-{right}"] > seen[left + right]:
            return match["hyphen"]
        if seen[left + right]:
            return ""
        if match["compound"] and seen[right] and not seen[left]:  # pre- and post-war
            return match["hyphen"] + " "
        # With no other use to go by: COVID-19, anti-French, and two words that also stand alone.
        has_digit = left[-1].isdigit() or right[0].isdigit()
        starts_name = match["right"][0].isupper() and not match["left"].isupper()
        if breaks_only_compounds or has_digit or starts_name or (seen[left] and seen[right]):
            return match["hyphen"]
        return ""

    @cached_property
    def _spellings(self) -> tuple[Counter[str], bool]:
        """How often each word and each hyphenated pair stands whole within a line.

        Also whether lines end only at hyphens that were there already, as some programs wrap.
        """
        pieces: Counter[str] = Counter()
        halves: Counter[tuple[str, str]] = Counter()
        for text in self._texts():
            pieces.update(text.split())
            for match in _BROKEN_WORD.finditer(text):
                halves[_folded(match["left"]), _folded(match["right"])] += 1
        seen: Counter[str] = Counter()
        for piece, count in pieces.items():
            piece = _folded(piece).replace("\u2010", "-")
            for word in _WORD.findall(piece) + _COMPOUND.findall(piece, overlapped=True):
                seen[word] += count
        for pair, count in halves.items():
            for half in pair:
                seen[half] -= count
        n_compounds = sum(seen[f"{left}-{right}"] > seen[left + right] for left, right in halves)
        n_whole = sum(seen[left + right] > seen[f"{left}-{right}"] for left, right in halves)
        # One or two compounds may be chance.
        return seen, n_compounds > max(2 * n_whole, 2)


def _is_segmented(text: str) -> bool:
    """Segmented Thai has a space in about every 6 characters, and written Thai far fewer."""
    return len(text) <= 12 * len(_SPACE_BETWEEN_WORDS.findall(text))


def _folded(text: str) -> str:
    return normalize("NFKC", text).lower()
