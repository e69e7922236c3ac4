"""Files that a release has written must load for good. Never write these fixtures again."""

import json
from pathlib import Path

import numpy as np
import pytest

from gensim_pu import PUModel

FILES = {
    f"{folder.name}/{name}": expected
    for folder in sorted(Path(__file__).parent.glob("format_*"))
    for name, expected in json.loads((folder / "expected.json").read_text("utf-8")).items()
}


def test_every_format_has_a_fixture():
    latest = PUModel().__getstate__()["format_version"]
    assert {name.split("/")[0] for name in FILES} == {f"format_{n + 1}" for n in range(latest)}


@pytest.mark.parametrize("name", FILES)
def test_a_saved_model_answers_as_it_did_and_can_grow(name):
    model, expected = PUModel.load(Path(__file__).parent / name), FILES[name]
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
