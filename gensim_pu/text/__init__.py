"""From files and strings to token lists, and from texts to vectors."""

from gensim_pu.text.reader import TextReader
from gensim_pu.text.tokenizer import tokenize

__all__ = ["TextReader", "tokenize"]
