"""Every shape of gensim corpus as sentences of tokens, or an error with the position."""

import os
import reprlib
from collections.abc import Iterable, Mapping, Set
from numbers import Integral
from typing import Any

import numpy as np
from gensim.models import KeyedVectors
from gensim.models.doc2vec import TaggedDocument

from gensim_pu.corpus._ids import Encoder, NotAString
from gensim_pu.corpus.dictionary import DictionaryDecoder, is_pair


def read_sentences(corpus: Any, id_to_word: dict[int, str] | None, encoder: Encoder) -> bool:
    """Feeds the corpus to `encoder`, and returns whether its words come in order."""
    decoder = None if id_to_word is None else DictionaryDecoder(id_to_word)
    for position, sentence in enumerate(sentences_of(corpus)):
        tokens = sentence if type(sentence) is list else _tokens_of(sentence, position)
        try:
            encoder.add_sentence(tokens if decoder is None else decoder.tokens(tokens, position))
        except NotAString as error:
            place, token = error.args
            raise TypeError(
                f"token {place} of sentence {position} is {_shown(token)}, not a str; "
                f"{_fix_for_token(token, decoder is not None)}"
            ) from None
    return decoder is None or decoder.ordered


def sentences_of(corpus: Any) -> Iterable[Any]:
    """What to iterate over. Refuses whatever would give letters, column names or no order."""
    if isinstance(corpus, str | bytes | os.PathLike):
        raise TypeError(
            f"sentences must be lists of tokens, not {_shown(corpus)}; pass a file of tokens as "
            "corpus_file=, and raw text as PUModel.from_texts(path) or from_texts([text])"
        )
    if hasattr(corpus, "get_texts"):
        # Iterating a TextCorpus gives bags of words, which have lost the order.
        texts = corpus.get_texts()
        return (tokens for tokens, _ in texts) if getattr(corpus, "metadata", False) else texts
    if isinstance(corpus, KeyedVectors) or hasattr(corpus, "wv"):
        raise TypeError(
            f"this needs the text, which a {type(corpus).__name__} does not hold; pass the corpus, "
            "or a PUModel"
        )
    if isinstance(corpus, set | frozenset):
        raise TypeError("sentences is a set, whose order changes between runs; pass sorted(...)")
    if isinstance(corpus, Mapping) or hasattr(corpus, "columns"):
        raise TypeError(
            f"a corpus is a list of texts or of token lists, not one {type(corpus).__name__}; "
            "pass its values(), or the one column that holds the text"
        )
    if not _is_iterable(corpus):
        raise TypeError(f"sentences must be an iterable of lists of tokens; got {_shown(corpus)}")
    return corpus


def _tokens_of(sentence: Any, position: int) -> Iterable[Any]:
    if isinstance(sentence, TaggedDocument):
        sentence = sentence.words
    if isinstance(sentence, np.ndarray):
        sentence = sentence.tolist()
    if isinstance(sentence, str):
        fix = (
            "its letters would be learned as words. Split each one (text.split()), or pass raw "
            "texts to PUModel.from_texts; wrap a single list of tokens as [tokens]"
        )
    elif isinstance(sentence, bytes | bytearray):
        fix = "decode and split it: line.decode().split()"
    elif isinstance(sentence, os.PathLike):
        fix = "pass one file as corpus_file=, or several to PUModel.from_texts(TextReader(paths))"
    elif isinstance(sentence, Set | Mapping):
        fix = "it has no word order. Pass a list, or bags of words from doc2bow with dictionary="
    elif not _is_iterable(sentence):
        fix = "drop missing rows first (dropna() in pandas), and pass each sentence as a list"
    else:
        return sentence
    raise TypeError(f"sentence {position} is {_shown(sentence)}, not a list of tokens; {fix}")


def _fix_for_token(token: Any, has_dictionary: bool) -> str:
    if isinstance(token, bytes | bytearray):
        return "decode it with token.decode()"
    if not has_dictionary and isinstance(token, Integral):
        return "for ids from doc2idx pass dictionary=, and otherwise write str(token)"
    if not has_dictionary and is_pair(token):
        return "for bags of words pass the dictionary that made them as dictionary="
    if isinstance(token, list | tuple):
        return "the corpus is nested one level too deep: flatten it to a list of sentences"
    return "drop missing values, and make every other token a str"


def _is_iterable(value: Any) -> bool:
    return hasattr(value, "__iter__") or hasattr(value, "__getitem__") and not np.isscalar(value)


def _shown(value: Any) -> str:
    return "None" if value is None else f"{reprlib.repr(value)} ({type(value).__name__})"
