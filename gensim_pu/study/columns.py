"""The documents' metadata as columns, and the groups that a column makes."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import regex

from gensim_pu._utils.messages import argument, first_few, warn
from gensim_pu._utils.validation import check_int
from gensim_pu.documents import Document
from gensim_pu.documents.formats.columns import match
from gensim_pu.documents.metadata import as_number, comparable, labels_of
from gensim_pu.study.file_names import folder_of

BINS = 8
# Months, or a century's decades, would fill eight bins unevenly.
_MOST_UNBINNED = 12
MAX_GROUPS = 500
# How R and pandas write a missing number.
_NO_NUMBER = ("", "NA", "NaN", "nan")
_OTHER_DATE = regex.compile(r"\d\d?([-/. ])(\d\d?|\p{L}{3,})\1\d{2,4}\b|\d{4}/\d\d?/\d")
_FILE_COLUMNS: dict[str, Callable[[str], str]] = {"file": str, "folder": folder_of}

Bins = int | Sequence[float | str] | None


class Column(NamedTuple):
    """One value a document. A missing one is "" in `labels`, and NaN in `numbers`.

    `numbers` is None unless every value is a number or a date, which counts in years.
    """

    name: str
    labels: np.ndarray
    numbers: np.ndarray | None

    @property
    def is_known(self) -> np.ndarray:
        return self.labels != ""

    @property
    def texts(self) -> list[str]:
        """The distinct values that are neither numbers nor dates."""
        return [label for label in dict.fromkeys(self.labels) if label and number_of(label) is None]


class Groups(NamedTuple):
    """`of_document` gives each document's place in `names`, or -1 if it is in no group.

    The names' order means something if `is_ordered`, and is otherwise only the alphabet's.
    `numbers` has each group's mean value, if `by` is a column of numbers or dates. Without `by`,
    the chosen documents are one group, whose name is None.

    `positions` has each group's place on a true axis, which is the middle of a range: floats for
    numbers and years, and `datetime.date` for dates. Labels have places only if each is a range
    such as "1790-1860". Otherwise it is None, and even ordered groups stand at equal steps.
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
    values, places = np.unique(
        np.array([*labels_of(documents, name, "")], object), return_inverse=True
    )
    # Frames and spreadsheets store a day as its start.
    labels = np.array([comparable(value).removesuffix(" 00:00:00") for value in values], object)
    numbers = np.array([np.nan if label in _NO_NUMBER else number_of(label) for label in labels])
    if None in numbers or np.isnan(numbers).all():
        for doubt in _doubts(labels):
            warn(f"{name!r} has {doubt}")
        return Column(name, labels[places], None)
    labels[np.isnan(numbers)] = ""
    return Column(name, labels[places], numbers[places])


def _doubts(labels: np.ndarray) -> Iterator[str]:
    """What may not be meant as groups. Nothing is guessed: NA may be Namibia, and 1,250 about 1."""
    given = [label for label in labels if label not in _NO_NUMBER]
    absent = [label for label in labels if label and label in _NO_NUMBER]
    with_commas = [label for label in given if "," in label]
    if with_commas and all(regex.fullmatch(r"[-+]?\d[\d.,]*", label) for label in given):
        yield (
            f"numbers with commas, such as {with_commas[0]!r}, so each value counts as a group. "
            "For numbers, save them with a decimal point and no thousands separator"
        )
    elif given and all(map(_OTHER_DATE.match, given)):
        yield (
            f"dates such as {given[0]!r}, so each value counts as a group, and their order is not "
            "that of time. Write dates as 1848-03-15"
        )
    elif absent:
        yield f"the value {absent[0]!r}, which counts as any other. If it means none, empty it"
    spellings = defaultdict(set)
    for label in given:
        spellings[" ".join(label.casefold().split())].add(label)
    alike = [sorted(each) for each in spellings.values() if len(each) > 1]
    if alike:
        yield (
            f"values that differ only in capitals or spaces, such as {first_few(alike[0])}. They "
            "count as different, so spell them alike if they are the same"
        )


