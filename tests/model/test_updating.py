import copy
import pickle

import numpy as np
import pytest
from gensim.models.callbacks import CallbackAny2Vec

from gensim_pu import PUModel


@pytest.fixture
def corpus(corpus, holds_text):
    """A model without its text has forgotten its rare words, so there they are all in the batch."""
    return corpus if holds_text else corpus[:-1]


@pytest.fixture
def more(more, holds_text):
    return more if holds_text else [*more, ["a1", "Rumpelstiltskin", "a2"]]


def without_text(model):
    return pickle.loads(pickle.dumps(model))


def counts_of(model):
    return list(zip(model.wv.index_to_key, model.wv.expandos["count"].tolist(), strict=True))


@pytest.fixture(params=[True, False], ids=["with text", "without text"])
def holds_text(request):
    return request.param


@pytest.fixture
def grown(model, holds_text):
    return model if holds_text else without_text(model)


def test_counts_add_up_and_the_axes_stay(make, grown, corpus, more, holds_text, caplog):
    before = copy.deepcopy(grown.wv)
    changes = grown.update(iter(more))
    assert counts_of(grown) == counts_of(make(corpus + more))
    assert (changes.new_words, changes.dropped_words) == (["Rumpelstiltskin"], [])
    assert grown.wv.most_similar("Rumpelstiltskin")[0][0][0] == "b"
    cosines = {
        w: grown.wv.cosine_similarities(before[w], grown.wv[[w]])[0] for w in before.key_to_index
    }
    assert changes.stability == pytest.approx(np.mean([*cosines.values()]), abs=1e-5)
    assert changes.stability > 0.85
    assert changes.moved[0].word == min(cosines, key=cosines.get)
    assert changes.recounted == holds_text == ("own factors" not in caplog.text)
    assert "1 new word: Rumpelstiltskin" in str(changes)


def test_gensims_idiom_equals_update(grown, more, frozen):
    twin = copy.deepcopy(grown)
    twin.update(more, epochs=3)
    grown.build_vocab(more, update=True)
    grown.train(more, total_examples=grown.corpus_count, epochs=grown.epochs)
    assert frozen(grown) == frozen(twin)
    counts = counts_of(grown)
    grown.train(more)
    assert counts_of(grown) == counts
    with pytest.raises(ValueError, match="pass all the text"):
        without_text(grown).train(more)


def test_epochs_follow_the_batch_unless_they_were_given(corpus, more):
    for given, batch, expected in [(None, more, 2), (None, corpus[1:], 4), (5, more, 5)]:
        model = PUModel(corpus, vector_size=8, epochs=given, tol=0)
        before = len(model.loss_history)
        model.update(batch)
        assert len(model.loss_history) - before == expected


@pytest.mark.filterwarnings("ignore:a corpus of")
def test_a_model_that_is_outgrown_equals_a_fresh_fit_turned(make, corpus):
    model = make(corpus[::4], vector_size=20)
    model.wv.set_vecattr("a3", "checked", True)
    rest = [sentence for at, sentence in enumerate(corpus) if at % 4]
    model.update(rest)
    ours, fresh = (
        m.wv.get_normed_vectors() for m in (model, make(corpus[::4] + rest, vector_size=20))
    )
    assert np.allclose(ours @ ours.T, fresh @ fresh.T, atol=1e-2)
    assert [w for w in model.wv.index_to_key if model.wv.get_vecattr(w, "checked")] == ["a3"]


def test_a_word_whose_use_changes_moves_most(grown, corpus):
    among_d = [["a7", *s, "a7"] if s[0][0] == "d" else [w for w in s if w != "a7"] for s in corpus]
    assert grown.update(among_d).moved[0].word == "a7"


def test_saving_with_the_text_loses_nothing(model, corpus, more, tmp_path):
    model.save(tmp_path / "m", include_text=True)
    loaded = PUModel.load(tmp_path / "m")
    assert loaded.update(more).recounted
    model.update(more)
    assert np.allclose(loaded.wv.vectors, model.wv.vectors, atol=0.05)


def test_the_whole_text_can_be_given_back(model, corpus, more):
    loaded = without_text(model)
    loaded.update(more)
    loaded.train(more + corpus)
    assert loaded.update(more[:9]).recounted


def test_a_rare_word_adds_up_across_saves_with_the_text(make, corpus, tmp_path):
    make([*corpus[:200], ["a1", "Rumpelstiltskin", "a2"]]).save(tmp_path / "m", include_text=True)
    for at, expected in enumerate([[], [], [], ["Rumpelstiltskin"]]):
        model = PUModel.load(tmp_path / "m")
        assert model.update([[f"a{at}", "Rumpelstiltskin", "a3"]]).new_words == expected
        model.save(tmp_path / "m")
    assert model.wv.get_vecattr("Rumpelstiltskin", "count") == 5


def test_a_batch_with_no_known_pair_only_adds_counts(grown):
    assert grown.update([["hello"]]).stability > 0.9
    assert grown.raw_vocab["hello"] == 1 and np.isfinite(grown.wv.vectors).all()


def test_frequencies_can_announce_an_update(make, grown, corpus, more):
    grown.build_vocab_from_freq({"Rumpelstiltskin": 5}, update=True)
    grown.train(more)
    assert counts_of(grown) == counts_of(make(corpus + more))


def test_a_failed_update_leaves_the_model_as_it_was(grown, more, frozen):
    class Failing(CallbackAny2Vec):
        def on_epoch_end(self, model):
            assert "Rumpelstiltskin" in model.wv
            raise KeyboardInterrupt

    twin, held, events = copy.deepcopy(grown), grown.wv, list(grown.lifecycle_events)
    with pytest.raises(KeyboardInterrupt):
        grown.update(more, callbacks=[Failing()])
    for bad in ([], [*more, None], "more.txt"):
        with pytest.raises((TypeError, ValueError)):
            grown.update(bad)
    assert frozen(grown) == frozen(twin) and grown.wv is held and grown.lifecycle_events == events
    grown.update(more)
    twin.update(more)
    assert frozen(grown) == frozen(twin)


def test_what_cannot_be_updated(make, model, corpus, more):
    with pytest.raises(ValueError, match="trained model"):
        make().update(more)
    with pytest.raises(RuntimeError, match="without update"):
        make().build_vocab(more, update=True)
    model.vector_size = 9
    with pytest.raises(ValueError, match="set it back to 8"):
        model.update(more)
    untrained = make()
    untrained.build_vocab(corpus)
    untrained = without_text(untrained)
    untrained.build_vocab(more, update=True)
    with pytest.raises(ValueError, match="all the text"):
        untrained.train(more)
