"""A test set in a new language, word by word."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass

from gensim_pu._utils.files import FilePath
from gensim_pu._utils.messages import warn
from gensim_pu.evaluation.lines import read_text, split_lines
from gensim_pu.evaluation.reading import as_test_sets
from gensim_pu.evaluation.testsets import Categories, TestSet
from gensim_pu.text.delimited import WORD_HEADINGS, column_kinds
from gensim_pu.text.tokenizer import lower_case

Translator = Callable[[str], str | None]


@dataclass(frozen=True, repr=False)
class Translation:
    """The translated `test_set`, and how many items were dropped for each reason."""

    test_set: TestSet
    n_untranslated: int
    n_several_words: int
    n_repeated: int

    def save(self, path: FilePath) -> None:
        """Write the translated test set."""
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
    """Translate each word, keeping scores, sections and topics.

    `translations` is a bilingual word list (a file of two columns, or a dictionary; the first
    entry for a word counts), or a function from a word to its translation or None, which is
    called once for each distinct word.
    """
    (source,) = as_test_sets([test_set], encoding)
    translate = _translator(translations, encoding)
    new = {word: _checked(word, translate(word)) for word in source.words}
    kept = []
    listed: set[str] = set()
    dropped: Counter[str] = Counter()
    for item in source.items:
        old = item[source._words]
        words = [new[word] for word in old]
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
    return Translation(
        type(source)(kept, source.name),
        dropped["untranslated"],
        dropped["several"],
        dropped["repeated"],
    )


def _translator(
    translations: FilePath | Mapping[str, str] | Translator, encoding: str | None
) -> Translator:
    if callable(translations):
        return translations
    if isinstance(translations, Mapping):
        entries = list(translations.items())
    elif isinstance(translations, str | os.PathLike):
        entries = _read_word_list(translations, encoding)
    else:
        raise TypeError(
            "translations must be a path, a dictionary or a function, "
            f"not {type(translations).__name__}"
        )
    first = {lower_case(word): translation for word, translation in reversed(entries)}
    return lambda word: first.get(lower_case(word))


def _read_word_list(path: FilePath, encoding: str | None) -> list[tuple[str, str]]:
    rows = [row for row in split_lines(path, read_text(path, encoding)) if row.cells]
    numeric, textual = column_kinds(rows[1:])
    start = int(0 in numeric and len(textual) > 1)  # Row numbers come first.
    entries: list[tuple[str, str]] = []
    for row in rows:
        word, *rest = row.cells[start:] or [""]
        if entries and row.delimiter not in row.text:
            raise ValueError(f"{row} is not a word and its translation, separated as in other rows")
        if rest and not entries and word.lower() in {*WORD_HEADINGS, "source", "english"}:
            warn(f"{row} is taken for a header: if it is an entry, move it further down")
        elif word and rest:
            # Split at spaces, the rest is one translation; in columns, the rest are others.
            entries.append((word, " ".join(rest) if row.delimiter == " " else rest[0]))
    return entries


def _checked(word: str, translation: object) -> str:
    if translation is not None and not isinstance(translation, str):
        raise TypeError(f"the translation of {word!r} must be a str or None, not {translation!r}")
    return (translation or "").strip()
