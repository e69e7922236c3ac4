r"""The rules for signs that may or may not end a word.

They are patterns, and a model saves them, so they can change here without changing how a saved
model splits its text. An empty rule is off.
"""

from dataclasses import dataclass

_NUMBER = r"""
    (?<!\d[.,]?) (?: \d{1,3} (?:,\d{2,3})* ,\d{3} (?:\.\d+)?  # 1,000.5 and India's 1,00,000
                   | \d++ (?:\.\d{3})*+ ,\d++                 # 3,5 and 1.000,5
                 ) (?![.,]?\d)                                # but 1,2,3 is a list
  | (?<!\d) \d++ (?:\.\d++)++                                 # 2.5 and 1.2.3
  | (?<![^(\[=<>≤≥~±+$-]) \.\d++                              # .5
"""

# In these scripts one character may be a whole word.
_LETTER = r"[\p{L}--[\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}]]"
_ONE = rf"(?:{_LETTER}\p{{M}}*+)"
_IN_WORD = r"[\p{L}\p{M}\p{N}_]"
_ABBREVIATION = rf"""
    (?<!{_IN_WORD})
    (?: (?:{_ONE}\.){{2,}} (?:{_ONE} (?!{_IN_WORD}))?                    # b.i.d. and U.S.A
      | (?= (?:{_ONE}{{2}}\.){{0,2}} ({_ONE})\g<1>?\.) (?:{_ONE}{{1,2}}\.){{2,}}  # Ph.D., EE.UU.
      | (?<!\p{{L}}') {_LETTER}\.{_LETTER} (?!'?{_IN_WORD})                # U.S
    )
"""

_DIGIT_GROUP = r"(?<=(?<![\d.,])\d{1,3}.)(?=\d{3}(?!\d))"
_BETWEEN_DIGITS = r"(?<=\d.)(?=\d)"


@dataclass(frozen=True)
class WordRules:
    """`number` and `abbreviation` match what keeps its full stops and commas.

    `stops` end a sentence or a clause, so `word_chars` keeps them only just before a letter or a
    digit. `respellings` list a character, the place where it is replaced, and what replaces it.
    """

    number: str = _NUMBER
    abbreviation: str = _ABBREVIATION
    stops: str = ".,;…。、।॥۔،؛։።፣፤"
    respellings: tuple[tuple[str, str, str], ...] = (
        ("\u00b7", r"(?<=\p{Greek}\p{M}*+.)", ";"),  # NFC makes the Greek stop this dot.
        ("\u066b", _BETWEEN_DIGITS, "."),  # Arabic's separators of decimals and of thousands.
        ("\u066c", _BETWEEN_DIGITS, ","),
        ("\u00a0", _DIGIT_GROUP, ""),  # Spaces that are set inside a number, as in French.
        ("\u2009", _DIGIT_GROUP, ""),
        ("\u202f", _DIGIT_GROUP, ""),
    )

    def __post_init__(self) -> None:
        # JSON has only lists, and rules must be hashable.
        vars(self)["respellings"] = tuple(map(tuple, self.respellings))
