"""The arguments `phrases` and `learn_phrases`, and the joining that they ask for."""

import errno
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
from gensim.models.phrases import FrozenPhrases, Phrases

from gensim_pu._utils.block_store import BlockStore
from gensim_pu._utils.files import NotTextError, is_path
from gensim_pu._utils.messages import first_few, warn
from gensim_pu._utils.validation import check_flag
from gensim_pu.corpus.collocations import find_collocations
from gensim_pu.corpus.encoded import EncodedText
from gensim_pu.corpus.encoding import encode
from gensim_pu.documents.formats.frame import is_frame
from gensim_pu.documents.word_lists import read_word_list
from gensim_pu.text import TextProcessor
from gensim_pu.text.terms import Terms, without_signs


@dataclass(frozen=True)
class PhraseOptions:
    """Either gensim's `trained` phrases, or `terms` to join and whether to learn more."""

    terms: tuple[str, ...] = ()
    learns: bool = False
    trained: Phrases | FrozenPhrases | None = None

    @classmethod
    def of(cls, phrases: Any, learn_phrases: Any) -> "PhraseOptions | None":
        """None if nothing is to be joined. A file of terms is read here."""
        if isinstance(phrases, PhraseOptions):
            return phrases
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
        store: BlockStore,
        progress: bool,
    ) -> tuple[TextProcessor, list[Iterator[list[str]]]]:
        """One processor for all of `texts`, and each one's token lists with its phrases joined.

        `has_signs` says that they were split `with_signs`. Learning keeps their ids on `store`.
        """
        if self.trained is not None:
            processor = processor.with_phrases(self.trained)
            return processor, [map(processor.join_phrases, each) for each in texts]
        terms = Terms.from_list(self.terms, processor.tokenizer, has_signs)
        if self.terms:
            texts = [map(terms.join, each) for each in texts]
        if self.learns:
            encoded = [encode(each, store=store, progress=progress) for each in texts]
            learned = find_collocations(_together(encoded, store), terms.keys)
            texts = [map(Terms(learned=learned).join, each.sentences()) for each in encoded]
            terms = replace(terms, learned=learned)
        processor = replace(processor, terms=terms)
        return processor, [map(without_signs, each) for each in texts]

    def warn_if_idle(self, processor: TextProcessor, texts: list[EncodedText]) -> None:
        if self.terms and processor.terms:
            keys = set(processor.terms.listed.values())
            if keys.isdisjoint(chain.from_iterable(text.words for text in texts)):
                warn(
                    f"the text has none of the {len(self.terms):,} term(s) to join, such as "
                    f"{first_few(self.terms, 2)}: write one a line, as the text spells it"
                )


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
        return read_word_list(path, has_terms=True)
    except FileNotFoundError as error:
        message = "No such file of terms. For a single term, pass [term]"
        raise FileNotFoundError(errno.ENOENT, message, error.filename) from None
    except NotTextError as error:  # Its advice is the option for the corpus's encoding.
        raise ValueError(f"{error.problem}: save the terms as text in UTF-8") from error
