"""A Paratext project: a folder of USFM books, among settings, style sheets, notes and backups."""

import os
import re
from pathlib import PurePath

from gensim_pu.documents.formats._bible import PERIPHERAL_BOOK
from gensim_pu.documents.formats._unread import first_bytes

BOOK_START = re.compile(r"\\id[ \t]+([A-Z1-6]{3})\b")
# Older versions kept the settings outside the folder, so the project's other files count too.
_PROJECT_FILE = re.compile(r"(?i)(\b(settings|booknames)\.xml|\.(ssf|sty|vrs|ldml|lds))$")
_BACKUP = re.compile(r"(?i)(\.(bak|old|orig|tmp)|~)$")


def without_project_files(files: list[str]) -> list[str]:
    """Of what lies in a project's folder or below it, only the books are kept."""
    folders = {os.path.dirname(file) for file in files if _PROJECT_FILE.search(file)}
    books = {file for file in files if os.path.dirname(file) in folders and _is_book(file)}
    projects = {PurePath(book).parent for book in books}
    if not projects:
        return files
    return [file for file in files if file in books or projects.isdisjoint(_folders_of(file))]


def _folders_of(file: str) -> list[PurePath]:
    """The working folder is above every relative name, but holds only those without ``..``."""
    path = PurePath(file)
    return [folder for folder in path.parents if ".." not in path.relative_to(folder).parts]


def _is_book(file: str) -> bool:
    book = BOOK_START.match(first_bytes(file))
    if book is None:  # A damaged book must not go unnoticed.
        return file.lower().endswith("sfm")
    return not (PERIPHERAL_BOOK.match(book[1]) or _BACKUP.search(file))
