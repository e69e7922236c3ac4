"""HTML: the visible text, by block."""

import codecs
import re
from collections import Counter, defaultdict
from collections.abc import Iterator

import webencodings

from gensim_pu._utils.files import open_binary
from gensim_pu._utils.messages import argument
from gensim_pu.documents.document import Document
from gensim_pu.documents.formats._markup import PIECE, Element, Event, read_html, take_text
from gensim_pu.documents.formats.options import ReadOptions
from gensim_pu.documents.unwrapping import squeeze

_BLOCKS = {
    "address", "article", "aside", "blockquote", "body", "caption", "center", "dd", "details",
    "dialog", "dir", "div", "dl", "dt", "fieldset", "figcaption", "figure", "footer", "form", "h1",
    "h2", "h3", "h4", "h5", "h6", "header", "hgroup", "hr", "legend", "li", "main", "menu", "nav",
    "ol", "p", "pre", "section", "summary", "table", "td", "th", "tr", "ul", "listing", "search",
    "xmp",
}  # fmt: skip
_SPACED = {"button", "img", "input", "label"}
# `head` is absent: all that belongs in it is listed, and where a page has no <body> tag the parser
# leaves visible elements in it.
_UNSEEN = {
    "annotation", "audio", "canvas", "datalist", "iframe", "noembed", "noframes", "noscript", "rp",
    "rt", "script", "select", "style", "svg", "template", "textarea", "title", "video", "xml",
    "annotation-xml", "rtc",
}  # fmt: skip
# These hold nothing, though the parser may put what follows them inside.
_VOID = {"embed", "source", "track", "wbr"}
# End tags that the standard implies, and libxml2 mostly does not. Each row has the start tags, the
# open elements that they end, and those that they do not look past.
_SCOPES = {"table", "td", "th", "caption", "object", "template"}
_IMPLIED_ENDS = (
    (_BLOCKS - {"body", "legend"}, {"p"}, _SCOPES | {"button", "noscript", "svg"}),
    ({"li"}, {"li"}, _SCOPES | {"ul", "ol", "menu", "dir"}),
    ({"dt", "dd"}, {"dt", "dd"}, _SCOPES | {"dl"}),
    ({"td", "th", "tr"}, {"td", "th", "caption"}, {"table", "template"}),
    ({"tr"}, {"tr"}, {"table", "template"}),
    ({"rb", "rp", "rt", "rtc"}, {"rb", "rp", "rt"}, {"ruby"}),
)
_HIDING_STYLE = re.compile(r"(?<![\w-])(display\s*:\s*none|visibility\s*:\s*hidden)", re.IGNORECASE)
_DECLARED = re.compile(
    rb"""<(?:meta\s[^<>]*?charset|\?xml\s[^<>]*?encoding)\s*=\s*["']?\s*([\w.:-]+)""", re.IGNORECASE
)
# The standards add these rules to the labels. A declaration that could be read as ASCII is not in
# UTF-16, and GBK is decoded as its superset.
_READ_AS = {"utf-16le": "utf-8", "utf-16be": "utf-8", "x-user-defined": "cp1252", "gbk": "gb18030"}


def read(file: str, options: ReadOptions) -> Iterator[Document]:
    events = _with_implied_ends(read_html(file, options.encoding or _declared_encoding(file)))
    metadata: dict[str, str] = {}
    # Two line breaks in a row are how some pages part their paragraphs.
    texts = (text for block in _blocks(events, metadata) for text in re.split(r"\n\s*\n", block))
    texts = (squeeze(text, options.unwrap) for text in texts)
    for number, text in enumerate(filter(None, texts), 1):
        yield Document(text, dict(metadata), file, f"paragraph {number}")


def _with_implied_ends(events: Iterator[Event]) -> Iterator[Event]:
    parsed: list[Element] = []  # Open to the parser.
    opened: list[Element] = []  # Those of them that have not been ended here.
    depths: dict[str, list[int]] = defaultdict(list)  # So that no tag searches all that are open.

    def innermost(names: set[str]) -> int:
        return max((depths[name][-1] for name in names if depths[name]), default=-1)

    def end_from(depth: int) -> Iterator[None]:
        while len(opened) > depth:
            depths[opened.pop().name].pop()
            yield None

    for event in events:
        if event is None:
            ended = parsed.pop()
            if opened and opened[-1] is ended:
                yield from end_from(len(opened) - 1)
            continue
        if isinstance(event, Element):
            for starts, ends, scopes in _IMPLIED_ENDS:
                if event.name in starts and innermost(ends) > innermost(scopes):
                    yield from end_from(innermost(ends))
            depths[event.name].append(len(opened))
            parsed.append(event)
            opened.append(event)
        yield event


def _blocks(events: Iterator[Event], metadata: dict[str, str]) -> Iterator[str]:
    """Each block's text, with the line breaks that a browser shows. It fills in `metadata`."""
    parts: list[str] = []
    open_names: list[str] = []
    n_open: Counter[str] = Counter()
    for event in events:
        if isinstance(event, str):
            # A line end of the source parts no paragraphs, but a word may be hyphenated at it.
            if not n_open["pre"]:
                event = event.replace("\n", "\r")
            parts.append(event)
            continue
        if event is None:
            name = open_names.pop()
            n_open[name] -= 1
        elif _is_unseen(event):
            text = squeeze(take_text(events))
            if event.name == "title" and text:
                metadata.setdefault("title", text)
            continue
        else:
            name = event.name
            open_names.append(name)
            n_open[name] += 1
            if name == "br":
                parts.append("\n")
            elif name == "meta" and event.attributes.get("name", "").lower() == "author":
                metadata.setdefault("author", squeeze(event.attributes.get("content", "")))
        if name in _BLOCKS:
            yield "".join(parts)
            parts = []
        elif name in _SPACED:
            parts.append(" ")
    yield "".join(parts)


def _is_unseen(element: Element) -> bool:
    if element.name in _VOID or element.name in ("html", "body"):  # A script reveals the page.
        return False
    return (
        element.name in _UNSEEN
        or (element.name == "dialog" and "open" not in element.attributes)
        or element.attributes.get("hidden", "until-found").lower() != "until-found"
        or bool(_HIDING_STYLE.search(element.attributes.get("style", "")))
    )


def _declared_encoding(file: str) -> str | None:
    with open_binary(file) as stream:
        start = stream.read(PIECE)
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    declared = _DECLARED.search(re.sub(rb"(?s)<!--.*?(-->|$)", b"", start))
    if not declared or start.startswith(codecs.BOM_UTF8):
        return None
    label = declared[1].decode()
    encoding = webencodings.lookup(label)
    if encoding is None or encoding.name == "replacement":  # That stands for the withdrawn ones.
        raise ValueError(
            f"{file} declares the unknown encoding {label!r}: name the right one, such as "
            + argument("encoding", "utf-8")
        )
    return _READ_AS.get(encoding.name, encoding.codec_info.name)
