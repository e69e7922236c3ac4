"""Telling from a file's first lines whether it is hard-wrapped, and where its paragraphs end."""

import random
from bisect import bisect_left
from collections import Counter
from itertools import groupby, pairwise
from math import inf, prod
from statistics import mode
from typing import NamedTuple

import regex

from gensim_pu.documents.unwrapping import UNSPACED, ends_sentence

_WIDTHS = range(20, 251)
# Narrower lines may be verse, so their margin must be exact.
_PROSE_WIDTH = 55
# Standard errors. Chance reaches this in 1 of 30,000 files whose lines have like lengths.
_SURE = 4
# Chinese and Japanese may be wrapped after any character.
_BREAKS_ANYWHERE = regex.compile(r"[\p{Han}\p{Hiragana}\p{Katakana}]")
_HYPHENATED = regex.compile(r"[\p{L}\p{M}][-\u2010\u2e17\xad]")
_NEW_SENTENCE = regex.compile(r"\p{Sentence_Terminal}\s+\p{Lu}")
_INNER_STOP = regex.compile(r"\p{Sentence_Terminal}[\p{P} ]*\w")
_PAUSE = regex.compile(r"\p{P}(?!\S)")


class _Break(NamedTuple):
    """A line with its indent, and the start of the line below it."""

    line: str
    word: str
    indent: int

    @classmethod
    def between(cls, line: str, below: str) -> "_Break":
        word = below.split(maxsplit=1)[0]
        if not word.isascii() and _BREAKS_ANYWHERE.match(word):
            word = word[0]
        return cls(line, word, _indent(below))

    def room(self, width: int) -> int:
        """What would be left of the line if it took the word. Wrapping makes this negative."""
        return width - len(self.line) - 1 - len(self.word)


