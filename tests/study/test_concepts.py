"""Scores and axes on a text whose topics are known."""

import pickle

import numpy as np
import pytest

from gensim_pu import Document
from gensim_pu.analysis import Study
from gensim_pu.study.columns import Groups
from gensim_pu.study.differences import Means, difference_p_value

TOPICS = "abcdefghijklmnopqrstuvwx"


def words(topic, letters="abcd"):
    return [f"{topic}o{letter}" for letter in letters]


@pytest.fixture(scope="module")
def documents():
    """The left favours topic a, and uses "drift" in it. "bank" is in c and d, and "plain" in e."""
    random, documents = np.random.default_rng(0), []
    for author in range(24):
        side = ["left", "right"][author % 2]
        extra = {"ab"[author % 2]: "drift", "c": "bank", "d": "bank", "e": "plain"}
        for topic in [*random.choice([*TOPICS], 50), *"abcde" * 2, *"a" * 12 * (side == "left")]:
            tokens = [*random.choice(words(topic, "abcdefgh"), 12)]
            tokens.insert(6, extra.get(topic, "the"))
            metadata = {"author": author, "side": side, "topic": topic}
            documents.append(Document(" ".join(tokens).capitalize() + ".", metadata))
    return documents


@pytest.fixture(scope="module")
def study(documents):
    return Study(documents, "author", vector_size=24, workers=1)


def test_the_test_keeps_its_level_when_units_cross_groups():
    random, found = np.random.default_rng(0), []
    units, grouping = np.repeat(np.arange(20), 2), Groups("x", [*"abc"], np.empty(0))
    for seed in range(300):
        groups = np.concatenate([random.permutation(3)[:2] for _ in range(20)])
        values = random.normal(size=20)[units] + random.normal(size=40)
        means = Means(units, groups, values, random.uniform(1, 3, 40))
        found.append(difference_p_value(grouping, [means], [1], seed))
    assert 0.02 < np.mean(np.array(found) < 0.05) < 0.08


def test_a_favoured_topic_is_found(study):
    left, right = table = study.score("ao*", "side")
    assert right.high < left.low and left.score > left.random_high
    assert table.p_value < 0.05
    assert study.score("ko*", "side").p_value > 0.05
    assert study.score("ko*", "side", negative="ao*")[0].high < 0


def test_documents_are_scored_in_order(study, documents):
    with pytest.warns(UserWarning, match="seeds.*'zzz'"):
        table = study.score([*words("c"), "zzz"], where={"author": 3})
    assert "'zzz'" in table.note
    assert max(table, key=lambda row: row.score).metadata["topic"] == "c"
    assert all(row.text == documents[row.index].text for row in table)


def test_one_unit_gives_no_interval_and_no_test(study):
    table = study.score("ao*", "side", where=lambda d: d.metadata["author"] < 2)
    assert [row.low for row in table] == [None, None] and table.p_value is None
    assert "Too few units" in table.note


def test_words_lie_towards_their_pole_and_move_by_group(study):
    line = study.axis(words("a"), words("b"))
    first, second = line.project(["aoh", "boh"])
    assert line.coherence == 1 and second.high < 0 < first.low
    left, right = line.project("drift", "side")
    assert right.high < left.low and left.p_value < 0.01
    assert line.project("drift", where={"side": "left"})[0].score == pytest.approx(left.score)


def test_small_groups_do_not_drift(study):
    line = study.axis(words("a"), words("b"))
    alone = line.project("aoh", "author", bins=24)
    assert np.mean([r.score for r in alone]) == pytest.approx(
        line.project("aoh")[0].score, abs=0.03
    )


def test_an_axis_of_mixed_poles_is_not_coherent(study):
    with pytest.warns(UserWarning, match="not coherent"):
        study.axis(["aoa", "boa", "coa"], ["aob", "bob", "cob"])


def test_weat_is_the_published_effect_size(study):
    x, y, a, b = words("a", "efg"), words("b", "efg"), words("a"), words("b")
    cosine = study.wv.similarity
    s = np.array([np.mean([cosine(w, p) - cosine(w, q) for p in a for q in b]) for w in x + y])
    (row,) = study.weat(x, y, a, b)
    assert row.score == pytest.approx((s[:3].mean() - s[3:].mean()) / s.std(ddof=1), abs=1e-4)
    assert all(r.low < row.score < r.high for r in study.weat(x, y, a, b, "author", bins=2))


def test_weights_below_zero_make_the_opposite_concept(study):
    expected = study.score("ao*", "side", negative="boa")
    found = study.score({"ao*": 2, "boa": -2, "coa": 0}, "side")
    assert found == expected and (found.title, found.note) == (expected.title, expected.note)


def test_weights_count_within_a_pole_and_between_poles(study):
    def scores(seeds):
        return {row.group: row.score for row in study.score(seeds, "topic")}

    leaning, other_way = scores({"foa": 3, "goa": 1}), scores({"foa": 1, "goa": 3})
    assert leaning["f"] > 3 * leaning["g"] and other_way["g"] > 3 * other_way["f"]
    positive, negative = scores("foa"), scores("goa")
    expected = {topic: positive[topic] - negative[topic] / 4 for topic in TOPICS}
    assert scores({"foa": 4, "goa": -1}) == pytest.approx(expected, abs=1e-4)
    assert "0.75 is the corpus's average" in study.score({"foa": 4, "goa": -1}).note


@pytest.mark.parametrize(
    ("seeds", "message"),
    [
        ({"aoa": "high"}, "the weight of 'aoa'"),
        ({"aoa": float("nan")}, "the weight of 'aoa'"),
        ({"aoa": 0}, "every weight"),
        ({"ao*": 1, "aoa": 2}, "two different weights"),
    ],
)
def test_bad_weights(study, seeds, message):
    with pytest.raises((TypeError, ValueError), match=message):
        study.score(seeds)


def test_too_few_units_are_not_refitted(documents):
    (row,) = Study(documents, "side", vector_size=24, workers=1).axis("aoa", "boa").project("aoh")
    assert row.score > 0 and row.low is None


def test_a_pickled_axis_holds_no_cache(documents):
    study = Study(documents[:400], "author", vector_size=6, workers=1)
    line = study.axis(words("a"), words("b"))
    before = pickle.dumps(line)
    found = line.project("drift", "side")
    study.search("bank")
    assert pickle.dumps(line) == before
    assert b"gensim_pu.study" not in before
    assert pickle.loads(before).project("drift", "side") == found


def test_bad_arguments(study):
    with pytest.raises(ValueError, match="did you mean 'bank'"):
        study.score("bankk")
    with pytest.raises(ValueError, match="both hold 'aoa'"):
        study.axis("ao*", "aoa")
    with pytest.raises(ValueError, match="bins= needs by="):
        study.score("bank", bins=3)
    with pytest.raises(TypeError, match="positive takes no weights"):
        study.axis({"aoa": 2, "aob": 1}, "boa")
    with pytest.raises(ValueError, match="two known words"):
        study.weat("aoe", "boe", "aoa", "boa")


@pytest.mark.parametrize("by", ["side", "author"])
def test_plots(study, by):
    figure = pytest.importorskip("matplotlib.figure").Figure
    line = study.axis(words("a"), words("b"))
    for table in (study.score("ao*", by), line.project("drift", by)):
        ax = table.plot(figure().subplots())
        assert by in (ax.get_xlabel(), ax.get_ylabel())
