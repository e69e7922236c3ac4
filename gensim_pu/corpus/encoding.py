"""Reads a corpus once, into ids."""

from typing import Any

import numpy as np
from gensim.models.word2vec import LineSentence

from gensim_pu.corpus.encoded import END, EncodedText


def encode(sentences: Any = None, corpus_file: Any = None) -> EncodedText:
    index: dict[str, int] = {}
    ids = []
    for sentence in LineSentence(str(corpus_file)) if sentences is None else sentences:
        ids += [index.setdefault(token, len(index)) for token in sentence]
        ids.append(END)
    return EncodedText.from_ids(list(index), np.array(ids, np.int32))
