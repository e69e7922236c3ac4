"""A small file that may have been typed by hand, as rows of cells."""

import re
from itertools import islice

from gensim_pu._utils.files import FilePath, read_pieces
from gensim_pu.documents.delimited import Row, read_rows, typed_text

# A corpus or a vector file given by mistake is refused before it fills the memory.
MAX_CHARACTERS = 50_000_000

# In order of preference. A comma between digits may be a decimal comma, so it is no evidence.
_DELIMITERS = {"\t": r"\t", ";": ";", "|": r"\|", ",": r"(?<!\d),|,(?!\d)"}
_BLANK_OR_COMMENT = re.compile(r"""[\s,;|"\x1a]*$|\s*(#|"# [^\t]*\s*$|```)|sep=.\s*$""")
SECTION = re.compile(r"""\s*"?(?::(?![^\w\s,;|"])\s*([^\t]*?)|([^:\t,;|]+):)[\s,;|"]*$""")
_TYPED_ANALOGY = re.compile(r"\s*(\S+?) *: *(\S+?) *:: *(\S+?) *: *(\S+)\s*$")
# Arabic, Chinese and Japanese punctuation.
_IN_ASCII = str.maketrans("،、，؛；：٫", ",,,;;:.")


def read_text(path: FilePath, encoding: str | None, limit: int | None = None) -> str:
    limit = limit or MAX_CHARACTERS
    text = "".join(islice(read_pieces(path, encoding, limit // 50), 51))
    if len(text) > limit:
        raise ValueError(f"{path} has over {limit:,} characters, the limit")
    return text


def split_lines(path: FilePath, text: str, delimiter: str | None = None) -> list[Row]:
    """Each line but blanks and comments, split as most are. A section's line has no cells."""
    raw = re.sub("(?m)^\ufeff", "", text).split("\n")
    plain = (line if "\t" in line or '"' in line else line.translate(_IN_ASCII) for line in raw)
    lines = {n: line for n, line in enumerate(plain, 1) if not _BLANK_OR_COMMENT.match(line)}
    sample = [line for line in islice(lines.values(), 1000) if not SECTION.match(line)]
    if not sample:
        raise ValueError(f"{path} has no rows to read")
    votes = {d: sum(bool(re.search(e, x.strip())) for x in sample) for d, e in _DELIMITERS.items()}
    delimiter = delimiter or next((d for d in votes if 2 * votes[d] >= len(sample)), " ")
    rows = [_split(path, number, line, delimiter) for number, line in lines.items()]
    width = max(sum(map(bool, row.cells)) for row in rows)
    for row in rows:
        if "" in row.cells and sum(map(bool, row.cells)) == width:
            row.cells[1:] = filter(None, row.cells[1:])  # These blanks only line up the columns.
    return rows


def _split(path: FilePath, number: int, line: str, delimiter: str) -> Row:
    if ":" in line and SECTION.match(line):
        cells = []
    elif "::" in line and (typed := _TYPED_ANALOGY.match(line)):
        cells = list(typed.groups())
    elif '"' in line:
        cells = next(read_rows(path, [line], delimiter, number)).cells
    else:
        cells = line.replace(": ", " ").split() if delimiter == " " else line.split(delimiter)
    while cells and not cells[-1].strip():
        cells.pop()
    return Row(path, number, line, list(map(typed_text, cells)), delimiter)
