"""For `by`: each word's neighbours and a quotation, in each group of the documents."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gensim_pu._utils.messages import argument
from gensim_pu.corpus.concordance import evenly_spaced
from gensim_pu.documents import Document
from gensim_pu.report.quotations import MARGIN, Passage, passage_of
from gensim_pu.report.reported_model import ReportedModel
from gensim_pu.study.corpus import StudyCorpus
from gensim_pu.study.nearest import nearest_of_words

MAX_GROUPS = 50
# Under this many uses, a group's neighbours would only repeat the words of those few passages.
FEWEST_USES = 5
_TOPN = 6
# Only the commonest words get groups, so that the file stays small.
_MOST_ENTRIES = 30_000


class GroupEntry(NamedTuple):
    """One word in one group. `neighbours` are rows of the page's words."""

    n_uses: int
    neighbours: list[int]
    passage: Passage | None


@dataclass(frozen=True, eq=False)
class GroupEntries:
    """`entries` has a row for each of the page's first words, with an entry for each of `names`."""

    by: str
    names: list[str]
    entries: list[list[GroupEntry]]
    files: list[str]


def describe_groups(
    model: ReportedModel, documents: Sequence[Document] | None, by: str
) -> GroupEntries:
    if documents is None or model.text is None or model.settings is None:
        raise ValueError(
            f"{argument('by')} needs the documents' metadata, which no model holds: give a PUModel "
            "and its corpus as files, or as a TextReader"
        )
    corpus = StudyCorpus(documents, model.text, model.processor, model.settings, model.wv)
    groups = corpus.groups(by)
    n_groups = len(groups.names)
    if not 2 <= n_groups <= MAX_GROUPS:
        raise ValueError(
            f"{by!r} makes {n_groups:,} group(s), and a report shows from 2 to {MAX_GROUPS}; "
            "choose another column"
        )
    words = model.wv.index_to_key[: _MOST_ENTRIES // n_groups]
    middles: list[int] = []
    for word in words:
        uses = corpus.concordance.positions(word)
        group_of_use = groups.of_document[corpus.document_at(uses)]
        for group in np.unique(group_of_use[group_of_use >= 0]):
            middles.extend(evenly_spaced(uses[group_of_use == group], 1))
    quotations = iter(corpus.concordance.quotations(middles, MARGIN))
    files: dict[str, int] = {}

    def entry(n_uses: int, near: tuple[str, ...]) -> GroupEntry:
        if not n_uses:
            return GroupEntry(0, [], None)
        rows = [model.wv.key_to_index[word] for word in near if n_uses >= FEWEST_USES]
        return GroupEntry(n_uses, rows, passage_of(next(quotations), files))

    nearest = nearest_of_words(corpus, range(len(words)), groups, _TOPN)
    entries = [[entry(*in_group) for in_group in of_word] for of_word in nearest]
    return GroupEntries(by, groups.names, entries, list(files))
