import copy
import logging
import pickle
import tempfile
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from gensim.corpora import Dictionary
from gensim.models import CoherenceModel, KeyedVectors, Phrases, TranslationMatrix, Word2Vec
from gensim.models.callbacks import CallbackAny2Vec
from gensim.similarities import SparseTermSimilarityMatrix, WordEmbeddingSimilarityIndex
from gensim.test.utils import common_texts
from gensim.utils import RULE_DEFAULT, RULE_DISCARD

from gensim_pu import PUModel, export_vectors
from gensim_pu.evaluation import WordPairs, evaluate


class AfterEpoch(CallbackAny2Vec):
    def __init__(self, action):
        self.on_epoch_end = action


def knows_topics(wv):
    return all(wv.most_similar(f"{topic}5")[0][0][0] == topic for topic in "abcd")


def test_wv_is_plain_and_learned(model):
    wv = model.wv
    assert type(wv) is type(model.cv) is KeyedVectors and knows_topics(wv)
    assert wv.vectors.dtype == np.float32 and wv.vectors.flags.c_contiguous
    assert wv.expandos["count"].dtype == np.int64 and (np.diff(wv.expandos["count"]) <= 0).all()
    assert (model.corpus_count, model.corpus_total_words, model.train_count) == (201, 1603, 1)
    assert model.get_latest_training_loss() == model.loss_history[-1] < model.loss_history[0]
    assert [e["event"] for e in model.lifecycle_events] == ["build_vocab", "train", "created"]
    assert str(model) == "PUModel<vocab=48, vector_size=8, rho=0.0625>"
    assert model.raw_vocab["Rumpelstiltskin"] == 1
    assert 0 < model.estimate_memory()["total"] < model.estimate_memory(10**5)["total"]


@pytest.mark.parametrize("shape", [list, iter, lambda c: Phrases(c, threshold=1e9)[iter(c)]])
def test_the_two_step_idiom_equals_the_constructor(make, model, corpus, frozen, shape):
    sentences, stepwise = shape(corpus), make()
    stepwise.build_vocab(sentences, progress_per=10)
    held = stepwise.wv
    assert held.index_to_key == model.wv.index_to_key and held.most_similar("a1")
    counts = stepwise.train(sentences, total_examples=stepwise.corpus_count, epochs=stepwise.epochs)
    assert counts == (3 * 1602, 3 * 1603)
    assert frozen(stepwise) == frozen(model)
    assert held is stepwise.wv and held.norms is None


def test_files_workers_and_scratch_space_change_nothing(make, model, corpus, frozen, tmp_path):
    (tmp_path / "a.txt").write_text("\n".join(map(" ".join, corpus)))
    with make(corpus_file=tmp_path / "a.txt", workers=3, max_memory="8GB") as other:
        twin = copy.deepcopy(other)
    assert frozen(other) == frozen(model)
    with pytest.raises(ValueError, match="does not hold"):
        other.train()
    twin.max_memory = None
    assert twin.train() == model.train() and frozen(twin) == frozen(model)


@pytest.mark.parametrize("arguments", [{"min_count": 10**6}, {"callbacks": [AfterEpoch(int)]}, {}])
def test_no_scratch_file_stays_open_after_an_error(make, corpus, monkeypatch, arguments):
    opened, original = [], tempfile.TemporaryFile

    def watched(**options):
        opened.append(original(**options))
        return opened[-1]

    monkeypatch.setattr(tempfile, "TemporaryFile", watched)
    with (
        pytest.raises((TypeError, ValueError)) as caught,
        make(corpus, max_memory="16GB", **arguments) as model,
    ):
        model.train(corpus[1:])
    assert caught.traceback and opened and all(file.closed for file in opened)


def test_frequencies_first_and_the_text_later(make, model, corpus, frozen):
    frequencies, stepwise = Counter(sum(corpus, []), ghost=50), make()
    stepwise.build_vocab_from_freq(frequencies)
    assert "ghost" in stepwise.wv
    with pytest.raises(ValueError, match="fewer than two of the 49"):
        stepwise.train([["x", "y"]])
    with pytest.warns(UserWarning, match="no usable context.*ghost"):
        stepwise.train(corpus)
    assert frozen(stepwise) == frozen(model) and stepwise.left_out == ["ghost"]
    for bad in ([("a", 1)], {"a": -1}, {1: 5}, {"a": float("nan")}):
        with pytest.raises((TypeError, ValueError), match="word_freq"):
            stepwise.build_vocab_from_freq(bad)


