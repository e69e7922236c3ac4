"""Where words begin and end, in text that separates them."""

import re

import regex

from gensim_pu.text.languages import Language
from gensim_pu.text.rules import WordRules
from gensim_pu.text.spelling import APOSTROPHE_LETTERS, APOSTROPHE_SIGNS, APOSTROPHES

# Tone bars and other modifier letters that Unicode files under symbols. Those that decompose are
# loose accents, and the blocks leave out ^ and the skin tones of emoji.
_MODIFIERS = r"[\p{Sk}&&[\u02b0-\u02ff\ua700-\uab6f]--\p{dt=Compat}]"
_ODD_APOSTROPHE = re.compile(f"[{APOSTROPHE_SIGNS}{APOSTROPHE_LETTERS}]")
_APOSTROPHE_LETTER = re.compile(f"[{APOSTROPHE_LETTERS}]")
_OPENING_LETTER = regex.compile(r"\u02bc(?=[\p{L}\p{N}])")

# What the general pattern does to ASCII, several times faster.
_ascii_words = re.compile(r"[A-Za-z0-9]+(?:['_][A-Za-z0-9]+)*").findall

# A piece of text has no white space, so white space can stand for the marks that stay in a word.
_HIDE_MARKS, _SHOW_MARKS = str.maketrans(".,", "\t\n"), str.maketrans("\t\n", ".,")
_has_inner_mark = re.compile(r"[.,]\w").search

#: Comes before each sign among tokens that are split `with_signs`. No word starts with it.
SIGN = "\0"
_HYPHENS = "-\u2010\u2011\u2013"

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

    def __init__(self, language: Language, word_chars: str, rules: WordRules) -> None:
        extra = {char for char in word_chars if not char.isalnum()}
        if not set(APOSTROPHES).isdisjoint(word_chars):
            extra.add("'")
        more = rf"[{_MODIFIERS}\t\n{_escaped(extra)}]"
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

        letter = rf"[{inside}--[\u02bc\t\n]]"
        kept = [rf"(?<={letter}.)(?=[[\p{{L}}\p{{N}}]--\u02bc])"]
        kept += [f"(?=(?i:{after}))"] if after else []
        kept += [f"(?<=(?i:{before}).)"] if before else []
        places = "" if "'" in extra else "|".join(kept)
        self._kept_as_sign = regex.compile(rf"\u02bc(?:{places})", regex.V1)

        self._respellings = [
            (char, regex.compile(regex.escape(char) + place), new)
            for char, place, new in rules.respellings
        ]
        self._number = rules.number and regex.compile(rules.number, regex.VERBOSE | regex.V1)
        self._abbreviation = rules.abbreviation and regex.compile(
            rules.abbreviation, regex.VERBOSE | regex.V1
        )
        self._loose_stop = self._stop_between_sentences = None
        if not extra.isdisjoint(rules.stops):
            stop = f"[{_escaped(extra.intersection(rules.stops))}]"
            self._loose_stop = regex.compile(
                rf'{stop}(?:{stop}++|(?![\p{{L}}\p{{N}}])|(?<=[\p{{Pe}}\p{{Pf}}"].))'
            )
            self._stop_between_sentences = regex.compile(
                rf"{stop}(?<=[\p{{L}}\p{{N}}]{{2}}.)(?=\p{{Lu}}\p{{Ll}})"
            )
        self._dropped_stops = {*".,;:"} - extra

    def with_sentences_parted(self, text: str) -> str:
        """Only capitals tell "ended.Then" from "example.com", so this comes before lowering."""
        if self._stop_between_sentences is None:
            return text
        return self._stop_between_sentences.sub(r"\g<0> ", text)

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

    def split(self, text: str, with_signs: bool = False) -> list[str]:
        """With `with_signs`, the dropped signs stand among the words, each after `SIGN`."""
        if text.replace(" ", "").isalnum():
            return text.split()
        if not text.isascii():
            for char, pattern, new in self._respellings:
                if char in text:
                    text = pattern.sub(new, text)
        words: list[str] = []
        for piece in text.split():
            # The patterns are slow, so they get only the pieces that need them.
            if piece.isalnum():
                words.append(piece)
            elif piece[-1] in self._dropped_stops and piece[:-1].isalnum():
                words.append(piece[:-1])
                if with_signs:
                    words.append(SIGN + piece[-1])
            elif with_signs:
                words += self._words_and_signs_of(piece)
            elif piece.isascii() or "." in piece or "," in piece or self._loose_stop:
                words += self._words_of(piece)
            else:
                words += self._findall(piece)
        return words

    def _words_of(self, piece: str) -> list[str]:
        marked = piece
        if _has_inner_mark(piece):
            if self._number:
                marked = self._number.sub(lambda match: match[0].translate(_HIDE_MARKS), marked)
            if self._abbreviation:
                marked = self._abbreviation.sub(_as_one_word, marked)
        if self._loose_stop:
            marked = self._loose_stop.sub(" ", marked)
        if marked != piece:
            return [word.translate(_SHOW_MARKS) for word in self._findall(marked)]
        if self._is_plain and piece.isascii():
            return _ascii_words(piece)
        return self._findall(piece)

    def _words_and_signs_of(self, piece: str) -> list[str]:
        """A hyphen between words counts as a space."""
        words = self._words_of(piece)
        if not words:
            return [2 * SIGN + piece]  # The plus of "CD4+" is not the one in "CD4 + CD8".
        tokens: list[str] = []
        at = 0
        for word in words:
            written = word.removesuffix(".")  # An abbreviation may have gained it.
            start = max(piece.find(written, at), at)
            between = piece[at:start]
            if not (tokens and len(between) == 1 and between in _HYPHENS):
                tokens += (SIGN + sign for sign in between)
            tokens.append(word)
            at = start + len(written)
            if piece.startswith(".", at) and word.endswith("."):
                at += 1
        return tokens + [SIGN + sign for sign in piece[at:]]


def _escaped(chars: set[str]) -> str:
    return "".join(rf"\U{ord(char):08x}" for char in sorted(chars))


def _as_one_word(abbreviation: regex.Match[str]) -> str:
    """Writers often leave out the last stop, so it is put back. A letter after it starts a word."""
    word = (abbreviation[0].removesuffix(".") + ".").translate(_HIDE_MARKS)
    if abbreviation.string[abbreviation.end() : abbreviation.end() + 1].isalnum():
        return word + " "
    return word
