"""One text with its metadata and its place in a file."""

import os
import posixpath
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from gensim_pu._utils.files import local_path


@dataclass(slots=True)
class Document:
    """One text as it was written, with its metadata and the place that it came from.

    :meth:`TextReader.documents` yields these. A document is the unit that context windows never
    cross: a line, a row, a paragraph, a sentence or a verse, depending on the format.

    Attributes
    ----------
    text : str
        The text, without markup and without the white space around it.
    metadata : mapping of str to object
        A table's other columns, or what the format records, such as a title or a speaker.
    file : str
        The file's name. A member of a zip file is ``archive.zip/member``, and a frame is ``""``.
    location : str
        The place in that file, such as ``"line 12"``, ``"page 3"`` or ``"MRK 1:1"``.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu import TextReader
    >>> document = next(TextReader(datapath("lee_background.cor")).documents())
    >>> document.location, document.text[:18]
    ('line 1', 'Hundreds of people')
    """

    __module__ = "gensim_pu"  # The name in pickles, wherever this class moves.

    text: str
    metadata: Mapping[str, Any] = field(default_factory=dict)
    file: str = ""
    location: str = ""


def path_parts(file: str) -> tuple[str, ...]:
    """A file's folders and its name, without a URI's user, password, host and query."""
    path = os.fspath(file)
    if local_path(path) is None:
        address = path.partition("?")[0].partition("://")[2]
        path = address.rpartition("@")[2].partition("/")[2]
    # A study that was saved on Windows may be opened anywhere.
    parts = posixpath.normpath(path.replace("\\", "/")).split("/")
    return tuple(part for part in parts if part not in ("", ".", "..")) or ("file",)
