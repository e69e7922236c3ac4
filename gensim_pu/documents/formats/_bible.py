"""What USFM and the XML Bibles have in common."""

import re
from collections.abc import Mapping

LEVELS = ("book", "chapter", "verse")
#: USFM's paragraphs that are not scripture: identification, titles, introductions and headings.
HEADING_STYLE = re.compile(
    r"(id|ide|usfm|sts|rem|restore|h|toca?|mte?|ms|mr|s|sr|sp|r|qa|cl|cp|cd|periph|lit"
    r"|i(mte?|s|p[iqrc]?|m[iq]?|q|b|li|ot?|ex|e))\d*"
)


def reference(place: Mapping[str, str]) -> str:
    """A place as it is cited: ``MRK 1:1``."""
    numbers = ":".join(place[key] for key in ("chapter", "verse") if place.get(key))
    return f"{place.get('book', '')} {numbers}".strip()
