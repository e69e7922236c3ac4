"""From whatever a user passes as a corpus to token ids and a vocabulary."""

from gensim_pu.corpus._ids import hash_words
from gensim_pu.corpus.encoded import END, EncodedText
from gensim_pu.corpus.encoding import encode
from gensim_pu.corpus.reading import (
    Corpus,
    CorpusNotFoundError,
    as_texts,
    read_corpus,
    read_more,
    split_corpus,
    split_options,
)
from gensim_pu.corpus.vocabulary import DROPPED, Vocabulary, select_vocabulary
