"""PU factorisation of a rectangular matrix. Arrays only: nothing here knows of words."""

from gensim_pu.solver.cells import Cells
from gensim_pu.solver.epochs import Factors, Problem, run_epochs
from gensim_pu.solver.half_step import FixedSide, improve_rows

__all__ = ["Cells", "Factors", "FixedSide", "Problem", "improve_rows", "run_epochs"]
