"""Metadata from the names of files, by a pattern such as "{country}_{year}.txt"."""

import os
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator
from string import Formatter

from gensim_pu._utils.files import is_compressed
from gensim_pu._utils.messages import argument
from gensim_pu.documents.column_types import spelling
from gensim_pu.documents.document import Document, path_parts
from gensim_pu.documents.metadata import value_of

# The time to match a name grows exponentially with this.
_MOST_FIELDS = 12


def values_in_names(files: list[str], pattern: str) -> dict[str, dict[str, str]]:
    """Each file's value for each of the pattern's fields."""
    names = _fields(pattern)
    splits = {file: _splits(file, pattern) for file in files}
    # The other files show that the year is the last part of south_africa_1999.
    clear = [first for first, last in splits.values() if first == last]
    digits = [name for name in names if clear and all(each[name].isdecimal() for each in clear)]
    values = {}
    for file, (first, last) in splits.items():
        if first != last:
            first, last = _splits(file, pattern, digits)
        if first != last:
            raise ValueError(
                f"{file} fits {argument('name_pattern', pattern)} in two ways, as {first} and as "
                f"{last}. Write {{year:d}} for a field of digits, or rename the file"
            )
        values[file] = first
    return values


def with_name_values(
    documents: Iterable[Document], values: dict[str, dict[str, str]]
) -> Iterator[Document]:
    for document in documents:
        added = values[document.file]
        for name, value in added.items():
            if document.metadata and spelling(value_of(document, name)) not in ("", value):
                raise ValueError(
                    f"{document.file}, {document.location}, has another {name!r} than its file's "
                    f"name: call that field something else in {argument('name_pattern')}"
                )
        document.metadata = {**document.metadata, **added}
        yield document


def _fields(pattern: str) -> list[str]:
    try:
        fields = [each[1:] for each in Formatter().parse(pattern) if each[1] is not None]
    except (TypeError, ValueError):
        fields = []
    names = [name for name, _, _ in fields if name]
    is_plain = all(form in ("", "d") and not conversion for _, form, conversion in fields)
    if not (names and is_plain) or len(set(names)) < len(names) or len(fields) > _MOST_FIELDS:
        raise ValueError(
            f"{argument('name_pattern')} takes a file's name with 1 to {_MOST_FIELDS} different "
            f"fields in braces, such as '{{country}}_{{year}}.txt'; got {pattern!r:.80}"
        )
    return names


def _splits(file: str, pattern: str, digits: Collection[str] = ()) -> list[dict[str, str]]:
    """The values when early fields take as little as they can, and when they take as much."""
    parts = list(Formatter().parse(unicodedata.normalize("NFC", pattern)))
    names = [name for _, name, _, _ in parts if name is not None]
    path = _compared_part(file, pattern)
    splits = []
    for repeat in ("+?", "+"):
        expression = ""
        for literal, name, form, _ in parts:
            expression += re.escape(literal)
            if form or name in digits:
                expression += rf"(\d{repeat})"
            elif name is not None:
                expression += f"([^/]{repeat})"
        found = re.fullmatch(expression, path, re.IGNORECASE)
        if found is None:
            raise ValueError(
                f"{file} does not fit {argument('name_pattern', pattern)}: mend the pattern, in "
                "which {} stands for any part, or leave the file out of the corpus"
            )
        splits.append({name: x for name, x in zip(names, found.groups(), strict=True) if name})
    return splits


def _compared_part(file: str, pattern: str) -> str:
    """As many folders and suffixes as the pattern has."""
    path = "/".join(path_parts(file)[-1 - pattern.count("/") :])
    if is_compressed(path) and not is_compressed(pattern):
        path = os.path.splitext(path)[0]
    if not re.search(r"\.(\w+|\{\w*\})$", pattern):
        path = re.sub(r"\.[^\W\d]\w*$", "", path)
    return unicodedata.normalize("NFC", path)
