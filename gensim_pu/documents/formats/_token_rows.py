"""What the formats with a token on each line have in common."""

import re
from collections.abc import Iterator

from gensim_pu._utils.files import read_lines

#: The number of a word, of a multiword token (1-2) or of an empty node (1.1).
TOKEN_ID = re.compile(r"\d+([-.]\d+)?")
#: Lines with their numbers.
Block = list[tuple[int, str]]


def read_blocks(file: str, encoding: str | None) -> Iterator[Block]:
    """The runs of lines between blank ones."""
    block: Block = []
    for number, line in enumerate(read_lines(file, encoding), 1):
        if line.strip():
            block.append((number, line.rstrip("\n")))
        elif block:
            yield block
            block = []
    if block:
        yield block


def split_row(line: str) -> list[str]:
    """A row's fields. Where tabs part them, a token may hold spaces."""
    line = line.rstrip("\t ")
    if "\t" in line:
        return [field.strip(" ") for field in line.split("\t")]
    return [field for field in line.split(" ") if field]


def comment_metadata(comments: list[str], earlier: dict[str, str]) -> dict[str, str]:
    """The ``# key = value`` comments. A document's id lasts until the next document."""
    metadata = {key: earlier[key] for key in earlier.keys() & {"newdoc_id"}}
    for comment in comments:
        key, equals, value = comment.lstrip("# \t").partition("=")
        key = "_".join(key.lower().split())
        if key == "newdoc":
            metadata.pop("newdoc_id", None)
        elif key and equals:
            metadata[key] = value.strip()
    return metadata
