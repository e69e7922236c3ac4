import copy
import pickle
from pathlib import Path

import numpy as np
import pytest
from gensim.models.phrases import Phrases
from gensim.test.utils import datapath

pytest.importorskip("sklearn")

from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks, estimator_html_repr

from gensim_pu import PUModel, TextReader, tokenize
from gensim_pu.sklearn import PUVectorizer

pytestmark = pytest.mark.filterwarnings("ignore:a corpus of")

TOPICS = (["ırmak", "göl", "deniz", "dalga", "kıyı"], ["okul", "ders", "kitap", "kalem", "sınav"])
LABELS = [0] * 100 + [1] * 100
_rng = np.random.default_rng(0)
TEXTS = [" ".join(_rng.choice(TOPICS[label], 8)) for label in LABELS]


@pytest.mark.parametrize(
    "check",
    [
        "check_no_attributes_set_in_init",
        "check_parameters_default_constructible",
        "check_get_params_invariance",
        "check_set_params",
    ],
)
def test_estimator_conventions(check):
    getattr(estimator_checks, check)("PUVectorizer", PUVectorizer())


def test_fit_and_transform_agree_through_clone_pickle_and_row_order():
    vectorizer = PUVectorizer(vector_size=4, language="tr")
    with pytest.raises(NotFittedError):
        vectorizer.transform(TEXTS)
    vectors = vectorizer.fit_transform(iter(TEXTS))
    assert (vectors.shape, vectors.dtype) == ((200, 4), np.float32)
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-6)
    for other in (pickle.loads(pickle.dumps(vectorizer)), clone(vectorizer).fit(TEXTS[::-1])):
        np.testing.assert_allclose(other.transform(np.array(TEXTS)), vectors, atol=1e-5)
    upper, lower, unknown = vectorizer.transform(["IRMAK!", "ırmak", "unheard"])
    np.testing.assert_allclose(upper, lower, atol=1e-6)
    assert not unknown.any()


def test_a_word_of_one_topic_weighs_more_than_one_as_common_in_both():
    texts = [f"{text} water" for text in TEXTS[:40]] + TEXTS[40:]
    texts[::5] = [f"{text} often" for text in texts[::5]]
    vectorizer = PUVectorizer(vector_size=4).fit(texts)
    weight = dict(zip(vectorizer.wv_.index_to_key, vectorizer.word_weights_, strict=True))
    assert weight["water"] > 2 * weight["often"]


def test_an_unseen_form_of_a_word_counts_by_its_letters():
    vectorizer = PUVectorizer(vector_size=8).fit(TEXTS)
    sea, school, query = vectorizer.transform(["göl deniz", "göl kitap", "göl denizde"])
    assert query @ sea > query @ school
    assert query @ sea > vectorizer.transform(["göl"])[0] @ sea


@pytest.mark.parametrize("texts", [["göl"], ["göl", "okul"], ["göl", "göl", ""]])
def test_a_very_few_texts_keep_every_dimension_of_the_word_vectors(texts):
    vectorizer = PUVectorizer(model=PUModel.from_texts(TEXTS, vector_size=4)).fit(texts)
    assert np.linalg.matrix_rank(vectorizer.transform(TOPICS[0] + TOPICS[1])) == 4


def test_grid_search():
    pipeline = make_pipeline(PUVectorizer(workers=1), LogisticRegression())
    search = GridSearchCV(
        pipeline, {"puvectorizer__vector_size": [2, 4]}, cv=2, error_score="raise"
    )
    assert search.fit(TEXTS, LABELS).predict(["Göl, deniz.", "Okul!"]).tolist() == [0, 1]


def test_a_column_of_a_table_gives_named_features():
    pandas = pytest.importorskip("pandas")
    columns = ColumnTransformer([("pu", PUVectorizer(vector_size=2), "text")])
    table = columns.set_output(transform="pandas").fit_transform(pandas.DataFrame({"text": TEXTS}))
    assert list(table) == ["pu__puvectorizer0", "pu__puvectorizer1"]


def test_two_labels_reach_words_known_only_from_extra_text(tmp_path):
    (tmp_path / "extra").write_text("\n".join(TEXTS), "utf-8")
    model = PUModel.from_texts(TEXTS, vector_size=4)
    for options in [
        {"extra_texts": TEXTS, "vector_size": 4},
        {"extra_texts": TextReader(tmp_path / "extra"), "vector_size": 4},
        {"model": model},
        {"model": model.wv},
    ]:
        pipeline = clone(make_pipeline(PUVectorizer(**options), LogisticRegression()))
        assert pipeline.fit(["göl", "okul"], [0, 1]).predict(["Deniz", "Kitap"]).tolist() == [0, 1]


