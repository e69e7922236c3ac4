"""A vector for each use of a word, made from the words around it.

This is the a la carte embedding (Khodak and others 2018; Rodriguez, Spirling and Stewart 2023): a
weighted mean of the context's vectors, and then one linear map into the space of `wv`. The mean of
a word's uses lies near its vector, and the mean of a group's uses is that group's vector for it.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from scipy.sparse import csr_array

from gensim_pu._utils.linalg import normalised
from gensim_pu._utils.messages import argument, first_few, warn
from gensim_pu._utils.threads import serial_blas, spans
from gensim_pu.analysis.inputs import as_words
from gensim_pu.analysis.token_streams import content_weights, shuffled_within_sentences, windows
from gensim_pu.corpus import END
from gensim_pu.study.corpus import StudyCorpus
from gensim_pu.study.permutation import ContextKind
from gensim_pu.study.places import find_places
from gensim_pu.text import UnknownWordError

_REACH = 6
_REACH_IN_BAGS = 20
_BLOCK_CELLS = 2_000_000
# The map is fitted on a sample of the uses of the commonest words.
_MAP_WORDS = 2000
_MAP_USES = 40
_RIDGE = 0.05


class Uses(NamedTuple):
    """Where some words occur. `positions`, `documents` and `units` have one value a use.

    `words` are rows of `wv` that every context leaves out, so that no word describes itself.
    `tails` are the positions of the phrases' later words, which contexts step over.
    """

    name: str
    words: np.ndarray
    tails: np.ndarray
    positions: np.ndarray
    documents: np.ndarray
    units: np.ndarray

    def only(self, kept: np.ndarray) -> "Uses":
        """The uses that a mask, or an array of places, picks."""
        return Uses(self.name, self.words, self.tails, *(values[kept] for values in self[3:]))


class Cells(NamedTuple):
    """One value for each unit and group that has a use, ordered by group and then by unit."""

    units: np.ndarray
    groups: np.ndarray
    counts: np.ndarray
    sums: np.ndarray


def find_uses(corpus: StudyCorpus, words: Any, where: Any = None) -> Uses:
    """The uses of a word, a phrase or a wildcard, or of a list of them, which count as one word."""
    asked, missing = as_words("word", words), {}
    is_first, is_tail, is_own = np.zeros((3, len(corpus.rows)), bool)
    for word in asked:
        try:
            firsts, lasts = _places(corpus, word)
        except UnknownWordError as error:
            missing[word] = error
            continue
        is_first[firsts] = True
        for offset in range((lasts - firsts).max() + 1):
            inside = (firsts + offset)[firsts + offset <= lasts]
            is_tail[inside] |= offset > 0
            is_own[inside] |= "*" not in word.split()  # A lone star stands for any word at all.
    if len(missing) == len(asked):
        raise missing[asked[0]]
    if missing:
        warn(f"not in the text, and left out: {first_few(list(missing), len(missing))}")
    name = ", ".join(word for word in asked if word not in missing)
    own = np.unique(corpus.rows[is_own & (corpus.rows >= 0)])
    uses = uses_at(corpus, np.flatnonzero(is_first & ~is_tail), name, own.tolist())
    uses = uses._replace(tails=np.flatnonzero(is_tail)).only(corpus.chosen(where)[uses.documents])
    if not len(uses.positions):
        raise ValueError(f"{name!r} does not occur in the chosen documents")
    return uses


def _places(corpus: StudyCorpus, word: str) -> tuple[np.ndarray, np.ndarray]:
    """Each use's first and last position. A word of the vocabulary is not sought inside others."""
    keys = corpus.lookup.find_all([word])[0] if len(word.split()) == 1 else []
    firsts = lasts = np.flatnonzero(
        np.isin(corpus.rows, [corpus.wv.key_to_index[key] for key in keys])
    )
    if not len(firsts):
        firsts, lasts = find_places(corpus, word)
    elif corpus.processor and corpus.processor.phrases and "*" not in word:
        n_joined = len(find_places(corpus, word)[0]) - len(firsts)
        if n_joined > 0:
            warn(
                f"{n_joined:,} use(s) of {word!r} are inside joined phrases, and are left out; "
                f"name those phrases too, or fit without {argument('phrases')}"
            )
    if not len(firsts):
        raise UnknownWordError(f"{word!r} is not in the text")
    return firsts, lasts


def uses_at(
    corpus: StudyCorpus, positions: np.ndarray, name: str = "", words: Sequence[int] = ()
) -> Uses:
    documents = corpus.document_at(positions)
    units = corpus.units.piece_owners[documents]
    return Uses(name, np.array(words, np.int64), positions[:0], positions, documents, units)


