"""Corpora written in a gensim Dictionary's ids: `doc2idx` lists and bags of words."""

import reprlib
from collections.abc import Iterable, Mapping
from numbers import Integral, Real
from typing import Any

from gensim.corpora import HashDictionary

MAX_BAG_WORDS = 10_000
MAX_BAG_TOKENS = 10_000_000

_UNKNOWN_ID = -1
# Stands for an unknown id until the tokens that the dictionary lacks are taken out.
_UNKNOWN_TOKEN = "\0unknown\0"


def words_by_id(dictionary: Any) -> dict[int, str]:
    """A copy of the ids and tokens alone: a Dictionary's counts can be empty or stale."""
    if isinstance(dictionary, HashDictionary):
        raise TypeError(
            "a HashDictionary gives several words one id, so they cannot get vectors of their "
            "own; use gensim.corpora.Dictionary"
        )
    if hasattr(dictionary, "token2id"):
        # Looking an id up in a Dictionary would change it.
        entries = [(word_id, word) for word, word_id in dictionary.token2id.items()]
    elif isinstance(dictionary, Mapping):
        entries = list(dictionary.items())
    else:
        raise TypeError(
            "dictionary must be a gensim Dictionary, or a mapping from ids to words; got "
            f"{type(dictionary).__name__}"
        )
    if not entries:
        raise ValueError("the dictionary is empty; fill it, or filter it less (filter_extremes)")
    for word_id, word in entries:
        if not isinstance(word_id, Integral) or not isinstance(word, str):
            raise TypeError(
                f"dictionary must map integer ids to str tokens; it maps {word_id!r} to {word!r}"
            )
    return {int(word_id): str(word) for word_id, word in entries}


def is_pair(item: Any) -> bool:
    return isinstance(item, tuple | list) and len(item) == 2 and isinstance(item[1], Real)


class DictionaryDecoder:
    """Turns documents into tokens. The corpus's first item says how all of it is written."""

    def __init__(self, id_to_word: dict[int, str]) -> None:
        self._words = {_UNKNOWN_ID: _UNKNOWN_TOKEN, **id_to_word}
        self._form: str | None = None

    @property
    def ordered(self) -> bool:
        return self._form != "bags"

    def tokens(self, document: Iterable[Any], position: int) -> list[Any]:
        items = list(document)
        if items and self._form is None:
            first = items[0]
            self._form = "bags" if is_pair(first) else "ids" if _is_id(first) else "tokens"
        if self._form == "bags":
            return self._unpacked(items, position)
        if self._form == "ids":
            return [self._word(item, position) for item in items]
        return items

    def _word(self, word_id: Any, position: int) -> str:
        if not _is_id(word_id):
            raise TypeError(
                f"document {position} has {reprlib.repr(word_id)} where an integer id belongs; "
                "write the whole corpus one way: as tokens, doc2idx lists or doc2bow bags"
            )
        if word_id not in self._words:
            raise ValueError(
                f"document {position} has the id {word_id}, which the dictionary lacks; pass the "
                "dictionary that made the corpus (filter_extremes changes its ids)"
            )
        return self._words[word_id]

    def _unpacked(self, bag: list[Any], position: int) -> list[str]:
        if len(bag) > MAX_BAG_WORDS:
            raise ValueError(
                f"document {position} has {len(bag):,} distinct words, and the limit for a bag is "
                f"{MAX_BAG_WORDS:,}; cut it into shorter documents, or pass lists of tokens"
            )
        tokens: list[str] = []
        for item in bag:
            if not is_pair(item):
                raise TypeError(
                    f"document {position} has {reprlib.repr(item)} where an (id, count) pair "
                    "belongs; write the whole corpus as doc2bow bags"
                )
            word_id, count = item
            if not (count >= 0 and float(count).is_integer()):
                raise ValueError(
                    f"document {position} has the weight {count}, which is not a count; pass the "
                    "bags from doc2bow, not TF-IDF or other weights"
                )
            if len(tokens) + count > MAX_BAG_TOKENS:
                raise ValueError(
                    f"document {position} counts more than {MAX_BAG_TOKENS:,} tokens, the limit "
                    "for a bag; cut it into shorter documents"
                )
            tokens += [self._word(word_id, position)] * int(count)
        return tokens


def _is_id(item: Any) -> bool:
    return type(item) is int or isinstance(item, Integral) and not isinstance(item, bool)
