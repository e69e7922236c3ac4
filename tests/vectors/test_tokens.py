import unicodedata
import warnings

import numpy as np
import pytest

from gensim_pu import ModelStateError, PUModel
from gensim_pu.text import WordLookup
from gensim_pu.vectors import make_keyed_vectors
from gensim_pu.vectors.tokens import token_features

TOPICS = ["dakar", "géej", "ndox", "gaal", "jën"], ["daara", "téere", "jàng", "bind", "xalima"]
_random = np.random.default_rng(0)
TEXTS = [" ".join(_random.choice(topic, 8)) for topic in TOPICS * 100]


@pytest.fixture
def model():
    return PUModel.from_texts(TEXTS, vector_size=4, workers=1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("window", "expected"),
    [
        (0, [[0.6, 0.8], [0, 0], [0, 1]]),
        (1, [[0, 0, 1.2, 1.6, 0, 0], [0.6, 0.8, 0, 0, 0, 1], [0, 0, 0, 2, 0, 0]]),
        (
            2,
            [
                [0, 0, 0, 0, 1.2, 1.6, 0, 0, 0, 1],
                [0, 0, 0.6, 0.8, 0, 0, 0, 1, 0, 0],
                [0.6, 0.8, 0, 0, 0, 2, 0, 0, 0, 0],
            ],
        ),
    ],
)
def test_a_row_joins_unit_vectors_from_left_to_right(window, expected):
    wv = make_keyed_vectors(["a", "b"], None, np.array([[3, 4], [0, 7]]))
    features = token_features(wv, ["A", "unknown", "b"], window, WordLookup(wv.key_to_index))
    assert features.dtype == np.float32
    np.testing.assert_allclose(features, expected, 1e-6)


@pytest.mark.filterwarnings("error")
def test_tokens_are_found_as_typed_and_a_string_is_split(model):
    expected = model.embed_tokens(["dakar", "géej"])
    typed = ["Dakar", unicodedata.normalize("NFD", "GÉEJ")]
    for sentence in typed, tuple(typed), iter(typed), np.array(typed), "Dakar, géej!":
        np.testing.assert_array_equal(model.embed_tokens(sentence), expected)


@pytest.mark.filterwarnings("ignore:tokens that have no vector")
def test_phrases_are_joined_only_in_a_string():
    model = PUModel.from_texts(TEXTS + ["saint louis"] * 30, phrases=True, vector_size=4, workers=1)
    assert len(model.embed_tokens("Saint Louis")) == 1
    assert len(model.embed_tokens(["Saint", "Louis"])) == 2


def test_tokens_without_a_vector_get_zeros_and_one_warning(model):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        model.embed_tokens(["dakar"])
        features = model.embed_tokens(["dakar", ",", "", "Ndakaaru", ","], window=0)
        model.embed_tokens(["Tiés"])
    assert features.any(axis=1).tolist() == [True, False, False, False, False]
    assert [warning.filename for warning in caught] == [__file__]
    assert str(caught[0].message).startswith("4 token(s) have no vector and get zeros; subwords")


@pytest.mark.filterwarnings("error")
def test_an_unseen_word_is_spelled_as_in_training():
    model = PUModel.from_texts(TEXTS, subwords=True, vector_size=4, workers=1)
    features = model.embed_tokens([unicodedata.normalize("NFD", "TÉEREEM")], window=0)
    np.testing.assert_allclose(features[0], model.wv.get_vector("téereem", norm=True), 1e-5)


@pytest.mark.parametrize("empty", ["", []])
def test_an_empty_sentence_has_no_rows(model, empty):
    assert model.embed_tokens(empty).shape == (0, 12)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ([[["dakar"], ["ndox"]]], TypeError, "one sentence at a time"),
        ([[("dakar", "PROPN")]], TypeError, "without their tags"),
        ([None], TypeError, "a string or a list of tokens"),
        ([{"dakar", "ndox"}], TypeError, "not set"),
        ([["dakar"], -1], ValueError, "window must be"),
        ([["dakar"], 1.5], TypeError, "window must be"),
    ],
)
def test_bad_arguments_are_explained(model, arguments, error, message):
    with pytest.raises(error, match=message):
        model.embed_tokens(*arguments)


def test_an_untrained_model_is_refused():
    with pytest.raises(ModelStateError, match="embed_tokens"):
        PUModel().embed_tokens(["dakar"])
