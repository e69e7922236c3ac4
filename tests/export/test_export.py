import numpy as np
import pytest
from gensim.models import KeyedVectors

from gensim_pu.export import export_vectors

WORDS = ["the", "Ọ̀rọ̀", "ng'ombe", "می\u200cخواهم", "1"]


def keyed(words):
    wv = KeyedVectors(3)
    wv.add_vectors(words, np.random.default_rng(0).normal(size=(len(words), 3)))
    for row, word in enumerate(words):
        wv.set_vecattr(word, "count", row % 3)
    return wv


def load_projector(path):
    words = path.with_suffix(".metadata.tsv").read_text("utf-8").splitlines()
    return words, np.loadtxt(path, delimiter="\t", dtype=np.float32)


def load_npz(path):
    with np.load(path) as arrays:
        return arrays["words"].tolist(), arrays["vectors"]


def by_gensim(load, **options):
    def loaded(path):
        wv = load(str(path), **options)
        return wv.index_to_key, wv.vectors

    return loaded


@pytest.mark.parametrize(
    ("name", "format", "load"),
    [
        ("v.txt", None, by_gensim(KeyedVectors.load_word2vec_format)),
        ("v.vec.gz", None, by_gensim(KeyedVectors.load_word2vec_format)),
        ("v.bin", None, by_gensim(KeyedVectors.load_word2vec_format, binary=True)),
        ("v.txt", "glove", by_gensim(KeyedVectors.load_word2vec_format, no_header=True)),
        ("v.kv", None, by_gensim(KeyedVectors.load)),
        ("v.npz", None, load_npz),
        ("v", "npz", load_npz),
        ("v.tsv", None, load_projector),
    ],
)
def test_each_format_loads_again_exactly(tmp_path, name, format, load):
    wv = keyed(WORDS)
    files = export_vectors(wv, tmp_path / name, format=format)
    words, vectors = load(tmp_path / name)
    assert words == WORDS
    np.testing.assert_array_equal(vectors, wv.vectors)
    assert sorted(files) == sorted(map(str, tmp_path.iterdir()))
    assert list(wv.expandos) == ["count"]


def test_a_subclass_is_exported_as_plain_keyed_vectors(tmp_path):
    wv = keyed(WORDS)
    wv.__class__ = type("Local", (KeyedVectors,), {})
    [file] = export_vectors(wv, tmp_path / "v.kv")
    loaded = KeyedVectors.load(file)
    assert type(loaded) is KeyedVectors
    assert loaded.get_vecattr("ng'ombe", "count") == 2
    assert loaded.most_similar("the") == wv.most_similar("the")


@pytest.mark.parametrize("word", ["", "new york", "a\u00a0b", "a\nb"])
def test_words_that_a_format_would_corrupt_are_refused(tmp_path, word):
    wv = keyed(["a", word])
    for name in ("v.txt", "v.bin", "v.glove"):
        with pytest.raises(ValueError, match="white space"):
            export_vectors(wv, tmp_path / name)
    assert load_npz(*export_vectors(wv, tmp_path / "v.npz"))[0] == ["a", word]


def test_the_projector_takes_spaces_but_not_tabs(tmp_path):
    export_vectors(keyed(["a", "new york"]), tmp_path / "v.tsv")
    assert load_projector(tmp_path / "v.tsv")[0] == ["a", "new york"]
    with pytest.raises(ValueError, match="white space"):
        export_vectors(keyed(["a", "b\tc"]), tmp_path / "v.tsv")


def test_a_failed_export_leaves_the_old_file(tmp_path):
    path = tmp_path / "v.txt"
    path.write_text("old")
    with pytest.raises(UnicodeError):
        export_vectors(keyed(["a", "\ud800"]), path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


def test_bad_arguments(tmp_path):
    with pytest.raises(ValueError, match="format="):
        export_vectors(keyed(WORDS), tmp_path / "v.dat")
    with pytest.raises(ValueError, match="train the model"):
        export_vectors(KeyedVectors(3), tmp_path / "v.txt")
    with pytest.raises(TypeError, match="not dict"):
        export_vectors({}, tmp_path / "v.txt")
    with pytest.raises(FileNotFoundError, match="folder"):
        export_vectors(keyed(WORDS), tmp_path / "no" / "v.txt")
