"""Tagged sentences, from a file with a token on each line, or with "The/DET war/NOUN"."""

import os
import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import mode
from typing import Any

from gensim_pu._utils.files import FilePath, content_suffix
from gensim_pu._utils.messages import argument
from gensim_pu.documents import delimited
from gensim_pu.documents.delimited import WORD_HEADINGS, Columns, Row, Table, chosen_places
from gensim_pu.documents.formats.conllu import read_sentences

_HEADINGS = [("form", *WORD_HEADINGS), ("tag", "tags", "upos", "pos", "xpos", "label", "ner")]
_SENTENCE = re.compile(r"sent(ence)?[ _.-]?(id|idx|no|nr|num|number|#)?", re.IGNORECASE)
_DIGIT = re.compile(r"\d")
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


def tag_mark(text: str) -> str | None:
    """What stands between each word and its tag, if the lines are like "The/DET war/NOUN"."""
    lines = delimited.typed_lines(text[: delimited.SAMPLE_CHARACTERS], _COMMENT).values()
    sentences = [line.split() for line in lines if line.strip() and not line.startswith("# ")]
    tokens = [token for sentence in sentences for token in sentence]
    for mark in "/_|\\":
        n_marked = len([token for token in tokens if mark in token[1:-1]])
        # In "word N_NN B_NP B_PER", which is one token's line, only the tags have the mark.
        starts_marked = any(mark in first or first[0].isdecimal() for first, *_ in sentences[:3])
        if starts_marked and n_marked > max(0.7 * len(tokens), len(sentences)):
            return mark
    return None


def parse_marked(path: FilePath, text: str, mark: str) -> list[tuple[Any, ...]]:
    """A sentence on each line. A word may hold the mark too, as in "1/2/NUM"."""
    sentences = []
    for number, line in delimited.typed_lines(text, _COMMENT).items():
        if line.strip() and not line.startswith("# "):
            pairs = tuple(token.rpartition(mark)[::2] for token in line.split())
            if not all(word and tag for word, tag in pairs):
                row = Row(path, number, line, [], " ")
                raise ValueError(f"{row} has a token without a tag: write each as word{mark}TAG")
            sentences.append(pairs)
    return sentences


def is_tagged_sheet(table: Table) -> bool:
    """Beside a topic, or as the only other column, a tag or a label may be something else."""
    has_sentences = any(map(_SENTENCE.fullmatch, table.first.cells))
    has_ids = table.width > len(table.textual) and not table.named
    return bool(table.first.places(_HEADINGS)) and (has_sentences or has_ids)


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
    below = table[table.index(first) + 1 :]
    names = [[column] for column in columns or () if isinstance(column, str)]
    has_header = bool(first.places(_HEADINGS) or first.places(names))
    # A sentence's id or a token's number may come before the word.
    n_leading = 0
    while n_leading < width - 2 and _are_ids([row.cell(n_leading) for row in below[:100]]):
        n_leading += 1
    if n_leading and _DIGIT.search(below[0].cell(0)) and not _DIGIT.search(first.cell(0)):
        has_header = True  # Its names may be in any language.
    places = first.places(_HEADINGS) or [n_leading, n_leading + 1]
    if columns is not None:
        places = chosen_places(first, width, columns, 2)
    ids = [place for place in range(n_leading) if place not in places]
    if has_header:
        rows, width = rows[rows.index(first) + 1 :], max(width, len(first.cells))
        ids = [at for at, name in enumerate(first.cells) if _SENTENCE.fullmatch(name)] or ids
    sentences = [
        tuple(_pair(row, places, width) for row in sentence) for sentence in _sentences(rows, ids)
    ]
    n_words, n_tags = (len({pair[at] for pairs in sentences for pair in pairs}) for at in (0, 1))
    is_settled = columns or has_header or text.startswith("# task")
    if n_tags > max(n_words / 2, 25) and not is_settled:
        raise ValueError(
            f"{path} has {n_tags:,} tags for {n_words:,} distinct words: give "
            f"{argument('columns')} the word's column and the tag's"
        )
    return sentences


def _are_ids(cells: list[str]) -> bool:
    """Whether a column has numbers, or mostly repeats the cell above or leaves it blank."""
    return bool(cells) and (all(map(str.isdecimal, cells)) or 2 * _n_repeats(cells) >= len(cells))


def _n_repeats(cells: list[str]) -> int:
    return len([cell for above, cell in pairwise(cells) if cell in (above, "")])


def _sentences(rows: list[Row], ids: list[int]) -> Iterator[list[Row]]:
    """A sentence ends at a new id. Without ids, it ends at a blank line or a lower token number."""
    id_places, number_places = [], []
    for place in ids:
        cells = [row.cell(place) for row in rows if row.cells]
        if all(map(str.isdecimal, cells)) and 4 * _n_repeats(cells) < len(cells):
            number_places.append(place)
        else:
            id_places.append(place)
    if id_places:
        rows = [row for row in rows if row.cells]
    sentence: list[Row] = []
    for row in rows:
        if sentence and (
            not row.cells
            or any(row.cell(at) not in (sentence[0].cell(at), "") for at in id_places)
            or any(int(row.cell(at)) < int(sentence[-1].cell(at)) for at in number_places)
        ):
            yield sentence
            sentence = []
        if row.cells:
            sentence.append(row)
    if sentence:
        yield sentence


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
