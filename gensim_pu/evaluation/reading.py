"""Test sets from files, as people save them."""

from __future__ import annotations

import logging
import os
import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import PurePath
from typing import TypeVar

from gensim_pu._utils.files import find_files
from gensim_pu.evaluation.lines import Line, read_lines, usual
from gensim_pu.evaluation.reading_pairs import Columns, number, parse_pairs
from gensim_pu.evaluation.results import check_choice
from gensim_pu.evaluation.testsets import Analogies, Categories, FilePath, TestSet, WordPairs

logger = logging.getLogger(__name__)

Kind = TypeVar("Kind", WordPairs, Analogies, Categories)
TestSets = FilePath | TestSet | Iterable[FilePath | TestSet] | Mapping[str, FilePath | TestSet]

_ANALOGY_HEADING = re.compile(
    r"((word|w|term|question)[ _-]?|[^\W\d]{4,}[ _-]?(?=[1-4]))?"
    r"(?P<order>[a-d1-4][*']?)|answer|target|expected",
    re.IGNORECASE,
)
_GROUP_HEADINGS = {"topic", "category", "class", "group", "label", "section", "relation", "type"}
_TOPIC_LIST = re.compile(r"([^:\t,;]+):\s*(\S.*)")


def read_test_set(
    path: FilePath,
    *,
    task: str | None = None,
    columns: Columns | None = None,
    encoding: str | None = None,
) -> TestSet:
    """Read word pairs, analogies or a word list by topic.

    `task` ("similarity", "analogies" or "categories") is recognised from the rows unless given.
    `columns` picks two word columns and the score column of a wider file of pairs, by name or
    by number from 1. A row that cannot be read is a ValueError with its line number.
    """
    check_choice("task", task, (None, "similarity", "analogies", "categories"))
    lines = read_lines(path, encoding)
    task = task or _recognise(lines)
    name = PurePath(re.sub(r"\.(gz|bz2|xz|zst)$", "", os.fspath(path))).stem
    if task == "similarity":
        return WordPairs(parse_pairs([x for x in lines if x.section is None], columns), name)
    if columns is not None:
        logger.warning("%s holds %s, so columns= does not apply to it", path, task)
    if task == "analogies":
        return Analogies(_parse_analogies(lines), name)
    return Categories(_parse_categories(lines), name)


def as_kind(source: FilePath | Kind, kind: type[Kind], encoding: str | None) -> Kind:
    """A test set of the given kind, read if `source` is a path."""
    is_path = isinstance(source, str | os.PathLike)
    found = read_test_set(source, task=kind.task, encoding=encoding) if is_path else source  # type: ignore[arg-type]
    if not isinstance(found, kind):
        raise TypeError(f"expected a path or {kind.__name__}, not {type(source).__name__}")
    return found


def as_test_sets(sources: TestSets, encoding: str | None = None) -> list[TestSet]:
    """Files, folders or test sets, alone, listed or by name, as test sets with distinct names."""
    if isinstance(sources, str | os.PathLike | TestSet):
        sources = [sources]
    if isinstance(sources, Mapping):
        named = ((name, as_test_sets([path], encoding)[0]) for name, path in sources.items())
        sources = [replace(test_set, name=str(name)) for name, test_set in named]
    found: dict[str, TestSet] = {}
    for source in (file for given in sources for file in _files_in(given)):
        if isinstance(source, str | os.PathLike):
            test_set = read_test_set(source, encoding=encoding)
        elif isinstance(source, TestSet):
            test_set = source
        else:
            raise TypeError(f"a test set is a path, WordPairs, Analogies or Categories: {source!r}")
        name, copies = test_set.name, 1
        while name in found:
            copies += 1
            name = f"{test_set.name} ({copies})"
        found[name] = test_set if copies == 1 else type(test_set)(test_set.items, name)
    if not found:
        raise ValueError("give at least one test set")
    return list(found.values())


def _files_in(source: FilePath | TestSet) -> Iterable[FilePath | TestSet]:
    is_folder = isinstance(source, str | os.PathLike) and os.path.isdir(source)
    return find_files(source) if is_folder else [source]  # type: ignore[arg-type]


def _recognise(lines: list[Line]) -> str:
    rows = [line for line in lines if line.section is None]
    if any(_analogy_columns(row.filled) for row in rows[:3] if len(row.cells) > 4):
        return "analogies"
    if 2 * sum(any(number(cell) is not None for cell in row.cells[1:]) for row in rows) >= len(
        rows
    ):
        return "similarity"
    if _lists_topics(rows):
        return "categories"
    if 2 * sum(number(row.cells[0]) is not None for row in rows) >= len(rows):
        return "similarity"
    width = usual(len(row.filled) for row in rows)
    if width in (4, 5):
        return "analogies"
    if width == 2 or len(rows) < len(lines):
        return "categories"
    raise rows[-1].error(
        "not a test set, whose rows are 'word word score', 'a b c d' or 'topic: word, word, ...'"
    )