def test_training_again_goes_on_and_refuses_other_text(model, corpus, more, frozen):
    counts = model.wv.expandos["count"].tolist()
    model.train(corpus[::-1], epochs=2)
    assert model.wv.expandos["count"].tolist() == counts
    assert len(model.loss_history) > 3 and (np.diff(model.loss_history) <= 0).all()
    before = frozen(model)
    for other in (more, corpus[1:], []):
        with pytest.raises(ValueError, match="update"):
            model.train(other)
    assert frozen(model) == before
    with pytest.raises(RuntimeError, match="build_vocab"):
        PUModel().train(corpus)


@pytest.mark.parametrize(
    "edit",
    [
        lambda m: m.wv.vectors.__setitem__(0, 1),
        lambda m: setattr(m.wv, "vectors", np.ones((48, 8), np.float32)),
        lambda m: setattr(m, "wv", KeyedVectors(8)),
    ],
)
def test_edits_to_wv_are_never_overwritten_unasked(make, model, corpus, frozen, edit):
    edited = make()
    edited.build_vocab(corpus)
    edit(edited)
    with pytest.raises(ValueError, match="prior="):
        edited.train(corpus)
    del edited.wv
    edited.train(corpus)
    assert frozen(edited) == frozen(model)


def test_each_hook_sees_current_vectors_and_can_save(make, model, corpus, frozen, tmp_path):
    calls = []

    class Watcher:
        def __getattr__(self, hook):
            def look(seen):
                seen.save(tmp_path / "m")
                assert np.array_equal(PUModel.load(tmp_path / "m").wv.vectors, seen.wv.vectors)
                assert seen.wv.most_similar("a1", topn=None).max() == pytest.approx(1, abs=1e-5)
                calls.append((hook, seen.wv.vectors.tobytes()))

            return look

    watched = make(callbacks=[Watcher()])
    watched.build_vocab(corpus)
    watched.train(corpus)
    assert frozen(watched) == frozen(model)
    watched.train(corpus)
    epoch = ["on_epoch_begin", "on_epoch_end"]
    assert [hook for hook, _ in calls] == ["on_train_begin", *epoch * 3, "on_train_end"]
    assert len({vectors for _, vectors in calls}) == 4


def test_an_interrupt_leaves_the_last_whole_epoch(make, corpus):
    seen = []

    def interrupt(model):
        seen.append(model.wv.vectors.copy())
        if len(seen) == 2:
            raise KeyboardInterrupt

    model = make()
    model.build_vocab(corpus)
    with pytest.raises(KeyboardInterrupt):
        model.train(corpus, callbacks=[AfterEpoch(interrupt)])
    assert len(model.loss_history) == 2 and np.array_equal(model.wv.vectors, seen[1])
    model.train(corpus, epochs=1)
    assert len(model.loss_history) == 3


def test_two_models_train_at_once_and_a_busy_one_refuses(make, model, corpus, frozen):
    both_running = threading.Barrier(2, timeout=60)

    def meet(busy):
        both_running.wait()
        for change in (busy.train, busy.close, lambda: setattr(busy, "rho", 0.5)):
            with pytest.raises(ValueError, match="busy"):
                change()

    with ThreadPoolExecutor(2) as threads:
        jobs = [threads.submit(make, corpus, workers=2, callbacks=[AfterEpoch(meet)]) for _ in "ab"]
    assert [frozen(job.result()) for job in jobs] == [frozen(model)] * 2


