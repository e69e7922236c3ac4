"""Subword vectors as a fastText model.

fastText averages the rows of a word's n-grams and, for a known word, one row of its own. That row
takes up whatever the n-grams miss, so known words keep their vectors.
"""

import numpy as np
from gensim.models.fasttext import FastText, ft_hash_bytes, ft_ngram_hashes, save_facebook_model

from gensim_pu._utils.writing import writing
from gensim_pu.export.ngrams import LONGEST, SHORTEST, Ngrams, incidence, table_size
from gensim_pu.vectors import SubwordKeyedVectors
from gensim_pu.vectors.keyed import filled

_END_OF_SENTENCE = "</s>"


def write_fasttext(wv: SubwordKeyedVectors, file: str) -> None:
    words, ngrams = list(map(str, wv.index_to_key)), Ngrams.of(wv)
    size = table_size(len(ngrams.keys))
    rows_of_keys = incidence(([ft_hash_bytes(key.encode()) % size] for key in ngrams.keys), size)
    rows_of_words = incidence((ft_ngram_hashes(w, SHORTEST, LONGEST, size) for w in words), size)
    table, _ = ngrams.table(rows_of_keys, rows_of_words, len(ngrams.keys) / size)
    if _END_OF_SENTENCE in wv.key_to_index:
        # fastText reads only this word's own row, and gensim its n-grams too, so all must agree.
        table[ft_ngram_hashes(_END_OF_SENTENCE, SHORTEST, LONGEST, size)] = wv[_END_OF_SENTENCE]
    n_averaged = rows_of_words.sum(axis=1)[:, None] + 1

    model = FastText(
        vector_size=wv.vector_size, min_count=1, min_n=SHORTEST, max_n=LONGEST, bucket=size
    )
    # gensim cannot load a word whose count is 0, as it is for those that only a prior has.
    counts = wv.expandos["count"][: len(words)].clip(1)
    filled(model.wv, words, counts, wv.vectors)
    model.corpus_total_words = int(counts.sum())
    model.wv.vectors_ngrams = table
    model.wv.vectors_vocab = np.asarray(n_averaged * wv.vectors - rows_of_words @ table, np.float32)
    # The format needs an output layer, and one of zeros would mark the model as untrained.
    model.syn1neg = model.wv.vectors
    with writing(file) as stream:
        save_facebook_model(model, stream)
