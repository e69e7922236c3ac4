"""Tagged sentences, from a file with a token on each line and a blank line between sentences."""

import os
import re
from itertools import groupby
from statistics import mode
from typing import Any

from gensim_pu._utils.files import FilePath, content_suffix
from gensim_pu._utils.messages import argument
from gensim_pu.documents import delimited
from gensim_pu.documents.delimited import WORD_HEADINGS, Columns, Row, chosen_places
from gensim_pu.documents.formats.conllu import read_sentences

_HEADINGS = [("form", *WORD_HEADINGS), ("tag", "tags", "upos", "pos", "xpos", "label", "ner")]
_COMMENT = re.compile(r'"?# ?\w[\w .-]*( =|: )|"?# (newdoc|newpar)\b|-DOCSTART-')
_CONLLU_START = re.compile(r"(\s*#.*\n)*\s*1(-\d+)?(\t[^\t\n]+){9}$", re.MULTILINE)
# Between tabs or spaces, any other quote is a token.
_QUOTED_WORD = re.compile(r'"([^"\t]|"")+"\t')


def is_conllu(path: FilePath, text: str) -> bool:
    return content_suffix(path) == ".conllu" or bool(_CONLLU_START.match(text))


def read_treebank(
    path: FilePath, encoding: str | None, columns: Columns | None
) -> list[tuple[Any, ...]]:
    """Each sentence of a CoNLL-U file as pairs of a word and its tag."""
    sentences = list(filter(None, read_sentences(os.fspath(path), encoding)))
    if not sentences:
        raise ValueError(f"{path} has no rows to read")
    fields = list(sentences[0][0])
    header = Row(path, 1, " ".join(fields), fields, " ")
    word, tag = chosen_places(header, len(fields), columns or ["form", "upos"], 2)
    return [tuple((row[fields[word]], row[fields[tag]]) for row in rows) for rows in sentences]


def parse_tagged(
    path: FilePath, text: str, columns: Columns | None, delimiter: str | None
) -> list[tuple[Any, ...]]:
    """Each sentence as pairs of a word and its tag."""
    rows = _rows(path, text, delimiter)
    table = delimited.filled_rows(rows)
    if not table:
        raise ValueError(f"{path} has no rows to read")
    width = mode(len(row.cells) for row in table)
    first = delimited.below_titles(table)[0]
    header = delimited.find_header(table, lambda row: row is first and row.places(_HEADINGS))
    places = first.places(_HEADINGS) or [0, 1]
    if header is not None:
        rows = rows[rows.index(first) + 1 :]
    elif width > 2 and all(row.cell(0).isdecimal() for row in table[:100]):
        places = [1, 2]  # The tokens are numbered.
    if columns is not None:
        places = chosen_places(first, width, columns, 2)
    sentences = []
    for has_cells, block in groupby(rows, lambda row: bool(row.cells)):
        if has_cells:
            sentences.append(tuple(_pair(row, places, width) for row in block))
    n_words, n_tags = (len({pair[at] for pairs in sentences for pair in pairs}) for at in (0, 1))
    is_settled = columns or header is not None or text.startswith("# task")
    if n_tags > max(n_words / 2, 25) and not is_settled:
        raise ValueError(
            f"{path} has {n_tags:,} tags for {n_words:,} distinct words: give "
            f"{argument('columns')} the word's column and the tag's"
        )
    return sentences


def _rows(path: FilePath, text: str, delimiter: str | None) -> list[Row]:
    """Each line but comments. A blank one has no cells."""
    lines = delimited.typed_lines(text, _COMMENT)
    unmarked = (line for line in lines.values() if not line.startswith("#"))
    delimiter = delimiter or delimited.find_delimiter(path, unmarked, " ")
    rows = []
    for number, line in lines.items():
        has_quotes = delimiter not in "\t " or bool(_QUOTED_WORD.match(line))
        rows.append(delimited.split_line(path, number, line, delimiter, has_quotes))
    # A line that starts with # is a token only if it has the shape of the others.
    width = mode([len(row.cells) for row in rows if row.cells] or [2])
    return [row for row in rows if not row.text.startswith("#") or len(row.cells) == width]


def _pair(row: Row, places: list[int], width: int) -> tuple[str, str]:
    word, tag = map(row.cell, places)
    if not (word and tag) or len(row.cells) > width:
        raise ValueError(
            f"{row} is not a word and its tag. Write one token a line, with a tab before its tag, "
            "and a blank line after each sentence"
        )
    return word, tag
