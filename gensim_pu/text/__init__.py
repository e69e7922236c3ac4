"""From files and strings to token lists, and from texts to vectors."""

from .reader import TextReader
from .tokenizer import tokenize

__all__ = ["TextReader", "tokenize"]
