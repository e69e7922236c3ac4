"""The experiments of Jiang et al. (2018), on any corpus and test sets."""

from gensim_pu.experiments.run import Experiments, run_experiments
from gensim_pu.experiments.scores import ExperimentScore

__all__ = ["ExperimentScore", "Experiments", "run_experiments"]
