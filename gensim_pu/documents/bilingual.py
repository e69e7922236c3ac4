"""A bilingual word list: typed by hand, saved as a table, or kept in a dictionary program."""

import re
from collections.abc import Iterable
from typing import Any

from gensim_pu._utils.files import FilePath, is_path
from gensim_pu._utils.flat_csv import typed_text
from gensim_pu._utils.messages import argument
from gensim_pu.documents import delimited
from gensim_pu.documents.delimited import (
    TOP_ROWS,
    WORD_HEADINGS,
    Columns,
    Row,
    Table,
    columns_argument,
    row_of,
)
from gensim_pu.documents.dictionaries import is_dictionary, read_dictionary
from gensim_pu.documents.formats import CSV, FRAME, SPREADSHEET, TEXT, check_options, format_of
from gensim_pu.documents.formats.frame import collected
from gensim_pu.documents.formats.options import ReadOptions, check_delimiter
from gensim_pu.text.processor import is_missing

MAX_CHARACTERS = 200_000_000
_WORDS = ("word", "headword", "lexeme", "entry", "source", *WORD_HEADINGS)
_TRANSLATIONS = ("translation", "gloss", "glosses", "meaning", "definition", "target", "english")
# The usual languages of glosses. As a heading, one of them shows which column is which.
_GLOSS_LANGUAGES = (
    *("eng", "anglais", "inglés", "inglês", "french", "français", "francais", "spanish"),
    *("español", "espanol", "portuguese", "português", "german", "deutsch", "dutch", "italian"),
    *("russian", "русский", "arabic", "chinese", "mandarin", "hindi", "indonesian"),
)
# As in "English word" and "English (UK)".
_AFTER_HEADING = re.compile(r"[ _](\(.*\)|words?|terms?|gloss(es)?|translations?|meanings?)$")
# A spreadsheet's cell may hold one gloss on each of several lines.
_QUOTED = re.compile(r'(?<![^\t,;\n])"(?:[^"\t]|""){0,1000}"(?![^\t,;\n])')
# What people type between a word and its glosses, in order of preference.
_GAPS = (r" +[-–—]+(?: +|$)", r" *[=：] *", r": +", r" {2,}")
_SAVED_ROW = re.compile(r'.+\t.+\t"?\d+\.\d\d"?')


def read_bilingual(
    source: FilePath | Any, options: ReadOptions, columns: Columns | None = None
) -> tuple[Table, int, int]:
    """A file or a data frame, and the columns of its words and of their translations.

    Unless `columns` or a header names both, the word comes first, and then its translation.
    """
    if is_path(source) and format_of(str(source)) is not SPREADSHEET:
        text = _text_of(source, options)
        if is_dictionary(text):
            if options.delimiter is not None:
                raise ValueError(f"{source} is not a table: leave out {argument('delimiter')}")
            entries = [("word", "translation"), *read_dictionary(source, text, columns)]
            rows = [row_of(source, number, cells) for number, cells in enumerate(entries)]
            return Table(rows, [[_WORDS, _TRANSLATIONS]]), 0, 1
        rows = _typed_rows(source, text, options.delimiter)
    else:
        rows = _rows_of(source, options)
    if all(row.n_filled < 2 for row in rows):
        raise ValueError("the word list has no entries: give a word and its gloss in each row")
    table = Table(rows, [[_WORDS, _TRANSLATIONS]], columns)
    for row in table.rows:
        if len(row.cells) == 1 and row.delimiter not in row.text:
            raise ValueError(f"{row} is not a word and its translation, separated as in other rows")
    if table.named and columns is None:
        return table, table.named[0], table.named[1]
    word = 0
    if len(table.textual) > 1:
        word = table.textual[0]  # Row numbers may come first.
    # Only the first row can be a header that names one column, since "word" is also an entry.
    names_one = any(map(gloss_rank, table.first.cells)) or table.first.cell(word).lower() in _WORDS
    if table.header is None and (names_one or not is_path(source)):
        table.header = table.rows.pop(0)
    for row in rows[: rows.index(table.first)]:
        if table.header is None and row.n_filled > 1 and row.number + 1 == table.first.number:
            raise ValueError(f"{row} may be a title or an entry: put '# ' before it, or use tabs")
    if columns is not None:
        width = max(len(row.cells) for row in rows)
        word, gloss = delimited.chosen_places(table.first, width, columns, 2, columns_argument())
        return table, word, gloss
    return table, word, max([word + 1, *table.first.places([_TRANSLATIONS])])


