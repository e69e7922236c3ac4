"""The table that every many-row result comes in."""

from __future__ import annotations

import dataclasses
import html
import os
import re
from collections.abc import Iterable, Sequence
from numbers import Integral, Real
from typing import Any, TypeVar, overload

from gensim_pu._utils.flat_csv import csv_bytes, csv_text
from gensim_pu._utils.validation import require_extra

Row = TypeVar("Row")

MAX_PRINTED_ROWS = 60
# Control characters would move a terminal's cursor, separators would break the line, overrides of
# the writing direction would reorder the columns, and a lone surrogate cannot be encoded.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


class Exportable:
    """Gives a result the same three exports as every other. A subclass defines `_table`."""

    def _table(self) -> Table[Any]:
        """The rows and columns to export."""
        raise NotImplementedError

    def to_dicts(self) -> list[dict[str, Any]]:
        """Give the rows as dictionaries.

        Returns
        -------
        list of dict
            For each row, a dictionary from column name to value.

        Examples
        --------
        >>> from collections import namedtuple
        >>> from gensim_pu.evaluation import Table
        >>> Row = namedtuple("Row", ["word", "n"])
        >>> table = Table([Row("cat", 1200), Row("tiger", 7)])
        >>> table.to_dicts()
        [{'word': 'cat', 'n': 1200}, {'word': 'tiger', 'n': 7}]
        """
        table = self._table()
        return [{name: getattr(row, name) for name in table.columns} for row in table]

    def to_dataframe(self) -> Any:
        """Give the rows as a DataFrame. This needs the ``pandas`` extra.

        Returns
        -------
        pandas.DataFrame
            A row for each row, with every column.

        Examples
        --------
        >>> from collections import namedtuple
        >>> from gensim_pu.evaluation import Table
        >>> Row = namedtuple("Row", ["word", "n"])
        >>> table = Table([Row("cat", 1200), Row("tiger", 7)])
        >>> table.to_dataframe()["n"].tolist()
        [1200, 7]
        """
        require_extra("pandas", "to_dataframe")
        import pandas

        return pandas.DataFrame(self.to_dicts(), columns=list(self._table().columns))

    def to_csv(self, path: str | os.PathLike[str] | None = None) -> str | None:
        """Write the rows as flat CSV, for R, pandas or a spreadsheet.

        An interval becomes the columns ``low`` and ``high``, metadata gets a column for each key,
        and a list of words fills one cell. Text that a spreadsheet would take for a formula gets an
        apostrophe before it. The title and the note are left out.

        Parameters
        ----------
        path : str or path-like, optional
            The file to write or replace, in UTF-8. A suffix such as ``.gz`` compresses it.

        Returns
        -------
        str or None
            The CSV, if there is no ``path``.

        Examples
        --------
        >>> from collections import namedtuple
        >>> from gensim_pu.evaluation import Table
        >>> Row = namedtuple("Row", ["word", "n", "interval"])
        >>> table = Table([Row("cat", 1200, (-0.5, 0.25)), Row("=sum", 7, None)])
        >>> print(table.to_csv(), end="")
        "word","n","low","high"
        "cat",1200,-0.5,0.25
        "'=sum",7,NA,NA
        """
        table = self._table()
        text = csv_text({name: [getattr(row, name) for row in table] for name in table.columns})
        if path is None:
            return text
        if not isinstance(path, str | os.PathLike):
            raise TypeError(f"path takes a file's name, or None for a string; got {path!r:.40}")
        from gensim_pu._utils.writing import writing

        with writing(path) as file:
            file.write(csv_bytes(text))
        return None


