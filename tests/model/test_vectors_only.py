"""A query reads a saved model's vectors and tokeniser, and nothing else."""

import pickle
from pathlib import Path

import numpy as np
import pytest

from gensim_pu import PUModel
from gensim_pu.cli import main
from gensim_pu.model import lookup_of, processor_of, view_of
from gensim_pu.vectors import vectors_of
from gensim_pu.vectors.loading import load_model_or_vectors

FIXTURES = [
    path
    for path in sorted(Path(__file__).parent.glob("format_*/*"))
    if path.suffix in (".model", ".gz")
]


def queried(path):
    return load_model_or_vectors(path, vectors_only=True)


def assert_same_answers(found, model):
    assert type(found.wv) is type(model.wv)
    assert vectors_of(found).index_to_key == model.wv.index_to_key
    assert np.array_equal(found.wv.vectors, model.wv.vectors)
    np.testing.assert_equal(found.wv.expandos, model.wv.expandos)
    if "a1x" in model.wv:
        assert np.array_equal(found.wv["a1x"], model.wv["a1x"])
    ours, theirs = processor_of(found), processor_of(model)
    assert (ours and ours.to_state()) == (theirs and theirs.to_state())
    for typed in ("A1", "New York"):
        assert lookup_of(found).find(typed) == lookup_of(model).find(typed)


def damage(path, array):
    content = bytearray(path.read_bytes())
    content[content.rindex(array.tobytes())] ^= 1
    path.write_bytes(content)


@pytest.mark.parametrize("path", FIXTURES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_every_format_answers_as_the_whole_model_does(path):
    found = queried(path)
    assert not isinstance(found, PUModel)
    assert_same_answers(found, PUModel.load(path))


@pytest.mark.parametrize("name", ["m", "m.gz", "file://{}/m"])
@pytest.mark.parametrize("sep_limit", [1, 300, 10**7])
def test_every_way_to_save(make, corpus, tmp_path, monkeypatch, name, sep_limit):
    monkeypatch.chdir(tmp_path)
    model, name = make(corpus, subwords=True), name.format(tmp_path.as_uri()[len("file://") :])
    model.wv.vectors[0] = 7
    model.save(name, sep_limit=sep_limit, include_text=True)
    assert_same_answers(queried(name), model)


def test_a_model_that_pickle_wrote(model, tmp_path):
    (tmp_path / "m").write_bytes(pickle.dumps(model))
    assert_same_answers(queried(tmp_path / "m"), model)


def test_only_damage_to_what_is_read_stops_a_query(make, corpus, model, tmp_path, capsys):
    path = tmp_path / "m"
    model.save(path, include_text=True)
    damage(path, view_of(model).text.ids())
    with pytest.raises(ValueError, match="damaged"):
        PUModel.load(path)
    with pytest.raises(SystemExit, match="0"):
        main(["similar", str(path), "a1"])
    assert model.wv.most_similar("a1")[0][0] in capsys.readouterr().out
    assert "a1" in make(corpus, prior=path).wv
    damage(path, model.wv.vectors)
    with pytest.raises(ValueError, match="damaged"):
        queried(path)


def test_a_file_that_is_cut_short_anywhere(model, tmp_path):
    model.save(tmp_path / "m", include_text=True)
    whole = (tmp_path / "m").read_bytes()
    for size in np.linspace(10, len(whole) - 1, 40, dtype=int):
        (tmp_path / "m").write_bytes(whole[:size])
        with pytest.raises(ValueError, match="cut short"):
            queried(tmp_path / "m")


def test_random_vectors_are_known_as_untrained(make, corpus, tmp_path):
    model = make()
    for _ in range(2):
        model.save(tmp_path / "m")
        with pytest.raises(ValueError, match="no trained vectors"):
            vectors_of(queried(tmp_path / "m"))
        model.build_vocab(corpus)
