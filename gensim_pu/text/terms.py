"""Terms of several words, which are joined into one token each."""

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
#: A term's rank, where it starts and stops among some tokens, and its key.
_Match = tuple[int, int, int, str]


@dataclass(frozen=True)
class Terms:
    """`listed` gives a key for each way in which a text may have one of the user's terms.

    Where terms overlap, the longest listed one is joined, and then the `learned` in their order.
    With `reads_signs`, they are sought among a text's words and signs, so punctuation parts them.
    """

    listed: Mapping[Tokens, str] = field(default_factory=dict)
    learned: Sequence[Tokens] = ()
    reads_signs: bool = True

    @classmethod
    def from_list(cls, terms: Iterable[str], tokenizer: Tokenizer, reads_signs: bool) -> "Terms":
        """A term's key is its spelling, with the delimiter for each space."""
        listed: dict[Tokens, str] = {}
        for term in terms:
            key, ways = _key_and_ways(term, tokenizer, reads_signs)
            for way in ways:
                if len(way) > 1:
                    listed.setdefault(tuple(way), key)
                elif way:  # This only keeps the word out of learned terms.
                    listed.setdefault(tuple(way), way[0])
        return cls(listed, (), reads_signs)

    @cached_property
    def keys(self) -> frozenset[str]:
        return frozenset([*self.listed.values(), *map(DELIMITER.join, self.learned)])

    def keys_of(self, typed: str, tokenizer: Tokenizer) -> list[str]:
        """Of the listed terms that someone may mean, as "IL-6" by "il 6"."""
        _, ways = _key_and_ways(typed, tokenizer, self.reads_signs)
        return [self.listed[way] for way in map(tuple, ways) if way[1:] and way in self.listed]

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

    def only(self, keys: Container[str]) -> "Terms":
        listed = {tokens: key for tokens, key in self.listed.items() if key in keys}
        learned = [tokens for tokens in self.learned if DELIMITER.join(tokens) in keys]
        return replace(self, listed=listed, learned=learned)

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


def _key_and_ways(
    term: str, tokenizer: Tokenizer, reads_signs: bool
) -> tuple[str, list[list[str]]]:
    """A term's key, and the tokens that a text may have for it."""
    term = term.replace(DELIMITER, " ").strip().rstrip(",;")
    tokens = tokenizer.split_word(term, with_signs=True)
    if tokens[-1:] == [_STOP]:
        tokens.pop()
    words = without_signs(tokens)
    if not words:
        return "", []
    spelled = tokenizer.spell(term)
    key = _BETWEEN_WORDS.sub(DELIMITER, spelled).strip(DELIMITER)
    if len(tokens) == 1 or letter_runs(key) != letter_runs(" ".join(words)):
        key = DELIMITER.join(words)  # As in a script without spaces.
    # Ready-made tokens may have kept their signs, and their capitals too.
    if not reads_signs:
        return key, [words, spelled.split(), term.split()]
    return key, [tokens, [each for each in tokens if each not in (_COMMA, _STOP)], spelled.split()]


def without_signs(tokens: list[str]) -> list[str]:
    return [token for token in tokens if not token.startswith(SIGN)]
