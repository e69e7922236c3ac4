"""Tagged sentences, from a file with a token on each line and a blank line between sentences."""

import re
from itertools import groupby, islice
from statistics import mode

from gensim_pu._utils.files import FilePath
from gensim_pu._utils.messages import argument, warn
from gensim_pu.documents.delimited import WORD_HEADINGS, Row, read_rows, typed_text
from gensim_pu.documents.formats._token_rows import TOKEN_ID, split_row
from gensim_pu.evaluation.layout import Columns

_CONLLU = ["id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc"]
_WORD_HEADINGS = {*WORD_HEADINGS, "form"}
_TAG_HEADINGS = {"tag", "tags", "pos", "upos", "xpos", "label", "ner"}
_COMMENT = re.compile(r'"?# ?\w[\w .-]*( =|: )|"?# (newdoc|newpar)\b|-DOCSTART-')


def parse_tagged(
    path: FilePath, text: str, columns: Columns | None = None
) -> list[tuple[tuple[str, str], ...]]:
    """Each sentence as pairs of a word and its tag."""
    rows = _rows(path, text)
    table = [row for row in rows if row.cells]
    width = mode(len(row.cells) for row in table)
    names = [cell.lower() for cell in table[0].cells]
    if has_header := bool(_WORD_HEADINGS & {*names} and _TAG_HEADINGS & {*names}):
        rows.remove(table.pop(0))
    is_numbered = width > 2 and all(TOKEN_ID.fullmatch(row.cells[0]) for row in table[:100])
    if not has_header:
        names = _CONLLU if is_numbered and width == len(_CONLLU) else []
    places = _places(path, columns, names, width, is_numbered)
    sentences = []
    for has_cells, block in groupby(rows, lambda row: bool(row.cells)):
        if has_cells:
            # A multiword token (1-2) and an empty node (1.1) have no tag of their own.
            words = (r for r in block if not (is_numbered and re.match(r"\d+[-.]", r.cells[0])))
            sentences.append(tuple(_pair(row, places, width) for row in words))
    n_words, n_tags = (len({pair[at] for pairs in sentences for pair in pairs}) for at in (0, 1))
    if n_tags > max(n_words / 2, 25):
        warn(
            f"{path} has {n_tags:,} tags for {n_words:,} distinct words: if column {places[1] + 1} "
            f"does not hold the tags, give {argument('columns')} the word's column and the tag's"
        )
    return list(filter(None, sentences))


def _rows(path: FilePath, text: str) -> list[Row]:
    """Each line but comments. A blank one has no cells."""
    numbered = enumerate(re.sub("(?m)^\ufeff", "", text).split("\n"), 1)
    lines = {number: line for number, line in numbered if not _COMMENT.match(line)}
    sample = list(islice((x for x in lines.values() if x.strip() and x[0] != "#"), 1000))
    delimiter = next((d for d in "\t;," if 2 * sum(d in x for x in sample) > len(sample)), " ")
    width = mode([len(split_row(line)) for line in sample] or [2])
    rows = []
    for number, line in lines.items():
        # A line that starts with # is a token only if it has the shape of the others.
        fits = len(split_row(line)) == width if delimiter == " " else delimiter in line
        if line.startswith("#") and not fits:
            continue
        # Between tabs, a quote that is never closed is a token.
        is_quoted = delimiter == "\t" and re.match(r'"([^"\t]|"")+"\t', line)
        if delimiter in ";," or is_quoted:
            cells = next(read_rows(path, [line], delimiter, number)).cells
        else:
            cells = split_row(line)
        cells = [typed_text(cell) for cell in cells] if "".join(cells).strip() else []
        rows.append(Row(path, number, line, cells, delimiter))
    if not any(row.cells for row in rows):
        raise ValueError(f"{path} has no rows to read")
    return rows


def _places(
    path: FilePath, columns: Columns | None, names: list[str], width: int, is_numbered: bool
) -> list[int]:
    """The columns of the word and of its tag."""
    if columns is None:
        words = [at for at, name in enumerate(names) if name in _WORD_HEADINGS]
        tags = [at for at, name in enumerate(names) if name in _TAG_HEADINGS]
        return [words[0], tags[0]] if names else [int(is_numbered), is_numbered + 1]
    numbers = {name: number for number, name in enumerate(names, 1)}
    places = [(numbers.get(c.lower(), 0) if isinstance(c, str) else c) - 1 for c in columns]
    if not len(places) == len(set(places) & set(range(width))) == 2:
        raise ValueError(
            f"cannot find the columns {list(columns)} in {path}. Give {argument('columns')} the "
            f"word's column and the tag's, from {', '.join([*names, f'1 to {width}'])}"
        )
    return places


def _pair(row: Row, places: list[int], width: int) -> tuple[str, str]:
    word, tag = ((row.cells + [""] * (width + 1))[place] for place in places)
    if not (word and tag) or len(row.cells) > width:
        raise ValueError(
            f"{row} is not a word and its tag. Write one token a line, with a tab before its tag, "
            "and a blank line after each sentence"
        )
    return word, tag