class Margins(NamedTuple):
    """A line with less room than `slack` may still be full. `indent` is that of a run-on line."""

    width: int
    slack: float
    slack_after_sentence: float
    indent: int | None = None
    longest: float = inf

    def ends_paragraph(self, line: str, below: str) -> bool:
        end = _Break.between(line, below)
        room = end.room(self.width)
        if room >= self.slack or (len(line) > self.longest and " " in line.lstrip()):
            return True
        if self.indent is not None and end.indent != self.indent:
            # In a block that is all indented, the lines run on.
            return end.indent != _indent(line) or ends_sentence(line)
        return room >= self.slack_after_sentence and ends_sentence(line)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def find_margins(sample: list[str]) -> Margins | None:
    """The margins of a file with these first lines, if it is plainly hard-wrapped."""
    if not _has_margin(sample):
        return None
    lines = list(map(str.rstrip, sample))
    pairs = [pair for pair in pairwise(lines) if all(pair)]
    # Tabs separate the cells of a table.
    if len(pairs) < 3 or sum("\t" in line.lstrip() for line, _ in pairs) > len(pairs) / 2:
        return None
    breaks = [_Break.between(*pair) for pair in pairs]
    width = _likeliest_width(breaks)
    if width not in _WIDTHS or not _is_wrapped(lines, breaks, width):
        return None
    rooms = [end.room(width) for end in breaks]
    # Paragraphs end anywhere in a line, but a ragged margin leaves a little room most often.
    n_little = sum(0 <= room < width // 8 for room in rooms)
    n_much = sum(0 <= room - width // 3 < width // 8 for room in rooms)
    is_exact = n_little <= 2 * n_much + len(rooms) / 50
    n_blocks = sum(1 for line, below in pairwise(lines) if line and not below)
    longest = 1.5 * width
    if n_blocks > 2 * sum(room > width // 8 for room in rooms):  # Blank lines end the paragraphs.
        return Margins(width, width // 2, width // 2, None, longest)
    indent = mode(end.indent for end in breaks if end.room(width) < 0)
    n_sentence_ends = sum(map(ends_sentence, lines))
    is_punctuated = n_sentence_ends > len(lines) / 100
    if is_punctuated and n_sentence_ends > 3 * len(_INNER_STOP.findall("\n".join(lines))):
        # Each sentence was a text.
        return Margins(width, width // 3, -inf, indent, longest)
    if not is_exact:
        return Margins(width, width // 3, 5, indent, longest)
    if is_punctuated:
        return Margins(width, width // 3, 0, indent, longest)
    return Margins(width, 0, 0, indent, longest)


def assumed_margins(sample: list[str]) -> Margins:
    """For a file that is only said to be wrapped. With few blank lines, short lines count too."""
    widths = sorted(len(line.rstrip()) for line in sample if not line.isspace())
    n_blocks = sum(not is_blank for is_blank, _ in groupby(sample, str.isspace))
    if len(widths) > 20 * n_blocks:
        return Margins(widths[len(widths) * 3 // 4], inf, 5)
    return Margins(0, inf, inf)


def _has_margin(sample: list[str]) -> bool:
    """A quick test that most files fail: the longest lines are nearly equal."""
    lengths = sorted(map(len, sample), reverse=True)
    if len(lengths) < 4:
        return False
    longest = lengths[(len(lengths) + 40) // 50]  # A few lines, such as links, cannot be wrapped.
    return longest in _WIDTHS and lengths[len(lengths) // 16 + 2] > 0.9 * longest


def _likeliest_width(breaks: list[_Break]) -> int:
    """The width at which most lines fit, and would not with one more word."""
    votes: Counter[int] = Counter()
    for line, word, _ in breaks:
        votes.update(range(len(line), len(line) + 1 + len(word[: _WIDTHS.stop])))
    return max(sorted(votes), key=votes.__getitem__)


def _is_wrapped(lines: list[str], breaks: list[_Break], width: int) -> bool:
    """Like lengths are not enough, as lines may be chosen or cut to fit. The text must run on."""
    if sum(len(line) > 1.25 * width for line in lines) > len(lines) / 20:
        return False
    long = [end for end in breaks if len(end.line) > 0.7 * width]
    inside = [end for end in long if not ends_sentence(end.line)]
    if len(inside) < max(3, len(long) / 3):
        return False
    # Thai and Khmer have spaces only between phrases, so a full line may be short.
    unspaced = [end for end in breaks if UNSPACED.match(end.line[-1])]
    if _next_word_sets_length(inside + unspaced, width) or _has_broken_words(inside):
        return True
    is_exact = sum(end.room(width) < 0 for end in inside) >= 0.9 * len(inside)
    if not is_exact and width < _PROSE_WIDTH:
        return False
    if _sentences_run_on(lines, long) or _blocks_end_short(lines, width):
        return True
    return is_exact and _letters_run_on(lines[:500], width)


def _next_word_sets_length(breaks: list[_Break], width: int) -> bool:
    """The next word would fit less often than another line's first word would.

    A line that stands alone, even if it was cut, knows nothing of the next.
    """
    # Lines that repeat are no new evidence.
    breaks = list({(end.line[-10:], end.word): end for end in breaks}.values())
    lengths = sorted(len(end.word) for end in breaks)
    chances = [bisect_left(lengths, width - len(end.line)) / len(breaks) for end in breaks]
    n_fitting = sum(end.room(width) >= 0 for end in breaks)
    if not n_fitting:  # The exact chance, which needs fewer lines to be sure.
        return prod(1 - chance for chance in chances) < 1e-4
    variance = sum(chance * (1 - chance) for chance in chances)
    return sum(chances) - n_fitting > _SURE * variance**0.5


def _has_broken_words(breaks: list[_Break]) -> bool:
    """Cutting lines to a length leaves a hyphen at the end of very few."""
    broken = [end for end in breaks if _HYPHENATED.match(end.line[-2:]) and end.word[0].isalpha()]
    n_broken = sum(not end.word.istitle() for end in broken)
    return n_broken >= max(3, len(breaks) / 10)


def _blocks_end_short(lines: list[str], width: int) -> bool:
    """Every line is long, except the last before a blank line or an indent."""
    margin = min(map(_indent, filter(None, lines)))
    inner, last = [], []
    for line, below in pairwise([*lines, ""]):
        if line and below and _indent(below) == margin:
            inner.append(len(line) > 0.7 * width)
        elif line:
            last.append(len(line) > 0.7 * width)
    if len(inner) < 3 or sum(inner) < 0.97 * len(inner):
        return False
    return last.count(False) >= max(3, len(last) / 3)


def _letters_run_on(lines: list[str], width: int) -> bool:
    """For scripts without spaces: the letters around a break also meet within lines.

    They must do so more often than the end and the start of any two lines.
    """
    pairs = dict.fromkeys(pair for pair in pairwise(lines) if len(pair[0]) > 0.7 * width)
    ends = [line for line, below in pairs if below and UNSPACED.match(line[-1])]
    starts = [below for line, below in pairs if below and UNSPACED.match(line[-1])]
    n_stops = sum(start[0] in "\uff0c\u3001\u3002" for start in starts)
    if n_stops >= max(3, len(starts) / 50):  # No text starts with a comma or a full stop.
        return True
    shuffled = random.Random(0).sample(starts, len(starts))
    text = "\n".join(lines)
    for size in (1, 2):  # One Chinese character says as much as two Thai letters.
        seen, by_chance = (
            sum(end[-size:] + start[:size] in text for end, start in zip(ends, each, strict=True))
            for each in (starts, shuffled)
        )
        # A difference of two counts has a variance of at most their sum.
        if seen - by_chance > _SURE * (seen + by_chance) ** 0.5:
            return True
    return False


def _sentences_run_on(lines: list[str], breaks: list[_Break]) -> bool:
    """Sentences start with capitals, and the lines' ends look like any other gap between words."""
    text = " ".join(lines).lstrip()
    if text[0].islower() or not _NEW_SENTENCE.search(text):
        return False
    words = text.split()
    lower_share = sum(word[0].islower() for word in words) / len(words)
    pause_share = len(_PAUSE.findall(text)) / len(words)
    n_lower = sum(end.word[0].islower() for end in breaks)
    # Verses and subtitles may start in lower case, but they often end at punctuation.
    n_pauses = sum(bool(_PAUSE.match(end.line[-1])) for end in breaks)
    return (
        n_lower >= max(3, 0.75 * lower_share * len(breaks))
        and n_pauses <= (pause_share + 0.15) * len(breaks) + 1
    )
