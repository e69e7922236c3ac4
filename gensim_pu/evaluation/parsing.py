"""The kind and the items of a test set, from its rows."""

import math
import re
from collections.abc import Iterator
from typing import Any

from gensim_pu._utils.files import FilePath, content_suffix
from gensim_pu._utils.messages import argument, warn
from gensim_pu.documents.delimited import NUMBER, Row
from gensim_pu.documents.lines import SECTION, split_lines
from gensim_pu.evaluation.layout import GROUP_HEADINGS, TOPIC_LIST, Columns, Layout
from gensim_pu.evaluation.relative_rows import parse_relatives
from gensim_pu.evaluation.tagged_rows import parse_tagged

Items = list[tuple[Any, ...]]

_SIZES = {"categories": 2, "similarity": 3, "analogies": 4}
_SHAPES = {2: "a topic and a word", 3: "two words and a score", 4: "the four words of an analogy"}
_ROWS = "rows are 'word word score' or 'a b c d'"
_HINT = "Analogies follow a ': section' line; topics have columns headed 'topic' and 'word'"
_TOPICS = "For topics, write 'topic: word, word, ...', or head two columns 'topic' and 'word'"
_DECLARED = re.compile(
    r'\s*"?# *task: *(relatives|tagging)[\s,;"]*?$', re.IGNORECASE | re.MULTILINE
)


def parse_items(
    path: FilePath, text: str, task: str | None = None, columns: Columns | None = None
) -> tuple[str, Items]:
    """The task, which is recognised unless it is given, and the items."""
    # Relatives and tagged words have the shape of topics, so they are never guessed.
    if not task and (declared := _DECLARED.match(text)):
        task = declared[1].lower()
    if task == "tagging" or (not task and content_suffix(path) == ".conllu"):
        return "tagging", parse_tagged(path, text, columns)
    if task == "relatives":
        if columns is not None:
            warn(f"{path} holds relatives, so {argument('columns')} does not apply to it")
        return task, parse_relatives(path, text)
    rows = split_lines(path, text)
    layout = Layout(rows)
    holds_pairs = layout.scores and len(layout.words) == 2
    is_guess = not (task or layout.named or layout.has_sections or holds_pairs)
    try:
        found, items = _parse_table(path, rows, layout, task, columns)
    except ValueError as error:
        if is_guess:
            raise ValueError(f"{error}. {_other_kinds()}") from None
        raise
    if is_guess and found == "categories" and _is_unlike_topics(items):
        warn(f"{path} is read as words by topic, but does not look like them. {_other_kinds()}")
    return found, items


def _other_kinds() -> str:
    return (
        f"For relatives or tagged sentences, give {argument('task', 'relatives')} or "
        f"{argument('task', 'tagging')}, or start the file with '# task: relatives' or "
        "'# task: tagging'"
    )


def _is_unlike_topics(items: Items) -> bool:
    """In tagged text the rows repeat, and a list of relatives has a topic for every few words."""
    n_topics, n_words = (len({item[at] for item in items}) for at in (0, 1))
    return len(items) >= 50 and (len(set(items)) < 0.8 * len(items) or n_words < 3 * n_topics)


def _parse_table(
    path: FilePath, rows: list[Row], layout: Layout, task: str | None, columns: Columns | None
) -> tuple[str, Items]:
    first, found = layout.first, task or _recognise(layout)
    if columns is not None and found != "similarity":
        warn(f"{path} holds {found}, so {argument('columns')} does not apply to it")
    if found == "categories" and not layout.named and (layout.are_lists or layout.has_sections):
        return found, list(_listed_topics(rows, layout.are_lists))
    # Four words may be a topic's, and a column of numbers beside three words may hold scores.
    is_plain = first.delimiter == " " and not layout.has_sections
    may_be_topics = found == "analogies" and not (is_plain or layout.named or layout.in_section)
    may_be_pairs = found != "similarity" and layout.scores and len(layout.words) > 2
    if not task and (may_be_topics or may_be_pairs):
        warn(
            f"{first} is taken to start {found}: check that. {_HINT}; {argument('task')} settles it"
        )
    for row in layout.titles:
        if len(row.cells) > 1 or len(row.text.split()) == layout.width:
            warn(f"{row} is skipped as a title: mend it if it is an item, or put '# ' before it")
    size = _SIZES[found]
    places = layout.pair_places(columns) if found == "similarity" else layout.word_places(size)
    has_header = layout.has_header(places)
    body = [row for row in rows if row.number >= first.number + has_header or not row.cells]
    width = max(len(first.cells) * has_header, 0 if layout.named else layout.width)
    items = list(_items(body, places, width))
    return found, _topic_first(items, first) if size == 2 and not layout.named else items


