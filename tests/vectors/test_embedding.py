import unicodedata

import numpy as np
import pytest

from gensim_pu import PUModel

RIVER, SCHOOL = (
    ["náà", "göl", "deniz", "dalga", "kıyı"],
    ["okul", "ders", "kitap", "kalem", "sınav"],
)
_random = np.random.default_rng(0)
SENTENCES = [_random.choice(topic, 8).tolist() for topic in [RIVER, SCHOOL] * 100]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("stored", ["NFC", "NFD"])
@pytest.mark.parametrize("typed", ["NFC", "NFD"])
def test_a_word_is_found_in_either_unicode_form(stored, typed):
    key, word = (unicodedata.normalize(form, "náà") for form in (stored, typed))
    sentences = [[unicodedata.normalize(stored, token) for token in s] for s in SENTENCES]
    model = PUModel(sentences, vector_size=4)
    assert model.tokenize(word) == [key]
    np.testing.assert_allclose(model.embed_texts([word])[0], model.wv.get_vector(key, True), 1e-5)


def test_unknown_words_are_left_out_with_a_warning():
    model = PUModel(SENTENCES, vector_size=4)
    with pytest.warns(UserWarning, match="1 token") as caught:
        partial = model.embed_texts(["okul abolitionists"])
    assert np.array_equal(partial, model.embed_texts(["okul"]))
    assert caught[0].filename == __file__ and "abolition" not in str(caught[0].message)


def test_the_vectorizer_uses_spelling_as_embed_texts_does():
    sklearn = pytest.importorskip("gensim_pu.sklearn", exc_type=ImportError)
    vectorizer = sklearn.PUVectorizer(model=PUModel(SENTENCES, vector_size=4, subwords=True))
    unseen, school, river = vectorizer.fit(SENTENCES).transform(["Kitaplar", "kitap", "deniz"])
    assert unseen @ school > 0.9 and unseen @ river < 0
