"""PU factorisation of a rectangular matrix. Arrays only: nothing here knows of words.

`spectral_start` gives the first factors, and `run_epochs` improves both sides in turn.
`improve_rows` solves one side against a fixed other, for new words and updates.
"""

from gensim_pu.solver.cells import Cells
from gensim_pu.solver.epochs import Factors, Order, Problem, run_epochs
from gensim_pu.solver.half_step import FixedSide, improve_rows
from gensim_pu.solver.spectral import corner_height, spectral_start
