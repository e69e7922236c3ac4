"""A lexicon's entries from a word list, and the table that a lexicon is saved as."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from unicodedata import normalize

from gensim_pu._utils.files import is_path
from gensim_pu._utils.flat_csv import tsv_line
from gensim_pu._utils.messages import argument, warn
from gensim_pu.documents.bilingual import gloss_rank, read_bilingual, translation_in
from gensim_pu.documents.delimited import Columns, Row, Table, columns_argument
from gensim_pu.documents.formats.frame import is_frame
from gensim_pu.documents.formats.options import ReadOptions
from gensim_pu.documents.word_lists import has_word_classes
from gensim_pu.prior.translated import VOUCHED
from gensim_pu.text import Tokenizer
from gensim_pu.text.processor import is_missing

#: Each word's translations, with their counts.
Counts = dict[str, dict[str, float]]
#: A word, its translation, and a count unless the row was typed.
_Entry = tuple[str, str, float | None]

_COUNT = re.compile(r"\d{1,12}(\.\d+|,\d{1,2})?([eE][-+]?0?\d)?")
_BRACKETS = re.compile(r"\([^()]*\)|\[[^][]*\]")
_BETWEEN_SENSES = re.compile(r"[;،؛、，；]|(?<!\d)[,/]|[,/](?!\d)|(?<!\S)\d[.)] ")
_NO_GLOSS = " ?-–—"
_LOST_LETTER = re.compile(r"\?[\w?]")


def read_entries(
    source: Any, language: str | None, options: ReadOptions, columns: Columns | None
) -> Counts:
    """Rows with a count stay as they are. The others were typed, and outrank them."""
    tokenizer = Tokenizer(language, segment=False)
    counts: Counts = {}
    typed: dict[str, dict[str, None]] = {}
    for word, gloss, count in _entries(source, options, columns):
        if count is None and gloss.strip(_NO_GLOSS):
            for form in _senses(word):
                if form not in counts:
                    form = "_".join(tokenizer.spell(form).split()) or form
                typed.setdefault(form, {}).update(dict.fromkeys(_senses(gloss)))
        elif count:
            row = counts.setdefault(normalize("NFC", word), {})
            row[gloss] = row.get(gloss, 0) + count
    for word, glosses in typed.items():
        row = counts.setdefault(word, {})
        row.update(dict.fromkeys(glosses, VOUCHED + sum(row.values())))
    if not counts:
        raise ValueError("the word list has no entries: give a word and its gloss in each row")
    n_lost = len(list(filter(_LOST_LETTER.search, counts)))
    if is_path(source) and 50 * n_lost > len(counts):
        warn(
            f"{source} seems to have lost letters, since {n_lost:,} word(s) have '?' in them: save "
            "it from the spreadsheet again, as xlsx or as CSV in UTF-8"
        )
    return counts


def as_table(counts: Counts) -> str:
    lines = ["word\ttranslation\tcount\n"]
    for word, translations in counts.items():
        for translation, count in translations.items():
            texts = [" ".join(text.split()) for text in (word, translation)]
            lines.append(tsv_line([*texts, f"{count:.2f}"]))
    return "".join(lines)


def _senses(cell: str) -> list[str]:
    """The parts of a cell such as "to run (fast); flee", without the remarks in brackets."""
    parts = _BETWEEN_SENSES.split(_BRACKETS.sub(" ", cell))
    return [" ".join(part.split()) for part in parts if part.strip()] or [cell]


def _entries(source: Any, options: ReadOptions, columns: Columns | None) -> Iterator[_Entry]:
    if is_path(source) or is_frame(source):
        return _from_table(source, options, columns)
    for name, value in {**vars(options), "columns": columns}.items():
        if value is not None:
            raise TypeError(f"{argument(name)} is for a file; this word list is already text")
    if not isinstance(source, Iterable) or isinstance(source, bytes):
        raise TypeError(
            "a word list is a file, a data frame, a mapping, or pairs of a word and its gloss; "
            f"got {source!r:.60}"
        )
    if hasattr(source, "items"):
        return _from_pairs(source.items())
    return _from_pairs(source)


def _from_pairs(pairs: Iterable[Any]) -> Iterator[_Entry]:
    for pair in pairs:
        word = glosses = None
        cells = _listed(pair)
        if len(cells) == 2:
            word, glosses = cells
        listed = [gloss for gloss in _listed(glosses) if not is_missing(gloss)]
        if not all(isinstance(text, str) for text in (word, *listed)) or not str(word).strip():
            raise TypeError(
                f"an entry is a word with one gloss or a list of them, as str; got {pair!r:.60}"
            )
        yield from ((str(word).strip(), gloss.strip(), None) for gloss in listed if gloss.strip())


def _listed(value: Any) -> list[Any]:
    if isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable):
        return [value]
    if isinstance(value, set | frozenset):
        return sorted(value, key=str)
    return list(value)


def _from_table(source: Any, options: ReadOptions, columns: Columns | None) -> Iterator[_Entry]:
    is_pair = isinstance(columns, list | tuple) and len(columns) == 2
    if columns is not None and not (is_pair and all(isinstance(c, str | int) for c in columns)):
        raise ValueError(
            "name the word's column and the translation's, by their headings or by numbers from "
            f"1, as in {columns_argument(1, 3)}; got {columns!r:.60}"
        )
    table, word_place, place = read_bilingual(source, options, columns)
    counts = []
    if table.named:
        counts = table.first.places([["count"]])
    elif columns is None:
        _check_layout(table, word_place, place, options)
    for row in table.rows:
        word, translation = row.cell(word_place), translation_in(row, place, table)
        if translation and not word:
            raise ValueError(f"{row} has a translation but no word: write the word in each row")
        if translation and counts:
            yield word, translation, _count(row, row.cell(counts[0]))
        elif translation:
            yield word, translation, None


def _check_layout(table: Table, word: int, translation: int, options: ReadOptions) -> None:
    """Columns without names must leave no doubt that they are a word and then its translation."""
    first = table.first
    advice = (
        "write a header that names the columns 'word' and 'translation', or give their numbers, "
        f"as in {columns_argument(word + 1, max(table.width, word + 2))}"
    )
    if translation in table.numeric:
        raise ValueError(f"{first} has a number for its translation, as most rows do: {advice}")
    left, right = first.cell(word), first.cell(translation)
    if gloss_rank(left) >= max(gloss_rank(right), 1):
        raise ValueError(
            f"{first} seems to put the translations first: name your own language's column and "
            f"then theirs, as in {columns_argument(right, left)}"
        )
    if translation > word + 1 and has_word_classes(table.rows, word, word + 1):
        raise ValueError(
            f"{first} seems to have a part of speech before the word: name the word's column, as "
            f"in {columns_argument(first.cell(word + 1), right)}"
        )
    if gloss_rank(right) or options.delimiter == " ":
        return
    if first.delimiter == " ":
        advice = f"put a tab after each word, or give {argument('delimiter', ' ')}"
    for row in table.rows:
        if any(row.cells[word + 2 :]):
            raise ValueError(f"{row} has more than two cells: {advice}")


def _count(row: Row, cell: str) -> float | None:
    if cell in ("", "NA", "NaN", "nan"):
        return None
    if not _COUNT.fullmatch(cell):
        raise ValueError(
            f"{row} has the count {cell!r:.20}: write a number such as 1234.5, or leave it empty"
        )
    return float(cell.replace(",", "."))
