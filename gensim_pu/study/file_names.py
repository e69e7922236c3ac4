"""The names by which a study or a report cites files. They do not say where the corpus is kept."""

import os
import posixpath
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from gensim_pu.documents import Document
from gensim_pu.documents.document import path_parts


def with_short_names(documents: Sequence[Document]) -> Sequence[Document]:
    """Each file is named by its own folder and its name, less what all the files share.

    Only files that would then have one name get more of their folders. So different files keep
    different names, and names that are short already stay as they are.
    """
    files = list(dict.fromkeys(document.file for document in documents if document.file))
    paths = _without_shared_folders([path_parts(file) for file in files])
    short = [path[-2:] for path in paths]
    for depth in range(3, max(map(len, paths), default=0) + 1):
        times = Counter(short)
        for at, path in enumerate(paths):
            if times[short[at]] > 1:
                short[at] = path[-depth:]

    names = {}
    seen: Counter[str] = Counter()
    for file, path in zip(files, _without_shared_folders(short), strict=True):
        name = "/".join(path)
        seen[name] += 1
        if seen[name] > 1:  # As for URIs that differ only in their queries.
            name += f" ({seen[name]})"
        names[file] = name
    if list(names.values()) == files:
        return documents
    return [replace(document, file=names.get(document.file, "")) for document in documents]


def folder_of(name: str) -> str:
    """The folder in a short name, which is "." for the one that holds the whole corpus."""
    if not name:
        return ""
    return posixpath.basename(posixpath.dirname(name)) or "."


def _without_shared_folders(paths: list[tuple[str, ...]]) -> list[tuple[str, ...]]:
    n_shared = len(os.path.commonprefix([path[:-1] for path in paths]))
    return [path[n_shared:] for path in paths]
