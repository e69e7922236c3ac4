"""The keys that pair two readers' documents, which in a Bible are its verses."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, groupby

from gensim_pu._utils.messages import first_few, warn
from gensim_pu.documents import Document, TextReader
from gensim_pu.documents.column_types import spelling
from gensim_pu.documents.formats._bible import LEVELS
from gensim_pu.documents.metadata import no_such_key, value_of

_VERSE = re.compile(r"^(.+)[ .](\d+)[ .:](\d\S*)\Z")
_REFERENCE = re.compile(r"\d? ?[^\W\d]+[ .]\d+[.:]\d\S*")
_RANGE = re.compile(r"(.+) (\d+):(\d{1,3})[a-z]?(?:[-–](\d{1,3})[a-z]?)?")
# Two Bibles number a few verses differently.
_LEAST_SHARED_VERSES = 0.9


def keyed_documents(
    reader: TextReader, names: list[str]
) -> Iterator[tuple[str, Iterable[Document]]]:
    """Neighbours with one key, such as the lines of a verse, come together. No key gives ""."""
    # A verse's number means nothing without its chapter and book.
    lowered = [name.lower() for name in names]
    depth = max((at for at, level in enumerate(LEVELS) if level in lowered), default=0)
    above = [level for level in LEVELS[:depth] if level not in lowered]
    missing, known = set(names), {}

    def key_of(document: Document) -> str:
        values = {name: spelling(value_of(document, name)) for name in (*above, *names)}
        if lowered == ["verse"] and not any(values.values()):  # Its column may have any name.
            cells = map(str, document.metadata.values())
            values[names[0]] = next(filter(_REFERENCE.fullmatch, cells), "")
        if missing:
            known.update(dict.fromkeys(document.metadata))
            missing.difference_update(name for name in names if values[name])
        if not all(map(values.get, names)):
            return ""
        key = " ".join(filter(None, values.values()))
        if "verse" in lowered:
            return _VERSE.sub(r"\1 \2:\3", key)
        return key

    yield from groupby(reader.documents(), key_of)
    if missing:
        raise ValueError(f"in {reader}, {no_such_key(min(missing), known)}")


def with_books_of(ours: list[str], theirs: list[str]) -> list[str]:
    """Their keys, with our name for each book that has another name but the same verses."""
    own, other = _verses_by_book(ours), _verses_by_book(theirs)
    free, renamed = [book for book in own if book not in other], {}
    for book in (book for book in other if book not in own):
        verses = other[book]
        shares = {name: len(verses & own[name]) / len(verses | own[name]) for name in free}
        best = max(free, key=shares.__getitem__, default="")
        if shares.get(best, 0) >= _LEAST_SHARED_VERSES:
            renamed[book] = best
            free.remove(best)
    if not renamed:
        return theirs
    pairs = first_few([f"{name} = {book}" for book, name in renamed.items()], 10)
    warn(f"books with other names but the same chapters and verses are paired: {pairs}")
    parts = (key.rpartition(" ") for key in theirs)
    return [renamed.get(book, book) + space + verse for book, space, verse in parts]


def _verses_by_book(keys: list[str]) -> dict[str, set[tuple[str, int]]]:
    verses: dict[str, set[tuple[str, int]]] = defaultdict(set)
    for book, chapter, numbers in filter(None, map(_verses_of, keys)):
        verses[book].update((chapter, number) for number in numbers)
    return verses


def with_merged_verses(*sides: list[str]) -> list[list[str]]:
    """Verses that either side has merged, as in "MRK 7:15-16", all get the key of the first."""
    ranges = filter(None, map(_verses_of, chain(*sides)))
    merged = {(book, chapter, at) for book, chapter, numbers in ranges for at in numbers[1:]}

    def first(key: str) -> str:
        verses = _verses_of(key)
        if verses is None:
            return key
        book, chapter, numbers = verses
        number = numbers.start
        while (book, chapter, number) in merged:
            number -= 1
        return f"{book} {chapter}:{number}"

    return [list(map(first, keys)) for keys in sides]


def _verses_of(key: str) -> tuple[str, str, range] | None:
    found = _RANGE.fullmatch(key)
    if found is None:
        return None
    return found[1], found[2], range(int(found[3]), int(found[4] or found[3]) + 1)
