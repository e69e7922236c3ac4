"""A Paratext project: a folder of USFM books, among settings, style sheets, notes and backups."""

import os
import re
from pathlib import PurePath

from gensim_pu._utils.messages import first_few, warn
from gensim_pu.documents.formats._bible import PERIPHERAL_BOOK
from gensim_pu.documents.formats._unread import first_bytes

BOOK_START = re.compile(r"\\id[ \t]+([A-Z1-6]{3})\b")
# Older versions kept the settings outside the folder, so the project's other files count too.
_PROJECT_FILE = re.compile(r"(?i)(\b(settings|booknames)\.xml|\.(ssf|sty|vrs|ldml|lds))$")
_BACKUP = re.compile(r"(?i)(\.(bak|old|orig|tmp)|~)$")
# What Paratext itself keeps in a project. Any other file may be a text of the user's.
_NOT_A_TEXT = re.compile(
    r"(?i)(\.(xml|json|ssf|sty|vrs|ldml|lds|id|ini|dic|css|tec|map|[ot]tf|jpe?g|png|tiff?)"
    r"|(hyphenatedwords|autocorrect|changes)\.txt)$|\b(printdraft|gather|local|shared)[/\\]"
)


def without_project_files(files: list[str]) -> list[str]:
    """Of what lies in a project's folder or below it, only the books are kept."""
    folders = {os.path.dirname(file) for file in files if _PROJECT_FILE.search(file)}
    books = {file for file in files if os.path.dirname(file) in folders and _is_book(file)}
    projects = {PurePath(os.path.abspath(book)).parent for book in books}
    if not projects:
        return files
    kept, texts = [], []
    for file in files:
        path = PurePath(os.path.abspath(file))
        project = next((folder for folder in path.parents if folder in projects), None)
        if project is None or (file in books and _has_verses(file)):
            kept.append(file)
        elif file not in books and not _BACKUP.search(file):
            name = str(path.relative_to(project))
            if not _NOT_A_TEXT.search(name):
                texts.append(name)
    if texts:
        warn(
            f"a Paratext project gives only its books, so {len(texts):,} file(s) in it are left "
            f"out: {first_few(texts, 3)}. To read them too, move them beside the project's folder"
        )
    return kept


def _is_book(file: str) -> bool:
    if file.lower().endswith("sfm"):  # A damaged book must not go unnoticed.
        return True
    return bool(BOOK_START.match(first_bytes(file))) and not _BACKUP.search(file)


def _has_verses(book: str) -> bool:
    start = BOOK_START.match(first_bytes(book))
    return start is None or not PERIPHERAL_BOOK.match(start[1])