def test_dictionaries(make, corpus, frozen, caplog):
    dictionary = Dictionary(corpus)
    dictionary.filter_tokens([dictionary.token2id["a0"]])
    by_tokens = make(corpus, dictionary=dictionary)
    assert "a0" not in by_tokens.wv and by_tokens.corpus_total_words == 1603
    assert frozen(make(map(dictionary.doc2idx, corpus), dictionary=dictionary)) == frozen(by_tokens)
    with caplog.at_level(logging.INFO):
        by_bags = make(map(dictionary.doc2bow, corpus), dictionary=dictionary)
    assert "bags of words" in caplog.text
    assert by_bags.contexts == ("window",) and knows_topics(by_bags.wv)
    dictionary.add_documents([["novel"]])
    bag = dictionary.doc2bow(["novel", "c1", "c2", "c3"])
    vector = by_bags.infer_vector("novel", [bag], dictionary=dictionary)
    assert by_bags.wv.most_similar([vector])[0][0][0] == "c"
    with pytest.raises(ValueError, match="same form"):
        by_bags.update(corpus)


def test_a_trim_rule_is_used_and_asked_for_again(make, corpus, more, tmp_path):
    def rule(word, count, min_count):
        return RULE_DISCARD if word == "a1" else RULE_DEFAULT

    make(corpus, trim_rule=rule).save(tmp_path / "m")
    loaded = PUModel.load(tmp_path / "m")
    with pytest.raises(ValueError, match="again as trim_rule="):
        loaded.build_vocab(more, update=True)
    more.append(more[-1])
    loaded.build_vocab(more, update=True, trim_rule=rule)
    loaded.train(more)
    assert "a1" not in loaded.wv and "Rumpelstiltskin" in loaded.wv
    loaded.build_vocab(corpus)
    assert "a1" in loaded.wv


@pytest.mark.parametrize(("sentences", "size"), [(common_texts, 10), ([["a", "b"]], 500)])
def test_toy_corpora_give_usable_vectors_and_a_warning(sentences, size):
    with pytest.warns(UserWarning, match="too small") as caught:
        wv = PUModel(sentences, min_count=1, vector_size=size).wv
    assert caught[0].filename == __file__
    assert set(wv.index_to_key) == set(sum(sentences, []))
    assert np.isfinite(wv.vectors).all() and wv.vectors.any(axis=1).all()


def test_awkward_words_get_one_warning(make, corpus):
    with pytest.warns(UserWarning, match="'alone'") as caught:
        model = make(corpus + [["alone"]] * 9, contexts=["window"])
    assert len(caught) == 1 and model.left_out == ["alone"] and "alone" not in model.wv
    with pytest.warns(UserWarning, match="white space.*'new york'"):
        make().build_vocab(corpus + [["new york", "a1"]] * 5)


def test_gensims_tools_work_on_wv(make, model, corpus, tmp_path):
    wv = model.wv
    (tmp_path / "analogies").write_text(": all\na1 a2 b1 b2\n")
    section = wv.evaluate_word_analogies(tmp_path / "analogies")[1][-1]
    assert len(section["correct"] + section["incorrect"]) == 1
    (tmp_path / "pairs").write_text("a1\ta2\t9\nb1\tb2\t9\na1\tb1\t1\nc1\td1\t1\n")
    assert wv.evaluate_word_pairs(tmp_path / "pairs")[0][0] > 0.8
    files = str(tmp_path / "vectors"), str(tmp_path / "counts")
    wv.save_word2vec_format(*files)
    again = KeyedVectors.load_word2vec_format(*files)
    assert again.get_vecattr("a1", "count") == wv.get_vecattr("a1", "count")
    dictionary = Dictionary(corpus)
    soft = SparseTermSimilarityMatrix(WordEmbeddingSimilarityIndex(wv), dictionary)
    a1, a2, b1 = (dictionary.doc2bow([word]) for word in ("a1", "a2", "b1"))
    assert soft.inner_product(a1, a2) > soft.inner_product(a1, b1)
    topics = [["a1", "a2", "a3"], ["a1", "b1", "c1"]]
    coherence = CoherenceModel(
        topics=topics, texts=corpus, dictionary=dictionary, coherence="c_w2v", keyed_vectors=wv
    ).get_coherence_per_topic()
    assert coherence[0] > coherence[1]
    pairs = [(word, word) for word in wv.index_to_key]
    other = make(corpus, seed=2).wv
    translation = TranslationMatrix(wv, other, pairs).translate(["c3"], 1, 0, None, wv, other)
    assert translation["c3"][0][0] == "c"
    joined = corpus + [["a1", "new", "york", "b2"], ["c1", "new", "york", "d2"]] * 5
    assert "new_york" in make(Phrases(joined, min_count=6, threshold=5)[joined]).wv


