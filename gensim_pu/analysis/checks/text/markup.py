"""Markup, or the other columns of a table, read as words.

Splitting has mostly dropped the brackets and commas. What is left is the names that a format uses,
and words that keep to one place in their lines, as no word of a sentence does.
"""

import re
from collections import Counter
from typing import NamedTuple

import numpy as np

from gensim_pu._utils.messages import argument
from gensim_pu.analysis.checks.findings import BAD, CAUTION, Finding
from gensim_pu.analysis.checks.text.sample import Sample, commonest, percent, quoted, such_as

_TOKENS_TO_READ = 50_000
_LEAST_SHARE, _BAD_SHARE = 0.005, 0.15
_FEWEST_LINES, _FEWEST_TAGS = 30, 20
_FIRST_PLACES, _LAST_PLACES = 12, 4
# Even the first words of questions have a long tail of rare ones, and a column has none.
_FULL_COLUMN = 0.98
# Labels may also be words of the text, so it takes more lines to know them by their place.
_MOST_LABELS, _FULL_OF_LABELS, _FEWEST_LABELLED = 12, 0.995, 200
_CONFINED, _SHARE_OF_LINES = 0.9, 0.1
_LONGEST_TAGGED_WORD = 4
_ALL_BUT_THE_TEXT = 0.95

# Tokens that give a format away, whether or not they were split at punctuation.
_SIGNS = (
    # HTML.
    r"</?(?:p|div|span|li|td|br|h[1-6])\b\S*|(?:div|span|p|li|ul|td|a) (?:class|style|href)",
    r"img src|(?:div div|span span|li li|td td|br br)|\S*nbsp\S*",
    # XML. Markers such as <unk> and </s> are put in on purpose.
    r"</?(?!s>|unk>|eos>|num>|url>|user>)[a-z]\S*|\S+=\"\S*|\S+</\w+>\S*|xml (?:id|lang)",
    r"\{?\"\w+\":\S*|^id \d+ (?:text|title|label|url)|u[02][0-9a-f]{3}\S*",  # JSON.
    r"nsubj|propn|cconj|sconj|advmod|nmod|prontype\S*|verbform\S*|sent_id",  # CoNLL-U.
    r"\\(?:v|c|p|q[12]?|s1)|^v \d+",  # USFM.
    r"-->|^0\d \d\d \d\d \d{3} 0\d \d\d \d\d \d{3}",  # Subtitles.
)
_SIGN = re.compile(rf"(?<!\S)(?:{'|'.join(_SIGNS)})(?!\S)", re.MULTILINE)
_BOUNDARY = re.compile(r"\W+|</?s>|<[be]os>", re.IGNORECASE)
_NUMBER = re.compile(r"\d")


class _Evidence(NamedTuple):
    share: float  # Of all tokens.
    examples: list[str]


def markup(sample: Sample) -> Finding | None:
    found = list(filter(None, [_known_signs(sample), _fixed_places(sample)]))
    if not found:
        return None
    share = max(evidence.share for evidence in found)
    message = (
        f"Markup or the columns of a table seem to be read as words{such_as(found[0].examples)}. "
        f"They make up at least {percent(max(share, 0.001))} of the text, and become the context "
        f"of the real words. To read the text alone, name the files' {argument('format')} (html, "
        f"xml, conll, csv, jsonl or another) and, in a table or JSON, its {argument('column')}."
    )
    level = BAD if share >= _BAD_SHARE else CAUTION
    return Finding("markup", level, message)


def _known_signs(sample: Sample) -> _Evidence | None:
    text = "\n".join(sample.texts(_TOKENS_TO_READ)).lower()
    matches = list(_SIGN.finditer(text))
    share = sum(len(match[0].split()) for match in matches) / max(len(text.split()), 1)
    if len(matches) < _FEWEST_TAGS or share < _LEAST_SHARE:
        return None
    # An attribute or a key is often one token with its value, which may be anybody's name.
    known = {word.lower() for word in sample.words if word in sample.vocabulary}
    signs = Counter(match[0] for match in matches if known.issuperset(match[0].split()))
    return _Evidence(share, [quoted(sign) for sign, _ in signs.most_common(4)])


def _fixed_places(sample: Sample) -> _Evidence | None:
    starts, stops = sample.lines
    lengths = stops - starts
    # Where all lines are equally long, as in generated text, every word may have its place.
    if len(starts) < _FEWEST_LINES or lengths.min() == lengths.max() > _LONGEST_TAGGED_WORD:
        return None
    is_word = np.array([not _BOUNDARY.fullmatch(word) for word in sample.words])
    is_number = np.array([bool(_NUMBER.search(word)) for word in sample.words])
    if 2 * sample.counts[is_number].sum() > sample.n_tokens:  # The words themselves are codes.
        is_number[:] = False
    # The positions of the lines' first words, of their second words and so on, from both ends.
    places = [(starts + offset)[lengths > offset] for offset in range(_FIRST_PLACES)]
    places += [(stops - 1 - offset)[lengths > offset] for offset in range(_LAST_PLACES)]
    # How often each word stands at each place: (n_places, n_words).
    at = np.array([np.bincount(sample.ids[p], minlength=len(is_word)) for p in places], np.int32)
    at *= is_word
    is_confined = _confined(sample, places, at)

    fixed = np.zeros(len(sample.ids), bool)
    for place, counts in zip(places, at, strict=True):
        is_column = counts[is_confined | is_number].sum() >= _FULL_COLUMN * len(starts)
        n_labelled = np.sort(counts)[-_MOST_LABELS:].sum()
        if is_column or n_labelled >= max(_FULL_OF_LABELS * len(starts), _FEWEST_LABELLED):
            fixed[place] = True

    # Tags stand in only some of the lines: around the text, or several in a row.
    is_tag = is_confined & ~is_number & (at.max(axis=0) >= _SHARE_OF_LINES * len(starts))
    first, last = sample.ids[starts], sample.ids[stops - 1]
    enclosed = is_tag[first] & (first == last) & (lengths > 2)
    in_rows = is_tag.sum() >= 3 and sample.counts[is_tag].sum() >= _SHARE_OF_LINES * sample.n_tokens
    if enclosed.mean() >= _SHARE_OF_LINES or in_rows or fixed.any():
        fixed |= np.append(is_tag, False)[sample.ids]
    share = fixed.sum() / sample.n_tokens
    if not 0 < share < _ALL_BUT_THE_TEXT:
        return None

    counts = np.bincount(sample.ids[fixed], minlength=len(is_word))
    rows = commonest(np.where(is_number, 0, counts), 4)
    if len(rows) < 2:
        rows = commonest(counts, 4)
    return _Evidence(share, sample.examples(rows))


def _confined(sample: Sample, places: list[np.ndarray], at: np.ndarray) -> np.ndarray:
    """Which words recur, and hardly ever outside their two favourite places."""
    favourites = np.argsort(-at, axis=0, kind="stable")[:2]
    at_home = np.zeros(len(sample.ids), bool)
    for number, place in enumerate(places):
        at_home[place] |= (favourites[:, sample.ids[place]] == number).any(axis=0)
    counts = np.bincount(sample.ids[at_home], minlength=len(sample.words))
    return (counts >= _CONFINED * sample.counts) & (at.max(axis=0) >= 3)
