"""How far a workbook's cells reach. calamine fills all the space between them with empty cells."""

from collections import defaultdict
from contextlib import suppress
from typing import NamedTuple
from xml.parsers import expat
from zipfile import ZipFile

# Each takes 32 bytes. A larger sheet is read if a tenth of its cells are written in the file.
MAX_CELLS = 5_000_000


class MergedCell(NamedTuple):
    """Its first and last rows and its first column, from 0."""

    top: int
    bottom: int
    column: int


def check_extents(archive: ZipFile, file: str) -> dict[str, list[MergedCell]] | None:
    """Refuses a huge and nearly empty sheet.

    For OpenDocument, returns the merged cells of each sheet, which calamine does not find.
    """
    merged = None
    for member in archive.infolist():
        if member.filename == "xl/sharedStrings.xml":  # It is large, and has no cells.
            continue
        extent = _Extent(file)
        parser = expat.ParserCreate()
        parser.StartElementHandler = extent.start
        # Whether a part is sound is for calamine to say. Some are not even XML.
        with archive.open(member) as part, suppress(expat.ExpatError):
            parser.ParseFile(part)
        extent.check()
        if member.filename == "content.xml":
            merged = extent.merged
    return merged


class _Extent:
    """Follows the XML of an Excel sheet, or of an OpenDocument file with all its sheets."""

    def __init__(self, file: str) -> None:
        self.file, self.sheet = file, ""
        self.merged: dict[str, list[MergedCell]] = defaultdict(list)
        # The rows and columns that have been passed, and those that values reach.
        self.row = self.column = self.height = self.width = self.n_values = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        name = tag.rpartition(":")[2]
        if name == "c" and "r" in attributes:
            letters = attributes["r"].rstrip("0123456789")
            self.row, self.column = int(attributes["r"][len(letters) :]), 0
            for letter in letters[:7].upper():
                self.column = 26 * self.column + ord(letter) - ord("A") + 1
        elif name in ("v", "is"):
            self._add_value()
        elif name in ("c", "table-cell", "covered-table-cell"):
            n_rows = int(attributes.get("table:number-rows-spanned", 1))
            if n_rows > 1:
                top = self.row - 1
                self.merged[self.sheet].append(MergedCell(top, top + n_rows - 1, self.column))
            self.column += int(attributes.get("table:number-columns-repeated", 1))
            if any(key.startswith("office:") for key in attributes):
                self._add_value()
        elif name in ("row", "table-row"):
            step = int(attributes.get("table:number-rows-repeated", 1))
            self.row, self.column = int(attributes.get("r", self.row + step)), 0
        elif tag == "table:table":
            self.check()
            self.sheet = attributes.get("table:name", "")
            self.row = self.height = self.width = self.n_values = 0

    def _add_value(self) -> None:
        self.height, self.width = max(self.height, self.row), max(self.width, self.column)
        self.n_values += 1

    def check(self) -> None:
        if self.height * self.width > max(MAX_CELLS, 10 * self.n_values):
            raise ValueError(
                f"{self.file} has a nearly empty sheet that reaches row {self.height:,} and column "
                f"{self.width:,}, and the limit for that is {MAX_CELLS:,} cells: delete the stray "
                "cells, or save the table as CSV"
            )
