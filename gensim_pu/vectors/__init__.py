"""From factors to KeyedVectors."""

from gensim_pu.vectors.keyed import make_keyed_vectors
from gensim_pu.vectors.projection import Projection

__all__ = ["Projection", "make_keyed_vectors"]
