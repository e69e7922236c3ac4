"""What USFM and the XML Bibles have in common."""

import re
from collections.abc import Mapping

LEVELS = ("book", "chapter", "verse")
# What is not scripture, by USFM's markers. USX has them as styles, and USFX as elements too.
#: Paragraphs: identification, titles, introductions and headings.
HEADING_STYLE = re.compile(
    r"(id|ide|usfm|sts|rem|restore|h|toca?|mte?|ms|mr|s|sr|sp|sd|r|qa|cl|cp|cd|periph|lit"
    r"|i(mte?|s|p[iqrc]?|m[iq]?|q|b|lit?|ot?|ex|e))\d*"
)
#: Spans: notes, references, figures, other numberings, and aids to pronunciation.
NOTE_STYLES = {
    "f", "fe", "ef", "efe", "fm", "x", "ex", "rq", "fig", "ca", "va", "vp", "cat", "pro", "ndx",
}  # fmt: skip
#: Books: front and back matter, glossaries, indexes and extra material.
PERIPHERAL_BOOK = re.compile(r"(?i)FRT|INT|BAK|OTH|CNC|GLO|TDX|NDX|XX[A-G]")
#: The paragraphs, lines and cells that do hold scripture.
PARAGRAPH_STYLE = re.compile(
    r"(p|m|po|pr|pc|cls|pm[ocr]?|pi|mi|nb|ph|b|q[rcmd]?|l[hf]|lim?|tr|t[hc][rc]?|d)[\d-]*"
)


def is_peripheral(place: Mapping[str, str]) -> bool:
    return "verse" not in place and bool(PERIPHERAL_BOOK.fullmatch(place.get("book", "")))


def reference(place: Mapping[str, str]) -> str:
    """A place as it is cited: ``MRK 1:1``."""
    numbers = ":".join(place[key] for key in ("chapter", "verse") if place.get(key))
    return f"{place.get('book', '')} {numbers}".strip()
