"""The short translation that is shown beside a model's word."""

from gensim_pu._utils.messages import warn
from gensim_pu.lexicon.interface import Lexicon
from gensim_pu.prior.keyed import merge_spellings
from gensim_pu.prior.translated import find_in_lexicon

_LEAST_SECOND_GLOSS = 0.25


def glosses_of(
    lexicon: Lexicon, vocabulary: list[str], asked: list[str] | None = None
) -> list[str]:
    """The best translation or two of each `asked` word, by default all, or else "".

    Words are matched to the lexicon's spelling as they are for a prior.
    """
    if asked is None:
        asked = vocabulary
    keys = list(lexicon)
    names, places, index = merge_spellings(keys, vocabulary)
    best_attested = dict(zip(reversed(places), reversed(keys), strict=True))
    words = list(dict.fromkeys([*vocabulary, *asked]))
    found = zip(words, find_in_lexicon(words, names, index).tolist(), strict=True)
    entries = {word: best_attested[place] for word, place in found if place >= 0}
    # Names and numbers are alike in both languages, so a few words match either way round.
    translations = {each for row in lexicon._counts.values() for each in row}
    if not entries or 2 * len(entries) < len(translations.intersection(words)):
        warn(
            f"the lexicon has {len(entries) or 'none'} of the model's words: check that the "
            "corpus's language comes first in it"
        )
    glosses = {word: _gloss(lexicon, entries[word]) for word in entries.keys() & asked}
    return [glosses.get(word, "") for word in asked]


def _gloss(lexicon: Lexicon, word: str) -> str:
    """Less than one link gets a question mark."""
    first, *rest = lexicon.translations(word)
    best = first.translation
    close = [row.translation for row in rest[:1] if row.probability >= _LEAST_SECOND_GLOSS]
    shown = [best, *(each for each in close if each.lower() != best.lower())]
    if first.count < 1:
        return ", ".join(shown) + "?"
    return ", ".join(shown)
