"""From token ids to co-occurrence counts, and from those to the solver's cells."""

from gensim_pu.counts.context import CountSettings
from gensim_pu.counts.contexts import CONTEXTS, context_of, saved_kinds
from gensim_pu.counts.counting import Counts, Plan, count, window_counts
from gensim_pu.counts.ppmi import ppmi_cells
from gensim_pu.counts.subsampling import keep_probabilities
