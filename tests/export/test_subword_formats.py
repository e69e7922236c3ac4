"""The fasttext and floret formats, opened by the libraries that they are for."""

import copy
import gzip
from pathlib import Path

import numpy as np
import pytest
from gensim.models import KeyedVectors
from gensim.models.fasttext import load_facebook_model, load_facebook_vectors
from gensim.test.utils import datapath

from gensim_pu import PUModel, SubwordKeyedVectors, export_vectors
from gensim_pu._utils import validation
from gensim_pu._utils.linalg import normalised
from gensim_pu._utils.threads import Pool
from gensim_pu.export import floret
from gensim_pu.vectors import make_keyed_vectors, vectors_of, with_subwords
from gensim_pu.vectors.loading import load_model_or_vectors
from gensim_pu.vectors.spelling import SpellingRule

# Letters of one, two, three and four bytes, and a combining mark.
OTHER_SCRIPTS = str.maketrans({"a": "à", "e": "ẹ", "s": "ሰ", "t": "𞤼", "o": "\u0301"})
LINES = Path(datapath("lee_background.cor")).read_text("utf-8").lower().splitlines()
SENTENCES = [line.translate(OTHER_SCRIPTS).split() for line in LINES]
FORMATS = ["fasttext", "floret"]


def in_gensim(wv, folder):
    [file] = export_vectors(wv, folder / "v.bin", format="fasttext")
    return load_facebook_vectors(file).get_vector


def in_fasttext(wv, folder):
    fasttext = pytest.importorskip("fasttext")
    [file] = export_vectors(wv, folder / "v.bin", format="fasttext")
    return fasttext.load_model(file).get_word_vector


def spacy_pipeline(wv, folder, *options):
    spacy = pytest.importorskip("spacy")
    from spacy.cli import app
    from typer.testing import CliRunner

    [file] = export_vectors(wv, folder / "v.floret")
    arguments = ["init", "vectors", "xx", file, str(folder / "nlp"), "--mode", "floret", *options]
    result = CliRunner().invoke(app, arguments)
    assert result.exit_code == 0, result.output
    return spacy.load(folder / "nlp")


def in_spacy(wv, folder):
    return spacy_pipeline(wv, folder).vocab.get_vector


each_reader = pytest.mark.parametrize("opened", [in_gensim, in_fasttext, in_spacy])


def cosines(wv, vector_of, words):
    return (normalised(wv[words]) * normalised(np.array(list(map(vector_of, words))))).sum(axis=1)


def unseen_words(wv):
    words = {word for sentence in SENTENCES[-30:] for word in sentence}
    return sorted(word for word in words - set(wv.key_to_index) if word in wv)


def random_subwords(words, offset=0):
    vectors = np.random.default_rng(0).normal(offset, size=(len(words), 6)).astype(np.float32)
    return with_subwords(words, np.full(len(words), 50), vectors, Pool(), SpellingRule())


@pytest.fixture(scope="module")
def model():
    return PUModel(SENTENCES[:150], subwords=True, vector_size=12, epochs=2, workers=1)


@each_reader
def test_known_and_unseen_words_keep_their_vectors(model, tmp_path, opened):
    wv, vector_of = model.wv, opened(model, tmp_path)
    known = np.array(list(map(vector_of, wv.index_to_key)))
    errors = np.linalg.norm(known - wv.vectors, axis=1) / np.linalg.norm(wv.vectors, axis=1)
    assert errors.max() < 0.05
    unseen = unseen_words(wv)
    assert len(unseen) > 500
    assert np.median(cosines(wv, vector_of, unseen)) > 0.9
    lengths = [np.linalg.norm(vector_of(word)) for word in unseen]
    assert 1 / 3 < np.median(lengths) / np.median(np.linalg.norm(wv[unseen], axis=1)) < 3


def test_unseen_words_keep_a_large_mean_direction(model, tmp_path):
    wv = random_subwords(model.wv.index_to_key, offset=2)
    assert np.median(cosines(wv, in_gensim(wv, tmp_path), unseen_words(wv))) > 0.9


@each_reader
def test_words_that_only_a_prior_has_are_kept(model, tmp_path, opened):
    joined = PUModel(
        SENTENCES[:50], subwords=True, prior=model.wv.to_plain(), vector_size=8, epochs=2, workers=1
    )
    wv, vector_of = joined.wv, opened(joined, tmp_path)
    assert wv.expandos["count"].min() == 0
    assert cosines(wv, vector_of, wv.index_to_key).min() > 0.99
    assert np.median(cosines(wv, vector_of, unseen_words(wv))) > 0.9


