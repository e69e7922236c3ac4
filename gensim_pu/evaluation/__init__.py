"""Scores, intervals and paired comparisons for any word vectors."""

from gensim_pu.evaluation.table import Table

__all__ = ["Table"]
