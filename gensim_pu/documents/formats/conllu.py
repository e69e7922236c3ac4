"""CoNLL-U treebanks: sentences, whose tokens are their syntactic words."""

import re
from collections.abc import Iterator
from itertools import groupby

from gensim_pu._utils.files import read_lines
from gensim_pu._utils.messages import argument
from gensim_pu.documents.document import Document
from gensim_pu.documents.formats.columns import MissingColumnError
from gensim_pu.documents.formats.options import ReadOptions
from gensim_pu.text.pretokenized import TokenizedText

#: The number of a word, of a multiword token (1-2) or of an empty node (1.1).
TOKEN_ID = re.compile(r"\d+([-.]\d+)?")
#: Lines with their numbers.
Block = list[tuple[int, str]]
_FIELDS = ["id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"]
_Row = dict[str, str]


def read(file: str, options: ReadOptions) -> Iterator[Document]:
    waiting: list[Document] = []  # Nothing is given until the column is seen to hold something.
    is_filled = False
    for number, metadata, rows in _parse(file, options.encoding):
        name = _field_name(file, options.column, list(rows[0]))
        words = _words(rows)
        written = metadata.pop("text", "") or _surface(rows)
        text = TokenizedText(written, _tokens(words, name))
        waiting.append(Document(text, metadata, file, f"line {number}"))
        if is_filled or any(word[name] != "_" for word in words):
            is_filled = True
            yield from waiting
            waiting.clear()
    if waiting:
        raise ValueError(
            f"{file} has only underscores in its {name} column: get a copy that has it filled in, "
            f"or name another with {argument('column')}"
        )


def read_sentences(file: str, encoding: str | None = None) -> Iterator[list[_Row]]:
    """Each sentence's words, as their fields by lower-case name. An empty field is ``"_"``."""
    return (_words(rows) for _, _, rows in _parse(file, encoding))


def read_blocks(file: str, encoding: str | None) -> Iterator[Block]:
    """The runs of lines between blank ones."""
    lines = enumerate(read_lines(file, encoding), 1)
    for is_filled, block in groupby(lines, lambda numbered: bool(numbered[1].strip())):
        if is_filled:
            yield [(number, line.rstrip("\n")) for number, line in block]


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


def _parse(file: str, encoding: str | None) -> Iterator[tuple[int, dict[str, str], list[_Row]]]:
    """Each sentence's first line number, its metadata and its rows."""
    fields = _FIELDS
    metadata: dict[str, str] = {}
    for block in read_blocks(file, encoding):
        metadata = comment_metadata([line for _, line in block if line[0] == "#"], metadata)
        fields = metadata.pop("global.columns", "").lower().split() or fields  # CoNLL-U Plus.
        rows = _rows(file, block, fields)
        if rows:
            yield block[0][0], metadata, rows


def _rows(file: str, block: Block, fields: list[str]) -> list[_Row]:
    rows: list[_Row] = []
    for number, line in block:
        if line[0] == "#":
            continue
        values = split_row(line)
        row = dict(zip(fields, values, strict=False))
        if len(values) != len(fields) or not TOKEN_ID.fullmatch(row.get("id", "1")):
            raise ValueError(
                f"{file}, line {number}, is not a CoNLL-U row of {len(fields)} fields with a "
                "number first. Mend it, or read other files of a token a line with "
                + argument("format", "conll")
            )
        if row.get("id") == "1" and any(word["id"] != "0" for word in _words(rows)):
            raise ValueError(f"{file}, line {number}, starts a sentence: add a blank line")
        rows.append(row)
    return rows


def _words(rows: list[_Row]) -> list[_Row]:
    """The rows but multiword tokens (1-2) and empty nodes (1.1)."""
    return [row for row in rows if row.get("id", "1").isdecimal()]


def _field_name(file: str, column: str | int | None, fields: list[str]) -> str:
    name = "form"
    if column is not None:
        name = str(column).strip().lower()
    if name.isdecimal() and 1 <= int(name) <= len(fields):
        return fields[int(name) - 1]
    if name not in fields:
        raise MissingColumnError(
            f"{file} has no column {column or name!r}: give {argument('column')} as one of "
            f"{', '.join(fields)}, or as a position from 1 to {len(fields)}"
        )
    return name


def _tokens(words: list[_Row], name: str) -> Iterator[str]:
    for word in words:
        if word[name] != "_":
            yield word[name]
        elif name in ("form", "lemma"):  # A word without a lemma keeps its place in the window.
            yield word.get("form", "_")


def _surface(rows: list[_Row]) -> str:
    """The sentence as written, in which a multiword token stands for its words."""
    parts, covered = [], 0
    for row in rows:
        first, _, last = row.get("id", "").partition("-")
        if "." in first or (first and int(first) <= covered):
            continue
        covered = int(last or covered)
        parts.append(row.get("form", "_"))
        if "SpaceAfter=No" not in row.get("misc", ""):
            parts.append(" ")
    return "".join(parts).strip()
