"""Word documents: paragraphs as they read with all changes accepted, and then the notes."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from zipfile import ZipFile

from gensim_pu._utils.files import check_zip, read_whole
from gensim_pu.documents.document import Document
from gensim_pu.documents.formats._markup import Element, Event, inside, parse_xml, take_text
from gensim_pu.documents.formats.options import ReadOptions
from gensim_pu.documents.unwrapping import squeeze

# A fallback repeats a text box for older programs, and `rt` is the reading above ruby text.
_LEFT_OUT = {"del", "movefrom", "fallback", "rt", "omath"}
_CHARACTERS = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "nobreakhyphen": "-"}
_PROPERTIES = {"title": "title", "creator": "author"}
# These repeat the headings and captions. A style's id is translated, and its name is not.
_CONTENTS_STYLE = re.compile(r"(?i)toc ?(\d|heading)|table of figures")
_RUNS_ON = {"del", "movefrom", "dropcap"}
_ON = ("true", "1", "on")
# The Symbol font draws these in place of Latin-1, whose codes Word may raise by 0xF000.
_SYMBOLS = str.maketrans(
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz-¢£¥«¬®³´·¸¹»",
    "ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖαβχδεφγηιϕκλμνοπθρστυϖωξψζ−′≤∞↔←→≥×•÷≠≈",
)
_SYMBOLS |= {0xF000 + code: _SYMBOLS.get(code, code) for code in range(0x20, 0x100)}

_Styles = dict[str, dict[str, str]]


@dataclass
class _Paragraph:
    parts: list[str] = field(default_factory=list)
    is_left_out: bool = False
    runs_on: bool = False  # Its end was deleted, or it is the large first letter of the next.


def read(file: str, options: ReadOptions) -> Iterator[Document]:
    with ZipFile(read_whole(file)) as archive:
        check_zip(archive, file)
        package = _related_parts(archive, "", file)
        main = package.get("officeDocument", "word/document.xml")
        if main not in archive.namelist() or main.startswith(("xl/", "ppt/")):
            raise ValueError(f"{file} holds no Word document: save it from Word as .docx")
        metadata = {}
        if "core-properties" in package:
            metadata = _properties(_events(archive, package["core-properties"], file))
        related = _related_parts(archive, main, file)
        if "aFChunk" in related:
            raise ValueError(f"{file} embeds text in another format: open it in Word and save it")
        styles = {}
        if "styles" in related:
            styles = _styles(_events(archive, related["styles"], file))
        parts = {"": main}
        for kind in ("footnotes", "endnotes"):
            if kind in related:
                parts[f"{kind}, "] = related[kind]
        for prefix, part in parts.items():
            paragraphs = _paragraphs(_events(archive, part, file), styles)
            texts = filter(None, (squeeze(text, options.unwrap) for text in paragraphs))
            for number, text in enumerate(texts, 1):
                yield Document(text, dict(metadata), file, f"{prefix}paragraph {number}")


def _events(archive: ZipFile, part: str, file: str) -> Iterator[Event]:
    with archive.open(part) as stream:
        yield from parse_xml(stream, f"{file} ({part})")


def _related_parts(archive: ZipFile, part: str, file: str) -> dict[str, str]:
    """The members of the archive that a part refers to, by their kind."""
    folder, name = posixpath.split(part)
    listing, members = posixpath.join(folder, "_rels", f"{name}.rels"), set(archive.namelist())
    if listing not in members:
        return {}
    related = {}
    for event in _events(archive, listing, file):
        if isinstance(event, Element) and event.name == "relationship":
            target = posixpath.join(folder, event.attributes["target"])
            member = posixpath.normpath(target).lstrip("/")
            if member in members:
                related[posixpath.basename(event.attributes["type"])] = member
    return related


def _properties(events: Iterator[Event]) -> dict[str, str]:
    found = {
        _PROPERTIES[event.name]: squeeze(take_text(events))
        for event in events
        if isinstance(event, Element) and event.name in _PROPERTIES
    }
    return {key: value for key, value in found.items() if value}


def _styles(events: Iterator[Event]) -> _Styles:
    return {
        event.attributes.get("styleid", ""): _settings(events)
        for event in events
        if isinstance(event, Element) and event.name == "style"
    }


def _paragraphs(events: Iterator[Event], styles: _Styles) -> Iterator[str]:
    open_names: list[str] = []
    paragraphs = [_Paragraph()]  # A text box puts paragraphs inside a paragraph.
    carried: list[str] = []
    font = ""
    for event in events:
        if event is None:
            if open_names.pop() == "p":
                ended = paragraphs.pop()
                if not ended.is_left_out:
                    carried += ended.parts
                if not ended.runs_on:
                    yield "".join(carried)
                    carried = []
        elif isinstance(event, str):
            continue
        elif event.name in _LEFT_OUT:
            take_text(events)
        elif event.name == "t":
            paragraphs[-1].parts.append(_as_drawn(take_text(events), font))
        elif event.name in ("ppr", "rpr", "sdtpr"):
            settings = _settings(events)
            if event.name == "ppr":
                style_id = settings.get("pstyle", "")
                style = styles.get(style_id, {})
                is_contents = bool(_CONTENTS_STYLE.fullmatch(style.get("name", style_id)))
                paragraphs[-1].is_left_out = is_contents or style.get("vanish") in _ON
                paragraphs[-1].runs_on = not _RUNS_ON.isdisjoint(settings)
                continue
            settings = styles.get(settings.get("rstyle", ""), {}) | settings
            font = settings.get("rfonts", "")
            if _is_hidden(open_names[-1], settings):
                take_text(events)
                open_names.pop()
        else:
            open_names.append(event.name)
            if event.name == "p":
                paragraphs.append(_Paragraph())
            elif event.name == "r":
                font = ""
            elif event.name in ("sym", "symex"):
                symbol = chr(int(event.attributes.get("char", "20"), 16))
                paragraphs[-1].parts.append(_as_drawn(symbol, event.attributes.get("font", "")))
            elif event.name in _CHARACTERS:
                paragraphs[-1].parts.append(_CHARACTERS[event.name])
    yield "".join(carried)


def _as_drawn(text: str, font: str) -> str:
    if font == "Symbol":
        return text.translate(_SYMBOLS)
    return text


def _settings(events: Iterator[Event]) -> dict[str, str]:
    """The properties of a style, a paragraph, a run or a content control."""
    settings, within = {}, inside(events)
    for event in within:
        if isinstance(event, Element):
            if event.name.endswith("change"):
                take_text(within)
            elif event.attributes.get("dropcap") in ("drop", "margin"):
                settings["dropcap"] = "true"
            elif event.name == "rfonts":
                settings["rfonts"] = event.attributes.get("ascii", "")
            else:
                settings[event.name] = event.attributes.get("val", "true")
    return settings


def _is_hidden(name: str, settings: dict[str, str]) -> bool:
    """Whether a run is hidden text, or a content control is a prompt or the contents."""
    if name == "sdt":
        is_contents = settings.get("docpartgallery") == "Table of Contents"
        return is_contents or settings.get("showingplchdr") in _ON
    return name == "r" and settings.get("vanish") in _ON
