"""From factors to KeyedVectors."""

from gensim_pu.vectors.keyed import make_keyed_vectors
from gensim_pu.vectors.projection import Projection
from gensim_pu.vectors.subwords import SubwordKeyedVectors, blend_new_word, with_subwords

__all__ = [
    "Projection",
    "SubwordKeyedVectors",
    "blend_new_word",
    "make_keyed_vectors",
    "with_subwords",
]
