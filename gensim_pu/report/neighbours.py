"""Every word's nearest neighbours, as arrays."""

from dataclasses import dataclass

import numpy as np
from gensim.models import KeyedVectors
from tqdm.auto import tqdm

from gensim_pu._utils.linalg import nearest, normalised
from gensim_pu._utils.threads import spans
from gensim_pu.analysis import Resampling

TOPN = 10
_WORDS_AT_ONCE = 4096


@dataclass(frozen=True, eq=False)
class Neighbours:
    """`rows[i]` are word i's neighbours, closest first, and -1 where it has too few.

    Each array of `measures` has that shape: the similarity and, if there were refits, its
    interval's low and high ends and the neighbour's support.
    """

    rows: np.ndarray
    measures: dict[str, np.ndarray]
    n_resamples: int = 0

    @property
    def least_votes(self) -> int:
        """How many refits must list a neighbour for it to hold: four in five.

        A single document can win half of them. Under 0.8, few recur in a separate sample of text.
        """
        return -(-4 * self.n_resamples // 5)

    @classmethod
    def untested(cls, wv: KeyedVectors, workers: int | None) -> "Neighbours":
        unit = normalised(wv.vectors)
        rows = nearest(unit, np.arange(len(unit)), TOPN, workers)
        cosines = np.column_stack([(unit * unit[column]).sum(axis=1) for column in rows.T])
        return cls(rows, {"similarity": cosines})

    @classmethod
    def tested(cls, resampling: Resampling, progress: bool) -> "Neighbours":
        words, index = resampling.wv.index_to_key, resampling.wv.key_to_index
        names = "similarity", "low", "high", "support"
        rows = np.full((len(words), TOPN), -1)
        values = np.zeros((*rows.shape, len(names)), np.float32)
        filled = [0] * len(words)
        batches = list(spans(len(words), _WORDS_AT_ONCE))
        for batch in tqdm(batches, "neighbours", leave=False, disable=not progress):
            for found in resampling.neighbours(words[batch], TOPN):
                row = index[found.word]
                rows[row, filled[row]] = index[found.neighbour]
                values[row, filled[row]] = found.similarity, found.low, found.high, found.support
                filled[row] += 1
        measures = {name: values[..., at] for at, name in enumerate(names)}
        return cls(rows, measures, resampling.n_resamples)
