"""A small delimited file as numbered lines of cells, however it was saved."""

from __future__ import annotations

import csv
import logging
import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from gensim_pu._utils import files
from gensim_pu.evaluation.testsets import FilePath

logger = logging.getLogger(__name__)

# A corpus or a vector file given by mistake is refused before it fills the memory.
MAX_CHARACTERS = 50_000_000

# In order of preference. A comma between digits may be a decimal comma, so it is no evidence.
_DELIMITERS = {"\t": r"\t", ";": ";", "|": r"\|", ",": r"(?<!\d),|,(?!\d)"}
_BLANK_OR_COMMENT = re.compile(r"""[\s,;|"\x1a]*$|\s*(#|"# |```)|sep=.\s*$""")
_SECTION = re.compile(r"""\s*"?(?::(.*?)|([^:\t,;|]+):)[\s,;|"]*$""")
_TYPED_ANALOGY = re.compile(r"\s*(\S+?) *: *(\S+?) *:: *(\S+?) *: *(\S+)\s*$")
# Arabic, Chinese and Japanese punctuation.
_IN_ASCII = str.maketrans("،、，؛；：٫", ",,,;;:.")


@dataclass(frozen=True)
class Line:
    """One line that is neither blank nor a comment."""

    path: str
    number: int
    text: str
    cells: list[str]
    section: str | None  # the name, if this is a ": name" or "name:" line
    delimited: bool  # False if it lacks the file's delimiter and was split at spaces

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def error(self, problem: str) -> ValueError:
        return ValueError(f"{self.path}, line {self.number}: {problem}: {self.text[:80]!r}")

    def skip(self, doubtful: bool = False) -> None:
        """Pass over a title or header, with a warning if it could have been meant as a row."""
        log = logger.warning if doubtful else logger.info
        log("%s, line %d is taken for a title or header: %r", self.path, self.number, self.text)


def read_lines(path: FilePath, encoding: str | None = None) -> list[Line]:
    """Split every line of the file at the delimiter that most lines have."""
    name = os.fspath(path)
    numbered = [
        (number, text)
        for number, text in enumerate(_read_text(name, encoding), start=1)
        if not _BLANK_OR_COMMENT.match(text)
    ]
    rows = [text for _, text in numbered if not _SECTION.match(text)]
    if not rows:
        raise ValueError(f"{name} has no rows to read")
    delimiter = _delimiter(rows[:1000])
    return [_split(name, number, text, delimiter) for number, text in numbered]


def usual(counts: Iterable[int]) -> int:
    """The commonest value; of equally common ones the last seen, since titles come first."""
    return Counter(reversed(list(counts))).most_common(1)[0][0]


def _read_text(name: str, encoding: str | None) -> Iterator[str]:
    length = 0
    try:
        for line in files.read_lines(name, encoding or "utf-8-sig"):
            if (length := length + len(line)) > MAX_CHARACTERS:
                raise ValueError(f"{name} has over {MAX_CHARACTERS:,} characters, the limit")
            yield line.rstrip("\r\n").translate(_IN_ASCII)
    except LookupError as error:
        raise ValueError(f"encoding={encoding!r} is not an encoding that Python knows") from error


def _delimiter(rows: list[str]) -> str | None:
    for delimiter, evidence in _DELIMITERS.items():
        if 2 * sum(bool(re.search(evidence, row.strip())) for row in rows) >= len(rows):
            return delimiter
    return None


def _split(path: str, number: int, text: str, delimiter: str | None) -> Line:
    if section := _SECTION.match(text):
        return Line(path, number, text, [], (section[1] or section[2] or "").strip(), True)
    if typed := _TYPED_ANALOGY.match(text):
        return Line(path, number, text, list(typed.groups()), None, True)
    if delimiter is None or delimiter not in text.strip():
        cells = [a or b.rstrip(":") or b for a, b in re.findall(r'"([^"]*)"(?!\S)|(\S+)', text)]
        return Line(path, number, text, cells, None, delimiter is None)
    if text.count('"') % 2 and re.search(f'(^|[{delimiter}]) *"', text):
        raise ValueError(f"{path}, line {number}: a quote is opened and not closed: {text[:80]!r}")
    try:
        cells = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
    except csv.Error as error:
        raise ValueError(f"{path}, line {number}: {error}") from error
    return Line(path, number, text, [cell.strip() for cell in cells], None, True)
