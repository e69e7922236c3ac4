"""The paragraphs of a PDF file, which itself records only where each character is drawn."""

from collections.abc import Iterator
from contextlib import closing
from itertools import pairwise
from statistics import median_low
from typing import Any, NamedTuple

import pypdfium2
import regex

from gensim_pu._utils.files import read_whole
from gensim_pu._utils.messages import first_few, warn
from gensim_pu.documents.document import Document
from gensim_pu.documents.formats.options import ReadOptions
from gensim_pu.documents.unwrapping import ends_sentence

# PDFium puts one of these two characters in place of a hyphen and the line end after it.
_HYPHENS = str.maketrans("\x02\ufffe", "--")
_LINE = regex.compile(r"[^\s\x02\ufffe][^\n\x02\ufffe]*[\x02\ufffe]?")
_ARABIC_WORD = regex.compile(
    r"[[\p{scx=Arabic}&&[\p{L}\p{M}]]--[\u02bc\u0300-\u036f]]{2,}", regex.V1
)
_LAM, _ALEFS = "\u0644", "\u0622\u0623\u0625\u0627"
_PAGE_NUMBER = regex.compile(r"\W*\d+\W*")


class _Line(NamedTuple):
    text: str
    page: int
    left: float
    right: float
    bottom: float
    height: float


def read(file: str, options: ReadOptions) -> Iterator[Document]:
    with closing(pypdfium2.PdfDocument(read_whole(file))) as pdf:
        facts = {key.lower(): pdf.get_metadata_value(key) for key in ("Title", "Author")}
        facts = {key: value for key, value in facts.items() if value}
        pages = _pages(file, pdf)
        paragraphs = _paragraphs(pages)
        if options.unwrap is False:
            paragraphs = ([line] for page in pages for line in page)
        for lines in paragraphs:
            text, page = "\n".join(line.text for line in lines), lines[0].page
            yield Document(text, {**facts, "page": page}, file, f"page {page}")


def _pages(file: str, pdf: Any) -> Iterator[list[_Line]]:
    scanned, has_text = [], False
    for number, page in enumerate(pdf, 1):
        with closing(page):
            lines = list(_lines(page.get_textpage(), number))
            if lines:
                has_text = True
                yield lines
            elif any(page.get_objects()):
                scanned.append(number)
    advice = "If it is a scan, run text recognition (OCR) on it first"
    if not has_text:
        raise ValueError(f"{file} has no text. {advice}")
    if scanned:
        warn(f"{file} has pictures but no text on page(s) {first_few(scanned)}. {advice}")


def _lines(characters: Any, page: int) -> Iterator[_Line]:
    # One character for each index, which PDFium's own text of a page does not promise.
    codes = range(characters.count_chars())
    text = "".join(chr(pypdfium2.raw.FPDFText_GetUnicode(characters, i) or 0xFFFD) for i in codes)
    text = _ARABIC_WORD.sub(lambda word: _in_reading_order(word, characters), text)
    for match in _LINE.finditer(text):
        line = match[0].rstrip()
        first, last = (characters.get_charbox(match.start() + i, True) for i in (0, len(line) - 1))
        # A character beyond the first 65,536 may come as two halves.
        line = line.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        left, right = min(first[0], last[0]), max(first[2], last[2])
        height = max(first[3] - first[1], last[3] - last[1])
        yield _Line(line.translate(_HYPHENS), page, left, right, min(first[1], last[1]), height)


def _in_reading_order(word: regex.Match[str], characters: Any) -> str:
    """PDFium leaves some Arabic words as they are drawn, from the left, and reverses ligatures."""
    lefts = (characters.get_charbox(i, True)[0] for i in range(*word.span()))
    placed = list(zip(word[0], lefts, strict=True))
    places = [left for letter, left in placed if letter.isalpha()]
    if places and places[0] < places[-1]:
        placed.reverse()
    for i, ((first, here), (second, there)) in enumerate(pairwise(placed[:])):
        if first in _ALEFS and second == _LAM and here == there:  # One glyph, so lam comes first.
            placed[i : i + 2] = placed[i + 1], placed[i]
    return "".join(letter for letter, _ in placed)


def _paragraphs(pages: Iterator[list[_Line]]) -> Iterator[list[_Line]]:
    held: list[_Line] = []
    numbers: list[list[_Line]] = []  # Page numbers wait, so that they cut no paragraph.
    for lines in pages:
        steps = [
            a.bottom - b.bottom for a, b in pairwise(lines) if a.bottom - b.bottom > b.height / 2
        ]
        for line in lines:
            if line in (lines[0], lines[-1]) and _PAGE_NUMBER.fullmatch(line.text):
                numbers.append([line])
                continue
            if held and _starts_paragraph(line, held, median_low(steps or [0])):
                yield from (held, *numbers)
                held, numbers = [], []
            held.append(line)
    yield from filter(None, (held, *numbers))


def _starts_paragraph(line: _Line, held: list[_Line], usual_step: float) -> bool:
    last = held[-1]
    step = last.bottom - line.bottom
    if line.page != last.page or step < -line.height:  # The top of a page or a column.
        return line.text[0].isupper() or ends_sentence(last.text) and not line.text[0].islower()
    if step > min(1.3 * usual_step, 2.5 * line.height) or line.height < 0.75 * last.height:
        return not (last.text.endswith("-") and line.text[0].islower())
    is_indented = line.left > last.left + line.height / 2
    is_after_short = last.right - last.left < line.right - line.left - 6 * line.height
    return ends_sentence(last.text) and (is_indented or is_after_short)
