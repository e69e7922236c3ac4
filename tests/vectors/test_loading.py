import gzip
import os
import pickle
import warnings
from pathlib import Path

import numpy as np
import pytest
import smart_open
from gensim.models import FastText, KeyedVectors, Word2Vec
from gensim.models.fasttext import load_facebook_vectors, save_facebook_model
from gensim.test.utils import common_texts, datapath
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from gensim_pu import PUModel
from gensim_pu._utils.writing import writing
from gensim_pu.vectors.keyed import make_keyed_vectors
from gensim_pu.vectors.loading import is_pickle, load_model_or_vectors

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

LAYOUTS = {"text": {}, "binary": {"binary": True}, "glove": {"write_header": False}}
WORDS = [f"w{number}" for number in range(24)]
VECTORS = make_keyed_vectors(WORDS, None, np.random.default_rng(0).normal(size=(24, 5)))


@pytest.fixture(autouse=True)
def in_a_new_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def written(layout, wv=VECTORS):
    wv.save_word2vec_format("by_gensim", **LAYOUTS[layout])
    return Path("by_gensim").read_bytes()


def load(content, name="v.txt", **options):
    with writing(name) as file:
        file.write(content)
    return load_model_or_vectors(name, **options)


def assert_same(found, expected):
    assert found.index_to_key == expected.index_to_key
    assert found.key_to_index == expected.key_to_index
    assert found.vectors.shape == expected.vectors.shape
    assert found.vectors.tobytes() == expected.vectors.tobytes()


ODD_LETTERS = "a1.-\0\t\r\x1f\x85\u00a0\u2028\u3000\ufeff\ufffdé"
ANY_WORD = st.text(ODD_LETTERS, max_size=4) | st.text(
    st.characters(codec="utf-8", exclude_characters=" \n"), max_size=6
)
ANY_VALUE = [
    st.floats(width=32, allow_nan=False, allow_infinity=False),
    st.just(0.0),
    st.sampled_from([0.5, 1.0]),  # As text, these take four bytes each too.
    st.text("A05.e \n", min_size=4, max_size=4).map(lambda s: np.frombuffer(s.encode(), "f4")[0]),
]


@settings(max_examples=400)
@given(
    st.lists(ANY_WORD, min_size=1, max_size=4, unique=True),
    st.integers(1, 3),
    st.sampled_from(list(LAYOUTS)),
    st.sampled_from(["", ".gz", ".bz2", ".xz"]),
    st.booleans(),
    st.data(),
)
def test_whatever_gensim_writes_is_read_as_by_gensim(words, size, layout, packing, named, data):
    if layout == "glove":  # A mark at the very start of a file is an editor's.
        words = list(dict.fromkeys([words[0].lstrip("\ufeff"), *words[1:]]))
    values = data.draw(st.sampled_from(ANY_VALUE))
    vectors = data.draw(arrays(np.float32, (len(words), size), elements=values))
    content = written(layout, make_keyed_vectors(words, None, vectors))
    expected = KeyedVectors.load_word2vec_format(
        "by_gensim", binary=layout == "binary", no_header=layout == "glove"
    )
    name = "v" + named * (".bin" if layout == "binary" else ".vec") + packing
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        try:
            found = load(content, name)
        except ValueError:
            found = None
    doubted = any("text or binary" in str(warning.message) for warning in caught)
    if layout == "binary" and doubted and not named:
        return
    assert_same(found, expected)
    np.testing.assert_array_equal(found.expandos["count"], expected.expandos["count"])


@pytest.mark.parametrize("name", ["v.bin", "v.txt", "v", "v.vec.gz"])
@pytest.mark.parametrize("layout", LAYOUTS)
def test_the_format_is_told_by_content(name, layout):
    assert_same(load(written(layout), name), VECTORS)


def test_the_name_decides_between_two_valid_readings():
    content = b"1 2\na 0.5 1.0\n"
    assert load(content, "v.vec")["a"].tolist() == [0.5, 1]
    with pytest.warns(UserWarning, match="text or binary"):
        assert load(content, "v")["a"].tolist() == [0.5, 1]
    with pytest.warns(UserWarning, match="text or binary"):
        assert load(content, "v.bin")["a"].tobytes() == b"0.5 1.0\n"
    with pytest.raises(ValueError, match="line 2"):
        load(b"1 2\na 0,5 1,0\n", "v.vec")


