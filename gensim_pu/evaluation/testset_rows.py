"""The kind and the items of a test set, from its text."""

import math
import re
from collections.abc import Iterator
from typing import Any

from gensim_pu._utils.files import FilePath
from gensim_pu._utils.messages import argument, warn
from gensim_pu.documents import delimited
from gensim_pu.documents.delimited import NUMBER, WORD_HEADINGS, Columns, Row, Table
from gensim_pu.evaluation.relative_rows import parse_relatives, relative_places
from gensim_pu.evaluation.tagged_rows import is_tagged_sheet, parse_marked, parse_tagged, tag_mark

Items = list[tuple[Any, ...]]

_SHAPES = {2: "a topic and a word", 3: "two words and a score", 4: "the four words of an analogy"}
_GROUP_HEADINGS = ("topic", "category", "class", "group", "label", "section", "relation", "type")
# V1 to V4 are R's names for columns that have none.
_LAYOUTS: dict[str, delimited.Headings] = {
    "analogies": [(letter, f"word{n}", f"w{n}", f"v{n}") for n, letter in enumerate("abcd", 1)],
    "similarity": [("word1", "w1"), ("word2", "w2"), ("score",)],
    "categories": [_GROUP_HEADINGS, WORD_HEADINGS],
}
_DECLARED = re.compile(r'\s*"?# *task: *(relatives|tagging)[\s,;"]*?$', re.I | re.MULTILINE)
# ": family" or "pets:". A spreadsheet may add quotes and empty cells.
_SECTION = re.compile(r"""\s*"?(?::(?![^\w\s,;|"])\s*([^\t]*?)|([^:\t,;|]+):)[\s,;|"]*$""")
# After "_", only capitals are a tag, since "New_York" is a phrase.
_TWO_TAGGED = re.compile(r"([/|\\]\S{1,30}|_[A-Z]+) +\S{1,30}([/|\\]\S|_[A-Z])")
_TOPIC_LIST = re.compile(r"([^:\t,;]+):(?!.*::)\s*(?![-\d.,]+\s*$)(\S.*)")
_TYPED_ANALOGY = re.compile(r"^(?=.*::)\s*(\S+?) *: *(\S+?) *:: *(\S+?) *: *(\S+)\s*$")


def parse_items(
    path: FilePath,
    text: str,
    task: str | None = None,
    columns: Columns | None = None,
    delimiter: str | None = None,
) -> tuple[str, Items]:
    """The task, which is recognised unless it is given, and the items."""
    # Relatives and tagged words have the shape of topics, so they are never guessed.
    declared = _DECLARED.match(text)
    if declared and not task:
        task = declared[1].lower()
    mark = tag_mark(text)
    if mark and task == "tagging" and delimiter is None:
        _warn_of_unused(path, "a sentence on each line", columns)
        return task, parse_marked(path, text, mark)
    if task == "tagging":
        return task, parse_tagged(path, text, columns, delimiter)
    if task == "relatives":
        _warn_of_unused(path, task, columns)
        return task, parse_relatives(path, text, delimiter)
    if mark and task is None and _TWO_TAGGED.search(text):
        raise ValueError(
            f"{path} seems to hold words with their tags: give {argument('task', 'tagging')}, or "
            "the task that is meant"
        )
    lines, sections = delimited.typed_lines(text), {}
    for number, line in list(lines.items()):
        if ":" in line and _SECTION.match(line):
            sections[number] = _SECTION.sub(r"\1\2", lines.pop(number)).strip()
        elif ":" in line and "\t" not in line:
            line = _TYPED_ANALOGY.sub(r"\1 \2 \3 \4", line)
            lines[number] = re.sub(r":(?= [-\d.,]+\s*$)", "", line)  # As in "tiger cat: 7".
    rows = delimited.split_lines(path, lines, delimiter)
    if sections and re.search(r'(?m)^"?:', text) and task in (None, "analogies"):
        # Titles and a header can stand only above the first ": section".
        start = min(sections)
        body = [row for row in rows if row.number > start or _is_question(row)]
        if body and delimited.usual_width(len(row.cells) for row in body) == 4:
            _warn_of_unused(path, "analogies", columns)
            return "analogies", list(_items(body, sections, [0, 1, 2, 3], 4))
    table = Table(rows, [_LAYOUTS[name] for name in _LAYOUTS if task in (None, name)], columns)
    are_lists = 2 * len([row for row in rows if _TOPIC_LIST.match(row.text)]) > len(rows)
    is_listed = are_lists or (sections and not table.numeric)
    if is_listed and not table.named and task in (None, "categories"):
        _warn_of_unused(path, "lists of topics", columns)
        return "categories", list(_listed_topics(rows, sections, are_lists))
    found = task or _recognise(table, columns)
    items = list(_items(table.rows, sections, _places(table, found, columns), table.width))
    if found != "similarity" and not (table.header or columns):
        _check_unnamed(table.first, items, task)
    return found, items


def _warn_of_unused(path: FilePath, kind: str, columns: Columns | None) -> None:
    """It is no error, since the command line gives the same columns to all of its test sets."""
    if columns is not None:
        warn(f"{path} holds {kind}, so {argument('columns')} does not apply to it")


def _is_question(row: Row) -> bool:
    return not (row.may_be_title or row.places(_LAYOUTS["analogies"]))


