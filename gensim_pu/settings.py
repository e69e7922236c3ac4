"""Everything that decides a fit's result, checked once, and the presets."""

import math
import numbers
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

MAX_VECTOR_SIZE = 4096
MAX_WINDOW = 1000
MOST_REGULARIZATION = 2**-8
CONTEXTS = ("window", "neighbours", "passage")

PRESETS: dict[str, dict[str, Any]] = {
    "paper": {
        "vector_size": 300,
        "window": 15,
        "contexts": ("window",),
        "window_weight": "linear",
        "sample": 1e-5,
        "subsampling": "delete",
        "ns_exponent": 0.75,
        "shift": 0.0,
        "regularization": 2**-11,
        "x_max": 10.0,
        "weight_exponent": 0.75,
        "epochs": 15,
        "center": False,
        "balance": False,
    }
}

_CHOICES = {
    "window_weight": ("harmonic", "linear", "uniform"),
    "subsampling": ("weight", "delete"),
    "observed": ("positive", "cooccurring"),
}
_WHOLE_RANGES = {
    "vector_size": (1, MAX_VECTOR_SIZE),
    "window": (1, MAX_WINDOW),
    "min_count": (0, math.inf),
    "max_final_vocab": (2, math.inf),
    "epochs": (1, math.inf),
    "seed": (0, 2**64 - 1),
}
_REAL_RANGES = {
    "sample": (0, math.inf),
    "ns_exponent": (-1, 2),
    "shift": (0, 16),
    "rho": (0, 1),
    "regularization": (1e-12, 1e6),
    "x_max": (1e-6, math.inf),
    "weight_exponent": (0, 2),
    "tol": (0, 1),
}
_OPTIONAL = ("max_final_vocab", "sample", "shift", "regularization", "x_max")


@dataclass(frozen=True)
class Settings:
    """The arguments of `PUModel` that shape the vectors. See docs/api.md for their meaning."""

    vector_size: int = 100
    window: int = 5
    min_count: int = 5
    max_final_vocab: int | None = None
    contexts: tuple[str, ...] = CONTEXTS
    window_weight: str = "harmonic"
    sample: float | None = None
    subsampling: str = "weight"
    ns_exponent: float = 0.75
    shift: float | None = None
    observed: str = "positive"
    rho: float = 0.0625
    regularization: float | None = None
    x_max: float | None = None
    weight_exponent: float = 0.5
    epochs: int = 6
    tol: float = 1e-4
    center: bool = True
    balance: bool = True
    subwords: bool = False
    seed: int = 1

    def __post_init__(self) -> None:
        # Values become built-in types, so that a saved model holds no NumPy scalars.
        for name, value in list(vars(self).items()):
            object.__setattr__(self, name, checked(name, value))

    @classmethod
    def resolve(cls, preset: str | None = None, **explicit: Any) -> "Settings":
        """The preset's values, overridden by every argument that is not None."""
        if preset is not None and preset not in list(PRESETS):
            raise ValueError(f"preset must be None or one of {list(PRESETS)}; got {preset!r}")
        given = {name: value for name, value in explicit.items() if value is not None}
        return cls(**{**PRESETS.get(preset or "", {}), **given})

    def for_corpus(self, n_tokens: int) -> "Settings":
        """These settings, with those that follow the corpus's size filled in."""
        n_tokens = max(n_tokens, 40)
        large = ramp(n_tokens, 2e6, 2e7)
        rules = {
            # The less text there is, the less of it is weighed down or cut off,
            "sample": max(20 / n_tokens, min(5e-5, 0.06 / math.sqrt(n_tokens)), 1e-5),
            "shift": ramp(n_tokens, 1e5, 2e6) / 2,
            # and the more there is, the further its counts are trusted.
            "regularization": MOST_REGULARIZATION / 2**large,
            "x_max": 20 / 4**large,
        }
        unset: dict[str, Any] = {
            name: float(f"{value:.2g}") for name, value in rules.items() if vars(self)[name] is None
        }
        return replace(self, **unset)

    @property
    def penalties(self) -> tuple[float, float]:
        """`rho` and `regularization`, which the solver takes together."""
        assert self.regularization is not None, "for_corpus comes first"
        return self.rho, self.regularization


def ramp(n_tokens: float, start: float, end: float) -> float:
    """0 up to `start` tokens and 1 from `end`, linear in the logarithm between them."""
    return min(1.0, math.log(max(n_tokens, start) / start) / math.log(end / start))


def checked(name: str, value: Any) -> Any:
    """`value` as the setting `name` stores it, or an error that says what the setting takes."""
    if value is None and name in _OPTIONAL:
        return None
    if name in _WHOLE_RANGES:
        return int(_in_range(name, value, numbers.Integral, "whole number", *_WHOLE_RANGES[name]))
    if name in _REAL_RANGES:
        return float(_in_range(name, value, numbers.Real, "finite number", *_REAL_RANGES[name]))
    if name in _CHOICES:
        if value not in _CHOICES[name]:
            raise ValueError(f"{name} must be one of {list(_CHOICES[name])}; got {value!r}")
        return str(value)
    if name == "contexts":
        return _checked_contexts(value)
    if value not in (True, False):
        raise TypeError(f"{name} must be True or False; got {value!r}")
    return bool(value)


def _in_range(name: str, value: Any, kind: type, noun: str, low: float, high: float) -> Any:
    bounds = f"of {low:g} or more" if high == math.inf else f"from {low:g} to {high:g}"
    message = f"{name} must be a {noun} {bounds}; got {value!r}"
    if isinstance(value, bool) or not isinstance(value, kind):
        raise TypeError(message)
    number: Any = value
    if not low <= number <= high or number == math.inf:
        raise ValueError(message)
    return number


def _checked_contexts(value: Any) -> tuple[str, ...]:
    names = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if "window" not in names or any(name not in CONTEXTS for name in names):
        raise ValueError(
            f"contexts must list 'window' and any of {list(CONTEXTS[1:])}; got {value!r}"
        )
    return tuple(name for name in CONTEXTS if name in names)
