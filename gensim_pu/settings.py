"""Everything that decides a fit's result, checked once, and the presets."""

import math
from collections.abc import Callable, Container, Iterable, Mapping
from dataclasses import dataclass, field, replace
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
        "rho_exponent": 0.0,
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


def _setting(default: Any, check: Callable[..., Any], *allowed: Any) -> Any:
    """A field that `check(name, value, *allowed)` guards. A default of None is allowed too."""
    return field(default=default, metadata={"check": check, "allowed": allowed})


def _check_contexts(name: str, value: Any) -> tuple[str, ...]:
    names = [value]
    if isinstance(value, Iterable) and not isinstance(value, str):
        names = list(value)
    has_window = any(kind in names for kind in WINDOWS)
    if not has_window or any(kind not in list(CONTEXTS) for kind in names):
        others = [kind for kind in CONTEXTS if kind not in WINDOWS]
        raise ValueError(
            f"{name} must list 'window' or 'stems', and any of {others}; got {value!r}"
        )
    return tuple(kind for kind in CONTEXTS if kind in names)


@dataclass(frozen=True)
class Settings:
    """The arguments of `PUModel` that shape the vectors, each with its default and its range.

    A field here becomes an argument and an attribute of the model, and a key in its file. Those
    that default to None follow the corpus's size, in `for_corpus`, but for `max_final_vocab`.
    """

    vector_size: int = _setting(100, check_int, 1, MAX_VECTOR_SIZE)
    window: int = _setting(5, check_int, 1, MAX_WINDOW)
    min_count: int = _setting(5, check_int, 0)
    max_final_vocab: int | None = _setting(None, check_int, 2)
    contexts: tuple[str, ...] = _setting(("stems", "positions", "keywords"), _check_contexts)
    syntax_weight: float = _setting(1.0, check_number, 0.1, 10)
    soft_positions: float = _setting(0.4, check_number, 0, 1)
    window_weight: str = _setting("harmonic", check_choice, ("harmonic", "linear", "uniform"))
    sample: float | None = _setting(None, check_number, 0)
    subsampling: str = _setting("weight", check_choice, ("weight", "delete"))
    ns_exponent: float = _setting(0.75, check_number, -1, 2)
    shift: float | None = _setting(None, check_number, 0, 16)
    observed: str = _setting("positive", check_choice, ("positive", "cooccurring"))
    rho: float = _setting(0.0625, check_number, 0, 1)
    rho_exponent: float = _setting(0.3, check_number, 0, 0.5)
    regularization: float | None = _setting(None, check_number, 1e-12, 1e6)
    x_max: float | None = _setting(None, check_number, 1e-6)
    weight_exponent: float = _setting(0.5, check_number, 0, 2)
    epochs: int = _setting(4, check_int, 1)
    tol: float = _setting(1e-4, check_number, 0, 1)
    center: bool = _setting(True, check_flag)
    balance: bool = _setting(True, check_flag)
    subwords: bool = _setting(False, check_flag)
    seed: int = _setting(1, check_int, 0, 2**64 - 1)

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
    def has_grammar(self) -> bool:
        return not all(CONTEXTS[name].topical for name in self.contexts)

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
    setting = Settings.__dataclass_fields__[name]
    if value is None and setting.default is None:
        return None
    return setting.metadata["check"](name, value, *setting.metadata["allowed"])


def check_suits_bags(given: Mapping[str, Any]) -> None:
    """Refuses the settings, among those that a user gave, that bags of words would ignore."""
    advice = "word order, which bags of words lack; leave it out, or pass lists of tokens"
    if given.get("contexts", ("window",)) != ("window",):
        raise ValueError(f"contexts={given['contexts']} needs {advice}")
    if given.get("preset") == "syntax":
        raise ValueError(f"preset='syntax' needs {advice}")
    for name in ("syntax_weight", "soft_positions"):
        if name in given:
            raise ValueError(f"{name} needs {advice}")
    if "window_weight" in given:
        raise ValueError(f"window_weight (or shrink_windows) needs {advice}")


def check_suits_contexts(settings: Settings, given: Container[str]) -> None:
    """Refuses the settings, among those that a user gave, that these contexts would ignore."""
    uses_positions = "soft_positions" in given and settings.soft_positions
    if uses_positions and "positions" not in settings.contexts:
        raise ValueError(
            f"soft_positions needs 'positions' among the contexts, which are {settings.contexts}; "
            "add them, or leave it out"
        )
    if "syntax_weight" in given and settings.syntax_weight != 1 and not settings.has_grammar:
        raise ValueError(
            f"syntax_weight weighs the contexts that carry grammar, and {settings.contexts} has "
            "none; leave it out, or add 'positions' to contexts"
        )
