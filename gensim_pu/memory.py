"""How much memory a fit takes, and how it keeps to a budget."""

import numbers
import re
from typing import Any

import numpy as np

from gensim_pu.settings import Settings

_UNITS = {"": 0, "k": 1, "m": 2, "g": 3, "t": 4}


def parse_bytes(value: Any) -> int | None:
    """A size in bytes, from a number or from text such as "2GB" (10^9) or "800 MiB" (2^20)."""
    if value is None:
        return None
    message = (
        f"max_memory must be a number of bytes, or text such as '2GB' or '800MiB'; got {value!r}"
    )
    if isinstance(value, str):
        match = re.fullmatch(r"\s*(\d+\.?\d*|\.\d+)\s*(?:([kmgt])(i?))?b?\s*", value.lower())
        if match is None:
            raise ValueError(message)
        value = float(match[1]) * (1024 if match[3] else 1000) ** _UNITS[match[2] or ""]
    elif isinstance(value, bool) or not isinstance(value, numbers.Real):
        raise TypeError(message)
    if not 1 <= value < float("inf"):
        raise ValueError(message)
    return int(value)


def estimate_memory(
    n_tokens: int, n_types: int, counts: np.ndarray, settings: Settings, max_memory: int | None
) -> dict[str, int]:
    parts = {
        "text": 4 * n_tokens + 120 * n_types,
        "factors": 40 * len(counts) * settings.vector_size,
    }
    return {**parts, "total": sum(parts.values())}
