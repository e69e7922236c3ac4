"""`concordance`: each use of a word or a phrase, in the wording around it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from gensim_pu._utils.table import Table
from gensim_pu._utils.validation import check_int
from gensim_pu.documents import Document
from gensim_pu.study.corpus import StudyCorpus
from gensim_pu.study.evidence import DOCUMENT_COLUMNS, document_fields
from gensim_pu.study.places import find_places


@dataclass(frozen=True)
class WordUse:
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
    source : str
        The document's unit, file and location, in short.
    text : str
        The whole document, as written.
    metadata : dict
        The document's metadata, such as a table's other columns.
    file : str
        The file that holds it.
    location : str
        Its place in that file, such as ``"line 12"``.
    index : int
        Its position among the study's documents, from 0.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu.analysis import Study
    >>> study = Study(datapath("lee_background.cor"), vector_size=10)
    >>> use = study.concordance("hill top", margin=2)[0]
    >>> use.before, use.match, use.location
    ('town of ', 'Hill Top', 'line 1')
    """

    before: str
    match: str
    after: str
    source: str
    text: str
    metadata: dict[str, Any]
    file: str
    location: str
    index: int


def concordance(
    corpus: StudyCorpus,
    word: str,
    where: Callable[[Document], Any] | Mapping[str, Any] | None = None,
    topn: int | None = None,
    margin: int | None = 6,
) -> Table[WordUse]:
    """The uses in the text's order, or `topn` evenly spaced ones. A star stands for any letters.

    Each has `margin` words on either side, or with None its sentence.
    """
    if not isinstance(word, str):
        raise TypeError(f"give one word or phrase, as a string; got {word!r:.40}")
    topn = None if topn is None else check_int("topn", topn, 1)
    margin = None if margin is None else check_int("margin", margin, 0)
    chosen = corpus.chosen(where)
    firsts, lasts = find_places(corpus, word)
    kept = np.flatnonzero(chosen[corpus.document_at(firsts)])
    note = f"{len(kept):,} use(s) in {len(set(corpus.document_at(firsts[kept]))):,} document(s)."
    if topn is not None and topn < len(kept):
        kept = kept[(2 * np.arange(topn) + 1) * len(kept) // (2 * topn)]
        note += f" These {topn:,} are evenly spaced among them."
    rows = [
        WordUse(*quotation.parts, **document_fields(corpus, quotation.number))
        for quotation in corpus.concordance.quotations(firsts[kept], margin, lasts=lasts[kept])
    ]
    table = Table(rows, columns=("before", "match", "after", *DOCUMENT_COLUMNS), note=note)
    table._printed = ("before", "match", "after", "source")
    return table