def _recognise(table: Table, columns: Columns | None) -> str:
    # Whole numbers before two words count sentences or tokens, and are no scores.
    is_numbered = table.numeric == [0] and all(row.cell(0).isdecimal() for row in table.rows)
    is_named = table.named or columns or table.first.places([["score"]])
    if is_tagged_sheet(table) or (is_numbered and not is_named):
        raise ValueError(
            f"{table.first} seems to start tagged sentences: give {argument('task', 'tagging')}, "
            "or the task that is meant"
        )
    if relative_places(table.first) and not (table.named or table.numeric):
        raise ValueError(f"{table.first} heads relatives: give {argument('task', 'relatives')}")
    for task, wanted in _LAYOUTS.items():
        if table.header and table.header.places(wanted):
            # Two words and their score may well have a column such as "type" beside them.
            is_scored = table.numeric and len(table.textual) > 2
            if task != "categories" or not is_scored or table.header.places([["topic"]]):
                return task
    if table.numeric:
        return "similarity"
    for task, wanted in _LAYOUTS.items():
        if len(wanted) == len(table.textual) != 3:
            return task
    raise ValueError(
        f"{table.first} and the rest are not a test set, whose rows are 'word word score' or "
        f"'a b c d'. {_advice()}"
    )


def _advice() -> str:
    return (
        "For topics, write 'topic: word, word, ...', or head two columns 'topic' and 'word'. For "
        f"relatives or tagged sentences, give {argument('task', 'relatives')} or "
        f"{argument('task', 'tagging')}"
    )


def _places(table: Table, task: str, columns: Columns | None) -> list[int]:
    """The columns of an item. A header may give analogies a fifth, for their section."""
    wanted = _LAYOUTS[task]
    size = len(wanted)
    if columns is not None and size in (3, len(columns)):
        return delimited.chosen_places(table.first, table.width, columns, size)
    _warn_of_unused(table.first.path, task, columns)
    if table.header and size == 4 and table.header.places([*wanted, _GROUP_HEADINGS]):
        return table.header.places([*wanted, _GROUP_HEADINGS])
    if table.header and table.header.places(wanted):
        return table.header.places(wanted)
    places = table.textual
    if size == 3 and len(places) > 2:  # Text after the score is a note.
        places = [place for place in places if place < max(table.numeric, default=0)]
    if size == 3 and len(places) == 2:
        places = places + table.numeric
    if len(places) != size or (size == 3 and places[2] not in table.numeric):
        raise ValueError(
            f"{table.first}: cannot tell which columns hold {_SHAPES[size]}. Give "
            f"{argument('columns')} their names or their numbers from 1"
        )
    return places


def _check_unnamed(first: Row, items: Items, task: str | None) -> None:
    """Words alone may start with a header of unknown names, or be another kind of test set."""
    below = {word for item in items[1:] for word in item}
    if len(items[0]) > 2:
        if task is None and first.delimiter != " " and below.isdisjoint(items[0][:4]):
            raise ValueError(
                f"{first} may be a header. For analogies, give {argument('task', 'analogies')}. "
                + _advice()
            )
        return
    topics, words = (set(column) for column in zip(*items, strict=True))
    # In tagged text the rows repeat, and a list of relatives has a topic for every few words.
    is_unlike = len(set(items)) < 0.8 * len(items) or len(words) < 3 * len(topics)
    is_other_kind = task is None and len(items) >= 50 and is_unlike
    if items[0][0] not in below or len(topics) > len(words) or is_other_kind:
        raise ValueError(
            f"{first} does not seem to start a topic's words, and may be a header or one column a "
            f"topic: name the topic's column and the word's with {argument('columns')}. {_advice()}"
        )


def _items(
    rows: list[Row], sections: dict[int, str], places: list[int], width: int
) -> Iterator[tuple[Any, ...]]:
    size = min(len(places), 4)
    pending, section = sorted(sections, reverse=True), ""
    for row in rows:
        while pending and pending[-1] < row.number:
            section = sections[pending.pop()]
        item: list[Any] = [row.cell(place) for place in places]
        extra = list(filter(None, row.cells[width:]))
        if size == 3:
            item[2] = _score(item[2])
            # A note may follow a pair, but a number there may be half of a decimal.
            extra = list(filter(NUMBER.fullmatch, extra))
        if extra or "" in item:
            raise ValueError(f"{row} is not {_SHAPES[size]}: mend it, or put '# ' before it")
        if len(item) == 4:
            item.append(section)
        yield tuple(item)


def _score(cell: str) -> float | str:
    """The cell's number, or "" if it has none."""
    cell = cell.replace(",", ".").replace("٫", ".").replace("−", "-")
    if NUMBER.fullmatch(cell) and math.isfinite(float(cell)):
        return float(cell)
    return ""


def _listed_topics(
    rows: list[Row], sections: dict[int, str], are_lists: bool
) -> Iterator[tuple[str, str]]:
    """From lines such as "pets: cat, dog", and from words below "pets:"."""
    texts = {row.number: row for row in rows}
    section, has_started = None, False
    for number in sorted([*texts, *sections]):
        if number in sections:
            section = sections[number]
            continue
        topic, text = section, texts[number].text
        listed = _TOPIC_LIST.match(text)
        if listed and (are_lists or section is None):
            topic, text, section = listed[1].strip(' "'), listed[2], None
        if topic is None and (has_started or text.islower()):
            raise ValueError(
                f"{texts[number]} has no topic: write 'topic: word, word', or put '# ' before it"
            )
        if topic is not None:
            has_started = True
            yield from ((topic, word) for word in _listed_words(text))


def _listed_words(text: str) -> list[str]:
    cells = re.split(r"[,;|\t]", text.rstrip(" .。۔").strip())
    if len(cells) == 1:
        cells = cells[0].split()
    return list(filter(None, (cell.strip().strip('" ') for cell in cells)))
