"""A list of relatives, from lines that each give a word and then its relatives."""

import re
from dataclasses import replace

from gensim_pu._utils.files import FilePath
from gensim_pu.documents.delimited import WORD_HEADINGS, Row, find_header, split_lines, typed_lines
from gensim_pu.documents.word_lists import has_word_classes

# A comma or a colon between digits is part of a word, as in 2,4-D.
_SEPARATOR = re.compile(r"[\t;|،、，]|(?<!\d)[,:]|[,:](?!\d)")
_HEADING = re.compile(
    r"(relative|(syn|ant|hyper|hyp)o?nym)s?[ _]?\d*|related([ _]words?)?|word[ _]?2", re.I
)
_WORDS = (*WORD_HEADINGS, "word1", "headword")


def parse_relatives(path: FilePath, text: str, delimiter: str | None) -> list[tuple[str, ...]]:
    """One item for each word, with the relatives from all of its lines."""
    rows = split_lines(path, typed_lines(text), delimiter)
    header = find_header(rows, relative_places)
    is_saved = text.startswith("# task")  # `Relatives.save` writes only relatives.
    if header is not None:  # Without one there is no title, since a word may stand alone.
        rows = _named_cells(rows[header], rows[header + 1 :])
    elif not is_saved and (has_word_classes(rows, 1, 0) or has_word_classes(rows, 2, 0)):
        raise ValueError(
            f"{rows[0]} and the rest seem to have a part of speech after the word: write a header "
            "such as 'word,pos,relatives'"
        )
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


def _named_cells(header: Row, rows: list[Row]) -> list[Row]:
    """The rows without other columns, such as a part of speech."""
    places = relative_places(header)
    if places[-1] == len(header.cells) - 1:  # The last column's list may run on.
        places += range(len(header.cells), max((len(row.cells) for row in rows), default=0))
    return [replace(row, cells=list(map(row.cell, places))) for row in rows]


def relative_places(row: Row) -> list[int]:
    """The word's column and those of its relatives, if this row is a header."""
    word = row.places([_WORDS])
    relatives = [at for at, cell in enumerate(row.cells) if _HEADING.fullmatch(cell.strip())]
    if word and relatives:
        return word + relatives
    return []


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
