"""Files that a release has written must load for good. Never write these fixtures again."""

import json
from pathlib import Path

import numpy as np
import pytest

from gensim_pu import PUModel

FOLDER = Path(__file__).parent / "format_1"
EXPECTED = json.loads((FOLDER / "expected.json").read_text("utf-8"))


@pytest.mark.parametrize("name", EXPECTED)
def test_a_model_of_format_1_answers_as_it_did_and_can_grow(name):
    model, expected = PUModel.load(FOLDER / name), EXPECTED[name]
    assert model.wv.index_to_key == expected["words"]
    assert model.loss_history == expected["losses"]
    assert model.tokenize("A1 New York") == expected["tokens"]
    for word, vector in expected["vectors"].items():
        assert np.allclose(model.wv[word], vector, atol=1e-5)
    inferred = model.infer_vector("novel", [["c1", "c2", "novel", "c3", "c4"]])
    assert model.wv.most_similar([inferred])[0][0][0] == "c"
    changes = model.update([["b1", "rare", "b2", "b3"]] * 4)
    assert changes.new_words == ["rare"] and changes.stability > 0.9
    assert changes.recounted == expected["holds_text"]
