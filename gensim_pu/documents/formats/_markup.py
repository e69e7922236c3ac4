"""XML and HTML as a stream of tags and text. Nothing that a file refers to is ever opened."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from html.entities import html5
from typing import IO, Any

from lxml import etree

from gensim_pu._utils.files import open_binary, read_pieces
from gensim_pu._utils.messages import argument
from gensim_pu.documents.unwrapping import squeeze

PIECE = 2**16
# TEI's groups of readings are passed over, so that an <app> has all its readings as children.
_TRANSPARENT = "rdggrp"
_DEEP = 1000  # Only a page that never closes its tags nests further.
_OFTEN_STRAY = {"a", "b", "i", "u", "p", "em", "strong", "font", "span", "div", "li", "td"}


@dataclass(slots=True)
class Element:
    """A start tag, in lower case and without namespaces, and a look at what follows it.

    The parser runs at least `PIECE` bytes ahead of the stream, and `has_text` (of its own, not
    its children's) and `children` (their names) tell of that much of the element.
    """

    name: str
    attributes: dict[str, str]
    has_text: bool = False
    children: set[str] = field(default_factory=set)


#: An element starts, text follows, or (None) the innermost open element ends.
Event = Element | str | None


def take_text(events: Iterator[Event]) -> str:
    """Consume the rest of the element that has just started, and give its text."""
    return "".join(event for event in inside(events) if isinstance(event, str))


def inside(events: Iterator[Event]) -> Iterator[Event]:
    """The events within the element that has just started. Its end is consumed too."""
    depth = 0
    for event in events:
        if isinstance(event, Element):
            depth += 1
        elif event is None:
            if not depth:
                return
            depth -= 1
        yield event


def read_xml(file: str, encoding: str | None) -> Iterator[Event]:
    """The events of an XML file, in the encoding that it declares unless one is given."""
    if encoding is not None:
        pieces = (piece.encode() for piece in read_pieces(file, encoding, PIECE))
        yield from _xml_events(pieces, file, "utf-8")
    else:
        with open_binary(file) as stream:
            yield from parse_xml(stream, file)


def parse_xml(stream: IO[bytes], file: str) -> Iterator[Event]:
    return _xml_events(iter(partial(stream.read, PIECE), b""), file, None)


def read_html(file: str, encoding: str | None) -> Iterator[Event]:
    target = _Target()
    # HTML has no entities to expand, and old pages nest deeply by never closing their tags.
    parser = etree.HTMLParser(target=target, encoding="utf-8", huge_tree=True)
    parser.feed(b"\n")  # An empty page is no error.
    pieces = (_mended(piece, target.open) for piece in read_pieces(file, encoding, PIECE))
    return _events(parser, target, pieces)


def _mended(piece: str, opened: list[Element]) -> bytes:
    """HTML in which the end tags that close nothing do as they do in a browser."""
    piece = re.sub(r"(?i)</br\b", "<br", piece)
    piece = re.sub(r"(?i)</p\s*>", "</p><hr>", piece)
    if len(opened) > _DEEP:  # For each of them, libxml2 would search all that is open.
        started = set(re.findall(r"<(\w+)", piece.lower())) | {each.name for each in opened}
        for name in _OFTEN_STRAY - started:
            piece = re.sub(rf"(?i)</{name}\s*>", "", piece)
    return piece.encode()


def _xml_events(pieces: Iterable[bytes], file: str, encoding: str | None) -> Iterator[Event]:
    target = _Target()
    # libxml2 stops at entities that expand out of proportion to the file.
    parser = etree.XMLParser(
        target=target,
        encoding=encoding,
        resolve_entities="internal",
        load_dtd=True,
        no_network=True,
    )
    parser.resolvers.add(_StandardEntities())
    try:
        yield from _events(parser, target, pieces)
    except etree.XMLSyntaxError as error:
        raise _bad_xml(file, error.msg) from error
    # The parser reads on past an unknown entity, which would leave a hole in the text.
    for entry in parser.feed_error_log:
        if entry.type_name.endswith("UNDECLARED_ENTITY"):
            raise _bad_xml(file, f"{entry.message}, line {entry.line}")


def _bad_xml(file: str, fault: str) -> ValueError:
    # libxml2 quotes the text of a bad comment, and other text after a line end.
    fault = re.sub(r"(?s)(\n|: <!--).*(?=, line \d+)", "", fault)
    return ValueError(
        f"{file} cannot be read as XML ({squeeze(fault)}). Mend that line. Entities are not "
        "fetched from other files, nor expanded without bound. Only if all of the file has another "
        f"encoding, name it with {argument('encoding')}"
    )


def _events(parser: Any, target: "_Target", pieces: Iterable[bytes]) -> Iterator[Event]:
    for piece in pieces:
        earlier, target.events = target.events, []
        parser.feed(piece)
        yield from earlier
    parser.close()
    yield from target.events


class _StandardEntities(etree.Resolver):
    """Stands in for every external DTD, with the characters that they mostly name: &eacute;."""

    def resolve(self, url: str, public_id: str, context: Any) -> Any:
        declarations = (
            f'<!ENTITY {name[:-1]} "{"".join(f"&#38;#{ord(char)};" for char in text)}">'
            for name, text in html5.items()
            if name.endswith(";")
        )
        return self.resolve_string("".join(declarations), context)


class _Target:
    """Collects what lxml parses, so that no tree is built."""

    def __init__(self) -> None:
        self.events: list[Event] = []
        self.open = [Element("", {})]

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        element = Element(_local(tag), {_local(key): value for key, value in attributes.items()})
        if element.name == _TRANSPARENT:
            return
        self.open[-1].children.add(element.name)
        self.open.append(element)
        self.events.append(element)

    def data(self, text: str) -> None:
        if text.strip():
            self.open[-1].has_text = True
        self.events.append(text)

    def end(self, tag: str) -> None:
        if _local(tag) != _TRANSPARENT:
            self.open.pop()
            self.events.append(None)

    def close(self) -> None:
        """lxml requires this of a target."""


def _local(name: str) -> str:
    return name.rpartition("}")[2].lower()