def number_of(label: str) -> float | None:
    """The number that a label spells, or for an ISO day or month its year with a fraction."""
    if regex.match(r"\d{4}-\d\d(-\d\d|$)", label):
        with suppress(ValueError):
            day = f"{label}-01" if label.count("-") == 1 else label.removesuffix("Z")
            moment = datetime.fromisoformat(day).replace(tzinfo=None)
            return moment.year + (moment - datetime(moment.year, 1, 1)) / timedelta(366)
    return as_number(label)


def groups_of(column: Column, bins: Bins = None, chosen: np.ndarray | bool = True) -> Groups:
    """The column's values, in order. Numbers are binned if there are many, or if `bins` is given.

    `bins` is the most groups to make, or their lower edges, or for text the values in order.
    Documents outside the mask `chosen` are in no group.
    """
    known = column.is_known & chosen
    if not known.any():
        raise ValueError(f"no chosen document has a value for {column.name!r}")
    means = positions = None
    if column.numbers is not None:
        numbers = column.numbers[known]
        names, places = _binned(numbers, column.labels[known], bins)
        inside = places >= 0
        means = np.bincount(places[inside], numbers[inside]) / np.bincount(places[inside])
        positions = [_middle(name) for name in names]
    else:
        if bins is None:
            names = sorted(set(column.labels[known]), key=_in_natural_order)
        else:
            names = _in_given_order(column, bins)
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


def _middle(name: str) -> Any:
    first, *_, last = name.split(" to ") * 2
    if as_number(first) is not None and as_number(last) is not None:
        return (float(first) + float(last)) / 2
    start, end = (datetime.fromisoformat(f"{day}-01-01"[:10]).date() for day in (first, last))
    return start + (end - start) / 2


def _in_given_order(column: Column, bins: Any) -> list[str]:
    if np.ndim(bins) == 0 or all(number_of(comparable(name)) is not None for name in bins):
        raise ValueError(
            f"{column.name!r} holds {first_few(column.texts)}, so it cannot be cut into ranges. "
            f"For text, {argument('bins')} lists the values in order"
        )
    names = list(dict.fromkeys(map(comparable, bins)))
    values = [label for label in dict.fromkeys(column.labels) if label]
    unknown = [name for name in names if name not in values]
    if unknown:
        raise ValueError(
            f"{column.name!r} has no value {first_few(unknown)}; choose from "
            + first_few(values, 30)
        )
    return names


def _binned(numbers: np.ndarray, labels: np.ndarray, bins: Any) -> tuple[list[str], np.ndarray]:
    """A group is named by the least and the greatest value in it."""
    values, examples, places = np.unique(numbers, return_index=True, return_inverse=True)
    labels = labels[examples]
    if bins is None:
        bins = BINS if len(values) > _MOST_UNBINNED else _MOST_UNBINNED
    if np.ndim(bins) == 0:
        n_groups = min(check_int("bins", bins, 2), len(values))
        # Equally many distinct values each, so that a wordy year does not shorten its group.
        firsts = np.arange(n_groups) * len(values) // n_groups
    else:
        edges = [number_of(comparable(edge)) for edge in bins]
        if not edges or None in edges or edges != sorted(set(edges)):  # type: ignore[type-var]
            raise ValueError(
                f"bins takes a number of groups, or their rising lower edges; got {bins!r}"
            )
        firsts = np.unique(np.searchsorted(values, np.array(edges)))
        firsts = firsts[firsts < len(values)]
        if not len(firsts):
            raise ValueError(f"every edge in bins is above the greatest value, {labels[-1]}")
    ends = [(labels[first], labels[stop - 1]) for first, stop in pairwise([*firsts, len(values)])]
    names = [" to ".join(dict.fromkeys(pair)) for pair in ends]
    return names, np.searchsorted(firsts, places, side="right") - 1


def _in_natural_order(label: str) -> tuple[list[Any], str]:
    """So that "part 9" comes before "part 10"."""
    parts: list[Any] = regex.split(r"(\d+)", label.casefold())
    parts[1::2] = map(int, parts[1::2])
    return parts, label
