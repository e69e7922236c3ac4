"""XML, with TEI and the Bible formats: the body's text, by paragraph, segment or verse.

An element that is not known by name is judged by its place. Within running text it is inline, and
elsewhere it is a block, whose text is a document.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain

from gensim_pu._utils.messages import warn
from gensim_pu.documents.document import Document
from gensim_pu.documents.formats import _xml_bible
from gensim_pu.documents.formats._bible import is_peripheral, reference
from gensim_pu.documents.formats._markup import Element, Event, inside, read_xml, take_text
from gensim_pu.documents.formats.options import ReadOptions
from gensim_pu.documents.unwrapping import squeeze
from gensim_pu.text.pretokenized import TokenizedText

_TEI_ROOTS = {"tei", "tei.2", "teicorpus", "teicorpus.2"}
_HEADERS = {"teiheader", "cesheader"}
_OTHER_HEADERS = {"header", "head", "information", "info", "meta", "metadata"}
_HEADER_FIELDS = {"title": "title", "author": "author", "creator": "author"}
_PARAGRAPHS = {"p", "para", "ab", "l", "head", "li", "td", "th", "h1", "h2", "h3", "h4", "h5", "h6"}
_BLOCKS = _PARAGRAPHS | {"body", "div", "lg", "sp", "stage", "list", "item", "table", "cell"}
_SEGMENTS = {"s", "seg"}
#: The children of these are inline even with no text between them.
_RUNNING_TEXT = _PARAGRAPHS | _SEGMENTS
_TEI_RUNNING_TEXT = _RUNNING_TEXT | {"u", "item", "cell", "stage"}
_INLINE = {"hi", "emph", "em", "strong", "b", "i", "span", "subst", "c", "pc", "w"}
#: TEI's phrases of whole words. Two that touch, as a forename and a surname often do, are parted.
_TEI_WORDS = {
    "s", "seg", "cl", "phr", "name", "persname", "forename", "surname", "rolename", "addname",
    "namelink", "genname", "placename", "settlement", "country", "orgname", "rs", "date", "time",
    "title", "term", "foreign", "mentioned", "socalled", "gloss", "measure",
}  # fmt: skip
_TEI_PHRASES = (_TEI_WORDS - _SEGMENTS) | {
    "choice", "app", "add", "supplied", "unclear", "damage", "restore", "sic", "corr", "orig",
    "reg", "abbr", "expan", "num", "ref", "ptr", "g", "ruby", "anchor", "milestone", "handshift",
}  # fmt: skip
_BREAKS = {
    "lb", "pb", "cb", "br", "gap", "space", "pause", "vocal", "kinesic", "incident", "optbreak",
    "optionallinebreak",
}  # fmt: skip
_NOTES = {"note", "footnote", "fn", "del", "rt"}
_NOT_TEI_BODY = {
    "front", "back", "facsimile", "standoff", "fw", "figdesc", "desc", "gap", "surplus", "metamark",
    "index", "fs", "linkgrp", "spangrp", "interpgrp", "timeline", "formula", "binaryobject",
    "wit", "witdetail", "listwit", "listapp", "interp", "certainty", "precision", "respons",
}  # fmt: skip
#: Of these alternatives one is read: the first edited text, or else the first.
_PREFERRED = {"choice": {"corr", "reg", "expan", "ex", "supplied", "choice"}, "app": {"lem"}}
_HTML_END_TAG = re.compile(r"</(p|a|b|i|div|span|em|strong|li)>|<br ?/?>")
_LINE_END = " \t\r\n-\u00ad\u2010¬⸗"


def read(file: str, options: ReadOptions) -> Iterator[Document]:
    events = read_xml(file, options.encoding)
    root = next(event for event in events if isinstance(event, Element))
    if root.name == "mediawiki":
        from gensim_pu.documents.formats._wikipedia import read_articles  # It imports gensim.

        yield from read_articles(file, events)
        return
    has_warned = False
    for document in _Reader(file, chain([root], events), options.unwrap).documents():
        if not has_warned and _HTML_END_TAG.search(document.text):
            has_warned = True
            warn(
                f"{file}, {document.location}, holds escaped HTML, whose tags are read as words: "
                "remove them, or save the texts as HTML"
            )
        yield document


class _Text:
    """The text of one document as it grows, and its tokens if the file marks them."""

    def __init__(self) -> None:
        self.parts: list[str] = []
        self._tokens: list[str] = []
        self._token_start: int | None = None
        self._all_in_tokens = True
        self._joining = self._after_token = False

    @property
    def in_token(self) -> bool:
        return self._token_start is not None

    def add(self, text: str) -> None:
        if self._joining:
            text = text.lstrip()
        if not text:
            return
        self.parts.append(text)
        self._joining = self._after_token = False
        if self._all_in_tokens and not self.in_token:
            self._all_in_tokens = not any(map(str.isalpha, text))

    def join(self, dropping: str = " \t\r\n") -> None:
        """Let the next text follow with no space."""
        while len(self.parts) > (self._token_start or 0):
            last = self.parts.pop().rstrip(dropping)
            if last:
                self.parts.append(last)
                break
        self._joining = True

    def start_token(self, element: Element) -> None:
        if element.attributes.get("join") in ("left", "both"):
            self.join()
        elif self._after_token and element.name != "pc":
            self.add(" ")
        self._token_start = len(self.parts)

    def end_token(self, element: Element) -> None:
        token = squeeze("".join(self.parts[self._token_start :]))
        if token:
            self._tokens.append(token)
        self._token_start, self._after_token = None, True
        if element.attributes.get("join") in ("right", "both"):
            self.join()

    def finish(self, keep_lines: bool | None) -> str:
        if self._tokens and self._all_in_tokens:
            return TokenizedText(squeeze("".join(self.parts)), self._tokens)
        return squeeze("".join(self.parts), keep_lines)


@dataclass(slots=True)
class _Open:
    """An element that has started and not ended."""

    element: Element
    metadata: dict[str, str]
    is_block: bool = True
    is_token: bool = False
    level: str | None = None  # Book, chapter or verse.
    has_chosen: bool = False
    last_child: str = ""


class _Reader:
    def __init__(self, file: str, events: Iterator[Event], keep_lines: bool | None) -> None:
        self._file, self._events, self._keep_lines = file, events, keep_lines
        self._open = [_Open(Element("", {}), {})]
        self._root = ""
        self._is_tei = self._is_bible = False
        self._place: dict[str, str] = {}
        self._text = _Text()
        self._heading: Element | None = None  # Of a Bible.
        self._count = 0

    def documents(self) -> Iterator[Document]:
        for event in self._events:
            if event is None:
                yield from self._end()
            elif isinstance(event, str):
                self._add(event)
            elif not self._consume(event):
                yield from self._start(event)

    def _add(self, text: str) -> None:
        if self._heading:
            return
        parent = self._open[-1]
        holds_parts = parent.is_token or parent.element.name in ("choice", "app", "subst")
        if parent.element.has_text or not holds_parts:  # Otherwise it is indentation.
            self._text.add(text)

    def _consume(self, element: Element) -> bool:
        """Read past an element that is no part of the text, and keep the metadata in it."""
        parent = self._open[-1]
        if not self._root:
            self._root = element.name
            self._is_tei = element.name in _TEI_ROOTS
            self._is_bible = element.name in _xml_bible.ROOTS
            return False
        if self._is_header(element):
            self._is_tei = self._is_tei or element.name == "teiheader"
            parent.metadata = parent.metadata | _header_metadata(self._events, element.name)
        elif element.name == "speaker" and not (parent.element.has_text or self._is_bible):
            name = squeeze(take_text(self._events)).rstrip(".:")
            if name and "who" not in parent.element.attributes:
                parent.metadata = parent.metadata | {"speaker": name}
        elif self._is_left_out(element):
            take_text(self._events)
            if element.name == "gap" and not self._text.in_token:
                self._text.add(" ")
        else:
            return False
        return True

    def _is_header(self, element: Element) -> bool:
        if element.name in _HEADERS:
            return True
        if self._is_tei or element.name not in _OTHER_HEADERS or element.has_text:
            return False
        # Further in, a <head> or <header> is a heading.
        at_top = len(self._open) == 2 or self._open[-1].element.name == "osistext"
        return at_top or element.name in ("meta", "metadata")

    def _is_left_out(self, element: Element) -> bool:
        parent, name = self._open[-1], element.name
        if name == "del" and parent.element.name == "restore":
            return False
        if name in _NOTES:  # In unknown XML, a note that stands alone may be the text itself.
            return self._is_tei or self._is_bible or not self._is_block(element)
        if self._is_tei and name in _NOT_TEI_BODY:
            return True
        if parent.element.name in _PREFERRED and (self._is_tei or not parent.is_block):
            preferred = _PREFERRED[parent.element.name] & parent.element.children
            if parent.has_chosen or (preferred and name not in preferred):
                return True
            parent.has_chosen = True
        if self._is_bible:
            return _xml_bible.is_note(element, self._root)
        if self._is_tei:  # The mark of an abbreviation is no part of its expansion.
            around = [opened.element for opened in self._open[-2:]]
            return name == "am" and any(e.name == "expan" or "ex" in e.children for e in around)
        return name in ("script", "style")

    def _is_block(self, element: Element) -> bool:
        parent = self._open[-1]
        if self._text.in_token or element.name in _BREAKS:
            return False
        if element.name in _BLOCKS:
            return True
        if self._is_bible and _xml_bible.is_paragraph(element, self._root):
            return True
        if self._is_tei and element.name in _TEI_PHRASES:
            return False
        if parent.element.has_text or not parent.is_block or parent.element.children & {"w", "pc"}:
            return False
        if self._is_tei and element.name == "seg":  # In a speech, these are the paragraphs.
            return parent.element.name not in _RUNNING_TEXT
        if element.name in _SEGMENTS:
            return parent.element.name not in ("l", "s")
        if element.name in _INLINE or self._is_token(element):
            return False
        if self._is_tei:
            return parent.element.name not in _TEI_RUNNING_TEXT
        return parent.element.name not in _RUNNING_TEXT

    def _is_token(self, element: Element) -> bool:
        if self._is_bible or self._text.in_token:  # A Bible's <w> may hold a phrase.
            return False
        if element.name in ("word", "token", "tok"):
            return element.has_text and len(self._open[-1].element.children - {"punct"}) == 1
        return element.name in ("w", "pc")

    def _start(self, element: Element) -> Iterator[Document]:
        parent = self._open[-1]
        level = _xml_bible.level_of(element, parent.element.name, self._root)
        opened = _Open(element, parent.metadata, bool(level) or self._is_block(element))
        if self._is_bible and not self._heading and _xml_bible.is_heading(element, self._root):
            self._heading = element
        if level:
            yield from self._finish()
            if "eid" not in element.attributes and element.name != "ve":
                self._heading = None
            self._place = _xml_bible.move(self._place, level, element)
            if _xml_bible.holds_label(element, self._root):
                take_text(self._events)
                return
            if element.has_text or element.children:  # Otherwise it lasts until the next one.
                opened.level = level
        elif opened.is_block:
            yield from self._end_block()
            opened.metadata = self._block_metadata(element)
        elif element.attributes.get("break") == "no":
            self._text.join(_LINE_END)
        elif element.name in _BREAKS and not self._text.in_token:
            self._text.add("\n")
        elif self._is_token(element):
            opened.is_token = True
            self._text.start_token(element)
        elif self._starts_word(element):
            self._text.add(" ")
        parent.last_child = element.name
        self._open.append(opened)

    def _starts_word(self, element: Element) -> bool:
        parent = self._open[-1]
        if not self._is_tei or parent.element.has_text or self._text.in_token:
            return False
        if element.name == "seg" and parent.element.name in ("l", "s", "seg"):  # Perhaps syllables.
            return False
        return element.name in _TEI_WORDS and parent.last_child in _TEI_WORDS

    def _block_metadata(self, element: Element) -> dict[str, str]:
        metadata = dict(self._open[-1].metadata)
        if not (self._is_tei or self._is_bible or self._root == "cesdoc"):
            metadata |= {k: v for k, v in element.attributes.items() if "schema" not in k}
        if element.attributes.get("who"):
            metadata["speaker"] = element.attributes["who"].replace("#", "")
        elif element.name == "stage":
            metadata.pop("speaker", None)
        return metadata

    def _end(self) -> Iterator[Document]:
        closed = self._open[-1]
        # A division of OSIS may be an empty element with an sID, and last past it.
        if closed.element is self._heading and "sid" not in closed.element.attributes:
            self._heading = None
        if closed.level or len(self._open) == 2:
            yield from self._finish()
        elif closed.is_block:
            yield from self._end_block()
        elif closed.is_token:
            self._text.end_token(closed.element)
        if closed.level:
            self._place = _xml_bible.move(self._place, closed.level, None)
        self._open.pop()

    def _end_block(self) -> Iterator[Document]:
        if "verse" in self._place:  # A verse runs on through lines and paragraphs.
            self._text.add(" ")
        else:
            yield from self._finish()

    def _finish(self) -> Iterator[Document]:
        text, self._text = self._text.finish(self._keep_lines), _Text()
        if text and not is_peripheral(self._place):
            self._count += 1
            location = f"paragraph {self._count}"
            if "verse" in self._place:
                location = reference(self._place)
            yield Document(text, self._open[-1].metadata | self._place, self._file, location)


def _header_metadata(events: Iterator[Event], header: str) -> dict[str, str]:
    """The first title and the authors. In TEI, those outside <titleStmt> are of other works."""
    found: dict[str, list[str]] = {"title": [], "author": []}
    within, path = inside(events), [header]
    for event in within:
        if event is None:
            path.pop()
        elif isinstance(event, Element):
            key = _HEADER_FIELDS.get(event.name.removeprefix("h."))
            if key and (header not in _HEADERS or path[1:] == ["filedesc", "titlestmt"]):
                found[key].append(_name(within, event))
            else:
                path.append(event.name)
    values = {"title": found["title"][:1], "author": found["author"]}
    return {key: "; ".join(filter(None, names)) for key, names in values.items() if any(names)}


def _name(events: Iterator[Event], element: Element) -> str:
    """A title, or a name whose parts may be elements with no space between them."""
    parts, within = [], inside(events)
    for event in within:
        if isinstance(event, str):
            parts.append(event)
        elif event and event.name in ("idno", "note", "affiliation", "email"):
            take_text(within)
        elif event and (not element.has_text or event.name in _BREAKS):
            parts.append(" ")
    return squeeze("".join(parts))
