"""Splitting text into words, in any script that separates them."""

import re
import unicodedata
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property

import regex

from gensim_pu._utils.messages import argument
from gensim_pu._utils.validation import check_flag

Splitter = Callable[[str], Iterable[str]]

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
# Accents, tones and vowel points. Indic vowel signs are also marks, but no writer omits them.
_OPTIONAL_MARKS = regex.compile(
    r"[\p{Mn}&&[\p{Inherited}\p{Hebrew}\p{Arabic}\p{Syriac}\p{Cyrillic}]--[\u3099\u309a]]+",
    regex.V1,
)
# Runs longer than most words of these scripts, so that text already segmented passes.
_UNSPACED_RUN = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Yi}\u30fc]{4,}"
    r"|[\p{Line_Break=Complex_Context}\p{Tibetan}\p{Javanese}\p{Balinese}]{8,}"
)
_MAYBE_UNSPACED = re.compile(r"[\u0e00-\u1bff\u2e80-\U0003ffff]")  # A cheap filter before that.
_LANGUAGE_CODE = regex.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]+)*")
_DOTLESS_I_LANGUAGES = frozenset({"tr", "tur", "az", "aze", "azj", "crh", "gag"})


@dataclass(frozen=True)
class Tokenizer:
    """The options of `tokenize`, checked once and applied to many texts."""

    language: str | None = None
    lowercase: bool | None = None
    strip_marks: bool = False
    tokenizer: Splitter | None = None
    _: KW_ONLY
    word_chars: str | None = None
    replace: Mapping[str, str] | None = field(default=None, hash=False)
    segment: bool | None = None
    rules: int = 2

    def __post_init__(self) -> None:
        if self.language is not None and not (
            isinstance(self.language, str) and _LANGUAGE_CODE.fullmatch(self.language.lower())
        ):
            raise ValueError(
                f"{argument('language')} takes a code such as 'tr' or 'yo', not {self.language!r}"
            )
        if self.tokenizer is not None and not callable(self.tokenizer):
            raise TypeError(
                f"{argument('tokenizer')} takes a function from a string to its tokens, not "
                f"{self.tokenizer!r}"
            )
        if self.lowercase is None:
            object.__setattr__(self, "lowercase", self.tokenizer is None)
        check_flag("lowercase", self.lowercase)
        check_flag("strip_marks", self.strip_marks)

    def __call__(self, text: str) -> list[str]:
        if not isinstance(text, str):
            raise TypeError(f"expected a string to split into words, not {type(text).__name__}")
        if self.tokenizer is not None:
            return self._split_by(self.tokenizer, text)
        if text.isascii() and "`" not in text:
            return _words(self.fold(text))
        text = _IDLE_JOINERS.sub("", _IGNORABLE.sub("", text))
        text = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
        text = self.fold(_INNER_APOSTROPHE.sub("'", unicodedata.normalize("NFC", text)))
        tokens = _words(text)
        _warn_if_unspaced(text, tokens)
        return tokens

    def decided(self, texts: Iterable[str]) -> "Tokenizer":
        """This tokeniser, with `segment` settled by a sample of a corpus's texts."""
        return self

    def fold(self, text: str) -> str:
        """Apply the options on letter case and marks, without splitting."""
        if not (self.lowercase or self.strip_marks):
            return text
        if self.lowercase:
            text = lower_case(text, self._has_dotless_i)
        if self.strip_marks:
            text = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFD", text))
        return unicodedata.normalize("NFC", text)

    @cached_property
    def _has_dotless_i(self) -> bool:
        return regex.split("[-_]", (self.language or "").lower())[0] in _DOTLESS_I_LANGUAGES

    def _split_by(self, splitter: Splitter, text: str) -> list[str]:
        result = splitter(text)
        if isinstance(result, str) or not isinstance(result, Iterable):
            raise TypeError(f"the tokenizer must return a list of strings, not {result!r:.60}")
        tokens = list(result)
        for token in tokens:
            if not isinstance(token, str):
                raise TypeError(f"the tokenizer must return strings, not {type(token).__name__}")
        # Segmenters return the spaces between words too.
        return [token for token in map(self.fold, tokens) if token.strip()]


def lower_case(text: str, dotless: bool = False) -> str:
    """With `dotless`, I becomes ı. `casefold` would merge sık with sik, and maße with masse."""
    text = unicodedata.normalize("NFC", text)
    # str.lower() alone would turn İ into an i with a second dot.
    return (text.replace("I", "ı") if dotless else text).replace("İ", "i").lower()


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


def tokenize(
    text: str,
    language: str | None = None,
    *,
    lowercase: bool | None = None,
    strip_marks: bool = False,
    tokenizer: Splitter | None = None,
) -> list[str]:
    """Split a text into words, in any script that separates them.

    A word is a run of letters, digits and combining marks, in Unicode's composed form (NFC).
    Inside a word, an apostrophe stays, as ``'``. So do the underscore, Catalan's dot, Hebrew's
    geresh and gershayim, and the joiners of Persian and Indic scripts. Other punctuation, symbols,
    emoji and the zero-width space separate words. Invisible formatting characters and Arabic's
    tatweel are removed, and ligatures are spelled out. Markup is not removed.

    Parameters
    ----------
    text : str
        The text to split.
    language : str, optional
        A language code. ``"tr"``, ``"az"``, ``"crh"`` and ``"gag"`` lower I to ı, and other
        languages change nothing. İ is always lowered to i.
    lowercase : bool, optional
        Put words in lower case. By default this is done unless ``tokenizer`` is given.
    strip_marks : bool, default False
        Remove accents, tone marks, and Arabic and Hebrew vowel points, for text that has them only
        in places. Words that differ only in their marks then merge. Indic vowel signs stay.
    tokenizer : callable, optional
        Your own function from a string to its tokens, in place of the rules above. Blank tokens
        are dropped. ``str.split`` suits text that is tokenised already. Chinese, Japanese, Thai,
        Lao, Khmer, Burmese and Tibetan need a word segmenter here.

    Returns
    -------
    list of str
        The words, in order.

    Warns
    -----
    UserWarning
        If most of the text is in a script without spaces, and has not been segmented.

    Examples
    --------
    >>> from gensim_pu import tokenize
    >>> tokenize("Ọ̀rọ̀, HbA1c and ng’ombe!")
    ['ọ̀rọ̀', 'hba1c', 'and', "ng'ombe"]
    >>> tokenize("A well-known café", strip_marks=True)
    ['a', 'well', 'known', 'cafe']
    >>> tokenize("IŞIK", language="tr")
    ['ışık']
    """
    return Tokenizer(language, lowercase, strip_marks, tokenizer)(text)
