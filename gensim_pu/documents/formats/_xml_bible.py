"""Books, chapters and verses in the XML Bibles: CES, OSIS, Zefania, USX, USFX and their like."""

from gensim_pu.documents.formats._bible import HEADING_STYLE, LEVELS, NOTE_STYLES, PARAGRAPH_STYLE
from gensim_pu.documents.formats._markup import Element

ROOTS = {"osis", "xmlbible", "usx", "usfx", "bible"}
_NAMES = {"biblebook": "book", "vers": "verse", **{level: level for level in LEVELS}}
_SHORT_NAMES = {"c": "chapter", "v": "verse", "ve": "verse"}
_LABELS = ("code", "bname", "name", "number", "cnumber", "vnumber", "n", "num", "bnumber", "id")
_HEADINGS = {"title", "head", "speaker", "caption", "prolog"}
_NOTES = {"remark", "xref", "figure", "sidebar", "rdg", "languagecode", "generated", "media"}
#: OSIS's types of division that are not scripture.
_PERIPHERAL_TYPES = {
    "introduction", "preface", "front", "back", "titlePage", "coverPage", "tableofContents",
    "publicationData", "colophon", "outline", "commentary", "glossary", "concordance", "index",
}  # fmt: skip


def level_of(element: Element, parent: str, root: str) -> str | None:
    """Which of book, chapter and verse an element marks, if any."""
    if element.name in ("div", "seg") and element.attributes.get("type") in LEVELS:
        if "osisid" in element.attributes or root in ("osis", "cesdoc"):
            return element.attributes["type"]
        return None
    if root in ROOTS and element.name in _SHORT_NAMES:
        return _SHORT_NAMES[element.name]
    if element.name == "b" and parent == "bible":
        return "book"
    if root in ROOTS or _label(element):
        return _NAMES.get(element.name)
    return None


def move(place: dict[str, str], level: str, element: Element | None) -> dict[str, str]:
    """The place after a book, chapter or verse starts, or (with None) ends."""
    depth = LEVELS.index(level)
    above = {key: place[key] for key in LEVELS[:depth] if key in place}
    if element is None or "eid" in element.attributes or not _label(element):
        return above
    label = _label(element)
    # Matt.1.1 or b.MAT.1.1 is a whole reference, and joined verses have several.
    references = [name.removeprefix("b.").split(".") for name in label.split()]
    if all(len(parts) == depth + 1 for parts in references) and "." in label:
        place = dict(zip(LEVELS, references[0], strict=False))
        if len(references) > 1:
            place[level] += "-" + references[-1][-1]
        return place
    return {**above, level: label}


def is_note(element: Element, root: str) -> bool:
    if element.name == "reference":  # OSIS has these types for USFM's rq and r.
        return element.attributes.get("type") in ("source", "parallel")
    return element.name in _NOTES or _style(element, root) in NOTE_STYLES


def holds_label(element: Element, root: str) -> bool:
    """Whether the mark of a book, chapter or verse holds a number or remark, and not the text."""
    if root == "usfx":
        return element.name in _SHORT_NAMES
    return element.attributes.get("style") == "id"


def is_heading(element: Element, root: str) -> bool:
    """Whether an element's text is not scripture, unless a verse starts within it."""
    canonical, kind = element.attributes.get("canonical"), element.attributes.get("type")
    if canonical == "true" or kind == "psalm":
        return False
    if element.name in _HEADINGS or kind in _PERIPHERAL_TYPES:
        return True
    return bool(HEADING_STYLE.fullmatch(_style(element, root)))


def is_paragraph(element: Element, root: str) -> bool:
    return bool(PARAGRAPH_STYLE.fullmatch(_style(element, root)))


def _style(element: Element, root: str) -> str:
    """The USFM marker that an element stands for."""
    if root == "usfx" and element.name not in ("p", "q", "d", "cs"):
        return element.name
    return element.attributes.get("sfm") or element.attributes.get("style", "")


def _label(element: Element) -> str:
    labels = (element.attributes.get(key, "").strip() for key in ("osisid", *_LABELS))
    return next(filter(None, labels), "")
