"""A sentence encoder as a prior. Nothing here imports PyTorch."""

import logging
from typing import Any

import numpy as np
from tqdm.auto import tqdm

from gensim_pu._utils.threads import spans
from gensim_pu.prior.vectors import PriorVectors, require_shared, standardize

logger = logging.getLogger(__name__)

_BATCH_WORDS = 256


def is_encoder(candidate: Any) -> bool:
    """Whether it is a SentenceTransformer, or acts as one."""
    return all(callable(getattr(candidate, name, None)) for name in ("encode", "similarity"))


class EncoderSource:
    """Encodes each word alone, and only once however often the vocabulary grows."""

    def __init__(self, encoder: Any) -> None:
        self._encoder = encoder
        self._encoded: dict[str, np.ndarray] = {}
        self.size = self._encode(["a"]).shape[1]

    def look_up(self, words: list[str], limit: int | None, progress: bool) -> PriorVectors:
        pieces = {word: n for word in words if (n := self._count_pieces(word))}
        require_shared(len(pieces), words, ", and the encoder's tokeniser cannot spell most words")
        # A batch is padded to its longest word.
        new = sorted((word for word in pieces if word not in self._encoded), key=pieces.__getitem__)
        logger.info("encoding %i words with the prior", len(new))
        with tqdm(total=len(new), desc="encoding", unit="word", disable=not progress) as bar:
            for span in spans(len(new), _BATCH_WORDS):
                self._encoded.update(zip(new[span], self._encode(new[span]), strict=True))
                bar.update(len(new[span]))
        vectors = np.array([self._encoded[word] for word in pieces])
        standardize(vectors, vectors)
        # The tokeniser keeps a word whole if it was common in the encoder's training text.
        familiarity = 1 / np.array(list(pieces.values()), np.float32)
        return PriorVectors(list(pieces), vectors, familiarity, ranked=False, complete=False)

    def _encode(self, words: list[str]) -> np.ndarray:
        encoded = self._encoder.encode(words, batch_size=_BATCH_WORDS, show_progress_bar=False)
        vectors = np.asarray(encoded, np.float32)
        if not np.isfinite(vectors).all():
            word = words[np.isfinite(vectors).all(axis=1).argmin()]
            raise ValueError(f"the encoder gives NaN or infinity for {word!r}; load it in float32")
        return vectors

    def _count_pieces(self, word: str) -> int:
        """0 if the tokeniser cannot spell the word: all such words would share one vector."""
        tokenizer = getattr(self._encoder, "tokenizer", None)
        if tokenizer is None:
            return 1
        if hasattr(tokenizer, "tokenize"):
            pieces, unknown = tokenizer.tokenize(word), getattr(tokenizer, "unk_token", None)
            if hasattr(tokenizer, "convert_tokens_to_ids"):
                # SentencePiece shows an unknown character as itself; only its id gives it away.
                pieces, unknown = tokenizer.convert_tokens_to_ids(pieces), tokenizer.unk_token_id
        else:  # Static embeddings hold a bare `tokenizers.Tokenizer`.
            pieces = tokenizer.encode(word, add_special_tokens=False).tokens
            unknown = getattr(tokenizer.model, "unk_token", None)
        return 0 if unknown in pieces else len(pieces)
