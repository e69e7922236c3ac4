import pickle
from dataclasses import replace

import pytest

from gensim_pu import PUModel
from gensim_pu.analysis import Study

POLES = ["a0", "a1"], ["b0", "b1"]
NEED_A_UNIT = {
    "regress": lambda study: study.regress("bank ~ side"),
    "trajectory": lambda study: study.trajectory("bank", "side"),
    "contrast": lambda study: study.contrast("bank", "side"),
    "changes": lambda study: study.changes("side", words="bank"),
    "score": lambda study: study.score("a1", "side"),
    "project": lambda study: study.axis(*POLES).project("bank"),
    "weat": lambda study: study.weat(["a2", "a3"], ["b2", "b3"], *POLES),
}


@pytest.fixture(scope="module")
def model(letters):
    return PUModel.from_texts([d.text for d in letters[:300]], vector_size=6, workers=1)


@pytest.fixture
def bare(letters, model):
    return Study(letters[:300], model=model, workers=1)


@pytest.mark.parametrize("name", NEED_A_UNIT)
def test_no_p_value_or_interval_without_a_unit(bare, name):
    advice = "sampled independently.* not the year.*'author', 'side', 'Home Town'.*unit='document'"
    with pytest.raises(ValueError, match=advice):
        NEED_A_UNIT[name](bare)


def test_evidence_needs_no_unit(bare):
    assert bare.search("bank") and bare.concordance("bank") and bare.score("a1")


def test_a_unit_can_be_given_later(bare, letters, model, tmp_path):
    ask = NEED_A_UNIT["project"]
    expected = ask(Study(letters[:300], "author", model=model, workers=1))
    bare.save(tmp_path / "s")
    assert ask(Study.load(tmp_path / "s", unit="author", workers=1)) == expected

    axis = pickle.loads(pickle.dumps(bare.axis(*POLES)))
    axis.unit = "author"
    assert axis.project("bank") == expected

    bare.unit = "document"
    assert ask(bare) != expected
    bare.unit = "author"
    assert ask(bare) == expected
    with pytest.raises(ValueError, match="choose from 'author'"):
        bare.unit = "writer"
    assert bare.unit == "author"


def test_each_document_is_a_unit_unless_a_column_has_that_name(letters, model):
    def n_units(documents):
        study = pickle.loads(pickle.dumps(Study(documents, "document", model=model)))
        return sum(row.n_units for row in study.score("a1", "side"))

    assert n_units(letters[:300]) == 300
    renamed = [replace(d, metadata={**d.metadata, "Document": d.metadata["year"]}) for d in letters]
    assert n_units(renamed[:300]) == 10
