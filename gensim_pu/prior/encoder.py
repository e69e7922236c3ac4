"""A sentence encoder that is given each word alone. Nothing here imports PyTorch."""

import json
import logging
from typing import Any

import numpy as np
from tqdm.auto import tqdm

from gensim_pu._utils.linalg import normalised
from gensim_pu._utils.messages import first_few, warn
from gensim_pu._utils.threads import spans
from gensim_pu.prior.strength import Rule
from gensim_pu.prior.vectors import PriorVectors, require_shared, standardize

logger = logging.getLogger(__name__)

_BATCH_WORDS = 256
# Models' names for the prompt that compares like with like, the most fitting first.
_SIMILARITY_PROMPTS = ("sts", "similarity", "text-matching", "clustering")


def is_encoder(candidate: Any) -> bool:
    """Whether it is a SentenceTransformer, or acts as one."""
    return all(callable(getattr(candidate, name, None)) for name in ("encode", "similarity"))


class EncoderSource:
    """Encodes each word alone, and only once however often the vocabulary grows.

    `probe` is the unit vector of a fixed text, which tells one encoder from another.
    """

    def __init__(self, encoder: Any, rule: Rule) -> None:
        self._encoder, self._rule = encoder, rule
        self.prompt = _prompt(encoder)
        self._speller = _Speller(getattr(encoder, "tokenizer", None))
        self._encoded: dict[str, np.ndarray] = {}
        self._reported: set[str] = set()
        self.probe = normalised(self._encode(["a"])[0])
        self.size = len(self.probe)

    def look_up(self, words: list[str], limit: int | None, progress: bool) -> PriorVectors:
        pieces = self.count_pieces(words)
        vectors = self.encode(pieces, progress)
        standardize(vectors, vectors)
        return self.as_prior(pieces, vectors, has_uses=False)

    def shown(self, word: str) -> str:
        """The word as the encoder gets it."""
        if self._rule.splits_terms and word.strip("_"):
            return word.strip("_").replace("_", " ")
        return word

    def count_pieces(self, words: list[str]) -> dict[str, int]:
        """The words that the tokeniser can spell, each with its number of pieces."""
        n_pieces = {word: self._speller.count_pieces(self.shown(word)) for word in words}
        pieces = {word: n for word, n in n_pieces.items() if n}
        require_shared(len(pieces), words, ", and the encoder's tokeniser cannot spell most words")
        self._report_unspellable([word for word in words if word not in pieces])
        return pieces

    def encode(self, pieces: dict[str, int], progress: bool) -> np.ndarray:
        # A batch is padded to its longest word.
        new = sorted((word for word in pieces if word not in self._encoded), key=pieces.__getitem__)
        logger.info("encoding %i words with the prior", len(new))
        with tqdm(total=len(new), desc="encoding", unit="word", disable=not progress) as bar:
            for span in spans(len(new), _BATCH_WORDS):
                self._encoded.update(zip(new[span], self._encode(new[span]), strict=True))
                bar.update(len(new[span]))
        return np.array([self._encoded[word] for word in pieces]).reshape(-1, self.size)

    def as_prior(self, pieces: dict[str, int], vectors: np.ndarray, has_uses: bool) -> PriorVectors:
        odds = self._rule.reading_odds if has_uses else self._rule.encoder_odds
        # The tokeniser keeps a word whole if it was common in the encoder's training text.
        familiarity = odds / np.array(list(pieces.values()), np.float32)
        return PriorVectors(
            list(pieces),
            vectors,
            familiarity,
            ranked=False,
            complete=False,
            full_agreement=self._rule.encoder_agreement,
        )

    def _report_unspellable(self, words: list[str]) -> None:
        new = [word for word in words if word not in self._reported]
        if new:
            self._reported.update(new)
            warn(
                f"the encoder's tokeniser cannot spell {len(new):,} word(s), so the prior adds "
                f"nothing to them: {first_few(new)}"
            )

    def _encode(self, words: list[str]) -> np.ndarray:
        prompt = {"prompt": self.prompt} if self.prompt else {}
        encoded = self._encoder.encode(
            list(map(self.shown, words)), batch_size=_BATCH_WORDS, show_progress_bar=False, **prompt
        )
        vectors = np.asarray(encoded, np.float32)
        if not np.isfinite(vectors).all():
            word = words[np.isfinite(vectors).all(axis=1).argmin()]
            raise ValueError(f"the encoder gives NaN or infinity for {word!r}; load it in float32")
        return vectors


def _prompt(encoder: Any) -> str:
    """The model's default prompt, or else the most fitting one that it lists."""
    listed = getattr(encoder, "prompts", None) or {}
    if getattr(encoder, "default_prompt_name", None) is not None:
        return listed.get(encoder.default_prompt_name) or ""
    prompts = {name.lower(): text for name, text in listed.items()}
    for name in _SIMILARITY_PROMPTS:
        if prompts.get(name):
            return prompts[name]
    # A tag, such as e5's "query: ", belongs on any text. A longer instruction is for search alone.
    query = prompts.get("query") or ""
    return query if len(query.split()) == 1 else ""


class _Speller:
    """Cuts bare words into pieces, with a tokeniser of `transformers` or of `tokenizers`."""

    def __init__(self, tokenizer: Any) -> None:
        self._tokenizer = tokenizer
        self._unknown = {getattr(tokenizer, name, None) for name in ("unk_token", "unk_token_id")}
        self._skips_unknown = False
        if hasattr(tokenizer, "sp_model"):
            self._unknown.add(tokenizer.sp_model.unk_id())
        bare = getattr(tokenizer, "backend_tokenizer", tokenizer)
        if hasattr(bare, "to_str"):
            # Unigram has no `unk_token`, and shows its `unk_id` only when it is serialised.
            model = json.loads(bare.to_str())["model"]
            token = model.get("unk_token")
            self._unknown.add(bare.token_to_id(token) if token else model.get("unk_id"))
            self._skips_unknown = model["type"] == "BPE" and not token

    def count_pieces(self, word: str) -> int:
        """0 if the tokeniser cannot spell the word: such words would share their vectors."""
        if self._tokenizer is None:
            return 1
        if self._skips_unknown and not all(map(self._pieces, filter(str.isalnum, word))):
            return 0
        pieces = self._pieces(word)
        return len(pieces) if self._unknown.isdisjoint(pieces) else 0

    def _pieces(self, text: str) -> list[Any]:
        """Ids where there are any, as SentencePiece shows an unknown character as itself."""
        tokenizer = self._tokenizer
        try:
            if not hasattr(tokenizer, "tokenize"):  # Static embeddings hold a bare `Tokenizer`.
                return tokenizer.encode(text, add_special_tokens=False).ids
            pieces = tokenizer.tokenize(text)
        except Exception as error:
            # With no unknown piece to give, `tokenizers` raises a plain Exception.
            if type(error) is Exception and "unk" in str(error).lower():
                return []
            raise
        return getattr(tokenizer, "convert_tokens_to_ids", list)(pieces)
