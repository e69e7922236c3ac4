"""JSON Lines, and a JSON file that is one array of objects."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from gensim_pu._utils.files import (
    check_encoding,
    content_suffix,
    read_lines,
    read_pieces,
    read_whole,
)
from gensim_pu._utils.messages import argument
from gensim_pu.text.document import Document
from gensim_pu.text.formats.options import ReadOptions
from gensim_pu.text.formats.records import Records, read_records

_FORMS = (
    'JSON Lines has one whole {"name": "value"} object on each line, and other JSON must be one '
    "array of such objects"
)
_decode = json.JSONDecoder(strict=False).decode  # People leave tabs in strings.


def read(file: str, options: ReadOptions) -> Iterator[Document]:
    """A document for each object, with its other keys as metadata."""
    # An array may be a single line, which must not be read before its size is checked.
    if content_suffix(file) == ".json" and next(read_pieces(file, options.encoding, 1), "") == "[":
        return _read_array(file, options)
    return from_lines(file, read_lines(file, options.encoding), options)


def from_lines(file: str, lines: Iterable[str], options: ReadOptions) -> Iterator[Document]:
    """The same for a file that is open already, since a pipe can be read only once."""
    filled = ((n, line) for n, line in enumerate(lines, 1) if line and not line.isspace())
    first = list(islice(filled, 1))
    if first and first[0][1].lstrip().startswith("["):
        return _read_array(file, options)
    return read_records(file, _lines(file, chain(first, filled)), options.column, "line")


def _read_array(file: str, options: ReadOptions) -> Iterator[Document]:
    return read_records(file, _items(file, options.encoding), options.column, "record")


def _lines(file: str, lines: Iterable[tuple[int, str]]) -> Records:
    for number, line in lines:
        try:
            record = _decode(line)
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", error)  # Its own line number is always 1.
            message = f"{file}, line {number}, is not a JSON object ({cause}): {_FORMS}"
            raise ValueError(message) from error
        if not isinstance(record, dict):
            raise ValueError(f"{file}, line {number}, is not a JSON object: {_FORMS}")
        yield number, record


def _items(file: str, encoding: str | None) -> Records:
    try:
        items = _decode(read_whole(file).getvalue().decode(check_encoding(encoding)))
    except UnicodeError as error:
        raise ValueError(
            f"{file} is not {encoding or 'UTF-8'} text ({error}): mend that byte, or name the "
            f"file's {argument('encoding')}"
        ) from error
    except (json.JSONDecodeError, RecursionError) as error:
        raise ValueError(f"{file} is not one JSON array ({error}): {_FORMS}") from error
    for number, item in enumerate(items, 1):
        if not isinstance(item, dict):
            raise ValueError(f"{file}, record {number}, is not a JSON object: {_FORMS}")
        yield number, item
