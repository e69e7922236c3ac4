"""The kinds of test set, as plain data."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, zip_longest
from typing import Any, ClassVar

from gensim_pu._utils.files import FilePath
from gensim_pu._utils.flat_csv import tsv_line
from gensim_pu._utils.writing import writing
from gensim_pu.evaluation.testset_rows import parse_items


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
            has_words = all(isinstance(value, str) for kind, value in fields if kind is str)
            has_score = all(math.isfinite(value) for kind, value in fields if kind is float)
            if has_words and has_score and not isinstance(item, str):
                return tuple(kind(value) for kind, value in fields)
        except (TypeError, ValueError):
            pass
        raise self._not_an_item(item)

    def _not_an_item(self, item: Any) -> ValueError:
        return ValueError(f"{self.name}: each item must be {self._shape}, not {item!r:.200}")

    def __len__(self) -> int:
        return len(self.items)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name!r}: {len(self):,} items>"

    @property
    def _size(self) -> int:
        """The number of the things that results count."""
        return len(self.items)

    @property
    def words(self) -> list[str]:
        """The distinct words of the items, in order of first use."""
        return list(dict.fromkeys(word for item in self.items for word in item[self._words]))

    def save(self, path: FilePath) -> None:
        """Write the test set as UTF-8 text that ``read_test_set`` reads back.

        Parameters
        ----------
        path : str or path-like
            The file to write. An existing file is replaced.

        Raises
        ------
        ValueError
            If an item would not be read back as it is, such as a word with a line break.

        Examples
        --------
        >>> from gensim_pu.evaluation import WordPairs, read_test_set
        >>> WordPairs([("tiger", "cat", 7.35), ("book", "paper", 7.46)]).save("pairs.tsv")
        >>> read_test_set("pairs.tsv")
        <WordPairs 'pairs': 2 items>
        """
        text = "".join(self._lines())
        _, items = parse_items(path, re.sub("[\0\r]", "\n", text))
        for item, read in zip_longest(self.items, items):
            if item != read:
                raise ValueError(f"cannot save {item!r}: it would not be read back as it is")
        with writing(path) as file:
            file.write(text.encode())

    def _lines(self) -> Iterator[str]:
        raise NotImplementedError


class WordPairs(_Items):
    """A test set of word pairs, with how alike people found each.

    Parameters
    ----------
    items : sequence of (str, str, float)
        Two words and their score, on any scale. A higher score means more alike.
    name : str, default "test set"
        The name under which results are listed.

    Attributes
    ----------
    items : tuple of tuple
        The items, whose number ``len`` gives.
    name : str
        The test set's name.
    task : str
        Always "similarity".

    Examples
    --------
    >>> from gensim_pu.evaluation import WordPairs
    >>> pairs = WordPairs([("tiger", "cat", 7.35), ("tiger", "car", 1.2)], "animals")
    >>> len(pairs), pairs.words
    (2, ['tiger', 'cat', 'car'])
    """

    task = "similarity"
    _types = (str, str, float)
    _shape = "(word, word, score)"
    _words = slice(0, 2)

    def _lines(self) -> Iterator[str]:
        if re.search(r"[\d:]", "".join(self.words)):  # These could pass for scores or topics.
            yield "word1\tword2\tscore\n"
        yield from map(tsv_line, self.items)


class Analogies(_Items):
    """A test set of analogies: a is to b as c is to d.

    Parameters
    ----------
    items : sequence of tuple of str
        Each is ``(a, b, c, d, section)``, or ``(a, b, c, d)``, which gets the section "".
    name : str, default "test set"
        The name under which results are listed.

    Attributes
    ----------
    items : tuple of tuple
        The items, whose number ``len`` gives.
    name : str
        The test set's name.
    task : str
        Always "analogies".

    Examples
    --------
    >>> from gensim_pu.evaluation import Analogies
    >>> Analogies([("boy", "girl", "king", "queen")]).items
    (('boy', 'girl', 'king', 'queen', ''),)
    """

    task = "analogies"
    _types = (str, str, str, str, str)
    _shape = "(a, b, c, d) or (a, b, c, d, section)"
    _words = slice(0, 4)

    def _checked(self, item: Any) -> tuple[Any, ...]:
        if isinstance(item, list | tuple) and len(item) == 4:
            item = (*item, "")
        return super()._checked(item)

    def _lines(self) -> Iterator[str]:
        for section, questions in groupby(self.items, lambda item: item[4]):
            yield f": {section}\n"
            yield from (tsv_line(question[:4]) for question in questions)


class Categories(_Items):
    """A test set that lists words by topic.

    It needs no ratings, so a speaker of any language can write one. Ten topics of twenty common
    words are a good size.

    Parameters
    ----------
    items : sequence of (str, str)
        A topic and one of its words.
    name : str, default "test set"
        The name under which results are listed.

    Attributes
    ----------
    items : tuple of tuple
        The items, whose number ``len`` gives.
    name : str
        The test set's name.
    task : str
        Always "categories".

    Examples
    --------
    >>> from gensim_pu.evaluation import Categories
    >>> Categories([("pets", "cat"), ("pets", "dog"), ("colours", "red")]).words
    ['cat', 'dog', 'red']
    """

    task = "categories"
    _types = (str, str)
    _shape = "(topic, word)"
    _words = slice(1, 2)

    def _lines(self) -> Iterator[str]:
        return map(tsv_line, [("topic", "word"), *self.items])


class Relatives(_Items):
    """A test set that gives each word its relatives, such as its synonyms.

    A thesaurus or a wordnet is a good source. Relatives hold in one direction, so list a pair under
    both of its words to ask about both.

    Parameters
    ----------
    items : sequence of tuple of str
        Each is a word, followed by its relatives. A word that stands alone is only a rival.
    name : str, default "test set"
        The name under which results are listed.

    Attributes
    ----------
    items : tuple of tuple
        The items, whose number ``len`` gives.
    name : str
        The test set's name.
    task : str
        Always "relatives".

    Examples
    --------
    >>> from gensim_pu.evaluation import Relatives
    >>> Relatives([("big", "large", "huge"), ("fast", "quick")]).words
    ['big', 'large', 'huge', 'fast', 'quick']
    """

    task = "relatives"
    _shape = "(word, relative, relative, ...)"
    _words = slice(None)

    def _checked(self, item: Any) -> tuple[Any, ...]:
        if not _are_strings(item):
            raise self._not_an_item(item)
        return tuple(map(str, item))

    def _lines(self) -> Iterator[str]:
        yield f"# task: {self.task}\n"
        yield from map(tsv_line, self.items)


@dataclass(frozen=True, repr=False)
class TaggedSentences(_Items):
    """A test set of sentences in which each word has a tag, such as its part of speech.

    Parameters
    ----------
    items : sequence of sequence of (str, str)
        The sentences, each as pairs of a word and its tag.
    name : str, default "test set"
        The name under which results are listed.
    training : sequence of sequence of (str, str), optional
        Other sentences for a tagger to learn from, which ``save`` does not write. By default, it
        learns from some of ``items``, and is scored on the others.

    Attributes
    ----------
    items : tuple of tuple
        The sentences, whose number ``len`` gives.
    name : str
        The test set's name.
    training : tuple of tuple
        The sentences to learn from, if there are any.
    task : str
        Always "tagging".

    Examples
    --------
    >>> from gensim_pu.evaluation import TaggedSentences
    >>> TaggedSentences([[("cats", "NOUN"), ("sleep", "VERB")], [("run", "VERB")]]).words
    ['cats', 'sleep', 'run']
    """

    training: Sequence[tuple[Any, ...]] = ()

    task = "tagging"
    _shape = "[(word, tag), (word, tag), ...]"

    def __post_init__(self) -> None:
        super().__post_init__()
        object.__setattr__(self, "training", tuple(map(self._checked, self.training)))

    def _checked(self, item: Any) -> tuple[Any, ...]:
        is_sentence = isinstance(item, list | tuple) and item
        if not is_sentence or not all(_are_strings(pair) and len(pair) == 2 for pair in item):
            raise self._not_an_item(item)
        return tuple((str(word), str(tag)) for word, tag in item)

    @property
    def _size(self) -> int:
        return sum(map(len, self.items))

    @property
    def words(self) -> list[str]:
        """The distinct words of the sentences, in order of first use."""
        return list(dict.fromkeys(word for sentence in self.items for word, _ in sentence))

    def _lines(self) -> Iterator[str]:
        yield f"# task: {self.task}\n"
        for sentence in self.items:
            yield from map(tsv_line, sentence)
            yield "\n"


def _are_strings(item: Any) -> bool:
    return isinstance(item, list | tuple) and bool(item) and all(isinstance(x, str) for x in item)


TestSet = WordPairs | Analogies | Categories | Relatives | TaggedSentences
