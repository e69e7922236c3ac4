"""Choosing and labelling documents by their metadata."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from datetime import datetime
from numbers import Real
from typing import Any

from gensim_pu._utils.messages import argument, first_few, warn
from gensim_pu.documents.document import Document
from gensim_pu.documents.formats.columns import match, value_at


def select(
    documents: Iterable[Document], function: Callable[..., Any] | None, wanted: Mapping[str, Any]
) -> Iterator[Document]:
    """The documents that one call of `TextReader.where` asks for. If none, it says why."""
    tests = {key: _test(value) for key, value in wanted.items()}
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
        warn("no document meets the condition: check the spelling and letter case of its values")


def labels_of(documents: Iterable[Document], key: str, text_column: str) -> Iterator[str]:
    """Each document's value as a string, and "" for none. The text's own column is a key too.

    All are read before the first is given, so that a mistyped key gives no empty labels.
    """
    keys: dict[str, Any] = {}
    labels, n_missing = [], 0
    is_text = bool(match([text_column], key))
    for document in documents:
        values = document.metadata
        if is_text:
            values = {text_column: document.text, **values}
        try:
            labels.append(as_label(value_at(values, key)))
        except KeyError:
            labels.append("")
            n_missing += 1
            keys.update(document.metadata)
    if labels and n_missing == len(labels):
        raise ValueError(no_such_key(key, keys))
    if n_missing:
        warn(f"{n_missing:,} document(s) have no {key!r}, and get an empty label")
    yield from labels


def as_label(value: Any) -> str:
    if value is None:
        return ""
    return str(value).strip()


def value_of(document: Document, key: str) -> Any:
    try:
        return value_at(document.metadata, key)
    except KeyError:
        return None


def _test(wanted: Any) -> Callable[[Any], Any]:
    if callable(wanted):
        return wanted
    if isinstance(wanted, str) or not isinstance(wanted, Collection):
        wanted = [wanted]
    choices = set(map(comparable, wanted))

    def is_chosen(value: Any) -> bool:
        if isinstance(value, list):
            return not choices.isdisjoint(map(comparable, value))
        return comparable(value) in choices

    return is_chosen


def comparable(value: Any) -> str:
    """A CSV file and a command line have only strings, so 1999, 1999.0 and "1999" are equal."""
    if isinstance(value, Real) and not isinstance(value, bool) and value % 1 == 0:
        value = int(value)  # type: ignore[call-overload]
    text = unicodedata.normalize("NFC", as_label(value))
    if isinstance(value, datetime):
        return text.removesuffix(" 00:00:00")  # Frames and spreadsheets store a day as its start.
    if text.lower() in ("true", "false"):
        return text.lower()
    if text[:-2].lstrip("-").isdecimal():
        return text.removesuffix(".0")
    return text


def as_number(text: str) -> float | None:
    """The number that a cell spells, if any. Words such as "nan" and "infinity" stay words."""
    if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?", text):
        return float(text)
    return None


def no_such_key(key: str, keys: Collection[str]) -> str:
    problem = f"the documents have no column {key!r} and no value of that name"
    if not keys:
        return f"{problem}: they have no metadata. If it is a table, give {argument('column')}"
    return f"{problem}: choose from {first_few(list(keys), 30)}"
