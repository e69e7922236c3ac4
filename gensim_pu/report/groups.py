"""For `by`: each word's count, nearest words and passages, in each group of the documents."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gensim_pu.documents import Document
from gensim_pu.report.quotations import Passage, Quoter
from gensim_pu.report.reported_model import ReportedModel
from gensim_pu.study.columns import Groups, groups_of
from gensim_pu.study.corpus import StudyCorpus
from gensim_pu.study.nearest import nearest_of_each
from gensim_pu.study.uses import uses_at

MAX_GROUPS = 50
# Under this many uses, a group's nearest words would only repeat the words of those few passages.
FEWEST_USES = 5
_TOPN = 6
# Only the commonest words get nearest words and passages by group, so that the file stays small.
_MOST_ENTRIES = 30_000

#: One word in one group: its nearest words as rows of the page's words, and its passages.
GroupEntry = tuple[list[int], list[Passage]]


@dataclass(frozen=True, eq=False)
class GroupEntries:
    """`n_texts` and `n_tokens` are the groups' sizes. The name of those without a value is None.

    `counts` has a row for each word, and `entries` for the commonest, with an item for each group.
    """

    by: str
    names: list[str | None]
    n_texts: list[int]
    n_tokens: list[int]
    counts: list[list[int]]
    entries: list[list[GroupEntry]]


def describe_groups(
    model: ReportedModel, documents: Sequence[Document], by: str, quoter: Quoter
) -> GroupEntries:
    assert model.text is not None and model.settings is not None
    corpus = StudyCorpus(documents, model.text, model.processor, model.settings, model.wv)
    groups = _groups_of_all(corpus, by)
    n_groups = len(groups.names)
    n_texts = np.bincount(groups.of_document)
    n_tokens = np.bincount(groups.of_document, np.diff(corpus.stops, prepend=0)) - n_texts

    # A use inside a joined phrase is the phrase's, so that a word's groups add up to its count.
    uses = uses_at(corpus, np.flatnonzero(corpus.rows >= 0))
    rows = corpus.rows[uses.positions]
    counts = np.zeros((len(model.wv), n_groups), np.int64)
    np.add.at(counts, (rows, groups.of_document[uses.documents]), 1)

    words = model.wv.index_to_key[: _MOST_ENTRIES // n_groups]
    kept = rows < len(words)
    nearest = nearest_of_each(corpus, uses.only(kept), rows[kept], range(len(words)), groups, _TOPN)
    entries: list[list[GroupEntry]] = [[] for _ in words]
    for word, of_word, in_groups in zip(words, entries, nearest, strict=True):
        positions = quoter.concordance.positions(word)
        group_of_use = groups.of_document[corpus.document_at(positions)]
        for group, (n_uses, near) in enumerate(in_groups):
            near_rows = [model.wv.key_to_index[each] for each in near if n_uses >= FEWEST_USES]
            of_word.append((near_rows, quoter.passages(positions[group_of_use == group])))
    sizes = n_texts.tolist(), n_tokens.astype(np.int64).tolist()
    return GroupEntries(by, groups.names, *sizes, counts.tolist(), entries)


def _groups_of_all(corpus: StudyCorpus, by: str) -> Groups:
    """As in a study, but the documents without a value are one more group."""
    column = corpus.column(by)
    groups = groups_of(column, chosen=column.is_known)
    n_values = len(groups.names)
    if not column.is_known.all():
        of_document = np.where(column.is_known, groups.of_document, n_values)
        groups = Groups(by, [*groups.names, None], of_document)
    if len(groups.names) < 2 or n_values > MAX_GROUPS:
        raise ValueError(
            f"{by!r} makes {n_values:,} group(s), and a report shows from 2 to {MAX_GROUPS}; "
            "choose another column"
        )
    return groups
