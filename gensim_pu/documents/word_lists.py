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
_TERM_WITH_COMMA = re.compile(r'(?<![^\t])[^",;\t]+(,[^",;\t]+)+(?![^\t])')
_HEADINGS = ("word", "words", "term", "terms")
_MOST_WORD_CLASSES = 20
_WORD_CLASS = re.compile(r"([nvar]|adj|adv|noun|verb|adjective|adverb|nn|vb|jj|rb)\.?", re.I)


def read_word_list(
    path: FilePath, encoding: str | None = None, has_terms: bool = False
) -> list[str]:
    """The words between line ends, commas, semicolons and tabs, or a table's column of words.

    With `has_terms`, commas that only a few of the lines have belong to their terms.
    """
    lines = typed_lines(read_text(path, encoding), _COMMENT)
    if not lines:
        raise ValueError(f"the word list {path} is empty; write one word a line")
    if has_terms and 2 * sum("," in line for line in lines.values()) < len(lines):
        lines = {n: _TERM_WITH_COMMA.sub(r'"\g<0>"', line) for n, line in lines.items()}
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
