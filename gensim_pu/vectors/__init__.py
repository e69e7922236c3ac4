"""Word vectors: from factors, from files, and for whole texts."""

from gensim_pu.vectors.keyed import make_keyed_vectors, plain_vectors, vectors_of
from gensim_pu.vectors.projection import Projection
from gensim_pu.vectors.subwords import SubwordKeyedVectors, blend_new_word, with_subwords
