import numpy as np
import pytest

from gensim_pu.evaluation import Analogies, WordPairs, compare_models, outcomes
from gensim_pu.evaluation.outcomes import Accuracy, Correlation, holm, paired_test


def similarity_twins(random):
    gold = random.normal(size=80)
    shared = gold + random.normal(size=80)
    return [Correlation(shared + 0.7 * random.normal(size=80), gold.round(1)) for _ in range(2)]


def analogy_twins(random):
    """Each model has its own luck with each answer, which twelve questions ask for."""
    answers = np.repeat(np.arange(60), 12)
    chances = (random.beta(1, 2, 60)[answers] for _ in range(2))
    return [Accuracy(random.random(len(answers)) < chance, answers) for chance in chances]


@pytest.mark.parametrize("twins", [similarity_twins, analogy_twins])
def test_equal_models_raise_about_five_percent_false_alarms(twins, monkeypatch):
    monkeypatch.setattr(outcomes, "RESAMPLES", 100)
    random, p_values = np.random.default_rng(0), []
    for seed in range(400):
        p_values.append(paired_test(*twins(random), seed)[2:])
    assert np.mean(np.array(p_values) < 0.05, axis=0) == pytest.approx([0.05, 0.05], abs=0.025)


def test_holm_by_hand():
    assert holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])


@pytest.fixture(scope="module")
def rivals(keyed):
    random = np.random.default_rng(0)
    words, truth = [f"w{i}" for i in range(400)], random.normal(size=(400, 10))
    perfect = keyed(words, truth)
    pairs = zip(words[::2], words[1::2], strict=True)
    models = {
        name: keyed(words[start:], (truth + noise * random.normal(size=truth.shape))[start:])
        for name, noise, start in [("good", 0.3, 0), ("twin", 0.3, 0), ("poor", 1.5, 40)]
    }
    return models, WordPairs([(a, b, perfect.similarity(a, b)) for a, b in pairs])


@pytest.mark.parametrize("test", ["bootstrap", "wilcoxon"])
def test_names_winners_only_where_they_are_clear(rivals, test):
    comparison = compare_models(*rivals, test=test)
    verdicts = [row.verdict for row in comparison.differences]
    assert verdicts == ["no clear difference", "good is better", "twin is better"]
    assert "no clear difference" in str(comparison)


def test_scores_only_the_items_that_all_cover(rivals):
    scores = compare_models(*rivals).scores
    assert [(row.n_scored, row.coverage) for row in scores] == [(180, 1), (180, 1), (180, 0.9)]
    assert {row.n_scored for row in compare_models(*rivals, unknown="wrong").scores} == {200}


def test_a_reference_faces_each_other_model(rivals):
    rows = compare_models(*rivals, reference="poor").differences
    assert [(row.first, row.winner) for row in rows] == [("poor", "good"), ("poor", "twin")]


def test_a_larger_vocabulary_is_no_handicap_in_analogies(keyed):
    vectors = [[1, 0], [0, 1], [1, 0.1], [0.3, 1], [0, 1.1]]
    models = {"large": keyed("abcde", vectors), "small": keyed("abcd", vectors[:4])}
    comparison = compare_models(models, Analogies([tuple("abcd")]))
    assert [row.score for row in comparison.scores] == [1, 1]
    assert comparison.differences[0].p_wilcoxon == 1


def test_refuses_what_cannot_be_compared(rivals, keyed):
    models, pairs = rivals
    with pytest.raises(TypeError, match="dictionary"):
        compare_models(list(models.values()), pairs)
    with pytest.raises(ValueError, match="two models"):
        compare_models({"good": models["good"]}, pairs)
    with pytest.raises(ValueError, match="other covers 0%"):
        compare_models({**models, "other": keyed("ab", np.eye(2))}, pairs)


def test_a_comparison_exports_its_differences(rivals):
    comparison = compare_models(*rivals, reference="poor")
    assert [row["verdict"] for row in comparison.to_dicts()] == ["good is better", "twin is better"]
    assert comparison.to_csv() == comparison.differences.to_csv()
