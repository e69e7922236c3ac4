import gzip
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from gensim.models import Word2Vec
from gensim.models.fasttext import load_facebook_vectors
from gensim.test.utils import common_texts, datapath

from gensim_pu.prior import Prior, prior_named
from gensim_pu.vectors.loading import read_vectors


@pytest.fixture
def general(world):
    return world.keyed(world.words(2), 5)


@pytest.fixture
def text(general, tmp_path):
    general.save_word2vec_format(str(tmp_path / "clean"))
    return (tmp_path / "clean").read_bytes()


def assert_same(found, expected):
    assert found.index_to_key == expected.index_to_key
    np.testing.assert_array_equal(found.vectors, expected.vectors)


@pytest.mark.parametrize("name", ["v.bin", "v.txt", "v", "v.vec.gz"])
@pytest.mark.parametrize("options", [{}, {"binary": True}, {"write_header": False}])
def test_the_format_is_told_by_content(general, tmp_path, name, options):
    general.save_word2vec_format(str(tmp_path / name), **options)
    assert_same(read_vectors(str(tmp_path / name)), general)


@pytest.mark.parametrize("name", ["lee_fasttext.bin", "lee_fasttext_new.bin"])
def test_fasttext_files(name):
    assert_same(read_vectors(datapath(name)), load_facebook_vectors(datapath(name)))


def test_files_that_gensim_saved(general, tmp_path):
    model = Word2Vec(common_texts, min_count=1, vector_size=4, workers=1)
    for saved, expected in ((general, general), (model, model.wv)):
        saved.save(str(tmp_path / "saved.model"))
        assert_same(read_vectors(str(tmp_path / "saved.model")), expected)


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize(
    "change",
    [
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: text.replace(b"\n", b" \n"),
        lambda text: text + b"\n\n",
        lambda text: text.rstrip(),
    ],
)
def test_text_as_editors_save_it(general, text, tmp_path, header, change):
    (tmp_path / "v.txt").write_bytes(change(text if header else text.partition(b"\n")[2]))
    assert_same(read_vectors(str(tmp_path / "v.txt")), general)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: b"", "holds no vectors"),
        (lambda text: text.rsplit(b" ", 4)[0], "line 25 should be a word and 5 numbers"),
        (lambda text: text.replace(b"24 5", b"20 5"), "announces 20 words, but 24 follow"),
        (lambda text: text.replace(b"\nt1w0", b"\n\nt1w0"), "line 3 is blank"),
        (lambda text: text.replace(b" ", b"\t"), "line 2 should be.*single spaces"),
        (lambda text: text.replace(b".", b","), "could not convert"),
        (lambda text: text.replace(b"t1w0", b"caf\xe9"), "not UTF-8"),
        (lambda text: b"24 5\nword " + bytes(20), "unexpected end"),
        (lambda text: text.replace(b"\n", b"\r"), "carriage return"),
        (gzip.compress, "an archive"),
        (lambda text: b"\x80\x04N.", "pickle"),
    ],
)
def test_a_damaged_file_is_named_with_its_fault(text, tmp_path, change, message):
    (tmp_path / "v.txt").write_bytes(change(text))
    with pytest.raises(ValueError, match=f"v.txt.*{message}"):
        read_vectors(str(tmp_path / "v.txt"))


def test_a_cut_archive_is_named(text, tmp_path):
    (tmp_path / "v.gz").write_bytes(gzip.compress(text)[:-30])
    with pytest.raises(ValueError, match="v.gz"):
        read_vectors(str(tmp_path / "v.gz"))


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
    (tmp_path / "vectors" / "wiki.vec").touch()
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
    assert prior_named("vectors/wiki.vec") == "vectors/wiki.vec"
    with pytest.raises(ValueError, match="holds no encoder"):
        prior_named("vectors")
    (tmp_path / "vectors" / "modules.json").touch()
    prior_named("vectors")
    prior_named("owner/small-v1.5")
    assert loads == [
        ("vectors", {"local_files_only": True}),
        ("owner/small-v1.5", {"local_files_only": False}),
    ]


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(ImportError, match=r"\[encoder\]"):
        prior_named("owner/model")
