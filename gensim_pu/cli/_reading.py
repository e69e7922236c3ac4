"""From the options about a corpus to a `TextReader`."""

from __future__ import annotations

import operator
import re
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

import click

if TYPE_CHECKING:
    from gensim_pu.documents import TextReader

_ORDERS = {"<=": operator.le, ">=": operator.ge, "<": operator.lt, ">": operator.gt}
_CONDITION = re.compile(r"\s*(.+?)\s*(<=|>=|!=|==|=|<|>)\s*(.*?)\s*", re.DOTALL)


def parse_conditions(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> Any:
    """The keyword arguments of each call of `where`. Several values of one key are alternatives."""
    equal, others = defaultdict(list), []
    for condition in given:
        if not (match := _CONDITION.fullmatch(condition)):
            raise click.BadParameter(f"write KEY=VALUE, such as party=Whig, not {condition!r}")
        key, sign, value = match.groups()
        if sign in ("=", "=="):
            equal[key].append(value)
        else:
            others.append({key: partial(_compare, sign, value)})
    return [dict(equal)] * bool(equal) + others or None


def _compare(sign: str, bound: str, value: Any) -> bool:
    """Numbers are compared as numbers, and anything else, such as ISO dates, as text."""
    from gensim_pu.documents.metadata import as_number, comparable

    text, bound = comparable(value), comparable(bound)
    if sign == "!=":
        return text != bound
    if as_number(bound) is None:
        return bool(text) and _ORDERS[sign](text, bound)
    if text and as_number(text) is None:
        raise ValueError(f"--where cannot compare {text!r:.40} with the number {bound}")
    return bool(text) and _ORDERS[sign](float(text), float(bound))


def parse_replacements(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> Any:
    pairs: dict[str, str] = {}
    for pair in given:
        old, sign, new = pair[1:].partition("=")  # The first character may itself be =.
        if not sign:
            raise click.BadParameter(f"write OLD=NEW, such as ſ=s, not {pair!r}")
        if pairs.setdefault(pair[0] + old, new) != new:
            raise click.BadParameter(f"{pair[0] + old!r} is given two replacements")
    return pairs or None


def make_reader(
    corpus: str | Iterable[str], where: Iterable[dict[str, Any]] = (), **options: Any
) -> TextReader:
    from gensim_pu.documents import TextReader

    reader = TextReader(corpus, **options)
    for wanted in where:
        reader = reader.where(**wanted)
    return reader
