"""Where words begin and end, in text that separates them."""

import re

import regex

from gensim_pu.text.languages import Language
from gensim_pu.text.spelling import APOSTROPHE_LETTERS, APOSTROPHE_SIGNS, APOSTROPHES

# Tone bars and other modifier letters that Unicode files under symbols. Those that decompose are
# loose accents, and the blocks leave out ^ and the skin tones of emoji.
_MODIFIERS = r"[\p{Sk}&&[\u02b0-\u02ff\ua700-\uab6f]--\p{dt=Compat}]"
_ODD_APOSTROPHE = re.compile(f"[{APOSTROPHE_SIGNS}{APOSTROPHE_LETTERS}]")
_APOSTROPHE_LETTER = re.compile(f"[{APOSTROPHE_LETTERS}]")
_OPENING_LETTER = regex.compile(r"\u02bc(?=[\p{L}\p{N}])")

# What the general pattern does to ASCII, several times faster.
_ascii_words = re.compile(r"[A-Za-z0-9]+(?:['_][A-Za-z0-9]+)*").findall

_HEBREW = re.compile("[\u05d0-\u05f2]")
_GERSHAYIM = regex.compile(
    r"(?<=\p{Hebrew})(?:[\u05f4“”]|['\u05f3]{2})(?=[\p{Hebrew}&&\p{L}])", regex.V1
)
# Keyboards type the geresh as an apostrophe. After a word, that may close a quotation instead.
_TYPED_GERESH = regex.compile(
    r"'(?<=[\p{Hebrew}--\p{P}]')"
    r"(?:(?=[\p{L}\p{N}\p{M}])|(?<!(?<![\p{L}\p{M}])'\p{Hebrew}[^']{0,200}'))",
    regex.V1,
)


class WordPattern:
    """The words of one language, which may also hold the characters in `word_chars`."""

    def __init__(self, language: Language, word_chars: str) -> None:
        extra = {char for char in word_chars if not char.isalnum()}
        if not set(APOSTROPHES).isdisjoint(word_chars):
            extra.add("'")
        more = "[" + _MODIFIERS + "".join(rf"\U{ord(char):08x}" for char in sorted(extra)) + "]"
        inside = rf"[\p{{L}}\p{{N}}\p{{Mn}}\p{{Mc}}{more}]"
        after, before = language.after_apostrophe, language.before_apostrophe
        opening = f"(?:'(?=(?i:{after})))?" if after else ""
        closing = f"(?:'(?<=(?i:{before})'))?" if before else ""
        # Between quotation marks, a lone l or d is only a letter.
        elided = rf"(?i:{language.elided})'(?=[\p{{L}}\p{{N}}]) | (?<!')(?i:{language.elided})' |"
        self._findall = regex.compile(
            rf"""
            {elided if language.elided else ""}
            {opening} (?: (?<!{more}) {more}++ )? [\p{{L}}\p{{N}}] {inside}*+
            (?:
                (?: ['_\u00b7\u05f3\u05f4\u200c\u200d]  # Catalan's dot, the geresh, the joiners
                  | " (?<=\p{{Hebrew}}") (?=\p{{Hebrew}})  # gershayim
                )
                {inside}++
            )*+
            (?: \u200d (?<=\u0d4d.)  # A Malayalam chillu letter ends in a joiner.
              | \u05f3 (?<=\p{{Hebrew}}.)
            )?
            {closing}
            """,
            regex.VERBOSE | regex.V1,
        ).findall

        self._is_plain = not (extra or after or before or language.elided)

        letter = rf"[{inside}--\u02bc]"
        kept = [rf"(?<={letter}.)(?=[[\p{{L}}\p{{N}}]--\u02bc])"]
        kept += [f"(?=(?i:{after}))"] if after else []
        kept += [f"(?<=(?i:{before}).)"] if before else []
        places = "" if "'" in extra else "|".join(kept)
        self._kept_as_sign = regex.compile(rf"\u02bc(?:{places})", regex.V1)

    def with_plain_apostrophes(self, text: str) -> str:
        """Writes each apostrophe as `'`, but for a letter that would then fall off its word.

        Such a letter is written as an okina at the start of a word, and as U+02BC at the end.
        """
        if _ODD_APOSTROPHE.search(text):
            for sign in APOSTROPHE_SIGNS:
                text = text.replace(sign, "'")
            text, n_letters = _APOSTROPHE_LETTER.subn("\u02bc", text)
            if n_letters:
                text = _OPENING_LETTER.sub("\u02bb", self._kept_as_sign.sub("'", text))
        if _HEBREW.search(text):
            text = _TYPED_GERESH.sub("\u05f3", _GERSHAYIM.sub('"', text))
        return text

    def split(self, text: str) -> list[str]:
        if text.replace(" ", "").isalnum():
            return text.split()
        words: list[str] = []
        for piece in text.split():
            # The pattern is slow, so it gets only the pieces that need it.
            if piece.isalnum():
                words.append(piece)
            elif self._is_plain and piece.isascii():
                words += _ascii_words(piece)
            else:
                words += self._findall(piece)
        return words
