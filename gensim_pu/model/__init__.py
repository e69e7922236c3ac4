"""PUModel: parameters, Word2Vec's life cycle, updating and saving. The stages do the computing."""

from gensim_pu.model.pumodel import PUModel

__all__ = ["PUModel"]
