"""Excel and OpenDocument spreadsheets: every sheet that has the column."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineWorkbook, PasswordError

from gensim_pu._utils.files import UnreadableFileError, check_zip, read_whole
from gensim_pu._utils.messages import first_few, warn
from gensim_pu.documents.delimited import TOP_ROWS, Row, below_titles, row_of
from gensim_pu.documents.document import Document
from gensim_pu.documents.formats._sheet_extents import MergedCell, check_extents
from gensim_pu.documents.formats.columns import find_text_column, metadata_keys, missing_column
from gensim_pu.documents.formats.options import ReadOptions


def read(file: str, options: ReadOptions) -> Iterator[Document]:
    """A document for each row, with the other columns and the sheet's name as metadata."""
    lacking: dict[str, list[str]] = {}  # The headings of each sheet that lacks the column.
    has_column = False
    for name, sheet, merged in _sheets(file):
        top = [
            row_of(f"{file}, {name}", number, map(str, values))
            for number, values in islice(_filled_rows(sheet), TOP_ROWS)
        ]
        found = find_text_column(top, options)
        if found:
            has_column = True
            # A text is read once, however many rows its cell covers.
            merged = [cell for cell in merged if cell.column != found[2]]
            yield from _documents(file, name, _filled_rows(sheet, merged), *found)
        else:
            lacking[name] = below_titles(top)[0].cells
    if lacking and not has_column:
        advice = "If those are not the header, make the header the first row"
        raise missing_column(file, options.column, dict.fromkeys(chain(*lacking.values())), advice)
    if lacking:
        warn(
            f"{file}: {len(lacking)} sheet(s) have no column {options.column!r} and were skipped: "
            + first_few(list(lacking))
        )


def only_sheet(file: str) -> list[tuple[int, list[Any]]]:
    """The numbered rows of a workbook that holds one table, without its empty columns."""
    sheets = list(_sheets(file))
    if len(sheets) != 1:
        raise ValueError(
            f"{file} has {len(sheets)} sheets with content, and must have one: save the table alone"
        )
    _, sheet, merged = sheets[0]
    return [(number, values[sheet.start[1] :]) for number, values in _filled_rows(sheet, merged)]


def _sheets(file: str) -> Iterator[tuple[str, Any, list[MergedCell]]]:
    """Each sheet that is not blank, with its name and its merged cells."""
    whole = read_whole(file)
    try:
        merged_in_ods = None
        if whole.read(2) == b"PK":  # All but the old .xls.
            with ZipFile(whole) as archive:
                check_zip(archive, file)
                merged_in_ods = check_extents(archive, file)
        whole.seek(0)
        workbook = CalamineWorkbook.from_filelike(whole)
        for name in workbook.sheet_names:
            try:
                sheet = workbook.get_sheet_by_name(name, load_merged_cells=merged_in_ods is None)
            except TypeError:  # The releases for Python 3.10 always load them.
                sheet = workbook.get_sheet_by_name(name)
            if sheet.start is None or not any(_filled_rows(sheet)):
                continue
            if merged_in_ods is None:
                ranges = sheet.merged_cell_ranges
                yield name, sheet, [MergedCell(top, end[0], left) for (top, left), end in ranges]
            else:
                yield name, sheet, merged_in_ods[name]
    except PasswordError as error:
        raise UnreadableFileError(f"{file} has a password: save a copy without one") from error
    except (CalamineError, BadZipFile) as error:
        raise UnreadableFileError(f"{file} is damaged, or is no spreadsheet ({error})") from error


def _filled_rows(sheet: Any, merged: Iterable[MergedCell] = ()) -> Iterator[tuple[int, list[Any]]]:
    """Each row that is not blank, with its number, from column A on.

    A merged cell gives its value to each of its rows.
    """
    margin = [""] * sheet.start[1]
    waiting = sorted(merged, reverse=True)
    above: dict[int, tuple[int, Any]] = {}  # For a column: the merged cell's last row, and value.
    for row, values in enumerate(sheet.iter_rows()):
        if values.count("") == len(values):
            continue
        values = margin + [_plain(value) for value in values]
        while waiting and waiting[-1].top <= row:
            cell = waiting.pop()
            if cell.top == row and cell.column < len(values):
                above[cell.column] = cell.bottom, values[cell.column]
        for column, (bottom, value) in above.items():
            if row <= bottom:
                values[column] = value
        yield row + 1, values


def _plain(value: Any) -> Any:
    """A spreadsheet keeps every number as a float, and shows a whole one without its point."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)
    if isinstance(value, str):
        return value.strip()
    return value


def _documents(
    file: str,
    sheet: str,
    rows: Iterator[tuple[int, list[Any]]],
    first: Row,
    has_header: bool,
    index: int,
) -> Iterator[Document]:
    names, start = [""] * len(first.cells), first.number
    if has_header:
        names, start = first.cells, first.number + 1
    # A stray cell far to the right would give every row thousands of empty columns.
    others = [(i, key) for i, key in enumerate(metadata_keys(names)) if i != index]
    for number, values in rows:
        if number < start or (values == names and first.n_filled > 1):
            continue
        metadata = {key: values[i] for i, key in others if names[i] or values[i] != ""}
        metadata.setdefault("sheet", sheet)
        yield Document(str(values[index]), metadata, file, f"{sheet}, row {number}")
