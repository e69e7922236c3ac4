"""For `by`: each word's neighbours and a quotation, in each group of the documents."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gensim_pu._utils.files import base_name
from gensim_pu._utils.messages import argument
from gensim_pu._utils.threads import spans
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
_PASSAGES_AT_ONCE = 4096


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
    if not 2 <= (n_groups := len(groups.names)) <= MAX_GROUPS:
        raise ValueError(
            f"{by!r} makes {n_groups:,} group(s), and a report shows from 2 to {MAX_GROUPS}; "
            "choose another column"
        )
    n_words = min(len(model.wv), _MOST_ENTRIES // n_groups)
    nearest = nearest_of_words(corpus, np.arange(n_words), groups, _TOPN)
    files: dict[str, int] = {}
    passages = _middle_passages(corpus, groups.of_document, n_words, files)
    entries = [
        [
            GroupEntry(
                n_uses,
                [model.wv.key_to_index[word] for word in words] if n_uses >= FEWEST_USES else [],
                passages.get((row, group)),
            )
            for group, (n_uses, words) in enumerate(in_groups)
        ]
        for row, in_groups in enumerate(zip(*nearest, strict=True))
    ]
    return GroupEntries(
        by, _without_own_folder(groups.names, documents), entries, list(map(base_name, files))
    )


def _without_own_folder(names: list[str], documents: Sequence[Document]) -> list[str]:
    """Groups that are files must not tell a page's readers where the corpus is kept."""
    if not set(names) <= {document.file for document in documents}:
        return names
    shared = os.path.commonprefix(names)
    return [name[max(shared.rfind("/"), shared.rfind(os.sep)) + 1 :] for name in names]


def _middle_passages(
    corpus: StudyCorpus, group_of_document: np.ndarray, n_words: int, files: dict[str, int]
) -> dict[tuple[int, int], Passage]:
    """By word and group, the use that stands in the middle of that group's uses."""
    groups = np.repeat(group_of_document, np.diff(corpus.stops, prepend=0))
    uses = np.flatnonzero((corpus.rows >= 0) & (corpus.rows < n_words) & (groups >= 0))
    keys = corpus.rows[uses].astype(np.int64) * MAX_GROUPS + groups[uses]
    order = np.argsort(keys, kind="stable")
    keys, firsts, counts = np.unique(keys[order], return_index=True, return_counts=True)
    middles = uses[order[firsts + counts // 2]]
    passages = [
        passage_of(quotation, files)
        for batch in spans(len(middles), _PASSAGES_AT_ONCE)
        for quotation in corpus.concordance.quotations(middles[batch], MARGIN)
    ]
    return {
        divmod(key, MAX_GROUPS): each for key, each in zip(keys.tolist(), passages, strict=True)
    }
