"""The classic ways to get word vectors. Each takes `PUModel`'s corpora and gives `.wv`."""

from gensim_pu.baselines.gensim_models import CBOWModel, FastTextModel, SkipGramModel
from gensim_pu.baselines.glove import GloVeModel
from gensim_pu.baselines.lsa import LSAModel
from gensim_pu.baselines.ppmi import PPMIModel, SparseVectors
from gensim_pu.baselines.svd import SVDModel

__all__ = [
    "CBOWModel",
    "FastTextModel",
    "GloVeModel",
    "LSAModel",
    "PPMIModel",
    "SVDModel",
    "SkipGramModel",
    "SparseVectors",
]
