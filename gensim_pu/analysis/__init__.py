"""How far to trust vectors, and the evidence behind them. No analysis needs labelled data."""

from gensim_pu.analysis.checking import Check, CurvePoint, check
from gensim_pu.analysis.comparison import WordShift, compare_corpora
from gensim_pu.analysis.explanation import Explanation, SharedContext, explain
from gensim_pu.analysis.findings import Finding, HeldOutScore
from gensim_pu.analysis.reliability import Band
from gensim_pu.analysis.resampling import (
    Candidate,
    Expansion,
    Neighbour,
    Resampling,
    Similarity,
    resample,
)
from gensim_pu.analysis.tuning import Trial, Tuning, tune

__all__ = [
    "Band",
    "Candidate",
    "Check",
    "CurvePoint",
    "Expansion",
    "Explanation",
    "Finding",
    "HeldOutScore",
    "Neighbour",
    "Resampling",
    "SharedContext",
    "Similarity",
    "Trial",
    "Tuning",
    "WordShift",
    "check",
    "compare_corpora",
    "explain",
    "resample",
    "tune",
]
