"""What a language code changes in the splitting of text."""

import re
from dataclasses import dataclass

from gensim_pu._utils.messages import argument

_CODE = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]+)*")


@dataclass(frozen=True)
class Language:
    """The facts about a spelling that Unicode's properties cannot give. Strings are patterns."""

    has_dotless_i: bool = False
    #: Pairs of a letter that another language's keyboard types, and this language's own.
    letters: tuple[tuple[str, str], ...] = ()
    #: What follows an apostrophe that begins a word, and what comes before one that ends a word.
    after_apostrophe: str = ""
    before_apostrophe: str = ""
    #: The short words that lose a vowel and lean on the next word, without their apostrophe.
    elided: str = ""


_KEHEH = ("\u0643", "\u06a9")
_LANGUAGES = {
    "tr tur az aze azj crh gag": Language(has_dotless_i=True),
    "fa fas per pes prs ur urd ckb": Language(
        letters=(("\u064a", "\u06cc"), ("\u0649", "\u06cc"), _KEHEH)
    ),
    "ps pus": Language(letters=(_KEHEH,)),  # Pashto has both forms of yeh, as two letters.
    "ar ara arb": Language(letters=(("\u06cc", "\u064a"), ("\u06a9", "\u0643"))),
    # A Polynesian glottal stop comes before a vowel, so a closing quotation mark is never one.
    "haw sm smo to ton ty tah rar wls": Language(after_apostrophe="[aeiouāēīōūáéíóúâêîôû]"),
    "ha hau": Language(after_apostrophe="y"),
    "uz uzb uzn": Language(before_apostrophe="[og]"),
    "quc cak kek mam tzj yua tzo tzh ctu nv nav so som mt mlt": Language(
        before_apostrophe=r"[\p{L}\p{M}]"
    ),
    "fr fra fre": Language(elided="[cçdjlmnst]|(?:jus|lors|puis|quoi)?qu"),
    "it ita": Language(
        elided="[cdlmnstv]|(?:a|be|co|da|de|ne|que|su)ll|(?:a|da|de|ne|su)?gl"
        "|(?:alc|ciasc|ness|qualc)?un|quest|quan[dt]|tutt|senz|(?:ne)?anch|com|dov|(?:qual)?cos"
        "|mezz|sant|grand|buon|nient|sott|vent|trent|(?:quar|cinqu|sess|sett|ott|nov)ant|cent"
    ),
    "ca cat": Language(elided="[dlmnst]"),
}
_BY_CODE = {code: language for codes, language in _LANGUAGES.items() for code in codes.split()}


def language_of(code: str | None) -> Language:
    """The facts for a code such as `tr` or `fr-CA`. Most languages need none."""
    if code is None:
        return Language()
    match = _CODE.fullmatch(code.lower()) if isinstance(code, str) else None
    if match is None:
        raise ValueError(f"{argument('language')} takes a code such as 'tr' or 'yo', not {code!r}")
    return _BY_CODE.get(match[1], Language())
