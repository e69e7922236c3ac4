"""Writing rows so that R, pandas and spreadsheets read the right types, and run no formula."""

import csv
import io
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from numbers import Integral, Real
from typing import Any

# A cell that a spreadsheet would run. Leading apostrophes match too, so escaping can be undone.
_FORMULA = re.compile(r"'*[-=+@\t\r]")
_NEGATIVE_NUMBER = re.compile(r"-(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?", re.ASCII)

Columns = dict[str, Sequence[Any]]


class _Unquoted(str):
    """`csv.writer` leaves out the quotes of whatever has `__float__`."""

    def __float__(self) -> float:
        return math.nan


def spreadsheet_text(cell: str) -> str:
    """The cell, with an apostrophe in front if a spreadsheet would run it as a formula."""
    if _FORMULA.match(cell) and not _NEGATIVE_NUMBER.fullmatch(cell):
        return "'" + cell
    return cell


def typed_text(cell: str) -> str:
    """A cell without the spaces around it, or the apostrophe that `spreadsheet_text` added."""
    if cell.startswith("'") and _FORMULA.match(cell):
        cell = cell[1:]
    return cell.strip()


def csv_text(columns: Columns) -> str:
    """The header and the rows, with each text in quotes, since a spreadsheet may split at `;`."""
    flat = _flattened(columns)
    if not flat:
        return ""
    rows = [flat, *zip(*flat.values(), strict=True)]
    return _written(rows, ",", csv.QUOTE_NONNUMERIC)


def tsv_line(row: Sequence[Any]) -> str:
    """Cells between tabs, with quotes where they are needed, or the row would be a comment."""
    if row[0].startswith(("#", "`")):
        return _written([row], "\t", csv.QUOTE_NONNUMERIC)
    return _written([row], "\t", csv.QUOTE_MINIMAL)


def _written(rows: Iterable[Iterable[Any]], delimiter: str, quoting: Any) -> str:
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, quoting=quoting, lineterminator="\n")
    writer.writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def csv_bytes(text: str) -> bytes:
    """Without a byte order mark, Excel takes UTF-8 for the system's old encoding."""
    if text.isascii():
        return text.encode()
    return text.encode("utf-8-sig", "backslashreplace")


def _flattened(columns: Columns) -> Columns:
    """A column for each key of a mapping and each end of an interval. Plain columns keep names."""
    parts = {name: _parts(name, values) for name, values in columns.items()}
    taken = {name for name in columns if parts[name] is None}
    flat: Columns = {}
    for name, inner in parts.items():
        if inner is None:
            flat[name] = columns[name]
            continue
        for key, values in _flattened(inner).items():
            while key in taken or not key:
                key = f"{name}_{key}"
            taken.add(key)
            flat[key] = values
    return flat


def _parts(name: str, values: Sequence[Any]) -> Columns | None:
    given = [value for value in values if value is not None]
    if given and all(isinstance(value, Mapping) for value in given):
        rows = [{str(key): item for key, item in (value or {}).items()} for value in values]
        keys = dict.fromkeys(key for row in rows for key in row)
        return {key: [row.get(key) for row in rows] for key in keys}
    if name == "metadata" and not given:
        return {}
    # Known by its name, so that a table without any interval has the same header.
    if name.endswith("interval") and all(map(_is_interval, given)):
        prefix = name.removesuffix("interval")
        ends = [value or (None, None) for value in values]
        return {prefix + "low": [end[0] for end in ends], prefix + "high": [end[1] for end in ends]}
    return None


def _is_interval(value: Any) -> bool:
    return isinstance(value, tuple | list) and len(value) == 2


def _cell(value: Any) -> str:
    text = _text(value)
    if isinstance(text, _Unquoted):
        return text
    return spreadsheet_text(text)


def _text(value: Any) -> str:
    """A truth value, a number or a missing value is spelled as in R, which pandas reads too."""
    if type(value) is str:
        return value.replace("\0", "\ufffd")  # Python 3.10's writer refuses a NUL.
    kind = type(value).__name__  # NumPy and pandas are slow to import.
    if value is None or kind in ("NAType", "NaTType"):
        return _Unquoted("NA")
    if kind in ("bool", "bool_"):
        return _Unquoted(str(value).upper())
    if isinstance(value, Integral):
        return _Unquoted(int(value))
    if isinstance(value, Real):
        return _Unquoted(repr(float(value)).replace("inf", "Inf").replace("nan", "NA"))
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping):
        return ", ".join(map(_text, value))
    return str(value)
