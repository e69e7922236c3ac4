"""For `by`: each word's neighbours and a quotation, in each group of the documents."""

from collections.abc import Sequence
from dataclasses import dataclass

from gensim_pu._utils.messages import argument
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

#: One word in one group: its count, its neighbours as rows of the page's words, and a passage.
GroupEntry = tuple[int, list[int], Passage | None]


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
    nearest = nearest_of_words(corpus, range(len(words)), groups, _TOPN)
    files: dict[str, int] = {}
    entries: list[list[GroupEntry]] = [[] for _ in words]
    for word, of_word, in_groups in zip(words, entries, nearest, strict=True):
        uses = corpus.concordance.positions(word)
        group_of_use = groups.of_document[corpus.document_at(uses)]
        for group, (n_uses, near) in enumerate(in_groups):
            passage = None
            if n_uses:
                middle = uses[group_of_use == group][n_uses // 2]
                passage = passage_of(corpus.concordance.quote(middle, MARGIN), files)
            rows = [model.wv.key_to_index[each] for each in near if n_uses >= FEWEST_USES]
            of_word.append((n_uses, rows, passage))
    return GroupEntries(by, groups.names, entries, list(files))
