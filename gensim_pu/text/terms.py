"""Terms of several words, which are joined into one token each."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import regex

from gensim_pu.text.spelling import letter_runs
from gensim_pu.text.tokenizer import Tokenizer
from gensim_pu.text.words import SIGN

DELIMITER = "_"
_COMMA, _STOP = SIGN + ",", SIGN + "."
# Two words often meet at a comma by chance, as in "of the chest, pain was". Three seldom do.
_FEWEST_ACROSS_COMMAS = 3
# A key has no commas between its words, and no stops but those of abbreviations such as "u.s.".
_BETWEEN_WORDS = regex.compile(r"(?:(?<!\.\w{1,2})\.)?,?(?:\s++|$)")

Tokens = tuple[str, ...]
Span = tuple[int, int]
#: A term's rank, where it starts and stops among some tokens, and its key.
_Match = tuple[int, int, int, str]


@dataclass(frozen=True)
class Terms:
    """`listed` gives a key for each way in which a text may have one of the user's terms.

    Where terms overlap, the longest listed one is joined, and then the `learned` in their order.
    With `reads_signs`, they are sought among a text's words and signs, so punctuation parts them.
    The listed terms that are `waiting` have been too rare to join, and are never saved.
    """

    listed: Mapping[Tokens, str] = field(default_factory=dict)
    learned: Sequence[Tokens] = ()
    reads_signs: bool = True
    waiting: Mapping[Tokens, str] = field(default_factory=dict)

    @classmethod
    def from_list(cls, terms: Iterable[str], tokenizer: Tokenizer, reads_signs: bool) -> "Terms":
        """All of them wait, until `with_common` finds them in a text."""
        waiting: dict[Tokens, str] = {}
        for term in terms:
            key, ways = _key_and_ways(term, tokenizer, reads_signs)
            for way in ways:
                waiting.setdefault(way, key)
        return cls(reads_signs=reads_signs, waiting=waiting)

    def with_common(self, sentences: Iterable[list[str]], min_count: int) -> "Terms":
        """With the waiting terms that these sentences leave `min_count` uses.

        A rarer one would get no vector, and would take its uses from the words and terms inside.
        """
        everything, size = Terms({**self.listed, **self.waiting}), 0
        ranks: dict[str, int] = {}
        spans: defaultdict[str, list[Span]] = defaultdict(list)
        for tokens in sentences:
            for rank, start, stop, key in everything._matches(tokens):
                ranks.setdefault(key, rank)
                spans[key].append((size + start, size + stop))
            size += len(tokens)
        keys = sorted(ranks, key=ranks.__getitem__)
        common = {keys[at] for at in left_enough(map(spans.__getitem__, keys), size, min_count)}
        joined = {way: key for way, key in self.waiting.items() if key in common}
        waiting = {way: key for way, key in self.waiting.items() if key not in common}
        return replace(self, listed={**self.listed, **joined}, waiting=waiting)

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset([*self.listed.values(), *map(DELIMITER.join, self.learned)])

    def keys_of(self, typed: str, tokenizer: Tokenizer) -> list[str]:
        """Of the listed terms that someone may mean, as "IL-6" by "il 6"."""
        _, ways = _key_and_ways(typed, tokenizer, self.reads_signs)
        return [self.listed[way] for way in ways if way in self.listed]

    def join(self, tokens: list[str]) -> list[str]:
        """Signs that are in no term stay."""
        chosen = []
        is_taken = bytearray(len(tokens))
        for _, start, stop, key in sorted(self._matches(tokens)):
            if is_taken.find(1, start, stop) < 0:
                is_taken[start:stop] = b"\1" * (stop - start)
                chosen.append((start, stop, key))
        joined, at = [], 0
        for start, stop, key in sorted(chosen):
            joined += tokens[at:start]
            joined.append(key)
            at = stop
        return joined + tokens[at:]

    def joined(self, sentences: Iterable[list[str]]) -> Iterator[list[str]]:
        """With their terms joined, and without the other signs."""
        return map(without_signs, map(self.join, sentences))

    def only(self, keys: Container[str]) -> "Terms":
        listed = {tokens: key for tokens, key in self.listed.items() if key in keys}
        learned = [tokens for tokens in self.learned if DELIMITER.join(tokens) in keys]
        return replace(self, listed=listed, learned=learned, waiting={})

    def to_state(self) -> dict[str, Any]:
        return {
            "listed": [[key, *tokens] for tokens, key in self.listed.items()],
            "learned": list(map(list, self.learned)),
            "reads_signs": self.reads_signs,
        }

    @classmethod
    def from_state(cls, state: Mapping[str, Any]) -> "Terms":
        listed = {tuple(tokens): key for key, *tokens in state["listed"]}
        return cls(listed, list(map(tuple, state["learned"])), state["reads_signs"])

    def _matches(self, tokens: list[str]) -> Iterator[_Match]:
        for start, node in enumerate(map(self._trie.get, tokens)):
            stop, n_commas = start + 1, 0
            while node is not None:
                if None in node:
                    rank, key = node[None]
                    if n_commas == 0 or rank <= -_FEWEST_ACROSS_COMMAS:
                        yield rank, start, stop, key
                if stop + 1 < len(tokens) and tokens[stop] == _COMMA and _COMMA not in node:
                    stop, n_commas = stop + 1, n_commas + 1
                if stop == len(tokens):
                    break
                node = node.get(tokens[stop])
                stop += 1

    @cached_property
    def _trie(self) -> dict[str | None, Any]:
        """Each token leads to the next node, and None to the rank and key of a term that ends.

        A listed term's rank is minus its length, so it comes before the learned.
        """
        listed = ((tokens, -len(tokens), key) for tokens, key in self.listed.items())
        learned = ((each, rank, DELIMITER.join(each)) for rank, each in enumerate(self.learned))
        root: dict[str | None, Any] = {}
        for tokens, rank, key in (*listed, *learned):
            node = root
            for token in tokens:
                node = node.setdefault(token, {})
            node.setdefault(None, (rank, key))
        return root

    def __reduce__(self) -> tuple[Any, ...]:
        return Terms.from_state, (self.to_state(),)


def left_enough(uses: Iterable[list[Span]], size: int, fewest: int) -> Iterator[int]:
    """Which terms keep `fewest` of their `uses` in a text, if each is joined in turn or dropped."""
    is_taken = bytearray(size)
    for number, spans in enumerate(uses):
        free = [span for span in spans if is_taken.find(1, *span) < 0]
        if len(free) >= fewest:
            yield number
            for start, stop in free:
                is_taken[start:stop] = b"\1" * (stop - start)


def _key_and_ways(term: str, tokenizer: Tokenizer, reads_signs: bool) -> tuple[str, list[Tokens]]:
    """A term's spelling with the delimiter for each space, and the tokens that may stand for it."""
    term = term.replace(DELIMITER, " ").strip().rstrip(",;")
    tokens = tokenizer.split_word(term, with_signs=True)
    if tokens[-1:] == [_STOP]:
        tokens.pop()
    words = without_signs(tokens)
    if len(tokens) < 2 or not words:
        return "", []
    spelled = tokenizer.spell(term)
    key = _BETWEEN_WORDS.sub(DELIMITER, spelled).strip(DELIMITER)
    if letter_runs(key) != letter_runs(" ".join(words)):
        key = DELIMITER.join(words)  # As in a script without spaces.
    # Ready-made tokens may have kept their signs, and their capitals too.
    ways = [words, spelled.split(), term.split()]
    if reads_signs:
        # "St. Louis" also stands for "St Louis", and "§ 1983" for "§1983".
        bare = [each.replace(2 * SIGN, SIGN) for each in tokens if each not in (_COMMA, _STOP)]
        ways = [tokens, bare, spelled.split()]
    return key, [tuple(way) for way in ways if len(way) > 1]


def without_signs(tokens: list[str]) -> list[str]:
    return [token for token in tokens if not token.startswith(SIGN)]
