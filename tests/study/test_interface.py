import json
import pickle
import zipfile
from datetime import date, datetime
from pathlib import Path
from unittest.mock import ANY

import numpy as np
import pytest

from gensim_pu import Document, NewerFormatError, PUModel
from gensim_pu.analysis import SearchHits, Study, WordChange
from gensim_pu.study import saving

SMALL = {"vector_size": 12, "workers": 1}
FIXTURE = Path(__file__).parents[1] / "compatibility" / "study_1"


def answers(study):
    return [
        study.regress("bank ~ side + year"),
        study.trajectory("power", "year", ["d0"], bins=3),
        study.changes("side", words=["bank", "c1"]),
        study.score(["a1", "a2"], "side"),
        study.contrast("bank", "side", ["a1", "b1"]),
        study.search("bank a1", 3, where={"side": "north"}),
        study.concordance("power", 3, where={"year": 1901}),
    ]


def test_each_method_finds_what_was_planted(study):
    terms, path, changed, _, sides, hits, uses = answers(study)
    assert [(row.term, row.p_value < 0.01) for row in terms] == [("side", True), ("year", False)]
    assert path[0].high < path[2].low
    assert [row.word for row in changed if row.significant] == ["bank"]
    assert sides[0].low > 0 > sides[1].high
    assert {hit.metadata["side"] for hit in hits} == {"north"}
    assert [use.metadata["author"] for use in uses] == ["author 1"] * 3
    assert repr(study) == "Study<1,308 documents in 24 units of 'author', 50 words>"


def test_a_model_brings_its_vectors(letters):
    model = PUModel.from_texts([d.text for d in letters], seed=5, **SMALL)
    study = Study(letters[:500], "author", model=model)
    np.testing.assert_array_equal(study.wv.vectors, model.wv.vectors)


def test_anchors_are_named_or_counted(study):
    with pytest.raises(ValueError, match="topn= .* cannot be given with anchors="):
        study.trajectory("power", "year", ["d0"], topn=2)


def test_a_saved_study_answers_alike(study, tmp_path):
    names = ["s.study", "s.study.gz", "s"]
    for name in names:
        study.save(tmp_path / name)
        assert saving.is_study(tmp_path / name)
    first, *others = (Study.load(tmp_path / name, workers=1) for name in names)
    assert answers(first) == answers(study)
    assert {pickle.dumps(other) for other in others} == {pickle.dumps(first)}


def test_a_pickle_holds_no_cache(letters):
    study = Study(letters[:400], unit="author", **SMALL)
    before = pickle.dumps(study)
    found = study.regress("bank ~ side"), study.search("bank")
    assert pickle.dumps(study) == before
    again = pickle.loads(before)
    assert (again.regress("bank ~ side"), again.search("bank")) == found


def test_metadata_and_odd_text_survive(letters, tmp_path):
    odd = {"day": datetime(1900, 1, 2), "born": date(1850, 3, 4), "n": np.int64(3), "x": [None]}
    documents = [Document("Bank é \ud800 a1", odd), *letters[:40]]
    Study(documents, tokenizer=lambda text: text.lower().split()[::-1], **SMALL).save(
        tmp_path / "s"
    )
    (hit,) = Study.load(tmp_path / "s").search("bank", where={"day": datetime(1900, 1, 2)})
    assert hit.text == documents[0].text
    assert hit.metadata == {"day": "1900-01-02", "born": "1850-03-04", "n": 3, "x": [None]}


@pytest.mark.parametrize(
    "spoil",
    [
        lambda data: data[: len(data) // 2],
        lambda data: data[:500] + bytes([data[500] ^ 1]) + data[501:],
        lambda data: b"",
        lambda data: pickle.dumps([1]),
    ],
)
def test_a_damaged_file_is_named(tmp_path, spoil):
    (tmp_path / "s").write_bytes(spoil((FIXTURE / "letters.study").read_bytes()))
    with pytest.raises(ValueError, match="s is not a saved study, or it is cut short or damaged"):
        Study.load(tmp_path / "s")


def test_a_later_format_asks_for_an_upgrade(study, tmp_path):
    saving.write(tmp_path / "s", study.__getstate__() | {"format_version": 3})
    with pytest.raises(NewerFormatError, match="upgrade"):
        Study.load(tmp_path / "s")


def test_the_first_format_keeps_opening(study):
    """Never write this file again."""
    old = Study.load(FIXTURE / "letters.study")
    expected = json.loads((FIXTURE / "expected.json").read_text("utf-8"))
    assert repr(old) == expected["repr"]
    assert old.wv["a1"].tolist() == expected["a1"]
    assert [vars(use) for use in old.concordance("New York", 2)] == [
        {**use, "source": ANY} for use in expected["uses"]
    ]
    assert old.trajectory("a1", "year", "a2", bins=2)[0].count == expected["count"]
    with zipfile.ZipFile(FIXTURE / "letters.study") as archive:
        assert archive.namelist() == ["study.npy", "ids.npy", "vectors.npy"]
    assert saving.read(FIXTURE / "letters.study").keys() <= study.__getstate__().keys()


@pytest.mark.filterwarnings("ignore:.*prior")
def test_a_model_with_a_prior_brings_its_joined_vectors(study, letters):
    documents = [d for d in letters[:120] if "d1" not in d.text.split()]
    model = PUModel.from_texts([d.text for d in documents], prior=study.wv, vector_size=6)
    joined = Study(documents, "author", model=model, workers=1)
    assert "d1" in model.wv and "d1" not in joined.wv
    np.testing.assert_array_equal(joined.wv["bank"], model.wv["bank"])
    (row,) = joined.axis(["a1", "a2"], ["b1", "b2"]).project("a3")
    assert 0 < row.score < row.high


def test_a_saved_study_is_not_read_as_text():
    with pytest.raises(ValueError, match="open it with Study.load"):
        Study(FIXTURE / "letters.study")


def test_released_results_print_their_sources_and_have_the_one_kind_of_row():
    results = pickle.loads((FIXTURE.parent / "format_5" / "study_results.pkl").read_bytes())
    (hits,) = (table for table in results.values() if isinstance(table, SearchHits))
    assert repr(hits).split()[:3] == ["score", "excerpt", "source"]
    assert type(results["changes"][0]) is WordChange


@pytest.mark.parametrize(
    ("question", "arguments"),
    [
        ("trajectory", {"word": {"bank": 2, "power": 1}}),
        ("trajectory", {"word": "bank", "anchors": {"a1": 2}}),
        ("contrast", {"word": "bank", "anchors": {"a1": 2}}),
        ("changes", {"words": {"bank": 2}}),
    ],
)
def test_weights_are_refused_where_they_would_be_lost(study, question, arguments):
    with pytest.raises(TypeError, match="takes no weights"):
        getattr(study, question)(by="side", **arguments)
