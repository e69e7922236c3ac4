"""A list of relatives, from lines that each give a word and then its relatives."""

import re

from gensim_pu._utils.files import FilePath
from gensim_pu.documents.delimited import WORD_HEADINGS, Row, find_header, split_lines, typed_lines

# A comma or a colon between digits is part of a word, as in 2,4-D.
_SEPARATOR = re.compile(r"[\t;|،、，]|(?<!\d)[,:]|[,:](?!\d)")
_HEADING = re.compile(r"(relative|synonym)s?[ _]?\d*|related([ _]words?)?|word[ _]?2", re.I)


def parse_relatives(path: FilePath, text: str, delimiter: str | None) -> list[tuple[str, ...]]:
    """One item for each word, with the relatives from all of its lines."""
    rows = split_lines(path, typed_lines(text), delimiter)
    header = find_header(rows, _is_header)
    if header is not None:  # Without one there is no title, since a word may stand alone.
        rows = rows[header + 1 :]
    lines = list(map(_parts, rows))
    # In "big<TAB>very large", the space parts two relatives unless the file has other separators.
    spaced = sum(len(parts) == 2 and " " in parts[1] for parts in lines)
    has_phrases = spaced <= sum(len(parts) > 2 for parts in lines)
    relatives: dict[str, list[str]] = {}
    for word, *rest in lines:
        if len(rest) == 1 and not has_phrases:
            rest = rest[0].split()
        relatives.setdefault(word, []).extend(rest)
    if not any(relatives.values()):
        raise ValueError(f"{path} has no relatives: write each line as 'big: large, huge'")
    return [(word, *dict.fromkeys(rest)) for word, rest in relatives.items()]


def _is_header(row: Row) -> bool:
    first, *others = (cell.lower() for cell in row.cells if cell)
    is_word = first in {*WORD_HEADINGS, "word1"}
    return is_word and bool(others) and all(map(_HEADING.fullmatch, others))


def _parts(row: Row) -> list[str]:
    text = "\t".join(row.cells)
    if row.delimiter == " " and _SEPARATOR.search(row.text):
        text = row.text
    parts = [part.strip() for part in _SEPARATOR.split(text)]
    if not parts[0] or re.fullmatch(r"[^:\t]+:\s*", text):
        raise ValueError(
            f"{row} is not a word and its relatives: write them on one line, as 'big: large, huge'"
        )
    if len(parts) == 1 and row.delimiter != " ":
        return parts[0].split()  # A row may have been added by hand, with spaces.
    return list(filter(None, parts))
