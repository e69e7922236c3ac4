"""A list of relatives, from lines that each give a word and then its relatives."""

import re

from gensim_pu._utils.files import FilePath
from gensim_pu.documents.delimited import WORD_HEADINGS, Row
from gensim_pu.documents.lines import split_lines

# A comma or a colon between digits is part of a word, as in 2,4-D.
_SEPARATOR = re.compile(r"[\t;|،、，]|(?<!\d)[,:]|[,:](?!\d)")
_HEADING = re.compile(r"(relative|synonym)s?[ _]?\d*|related([ _]words?)?|word[ _]?2", re.I)


def parse_relatives(path: FilePath, text: str) -> list[tuple[str, ...]]:
    """One item for each word, with the relatives from all of its lines."""
    lines = [_parts(row) for row in split_lines(path, text)]
    first, *others = (part.lower() for part in lines[0])
    if first in {*WORD_HEADINGS, "word1"} and others and all(map(_HEADING.fullmatch, others)):
        del lines[0]
    # In "big<TAB>very large", the space parts two relatives unless the file has other separators.
    spaced = sum(len(parts) == 2 and " " in parts[1] for parts in lines)
    has_phrases = spaced <= sum(len(parts) > 2 for parts in lines)
    relatives: dict[str, list[str]] = {}
    for word, *rest in lines:
        found = rest if has_phrases or len(rest) != 1 else rest[0].split()
        relatives.setdefault(word, []).extend(found)
    if not any(relatives.values()):
        raise ValueError(f"{path} has no relatives: write each line as 'big: large, huge'")
    return [(word, *dict.fromkeys(rest)) for word, rest in relatives.items()]


def _parts(row: Row) -> list[str]:
    is_spaced = row.delimiter == " "
    if is_spaced and not _SEPARATOR.search(row.text):
        return row.cells
    cut = _SEPARATOR.split(row.text if is_spaced else "\t".join(row.cells))
    parts = [part.strip() for part in cut]
    if not row.cells or not parts[0]:
        raise ValueError(
            f"{row} is not a word and its relatives: write them on one line, as 'big: large, huge'"
        )
    # A row may have been added by hand, with spaces for the delimiter.
    return parts[0].split() if len(row.cells) == len(parts) == 1 else list(filter(None, parts))
