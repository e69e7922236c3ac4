"""A text that brings its own tokens."""

from collections.abc import Iterable


class TokenizedText(str):
    """A text whose file also says what its tokens are, as a treebank does."""

    tokens: tuple[str, ...]

    def __new__(cls, text: str, tokens: Iterable[str] = ()) -> "TokenizedText":
        self = super().__new__(cls, text)
        self.tokens = tuple(tokens)
        return self
