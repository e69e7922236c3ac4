"""An encoder that reads each word in the corpus's own sentences, as well as alone."""

import logging
from dataclasses import replace

import numpy as np
from tqdm.auto import tqdm

from gensim_pu._utils.linalg import normalised
from gensim_pu._utils.threads import balanced_spans, serial_blas, spans
from gensim_pu.corpus.encoded import END, EncodedText
from gensim_pu.prior.algebra import half_whitening
from gensim_pu.prior.encoder import EncoderSource
from gensim_pu.prior.hidden_states import HiddenStates
from gensim_pu.prior.passages import choose_passages
from gensim_pu.prior.vectors import BLOCK_ROWS, SAMPLE_ROWS, PriorVectors

logger = logging.getLogger(__name__)

# The passages have at most this many times the pieces of the words alone, which bounds the time.
_BUDGET = 7
_BATCH_PIECES = 2048
_WEIGHT_OF_USES = 2.0
# Another precision or device leaves an encoder's vectors at least this close.
_SAME_ENCODER_COSINE = 0.995


class ReadingSource:
    """A word is the sum of two centred unit vectors: that of the word alone, and that of its uses.

    The two means and the whitening are kept as the vectors' `scaling`. Later words then land in
    the same space, although the text of the earlier ones may be gone.
    """

    def __init__(self, alone: EncoderSource, states: HiddenStates) -> None:
        self._alone, self._states = alone, states
        # They differ if the encoder ends in a projection. The shorter is then padded with zeros.
        self.size = max(alone.size, states.size)

    def read(
        self,
        words: list[str],
        text: EncodedText | None,
        earlier: PriorVectors | None,
        progress: bool,
    ) -> PriorVectors:
        """Words that this encoder gave to `earlier` stay as they are, and the rest are read."""
        pieces = self._alone.count_pieces(words)
        words, costs = list(pieces), np.array(list(pieces.values()))
        vectors = np.empty((len(words), self.size), np.float32)
        new, scaling = np.arange(len(words)), None
        if earlier is not None and self._made(earlier):
            rows = np.array([earlier.index.get(word, -1) for word in words])
            vectors[rows >= 0] = earlier.vectors[rows[rows >= 0]]
            new, scaling = np.flatnonzero(rows < 0), earlier.scaling
        alone = np.zeros((len(new), self.size), np.float32)
        new_pieces = {words[at]: costs[at] for at in new}
        alone[:, : self._alone.size] = self._alone.encode(new_pieces, progress)
        uses = np.zeros_like(alone)
        if text is not None and text.ordered:
            self._add_uses(uses[:, : self._states.size], text, words, new, costs, progress)
        elif len(new) and earlier is not None and earlier.scaling is not None:
            logger.warning("the model holds no running text, so the encoder sees each word alone")
        with serial_blas:
            scaling = scaling or self._scaling(alone[:SAMPLE_ROWS], uses[:SAMPLE_ROWS])
            for span in spans(len(new), BLOCK_ROWS):
                summed = _centred_sum(alone[span], uses[span], scaling["means"])
                vectors[new[span]] = normalised(summed @ scaling["whitening"])
        if not scaling["means"][1].any():
            # No use was read, so this scaling would not fit the uses of later words.
            return self._alone.as_prior(pieces, vectors, has_uses=False)
        return replace(self._alone.as_prior(pieces, vectors, has_uses=True), scaling=scaling)

    def _made(self, vectors: PriorVectors) -> bool:
        probe = self._alone.probe
        if vectors.scaling is None or len(vectors.scaling["probe"]) != len(probe):
            return False
        return bool(vectors.scaling["probe"] @ probe > _SAME_ENCODER_COSINE)

    def _add_uses(
        self,
        sums: np.ndarray,
        text: EncodedText,
        words: list[str],
        wanted: np.ndarray,
        costs: np.ndarray,
        progress: bool,
    ) -> None:
        """Adds each state of the word `wanted[i]` to `sums[i]`, whoever the passage was for."""
        overhead = self._states.overhead
        budget = _BUDGET * int((costs + overhead).sum())
        passages = choose_passages(text, words, wanted, costs, overhead, budget)
        # A batch is padded to its longest passage.
        lengths = overhead + np.append(costs, 0)[passages].sum(axis=1)
        order = np.argsort(lengths, kind="stable")
        row_of = {word: row for row, word in enumerate(wanted.tolist())}
        logger.info("reading %i words in %i passages with the prior", len(wanted), len(passages))
        with tqdm(total=len(order), desc="in use", unit="passage", disable=not progress) as bar:
            for span in balanced_spans(lengths[order], _BATCH_PIECES) if len(order) else ():
                batch = [passage[passage != END].tolist() for passage in passages[order[span]]]
                shown = [[self._alone.shown(words[at]) for at in passage] for passage in batch]
                for passage, states in zip(batch, self._states.of(shown), strict=True):
                    for word, state in zip(passage, states, strict=False):
                        if word in row_of:
                            sums[row_of[word]] += state
                bar.update(len(batch))

    def _scaling(self, alone: np.ndarray, uses: np.ndarray) -> dict[str, np.ndarray]:
        n_read = max(1, np.count_nonzero(uses.any(axis=1)))
        means = np.array([normalised(alone).mean(axis=0), normalised(uses).sum(axis=0) / n_read])
        whitening = half_whitening(_centred_sum(alone, uses, means))
        return {"probe": self._alone.probe, "means": means, "whitening": whitening}


def _centred_sum(alone: np.ndarray, uses: np.ndarray, means: np.ndarray) -> np.ndarray:
    """A word that was not met in the text has only its first part."""
    was_read = uses.any(axis=1, keepdims=True)
    summed = normalised(alone) - means[0]
    summed += np.float32(_WEIGHT_OF_USES) * was_read * (normalised(uses) - means[1])
    return summed
