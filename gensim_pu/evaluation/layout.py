"""Which rows of a test set are titles and a header, and which columns hold its items."""

import math
import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import mode

from gensim_pu._utils.messages import argument
from gensim_pu.documents.delimited import NUMBER, WORD_HEADINGS, Row, column_kinds

Columns = Sequence[str | int]

GROUP_HEADINGS = {"topic", "category", "class", "group", "label", "section", "relation", "type"}
TOPIC_LIST = re.compile(r"([^:\t,;]+):(?!.*::)\s*(?![-\d.,]+\s*$)(\S.*)")
_ANALOGY_HEADING = re.compile(
    r"((word|w|term|question)[ _.-]?|([^\W\d]{4,}|v)[ _.-]?(?=[1-4]))?"
    r"(?P<order>[a-d1-4][*']?)|answer|target|expected"
)
_FAILED_SCORE = re.compile(r"#.+|.*\d[.,]\d+|\W*(\d.*|n/?a|nan|inf|null|none)?", re.IGNORECASE)


class Layout:
    """`first` is the header or the first item; `named`, `words` and `scores` are its columns."""

    def __init__(self, rows: list[Row]) -> None:
        table = [row for row in rows if row.cells]
        # Of equally common widths the last one counts, since titles come first.
        self.width = mode(len(row.cells) for row in reversed(table))
        has_row_names = table[-1].cells[0].isdigit() or table[0].text[0] == table[-1].text[0] == '"'
        if has_row_names and 1 < len(table[0].cells) == self.width - 1:
            table[0].cells.insert(0, "")  # R writes no heading above them.
        # Nothing below a ": section" line is a title or a header.
        body_start = next((r.number for r in rows if r.text[0] == ":" and not r.cells), math.inf)
        pairs = ((row, below) for row, below in pairwise(rows) if row.cells)
        untitled = (a for a, b in pairs if a.number > body_start or not _is_title(a, b, self.width))
        self.first = next(untitled, table[-1])
        self.titles = table[: table.index(self.first)]
        self.in_section = self.first.number > body_start
        self.has_sections = len(table) < len(rows)
        self.are_lists = 2 * sum(bool(TOPIC_LIST.match(row.text)) for row in table) > len(table)
        self.names = [] if self.in_section else [cell.lower() for cell in self.first.cells]
        self.named = [] if self.in_section else _named_places(self.first)
        body = [row for row in table[len(self.titles) + 1 :] if len(row.cells) >= self.width]
        is_data = not body or any(map(NUMBER.fullmatch, self.first.cells))
        self.scores, self.words = column_kinds(([self.first] if is_data else []) + body)
        # Distinct whole numbers count the rows, unless they have no order and may be the scores.
        ids = [row.cells[0].zfill(20) for row in body if row.cells[0].isdecimal()]
        are_ids = len(set(ids)) == len(body) > 0 and (self.width > 3 or ids == sorted(ids))
        if self.scores[:1] == [0] and (are_ids or self.names[:1] in ([""], ["id"])):
            del self.scores[0]

    def word_places(self, size: int) -> list[int]:
        """The columns of a topic and its word, or of an analogy and perhaps its section."""
        if len(self.named) != size:
            return self.words if len(self.words) == size else list(range(size))
        groups = [i for i, name in enumerate(self.names) if name in GROUP_HEADINGS]
        return self.named + (groups[:1] if size == 4 else [])

    def pair_places(self, columns: Columns | None) -> list[int]:
        """The columns of two words and their score. Text after the score is a note."""
        places = [i for i in self.words if len(self.words) == 2 or [i] < self.scores] + self.scores
        if columns is not None:
            numbers = {name: number for number, name in enumerate(self.names, 1)}
            places = [(numbers.get(c.lower(), 0) if isinstance(c, str) else c) - 1 for c in columns]
        elif len(self.named) == 3 or len(self.scores) != 1:
            places = self.named
        if not len(places) == len(set(places) & set(range(self.width))) == 3:
            raise ValueError(
                f"{self.first}: cannot tell which columns hold two words and a score. Give "
                f"{argument('columns')} three names from the header or three of columns 1 to "
                f"{self.width}, and quote scores that have a decimal comma"
            )
        return places

    def has_header(self, places: list[int]) -> bool:
        """Known headings, a name above the scores, or columns numbered from 0 or 1."""
        names, last = list(filter(None, self.names)), "".join(self.names[places[-1] :][:1])
        digits = list(map(str, range(len(places) + 1)))
        names_scores = len(places) == 3 and not _FAILED_SCORE.fullmatch(last)
        return bool(self.named) or names_scores or names in (digits[:-1], digits[1:])


def _is_title(row: Row, below: Row, width: int) -> bool:
    """One cell, prose that ends in a year or does not fit the table, or a row above a header."""
    is_apart = len(row.cells) < width or len(row.cells) > width and row.delimiter == " "
    is_prose = " " in row.text and not row.text.islower() and (is_apart or not below.cells)
    has_year = re.fullmatch(r"\w+ \w+ (19|20)\d\d\s*", row.text)
    is_title = len(row.cells) == 1 or is_prose or has_year or _named_places(below)
    return bool(is_title) and not _named_places(row)


def _named_places(row: Row) -> list[int]:
    """The columns of an item, if this is a header that names them."""
    names = [cell.lower() for cell in row.cells]
    found = {i: m for i, name in enumerate(names) if (m := _ANALOGY_HEADING.fullmatch(name))}
    is_scored = len(names) > 3 and re.search("score|simil|simlex|rat(ing|er)", row.text.lower())
    if is_scored or any(map(NUMBER.fullmatch, names)) or TOPIC_LIST.match(row.text):
        return []
    if len(found) == 4:
        return sorted(found, key=lambda place: found[place]["order"] or "z")
    groups = [i for i, name in enumerate(names) if name in GROUP_HEADINGS]
    words = [i for i, name in enumerate(names) if name in WORD_HEADINGS]
    pair = [0, 1, 2] if names == ["word1", "word2", "score"] else []
    return [groups[0], words[0]] if groups and words else pair