def _parse_analogies(lines: list[Line]) -> list[tuple[str, ...]]:
    questions: list[tuple[str, ...]] = []
    section, in_body = "", False
    numbered = False  # by a column that has no heading, as pandas writes it
    width, places, section_column = 4, [0, 1, 2, 3], None
    for line, below in zip(lines, [*lines[1:], lines[-1]], strict=True):
        words = line.filled[1:] if numbered and line.section is None else line.filled
        if line.section is not None:
            section, in_body = line.section, True
        elif not in_body and below.section is not None and not line.text.islower():
            line.skip(doubtful=len(words) == 4)
        elif not in_body and len(lines) > 1 and (headed := _analogy_columns(words)):
            groups = (i for i, word in enumerate(words) if word.lower() in _GROUP_HEADINGS)
            width, places, section_column, in_body = len(words), headed, next(groups, None), True
            numbered = not line.cells[0] and bool(below.cells) and below.cells[0].isdigit()
            line.skip()
        elif len(words) == width and (line.delimited or in_body):
            name = section if section_column is None else words[section_column]
            questions.append((*(words[place] for place in places), name))
            in_body = True
        elif in_body or line is lines[-1] or (len(words) in (3, 5) and line.text.islower()):
            raise line.error("expected the four words of an analogy")
        else:
            line.skip(doubtful=len(words) in (3, 5))
    return questions


def _analogy_columns(cells: list[str]) -> list[int] | None:
    """Where a, b, c and d stand, if these cells are a header."""
    matches = {i: m for i, cell in enumerate(cells) if (m := _ANALOGY_HEADING.fullmatch(cell))}
    if len(matches) != 4:
        return None
    return sorted(matches, key=lambda place: (matches[place]["order"] or "z").lower())


def _lists_topics(rows: list[Line]) -> bool:
    return 2 * sum(bool(_TOPIC_LIST.match(r.text)) and "::" not in r.text for r in rows) > len(rows)


def _parse_categories(lines: list[Line]) -> list[tuple[str, str]]:
    under_sections = any(line.section is not None for line in lines)
    if _lists_topics([line for line in lines if line.section is None]):  # "name:" is a title.
        lines, under_sections = [line for line in lines if line.section is None], False
    if not under_sections and not _lists_topics(lines):
        return _topic_and_word_columns(lines)
    items: list[tuple[str, str]] = []
    topic = None
    for line in lines:
        if line.section is not None:
            topic = line.section
        elif topic is not None:
            items += [(topic, word) for word in _listed_words(line.text)]
        elif not under_sections and (match := _TOPIC_LIST.match(line.text)):
            items += [(match[1].strip(' "'), word) for word in _listed_words(match[2])]
        elif items:
            raise line.error("expected 'topic: word, word, ...'")
        else:
            line.skip()
    return items


def _listed_words(text: str) -> list[str]:
    text = text.rstrip(" .。۔")
    cells = re.split(r"[,;\t]", text) if re.search(r"[,;\t]", text.strip()) else text.split()
    return [word for cell in cells if (word := cell.strip().strip('"'))]


def _topic_and_word_columns(lines: list[Line]) -> list[tuple[str, str]]:
    rows: list[tuple[str, str]] = []
    for line in lines:
        if len(line.filled) == 2 and (line.delimited or rows):
            rows.append((line.filled[0], line.filled[1]))
        elif rows or line is lines[-1]:
            raise line.error("expected a topic and a word, or 'topic: word, word, ...'")
        else:
            line.skip()
    topics, words = zip(*rows, strict=True)
    # Without an English header: topics repeat and words do not, so a header is a topic of one.
    named = [cell.lower() in _GROUP_HEADINGS for cell in rows[0]]
    if not any(named) and 2 < len(set(topics)) == len(set(words)) == len(rows):
        raise lines[-1].error(
            "no topic repeats, as with one column a topic; write 'topic: word, word, ...'"
        )
    if not named[0] and (named[1] or len(set(topics)) > len(set(words))):
        topics, words = words, topics
    has_header = topics.count(topics[0]) == 1 or rows[0] == ("topic", "word")
    return list(zip(topics, words, strict=True))[has_header:]
