"""The documents' metadata as columns, and the groups that a column makes."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import cache
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import regex

from gensim_pu._utils.messages import argument, first_few, warn
from gensim_pu._utils.validation import check_int
from gensim_pu.documents import Document
from gensim_pu.documents.column_types import (
    DATES,
    LABELS,
    NUMBERS,
    TypedColumn,
    folded,
    natural_order,
    spelling,
    type_column,
)
from gensim_pu.documents.dates import Span, on_own_clock
from gensim_pu.documents.formats.columns import match
from gensim_pu.documents.metadata import cells_of
from gensim_pu.study.file_names import folder_of

BINS = 8
# Months, or a century's decades, would fill eight bins unevenly.
_MOST_UNBINNED = 12
MAX_GROUPS = 500
_YEARS = regex.compile(r"(\d{4}) ?(?:[-–]|to) ?(\d{4}|\p{L}*)")
_FILE_COLUMNS: dict[str, Callable[[str], str]] = {"file": str, "folder": folder_of}

Bins = int | Sequence[float | str] | None


class Column(NamedTuple):
    """One value a document. A missing one is "" in `labels`, and NaN in `numbers`.

    `numbers` is None unless every value is a number or a date, which counts in years.
    """

    name: str
    labels: np.ndarray
    numbers: np.ndarray | None
    typed: TypedColumn = TypedColumn("", LABELS, {})

    @property
    def is_known(self) -> np.ndarray:
        return self.labels != ""

    @property
    def texts(self) -> list[str]:
        """The distinct values that are no plain numbers."""
        labels = dict.fromkeys(self.labels[self.is_known])
        return [label for label in labels if not regex.fullmatch(r"[-+]?\d*[.,]?\d+", label)]


class Groups(NamedTuple):
    """`of_document` gives each document's place in `names`, or -1 if it is in no group.

    The names' order means something if `is_ordered`, and is otherwise only the alphabet's.
    `numbers` has each group's mean value, if `by` is a column of numbers or dates. Without `by`,
    the chosen documents are one group, whose name is None.

    `positions` has each group's place on a true axis, which is the middle of a range: floats for
    numbers and years, and `datetime.date` for dates. Labels have places only if each is a span
    of years, such as "1790-1860". Otherwise it is None, and groups stand at equal steps.
    """

    by: str | None
    names: list[Any]
    of_document: np.ndarray
    is_ordered: bool = False
    numbers: np.ndarray | None = None
    positions: list[Any] | None = None


def column_names(documents: Sequence[Document]) -> list[str]:
    return list(dict.fromkeys(key for document in documents for key in document.metadata))


def with_file_columns(documents: Sequence[Document], names: Sequence[Any]) -> Sequence[Document]:
    """With the columns "file" and "folder", if `names` has one that the metadata lacks."""
    if not any(document.file for document in documents):
        return documents
    for name, value_of in _FILE_COLUMNS.items():
        if match(names, name) and not match(column_names(documents), name):
            documents = [
                replace(each, metadata={**each.metadata, name: value_of(each.file)})
                for each in documents
            ]
    return documents


def read_column(documents: Sequence[Document], name: Any) -> Column:
    if not isinstance(name, str):
        raise TypeError(
            f"a column is named by a string, here one of {first_few(column_names(documents), 30)}; "
            f"got {name!r:.40}"
        )
    documents = with_file_columns(documents, [name])
    if not column_names(documents):
        raise ValueError(
            f"the documents have no column {name!r}, nor any metadata. Use 'file' or 'folder' for "
            "documents from files, or give a table, or Document(text, metadata) for each text"
        )
    cells = list(map(cache(spelling), cells_of(documents, name)))
    typed = type_column(name, cells)
    labels = np.array([typed.labels[cell] for cell in cells], object)
    if typed.kind == LABELS:
        return Column(name, labels, None, typed)
    numbers = {cell: _number(span) for cell, span in typed.spans.items()}
    return Column(name, labels, np.array([numbers.get(cell, np.nan) for cell in cells]), typed)


def _number(span: Span) -> float:
    """A date counts from its start, as its year with a fraction."""
    if not isinstance(span.first, datetime):
        return float(span.first)
    moment = on_own_clock(span.first)
    return moment.year + (moment - datetime(moment.year, 1, 1)) / timedelta(366)


def groups_of(column: Column, bins: Bins = None, chosen: np.ndarray | bool = True) -> Groups:
    """The column's values, in order. Numbers are binned if there are many, or if `bins` is given.

    `bins` is the most groups to make, or their lower edges, or for text the values in order.
    Documents outside the mask `chosen` are in no group.
    """
    known = column.is_known & chosen
    if not known.any():
        raise ValueError(f"no chosen document has a value for {column.name!r}")
    means = None
    positions: list[Any] | None
    if column.numbers is not None:
        numbers = column.numbers[known]
        ends, places = _binned(column, numbers, column.labels[known], bins)
        names = [" to ".join(dict.fromkeys(pair)) for pair in ends]
        inside = places >= 0
        means = np.bincount(places[inside], numbers[inside]) / np.bincount(places[inside])
        positions = _middles(column, ends)
    else:
        names = _in_order(column, known, bins)
        positions = _middle_years(names)
        index = {name: at for at, name in enumerate(names)}
        places = np.array([index.get(label, -1) for label in column.labels[known]])
    if len(names) > MAX_GROUPS:
        raise ValueError(
            f"{column.name!r} makes {len(names):,} groups, and the limit is {MAX_GROUPS}; choose a "
            "column with fewer values"
        )
    of_document = np.full(len(known), -1)
    of_document[known] = places
    n_left = np.count_nonzero((of_document < 0) & chosen)
    if n_left:
        warn(f"{n_left:,} document(s) are in no group of {column.name!r}, and are left out")
    is_numbered = column.numbers is not None or all(name[0].isdigit() for name in names)
    is_ordered = is_numbered or bins is not None
    return Groups(column.name, names, of_document, is_ordered, means, positions)


def _middles(column: Column, ends: list[tuple[str, str]]) -> list[Any]:
    if column.typed.kind == DATES:
        labels, spans = column.typed.labels, column.typed.spans
        days = {labels[cell]: span.first.date() for cell, span in spans.items()}
        return [days[first] + (days[last] - days[first]) / 2 for first, last in ends]
    assert column.numbers is not None
    numbers = dict(zip(column.labels, column.numbers.tolist(), strict=True))
    return [(numbers[first] + numbers[last]) / 2 for first, last in ends]


def _middle_years(names: list[str]) -> list[Any] | None:
    ranges = [_YEARS.fullmatch(name) for name in names]
    if not all(ranges):
        return None
    middles, length = [], 0
    for found in ranges:
        # An open range, such as "1990-now", counts as long as the one before it.
        if found[2].isdecimal():
            length = int(found[2]) - int(found[1])
        middles.append(int(found[1]) + length / 2)
    if len(set(middles)) < len(middles):  # Such as 1990-spring and 1990-autumn.
        return None
    return middles


def _in_order(column: Column, known: np.ndarray, bins: Any) -> list[str]:
    """A column's labels, or those that `bins` lists."""
    if bins is None:
        if column.typed.problem:
            raise ValueError(
                f"{column.name!r} {column.typed.problem}. Or list the values in order, in "
                + argument("bins")
            )
        return sorted(set(column.labels[known]), key=lambda label: (natural_order(label), label))
    values = {folded(column.name, label): label for label in column.labels if label}
    given = []
    if np.ndim(bins) > 0:
        given = list(map(spelling, bins))
    unknown = [name for name in given if folded(column.name, name) not in values]
    if given and not unknown:
        return list(dict.fromkeys(values[folded(column.name, name)] for name in given))
    column.typed.check()
    if not given or type_column(column.name, given).kind != LABELS:
        raise ValueError(
            f"{column.name!r} holds {first_few(column.texts) or 'codes'}, so it cannot be cut into "
            f"ranges. For text, {argument('bins')} lists the values in order"
        )
    raise ValueError(
        f"{column.name!r} has no value {first_few(unknown)}; choose from "
        + first_few(list(values.values()), 30)
    )


