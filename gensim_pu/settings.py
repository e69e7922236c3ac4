"""Everything that decides a fit's result, checked once, and the presets."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from gensim_pu._utils.validation import (
    check_choice,
    check_flag,
    check_int,
    check_number,
    without_none,
)
from gensim_pu.corpus import EncodedText, Vocabulary, select_vocabulary
from gensim_pu.counts import CONTEXTS, CountSettings

MAX_VECTOR_SIZE = 4096
MAX_WINDOW = 1000
MOST_REGULARIZATION = 2**-8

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
    """The arguments of `PUModel` that shape the vectors.

    The fields' names are public arguments, and the keys in saved models, so they never change.
    """

    vector_size: int = 100
    window: int = 5
    min_count: int = 5
    max_final_vocab: int | None = None
    contexts: tuple[str, ...] = tuple(name for name in CONTEXTS if CONTEXTS[name].default)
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
        check_choice("preset", preset, (None, *PRESETS))
        return cls(**{**PRESETS.get(preset or "", {}), **without_none(**explicit)})

    def for_corpus(self, n_tokens: int) -> "Settings":
        """These settings, with those that follow the corpus's size filled in."""
        n_tokens = max(n_tokens, 40)
        large = ramp(n_tokens, 2e6, 2e7)
        rules = {
            # A small corpus gets less subsampling and no shift, so that little is thrown away.
            "sample": max(20 / n_tokens, min(5e-5, 0.06 / math.sqrt(n_tokens)), 1e-5),
            "shift": ramp(n_tokens, 1e5, 2e6) / 2,
            # A large one gets a lower penalty, and its cells reach full weight sooner.
            "regularization": MOST_REGULARIZATION / 2**large,
            "x_max": 20 / 4**large,
        }
        unset: dict[str, Any] = {
            name: float(f"{value:.2g}") for name, value in rules.items() if vars(self)[name] is None
        }
        return replace(self, **unset)

    def counting(self, n_tokens: int) -> CountSettings:
        settings = self.for_corpus(n_tokens)
        return CountSettings._make(getattr(settings, name) for name in CountSettings._fields)

    def vocabulary_of(self, text: EncodedText) -> Vocabulary:
        return select_vocabulary(text, self.min_count, self.max_final_vocab)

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
        return check_int(name, value, *_WHOLE_RANGES[name])
    if name in _REAL_RANGES:
        return check_number(name, value, *_REAL_RANGES[name])
    if name in _CHOICES:
        return check_choice(name, value, _CHOICES[name])
    return _checked_contexts(value) if name == "contexts" else check_flag(name, value)


def check_suits_bags(given: Mapping[str, Any]) -> None:
    """Refuses the settings, among those that a user gave, that bags of words would ignore."""
    advice = "word order, which bags of words lack; leave it out, or pass lists of tokens"
    if given.get("contexts", ("window",)) != ("window",):
        raise ValueError(f"contexts={given['contexts']} needs {advice}")
    if "window_weight" in given:
        raise ValueError(f"window_weight (or shrink_windows) needs {advice}")


def _checked_contexts(value: Any) -> tuple[str, ...]:
    names = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if "window" not in names or any(name not in list(CONTEXTS) for name in names):
        raise ValueError(
            f"contexts must list 'window' and any of {list(CONTEXTS)[1:]}; got {value!r}"
        )
    return tuple(name for name in CONTEXTS if name in names)
