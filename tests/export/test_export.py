import gzip
import os
import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from gensim.models import KeyedVectors, Word2Vec
from gensim.test.utils import common_texts

from gensim_pu.export import export_vectors

WORDS = ["the", "Ọ̀rọ̀", "ng'ombe", "می\u200cخواهم", "1", "10\u00a0000"]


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


@pytest.mark.parametrize("word", ["", "a b", "a\u00a0b", "\u3000", "a\tb", "a\r", "a\nb", "\nb"])
@pytest.mark.parametrize("name", ["v.vec", "v.bin", "v.glove"])
def test_a_word_is_written_as_by_gensim_unless_gensim_would_misread_it(tmp_path, name, word):
    wv, theirs = keyed(["a", word, "z"]), str(tmp_path / "theirs")
    binary, header = name == "v.bin", name != "v.glove"
    wv.save_word2vec_format(theirs, binary=binary, write_header=header, sort_attr="none")
    try:
        back = KeyedVectors.load_word2vec_format(theirs, binary=binary, no_header=not header)
    except ValueError:
        back = None
    if back and back.index_to_key == wv.index_to_key:
        export_vectors(wv, tmp_path / name)
        assert (tmp_path / name).read_bytes() == (tmp_path / "theirs").read_bytes()
    else:
        with pytest.raises(ValueError, match="white space"):
            export_vectors(wv, tmp_path / name)
    assert load_npz(*export_vectors(wv, tmp_path / "v.npz"))[0] == ["a", word, "z"]


def test_npz_refuses_what_it_would_shorten_or_blow_up(tmp_path):
    with pytest.raises(ValueError, match="NUL"):
        export_vectors(keyed(["a", "a\0"]), tmp_path / "v.npz")
    words = [f"w{number}" for number in range(2000)]
    wv = keyed([*words, "x" * 200_000])
    tracemalloc.start()
    try:
        with pytest.raises(ValueError, match="200,000 characters.*1,526 MiB.*keyedvectors"):
            export_vectors(wv, tmp_path / "v.npz")
        assert tracemalloc.get_traced_memory()[1] < 2**22
    finally:
        tracemalloc.stop()
    words.append("x" * 2000)
    assert load_npz(*export_vectors(keyed(words), tmp_path / "v.npz"))[0] == words


def test_packed_projector_files_hold_no_formula(tmp_path):
    files = export_vectors(keyed(["=1+1", "@a", "a=b"]), tmp_path / "x.tsv.gz")
    assert files == [str(tmp_path / "x.tsv.gz"), str(tmp_path / "x.metadata.tsv.gz")]
    with gzip.open(files[1]) as metadata:
        assert metadata.read() == b"'=1+1\n'@a\na=b\n"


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


@pytest.mark.skipif(sys.platform == "win32", reason="needs modes, links and colons in names")
@pytest.mark.parametrize("suffix", [".vec", ".bin.gz", ".kv", ".npz", ".tsv"])
def test_a_replaced_file_keeps_its_mode_and_its_link(tmp_path, monkeypatch, suffix):
    monkeypatch.chdir(tmp_path)
    target, link = tmp_path / f"target{suffix}", tmp_path / f"run-19:25{suffix}"
    target.touch(0o600)
    link.symlink_to(target)
    export_vectors(keyed(WORDS), link.name)
    assert link.is_symlink()
    assert target.stat().st_size > 0
    assert target.stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("locked", ["v.tsv", "v.metadata.tsv"])
def test_one_read_only_file_leaves_both_as_they_were(tmp_path, monkeypatch, locked):
    for name in ("v.tsv", "v.metadata.tsv"):
        (tmp_path / name).write_text("old")
    # A mode would not stop root.
    monkeypatch.setattr(os, "access", lambda path, mode: os.path.basename(path) != locked)
    with pytest.raises(PermissionError, match=locked):
        export_vectors(keyed(WORDS), tmp_path / "v.tsv")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old", "old"]


