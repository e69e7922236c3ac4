import json
import pickle

import numpy as np
import pytest
from gensim.models import Phrases

from gensim_pu import PUModel, TextReader
from gensim_pu.corpus import Source
from gensim_pu.text.processor import TextProcessor

TOPICS = (["ırmak", "göl", "deniz", "dalga", "kıyı"], ["okul", "ders", "kitap", "kalem", "sınav"])
SMALL = {"vector_size": 4, "workers": 1}


@pytest.fixture(scope="module")
def texts():
    rng = np.random.default_rng(0)
    lines = [" ".join(rng.choice(TOPICS[i // 100], 8)) for i in range(200)]
    return [line + (", New York." if i % 5 == 0 else ".") for i, line in enumerate(lines)]


@pytest.fixture(scope="module")
def model(texts):
    return PUModel.from_texts(iter(texts), language="tr", phrases=True, **SMALL)


def test_a_loaded_model_treats_text_as_training_did(model, tmp_path):
    model.save(tmp_path / "m")
    loaded = PUModel.load(tmp_path / "m")
    assert "new_york" in loaded.wv
    assert loaded.tokenize("IRMAK, New York!") == ["ırmak", "new_york"]
    np.testing.assert_allclose(
        loaded.embed_texts(["IRMAK", "New York?"]),
        [loaded.wv.get_vector(word, norm=True) for word in ("ırmak", "new_york")],
        atol=1e-6,
    )


def test_texts_of_one_topic_are_close(model):
    water, more_water, school = model.embed_texts(["göl deniz", "dalga kıyı", "okul ders"])
    assert water @ more_water > 0.5 > water @ school


def test_a_text_without_known_words_gets_zeros_and_a_warning(model):
    with pytest.warns(UserWarning, match="2 of 3 texts.*position 1"):
        vectors = model.embed_texts(["göl", "unheard", ""])
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), [1, 0, 0], atol=1e-6)
    assert model.embed_texts([]).shape == (0, 4)


def test_a_reader_and_a_column_equal_the_strings(model, texts, tmp_path):
    pandas = pytest.importorskip("pandas")
    table = pandas.DataFrame({"id": range(200), "text": texts}, index=range(200, 0, -1))
    table.to_csv(tmp_path / "t.csv")
    reader = TextReader(tmp_path / "t.csv", column="text", language="tr")
    for source, options in [(reader, {}), (table.text, {"language": "tr"})]:
        other = PUModel.from_texts(source, phrases=True, **options, **SMALL)
        np.testing.assert_array_equal(other.wv.vectors, model.wv.vectors)
    with pytest.raises(TypeError, match="one column"):
        PUModel.from_texts(table)
    with pytest.raises(TypeError, match="pass language= to it"):
        PUModel.from_texts(reader, language="az")


def test_a_reader_follows_the_model_or_is_refused(model, tmp_path):
    (tmp_path / "t").write_text("IRMAK")
    expected = model.embed_texts(["ırmak"])
    np.testing.assert_array_equal(model.embed_texts(TextReader(tmp_path / "t")), expected)
    with pytest.raises(ValueError, match="another way"):
        model.embed_texts(TextReader(tmp_path / "t", strip_marks=True))


def test_missing_values_keep_their_place():
    with pytest.warns(UserWarning, match="2 text.*position 1"):
        found = list(TextProcessor().sentences(["A", None, float("nan"), "b"]))
    assert found == [["a"], [], [], ["b"]]


@pytest.mark.parametrize(
    ("bad", "message"),
    [("corpus.txt", "TextReader"), (["a", b"b"], "text 1 is bytes"), ({"a": "b"}, "one dict")],
)
def test_what_is_not_a_list_of_texts_is_refused(bad, message):
    with pytest.raises(TypeError, match=message):
        PUModel.from_texts(bad)


def test_own_tokenizer_is_asked_for_again(texts):
    def split(text):
        return text.strip(".").split()

    model = PUModel.from_texts(texts, tokenizer=split, **SMALL)
    loaded = pickle.loads(pickle.dumps(model))
    with pytest.raises(ValueError, match="tokenizer="):
        loaded.embed_texts(["York"])
    np.testing.assert_array_equal(
        loaded.embed_texts(["York"], tokenizer=split), model.embed_texts(["York"])
    )


def test_state_is_plain_data_and_keeps_given_phrases():
    sentences = [["bank", "of", "england", f"w{i}"] for i in range(30)]
    phrases = Phrases(sentences, threshold=0.1, connector_words={"of"}, delimiter="+")
    processor = Source.of([], raw=True, phrases=phrases, tokenizer=str.split).read().processor
    restored = TextProcessor.from_state(json.loads(json.dumps(processor.to_state())))
    assert restored.tokenize("The bank of england !") == ["The", "bank+of+england", "!"]


@pytest.mark.parametrize("case", [str.lower, str.title])
def test_a_model_of_token_lists_embeds_in_its_own_letter_case(texts, case):
    model = PUModel([case(text).split() for text in texts], **SMALL)
    expected = model.wv.get_vector(case("okul"), norm=True)
    np.testing.assert_allclose(model.embed_texts(["Okul!"])[0], expected, atol=1e-6)


def test_subwords_embed_unseen_words_by_their_spelling(texts):
    model = PUModel.from_texts(texts, subwords=True, **SMALL)
    expected = model.wv.get_vector("kitaplar", norm=True)
    np.testing.assert_allclose(model.embed_texts(["Kitaplar zzzz"])[0], expected, atol=1e-6)


def test_word_chars_and_spellings_are_saved(texts, tmp_path):
    options = {"word_chars": "-", "replace": {"ğ": "g", "ö": "o"}}
    PUModel.from_texts(texts, **options, **SMALL).save(tmp_path / "m")
    loaded = PUModel.load(tmp_path / "m")
    assert "gol" in loaded.wv and loaded.tokenize("GÖL dağ-taş") == ["gol", "dag-taş"]


def test_a_vectorizer_takes_word_chars_and_spellings(texts, model):
    vectorizer = pytest.importorskip("gensim_pu.sklearn").PUVectorizer
    fitted = vectorizer(word_chars="-", replace={"ö": "o"}, **SMALL).fit(texts)
    rows = pickle.loads(pickle.dumps(fitted)).transform(["göl", "gol", "göl-göl"])
    assert rows.any(axis=1).tolist() == [True, True, False]
    assert vectorizer(model=model.wv, replace={"o": "ö"}).fit(texts).transform(["gol"]).any()
    with pytest.raises(ValueError, match="segment= is for training"):
        vectorizer(model=model, segment=False).fit(texts)