def test_updating_a_wrapped_model_leaves_the_fitted_vectorizer_alone():
    model = PUModel.from_texts(TEXTS, vector_size=4)
    vectorizer = PUVectorizer(model=model)
    before = vectorizer.fit_transform(TEXTS)
    model.update(["yeni göl deniz dalga"] * 20)
    np.testing.assert_array_equal(vectorizer.transform(TEXTS), before)


def test_bad_input(tmp_path):
    model = PUModel.from_texts(TEXTS, vector_size=4)
    (tmp_path / "t").write_text("a")
    for options, texts, message in [
        ({}, "one text", "list of texts"),
        ({}, np.array(TEXTS)[:, None], "not a string"),
        ({"extra_texts": iter(TEXTS)}, TEXTS, "every fit"),
        ({"extra_texts": TextReader(tmp_path, language="tr")}, TEXTS, "splits the text itself"),
        ({"model": "news.model"}, TEXTS, "takes a PUModel"),
        ({"model": PUModel()}, TEXTS, "no trained vectors"),
        ({"model": model, "window": 3}, TEXTS, "window= is for training"),
        ({"model": model, "language": "tr"}, TEXTS, "language= is for training"),
        ({"model": model}, ["other words"], "no text has a word"),
    ]:
        with pytest.raises((TypeError, ValueError), match=message):
            PUVectorizer(**options).fit(texts)


def test_a_wrapped_models_own_tokeniser_reaches_other_processes():
    model = PUModel.from_texts(TEXTS, vector_size=4, tokenizer=lambda text: text.split())
    pipeline = make_pipeline(PUVectorizer(model=model), LogisticRegression())
    alone, parallel = (
        cross_val_score(pipeline, TEXTS, LABELS, cv=2, n_jobs=n, error_score="raise")
        for n in (1, 2)
    )
    assert alone.tolist() == parallel.tolist() == [1, 1]


@pytest.mark.parametrize("tokenizer", [str.split, lambda text: text.split()])
def test_an_unfitted_vectorizer_pickles_with_its_models_tokeniser(tokenizer):
    model = PUModel.from_texts(TEXTS, vector_size=4, tokenizer=tokenizer)
    copied = pickle.loads(pickle.dumps(PUVectorizer(model=model)))
    assert copied.tokenizer is None and copied.model.tokenize("A, b") == ["A,", "b"]


NEWS = Path(datapath("lee_background.cor")).read_text("utf-8").splitlines()[:120]
NOTES = [*NEWS, "Police met Okonkwright.", "Okonkwright spoke."]


@pytest.mark.parametrize("form", [list, tuple, np.array])
def test_a_fitted_vectorizer_gives_no_text_away(form):
    phrases = Phrases(map(tokenize, NOTES))
    vectorizer = PUVectorizer(extra_texts=form(NOTES), phrases=phrases, vector_size=4)
    pipeline = make_pipeline(vectorizer, LogisticRegression()).fit(NEWS[:4], [0, 1, 0, 1])
    content = pickle.dumps(pipeline)
    for shown in (repr(vectorizer), repr(pipeline), estimator_html_repr(pipeline), str(content)):
        assert "konk" not in shown and "Hundreds of" not in shown
    loaded = pickle.loads(content)
    np.testing.assert_array_equal(
        loaded.predict_proba(NEWS[4:9]), pipeline.predict_proba(NEWS[4:9])
    )
    with pytest.raises(ValueError, match=r"set_params\(extra_texts="):
        clone(loaded).fit(NEWS[:4], [0, 1, 0, 1])
    for other in (clone(vectorizer), copy.deepcopy(vectorizer)):
        for each in (other, pickle.loads(pickle.dumps(clone(other)))):
            np.testing.assert_array_equal(
                each.fit_transform(NEWS[:4]), vectorizer.transform(NEWS[:4])
            )


def test_a_search_in_other_processes_has_the_extra_texts():
    pipeline = make_pipeline(PUVectorizer(extra_texts=NOTES, workers=1), LogisticRegression())
    grid = {"puvectorizer__vector_size": [2, 4]}
    search = GridSearchCV(pipeline, grid, cv=2, n_jobs=2, error_score="raise")
    search.fit(["police said", "the fire"] * 2, [0, 1] * 2)
    assert search.best_score_ == 1 and "sydney" in search.best_estimator_[0].wv_


def test_prior_quick_reaches_the_model():
    with pytest.raises(TypeError, match="prior_quick=True has no effect"):
        PUVectorizer(prior_quick=True).fit(["a b c"] * 9)
