"""The dates in a column's cells, all read in one order of day and month."""

import re
from collections import Counter
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import groupby
from typing import Any, NamedTuple

import regex
from dateutil import parser
from dateutil.relativedelta import relativedelta

HOW_TO_WRITE = "Write dates as 1971-09-20, 1971-09 or 1971"
YEAR = re.compile(r"(1\d|20)\d\d")

_TIME = r"(?P<time>[T,\s]+\d\d?[:.]?\d\d.*)?"
_YEAR = r"(?P<year>[12]\d{3})"
_QUARTER = r"[Qq](?P<quarter>[1-4])"
_CLEAR_FORMS = [
    re.compile(form)
    for form in (
        rf"{_YEAR}[-/. ] ?(?P<month>\d\d?)(?:[-/. ] ?(?P<day>\d\d?)\.?{_TIME})?",
        rf"{_YEAR}[年년] ?(?P<month>\d\d?)[月월](?: ?(?P<day>\d\d?)[日일])?",
        rf"{_YEAR}(?P<month>\d\d)(?P<day>\d\d){_TIME}",
        rf"(?P<month>\d\d?)[-/.]{_YEAR}",
        rf"{_YEAR}[- ]?{_QUARTER}",
        rf"{_QUARTER}[-/ ]{_YEAR}",
        rf"(?=1|20){_YEAR}",
    )
]
_YEAR_LAST = re.compile(rf"(\d\d?)[-/. ] ?(\d\d?)[-/. ] ?{_YEAR}\.?{_TIME}")
# But 1.2.10 is a section or a version.
_SHORT_YEAR = re.compile(rf"(\d\d?[-/]\d\d?[-/]|\d\d\.\d\d\.)\d\d{_TIME}")
_ENGLISH_MONTH = re.compile(r"(?<![a-z])(jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)", re.I)
# Such as "1er juin 1995", "20-août-71" or "lun. 20/09/1971", but not "3rd session 1999".
_DAY_FIRST = regex.compile(
    r"(\D+ )?(3[01]|[012]?\d)(?!st|nd|rd|th)(\D+\d\d?\D+|\D*[\p{L}\p{M}]{3}\D*)"
    r"[12]\d{3}\p{L}?\.?([ ,].*)?"
    r"|\d\d?[-/. ]\D{3,}[-/. ]\d\d"
)
_WORD_AND_YEAR = regex.compile(
    r"(?P<word>\p{L}[\p{L}\p{M} ]*)[-/.,\s]+((?P<day>\d\d?),? )?(?P<year>[12]\d{3})( \D*)?"
    r"|(?P<year>[12]\d{3})[-/.,\s]+(?P<word>\p{L}[\p{L}\p{M} ]*?)\.?([- ](?P<day>\d\d?)\.?)?"
    r"|(?P<word>\p{L}{3,5})\.?-(?P<year>\d\d)"
)
# Twelve names, and a few other spellings of them.
_MOST_MONTHS = 15
_LONGEST_DATE = 80


class Span(NamedTuple):
    """The first and the last moment of a date. For a number, both are that number."""

    first: Any
    last: Any


class UnclearError(ValueError):
    """A column holds numbers or dates that cannot be read in just one way."""


def on_own_clock(value: Any) -> Any:
    """A time without its zone, so that it falls on the day that was written."""
    if isinstance(value, datetime):
        return value.replace(tzinfo=None)
    return value


def read_dates(texts: Collection[str]) -> dict[str, Span]:
    """The span of each text that is a date."""
    texts = [text for text in texts if len(text) <= _LONGEST_DATE]
    with_year_last = _with_year_last(texts)
    spans = {}
    short = []
    for text in texts:
        span = with_year_last.get(text) or _in_clear_form(text) or _with_month_name(text)
        if span and str(span.first.year) in text:
            spans[text] = span
        elif span or _has_short_year(text):
            short.append(text)
    if short and 2 * (len(short) + len(spans)) > len(texts):
        raise UnclearError(
            f"has dates such as {short[0]!r:.40}, whose century cannot be told. {HOW_TO_WRITE}"
        )
    return spans


