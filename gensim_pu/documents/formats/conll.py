"""Files with a token on each line, and a blank line between sentences."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from gensim_pu._utils.messages import argument, warn
from gensim_pu.documents.document import Document
from gensim_pu.documents.formats.columns import MissingColumnError
from gensim_pu.documents.formats.conllu import TOKEN_ID, comment_metadata, read_blocks, split_row
from gensim_pu.documents.formats.options import ReadOptions
from gensim_pu.text.pretokenized import TokenizedText

_COMMENT = re.compile(r"# ?\w[\w .-]* =( |$)|# (id|newdoc|newpar)\b|#(begin|end) document")


class _Sentence(NamedTuple):
    rows: dict[int, list[str]]  # By line number.
    width: int
    metadata: dict[str, str]


def read(file: str, options: ReadOptions) -> Iterator[Document]:
    sentences = _sentences(file, options.encoding)
    first = list(islice(sentences, 20))
    numbered = all(map(_is_numbered, first))
    position = _position(file, options.column, numbered)
    first_uneven = 0
    for rows, width, metadata in chain(first, sentences):
        tokens = []
        for number, row in rows.items():
            if len(row) < position:
                raise ValueError(
                    f"{file}, line {number}, has {len(row)} field(s), so no column {position}: "
                    f"mend it, or give another {argument('column')}"
                )
            if width and len(row) != width and not first_uneven:
                first_uneven = number
            is_word = not (numbered and TOKEN_ID.fullmatch(row[0])) or row[0].isdecimal()
            if is_word and row[position - 1]:
                tokens.append(row[position - 1])
        text = TokenizedText(metadata.pop("text", "") or " ".join(tokens).strip(), tokens)
        yield Document(text, metadata, file, f"line {min(rows)}")
    if first_uneven:
        warn(
            f"{file} has rows with more or fewer fields than their neighbours, such as line "
            f"{first_uneven}. Field {position} of each is taken as its token"
        )


def _position(file: str, column: str | int | None, numbered: bool) -> int:
    if column is None and numbered:
        return 2
    if column is None:
        return 1
    if not str(column).isdecimal() or int(column) < 1:
        raise MissingColumnError(
            f"{file} has no names for its columns: give a position from 1, such as "
            f"{argument('column', 2)}, not {column!r}"
        )
    return int(column)


def _sentences(file: str, encoding: str | None) -> Iterator[_Sentence]:
    metadata: dict[str, str] = {}
    width = 0
    for block in read_blocks(file, encoding):
        lines = {number: line for number, line in block if not line.startswith("-DOCSTART-")}
        comments = [lines.pop(n) for n, line in block if _COMMENT.match(line)]
        rows = {number: split_row(line) for number, line in lines.items()}
        widths = Counter(len(row) for row in rows.values() if row[0] != "#")
        width = max(widths, key=lambda size: (widths[size], size), default=width)
        for number, line in lines.items():
            # Above a sentence, `#` is a token if its row has the shape of the others.
            if not line.startswith("# ") or len(rows[number]) == width:
                break
            del rows[number]
        for number, row in rows.items():
            if len(row) < width and lines[number].startswith(" "):  # The token is a space.
                row.insert(0, "")
        metadata = comment_metadata(comments, metadata)
        if rows:
            yield _Sentence(rows, width, metadata)


def _is_numbered(sentence: _Sentence) -> bool:
    """Whether the first column counts the words, as in CoNLL-X."""
    ids = [row[0] for row in sentence.rows.values()]
    if sentence.width < 2 or not all(map(TOKEN_ID.fullmatch, ids)):
        return False
    counts = [int(number) for number in ids if number.isdecimal()]
    return any(counts == list(range(start, start + len(counts))) for start in (0, 1))
