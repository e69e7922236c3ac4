import sys
from types import SimpleNamespace

import pytest

from gensim_pu.prior import Prior, prior_named


def test_python_never_takes_a_path_for_a_models_name():
    with pytest.raises(FileNotFoundError, match="pass a loaded SentenceTransformer"):
        Prior.open("sentence-transformers/all-MiniLM-L6-v2")


@pytest.fixture
def loads(tmp_path, monkeypatch):
    """What SentenceTransformer was asked for, in a folder that holds `vectors/wiki.vec`."""
    asked = []
    library = SimpleNamespace(SentenceTransformer=lambda name, **how: asked.append((name, how)))
    monkeypatch.setitem(sys.modules, "sentence_transformers", library)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "vectors").mkdir()
    (tmp_path / "vectors" / "wiki.vec").write_text("word 1 2\n")
    return asked


@pytest.mark.parametrize(
    "name",
    ["", "wiki", "wiki.vec", "vectors/wiki", "vectros/wiki", "data/wiki.vec", "./a/b", "a/b/c"],
)
def test_a_mistyped_path_downloads_nothing(loads, name):
    with pytest.raises(FileNotFoundError, match="not a file or folder"):
        prior_named(name)
    assert not loads


def test_files_folders_and_names(loads, tmp_path):
    assert prior_named("vectors/wiki.vec").index_to_key == ["word"]
    with pytest.raises(ValueError, match="holds no encoder"):
        prior_named("vectors")
    (tmp_path / "vectors" / "modules.json").touch()
    prior_named("vectors")
    prior_named("owner/small-v1.5", trusted=True)
    assert loads == [
        ("vectors", {"local_files_only": True, "trust_remote_code": False}),
        ("owner/small-v1.5", {"local_files_only": False, "trust_remote_code": True}),
    ]


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(ImportError, match=r"\[encoder\]"):
        prior_named("owner/model")
