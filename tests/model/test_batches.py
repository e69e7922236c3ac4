"""No text is counted twice, no update is lost, and a saved file knows no rare word."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pytest
from compatibility import samples
from gensim.test.utils import datapath
from gensim.utils import RULE_DEFAULT, RULE_DISCARD, RULE_KEEP
from model.conftest import topical_sentences

from gensim_pu import PUModel, TextReader, __version__
from gensim_pu.model import view_of

NEWS = Path(datapath("lee_background.cor")).read_text("utf-8").splitlines()[:100]
OLD = Path(__file__).parents[1] / "compatibility/format_5"


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def saved(model, **options):
    model.save("saved", **options)
    return PUModel.load("saved")


KEPT = {
    "in memory": lambda model: model,
    "saved": saved,
    "saved with its text": lambda model: saved(model, include_text=True),
}


@pytest.mark.parametrize("kept", KEPT)
def test_no_earlier_batch_is_counted_again(model, corpus, more, frozen, kept):
    last = topical_sentences(30, 2)
    model.update(more)
    model.update(last)
    model = KEPT[kept](model)
    before = frozen(model)
    for again in (corpus, more, last[::-1], [[], *last][1:], last + corpus + more):
        with pytest.raises(ValueError, match="has read this text .* already"):
            model.update(again)
        with pytest.raises(ValueError, match="already"):
            model.build_vocab(again, update=True)
    assert frozen(model) == before


@pytest.mark.parametrize("kept", KEPT)
def test_a_batch_that_differs_only_in_its_new_word_is_new(model, kept):
    for word in ("quokka", "wombat"):
        model = KEPT[kept](model)
        assert model.update([["a1", word, "a2"]] * 5).new_words == [word]


def test_a_model_of_the_last_release_knows_its_latest_batch_and_its_totals():
    model = PUModel.load(OLD / "updated.model")
    with pytest.raises(ValueError, match="already"):
        model.update(samples.texts()[240:300])
    facts = view_of(model).facts()
    assert (facts["tokens"], facts["texts"], facts["made_by"]) == (2457, None, "0.1.0")
    assert view_of(saved(model)).facts() == facts
    assert saved(PUModel.load(OLD / "default.model")).update([["b1", "rare"]] * 3).new_words == []


def test_facts_are_totals_with_the_reading_options_but_no_wanted_value():
    Path("notes.csv").write_text("who,text\n" + 'Okonkwright,"a b c d"\nother,e f\n' * 400)
    reader = TextReader("notes.csv", column="text").where(who="Okonkwright")
    model = PUModel.from_texts(reader, vector_size=2)
    model.update(["a b c"] * 7)
    facts = view_of(saved(model)).facts()
    assert (facts["tokens"], facts["texts"], facts["made_by"]) == (1621, 407, __version__)
    assert facts["reading"] == [{"column": "text", "where": ["who"]}, {}]
    assert "sampled" not in facts["text"]


@pytest.mark.parametrize("options", [{}, {"phrases": True}, {"max_final_vocab": 300}])
def test_a_default_save_is_the_same_whatever_a_rare_number_was(options):
    def state(number):
        model = PUModel.from_texts([*NEWS, f"His record is {number}."], vector_size=4, **options)
        model.update([*NEWS[:9], f"The record {number} is lost."])
        return pickle.dumps(model.__getstate__() | {"attributes": None})

    assert state(4821337) == state(7700123)


def test_a_default_save_has_no_stem_of_rare_words_alone():
    notes = [f"The police met {name}" for name in ["smith", "smiths", "smithy"] * 3]
    model = PUModel.from_texts(NEWS + notes, vector_size=4)
    assert "smith" in view_of(model).fit.stems["stems"].index
    assert b"smith" not in pickle.dumps(model)
    loaded = saved(model)
    del loaded.wv  # Made again from the factors.
    np.testing.assert_allclose(loaded.wv.vectors, model.wv.vectors, atol=1e-4)


@pytest.mark.parametrize("how", ["min_count", "trim_rule"])
def test_a_dropped_phrase_is_not_saved_and_the_text_is_still_known(how):
    def rule(word, count, min_count):
        return RULE_DISCARD if "okonk" in word else RULE_DEFAULT

    texts = [*NEWS, *(f"{text[:40]} Thaddeus Okonkwright {text[40:80]}" for text in NEWS[:12])]
    options = {"min_count": 13} if how == "min_count" else {"trim_rule": rule}
    model = PUModel.from_texts(texts, phrases=True, vector_size=4, **options)
    is_joined = how == "trim_rule"  # A term under min_count is not learned.
    assert ("thaddeus_okonkwright" in model.tokenize("Thaddeus Okonkwright")) == is_joined
    loaded = saved(model)
    assert b"okonk" not in Path("saved").read_bytes()
    assert loaded.tokenize("United States") == ["united_states"]
    with pytest.raises(ValueError, match="already"):
        loaded.update(texts, trim_rule=rule)
    with pytest.raises(ValueError, match="other text"):
        loaded.train(texts[1:])
    loaded.train(texts)
    assert loaded.wv.index_to_key == model.wv.index_to_key
    with_text = saved(model, include_text=True)
    assert ("thaddeus_okonkwright" in with_text.tokenize("Thaddeus Okonkwright")) == is_joined


def test_a_discarded_name_does_not_stay_inside_a_phrase():
    ruled = dict.fromkeys(["thaddeus", "okonkwright", "laden"], RULE_DISCARD)
    ruled["bin_laden"] = RULE_KEEP
    texts = [*NEWS, *(f"{text[:40]} Thaddeus Okonkwright {text[40:80]}" for text in NEWS[:12])]
    model = PUModel.from_texts(
        texts, phrases=True, vector_size=4, trim_rule=lambda word, *_: ruled.get(word, RULE_DEFAULT)
    )
    assert b"okonk" not in pickle.dumps(model)
    assert "bin_laden" in model.wv and "prime_minister" in model.wv


def test_a_model_with_no_fingerprint_knows_its_text_though_rare_phrases_are_split():
    model = PUModel.from_texts(NEWS[:60], phrases=True, vector_size=4, max_final_vocab=100)
    model.update(NEWS[60:])  # Some words are dropped, and the fingerprints go with them.
    loaded = saved(model)
    for other in (NEWS[1:], [*NEWS, "one more text"]):
        with pytest.raises(ValueError, match="other text"):
            loaded.train(other)
    loaded.train(NEWS)
    assert view_of(loaded).text.n_sentences == len(NEWS)


def test_a_model_that_was_loaded_with_its_text_is_saved_with_it(model, more, corpus):
    loaded = saved(model, include_text=True)
    loaded.update(more)
    assert view_of(saved(loaded)).text.n_sentences == len(corpus + more)
    assert view_of(saved(copy.deepcopy(loaded))).text is not None
    assert view_of(saved(loaded, include_text=False)).text is None
    assert view_of(pickle.loads(pickle.dumps(loaded))).text is None
    loaded.build_vocab(more)  # Nobody has agreed to share this text.
    assert view_of(saved(loaded)).text is None and view_of(saved(model)).text is None


@pytest.mark.parametrize("name", ["m", "m.gz"])
def test_of_two_updates_of_one_file_the_second_fails(model, more, name):
    model.save(name)
    one, other, backup = (PUModel.load(name) for _ in range(3))
    one.update(more)
    other.update(topical_sentences(30, 2))
    one.save(name)
    with pytest.raises(FileExistsError, match="has changed since"):
        other.save(Path(name).resolve())
    assert PUModel.load(name).corpus_count == len(more)
    one.update(topical_sentences(9, 3))
    one.save(name)
    other.save("other")
    backup.save(name)  # Going back to an earlier model is no update.
    assert PUModel.load(name).train_count == 1


def test_an_error_about_a_text_of_the_wrong_type_does_not_quote_it(model):
    for call in (
        lambda: PUModel.from_texts([("Okonkwright", 1)]),
        lambda: PUModel.from_texts(["Okonkwright"], tokenizer=str.strip),
        lambda: model.embed_tokens([["Okonkwright"]]),
    ):
        with pytest.raises(TypeError, match="string") as caught:
            call()
        assert "okonk" not in str(caught.value).lower()
