"""A test set in a new language, word by word."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from gensim_pu._utils.files import FilePath, is_path
from gensim_pu.documents.bilingual import read_bilingual, translation_in
from gensim_pu.documents.formats.options import ReadOptions
from gensim_pu.documents.word_lists import has_word_classes
from gensim_pu.evaluation.testset_files import as_test_set
from gensim_pu.evaluation.testsets import Categories, Relatives, TaggedSentences, TestSet
from gensim_pu.text.spelling import lower_case

Translator = Callable[[str], str | None]


@dataclass(frozen=True, repr=False)
class Translation:
    """A translated test set, and how many items were dropped for each reason.

    Attributes
    ----------
    test_set : WordPairs, Analogies or Categories
        The items that were kept, under the original's name.
    n_untranslated : int
        Items with a word that has no translation.
    n_several_words : int
        Items with a word that became several words.
    n_repeated : int
        Items in which two words became the same one or, in a list by topic, whose word was already
        listed.

    Examples
    --------
    >>> from gensim_pu.evaluation import WordPairs, translate_test_set
    >>> pairs = WordPairs([("tiger", "cat", 7.35), ("book", "paper", 7.46)])
    >>> dutch = translate_test_set(pairs, {"tiger": "tijger", "cat": "kat"})
    >>> len(dutch.test_set), dutch.n_untranslated
    (1, 1)
    """

    test_set: TestSet
    n_untranslated: int
    n_several_words: int
    n_repeated: int

    def save(self, path: FilePath) -> None:
        """Write the translated test set as UTF-8 text.

        Parameters
        ----------
        path : str or path-like
            The file to write. An existing file is replaced.

        Examples
        --------
        >>> from pathlib import Path
        >>> from gensim_pu.evaluation import WordPairs, translate_test_set
        >>> pairs = WordPairs([("tiger", "cat", 7.35), ("book", "paper", 7.46)])
        >>> dutch = translate_test_set(pairs, {"tiger": "tijger", "cat": "kat"})
        >>> dutch.save("pairs-nl.tsv")
        >>> Path("pairs-nl.tsv").read_text(encoding="utf-8").split()
        ['tijger', 'kat', '7.35']
        """
        self.test_set.save(path)

    def __repr__(self) -> str:
        return (
            f"{self.test_set.name}: kept {len(self.test_set):,} items; dropped "
            f"{self.n_untranslated:,} with no translation, {self.n_several_words:,} that became "
            f"several words and {self.n_repeated:,} that became one word twice"
        )


def translate_test_set(
    test_set: FilePath | TestSet,
    translations: FilePath | Mapping[str, str] | Translator,
    *,
    encoding: str | None = None,
) -> Translation:
    """Translate a test set word by word, keeping its scores, sections and topics.

    An item is dropped if a word has no translation, becomes several words, or becomes the same as
    another. A translation may have other senses than the word that people rated, so use the result
    to compare models, not languages.

    Parameters
    ----------
    test_set : str, path-like, WordPairs, Analogies or Categories
        The test set, or its file.
    translations : str, path-like, dict or callable
        A bilingual word list, as a dictionary or a file of two columns with the test set's language
        first. Case is ignored, and the first entry for a word counts. Or a function from a word to
        its translation or None, which is called once for each distinct word.
    encoding : str, optional
        The encoding of both files. The default is UTF-8.

    Returns
    -------
    Translation
        The new test set, and the numbers of items that were dropped.

    Raises
    ------
    ValueError
        If no item is left.

    Examples
    --------
    >>> from gensim_pu.evaluation import WordPairs, translate_test_set
    >>> pairs = WordPairs([("tiger", "cat", 7.35), ("book", "paper", 7.46)])
    >>> dutch = translate_test_set(pairs, {"tiger": "tijger", "cat": "kat"})
    >>> dutch.test_set.items
    (('tijger', 'kat', 7.35),)
    """
    source = as_test_set(test_set, encoding)
    if isinstance(source, Relatives | TaggedSentences):
        raise TypeError(f"{source.name} is a test of {source.task}, which cannot be translated")
    translate = _translator(translations, encoding)
    new = {word: _checked(word, translate(word)) for word in source.words}
    kept = []
    listed: set[str] = set()
    dropped: Counter[str] = Counter()
    for item in source.items:
        words = [new[word] for word in item[source._words]]
        keys = set(map(lower_case, words))
        if not all(words):
            dropped["untranslated"] += 1
        elif any(len(word.split()) > 1 for word in words):
            dropped["several"] += 1
        elif len(keys) < len(words) or keys & listed:
            dropped["repeated"] += 1
        else:
            fields = list(item)
            fields[source._words] = words
            kept.append(tuple(fields))
            if isinstance(source, Categories):
                listed |= keys
    if not kept:
        raise ValueError(
            f"no item of {source.name} is left: {sum(map(bool, new.values())):,} of its "
            f"{len(new):,} words have a translation. The test set's language must come first"
        )
    counts = dropped["untranslated"], dropped["several"], dropped["repeated"]
    return Translation(type(source)(kept, source.name), *counts)


def _translator(translations: Any, encoding: str | None) -> Translator:
    if callable(translations):
        return translations
    if isinstance(translations, Mapping):
        entries = list(translations.items())
    elif is_path(translations):
        table, word, place = read_bilingual(translations, ReadOptions(encoding=encoding))
        if not table.named and table.width > 2 and has_word_classes(table.rows, place, word):
            raise ValueError(
                f"{table.first} and the rest seem to have a part of speech after the word: write a "
                "header that names the columns 'word' and 'translation'"
            )
        entries = [(row.cell(word), translation_in(row, place, table)) for row in table.rows]
    else:
        raise TypeError("translations must be a path, a dictionary or a function")
    first = {lower_case(old): new for old, new in reversed(entries) if new != ""}
    return lambda word: first.get(lower_case(word))


def _checked(word: str, translation: object) -> str:
    if translation is not None and not isinstance(translation, str):
        raise TypeError(f"the translation of {word!r} must be a str or None, not {translation!r}")
    return (translation or "").strip()