def test_the_next_export_tidies_after_a_killed_one(tmp_path):
    path = tmp_path / "v.vec"
    path.write_text("old")
    script = (
        "import os, sys, gensim, gensim_pu; wv = gensim.models.KeyedVectors(1); "
        "wv.add_vectors(['a'], [[1.0]]); "
        "os.fsync = lambda _: os._exit(9); gensim_pu.export_vectors(wv, sys.argv[1])"
    )
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == 9
    assert path.read_text() == "old"
    assert [file.is_file() for file in tmp_path.iterdir()] == [True, True]
    export_vectors(keyed(WORDS), path)
    assert list(tmp_path.iterdir()) == [path]


def test_noise_is_not_exported_in_silence(tmp_path):
    model = Word2Vec(min_count=1, vector_size=4)
    model.build_vocab(common_texts)
    with pytest.raises(ValueError, match="train the model"):
        export_vectors(model, tmp_path / "v.vec")


@pytest.mark.parametrize("name", ["v.vec", "v.bin", "v.glove", "v.kv", "v.npz", "v.tsv"])
@pytest.mark.parametrize("number", [np.nan, -np.inf, 1e300])
def test_numbers_that_could_not_be_read_back_leave_the_old_file(tmp_path, name, number):
    wv = keyed(WORDS)
    wv.vectors = wv.vectors.astype(float)
    wv.vectors[1, 1] = number
    (tmp_path / name).write_text("old")
    with pytest.raises(ValueError, match="1 vector.* NaN or infinity"):
        export_vectors(wv, tmp_path / name)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("words", "name", "format", "message"),
    [
        ([1, "1"], "v.vec", None, "the same word"),
        (["\ufeffa", "b"], "v.glove", None, "first word"),
        (WORDS, "v.npz", "word2vec", "another suffix"),
        (WORDS, "v.bin", "word2vec", "another suffix"),
        (WORDS, "v.txt.gz", "word2vec-binary", "another suffix"),
    ],
)
def test_what_our_loader_would_misread_is_not_written(tmp_path, words, name, format, message):
    wv = keyed([f"w{number}" for number in range(len(words))])
    wv.index_to_key = words
    with pytest.raises(ValueError, match=message):
        export_vectors(wv, tmp_path / name, format=format)
    assert list(tmp_path.iterdir()) == []


def test_the_projector_leaves_a_users_own_metadata(tmp_path):
    (tmp_path / "v.metadata.tsv").write_text("mine")
    with pytest.raises(FileExistsError, match="no part of an earlier export"):
        export_vectors(keyed(WORDS), tmp_path / "v.tsv")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize("failure", [KeyboardInterrupt, OSError])
@pytest.mark.parametrize("n_renames", [1, 2])
@pytest.mark.parametrize("has_old_pair", [True, False])
def test_an_interrupted_projector_export_leaves_the_old_pair(
    tmp_path, monkeypatch, failure, n_renames, has_old_pair
):
    if has_old_pair:
        export_vectors(keyed(["old", "words"]), tmp_path / "v.tsv")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    replace, done = os.replace, []

    def replace_and_fail(source, target):
        replace(source, target)
        done.append(target)
        if len(done) == n_renames:
            raise failure

    monkeypatch.setattr(os, "replace", replace_and_fail)
    with pytest.raises(failure):
        export_vectors(keyed(WORDS), tmp_path / "v.tsv")
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_bad_arguments(tmp_path):
    with pytest.raises(ValueError, match="format="):
        export_vectors(keyed(WORDS), tmp_path / "v.dat")
    with pytest.raises(ValueError, match="train the model"):
        export_vectors(KeyedVectors(3), tmp_path / "v.txt")
    with pytest.raises(TypeError, match="not dict"):
        export_vectors({}, tmp_path / "v.txt")
    with pytest.raises(FileNotFoundError, match="folder"):
        export_vectors(keyed(WORDS), tmp_path / "no" / "v.txt")
