"""From any gensim corpus to token ids and a vocabulary."""

from gensim_pu.corpus._ids import hash_words
from gensim_pu.corpus.encoded import END, EncodedText
from gensim_pu.corpus.encoding import encode
from gensim_pu.corpus.vocabulary import DROPPED, Vocabulary, select_vocabulary

__all__ = [
    "DROPPED",
    "END",
    "EncodedText",
    "Vocabulary",
    "encode",
    "hash_words",
    "select_vocabulary",
]