class Table(Exportable, Sequence[Row]):
    """A read-only sequence of rows with named attributes, which prints as aligned columns.

    Every result with many rows is a table. Iterate over it or index it to get rows, and slice it to
    get a smaller table. Printing shows the first 60 rows, as HTML in a notebook.

    Parameters
    ----------
    rows : iterable
        Instances of one dataclass or named tuple.
    columns : sequence of str, optional
        The attributes to print and export, which also give an empty table its header. The default
        is every field.
    title, note : str, default ""
        Text to print above and below the rows.

    Attributes
    ----------
    columns : tuple of str
        The attributes that are printed and exported. A row may have more.
    title : str
        The text above the rows.
    note : str
        The text below the rows.

    Examples
    --------
    >>> from collections import namedtuple
    >>> from gensim_pu.evaluation import Table
    >>> Row = namedtuple("Row", ["word", "n"])
    >>> table = Table([Row("cat", 1200), Row("tiger", 7)])
    >>> table
    word       n
    cat    1,200
    tiger      7
    >>> table[0].word, len(table)
    ('cat', 2)
    """

    # Rows that are too wide to print name fewer columns here. Exports still have `columns`.
    _printed: tuple[str, ...] = ()

    def __init__(
        self,
        rows: Iterable[Row],
        *,
        columns: Sequence[str] | None = None,
        title: str = "",
        note: str = "",
    ) -> None:
        self._rows = tuple(rows)
        if columns is None and self._rows:
            columns = field_names(type(self._rows[0]))
        self.columns = () if columns is None else tuple(columns)
        self.title = title
        self.note = note

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> Table[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | Table[Row]:
        if isinstance(index, slice):
            part = Table(self._rows[index], columns=self.columns, title=self.title)
            part._printed = self._printed
            return part
        return self._rows[index]

    def __len__(self) -> int:
        return len(self._rows)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Table) and self._rows == other._rows

    def _table(self) -> Table[Row]:
        return self

    def to_text(self, max_rows: int | None = None) -> str:
        """Give the table as aligned columns of text, with its title and note.

        Parameters
        ----------
        max_rows : int, optional
            The greatest number of rows to show. The default is all of them.

        Returns
        -------
        str
            The text. It says how many rows were left out, if any.

        Examples
        --------
        >>> from collections import namedtuple
        >>> from gensim_pu.evaluation import Table
        >>> Row = namedtuple("Row", ["word", "n"])
        >>> table = Table([Row("cat", 1200), Row("tiger", 7)])
        >>> print(table.to_text())
        word       n
        cat    1,200
        tiger      7
        """
        shown, names = self._rows[:max_rows], self._printed or self.columns
        columns = [_aligned(name, [getattr(row, name) for row in shown]) for name in names]
        body = ["  ".join(cells).rstrip() for cells in zip(*columns, strict=True)]
        parts = [self.title, *body, self._left_out(len(shown)), self.note]
        lines = "\n".join(filter(None, parts)).split("\n")
        return "\n".join(map(format_value, lines))

    def __repr__(self) -> str:
        return self.to_text(MAX_PRINTED_ROWS)

    def _repr_html_(self) -> str:
        shown, names = self._rows[:MAX_PRINTED_ROWS], self._printed or self.columns
        lines = [_tagged("th", names)]
        lines += [_tagged("td", [getattr(row, name) for name in names]) for row in shown]
        body = "".join(f"<tr>{line}</tr>" for line in lines)
        above = f"<caption>{html.escape(self.title)}</caption>" if self.title else ""
        below = _tagged("p", [*self._left_out(len(shown)).splitlines(), *self.note.splitlines()])
        return f"<table>{above}{body}</table>{below}"

    def _left_out(self, n_shown: int) -> str:
        if not self._rows:
            return "(no rows)"
        if n_shown < len(self):
            return f"... and {len(self) - n_shown:,} more rows"
        return ""


def field_names(row_class: Any) -> tuple[str, ...]:
    """The fields of a dataclass or a named tuple."""
    if dataclasses.is_dataclass(row_class):
        return tuple(field.name for field in dataclasses.fields(row_class))
    if hasattr(row_class, "_fields"):
        return row_class._fields
    raise TypeError(f"rows must be dataclasses or named tuples, not {row_class.__name__}")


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
    return _UNPRINTABLE.sub(lambda match: repr(match[0])[1:-1], str(value))


def _aligned(name: str, values: list[Any]) -> list[str]:
    """A column's cells, padded to one width on a terminal. Numbers are aligned to the right."""
    from wcwidth import wcswidth  # Its tables are slow to import, and `--help` needs none.

    cells = [format_value(cell) for cell in (name, *values)]
    width = max(map(wcswidth, cells))
    if any(isinstance(value, Real) and not isinstance(value, bool) for value in values):
        return [" " * (width - wcswidth(cell)) + cell for cell in cells]
    return [cell + " " * (width - wcswidth(cell)) for cell in cells]


def _tagged(tag: str, values: Iterable[Any]) -> str:
    return "".join(f"<{tag}>{html.escape(format_value(value))}</{tag}>" for value in values)
