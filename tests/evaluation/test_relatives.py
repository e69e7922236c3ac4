import warnings

import numpy as np
import pytest
from scipy import sparse

from gensim_pu.baselines import SparseVectors
from gensim_pu.evaluation import (
    Categories,
    Relatives,
    compare_models,
    evaluate,
    evaluate_relatives,
    read_test_set,
    relatives,
    translate_test_set,
)

ITEMS = (("big", "large", "huge"), ("fast", "quick", "rapid"), ("sea", "ocean"))


def at_angles(keyed, **degrees):
    angles = np.radians(list(degrees.values()))
    return keyed(degrees, np.column_stack([np.cos(angles), np.sin(angles)]))


def test_blocks_of_dense_or_sparse_vectors_rank_as_sorting_does(keyed, monkeypatch):
    monkeypatch.setattr(relatives, "_WORDS_AT_ONCE", 7)
    random = np.random.default_rng(0)
    words = [f"{i // 2:04}{i}" for i in range(60)]
    wv = keyed(words, random.normal(size=(60, 5)))
    items = [(w, *(x for x in random.choice(words, 4) if x[:4] != w[:4])) for w in words]
    expected = []
    for word, *wanted in items:
        order = [x for x, _ in wv.most_similar(word, topn=60) if x[:4] != word[:4]]
        expected.append(1 / (1 + min(map(order.index, wanted))))
    for vectors in (wv, SparseVectors(words, sparse.csr_array(wv.vectors), list("abcde"))):
        result = evaluate_relatives(vectors, Relatives(items))
        assert result.score == pytest.approx(np.mean(expected))
        assert result.interval[0] < result.score < result.interval[1]


def test_spelling_earns_nothing_and_only_listed_words_are_rivals(keyed):
    wv = at_angles(keyed, walk=0, walks=1, unlisted=2, sea=10, stroll=20)
    listed = Relatives([("Walk", "walks", "STROLL"), ("walks", "walk"), ("sea",)])
    result = evaluate_relatives(wv, listed)
    assert (result.score, result.n_items, result.n_dropped) == (0.5, 1, 2)


def test_equal_vectors_tie_for_last(keyed):
    wv = at_angles(keyed, big=0, large=0, sea=0, ocean=0)
    assert evaluate_relatives(wv, Relatives(ITEMS)).score == pytest.approx(1 / 3)


def test_unknown_words_are_skipped_or_wrong(keyed):
    wv = at_angles(keyed, big=0, large=5, fast=50, ocean=90)
    skipped, wrong = (evaluate(wv, Relatives(ITEMS), unknown=u)[0] for u in ("skip", "wrong"))
    assert (skipped.score, skipped.n_scored, wrong.n_scored) == (1, 1, 3)
    assert wrong.score == wrong.coverage == skipped.coverage == pytest.approx(1 / 3)
    for known in (at_angles(keyed, big=0), at_angles(keyed, other=0)):
        with pytest.raises(ValueError, match="cover 0% of its 3 items"):
            evaluate_relatives(known, Relatives(ITEMS))


def test_compared_models_face_the_same_rivals_and_relatives(keyed):
    small = at_angles(keyed, big=0, large=20, sea=80, ocean=90)
    large = at_angles(keyed, big=0, large=20, sea=80, ocean=90, quick=1, fast=2)
    first, second = compare_models({"small": small, "large": large}, Relatives(ITEMS)).scores
    assert (first.score, first.n_scored) == (second.score, second.n_scored) == (1, 2)
    assert first.coverage < second.coverage == 1


def test_words_that_list_each_other_are_one_unit(keyed):
    wv = at_angles(keyed, big=0, large=5)
    once = evaluate_relatives(wv, Relatives([("big", "large")]))
    twice = evaluate_relatives(wv, Relatives([("big", "large"), ("large", "big")]))
    assert twice.n_scored == 2 and twice.interval == once.interval


@pytest.mark.parametrize(
    "text",
    [
        "big\tlarge huge\nfast\tquick rapid\nsea\tocean\n",
        "word\tsynonyms\r\nbig\tlarge, huge\r\nfast\tquick, rapid\r\nsea\tocean\r\n",
        "big\tlarge\thuge\nfast\tquick\trapid\nsea\tocean\t\n",
        "big,large,huge\nfast,quick,rapid\nsea ocean\n",
        'big,"large, huge"\nfast,"quick, rapid"\nsea,ocean\n',
        "# mine\nbig large huge\n\nfast quick rapid\nsea ocean\n",
        "big: large, huge\nfast: quick, rapid\nsea: ocean\n",
        "big: large huge\nfast: quick, rapid\nfast: quick\nsea: ocean\nbig: large huge\n",
        "big;large\nbig;huge\nfast;quick\nfast;rapid\nsea;ocean\n",
    ],
)
def test_layouts(write, text):
    assert read_test_set(write(text), task="relatives").items == ITEMS


def test_phrases_survive_where_spaces_do_not_separate(write):
    text = "car: auto, motor car\nice cream: frozen dessert\n"
    found = read_test_set(write(text), task="relatives").items
    assert found == (("car", "auto", "motor car"), ("ice cream", "frozen dessert"))


@pytest.mark.parametrize(
    ("text", "message"),
    [("big\nfast\n", "has no relatives"), ("big:\nlarge, huge\n", "line 1.*on one line")],
)
def test_bad_files(write, text, message):
    with pytest.raises(ValueError, match=message):
        read_test_set(write(text), task="relatives")


def test_the_kind_is_never_guessed_but_a_file_may_state_it(write, tmp_path):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert isinstance(read_test_set(write("big: large, huge\nsea: ocean\n")), Categories)
    with pytest.raises(ValueError, match="task='relatives'"):
        read_test_set(write("big\tlarge huge\nfast\tquick\nsea\tocean\n"))
    Relatives(ITEMS).save(tmp_path / "saved.tsv")
    saved = read_test_set(tmp_path / "saved.tsv")
    assert (saved.task, saved.items) == ("relatives", ITEMS)


def test_relatives_are_not_translated():
    with pytest.raises(TypeError, match="relatives, which cannot be translated"):
        translate_test_set(Relatives(ITEMS), {"big": "groot"})


def test_a_part_of_speech_is_no_relative(write):
    rows = 'big,adj,"large, huge"\nfast,adj,quick,rapid\nsea,n,ocean\n'
    assert read_test_set(write("word,pos,synonyms\n" + rows), task="relatives").items == ITEMS
    for text in (rows, "big,large,adj\n", "".join(f"w{n},nomino,r{n}\n" for n in range(9))):
        with pytest.raises(ValueError, match="part of speech.*header"):
            read_test_set(write(text), task="relatives")
    with pytest.raises(ValueError, match="task='relatives'"):
        read_test_set(write("word,pos,synonyms\n" + rows))
