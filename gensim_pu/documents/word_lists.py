"""A list of words, typed by hand or saved as a column of a table."""

import re

from gensim_pu._utils.files import FilePath
from gensim_pu.documents.delimited import (
    WORD_HEADINGS,
    Row,
    Table,
    read_text,
    split_lines,
    typed_lines,
)

_COMMENT = re.compile(r'\s*"?# |```|sep=.$|[\s,;"\x1a]*$')
_QUOTED_OR_MARK = re.compile(r'("[^"]*")|[;\t]|(?<=") +')
# In a term, as in "Diabetes, Type 2" or "t(9;22)", a mark has a space after it or joins digits.
_CELL_MARK = re.compile(r'^(?!"[^"]*"\s*$).*?(?:[,;](?![\s\d])|(?<!\d)[,;]\d)')
_QUOTED = re.compile(r'^"(.*)"$')
_HEADINGS = ("word", "words", "term", "terms")
_MOST_WORD_CLASSES = 20
_WORD_CLASS = re.compile(r"([nvar]|adj|adv|noun|verb|adjective|adverb|nn|vb|jj|rb)\.?", re.I)


def read_terms(path: FilePath) -> list[str]:
    """One term a line or between tabs, so that it may hold any sign, or else a table's terms."""
    lines = list(typed_lines(read_text(path, None), _COMMENT).values())
    first = [cell.strip('" ').lower() for cell in re.split("[,;\t]", "".join(lines[:1]))]
    has_heading = not set(_HEADINGS).isdisjoint(first)
    if has_heading and first[1:] or 2 * len(list(filter(_CELL_MARK.search, lines))) > len(lines):
        terms = read_word_list(path) if lines[1:] or not has_heading else []
    else:
        cells = (cell.strip() for line in lines[has_heading:] for cell in line.split("\t"))
        terms = [_QUOTED.sub(r"\1", cell).replace('""', '"') for cell in cells if cell]
    if not terms:
        raise ValueError(f"{path} lists no terms; write one term a line")
    return terms


def read_word_list(path: FilePath, encoding: str | None = None) -> list[str]:
    """The words between line ends, commas, semicolons and tabs, or a table's column of words."""
    lines = typed_lines(read_text(path, encoding), _COMMENT)
    if not lines:
        raise ValueError(f"the word list {path} is empty; write one word a line")
    # Outside quotes, every mark separates words.
    with_commas = {n: _QUOTED_OR_MARK.sub(lambda m: m[1] or ",", x) for n, x in lines.items()}
    rows = split_lines(path, with_commas, ",")
    table = Table(rows, [[WORD_HEADINGS]])
    # Row numbers are neither among the numeric columns nor among the textual ones.
    has_numbers = table.textual and (table.numeric or 0 not in table.textual)
    is_named = table.named and table.width > 1
    if rows[1:] and (is_named or (has_numbers and 2 * len(table.rows) >= len(rows))):
        return _column_of_words(Table(split_lines(path, lines, None), [[WORD_HEADINGS]]))
    if rows[1:] and rows[0].places([_HEADINGS]) and rows[0].n_filled == 1:
        del rows[0]
    return [cell for row in rows for cell in row.cells if cell]


def has_word_classes(rows: list[Row], place: int, word: int) -> bool:
    """Whether a column holds the parts of speech of the words in another.

    They are known by their English names, or in a longer list by being so few for so many words.
    """
    if 2 * len([row for row in rows if _WORD_CLASS.fullmatch(row.cell(place))]) > len(rows):
        return True
    cells = [row.cell(place) for row in rows if row.cell(place + 1)]
    words, values = {row.cell(word) for row in rows}, set(cells)
    are_few = len(values) <= _MOST_WORD_CLASSES and 3 * len(values) < len(words)
    return are_few and 2 * len(cells) > len(rows) and values.isdisjoint(words)


def _column_of_words(table: Table) -> list[str]:
    places = table.named or table.textual
    # A list of several words a line may well start with "seed".
    is_sure = len(table.textual) < table.width or table.first.places([_HEADINGS])
    if len(places) != 1 or not is_sure or any(row.cells[table.width :] for row in table.rows):
        raise ValueError(
            f"{table.first} seems to start a table, but must then name every column, and one "
            "'word'. Or write one word a line"
        )
    return [row.cell(places[0]) for row in table.rows if row.cell(places[0])]