def look_like_dates(texts: Collection[str], is_named_as_date: bool) -> bool:
    """Whether most are dates in any language. Without a day, "Ocak 2009" is like "Obama 2009"."""
    short = [text for text in texts if len(text) <= _LONGEST_DATE]
    if 2 * len(list(filter(_DAY_FIRST.fullmatch, short))) > len(texts):
        return True
    found = [each for each in map(_WORD_AND_YEAR.fullmatch, short) if each]
    if 2 * len(found) <= len(texts):
        return False
    months = sorted({(each["year"], each["word"].casefold()) for each in found})
    words = {word for _, word in months}
    if not 2 <= len(words) <= _MOST_MONTHS:
        return False
    if is_named_as_date or all(each["day"] for each in found):
        return True
    # Many languages' names start as the English ones do.
    if len(list(filter(_ENGLISH_MONTH.match, words))) >= 2:
        return True
    # Two digits may as well count things, as in "test-01".
    if len(months[0][0]) == 2:
        return False
    # Months share a year or keep coming round, and people follow one another.
    most_in_a_year = max(Counter(year for year, _ in months).values())
    n_turns = len(list(groupby(word for _, word in months)))
    return len(words) > 2 and (most_in_a_year > 2 or n_turns >= 2 * len(words))


def _span(
    year: Any, month: Any = None, day: Any = None, time: str | None = None, quarter: Any = None
) -> Span | None:
    """None if there is no such date."""
    n_months = 12
    if quarter:
        month, n_months = 3 * int(quarter) - 2, 3
    elif month:
        n_months = 1
    try:
        first = datetime(int(year), int(month or 1), int(day or 1))
        if time:
            first = _at_time(first, time.lstrip("T, "))
            return Span(first, first)
    except (ValueError, OverflowError):
        return None
    if day:
        return Span(first, first + timedelta(1) - timedelta.resolution)
    return Span(first, first + relativedelta(months=n_months) - timedelta.resolution)


def _at_time(day: datetime, time: str) -> datetime:
    if ":" not in time:
        time = time.replace(".", ":")
    with suppress(ValueError):  # The usual form, which this reads much faster.
        return datetime.fromisoformat(f"{day.date()} {time}")
    return _parse(f"{day.date()} {time}")


def _parse(text: str, default: datetime | None = None) -> datetime:
    # A zone's bare name is left out, since it would be looked up on this machine.
    return parser.parse(text, default=default, tzinfos=lambda _, offset: offset)


def _in_clear_form(text: str) -> Span | None:
    for form in _CLEAR_FORMS:
        found = form.fullmatch(text)
        if found:
            return _span(**found.groupdict())
    return None


def _with_year_last(texts: Collection[str]) -> dict[str, Span | None]:
    day_first, month_first = {}, {}
    for text in filter(_YEAR_LAST.fullmatch, texts):
        _, a, b, year, time, _ = _YEAR_LAST.split(text)
        day_first[text] = _span(year, b, a, time)
        month_first[text] = _span(year, a, b, time)
    only_day = [text for text in day_first if day_first[text] and not month_first[text]]
    only_month = [text for text in day_first if month_first[text] and not day_first[text]]
    if only_day and only_month:
        raise UnclearError(
            f"has the day first in {only_day[0]!r:.40}, and the month in {only_month[0]!r:.40}. "
            + HOW_TO_WRITE
        )
    if only_month:
        return month_first
    if not only_day and day_first != month_first:
        unclear = [text for text in day_first if day_first[text] != month_first[text]]
        raise UnclearError(
            f"has dates such as {unclear[0]!r:.40}, in which day and month cannot be told "
            f"apart. {HOW_TO_WRITE}"
        )
    return day_first


def _has_short_year(text: str) -> bool:
    if not _SHORT_YEAR.fullmatch(text):
        return False
    a, b, c = re.findall(r"\d+", text)[:3]
    return any(_span(2000, month, day) for month, day in ((a, b), (b, a), (b, c)))


def _with_month_name(text: str) -> Span | None:
    """dateutil fills in what a text lacks, so two readings show which parts it has."""
    if not _ENGLISH_MONTH.search(text) or not re.search(r"\d", text):
        return None
    try:
        first = _parse(text, datetime(2000, 1, 1))
        other = _parse(text, datetime(2000, 12, 31, 23))
    except (ValueError, OverflowError):
        return None
    if first.month != other.month:
        return None
    if first.day != other.day:
        return _span(first.year, first.month)
    if first.hour != other.hour:
        return _span(first.year, first.month, first.day)
    return Span(first, first)
