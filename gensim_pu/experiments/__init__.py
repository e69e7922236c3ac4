"""The experiments of Jiang et al. (2018), on any corpus and test sets."""

from gensim_pu.experiments.run import Experiments, run_experiments

__all__ = ["Experiments", "run_experiments"]
