import numpy as np
import pytest
from gensim.models import Word2Vec
from gensim.test.utils import common_texts

from gensim_pu import PUModel
from gensim_pu.vectors import vectors_of


@pytest.mark.parametrize(
    "edit",
    [lambda wv: wv.unit_normalize_all(), lambda wv: wv.add_vectors(["pad"], np.zeros((1, 4)))],
)
def test_random_vectors_are_refused_after_a_harmless_edit(edit):
    model = PUModel(vector_size=4, min_count=1)
    model.build_vocab(common_texts)
    edit(model.wv)
    with pytest.raises(ValueError, match="train the model first"):
        vectors_of(model)


def test_a_word2vec_saved_without_its_output_weights_is_trained(tmp_path):
    Word2Vec(common_texts, min_count=1).save(str(tmp_path / "m"), ignore=["syn1neg"])
    model = Word2Vec.load(str(tmp_path / "m"))
    assert vectors_of(model) is model.wv
