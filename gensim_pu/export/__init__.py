"""Word vectors in the formats that other programs read."""

from gensim_pu.export.formats import export_vectors

__all__ = ["export_vectors"]
