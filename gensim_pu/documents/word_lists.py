"""A list of words, typed by hand or saved as a column of a table."""

import re

from gensim_pu._utils.files import FilePath, read_lines
from gensim_pu._utils.messages import warn
from gensim_pu.documents.delimited import (
    NUMBER,
    WORD_HEADINGS,
    Row,
    column_kinds,
    read_rows,
    typed_text,
)

_BLANK_OR_COMMENT = re.compile(r'\s*"?# |sep=.$|[\s,;"\x1a]*$')
_QUOTED_OR_MARK = r'("[^"]*") *(?![^,;\t\n])|[;\t]'


def read_word_list(path: FilePath, encoding: str | None = None) -> list[str]:
    """The words between line ends, commas, semicolons and tabs, or a table's column of words."""
    numbered = enumerate(read_lines(path, encoding), 1)
    lines = {number: line for number, line in numbered if not _BLANK_OR_COMMENT.match(line)}
    if not lines:
        raise ValueError(f"the word list {path} is empty; write one word a line")
    # Outside quotes, every mark separates words.
    with_commas = {n: re.sub(_QUOTED_OR_MARK, lambda m: m[1] or ",", x) for n, x in lines.items()}
    cells = [c for n, x in with_commas.items() for c in next(read_rows(path, [x], ",", n)).cells]
    mark = next((mark for mark in "\t;" if mark in "".join(list(lines.values())[:3])), ",")
    rows = [next(read_rows(path, [line], mark, n, strict=False)) for n, line in lines.items()]
    return list(filter(None, map(typed_text, _column_of_words(rows) or cells)))


def _column_of_words(rows: list[Row]) -> list[str]:
    """A table's words, or [] if no heading such as "word" or column of numbers shows a table."""
    numeric, textual = column_kinds(rows[1:])
    first = next((row for row in rows[:3] if numeric and _named(row) and row.cells[1:]), rows[0])
    if not rows[1:] or not (places := _named(first) or (textual if numeric else [])):
        return []
    if len(places) > 1 or any(any(row.cells[len(first.cells) :]) for row in rows):
        raise ValueError(f"{first} must name every column, and one 'word' (from R, use write.csv)")
    if not (numeric and _named(rows[0])):
        warn(f"{first} is taken to start a table, with words in column {places[0] + 1} alone")
    has_header = not first.cells[0] or not any(map(NUMBER.fullmatch, first.cells))
    return ["".join(row.cells[places[0] :][:1]) for row in rows[rows.index(first) + has_header :]]


def _named(row: Row) -> list[int]:
    headings = (
        WORD_HEADINGS if row.cells[1:] else ("word", "words")
    )  # A list may start with "seed".
    return [i for i, cell in enumerate(row.cells) if cell.strip().lower() in headings]