def cell_sums(
    corpus: StudyCorpus,
    uses: Uses,
    group_of_document: np.ndarray | None = None,
    kinds: Sequence[ContextKind] | None = None,
) -> Cells:
    """The sums of the uses' vectors by unit and group. Documents in group -1 are left out."""
    if group_of_document is None:
        group_of_document = np.zeros(len(corpus.documents), np.int64)
    uses = uses.only(group_of_document[uses.documents] >= 0)
    keys = group_of_document[uses.documents].astype(np.int64) << 32 | uses.units
    keys, cells, counts = np.unique(keys, return_inverse=True, return_counts=True)
    sums = sum_uses(corpus, uses, cells, len(keys), kinds)
    return Cells(keys & 0xFFFFFFFF, keys >> 32, counts, sums.astype(np.float64))


def sum_uses(
    corpus: StudyCorpus,
    uses: Uses,
    cells: np.ndarray,
    n_cells: int,
    kinds: Sequence[ContextKind] | None = None,
    factors: np.ndarray | None = None,
) -> np.ndarray:
    """Row i sums the uses whose cell is i, each times its one of `factors`.

    With `kinds`, their vectors stand side by side in place of the vector in the space of `wv`.
    """
    stream, positions = corpus.rows, uses.positions
    if not corpus.text.ordered:
        stream, places = corpus.once(shuffled_bags)
        positions = places[positions]
    elif len(uses.tails):
        stream = np.delete(stream, uses.tails)
        positions = positions - np.searchsorted(uses.tails, positions)
    order, parts = np.argsort(cells, kind="stable"), []
    for kind in kinds or [corpus.once(_a_la_carte)]:
        weights = kind.weights.copy()
        weights[uses.words] = 0
        sums = np.zeros((n_cells, kind.vectors.shape[1]), np.float32)
        for block in spans(len(order), _BLOCK_CELLS // (kind.before + kind.after)):
            each = windows(stream, positions[order[block]], kind.before, kind.after, weights)
            totals = each @ np.ones(len(weights), np.float32)
            scales = (1 if factors is None else factors[order[block]]) / totals.clip(1e-12)
            shares = each.data * np.repeat(scales.astype(np.float32), np.diff(each.indptr))
            present, starts = np.unique(cells[order[block]], return_index=True)
            bounds = np.append(each.indptr[starts], each.indptr[-1])
            runs = csr_array((shares, each.indices, bounds), (len(present), len(weights)))
            sums[present] += runs @ kind.vectors
        parts.append(sums)
    return np.hstack(parts)


def unit_rows(corpus: StudyCorpus) -> np.ndarray:
    """The vectors of `wv` at unit length. Use it as `corpus.once(unit_rows)`."""
    return normalised(corpus.wv.vectors)


def sample_common_words(corpus: StudyCorpus, n_words: int, n_uses: int) -> tuple[np.ndarray, Uses]:
    """The commonest words' rows, rising, and about `n_uses` uses of each, drawn at random."""
    counts = corpus.counts
    common = np.sort(np.argsort(-counts, kind="stable")[: min(n_words, np.count_nonzero(counts))])
    chances = np.zeros(len(counts) + 2, np.float32)  # END and DROPPED index the last two.
    chances[common] = n_uses / counts[common]
    draws = np.random.default_rng(corpus.settings.seed).random(len(corpus.rows), np.float32)
    positions = np.flatnonzero(draws < chances[corpus.rows])
    return np.unique(corpus.rows[positions]), uses_at(corpus, positions)


def _a_la_carte(corpus: StudyCorpus) -> ContextKind:
    """Each word's part in a context, with the linear map already applied."""
    unit, weights = corpus.once(unit_rows), content_weights(corpus.counts)
    reach = _REACH if corpus.text.ordered else _REACH_IN_BAGS
    words, uses = sample_common_words(corpus, _MAP_WORDS, _MAP_USES)
    cells = np.searchsorted(words, corpus.rows[uses.positions])
    counts = np.bincount(cells)[:, None]
    with serial_blas:
        mass = (weights * corpus.counts).astype(np.float32)
        plain = ContextKind(reach, reach, weights, unit - mass @ unit / mass.sum())
        means = sum_uses(corpus, uses, cells, len(words), [plain]) / counts
        # Ridge regression of each word's vector on its mean context, weighted by its uses.
        gram = (means * counts).T @ means
        gram += (_RIDGE * np.trace(gram) / len(gram) + 1e-9) * np.eye(len(gram))
        linear_map = np.linalg.solve(gram, (means * counts).T @ unit[words])
        return plain._replace(vectors=plain.vectors @ linear_map.astype(np.float32))


def shuffled_bags(corpus: StudyCorpus) -> tuple[np.ndarray, np.ndarray]:
    """Bags of words in random order, and the place to which each position went."""
    ends, positions = corpus.rows == END, np.arange(len(corpus.rows))
    random = np.random.default_rng(corpus.settings.seed)
    order = np.where(
        ends, positions, shuffled_within_sentences(np.where(ends, END, positions), random)
    )
    return corpus.rows[order], np.argsort(order)
