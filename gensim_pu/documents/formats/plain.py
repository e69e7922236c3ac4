"""Plain text, by line or by paragraph."""

import re
from collections.abc import Iterator
from itertools import chain, groupby, islice

from gensim_pu._utils.files import read_lines
from gensim_pu._utils.messages import argument, warn
from gensim_pu.documents.document import Document
from gensim_pu.documents.formats import csv
from gensim_pu.documents.formats.options import ReadOptions
from gensim_pu.documents.unwrapping import ends_sentence

_SAMPLE_LINES = 1000
_LOOK_ALIKES = {
    r'\s*\{\s*".*"\s*:.*\}\s*$': "jsonl",
    r"(?i)\s*<(!doctype html|html\b)": "html",
    r"\s*<(\?xml|TEI)\b": "xml",
    r"\\id [A-Z1-3]{3}\b": "usfm",
    r"# (sent_id|newdoc|global\.columns)\b": "conllu",
    r"WEBVTT\b": "vtt",
}
#: Formats that are not read, and what to save them as.
_UNREAD = {r"\{\\rtf": ("RTF", "docx"), r"\[Script Info\]": ("SubStation subtitles", "srt")}


def read(file: str, options: ReadOptions) -> Iterator[Document]:
    if options.column is not None:
        return csv.read(file, options)
    lines = read_lines(file, options.encoding)
    if options.unwrap:
        return _paragraphs(file, lines)
    return (Document(line.strip(), {}, file, f"line {n}") for n, line in enumerate(lines, 1))


def warn_of_markup(file: str, first_line: str) -> None:
    """For a file that is read as plain text only because its suffix names no format."""
    for pattern, name in _LOOK_ALIKES.items():
        if re.match(pattern, first_line):
            warn(
                f"{file} looks like {name}, and its markup is read as words: pass "
                f"{argument('format', name)}, or {argument('format', 'text')} if that is meant"
            )
    for pattern, (name, better) in _UNREAD.items():
        if re.match(pattern, first_line):
            warn(f"{file} looks like {name}, and its markup is read as words: save it as {better}")


def _paragraphs(file: str, lines: Iterator[str]) -> Iterator[Document]:
    """A blank line ends a paragraph. In a text with hardly any, so does a short last line."""
    sample = list(islice(lines, _SAMPLE_LINES))
    widths = sorted(len(line.rstrip()) for line in sample if not line.isspace())
    n_blocks = sum(not is_blank for is_blank, _ in groupby(sample, str.isspace))
    width = 0
    if len(widths) > 20 * n_blocks:
        width = widths[len(widths) * 3 // 4]
    held: list[str] = []
    for number, line in enumerate(chain(sample, lines, [""]), 1):
        words = line.split(maxsplit=1)
        # The next word would have fitted, so it was not wrapping that ended the last line.
        is_short = held and words and len(held[-1]) + len(words[0]) + 5 < width
        if held and (not words or is_short and ends_sentence(held[-1])):
            yield Document("\n".join(map(str.strip, held)), {}, file, f"line {number - len(held)}")
            held = []
        if words:
            held.append(line.rstrip())