def _binned(
    column: Column, numbers: np.ndarray, labels: np.ndarray, bins: Any
) -> tuple[list[tuple[str, str]], np.ndarray]:
    """The labels of the least and the greatest value in each group, and each number's group."""
    values, examples, places = np.unique(numbers, return_index=True, return_inverse=True)
    labels = labels[examples]
    if bins is None:
        bins = _MOST_UNBINNED
        if len(values) > _MOST_UNBINNED:
            bins = BINS
    if np.ndim(bins) == 0:
        n_groups = min(check_int("bins", bins, 2), len(values))
        # Equally many distinct values each, so that a wordy year does not shorten its group.
        firsts = np.arange(n_groups) * len(values) // n_groups
    else:
        bounds = list(map(spelling, bins))
        spans = column.typed.with_bounds(bounds)
        edges = [_number(spans[bound]) for bound in bounds if bound in spans]
        if not edges or len(edges) < len(bounds) or edges != sorted(set(edges)):
            raise ValueError(
                f"bins takes a number of groups, or their rising lower edges; got {bins!r}"
            )
        # Beside edges that are dates, numbers are read as years or as a spreadsheet's days.
        if column.typed.kind == NUMBERS:
            values = np.array([_number(spans[label]) for label in labels])
        firsts = np.unique(np.searchsorted(values, np.array(edges)))
        firsts = firsts[firsts < len(values)]
        if not len(firsts):
            raise ValueError(f"every edge in bins is above the greatest value, {labels[-1]}")
    ends = [(labels[first], labels[stop - 1]) for first, stop in pairwise([*firsts, len(values)])]
    return ends, np.searchsorted(firsts, places, side="right") - 1
