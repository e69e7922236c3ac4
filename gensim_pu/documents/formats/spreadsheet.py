"""Excel and OpenDocument spreadsheets: every sheet that has the column."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any
from zipfile import BadZipFile, ZipFile

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from gensim_pu._utils.archives import check_zip
from gensim_pu._utils.files import UnreadableFileError, read_whole
from gensim_pu._utils.messages import first_few, warn
from gensim_pu.documents.document import Document
from gensim_pu.documents.formats.columns import (
    is_position,
    match,
    metadata_keys,
    missing_column,
    place_of,
    repeated_column,
)
from gensim_pu.documents.formats.headers import check_header_option, find_header, heads_numbers
from gensim_pu.documents.formats.options import ReadOptions

_TOP_ROWS = 30


def read(file: str, options: ReadOptions) -> Iterator[Document]:
    """A document for each row, with the other columns and the sheet's name as metadata."""
    if not is_position(options.column):
        check_header_option(options.column, options.header)
    workbook = _open(file)
    lacking: list[str] = []
    other_names: dict[str, None] = {}
    found = False
    for name in workbook.sheet_names:
        sheet = workbook.get_sheet_by_name(name)
        rows = _filled_rows(sheet)
        if not (first_rows := list(islice(rows, _TOP_ROWS))):
            continue
        top = [[str(value).strip() for value in values] for _, values in first_rows]
        places = [f"{file}, {name}, row {number}" for number, _ in first_rows]
        if layout := _find_layout(top, places, options):
            found, (header, index) = True, layout
            names = [""] * len(top[0]) if header is None else top[header]
            below = chain(first_rows[0 if header is None else header + 1 :], rows)
            yield from _documents(file, name, below, names, index)
        else:
            other_names.update(dict.fromkeys(max(top, key=_count_filled)))
            if any(isinstance(v, str) and v for _, row in chain(first_rows, rows) for v in row):
                lacking.append(name)
    if other_names and not found:
        advice = "If those are not the header, make the header the first row"
        raise missing_column(file, options.column, other_names, advice)
    if lacking:
        warn(
            f"{file}: {len(lacking)} sheet(s) have no column {options.column!r} and were skipped: "
            + first_few(lacking)
        )


def only_sheet(file: str) -> list[tuple[int, list[Any]]]:
    """The numbered rows of a workbook that holds one table, without its empty columns."""
    try:
        workbook = _open(file)
        sheets = {name: workbook.get_sheet_by_name(name) for name in workbook.sheet_names}
    except (CalamineError, BadZipFile) as error:
        raise UnreadableFileError(f"{file} is damaged, or is no spreadsheet ({error})") from error
    filled = [name for name, sheet in sheets.items() if sheet.start is not None]
    if len(filled) != 1:
        raise ValueError(
            f"{file} has {len(filled)} sheets with content, and must have one: save the table alone"
        )
    margin = (sheets[filled[0]].start or (0, 0))[1]
    return [(number, values[margin:]) for number, values in _filled_rows(sheets[filled[0]])]


def _open(file: str) -> CalamineWorkbook:
    whole = read_whole(file)
    if whole.read(2) == b"PK":  # All but the old .xls.
        with ZipFile(whole) as archive:
            check_zip(archive, file)
    whole.seek(0)
    return CalamineWorkbook.from_filelike(whole)


def _filled_rows(sheet: CalamineSheet) -> Iterator[tuple[int, list[Any]]]:
    """Each row that is not blank, with its number, from column A on."""
    if sheet.start is None:
        return
    margin = [""] * sheet.start[1]
    for number, values in enumerate(sheet.iter_rows(), 1):
        if values.count("") < len(values):
            yield number, margin + [_plain(value) for value in values]


def _plain(value: Any) -> Any:
    """A spreadsheet keeps every number as a float, and shows a whole one without its point."""
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        return int(value)
    return value.strip() if isinstance(value, str) else value


def _count_filled(cells: Sequence[str]) -> int:
    return sum(map(bool, cells))


def _find_layout(
    top: list[list[str]], places: list[str], options: ReadOptions
) -> tuple[int | None, int] | None:
    """The header's place among the top rows, and the text's in a row. None if it is not there."""
    column = options.column
    if options.header is not False and (header := _named_header(top, column)) is not None:
        index, *others = match(top[header], column)
        if options.header or not (is_position(column) and heads_numbers(top[header + 1 :], index)):
            if others:
                raise repeated_column(places[header], column, 1 + len(others))
            counts = [_count_filled(cells) for cells in top[: header + 1]]
            if header and (counts[-1] == 1 or max(counts[:-1]) > 1):
                warn(
                    f"{places[header]} is taken for the header: check that, and remove any rows "
                    "above the header"
                )
            return header, index
    if not is_position(column) or (index := place_of(column)) >= len(top[0]):
        return None
    margin = min(index, *(next((i for i, c in enumerate(cells) if c), index) for cells in top))
    rows = [cells[margin:] for cells in top]
    return find_header(rows, places, index - margin, options.header), index


def _named_header(top: list[list[str]], column: str | int | None) -> int | None:
    """The row with the name: the first, or one that is wider than every title above it."""
    counts = [_count_filled(cells) for cells in top]
    rows = [i for i, count in enumerate(counts) if count > max(counts[:i], default=0)]
    if max(counts) == 1:
        rows = [0, 1][: len(top)]  # The title of a single column is as wide as its header.
    exact = [i for i in rows if isinstance(column, str) and column in top[i]]
    return next(iter(exact or [i for i in rows if match(top[i], column)]), None)


def _documents(
    file: str, sheet: str, rows: Iterator[tuple[int, list[Any]]], names: list[str], index: int
) -> Iterator[Document]:
    keys = metadata_keys(names)
    # A stray cell far to the right would give every row thousands of empty columns.
    others = [(i, key, bool(names[i])) for i, key in enumerate(keys) if i != index]
    repeats = []
    for number, values in rows:
        metadata = {key: values[i] for i, key, is_named in others if is_named or values[i] != ""}
        metadata.setdefault("sheet", sheet)
        if values == names and names[index]:
            repeats.append(number)
        yield Document(str(values[index]), metadata, file, f"{sheet}, row {number}")
    if repeats:
        warn(
            f"{file}, {sheet}: {len(repeats):,} row(s), the first on row {repeats[0]}, repeat the "
            "header and were read as text: remove them if they are headers"
        )
