import copy
import pickle

import numpy as np
import pytest
from gensim.models import KeyedVectors
from gensim.models.callbacks import CallbackAny2Vec

from gensim_pu import PUModel

SMALL = {"vector_size": 24, "workers": 1}


@pytest.fixture(scope="module")
def sentences(world):
    return world.sentences()


@pytest.fixture(scope="module")
def general(world):
    return world.keyed(world.words(20, start=2), 24)


@pytest.fixture(scope="module")
def model(sentences, general):
    return PUModel(sentences, prior=general, **SMALL)


def assert_same(wv, expected):
    assert wv.index_to_key == expected.index_to_key
    np.testing.assert_array_equal(wv.vectors, expected.vectors)


def mean_cosine(before, after, words):
    return (before[words] * after[words]).sum(axis=1).mean()


def test_words_of_either_source_get_plain_vectors(world, model):
    assert type(model.wv) is KeyedVectors
    assert set(model.wv.index_to_key) == set(world.words(20))
    assert world.purity(model.wv, world.words(2), among=world.words(20, start=15)) == 1
    assert 0.5 < model.prior_strength < 1


@pytest.mark.parametrize(
    ("prior_size", "asked", "size", "fitted"),
    [(24, None, 124, 100), (384, None, 300, 100), (24, 10, 10, 10), (24, 150, 150, 126)],
)
def test_vector_size_is_that_of_the_result(world, sentences, prior_size, asked, size, fitted):
    general = world.keyed(world.words(15), prior_size)
    model = PUModel(sentences, vector_size=asked, prior=general, epochs=1)
    assert (model.vector_size, model.wv.vector_size, model.cv.vector_size) == (size, size, fitted)


def test_every_way_to_give_the_same_prior_agrees(model, sentences, general, tmp_path):
    general.save_word2vec_format(str(tmp_path / "glove.txt"), write_header=False)
    assert_same(PUModel(sentences, prior=tmp_path / "glove.txt", **SMALL).wv, model.wv)
    assert_same(PUModel(sentences, prior=general, vector_size=24, workers=2).wv, model.wv)
    stepwise = PUModel(prior=general, **SMALL)
    stepwise.build_vocab(sentences)
    stepwise.train(sentences)
    assert_same(stepwise.wv, model.wv)


def test_callbacks_see_joined_vectors_and_change_nothing(model, sentences, general):
    class Look(CallbackAny2Vec):
        def on_epoch_end(self, model):
            sizes.append(len(model.wv))

    sizes = []
    assert_same(PUModel(sentences, prior=general, callbacks=[Look()], **SMALL).wv, model.wv)
    assert set(sizes) == {240}


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"prior": None, "prior_limit": 5}, TypeError, "prior_limit= has no effect"),
        ({"prior": None, "prior_strength": 0.5}, TypeError, "prior_strength= has no effect"),
        ({"prior": {"a": [1]}}, TypeError, "prior must be KeyedVectors"),
        ({"prior": "no/such.vec"}, OSError, r"no[/\\]such.vec"),
        ({"prior_limit": -1}, ValueError, "0 or more"),
        ({"prior_limit": 2.5}, TypeError, "whole number"),
        ({"prior_strength": 2}, ValueError, "from 0"),
        ({"prior_strength": float("nan")}, ValueError, "from 0"),
        ({"prior_strength": "high"}, TypeError, "from 0"),
    ],
)
def test_bad_arguments_fail_before_the_corpus_is_read(general, arguments, error, message):
    def unread():
        raise AssertionError
        yield

    with pytest.raises(error, match=message):
        PUModel(unread(), **{"prior": general, **arguments})


def test_an_encoder_has_no_words_to_limit(encoder):
    with pytest.raises(TypeError, match="prior_limit"):
        PUModel(prior=encoder, prior_limit=10)


def test_a_foreign_prior_is_refused_before_training(world, sentences):
    with pytest.raises(ValueError, match="shares only 0 of"):
        PUModel(prior=world.keyed(world.words(40, start=30), 8)).build_vocab(sentences)


def test_a_saved_model_holds_no_encoder_and_goes_on_without_it(
    world, sentences, encoder, tmp_path, caplog
):
    model = PUModel(sentences, prior=encoder, **SMALL)
    model.save(tmp_path / "m.model", include_text=True)
    assert b"conftest" not in (tmp_path / "m.model").read_bytes()
    assert_same(pickle.loads(pickle.dumps(model)).wv, model.wv)
    loaded = PUModel.load(tmp_path / "m.model", mmap="r")
    assert_same(loaded.wv, model.wv)
    assert loaded.prior_strength == model.prior_strength
    loaded.update(world.sentences(n_words=17, seed=1))
    assert "24 new word(s)" in caplog.text
    assert world.purity(loaded.wv, world.words(17, start=15)) > 0.9
    assert mean_cosine(model.wv, loaded.wv, world.words(15)) > 0.9


def test_a_loaded_model_can_be_given_its_encoder_again(world, sentences, encoder):
    loaded = pickle.loads(pickle.dumps(PUModel(sentences, prior=encoder, **SMALL)))
    loaded.prior = encoder
    loaded.update(world.sentences(n_words=16, seed=1))
    assert set(world.words(16)) <= set(encoder.seen)


def test_an_update_keeps_the_axes_and_the_priors_words(world, model):
    grown = copy.deepcopy(model)
    changes = grown.update(world.sentences(n_words=17, seed=1))
    assert set(changes.new_words) == set(world.words(17, start=15))
    assert set(grown.wv.index_to_key) == set(world.words(20))
    assert mean_cosine(model.wv, grown.wv, world.words(20)) > 0.9


def test_a_new_strength_takes_effect_at_the_next_train(model):
    changed = copy.deepcopy(model)
    changed.prior_strength = 0.1
    changed.train()
    assert changed.prior_strength == 0.1


def test_an_inferred_vector_is_in_the_joined_space(world, model):
    uses = [["t5w1", "t5w2", "new", "t5w3", "t5w4"], ["t5w8", "new", "t5w9", "t5w7"]] * 3
    for each in (model, pickle.loads(pickle.dumps(model))):
        nearest = model.wv.similar_by_vector(each.infer_vector("new", uses), topn=3)
        assert [world.topic(word) for word, _ in nearest] == [5, 5, 5]


def test_subwords_answer_for_words_that_neither_source_has(world, sentences, general, tmp_path):
    model = PUModel(sentences, prior=general, subwords=True, **SMALL)
    assert set(model.wv.index_to_key) == set(world.words(20))
    assert world.topic(model.wv.most_similar("t5w123", topn=1)[0][0]) == 5
    model.save(tmp_path / "m.model")
    loaded = PUModel.load(tmp_path / "m.model")
    np.testing.assert_array_equal(loaded.wv["t5w123"], model.wv["t5w123"])
    assert_same(loaded.wv.to_plain(), model.wv)


def test_vectors_with_subwords_can_be_the_prior(world, sentences):
    general = PUModel(world.sentences(n_words=13, seed=2), subwords=True, **SMALL)
    model = PUModel(sentences, prior=general, prior_strength=1, **SMALL)
    assert world.purity(model.wv, world.words(15, start=13), among=world.words(13)) == 1
