"""The table that every many-row result comes in."""

from __future__ import annotations

import dataclasses
import html
from collections.abc import Iterable, Sequence
from numbers import Integral, Real
from typing import Any, TypeVar, overload

from gensim_pu._utils.validation import require_extra

Row = TypeVar("Row")

MAX_PRINTED_ROWS = 60


class Table(Sequence[Row]):
    """A read-only sequence of rows with named attributes, which prints as aligned columns.

    Rows are instances of one dataclass or named tuple. `columns` picks the attributes that are
    printed and exported (default: every field), and gives an empty table its header. `title`
    and `note` are printed above and below.
    """

    def __init__(
        self,
        rows: Iterable[Row],
        *,
        columns: Sequence[str] | None = None,
        title: str = "",
        note: str = "",
    ) -> None:
        self._rows = tuple(rows)
        if columns is None:
            columns = _field_names(self._rows[0]) if self._rows else ()
        self.columns = tuple(columns)
        self.title = title
        self.note = note

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> Table[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | Table[Row]:
        if isinstance(index, slice):
            return Table(self._rows[index], columns=self.columns, title=self.title)
        return self._rows[index]

    def __len__(self) -> int:
        return len(self._rows)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table) and self._rows == other._rows

    def to_dicts(self) -> list[dict[str, Any]]:
        """One dictionary a row, from column name to value."""
        return [{name: getattr(row, name) for name in self.columns} for row in self]

    def to_dataframe(self) -> Any:
        """The table as a pandas DataFrame."""
        require_extra("pandas", "to_dataframe")
        import pandas

        return pandas.DataFrame(self.to_dicts(), columns=list(self.columns))

    def to_text(self, max_rows: int | None = None) -> str:
        """Aligned columns, with every row unless `max_rows` is given. `print` shows 60."""
        shown = self._rows[:max_rows]
        columns = [_aligned(name, [getattr(row, name) for row in shown]) for name in self.columns]
        body = ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]
        return "\n".join(filter(None, [self.title, *body, self._left_out(len(shown)), self.note]))

    def __repr__(self) -> str:
        return self.to_text(MAX_PRINTED_ROWS)

    def _repr_html_(self) -> str:
        def tagged(tag: str, texts: Iterable[str]) -> str:
            return "".join(
                f"<{tag}>{html.escape(text)}</{tag}>" for text in texts if text or tag == "td"
            )

        shown = self[:MAX_PRINTED_ROWS].to_dicts()
        lines = [tagged("th", self.columns)]
        lines += [tagged("td", map(format_value, row.values())) for row in shown]
        body = "".join(f"<tr>{line}</tr>" for line in lines)
        below = tagged("p", [self._left_out(len(shown)), self.note])
        return f"<table>{tagged('caption', [self.title])}{body}</table>{below}"

    def _left_out(self, n_shown: int) -> str:
        if not self._rows:
            return "(no rows)"
        return f"... and {len(self) - n_shown:,} more rows" if n_shown < len(self) else ""


def format_value(value: Any) -> str:
    """One cell as a single line of printable text."""
    if value is None:
        return "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, Integral):
        return f"{int(value):,}"
    if isinstance(value, Real):
        number = float(value)
        return f"{number:.1e}" if 0 < abs(number) < 0.001 else f"{number:.3f}"
    if isinstance(value, list | tuple):
        return ", ".join(map(format_value, value))
    # A control character in a user's word must not move the terminal's cursor.
    return "".join(repr(c)[1:-1] if c < " " or "\x7f" <= c <= "\x9f" else c for c in str(value))


def _aligned(name: str, values: list[Any]) -> list[str]:
    cells = [name, *map(format_value, values)]
    width = max(map(len, cells))
    numeric = any(isinstance(value, Real) and not isinstance(value, bool) for value in values)
    return [cell.rjust(width) if numeric else cell.ljust(width) for cell in cells]


def _field_names(row: Any) -> Sequence[str]:
    if dataclasses.is_dataclass(row):
        return [field.name for field in dataclasses.fields(row)]
    if hasattr(row, "_fields"):
        return row._fields
    raise TypeError(f"rows must be dataclasses or named tuples, not {type(row).__name__}")
