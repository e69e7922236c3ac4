"""Whether a table has a header, where its column is given by position."""

from collections.abc import Sequence
from statistics import median

from gensim_pu._utils.messages import argument, warn
from gensim_pu.documents.delimited import NUMBER, WORD_HEADINGS

Cells = Sequence[str]
_TEXT_HEADINGS = WORD_HEADINGS | {
    *("text", "texts", "sentence", "sentences", "body", "content", "document", "message"),
    *("comment", "review", "tweet", "title", "abstract", "utterance", "transcription"),
}


def find_header(
    rows: Sequence[Cells], places: Sequence[str], index: int, header: bool | None
) -> int | None:
    """Which of a table's first filled rows is the header, if any is.

    `places` names each row for a warning, and `index` is the text's column.
    """
    if header is False:
        return None
    first = next((i for i, row in enumerate(rows) if any(map(str.strip, row[1:]))), 0)
    if first:  # The rows above fill only their first cell, as titles do.
        is_header, is_sure = _judge(rows[first], rows[first + 1 :], index)
        if index and (header or is_header) or is_header and is_sure:
            if not (header or is_sure) or first > 1 and not index:
                _warn_of_guess(places[first], True)
            return first
    if header:
        return 0
    is_header, is_sure = _judge(rows[0], rows[1:], index)
    if not is_sure:
        _warn_of_guess(places[0], is_header)
    return 0 if is_header else None


def _warn_of_guess(place: str, is_header: bool) -> None:
    guess = "the header" if is_header else "a text, not a header"
    warn(
        f"{place} is taken for {guess}: say whether the table has a header, with "
        f"{argument('header', True)} or {argument('header', False)}"
    )


def _judge(row: Cells, below: Sequence[Cells], index: int) -> tuple[bool, bool]:
    """Whether a row is a header, and whether that is sure."""
    text = row[index].strip() if index < len(row) else ""
    if text.casefold() in _TEXT_HEADINGS or list(row) == [str(i) for i in range(len(row))]:
        return True, True  # Numbers from 0 are what pandas writes for columns without names.
    votes = {_vote(cell.strip(), _column(below, i)) for i, cell in enumerate(row) if i != index}
    texts = _column(below, index)
    is_short = len(text.split()) <= 3 and len(text) <= 30
    is_name = is_short and not (texts and 2 * len(text) > median(map(len, texts)))
    if True in votes:
        return True, is_short and False not in votes
    if False in votes:
        return False, not is_name or not text or any(char in text for char in " .!?")
    return is_name and bool(texts), not is_short


def _vote(cell: str, below: Cells) -> bool | None:
    """True for a name above numbers, dates or codes; False for one more of the column's values."""
    if not cell or not below:
        return None
    if cell in below:
        return False
    if all(map(NUMBER.fullmatch, below)):
        return not NUMBER.fullmatch(cell)
    if all(_has_digit(value) and len(value) <= 40 for value in below):
        return not _has_digit(cell)
    return None


def _has_digit(cell: str) -> bool:
    return any(map(str.isdecimal, cell))


def _column(rows: Sequence[Cells], index: int) -> list[str]:
    return [cell for row in rows if index < len(row) and (cell := row[index].strip())]


def heads_numbers(below: Sequence[Cells], index: int) -> bool:
    """Whether a cell has only numbers below it, so that a number in it is no name of a text."""
    return all(map(NUMBER.fullmatch, _column(below, index)))


def check_header_option(column: str | int | None, header: bool | None) -> None:
    if header is False and column is not None:
        raise ValueError(
            f"a table without a header has no name {column!r}: give {argument('column')} a "
            "position, from 1"
        )
