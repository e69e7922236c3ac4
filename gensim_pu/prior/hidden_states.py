"""The states that a transformer gives to the words of a passage. Only this module uses PyTorch."""

import logging
from typing import Any

import numpy as np

logger = logging.getLogger(__name__)

# As shares of the depth. Middle layers know what can stand in for a word, and the last its topic.
_DEPTHS = (1 / 2, 2 / 3, 1)


class HiddenStates:
    """Runs the transformer inside a SentenceTransformer on its own device, and changes nothing."""

    def __init__(self, encoder: Any, prompt: str) -> None:
        self._model, self._tokenizer = encoder.transformers_model, encoder.tokenizer
        self._prompt = prompt
        # The pieces that go with any text: the prompt's, and the marks of the start and the end.
        self.overhead = len(self._tokenizer(prompt)["input_ids"])
        self.size = self.of([["a"]]).shape[2]

    @classmethod
    def found_in(cls, encoder: Any, prompt: str) -> "HiddenStates | None":
        """None for an encoder that shows no states, such as a static or an ONNX model."""
        if getattr(encoder, "transformers_model", None) is None:
            return None
        try:
            return cls(encoder, prompt)
        except Exception as error:  # Each backend, architecture and tokeniser fails in its own way.
            logger.warning("the encoder shows no hidden states (%r), so it sees words alone", error)
            return None

    def of(self, passages: list[list[str]]) -> np.ndarray:
        """(passages, most words, size): the sum of a word's unit states, or 0 if it was cut off.

        A word's state in a layer is the mean over its own pieces (Bommasani et al. 2020).
        """
        import torch

        texts = [self._prompt + " ".join(words) for words in passages]
        inputs = self._tokenizer(
            texts, padding=True, truncation=True, return_offsets_mapping=True, return_tensors="pt"
        )
        piece_ends = inputs.pop("offset_mapping")[:, :, 1].numpy()
        # (passages, words, pieces). A piece belongs to the word that it ends in. Marks end at 0.
        owns = np.zeros((len(passages), max(map(len, passages)), piece_ends.shape[1]), np.float32)
        for at, words in enumerate(passages):
            lengths = np.array([len(word) for word in words])[:, None]
            ends = len(self._prompt) + np.cumsum(lengths + 1, axis=0) - 1
            owns[at, : len(words)] = (ends - lengths < piece_ends[at]) & (piece_ends[at] <= ends)
        device = self._model.device
        with torch.inference_mode():
            layers = self._model(**inputs.to(device), output_hidden_states=True).hidden_states
            pooling = torch.from_numpy(owns).to(device)
            depth = len(layers) - 1  # The first entry is the input's embedding.
            chosen = torch.stack([layers[round(share * depth)].float() for share in _DEPTHS])
            found = torch.nn.functional.normalize(pooling @ chosen, dim=3).sum(dim=0).cpu().numpy()
        if not np.isfinite(found).all():
            raise ValueError("the encoder gives NaN or infinity for a passage; load it in float32")
        return found
