"""The three kinds of test set, as plain data."""

from __future__ import annotations

import csv
import math
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import smart_open

FilePath = str | os.PathLike[str]


@dataclass(frozen=True, repr=False)
class _Items:
    items: Sequence[tuple[Any, ...]]
    name: str = "test set"

    task: ClassVar[str]
    _types: ClassVar[tuple[type, ...]]
    _shape: ClassVar[str]
    _words: ClassVar[slice]

    def __post_init__(self) -> None:
        object.__setattr__(self, "items", tuple(map(self._checked, self.items)))
        if not self.items:
            raise ValueError(f"{self.name} is empty: it needs items like {self._shape}")

    def _checked(self, item: Any) -> tuple[Any, ...]:
        try:
            fields = list(zip(self._types, item, strict=True))
            if not isinstance(item, str) and all(
                isinstance(value, str) if kind is str else math.isfinite(value)
                for kind, value in fields
            ):
                return tuple(kind(value) for kind, value in fields)
        except (TypeError, ValueError):
            pass
        raise ValueError(f"{self.name}: each item must be {self._shape}, not {item!r}")

    def __len__(self) -> int:
        return len(self.items)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}: {len(self):,} items>"

    @property
    def words(self) -> list[str]:
        """The distinct words, in order of first use."""
        return list(dict.fromkeys(word for item in self.items for word in item[self._words]))

    def save(self, path: FilePath) -> None:
        """Write UTF-8 text that `read_test_set` reads back."""
        with smart_open.open(os.fspath(path), "w", encoding="utf-8", newline="") as file:
            for row in self._rows():
                quoting: Any = csv.QUOTE_ALL if row[0].startswith("#") else csv.QUOTE_MINIMAL
                csv.writer(file, delimiter="\t", lineterminator="\n", quoting=quoting).writerow(row)

    def _rows(self) -> Iterator[tuple[Any, ...]]:
        return iter(self.items)


class WordPairs(_Items):
    """Items `(word, word, score)`: how alike people found two words, on any scale."""

    task = "similarity"
    _types = (str, str, float)
    _shape = "(word, word, score)"
    _words = slice(0, 2)


class Analogies(_Items):
    """Items `(a, b, c, d, section)`: a is to b as c is to d. The section may be left out."""

    task = "analogies"
    _types = (str, str, str, str, str)
    _shape = "(a, b, c, d) or (a, b, c, d, section)"
    _words = slice(0, 4)

    def _checked(self, item: Any) -> tuple[Any, ...]:
        lacks_section = isinstance(item, list | tuple) and len(item) == 4
        return super()._checked((*item, "") if lacks_section else item)

    def _rows(self) -> Iterator[tuple[Any, ...]]:
        current = ""
        for *question, section in self.items:
            if section != current:
                current = section
                yield (f": {section}",)
            yield tuple(question)


class Categories(_Items):
    """Items `(topic, word)`: a word list by topic."""

    task = "categories"
    _types = (str, str)
    _shape = "(topic, word)"
    _words = slice(1, 2)

    def _rows(self) -> Iterator[tuple[Any, ...]]:
        yield ("topic", "word")
        yield from self.items


TestSet = WordPairs | Analogies | Categories
