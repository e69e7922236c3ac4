"""Files that a release has written must load for good. Never write these fixtures again."""

import json
from pathlib import Path

import numpy as np
import pytest

from gensim_pu import PUModel
from gensim_pu.model import view_of

FILES = {
    f"{folder.name}/{name}": expected
    for folder in sorted(Path(__file__).parent.glob("format_*"))
    for name, expected in json.loads((folder / "expected.json").read_text("utf-8")).items()
}


def test_every_released_format_has_a_fixture():
    assert {name.split("/")[0] for name in FILES} == {"format_1", "format_5"}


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


@pytest.mark.parametrize("name", [name for name in FILES if name < "format_4"])
def test_a_model_from_before_stems_keeps_its_contexts(name):
    model = PUModel.load(Path(__file__).parent / name)
    contexts, epochs = model.contexts, model.epochs
    model.update([["b1", "rare", "b2", "b3"]] * 4)
    assert (model.contexts, model.epochs, model.syntax_weight) == (contexts, epochs, 1)
    assert "window" in contexts and not view_of(model).fit.stems
