"""`concordance`: each use of a word or a phrase, in the wording around it."""

from dataclasses import dataclass

import numpy as np

from gensim_pu._utils.table import Table
from gensim_pu._utils.validation import check_int
from gensim_pu.corpus.concordance import evenly_spaced
from gensim_pu.study.corpus import StudyCorpus, Where, Words
from gensim_pu.study.evidence import CitingRow, citation, set_columns
from gensim_pu.study.places import find_places, places_inside


@dataclass(frozen=True)
class WordUse(CitingRow):
    """One use of a word or a phrase, from :meth:`Study.concordance`.

    ``before + match + after`` is a piece of ``text``, with its own spaces and punctuation.

    Attributes
    ----------
    before : str
        The words before the use.
    match : str
        The use, as written. It is empty where a token, such as a lemma, cannot be found in the
        text, and ``before`` then holds the whole quotation.
    after : str
        The words after the use.
    source, text, metadata, file, location, index
        The document, as in :class:`SearchHit`.
    """

    before: str
    match: str
    after: str


def concordance(
    corpus: StudyCorpus,
    word: str,
    topn: int | None,
    where: Where,
    margin: int | None,
    exclude: Words | None,
) -> Table[WordUse]:
    if not isinstance(word, str):
        raise TypeError(f"give one word or phrase, as a string; got {word!r:.40}")
    if margin is not None:
        margin = check_int("margin", margin, 0)
    firsts, lasts = find_places(corpus, word)
    is_kept = corpus.chosen(where)[corpus.document_at(firsts)]
    if exclude is not None:
        is_kept &= ~np.isin(firsts, places_inside(corpus, [word], exclude)[0])
    kept = np.flatnonzero(is_kept)
    note = f"{len(kept):,} use(s) in {len(set(corpus.document_at(firsts[kept]))):,} document(s)."
    if topn is not None and check_int("topn", topn, 1) < len(kept):
        kept = evenly_spaced(kept, topn)
        note += f" These {topn:,} are evenly spaced among them."
    quotations = (corpus.concordance.quote(firsts[at], margin, lasts[at]) for at in kept)
    rows = [WordUse(*each.parts, **citation(corpus, each.number)) for each in quotations]
    table = Table(rows, note=note)
    set_columns(table, WordUse)
    return table
