"""Reads a corpus once, into ids."""

import logging
from typing import Any

import numpy as np
from tqdm.auto import tqdm

from gensim_pu._utils.block_store import BlockStore, StoredBlock
from gensim_pu.corpus._ids import Encoder
from gensim_pu.corpus.dictionary import words_by_id
from gensim_pu.corpus.encoded import CHUNK_IDS, END, EncodedText
from gensim_pu.corpus.files import read_file
from gensim_pu.corpus.sentences import read_sentences

logger = logging.getLogger(__name__)

MAX_DISTINCT_TOKENS = 50_000_000


def encode(
    sentences: Any = None,
    corpus_file: Any = None,
    dictionary: Any = None,
    *,
    encoding: str | None = None,
    store: BlockStore | None = None,
    progress: bool = False,
    workers: int | None = 1,
) -> EncodedText:
    """Any gensim corpus, or a file of one sentence a line, as ids. Encoded text passes through.

    With a `dictionary`, sentences may also be its ids or bags of words, and tokens that it lacks
    are left out. The ids go on `store`, by default in memory. `workers` help to split a file, and
    change nothing in the result.
    """
    if (sentences is None) == (corpus_file is None):
        given = "neither" if sentences is None else "both"
        raise TypeError(f"pass either sentences or corpus_file; got {given}")
    if encoding is not None and corpus_file is None:
        raise TypeError("encoding= is for corpus_file; sentences are already decoded")
    store = store or BlockStore()
    id_to_word = None if dictionary is None else words_by_id(dictionary)
    if isinstance(sentences, EncodedText):
        text = sentences
    else:
        with tqdm(desc="reading", unit=" tokens", unit_scale=True, disable=not progress) as bar:
            text = _read(sentences, corpus_file, id_to_word, encoding, store, bar, workers)
    if id_to_word is not None:
        text = text.restricted_to(set(id_to_word.values()), store)
        logger.info("left out %i tokens that are not in the dictionary", text.n_unknown)
    return text


def _read(
    sentences: Any,
    corpus_file: Any,
    id_to_word: dict[int, str] | None,
    encoding: str | None,
    store: BlockStore,
    bar: tqdm,
    workers: int | None,
) -> EncodedText:
    stored: list[StoredBlock] = []

    def keep(chunk: np.ndarray) -> None:
        if len(words) > MAX_DISTINCT_TOKENS:
            raise ValueError(
                f"the corpus has more than {MAX_DISTINCT_TOKENS:,} distinct tokens, which is the "
                "limit; check how it is split into words"
            )
        stored.append(store.put(chunk))
        bar.update(int(np.count_nonzero(chunk != END)))

    logger.info("collecting all words and their counts")
    encoder = Encoder(keep, CHUNK_IDS)
    words = encoder.words
    if corpus_file is None:
        ordered = read_sentences(sentences, id_to_word, encoder)
    else:
        read_file(corpus_file, encoding, encoder, workers)
        ordered = True
    counts = encoder.finish()
    text = EncodedText(words, counts, encoder.n_sentences, tuple(stored), ordered)
    logger.info(
        "collected %i word types from a corpus of %i raw words and %i sentences",
        len(words),
        text.n_tokens,
        text.n_sentences,
    )
    if not ordered:
        logger.info(
            "the corpus is bags of words: each document is the window, and no context that needs "
            "word order is used"
        )
    return text
