"""How far to trust vectors, and the evidence behind them. No analysis needs labelled data."""

from gensim_pu.analysis.checks.findings import Finding
from gensim_pu.analysis.checks.frequency_bands import Band
from gensim_pu.analysis.checks.interface import check
from gensim_pu.analysis.checks.result import Check, CurvePoint
from gensim_pu.analysis.explanation import Explanation, SharedContext, explain
from gensim_pu.analysis.held_out_score import HeldOutScore
from gensim_pu.analysis.settings_search.interface import tune
from gensim_pu.analysis.settings_search.result import Trial, Tuning
from gensim_pu.analysis.stability.interface import Resampling, resample
from gensim_pu.analysis.stability.rows import Candidate, Expansion, Neighbour, Similarity
from gensim_pu.study.axes import Association, Axis, Positions, Projection
from gensim_pu.study.changes import WordChange
from gensim_pu.study.comparison import WordShift, compare_corpora
from gensim_pu.study.concordance import WordUse
from gensim_pu.study.contrast import AnchorDifference, Contrast
from gensim_pu.study.interface import Study
from gensim_pu.study.regression import GroupNeighbours, Regression, TermEffect
from gensim_pu.study.scoring import DocumentScore, GroupScore, Scores
from gensim_pu.study.search import SearchHit, SearchHits
from gensim_pu.study.trajectory import Trajectory, TrajectoryPoint

__all__ = [
    "AnchorDifference",
    "Association",
    "Axis",
    "Band",
    "Candidate",
    "Check",
    "Contrast",
    "CurvePoint",
    "DocumentScore",
    "Expansion",
    "Explanation",
    "Finding",
    "GroupNeighbours",
    "GroupScore",
    "HeldOutScore",
    "Neighbour",
    "Positions",
    "Projection",
    "Regression",
    "Resampling",
    "Scores",
    "SearchHit",
    "SearchHits",
    "SharedContext",
    "Similarity",
    "Study",
    "TermEffect",
    "Trajectory",
    "TrajectoryPoint",
    "Trial",
    "Tuning",
    "WordChange",
    "WordShift",
    "WordUse",
    "check",
    "compare_corpora",
    "explain",
    "resample",
    "tune",
]
