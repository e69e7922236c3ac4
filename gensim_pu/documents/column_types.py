"""The one typing of a column of metadata: its cells are numbers, dates or labels, or are missing.

Only the cells' spelling counts, so a CSV file, a frame and a saved study all mean the same.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from decimal import Decimal
from numbers import Real
from typing import Any

from gensim_pu._utils.messages import first_few
from gensim_pu.documents.dates import (
    HOW_TO_WRITE,
    YEAR,
    Span,
    UnclearError,
    look_like_dates,
    read_dates,
)

NUMBERS, DATES, LABELS = "numbers", "dates", "labels"

# What programs write for no value.
_MISSING = {"", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NaT", "NULL", "null", r"\N"}
# What people write. Among labels, these may be answers.
_NO_NUMBER = re.compile(r"\W*|n[./]? ?[ad]\.?|nan|none|null|missing|unknown|undated|#.+[!?]", re.I)
_PLAIN = re.compile(r"[-+]?(\d+(\.\d*)?|\.\d+)([eE][-+]?\d{1,2})?")
_WITH_POINT = re.compile(r"[-+]?[1-9]\d{0,2}(\d*|([, ']\d{3})+|(,\d\d)+,\d{3})(\.\d+)?")
_WITH_COMMA = re.compile(r"[-+]?(\d+|[1-9]\d{0,2}([. ']\d{3})+)(,\d+)?")
_IN_ASCII = str.maketrans("−．٫٬’\u00a0\u202f", "-..,'  ")
_PADDED = re.compile(r"0\d{2,}")
# Such as 19710920, or 9.1971 for a month.
_DATE_AS_NUMBER = re.compile(r"(1[5-9]|20)\d{6}|\d\d?\.(1[5-9]|20)\d\d")
_DATE_NAME = re.compile(
    r"(?<![a-z])(dates?|month|datum|dato|fecha|tarik?h|tarehe|tanggal|дата)(?![a-z])|^(data|day)$"
)
# Spreadsheets count days from here. Five digits reach from 1927 to 2173.
_SHEET_EPOCH = datetime(1899, 12, 30)
_SERIAL = re.compile(r"-?[1-9]\d{0,4}(\.\d+)?")


@dataclass(frozen=True)
class TypedColumn:
    """What the cells of a column mean, by their `spelling`.

    `labels` gives one label to all cells that mean the same, and "" to missing ones. `spans` has
    each number or date. `problem` says why cells that seem to be numbers or dates are labels.
    """

    name: str
    kind: str
    labels: dict[str, str]
    spans: dict[str, Span] = field(default_factory=dict)
    problem: str = ""

    def check(self) -> None:
        """For whatever needs the values' order or size, and not only to tell them apart."""
        if self.problem:
            raise ValueError(f"{self.name!r} {self.problem}")

    def with_bounds(self, bounds: Collection[str]) -> dict[str, Span]:
        """The spans of the cells, and of those `bounds` that can be set on the same scale."""
        self.check()
        cells = list(self.spans)
        try:
            if self.kind == NUMBERS:
                spans = _read_numbers(bounds, cells)
                if spans:
                    return spans | self.spans
            # Among the cells, a bound such as 01/06/1995 has their order of day and month.
            days = _serial_days(cells) | _serial_days([x for x in bounds if not YEAR.fullmatch(x)])
            spans = _read_with_days([*cells, *bounds], days)
        except UnclearError as error:
            raise ValueError(f"{self.name!r}, with {first_few(list(bounds))}, {error}") from None
        if spans.keys() >= self.spans.keys():
            return spans
        return self.spans


def spelling(value: Any) -> str:
    """A CSV file and a command line have only strings, so 1999, 1999.0 and "1999" are one."""
    if value is None:
        return ""
    if isinstance(value, Real) and not isinstance(value, bool) and value % 1 == 0:
        value = int(value)  # type: ignore[call-overload]
    # Frames and spreadsheets store a day as its start.
    text = unicodedata.normalize("NFC", str(value).strip()).removesuffix(" 00:00:00")
    if text.lower() in ("true", "false"):
        return text.lower()
    if text[:-2].lstrip("-").isdecimal():
        return text.removesuffix(".0")
    return text


