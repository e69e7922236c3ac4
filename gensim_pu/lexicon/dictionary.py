"""A lexicon's entries from a word list, and the table that a lexicon is saved as."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any
from unicodedata import normalize

from gensim_pu._utils.files import is_path
from gensim_pu._utils.messages import argument, first_few, warn
from gensim_pu.documents.bilingual import BilingualList, read_bilingual
from gensim_pu.documents.delimited import Row, column_kinds, spreadsheet_text
from gensim_pu.documents.formats import CSV, SPREADSHEET, TEXT, format_of
from gensim_pu.documents.formats.frame import is_frame
from gensim_pu.prior.translated import VOUCHED
from gensim_pu.text import Tokenizer
from gensim_pu.text.processor import is_missing

#: Each word's translations, with their counts.
Counts = dict[str, dict[str, float]]

_EXPORT = "export it as TSV, CSV or xlsx, with the columns 'word' and 'translation'"
_COUNT = re.compile(r"\d{1,12}(\.\d+|,\d{1,2})?([eE][-+]?0?\d)?")
_BRACKETS = re.compile(r"\([^()]*\)|\[[^][]*\]")
_BETWEEN_SENSES = re.compile(r"[;،؛、，；]|(?<!\d)[,/]|[,/](?!\d)|(?<!\S)\d[.)] ")
_NO_GLOSS = " ?-–—"
_LOST_LETTER = re.compile(r"\?[\w?]")


def read_entries(source: Any, language: str | None, encoding: str | None) -> Counts:
    """Rows with a count stay as they are. The others were typed, and outrank them."""
    tokenizer = Tokenizer(language, segment=False)
    counts: Counts = {}
    typed: dict[str, dict[str, None]] = {}
    for word, gloss, count in _entries(source, encoding):
        if count is None and gloss.strip(_NO_GLOSS):
            for form in _senses(word):
                key = form if form in counts else "_".join(tokenizer.split_word(form)) or form
                typed.setdefault(key, {}).update(dict.fromkeys(_senses(gloss)))
        elif count:
            row = counts.setdefault(normalize("NFC", word), {})
            row[gloss] = row.get(gloss, 0) + count
    for word, glosses in typed.items():
        row = counts.setdefault(word, {})
        row.update(dict.fromkeys(glosses, VOUCHED + sum(row.values())))
    if not counts:
        name = source if is_path(source) else "the word list"
        raise ValueError(f"{name} has no entries: give a word and its translation in each row")
    if is_path(source) and 50 * len(lost := [*filter(_LOST_LETTER.search, counts)]) > len(counts):
        warn(
            f"{source} seems to have lost letters, as in {first_few(lost, 3)}: save it from the "
            "spreadsheet again, as xlsx or as CSV in UTF-8"
        )
    return counts


def as_table(counts: Counts) -> str:
    rows = (
        f"{_cell(word)}\t{_cell(translation)}\t{count:.2f}\n"
        for word, translations in counts.items()
        for translation, count in translations.items()
    )
    return "word\ttranslation\tcount\n" + "".join(rows)


def _cell(text: str) -> str:
    text = spreadsheet_text(" ".join(text.split()))
    is_misread = '"' in text or text.startswith(("#", "```"))  # Those would start a comment.
    return '"' + text.replace('"', '""') + '"' if is_misread else text


def _senses(cell: str) -> list[str]:
    """The parts of a cell such as "to run (fast); flee", without the remarks in brackets."""
    parts = _BETWEEN_SENSES.split(_BRACKETS.sub(" ", cell))
    return [" ".join(part.split()) for part in parts if part.strip()] or [cell]


def _entries(source: Any, encoding: str | None) -> Iterator[tuple[str, str, float | None]]:
    if is_path(source) or is_frame(source):
        return _from_table(source, encoding)
    if encoding is not None:
        raise TypeError(f"{argument('encoding')} is for a file; this word list is already text")
    if not isinstance(source, Iterable) or isinstance(source, bytes):
        raise TypeError(
            "a word list is a file, a data frame, a mapping, or pairs of a word and its gloss; "
            f"got {source!r:.60}"
        )
    return _from_pairs(source.items() if hasattr(source, "items") else source)


def _from_pairs(pairs: Iterable[Any]) -> Iterator[tuple[str, str, None]]:
    for pair in pairs:
        word, glosses = cells if len(cells := _listed(pair)) == 2 else (None, None)
        listed = [gloss for gloss in _listed(glosses) if not is_missing(gloss)]
        if not all(isinstance(text, str) for text in (word, *listed)) or not str(word).strip():
            raise TypeError(
                f"an entry is a word with one gloss or a list of them, as str; got {pair!r:.60}"
            )
        yield from ((str(word).strip(), gloss.strip(), None) for gloss in listed if gloss.strip())


def _listed(value: Any) -> list[Any]:
    if isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable):
        return [value]
    return sorted(value, key=str) if isinstance(value, set | frozenset) else list(value)


def _from_table(source: Any, encoding: str | None) -> Iterator[tuple[str, str, float | None]]:
    if is_path(source) and format_of(str(source)) not in (TEXT, CSV, SPREADSHEET):
        raise ValueError(f"{source} is not read as a word list: {_EXPORT}")
    table = read_bilingual(source, encoding)
    if not table.is_named:
        _check_layout(table, is_path(source))
    for row, word, translation, count in table.entries():
        if translation and not word:
            raise ValueError(f"{row} has a translation but no word: write the word in each row")
        if translation:
            yield word, translation, _count(row, count) if count else None


def _check_layout(table: BilingualList, is_file: bool) -> None:
    """Without a header that names them, the columns were guessed."""
    if table.rows and table.rows[0].text.startswith("\\"):
        raise ValueError(f"{table.rows[0]} starts with a marker, as in Toolbox: {_EXPORT}")
    if table.translation in column_kinds(table.rows)[0]:
        raise ValueError(
            f"{table.rows[0]} has a number for its translation, as most rows do: put the "
            "translations in the column after the words"
        )
    advice = "write a header that names the columns 'word' and 'translation'"
    if table.header and is_file:
        warn(f"{table.header} is taken for a header: to be sure, {advice}")
    wide = next((row for row in table.rows if row.cells[table.word + 2 :]), None)
    if wide and wide.delimiter == " ":
        warn(
            f"{wide} is split at its first space, into a word and its translation: to be sure, "
            "put a tab between them in each row"
        )
    elif wide:
        warn(
            f"{wide} has more than two cells, and only column {table.translation + 1} is read as "
            f"the translation: to choose another, {advice}"
        )


def _count(row: Row, cell: str) -> float | None:
    if cell in ("NA", "NaN", "nan"):
        return None
    if not _COUNT.fullmatch(cell):
        raise ValueError(
            f"{row} has the count {cell!r:.20}: write a number such as 1234.5, or leave it empty"
        )
    return float(cell.replace(",", "."))