def test_binary_rows_may_end_in_a_line_feed():
    rows = b"".join(f"{word} ".encode() + VECTORS[word].tobytes() + b"\n" for word in WORDS)
    assert_same(load(b"24 5\n" + rows, "v.bin"), VECTORS)


@pytest.mark.parametrize("layout", ["text", "glove"])
@pytest.mark.parametrize(
    "change",
    [
        lambda text: b"\xef\xbb\xbf" + text,
        lambda text: text.replace(b"\n", b"\r\n"),
        lambda text: text.replace(b"\n", b" \n"),
        lambda text: text.replace(b"\n", b"\n\n"),
    ],
)
def test_text_as_editors_save_it(layout, change):
    assert_same(load(change(written(layout))), VECTORS)


def test_a_last_number_that_may_be_cut_gives_a_warning():
    with pytest.warns(UserWarning, match="v.txt has no line end after line 25"):
        assert_same(load(written("text").rstrip()), VECTORS)


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_repeated_word_keeps_its_first_vector(layout):
    with pytest.warns(UserWarning, match="v.txt repeats 1 word.*'w1'"):
        found = load(written(layout).replace(b"w2 ", b"w1 "))
    kept = [word for word in WORDS if word != "w2"]
    assert_same(found, make_keyed_vectors(kept, None, VECTORS[kept]))


@pytest.mark.parametrize("name", ["v.vec", "v.bin"])
@pytest.mark.parametrize("layout", ["text", "binary"])
@pytest.mark.parametrize("header", [b"23 5", b"25 5", b"0 5", b"24 4", b"24 6", b"24 0", b"12 10"])
def test_a_header_must_agree_with_the_rows(name, layout, header):
    with pytest.raises(ValueError, match=f"{name}.*(announces|line 2: it has 6 field)"):
        load(written(layout).replace(b"24 5", header, 1), name)


@pytest.mark.parametrize("value", [np.nan, -np.inf])
def test_values_must_be_finite(value):
    wv = make_keyed_vectors(["a", "b"], None, np.array([[1 / 3, 2 / 3], [3, value]]))
    for content, place in [
        (written("text", wv), "line 3"),
        (written("glove", wv), "line 2"),
        (b"a 1 2\nb 3 1e39\n", "line 2"),
        (written("binary", wv), "'b'"),
        (pickle.dumps(wv), "'b'"),
    ]:
        with pytest.raises(ValueError, match=f"v.data.*{place}.*NaN or infinity"):
            load(content, "v.data")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: b"", "holds no vectors"),
        (lambda text: text.rsplit(b" ", 4)[0], "line 25: .*should be a word and 5 numbers"),
        (lambda text: text.replace(b"24 5", b"20 5"), "announces 20 words, but 24 follow"),
        (lambda text: text.replace(b" ", b"\t"), "line 2: .*single spaces"),
        (lambda text: text.replace(b".", b","), "line 2.*could not convert"),
        (lambda text: text.replace(b"w1 ", b"caf\xe9 "), "line 3 is not UTF-8"),
        (lambda text: b"24 5\nword " + bytes(20), "cut short"),
        (lambda text: text.replace(b"\n", b"\r"), "line 1: .*bare carriage return"),
        (gzip.compress, "an archive"),
    ],
)
def test_a_damaged_file_is_named_with_its_fault(change, message):
    with pytest.raises(ValueError, match=f"v.txt.*{message}"):
        load(change(written("text")))


def test_cut_archives_and_npz_files_are_named():
    Path("v.gz").write_bytes(gzip.compress(written("text"))[:-30])
    with pytest.raises(ValueError, match="v.gz is cut short"):
        load_model_or_vectors("v.gz")
    with pytest.raises(ValueError, match="v.npz.*numpy.load"):
        load(b"PK\x03\x04", "v.npz")


