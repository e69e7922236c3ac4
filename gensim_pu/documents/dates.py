"""The dates in a column's cells, all read in one order of day and month and in one language."""

import re
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial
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
_LONG_YEAR = re.compile(r"(?<![\d+])[12]\d{3}(?!\d)")
_DAY_WORD_YEAR = re.compile(r"\d\d?[-/. ]\D{3,}[-/. ](\d\d|[12]\d{3})")
_LETTER = re.compile(r"[^\W\d_]")
# Twelve months, seven weekdays, and some spellings and small words more.
_MOST_WORDS = 30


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
    spans = {text: span for text, span in _with_year_last(texts).items() if span}
    for text in texts:
        span = _in_clear_form(text)
        if span:
            spans[text] = span
    worded = [text for text in texts if text not in spans and _LETTER.search(text)]
    short = [text for text in texts if _has_short_year(text)]
    for text, english in _in_english(worded).items():
        span = _in_clear_form(english) or _with_month_name(english)
        if span and str(span.first.year) in english:
            spans[text] = span
        elif span:
            short.append(text)
    if 2 * (len(short) + len(spans)) > len(texts) and short:
        raise UnclearError(
            f"has dates such as {short[0]!r:.40}, whose century cannot be told. {HOW_TO_WRITE}"
        )
    unread = [text for text in worded if text not in spans and _DAY_WORD_YEAR.fullmatch(text)]
    if 2 * len(unread) > len(texts) and _LONG_YEAR.search(unread[0]):
        raise UnclearError(
            f"has dates such as {unread[0]!r:.40}, which cannot be read. {HOW_TO_WRITE}"
        )
    return spans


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


def _in_english(texts: list[str]) -> dict[str, str]:
    """Those that may be dates, from the language that knows the words of most of them."""
    wordings: dict[tuple[str, ...], list[str]] = {}
    for text in texts:
        if len(text) < 80 and re.search(r"\d", text):
            wordings.setdefault(tuple(regex.findall(r"[\p{L}\p{M}]+", text.lower())), []).append(
                text
            )
    english: dict[str, str] = {}
    foreign = []
    foreign_words: set[str] = set()
    for words, alike in wordings.items():
        if _with_month_name(alike[0]):
            english.update(zip(alike, alike, strict=True))
        elif _may_be_foreign(alike[0]):
            foreign.append(alike)
            foreign_words.update(words)
    if 0 < len(foreign_words) <= _MOST_WORDS:
        english.update(_translated(foreign))
    return english


def _may_be_foreign(text: str) -> bool:
    # Some language has a month for nearly any letter or two, as in "c. 1850".
    if "_" in text or (text.isascii() and not re.search("[A-Za-z]{3}", text)):
        return False
    return bool(_LONG_YEAR.search(text) or _DAY_WORD_YEAR.fullmatch(text))


def _translated(wordings: list[list[str]]) -> dict[str, str]:
    # Loading every language takes seconds, so this is the last thing that is tried.
    from dateparser.conf import settings
    from dateparser.languages.loader import default_loader
    from dateparser.utils import normalize_unicode

    examples = [normalize_unicode(alike[0]) for alike in wordings]
    best: Any = None
    known: list[int] = []
    for language in default_loader.get_locales():
        knows = partial(language.is_applicable, settings=settings)
        places = [at for at, example in enumerate(examples) if knows(example)]
        if len(places) > len(known):
            best, known = language, places
        if len(known) == len(examples):
            break
    return {
        text: best.translate(normalize_unicode(text), settings=settings).replace("year", "")
        for at in known
        for text in wordings[at]
    }
