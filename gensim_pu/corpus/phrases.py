"""The arguments `phrases` and `learn_phrases`, and the joining that they ask for."""

import errno
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from gensim.models.phrases import FrozenPhrases, Phrases

from gensim_pu._utils.block_store import BlockStore
from gensim_pu._utils.files import NotTextError, is_path
from gensim_pu._utils.messages import command_flags, first_few, warn
from gensim_pu._utils.validation import check_flag
from gensim_pu.corpus.collocations import find_collocations
from gensim_pu.corpus.encoded import EncodedText
from gensim_pu.corpus.encoding import encode
from gensim_pu.documents.formats.frame import is_frame
from gensim_pu.documents.word_lists import read_terms
from gensim_pu.text import TextProcessor
from gensim_pu.text.terms import Terms


@dataclass(frozen=True)
class PhraseOptions:
    """Either gensim's `trained` phrases, or `terms` to join and whether to learn more."""

    terms: tuple[str, ...] = ()
    learns: bool = False
    trained: Phrases | FrozenPhrases | None = None

    @classmethod
    def of(cls, phrases: Any, learn_phrases: Any) -> "PhraseOptions | None":
        """None if nothing is to be joined. A file of terms is read here."""
        learns = learn_phrases is not None and check_flag("learn_phrases", learn_phrases)
        if isinstance(phrases, Phrases | FrozenPhrases):
            if learns:
                raise TypeError("learn_phrases= is for a list of terms, not for gensim's Phrases")
            return cls(trained=phrases)
        if phrases is not None and not isinstance(phrases, bool | np.bool_):
            return cls(_listed(phrases), learns)
        if phrases or learns:
            return cls(learns=True)
        return None

    def joined(
        self,
        processor: TextProcessor,
        texts: list[Iterable[list[str]]],
        has_signs: bool,
        min_count: int,
        store: BlockStore,
        progress: bool,
    ) -> tuple[TextProcessor, list[Iterator[list[str]]]]:
        """One processor for all of `texts`, and each one's token lists with its phrases joined.

        `has_signs` says that they were split `with_signs`. Their ids are kept on `store`.
        """
        if self.trained is not None:
            processor = processor.with_phrases(self.trained)
            return processor, [map(processor.join_phrases, each) for each in texts]
        encoded = [encode(each, store=store, progress=progress) for each in texts]
        whole = _together(encoded, store)
        terms = Terms.from_list(self.terms, processor.tokenizer, has_signs)
        if terms.waiting:
            terms = terms.with_common(whole.sentences(), min_count)
            if not terms.listed:
                warn(
                    f"none of the {len(self.terms):,} term(s), such as {first_few(self.terms, 2)}, "
                    f"is in the text {min_count} time(s), so none is joined: give one term a line "
                    "or item, as the text spells it, or lower min_count"
                )
        if self.learns:
            if terms.listed:
                whole = encode(map(terms.join, whole.sentences()), store=store)
            terms = replace(terms, learned=find_collocations(whole, terms.keys, min_count))
        return replace(processor, terms=terms), [terms.joined(each.sentences()) for each in encoded]


def _together(texts: list[EncodedText], store: BlockStore) -> EncodedText:
    whole = texts[0]
    for text in texts[1:]:
        whole = whole.followed_by(text, store)
    return whole


def _listed(phrases: Any) -> tuple[str, ...]:
    if is_path(phrases):
        return tuple(_read(phrases))
    if not isinstance(phrases, Iterable) or isinstance(phrases, Mapping) or is_frame(phrases):
        raise TypeError(
            "phrases= takes True, a list or a file of terms, or gensim's Phrases, not "
            f"{type(phrases).__name__}"
        )
    terms = list(phrases)
    for term in terms:
        if not isinstance(term, str):
            raise TypeError(f"each term of phrases= is one string, as in 'new york'; got {term!r}")
    if not terms:
        raise ValueError("phrases= lists no terms: give some, or True to learn them")
    if isinstance(phrases, set | frozenset):
        terms.sort()  # The first of two spellings gives the key.
    return tuple(terms)


def _read(path: Any) -> list[str]:
    try:
        return read_terms(path)
    except FileNotFoundError as error:
        message = "No such file of terms"
        if not command_flags.get():
            message += ". For a single term, pass [term]"
        raise FileNotFoundError(errno.ENOENT, message, error.filename) from None
    except NotTextError as error:  # Its advice is the option for the corpus's encoding.
        raise ValueError(f"{error.problem}: save the terms as text in UTF-8") from error