def gloss_rank(heading: str) -> int:
    """2 if a heading names translations or English, 1 for another language of glosses, else 0."""
    name = _AFTER_HEADING.sub("", heading.strip().lower())
    if name in (*_TRANSLATIONS, "en"):
        return 2
    if name in _GLOSS_LANGUAGES:
        return 1
    return 0


def translation_in(row: Row, place: int, table: Table) -> str:
    if row.delimiter == " " and not table.named:
        return " ".join(row.cells[place:])
    return row.cell(place)


def _rows_of(source: Any, options: ReadOptions) -> list[Row]:
    table: Iterable[tuple[int, Iterable[Any]]]
    if not is_path(source):
        check_options([FRAME], options)
        frame = collected(source)
        if hasattr(frame, "reset_index") and frame.index.dtype.kind not in "iuf":
            frame = frame.reset_index(allow_duplicates=True)  # The index holds the words.
        source, table = "the frame", enumerate([frame.columns, *frame.to_numpy().tolist()], 1)
    else:
        check_options([SPREADSHEET], options)
        from gensim_pu.documents.formats.spreadsheet import only_sheet

        table = only_sheet(str(source))
    return delimited.filled_rows(row_of(source, n, map(_cell_text, cells)) for n, cells in table)


def _text_of(path: FilePath, options: ReadOptions) -> str:
    """Toolbox and LIFT files may have the suffixes of USFM and XML."""
    format = format_of(str(path))
    if format in (TEXT, CSV) or format.module in ("usfm", "xml"):
        text = delimited.read_text(path, options.encoding, MAX_CHARACTERS)
        if is_dictionary(text) or (format in (TEXT, CSV) and not text.startswith("<?xml")):
            return text
    raise ValueError(
        f"{path} is not read as a word list: export it as LIFT or Toolbox, or as TSV, CSV or xlsx "
        "with the columns 'word' and 'translation'"
    )


def _typed_rows(path: FilePath, text: str, delimiter: str | None) -> list[Row]:
    _check_whole(path, text)
    text = _QUOTED.sub(lambda cell: cell[0].replace("\n", "; "), text)
    if delimiter is None:
        text = _with_tabs_for_gaps(text)
    else:
        check_delimiter(delimiter)
    return delimited.split_lines(path, delimited.typed_lines(text), delimiter)


def _check_whole(path: FilePath, text: str) -> None:
    """A saved lexicon that is cut inside a row would give a typed row, which outranks the others.

    `Lexicon.save` ends each line, gives each count two decimals, and keeps a word's rows together.
    A spreadsheet rewrites the counts. So a last row is suspect only if `save` could have begun it.
    """
    above, _, last = text.rpartition("\n")
    is_saved = above.startswith("word\ttranslation\tcount")
    if not is_saved or not last or _SAVED_ROW.fullmatch(last):
        return
    previous = above.rpartition("\n")[2]
    word = last.partition("\t")[0]
    is_correction = "\t" in last and f"\n{word}\t" in above and previous.split("\t")[0] != word
    are_as_saved = all(map(_SAVED_ROW.fullmatch, above.split("\n")[1:][-TOP_ROWS:]))
    if are_as_saved and not is_correction:
        row = Row(path, text.count("\n") + 1, last, [], "\t")
        raise ValueError(
            f"{row} seems to be cut short: copy the file again. If you typed that row, end it with "
            "a line break"
        )


def _cell_text(value: Any) -> str:
    if isinstance(value, set):
        value = sorted(value)
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        return "; ".join(map(_cell_text, value))
    if is_missing(value):
        return ""
    return typed_text(str(value))


def _with_tabs_for_gaps(text: str) -> str:
    """A list of lines such as "maji - water, juice" as a table."""
    lines = [
        line.strip() for line in text[: delimited.SAMPLE_CHARACTERS].split("\n") if line.strip()
    ]
    starts = [re.split(r"[,;|]", line)[0] for line in lines if "\t" not in line]
    for gap in _GAPS:
        if 2 * sum(bool(re.search(rf"\S{gap}", start)) for start in starts) > len(lines):
            split = re.compile(rf"(?<=\S){gap}").sub
            n_wide = sum(len(re.findall(rf"\S{gap}", start)) > 1 for start in starts)
            if gap == _GAPS[-1] or 2 * n_wide > len(lines):  # There are further columns.
                return split("\t", text)
            return "\n".join(split("\t", line, 1) for line in text.split("\n"))
    return text