def folded(name: str, text: str) -> str:
    """Labels that differ only in capitals or spaces are the same, but two such files are not."""
    if name == "file":
        return text
    # By way of capitals, Turkish's dotted and dotless i meet too.
    capitals = unicodedata.normalize("NFKC", text).upper().replace("İ", "I")
    return " ".join(capitals.casefold().split())


def natural_order(label: str) -> list[Any]:
    """So that "part 9" comes before "part 10", and section 1.9 before 1.10."""
    parts: list[Any] = re.split(r"(\d{1,100})", label.casefold())
    parts[1::2] = map(int, parts[1::2])
    return parts


def is_named_as_date(name: str) -> bool:
    return bool(_DATE_NAME.search(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower()))


def type_column(name: str, cells: Iterable[str]) -> TypedColumn:
    """`cells` are spellings. The commonest of those that mean the same becomes their label."""
    texts = [text for text, _ in Counter(cells).most_common()]
    given = [text for text in texts if text not in _MISSING and not _NO_NUMBER.fullmatch(text)]
    problem = ""
    try:
        kind, spans = _read(name, given)
    except UnclearError as error:
        kind, spans, problem = LABELS, {}, str(error)
    labels = dict.fromkeys(texts, "")
    label_of: dict[Hashable, str] = {}
    for text, span in spans.items():
        label = text
        if kind == DATES:
            label = _as_iso(text, span)
        labels[text] = label_of.setdefault(span, label)
    if kind == LABELS:
        for text in texts:
            if text not in _MISSING or _is_among_codes(text, given):
                labels[text] = label_of.setdefault(folded(name, text), text)
    return TypedColumn(name, kind, labels, spans, problem)


def _is_among_codes(text: str, others: list[str]) -> bool:
    """NA is Namibia among countries' codes, and nan is Min Nan among those of languages."""
    shape = {"NA": "[A-Z]{2}", "nan": "[a-z]{3}"}.get(text)
    if shape is None or not others:
        return False
    return all(re.fullmatch(shape, other) for other in others)


def _read(name: str, texts: list[str]) -> tuple[str, dict[str, Span]]:
    if not any(re.search(r"\d", text) for text in texts) or all(map(_is_season, texts)):
        return LABELS, {}
    numbers = _read_numbers(texts)
    days = {}
    if is_named_as_date(name):
        days = _serial_days(texts)
    may_be_dates = bool(days) or all(map(_DATE_AS_NUMBER.fullmatch, texts))
    if may_be_dates or not numbers:
        dates = _read_with_days(texts, days)
        if len(dates) == len(texts):
            return DATES, dates
        if not numbers:
            _refuse_strays(name, texts, dates)
    if numbers and not _are_codes(numbers):
        return NUMBERS, numbers
    return LABELS, {}


def _refuse_strays(name: str, texts: list[str], dates: dict[str, Span]) -> None:
    """One "c. 1900" would otherwise turn a column of years into a label for each year."""
    strays = [text for text in texts if text not in dates]
    if len(dates) > len(strays) and not all(map(YEAR.fullmatch, dates)):
        raise UnclearError(
            f"holds dates, but also {first_few(strays)}. Mend or empty those cells. {HOW_TO_WRITE}"
        )
    if look_like_dates(texts, is_named_as_date(name)):
        raise UnclearError(
            f"seems to have dates such as {strays[0]!r:.40}, which cannot be read. Months' names "
            f"are read only in English. {HOW_TO_WRITE}"
        )
    # A few numbers may well be labels, beside "earlier".
    strays = [text for text in texts if not (_PLAIN.fullmatch(text) or _WITH_COMMA.fullmatch(text))]
    if 0 < 10 * len(strays) <= len(texts) and not any(map(_PADDED.fullmatch, texts)):
        raise UnclearError(
            f"holds numbers, but also {first_few(strays)}. Mend or empty those cells"
        )