@pytest.mark.skipif(os.name == "nt", reason="needs named pipes, and colons in names")
def test_a_name_with_a_colon_is_a_path_and_a_pipe_is_refused():
    assert_same(load(written("text"), "run-19:25.vec"), VECTORS)
    assert_same(load(pickle.dumps(VECTORS), "run-19:25.kv.gz"), VECTORS)
    os.mkfifo("pipe")
    assert not is_pickle("pipe")
    with pytest.raises(ValueError, match="only once"):
        load_model_or_vectors("pipe")


@pytest.fixture
def fasttext():
    model = FastText(common_texts, min_count=1, vector_size=2, bucket=8, workers=1)
    save_facebook_model(model, "whole.bin")
    return Path("whole.bin").read_bytes()


def assert_same_subwords(found, expected):
    assert_same(found, expected)
    np.testing.assert_array_equal(found["unseen"], expected["unseen"])
    np.testing.assert_array_equal(found.expandos["count"], expected.expandos["count"])


@pytest.mark.parametrize("name", ["lee_fasttext.bin", "lee_fasttext_new.bin", "cp852_fasttext.bin"])
def test_files_that_fasttext_wrote(name):
    content = Path(datapath(name)).read_bytes()
    assert_same_subwords(load(content, "v.bin.gz"), load_facebook_vectors(datapath(name)))


@pytest.mark.parametrize("name", ["v.bin", "v.bin.gz", "v.bin.bz2", "v.xz"])
def test_a_fasttext_model_packed_or_not(fasttext, name):
    assert_same_subwords(load(fasttext, name), load_facebook_vectors("whole.bin"))


def test_a_fasttext_model_at_a_uri(fasttext, monkeypatch):
    expected = load_facebook_vectors("whole.bin")
    Path("packed").write_bytes(gzip.compress(fasttext))
    monkeypatch.setattr(smart_open, "open", lambda uri, mode: gzip.GzipFile("packed"))
    assert_same_subwords(load_model_or_vectors("mock://store/v.bin.gz"), expected)


def test_a_fasttext_model_cut_anywhere_is_refused(fasttext):
    for length in range(4, len(fasttext)):
        Path("v.bin").write_bytes(fasttext[:length])
        with pytest.raises(ValueError, match="v.bin.*cut short"):
            load_model_or_vectors("v.bin")
    with pytest.raises(ValueError, match="supervised"):
        load_model_or_vectors(datapath("pang_lee_polarity_fasttext.bin"))


@pytest.mark.parametrize("name", ["m.model", "m.gz"])
@pytest.mark.parametrize("kind", [PUModel, Word2Vec])
def test_a_saved_model_comes_back_as_itself(kind, name):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # The corpus is tiny.
        model = kind(common_texts, min_count=1, vector_size=4, workers=1)
    model.save(name, sep_limit=1)
    found = load_model_or_vectors(Path(name))
    assert type(found) is kind
    assert_same(found.wv, model.wv)
    model.wv.save(name)
    assert_same(load_model_or_vectors(name), model.wv)


@pytest.mark.parametrize("name", ["v.bin", "v.txt", "v.VEC.gz"])
def test_a_pickle_of_vectors_is_known_by_its_content(name):
    assert_same(load(pickle.dumps(VECTORS), name), VECTORS)


@pytest.mark.parametrize(
    ("content", "cause"),
    [(pickle.dumps({}), "holds a dict"), (pickle.dumps(VECTORS)[:99], "cut short")],
    ids=["other", "cut"],
)
def test_a_pickle_without_vectors_is_named(content, cause):
    with pytest.raises(ValueError, match=f"v.model.*{cause}"):
        load(content, "v.model")


def test_is_pickle():
    for name in ("m", "m.gz"):
        load(pickle.dumps(VECTORS), name)
        assert is_pickle(name)
    Path("damaged.gz").write_bytes(b"\x80\x04")
    written("text")
    assert not any(map(is_pickle, [".", "missing", "damaged.gz", "by_gensim"]))


def test_an_endless_line_is_refused():
    with pytest.raises(ValueError, match="line 2 has over 16 MiB"):
        load(b"a 1\n" + b"b" * 2**25, "v.txt")
