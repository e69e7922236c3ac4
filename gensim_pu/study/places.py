"""Where a word or a phrase stands in the text, however rare it is and however it was joined."""

import numpy as np
import regex

from gensim_pu._utils.messages import first_few
from gensim_pu.study.corpus import StudyCorpus
from gensim_pu.study.word_parts import WordParts, split_typed
from gensim_pu.text import UnknownWordError

_IN_A_WORD = regex.compile(r"[\w*'’]+")


def find_places(corpus: StudyCorpus, phrase: str) -> tuple[np.ndarray, np.ndarray]:
    """The positions of each use's first and last token."""
    if not phrase.replace("*", "").strip():
        raise ValueError(f"give a word to look for, such as 'tax' or 'tax*'; got {phrase!r}")
    parts = corpus.once(WordParts)
    # The option `replace` may have made one word of several.
    pieces = [phrase] if parts.lookup.find(phrase) else phrase.split()
    # A dash between words is no token.
    pieces = [piece for piece in pieces if "*" in piece or split_typed(corpus, piece)] or pieces
    slots = [keys for piece in pieces for keys in _slots(corpus, piece)]
    starts = np.arange(len(parts.stream))
    for offset, keys in enumerate(slots):
        starts = starts[np.isin(parts.stream[starts + offset], [parts.index[key] for key in keys])]
    return parts.positions[starts], parts.positions[starts + len(slots) - 1]


def _slots(corpus: StudyCorpus, piece: str) -> list[list[str]]:
    """For each word of a piece without spaces, such as "well-known", the keys that it allows."""
    parts = corpus.once(WordParts)
    if piece == "*":
        return [list(parts.index)]
    keys = parts.lookup.find_all([piece])[0]
    if keys:
        return [keys]
    words = _IN_A_WORD.findall(piece) if "*" in piece else split_typed(corpus, piece)
    smaller = [part for word in words for part in parts.split(word)]
    if len(smaller) > 1 and piece not in smaller:
        return [keys for part in smaller for keys in _slots(corpus, part)]
    near = parts.lookup.near_spellings(piece)
    hint = f"; did you mean {first_few(near)}?" if near else ""
    raise UnknownWordError(f"{piece!r} is not in the text{hint}")
