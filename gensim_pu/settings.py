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
# Every fit has one of these contexts, whose columns are the model's context vectors.
WINDOWS = ("window", "stems")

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
    },
    "syntax": {
        "contexts": ("stems", "positions", "frames"),
        "vector_size": 150,
        "syntax_weight": 0.9,
        "rho": 0.04,
        "epochs": 10,
        "regularization": 2**-9,
    },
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
    "syntax_weight": (0.1, 10),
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
    contexts: tuple[str, ...] = ("passage", "stems", "positions")
    syntax_weight: float = 1.0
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
    epochs: int = 4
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
    def has_stems(self) -> bool:
        """This also chooses the solver's order and the projection, so other fits keep theirs."""
        return "stems" in self.contexts

    @property
    def has_grammar(self) -> bool:
        return not all(CONTEXTS[name].topical for name in self.contexts)

    @property
    def spelling_rule(self) -> int:
        """Its number in `vectors.spelling.RULES`."""
        return 3 if "frames" in self.contexts else 2 if self.has_stems else 1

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
    if given.get("preset") == "syntax":
        raise ValueError(f"preset='syntax' needs {advice}")
    if "syntax_weight" in given:
        raise ValueError(f"syntax_weight needs {advice}")
    if "window_weight" in given:
        raise ValueError(f"window_weight (or shrink_windows) needs {advice}")


def check_syntax_weight(settings: Settings) -> None:
    """For a `syntax_weight` that the user gave."""
    if settings.syntax_weight != 1 and not settings.has_grammar:
        raise ValueError(
            f"syntax_weight weighs the contexts that carry grammar, and {settings.contexts} has "
            "none; leave it out, or add 'positions' to contexts"
        )


def _checked_contexts(value: Any) -> tuple[str, ...]:
    names = list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
    if not any(name in names for name in WINDOWS) or any(n not in list(CONTEXTS) for n in names):
        others = [name for name in CONTEXTS if name not in WINDOWS]
        raise ValueError(
            f"contexts must list 'window' or 'stems', and any of {others}; got {value!r}"
        )
    return tuple(name for name in CONTEXTS if name in names)
