"""Choosing and labelling documents by their metadata."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cache, cached_property, partial
from typing import Any

from gensim_pu._utils.messages import argument, first_few, warn
from gensim_pu.documents.column_types import (
    LABELS,
    TypedColumn,
    folded,
    is_named_as_date,
    natural_order,
    spelling,
    type_column,
)
from gensim_pu.documents.dates import Span, on_own_clock
from gensim_pu.documents.document import Document
from gensim_pu.documents.formats.columns import value_at

# Where each sign wants a value: below its bound (-1), within it (0) or above it (1).
_SIDES = {"<": (-1,), "<=": (-1, 0), ">=": (0, 1), ">": (1,)}
# These have one order as numbers, as years and as codes. But 19710920 may be a date.
_WHOLE_NUMBER = re.compile(r"(?!(1[5-9]|20)\d{6}$)(0|[1-9][0-9]{0,99})")
_CODE = re.compile(r"\d+(\.\d+)*")
_DIGIT = re.compile(r"\d")


@dataclass(frozen=True)
class Comparisons:
    """What `--where` asks of one key: signs, each with its bound or its alternatives."""

    parts: list[tuple[str, list[str]]]


def select(
    documents: Iterable[Document],
    function: Callable[..., Any] | None,
    wanted: Mapping[str, Any],
    everything: Callable[[], Iterable[Document]] | None = None,
) -> Iterator[Document]:
    """The documents that one call of `TextReader.where` asks for. If none, it says why.

    A column is typed only if a cell cannot be judged alone. That reads `everything`, which is by
    default `documents` once more.
    """
    everything = everything or partial(iter, documents)
    tests = {key: _test(key, value, everything) for key, value in wanted.items()}
    unseen = list(tests)
    keys: dict[str, Any] = {}
    is_met = False
    for document in documents:
        values = {key: value_of(document, key) for key in tests}
        if unseen:
            keys.update(document.metadata)
            unseen = [key for key in unseen if values[key] is None]
        matches = all(values[key] is not None and tests[key](values[key]) for key in tests)
        if matches and (function is None or function(document)):
            is_met = True
            yield document
    if unseen:
        raise ValueError(no_such_key(unseen[0], keys))
    if not is_met:
        # The values that exist are not shown, since they may be people's names.
        warn("no document meets the condition: check the spelling of its values")


def may_need_types(wanted: Mapping[str, Any]) -> bool:
    """Whether `select` may have to read the documents twice."""
    parts = (part for value in wanted.values() if not callable(value) for part in _parts(value))
    return any(sign in _SIDES or any(map(_DIGIT.search, bounds)) for sign, bounds in parts)


def _parts(wanted: Any) -> list[tuple[str, list[str]]]:
    if isinstance(wanted, Comparisons):
        return [(sign, list(map(spelling, bounds))) for sign, bounds in wanted.parts]
    if isinstance(wanted, str) or not isinstance(wanted, Collection):
        wanted = [wanted]
    return [("=", list(map(spelling, wanted)))]


def _test(
    key: str, wanted: Any, everything: Callable[[], Iterable[Document]]
) -> Callable[[Any], Any]:
    if callable(wanted):
        return wanted

    @cache
    def column() -> TypedColumn:
        cells = (cell for document in everything() for cell in _cells(value_of(document, key)))
        return type_column(key, cells)

    conditions = [_Condition(key, sign, bounds, column) for sign, bounds in _parts(wanted)]
    return lambda value: all(condition.is_met(_cells(value)) for condition in conditions)


def _cells(value: Any) -> list[str]:
    if isinstance(value, list):
        return list(map(spelling, value))
    return [spelling(value)]


class _Condition:
    """One sign with its bounds. Each of those covers its whole day, month or year."""

    def __init__(
        self, key: str, sign: str, bounds: list[str], column: Callable[[], TypedColumn]
    ) -> None:
        self.key, self.sign, self.bounds, self.column = key, sign, bounds, column
        self.labels = {folded(key, bound) for bound in bounds}
        # In a column of dates, a whole number may count a spreadsheet's days.
        self.is_whole = not is_named_as_date(key) and all(map(_WHOLE_NUMBER.fullmatch, bounds))

    def is_met(self, cells: list[str]) -> bool:
        if self.sign in _SIDES:
            return any(self._side(cell) in _SIDES[self.sign] for cell in cells)
        return any(map(self._is_equal, cells)) == (self.sign == "=")

    @cached_property
    def _are_labels(self) -> bool:
        typed = (type_column(self.key, [bound]) for bound in self.bounds)
        return all(each.kind == LABELS and not each.problem for each in typed)

    @cached_property
    def _spans(self) -> dict[str, Span]:
        return self.column().with_bounds(self.bounds)

    @cached_property
    def _equal_cells(self) -> set[str]:
        """The numbers and dates that one of the bounds covers."""
        column = self.column()
        # A value that is spelled as in the cells finds them, even if their meaning is unclear.
        if column.problem and not column.labels.keys().isdisjoint(self.bounds):
            return set()
        spans = self._spans
        wanted = {spans[bound] for bound in self.bounds if bound in spans}
        cells = {cell for cell in column.spans if spans[cell] in wanted}
        starts = {cell: on_own_clock(spans[cell].first) for cell in column.spans}
        ordered = sorted(starts, key=starts.__getitem__)
        for first, last in wanted:
            if first < last:
                start = bisect_left(ordered, first, key=starts.__getitem__)
                cells.update(ordered[start : bisect_right(ordered, last, key=starts.__getitem__)])
        return cells

    def _is_equal(self, cell: str) -> bool:
        if folded(self.key, cell) in self.labels:
            return True
        if self.is_whole and _WHOLE_NUMBER.fullmatch(cell):
            return False
        if not _DIGIT.search(cell) or self._are_labels:
            return False
        return cell in self._equal_cells

    def _side(self, cell: str) -> int | None:
        """None for a missing value."""
        (bound,) = self.bounds
        if self.is_whole and _WHOLE_NUMBER.fullmatch(cell):
            return _side_of(int(cell), Span(int(bound), int(bound)))
        if not cell or not self.column().labels[cell]:
            return None
        if bound in self._spans and cell in self._spans:
            return _side_of(self._spans[cell].first, self._spans[bound])
        are_codes = _CODE.fullmatch(cell) and _CODE.fullmatch(bound)
        if self.column().kind != LABELS or not (self._are_labels or are_codes):
            raise ValueError(
                f"cannot compare {cell!r:.40} with {bound!r}, since {self.key!r} holds "
                + self.column().kind
            )
        place = natural_order(bound)
        return _side_of(natural_order(cell), Span(place, place))


def _side_of(value: Any, span: Span) -> int:
    first, last = span
    # A time counts on its own clock, unless both say their zones.
    if isinstance(value, datetime) and not (value.tzinfo and first.tzinfo):
        value, first, last = map(on_own_clock, (value, first, last))
    if value < first:
        return -1
    if value > last:
        return 1
    return 0


def cells_of(documents: Iterable[Document], key: str) -> list[str]:
    """Each document's value as it is written, and "" for none."""
    keys: dict[str, Any] = {}
    cells, n_missing = [], 0
    for document in documents:
        try:
            value = value_at(document.metadata, key)
        except KeyError:
            value = None
            n_missing += 1
            keys.update(document.metadata)
        if value is None:
            value = ""
        cells.append(str(value).strip())
    if cells and n_missing == len(cells):
        raise ValueError(no_such_key(key, keys))
    if n_missing:
        warn(f"{n_missing:,} document(s) have no {key!r}, and get an empty label")
    return cells


def labels_of(documents: Iterable[Document], key: str) -> Iterator[str]:
    """Values that mean the same are all written in their commonest way, and missing ones as ""."""
    cells = cells_of(documents, key)
    spellings = {cell: spelling(cell) for cell, _ in Counter(cells).most_common()}
    meanings = type_column(key, spellings.values()).labels
    written = {"": ""}
    for cell, text in spellings.items():
        written.setdefault(meanings[text], cell)
    for cell in cells:
        yield written[meanings[spellings[cell]]]


def value_of(document: Document, key: str) -> Any:
    try:
        return value_at(document.metadata, key)
    except KeyError:
        return None


def no_such_key(key: str, keys: Collection[str]) -> str:
    problem = f"the documents have no column {key!r} and no value of that name"
    if not keys:
        return f"{problem}: they have no metadata. If it is a table, give {argument('column')}"
    return f"{problem}: choose from {first_few(list(keys), 30)}"
