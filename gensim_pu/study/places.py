"""Where a word or a phrase stands in the text, however rare it is and however it was joined."""

import warnings
from collections.abc import Callable, Sequence
from itertools import product

import numpy as np
import regex
from scipy.sparse import csr_array

from gensim_pu._utils.messages import argument, first_few
from gensim_pu.analysis.inputs import as_words
from gensim_pu.corpus import END
from gensim_pu.study.corpus import StudyCorpus, Words
from gensim_pu.text import TextProcessor, Tokenizer, UnknownWordError, WordLookup

_IN_A_WORD = regex.compile(r"[\w*'’]+")
_BETWEEN_WORDS = regex.compile("[_ ]")
# Shorter phrases of up to this many words are sought inside a joined one, which bounds the cost.
_LONGEST_INNER = 8


class WordParts:
    """A text with its joined phrases taken apart, so that "york" is found in "new_york".

    `stream` holds the parts' ids, with the text's ENDs, and `positions` the token of each.

    Parts that `fold` makes equal share an id, which `index` has and `lookup` finds. `of_word`
    (n_words, n_parts) counts the parts of each of the text's words.
    """

    def __init__(self, corpus: StudyCorpus, fold: Callable[[str], str] = str) -> None:
        self._words_in = (corpus.processor or TextProcessor()).words_in
        self._fold = fold
        self.index: dict[str, int] = {}
        parts = list(map(self.split, corpus.text.words))
        ids = [self.index.setdefault(part, len(self.index)) for word in parts for part in word]
        starts = np.cumsum([0, *map(len, parts)])
        shape = len(parts), len(self.index)
        self.of_word = csr_array((np.ones(len(ids), np.float32), ids, starts), shape=shape)
        self.lookup = WordLookup(self.index, corpus.processor)

        tokens = corpus.text.ids()
        sizes = np.append(np.diff(starts), 1)[tokens]
        self.positions = np.repeat(np.arange(len(tokens), dtype=np.int32), sizes)
        places = np.repeat(starts[tokens] - (sizes.cumsum() - sizes), sizes)
        self.stream = np.array([*ids, END], np.int32)[places + np.arange(len(places))]

    def split(self, word: str) -> list[str]:
        parts = (part for each in self._words_in(word) for part in _BETWEEN_WORDS.split(each))
        return [part for part in map(self._fold, parts) if part] or [word]

    def matches(self, slots: list[list[str]], starts: np.ndarray) -> np.ndarray:
        """Those of `starts` at which `stream` has one of each slot's parts in turn."""
        for offset, keys in enumerate(slots):
            starts = starts[np.isin(self.stream[starts + offset], [self.index[k] for k in keys])]
        return starts


def words_in_tokens(corpus: StudyCorpus) -> tuple[dict[str, int], csr_array]:
    """The rows of `wv`, with numbers after them for words that are only inside joined phrases.

    The matrix (n_text_words + 1, n_words) marks the words that each token is or holds.
    Its last row, for END, is empty.
    """
    index, processor = dict(corpus.wv.key_to_index), corpus.processor
    insides = [{token} for token in corpus.text.words]
    if processor and processor.delimiter:
        keys = {tuple(processor.words_in(key)): key for key in index}
        for token, inside in zip(corpus.text.words, insides, strict=True):
            pieces = processor.words_in(token)
            if len(pieces) == 1:
                continue
            for piece in filter(None, pieces):
                index.setdefault(piece, len(index))
            inside.update(pieces)
            for first, length in product(range(len(pieces)), range(1, _LONGEST_INNER)):
                inside.add(keys.get(tuple(pieces[first : first + length + 1]), token))
    held, starts = [], [0]
    for inside in insides:
        held += sorted(index[word] for word in inside if word in index)
        starts.append(len(held))
    shape = len(starts), len(index)
    return index, csr_array((np.ones(len(held), bool), held, [*starts, len(held)]), shape=shape)


def split_typed(corpus: StudyCorpus, typed: str) -> list[str]:
    """Split as the text was, without joining phrases. The usual rules stand in for lost ones."""
    processor = corpus.lookup.processor
    tokenizer = processor.tokenizer if processor.can_split else Tokenizer()
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # A few words need no spaces, in any script.
        return tokenizer(typed)


def find_places(corpus: StudyCorpus, phrase: str) -> tuple[np.ndarray, np.ndarray]:
    """The positions of each use's first and last token."""
    parts, slots = corpus.once(WordParts), _phrase_slots(corpus, phrase)
    starts = parts.matches(slots, np.arange(len(parts.stream)))
    return parts.positions[starts], parts.positions[starts + len(slots) - 1]


def places_inside(corpus: StudyCorpus, words: Sequence[str], exclude: Words) -> list[np.ndarray]:
    """For each of `words`, the first positions of its uses inside the phrases of `exclude`."""
    parts = corpus.once(WordParts)
    inner = [_phrase_slots(corpus, word) for word in words]
    found = []
    for phrase in as_words("exclude", exclude):
        outer = _phrase_slots(corpus, phrase)
        starts = parts.matches(outer, np.arange(len(parts.stream)))
        if not len(starts):
            raise UnknownWordError(f"{phrase!r} is not in the text, so it cannot be excluded")
        inside = []
        for slots in inner:
            fitting = starts[:, None] + np.arange(len(outer) - len(slots) + 1)
            inside.append(parts.positions[parts.matches(slots, fitting.ravel())])
        if not any(map(len, inside)):
            raise ValueError(
                f"{argument('exclude')} takes phrases that hold the word, but {phrase!r} does not "
                f"hold {first_few(words)}"
            )
        found.append(inside)
    return [np.concatenate(of_word) for of_word in zip(*found, strict=True)]


def _phrase_slots(corpus: StudyCorpus, phrase: str) -> list[list[str]]:
    if not phrase.replace("*", "").strip():
        raise ValueError(f"give a word to look for, such as 'tax' or 'tax*'; got {phrase!r}")
    parts, key = corpus.once(WordParts), corpus.lookup.find(phrase)
    if key is not None and key in corpus.lookup.processor.phrase_keys:
        words = parts.split(key)
        if all(word in parts.index for word in words):
            return [[word] for word in words]
    # The option `replace` may have made one word of several.
    pieces = [phrase]
    if not parts.lookup.find(phrase):
        pieces = phrase.split()
    # A dash between words is no token.
    pieces = [piece for piece in pieces if "*" in piece or split_typed(corpus, piece)] or pieces
    return [keys for piece in pieces for keys in _slots(corpus, piece)]


def _slots(corpus: StudyCorpus, piece: str) -> list[list[str]]:
    """For each word of a piece without spaces, such as "well-known", the keys that it allows."""
    parts = corpus.once(WordParts)
    if piece == "*":
        return [list(parts.index)]
    keys = parts.lookup.find_all([piece])[0]
    if keys:
        return [keys]
    if all(part in parts.index for part in parts.split(piece)):
        words = [piece]  # A joined token as the text has it, which splitting again might change.
    elif "*" in piece:
        words = _IN_A_WORD.findall(piece)
    else:
        words = split_typed(corpus, piece)
    smaller = [part for word in words for part in parts.split(word)]
    if len(smaller) > 1 and piece not in smaller:
        return [keys for part in smaller for keys in _slots(corpus, part)]
    if corpus.lookup.how_split(piece):
        raise corpus.lookup.unknown(piece)
    near = parts.lookup.near_spellings(piece)
    hint = f"; did you mean {first_few(near)}?" if near else ""
    raise UnknownWordError(f"{piece!r} is not in the text{hint}")
