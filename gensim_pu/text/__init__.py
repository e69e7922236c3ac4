"""From strings to token lists, and from a typed word to its key."""

from gensim_pu.text.lookup import UnknownWordError, WordLookup
from gensim_pu.text.processor import TextProcessor
from gensim_pu.text.tokenizer import Splitter, Tokenizer, tokenize
