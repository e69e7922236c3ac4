"""Books, chapters and verses in the XML Bibles: CES, OSIS, Zefania, USX, USFX and their like."""

from gensim_pu.documents.formats._bible import HEADING_STYLE, LEVELS
from gensim_pu.documents.formats._markup import Element

ROOTS = {"osis", "xmlbible", "usx", "usfx", "bible"}
_NAMES = {"biblebook": "book", "vers": "verse", **{level: level for level in LEVELS}}
_SHORT_NAMES = {"c": "chapter", "v": "verse", "ve": "verse"}
_LABELS = ("code", "bname", "name", "number", "cnumber", "vnumber", "n", "num", "bnumber", "id")
_NOT_SCRIPTURE = {"title", "caption", "prolog", "remark", "xref", "figure", "sidebar"}
_USFX_NOT_SCRIPTURE = {"languagecode", "id", "h", "toc", "s", "cl", "f", "x", "fig"}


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


def is_apparatus(element: Element, root: str) -> bool:
    """Whether an element of a Bible is a heading, an introduction or a reference."""
    attributes = element.attributes
    if attributes.get("canonical") == "true" or attributes.get("type") == "psalm":
        return False
    style = attributes.get("style") or attributes.get("sfm", "")
    return (
        element.name in _NOT_SCRIPTURE
        or (root == "usfx" and element.name in _USFX_NOT_SCRIPTURE)
        or attributes.get("type") == "introduction"
        or (element.name in ("para", "p") and bool(HEADING_STYLE.fullmatch(style)))
    )


def _label(element: Element) -> str:
    labels = (element.attributes.get(key, "").strip() for key in ("osisid", *_LABELS))
    return next(filter(None, labels), "")
