"""Finding the two words and the score in a file of word pairs."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from dataclasses import replace

from gensim_pu.evaluation.lines import Line, usual

Columns = Sequence[str | int]

_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?", re.IGNORECASE)
_FAILED_SCORE = re.compile(r"#.+|.*\d[.,]\d+|\W*(\d.*|n/?a|nan|inf|null|none)?", re.IGNORECASE)
# A title that ends in a year, or pandas' default header.
_NUMBERED_TITLE = re.compile(r"\w+ \w+ (19|20)\d\d\s*|\W?0\W1\W2\s*")


def number(cell: str) -> float | None:
    """The cell's value, written with a decimal point or comma, or None."""
    cell = cell.replace("\N{MINUS SIGN}", "-")
    value = float(cell.replace(",", ".")) if _NUMBER.fullmatch(cell) else math.nan
    return value if math.isfinite(value) else None


def _has_score(line: Line) -> bool:
    return len(line.filled) >= 3 and any(number(cell) is not None for cell in line.cells)


def parse_pairs(lines: list[Line], columns: Columns | None) -> list[tuple[str, str, float]]:
    if columns is None and all(len(line.filled) <= 3 for line in lines if line.delimited):
        lines = [replace(line, cells=line.filled) for line in lines]  # aligned by extra tabs
    scored = [line for line in lines if line.delimited and _has_score(line)]
    if not scored:
        raise lines[-1].error("no row has two words and a score")
    width = usual(len(line.cells) for line in scored)
    rows = [line for line in scored if len(line.cells) == width]
    if columns is None:
        first, second, score = _find_columns(rows)
    else:
        first, second, score = _named_columns(lines, columns, width)

    pairs: list[tuple[str, str, float]] = []
    seen_header = False
    for line in lines:
        cells = line.cells + [""] * (width - len(line.cells))
        # A note may follow the row, but a number there may be half of a decimal.
        fits = cells[first] and cells[second] and all(number(x) is None for x in cells[width:])
        value = number(cells[score])
        if not pairs and _NUMBERED_TITLE.fullmatch(line.text):
            line.skip(doubtful=True)
        elif fits and value is not None and (line.delimited or pairs or seen_header):
            pairs.append((cells[first], cells[second], value))
        elif pairs or (line.delimited and _is_broken_row(line, value, seen_header)):
            raise line.error("expected two words and a score")
        elif line.delimited and fits and cells[score]:
            if _FAILED_SCORE.fullmatch(cells[score]):
                raise line.error("the score is not a number")
            seen_header = True
            line.skip()
        else:
            line.skip()
    return pairs


def _is_broken_row(line: Line, score: float | None, below_header: bool) -> bool:
    """Whether a line above the first pair is too like a pair to be taken for a title."""
    lacks_score = line.filled == line.cells[:2] and len(line.filled) == 2
    lacks_score &= line.text.islower() or " " not in line.text
    return score is not None or lacks_score or (below_header and len(line.filled) > 1)


def _find_columns(rows: list[Line]) -> tuple[int, int, int]:
    numeric, textual = [], []
    for index, cells in enumerate(zip(*(row.cells for row in rows), strict=True)):
        if 2 * sum(number(cell) is not None for cell in cells) > len(cells):
            numeric.append(index)
        elif any(cells):
            textual.append(index)
    if len(numeric) == 2 and numeric[0] == 0 and all(row.cells[0].isdigit() for row in rows):
        numeric = numeric[1:]  # row numbers
    if len(numeric) == 1:
        words = textual if len(textual) == 2 else [i for i in textual if i < numeric[0]]
        if len(words) == 2:
            return words[0], words[1], numeric[0]
    raise rows[-1].error(
        "cannot tell which columns hold the two words and the score; quote scores that have "
        "a decimal comma, or pass columns= with three names or numbers"
    )


def _named_columns(lines: list[Line], columns: Columns, width: int) -> tuple[int, int, int]:
    if isinstance(columns, str) or len(set(columns)) != 3:
        raise ValueError(f"columns must name two word columns and a score column, not {columns!r}")
    names = {name.lower() for name in columns if isinstance(name, str)}
    headers = ([cell.lower() for cell in line.cells] for line in lines[:20])
    header = next((cells for cells in headers if names <= set(cells[:width])), None)
    if header is None:
        raise lines[0].error(f"found no header with the columns {sorted(names)}")
    first, second, score = (
        header.index(column.lower()) if isinstance(column, str) else column - 1
        for column in columns
    )
    if not all(0 <= index < width for index in (first, second, score)):
        raise ValueError(f"{lines[0].path} has columns 1 to {width}, so {columns!r} does not fit")
    return first, second, score
