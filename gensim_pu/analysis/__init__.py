"""How far to trust vectors, and the evidence behind them. No analysis needs labelled data."""

from gensim_pu.analysis.checking import Check, check
from gensim_pu.analysis.comparison import compare_corpora
from gensim_pu.analysis.explanation import Explanation, explain
from gensim_pu.analysis.resampling import Expansion, Resampling, resample
from gensim_pu.analysis.tuning import Tuning, tune

__all__ = [
    "Check",
    "Expansion",
    "Explanation",
    "Resampling",
    "Tuning",
    "check",
    "compare_corpora",
    "explain",
    "resample",
    "tune",
]