def _is_season(text: str) -> bool:
    """Such as 2010-11, which is no November if all are like it."""
    found = re.fullmatch(r"\d\d(\d\d)[-/](\d\d)", text)
    return found is not None and (int(found[1]) + 1) % 100 == int(found[2])


def _read_numbers(texts: Collection[str], beside: Collection[str] = ()) -> dict[str, Span]:
    """Empty unless all are numbers with one decimal mark. Those `beside` may show which it is."""
    with_point, with_comma = {}, {}
    for text in (*texts, *beside):
        plain = text.translate(_IN_ASCII)
        if _PLAIN.fullmatch(plain) or _WITH_POINT.fullmatch(plain):
            with_point[text] = Decimal(re.sub("[, ']", "", plain))
        if _WITH_COMMA.fullmatch(plain):
            with_comma[text] = Decimal(re.sub("[. ']", "", plain).replace(",", "."))
        if text not in with_point and text not in with_comma:
            return {}
    readings = [each for each in (with_point, with_comma) if each.keys() >= {*texts, *beside}]
    if not readings and beside:
        return _read_numbers(texts)
    if not readings:
        return {}
    with_commas = [text for text in readings[0] if "," in text]
    if len(readings) > 1 and with_commas:
        raise UnclearError(
            f"has numbers such as {with_commas[0]!r}, whose comma may mark decimals or thousands. "
            "Write them with a decimal point, and nothing between the thousands"
        )
    return {text: Span(readings[0][text], readings[0][text]) for text in texts}


def _are_codes(numbers: dict[str, Span]) -> bool:
    """Such as 007, or 1.10 beside 1.1. But 05 is a month, and 0.50 beside 0.5 is a measurement."""
    if any(map(_PADDED.fullmatch, numbers)):
        return True
    if not all(re.fullmatch(r"\d+|[1-9]\d*\.\d+", text) for text in numbers):
        return False
    spelled = {re.sub(r"\.0+$", "", text) for text in numbers}
    return len(spelled) > len(set(numbers.values()))


def _serial_days(texts: Collection[str]) -> dict[str, str]:
    """The ISO date for each of a spreadsheet's serial numbers, if any has five digits."""
    counts = {text: float(text) for text in texts if _SERIAL.fullmatch(text)}
    if not any(abs(count) >= 10_000 for count in counts.values()):
        return {}
    # Beside recent days, 1971 is a year that was typed, and no day in 1905.
    others = {text: count for text, count in counts.items() if not YEAR.fullmatch(text)}
    if min(others.values()) >= 10_000:
        counts = others
    return {
        text: spelling(_SHEET_EPOCH + timedelta(seconds=round(count * 24 * 60 * 60)))
        for text, count in counts.items()
    }


def _read_with_days(texts: list[str], days: dict[str, str]) -> dict[str, Span]:
    written = {text: _in_plain_form(days.get(text, text)) for text in texts}
    spans = read_dates(list(written.values()))
    return {text: spans[date] for text, date in written.items() if date in spans}


def _in_plain_form(text: str) -> str:
    """With ASCII digits and signs, and without the direction marks of right-to-left dates."""
    text = re.sub("[\u200e\u200f\u061c]", "", unicodedata.normalize("NFKC", text))
    return re.sub(r"[^\D0-9]", lambda digit: str(int(digit[0])), text)


def _as_iso(text: str, span: Span) -> str:
    length = span.last - span.first
    if re.fullmatch(r"\d{4}(-\d\d-\d\d.*)?", text) and text.startswith(str(span.first.year)):
        return text
    if length > timedelta(31):
        return f"{span.first.year}-Q{span.first.month // 3 + 1}"
    if length > timedelta(1):
        return span.first.isoformat()[:7]
    return spelling(span.first)