@each_reader
def test_awkward_words_keep_their_vectors(tmp_path, opened):
    marks = ["</s>", "<unk>", "unk", "<", ">", "__label__x", "new york", "a\nb"]
    wv = random_subwords([*marks, "a", "a" * 7, "a" * 8, "abc" * 200, "Ọ̀rọ̀", "ሰላም", "🙂"])
    assert cosines(wv, opened(wv, tmp_path), wv.index_to_key).min() > 0.99


def test_a_release_s_saved_vectors_are_exported(tmp_path):
    saved = Path(__file__).parents[1] / "compatibility" / "format_1" / "subwords.kv"
    wv = SubwordKeyedVectors.load(str(saved))
    vector_of = in_gensim(wv, tmp_path)
    assert cosines(wv, vector_of, wv.index_to_key).min() > 0.99
    assert np.median(cosines(wv, vector_of, [word + "q" for word in wv.index_to_key])) > 0.9


def test_a_fasttext_export_is_a_whole_model(model, tmp_path):
    [file] = export_vectors(model, tmp_path / "v.bin", format="fasttext")
    for wv in vectors_of(load_facebook_model(file)), load_model_or_vectors(file):
        assert wv.index_to_key == model.wv.index_to_key
        np.testing.assert_array_equal(wv.expandos["count"], model.wv.expandos["count"])
        np.testing.assert_allclose(wv.vectors, model.wv.vectors, atol=1e-4)


def test_spacy_finds_capitalised_words_by_their_lower_case(tmp_path):
    wv = random_subwords(["dakar", "tiés"])
    tokens = spacy_pipeline(wv, tmp_path, "--attr", "LOWER")("Dakar TIÉS")
    np.testing.assert_allclose([token.vector for token in tokens], wv.vectors, atol=0.02)


@pytest.mark.filterwarnings("error:.*cosine")
def test_floret_tells_thousands_of_one_letter_words_apart(tmp_path):
    wv = random_subwords([chr(0x4E00 + number) for number in range(2000)])
    assert cosines(wv, in_spacy(wv, tmp_path), wv.index_to_key).min() > 0.99


def test_floret_names_the_words_that_it_cannot_keep(tmp_path, monkeypatch):
    monkeypatch.setattr(floret, "table_size", lambda n_keys: 3)
    with pytest.warns(UserWarning, match=r"cosine under 0.99.*'word\d.*fasttext"):
        export_vectors(random_subwords([f"word{n}" for n in range(20)]), tmp_path / "v.floret")


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("format", FORMATS)
def test_an_export_is_repeatable_and_leaves_the_vectors_alone(model, tmp_path, format):
    before = copy.deepcopy(model.wv)
    export_vectors(model, tmp_path / "v", format=format)
    export_vectors(model, tmp_path / "v.gz", format=format)
    assert gzip.decompress((tmp_path / "v.gz").read_bytes()) == (tmp_path / "v").read_bytes()
    words = [*before.index_to_key, *unseen_words(before)[:5]]
    np.testing.assert_array_equal(model.wv[words], before[words])


def test_other_formats_warn_that_unseen_words_are_lost(model, tmp_path):
    with pytest.warns(UserWarning, match="no vectors for unseen words.*fasttext.*floret"):
        [file] = export_vectors(model, tmp_path / "v.bin")
    assert len(KeyedVectors.load_word2vec_format(file, binary=True)) == len(model.wv)


@pytest.mark.parametrize("format", FORMATS)
def test_vectors_without_subwords_are_refused(tmp_path, format):
    with pytest.raises(ValueError, match="subwords=True.*word2vec"):
        export_vectors(make_keyed_vectors(["a"], None, np.eye(1)), tmp_path / "v", format=format)
    assert not list(tmp_path.iterdir())


def test_fasttext_refuses_a_nul(tmp_path):
    with pytest.raises(ValueError, match="cannot store 1 word.*NUL"):
        export_vectors(random_subwords(["a\0b", "c"]), tmp_path / "v", format="fasttext")


@pytest.mark.filterwarnings("ignore:the vectors for")
def test_floret_refuses_nan(tmp_path):
    wv = random_subwords(["ab", "cd"])
    wv.vectors[0, 0] = np.nan
    with pytest.raises(ValueError, match="NaN or infinity"):
        export_vectors(wv, tmp_path / "v.floret")


def test_floret_names_its_extra(model, tmp_path, monkeypatch):
    monkeypatch.setattr(validation, "find_spec", lambda name: None)
    with pytest.raises(ImportError, match=r"\[floret\]"):
        export_vectors(model, tmp_path / "v.floret")
