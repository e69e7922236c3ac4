"""Choosing and labelling documents by their metadata."""

import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from datetime import datetime
from numbers import Real
from typing import Any

from gensim_pu._utils.messages import first_few, warn
from gensim_pu.documents.document import Document
from gensim_pu.documents.formats.columns import match, value_at


def select(
    documents: Iterable[Document], function: Callable[..., Any] | None, wanted: Mapping[str, Any]
) -> Iterator[Document]:
    """The documents that one call of `TextReader.where` asks for. If none, it says why."""
    tests = {key: _test(value) for key, value in wanted.items()}
    seen: dict[str, dict[str, None]] = {key: {} for key in tests}
    keys: dict[str, Any] = {}
    is_met = False
    for document in documents:
        values = {key: value_of(document, key) for key in tests}
        if not is_met:
            keys.update(document.metadata)
            for key, value in values.items():
                if value is not None and len(seen[key]) < 20:
                    seen[key][as_label(value)] = None
        matches = all(values[key] is not None and tests[key](values[key]) for key in tests)
        if matches and (function is None or function(document)):
            is_met = True
            yield document
    if not is_met:
        for key in (key for key in tests if not seen[key]):
            raise ValueError(no_such_key(key, keys))
        found = (f"; {key!r} has values such as {first_few(list(seen[key]))}" for key in seen)
        warn(f"no document meets the condition{''.join(found)}")


def labels_of(documents: Iterable[Document], key: str, text_column: str) -> Iterator[str]:
    """Each document's value as a string, and "" for none. The text's own column is a key too."""
    keys: dict[str, Any] = {}
    n_missing, is_known, is_text = 0, False, bool(match([text_column], key))
    for document in documents:
        values = {text_column: document.text, **document.metadata} if is_text else document.metadata
        try:
            value = value_at(values, key)
        except KeyError:
            n_missing += 1
            keys.update(document.metadata)
            if is_known:
                yield ""
            continue
        if not is_known:
            # Earlier labels waited, so that a mistyped key gives an error and no empty labels.
            yield from [""] * n_missing
            is_known = True
        yield as_label(value)
    if n_missing and not is_known:
        raise ValueError(no_such_key(key, keys))
    if n_missing:
        warn(f"{n_missing:,} document(s) have no {key!r}, and get an empty label")


def as_label(value: Any) -> str:
    return "" if value is None else str(value).strip()


def value_of(document: Document, key: str) -> Any:
    try:
        return value_at(document.metadata, key)
    except KeyError:
        return None


def _test(wanted: Any) -> Callable[[Any], Any]:
    if callable(wanted):
        return wanted
    is_several = isinstance(wanted, Collection) and not isinstance(wanted, str)
    choices = set(map(comparable, wanted if is_several else [wanted]))
    return lambda value: (
        not choices.isdisjoint(map(comparable, value if isinstance(value, list) else [value]))
    )


def comparable(value: Any) -> str:
    """A CSV file and a command line have only strings, so 1999, 1999.0 and "1999" are equal."""
    if isinstance(value, Real) and not isinstance(value, bool) and value % 1 == 0:
        value = int(value)  # type: ignore[call-overload]
    text = unicodedata.normalize("NFC", as_label(value))
    if isinstance(value, datetime):
        return text.removesuffix(" 00:00:00")  # Frames and spreadsheets store a day as its start.
    if text.lower() in ("true", "false"):
        return text.lower()
    return text.removesuffix(".0") if text[:-2].lstrip("-").isdecimal() else text


def as_number(text: str) -> float | None:
    """The number that a cell spells, if any. Words such as "nan" and "infinity" stay words."""
    is_number = re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,2})?", text)
    return float(text) if is_number else None


def no_such_key(key: str, keys: Iterable[str]) -> str:
    known = f"choose from {first_few(list(keys), 30)}" if keys else "they have no metadata"
    return f"the documents have no column {key!r} and no value of that name: {known}"
