"""USFM scripture: verses, without markers, numbers, headings or notes."""

import re
from collections.abc import Iterator

from gensim_pu._utils.files import read_lines
from gensim_pu._utils.messages import argument, warn
from gensim_pu.documents.document import Document
from gensim_pu.documents.formats._bible import (
    HEADING_STYLE,
    NOTE_STYLES,
    PARAGRAPH_STYLE,
    is_peripheral,
    reference,
)
from gensim_pu.documents.formats.options import ReadOptions

# One space after an opening marker belongs to the marker, so a style may start within a word.
_MARKER = re.compile(r"\\\+?([A-Za-z]+\d*(?:-\d+|-[se]\b)?|(?=\*))(\*|[ \t]?)")
_NUMBER = re.compile(r"[\s\u200e\u200f]*(\d+[a-z]?(?:\u200f?[-–,]\d+[a-z]?)*(?![a-z])|\d+|\w*)\.?")
#: Spans whose attribute needs no name, as in ``\\w men|man\\w*``. A milestone ends in ``\\*``.
_WITH_DEFAULT_ATTRIBUTE = {"", "w", "rb", "jmp", "ref", "xt", "tl", "wl"}
_PLACES = {"id": "book", "c": "chapter", "v": "verse"}


def read(file: str, options: ReadOptions) -> Iterator[Document]:
    place: dict[str, str] = {}
    parts: list[str] = []
    in_heading, in_sidebar, has_text = True, False, False
    for marker, text in _without_notes(file, _marked_texts(file, options.encoding)):
        has_text = has_text or bool(text.strip())
        if marker in _PLACES:
            yield from _verse(parts, place, file)
            parts = []
            place, text = _move(place, _PLACES[marker], text)
            in_heading, in_sidebar = marker == "id", False
        elif marker in ("esb", "esbe"):
            in_sidebar = marker == "esb"
        elif HEADING_STYLE.fullmatch(marker):
            in_heading = True
        elif PARAGRAPH_STYLE.fullmatch(marker):
            in_heading = False
            parts.append(" ")
        if not (in_heading or in_sidebar):
            parts.append(text)
    if has_text and not place:
        raise ValueError(
            f"{file} is not USFM: it has no \\id, \\c or \\v marker. To read it as plain text, "
            f"give {argument('format', 'text')}"
        )
    yield from _verse(parts, place, file)


def _marked_texts(file: str, encoding: str | None) -> Iterator[tuple[str, str]]:
    """Each marker and the text after it. A line's first text has the marker ``""``."""
    for line in read_lines(file, encoding):
        start, *rest = _MARKER.split(line)
        yield "", start
        names, ends, texts = rest[::3], rest[1::3], rest[2::3]
        for i, (name, end, text) in enumerate(zip(names, ends, texts, strict=True)):
            # Attributes follow a bar, in a milestone or just before a closing marker. Elsewhere
            # a bar is text: it is typed for the danda.
            closes = ends[i + 1 : i + 2] == ["*"]
            has_attributes = closes and (names[i + 1] in _WITH_DEFAULT_ATTRIBUTE or '="' in text)
            if has_attributes or name.endswith("-s"):
                text = text.partition("|")[0]
            if closes and end != "*" and not names[i + 1]:
                text = text.strip()
            yield name + end.strip(), text


def _without_notes(file: str, marked: Iterator[tuple[str, str]]) -> Iterator[tuple[str, str]]:
    note, unclosed = "", []
    for marker, text in marked:
        if note and (marker in _PLACES or PARAGRAPH_STYLE.fullmatch(marker)):
            unclosed.append(note)
            note = ""
        elif marker == note + "*":
            note = ""
        elif not note and marker in NOTE_STYLES:
            note = marker
        if not note:
            yield marker, text
    if unclosed:
        note = unclosed[0]
    if note:
        warn(
            f"{file} has \\{note} without \\{note}*: the text from there to the next verse or "
            "paragraph is left out as a note"
        )


def _move(place: dict[str, str], level: str, text: str) -> tuple[dict[str, str], str]:
    """The place that a marker's number leads to, and the text after the number."""
    if level == "book":
        return {"book": "".join(text.split()[:1]).upper()}, ""
    number = _NUMBER.match(text)
    assert number  # It matches the empty string.
    kept = {key: value for key, value in place.items() if key != "verse"}
    return {**kept, level: number[1].replace("\u200f", "")}, text[number.end() :]


def _verse(parts: list[str], place: dict[str, str], file: str) -> Iterator[Document]:
    # `//` is a place to break the line, and `~` is a no-break space.
    text = re.sub(r"(?:[ \t\n]|//)+", " ", "".join(parts)).replace("~", "\u00a0").strip()
    if text and not is_peripheral(place):
        yield Document(text, place, file, reference(place))
