import numpy as np
import pytest
from gensim.models import KeyedVectors


@pytest.fixture(scope="session")
def keyed():
    def make(words, vectors):
        vectors = np.asarray(vectors, dtype=np.float32)
        wv = KeyedVectors(vectors.shape[1])
        wv.add_vectors(list(words), vectors)
        return wv

    return make


@pytest.fixture
def write(tmp_path):
    def save(text, name="set.txt"):
        (tmp_path / name).write_bytes(text.encode("utf-8"))
        return tmp_path / name

    return save