@pytest.mark.parametrize("subwords", [False, True])
def test_a_new_word_is_placed_among_its_topic_before_and_after_saving(make, corpus, subwords):
    model = make(corpus, subwords=subwords)
    uses = [["c1", "c2", "novel", "c3", "c4"], ["c5", "novel", "c6"]]
    vector = model.infer_vector("novel", iter(uses))
    assert model.wv.most_similar([vector])[0][0][0] == "c" and "novel" not in model.wv
    loaded = pickle.loads(pickle.dumps(model))
    assert np.array_equal(loaded.infer_vector("novel", uses), vector)
    assert type(loaded.wv) is type(model.wv) and ("a111" in loaded.wv) == subwords
    if subwords:
        assert np.array_equal(loaded.wv["a111"], model.wv["a111"])
        assert loaded.update(corpus[:50]).stability > 0.9 < model.update(corpus[:50]).stability


def test_a_budget_covers_the_prior_and_an_update_without_text(make, model, corpus, more, frozen):
    with pytest.raises(ValueError, match="with the prior.*prior_limit"):
        make(corpus, prior=model.wv, max_memory="1MB")
    model.close()
    twin = copy.deepcopy(model)
    model.max_memory = "1MB"
    with pytest.raises(ValueError, match="max_memory"):
        model.update(more)
    model.max_memory, model.workers = "16GB", 2
    model.update(more)
    twin.update(more)
    assert frozen(model) == frozen(twin)


def test_raw_texts_are_split_the_same_way_ever_after(corpus, more):
    texts = [" ".join(sentence).upper() + "." for sentence in corpus]
    model = PUModel.from_texts(iter(texts), vector_size=8, epochs=3)
    assert model.tokenize("A1, B2!") == ["a1", "b2"]
    a, also_a, b = model.embed_texts(["A1 A2.", "a3", "B1"])
    assert a @ also_a > a @ b
    model.train(texts)
    assert model.update([" ".join(s).upper() for s in more]).new_words == ["rumpelstiltskin"]


@pytest.mark.parametrize(
    "take", [lambda m: m, lambda m: m.wv, lambda m: pickle.loads(pickle.dumps(m))]
)
def test_the_random_vectors_of_build_vocab_are_never_passed_off_as_trained(
    make, corpus, tmp_path, take
):
    model, pairs = make(), WordPairs([("a1", "a2", 1), ("a1", "b1", 0), ("b1", "b2", 1)])
    model.build_vocab(corpus)
    uses = [
        lambda given: export_vectors(given, tmp_path / "v.vec"),
        lambda given: evaluate(given, pairs),
        lambda given: make(corpus, prior=given),
    ]
    for use in uses:
        with pytest.raises(ValueError, match="train the model first"):
            use(take(model))
    model.train()
    assert all(use(take(model)) for use in uses)


def test_gensims_own_untrained_model_is_refused_too(corpus, tmp_path):
    model = Word2Vec()
    model.build_vocab(corpus)
    with pytest.raises(ValueError, match="train the model first"):
        export_vectors(model, tmp_path / "v.vec")


@pytest.mark.parametrize("setting", [{"x_max": 1e6}, {"x_max": 1e3, "weight_exponent": 2}])
def test_weights_too_weak_for_the_penalty_get_the_collapse_warning(make, corpus, setting):
    with pytest.warns(UserWarning, match="collapsed.*x_max"):
        make(corpus, **setting)


def test_word2vecs_other_habits_work_or_say_what_to_write(make, model, corpus, tmp_path):
    model.wv.save_word2vec_format(tmp_path / "v.txt")
    other = make()
    other.build_vocab(corpus)
    other.wv.intersect_word2vec_format(tmp_path / "v.txt", lockf=1.0)
    assert np.array_equal(other.wv.vectors, model.wv.vectors)
    with pytest.raises(ValueError, match="prior="):
        other.train()
    with pytest.raises(AttributeError, match="call build_vocab"):
        other.scan_vocab(corpus)