def _recognise(layout: Layout) -> str:
    if layout.named:
        return next(task for task, size in _SIZES.items() if size == len(layout.named))
    if layout.in_section and layout.width == 4:
        return "analogies"
    if layout.are_lists:
        return "categories"
    if layout.scores or len(layout.words) == 4:
        return "similarity" if layout.scores else "analogies"
    if layout.has_sections or len(layout.words) == 2:
        return "categories"
    raise ValueError(f"{layout.first} and the rest are not a test set, whose {_ROWS}. {_TOPICS}")


def _items(rows: list[Row], places: list[int], width: int) -> Iterator[tuple[Any, ...]]:
    section, size = "", min(len(places), 4)
    for row in rows:
        if not row.cells:
            section = SECTION.sub(r"\1\2", row.text).strip()
            continue
        # A row may have been added by hand, with spaces for the delimiter.
        cells = (row.cells if len(row.cells) > 1 else row.text.split()) + [""] * max(width, size)
        item: list[Any] = [cells[place] for place in places]
        # A note may follow a pair, but a number there may be half of a decimal.
        extra = [cell for cell in cells[width:] if cell and (size != 3 or NUMBER.fullmatch(cell))]
        if size == 3:
            score = item[2].replace(",", ".").replace("٫", ".").replace("−", "-")
            item[2] = (
                float(score) if NUMBER.fullmatch(score) and math.isfinite(float(score)) else ""
            )
        if extra or "" in item:
            raise ValueError(f"{row} is not {_SHAPES[size]}: mend it, or put '# ' before it")
        yield (*item, section)[: 5 if size == 4 else size]


def _topic_first(items: Items, first: Row) -> Items:
    """Puts the topic first, and drops a header, where the headings are not known ones.

    Topics repeat and words do not, so a first row whose topic occurs only once is a header.
    """
    topics, words = zip(*items, strict=True)
    named = [cell.lower() in GROUP_HEADINGS for cell in items[0]]
    if not any(named) and 2 < len(set(topics)) == len(set(words)) == len(items):
        raise ValueError(f"{first}: no topic repeats, as with one column a topic. {_TOPICS}")
    if not named[0] and (named[1] or len(set(topics)) > len(set(words))):
        topics, words = words, topics
    if (has_header := topics.count(topics[0]) == 1) and not any(named):
        warn(f"{first} is taken for a header: if it is an item, put the header 'topic,word' above")
    return list(zip(topics, words, strict=True))[has_header:]


def _listed_topics(rows: list[Row], are_lists: bool) -> Iterator[tuple[str, str]]:
    section, started = None, False
    for row in rows:
        match = TOPIC_LIST.match(row.text) if are_lists or section is None else None
        topic, text = (match[1].strip(' "'), match[2]) if match else (section, row.text)
        if not row.cells:
            section = SECTION.sub(r"\1\2", row.text).strip()
        elif topic is not None:
            marks = r"[,;|\t]" if re.search(r"[,;|\t]", text.strip()) else r"\s"
            cells = (cell.strip().strip('" ') for cell in re.split(marks, text.rstrip(" .。۔")))
            yield from ((topic, word) for word in cells if word)
            section, started = None if match else section, True
        elif started:
            raise ValueError(
                f"{row} has no topic: write 'topic: word, word', or put '# ' before it"
            )
        else:
            warn(f"{row} is skipped as a title: give it a topic, or put '# ' before it")
