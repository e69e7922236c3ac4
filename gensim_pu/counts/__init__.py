"""From token ids to co-occurrence counts, and from those to the solver's cells."""

from gensim_pu.counts.counting import Counts, Plan, count
from gensim_pu.counts.ppmi import ppmi_cells

__all__ = ["Counts", "Plan", "count", "ppmi_cells"]
