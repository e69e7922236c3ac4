import json

import numpy as np
import pytest
from gensim.models import KeyedVectors
from gensim.test.utils import common_texts

from gensim_pu import PUModel
from gensim_pu.analysis import Band, check, resample
from gensim_pu.analysis.checks import against_baselines, findings
from gensim_pu.analysis.checks.frequency_bands import rare_words


def levels(found):
    return {finding.topic: finding.level for finding in found.findings}


@pytest.fixture
def quick(small):
    return {**small, "baselines": False}


def test_sound_text(corpus, small):
    found = check(corpus, **small)
    scores = {row.model: row for row in found.scores}
    assert list(scores) == ["PU", "SVD", "Word2Vec", "chance"]
    assert 0.8 < scores["PU"].low < scores["PU"].score < scores["PU"].high
    assert {topic for topic, level in levels(found).items() if level != "good"} <= {
        "size",
        "baselines",
    }
    assert found.level == "caution"
    assert str(found).startswith("Use these vectors with care. The corpus is small: 24,000 tokens")
    assert found.coverage > 0.95
    assert found.sampled_tokens is None
    assert found.scores[0].score == found.learning_curve[-1].score
    assert json.loads(json.dumps(found.to_dict(), allow_nan=False))["n_documents"] == 24


def test_a_check_exports_its_findings(corpus):
    found = check(corpus[:100])
    assert found.to_dicts() == found.findings.to_dicts() == found.to_dict()["findings"]
    assert found.to_csv().splitlines()[0] == '"topic","level","message","details"'
    assert found.reliability.columns[-1] == "chance"


def test_enough_sound_text_passes(write, quick):
    found = check(write(2, 10_000), **quick)
    assert found.level == "good"
    assert "pass every check" in found.verdict
    assert "no sign that more" in found.findings[-1].message


def test_on_a_long_text_all_models_get_the_same_sample(corpus, small, monkeypatch):
    monkeypatch.setattr(against_baselines, "_MOST_TOKENS_IN_FULL", 10_000)
    monkeypatch.setattr(against_baselines, "_FEWEST_SAMPLED", 3_000)
    sampled, full = check(corpus, **small), check(corpus, baselines="full", **small)
    assert (sampled.sampled_tokens, full.sampled_tokens) == (3_000, None)
    assert sampled.learning_curve == full.learning_curve
    assert [row.model for row in sampled.scores] == [row.model for row in full.scores]
    assert sampled.scores[0].score < full.scores[0].score
    assert "sample of 3,000 tokens" in " ".join(str(sampled).split())


@pytest.mark.parametrize(
    ("chances", "level", "words"),
    [
        ((0.2, 0.6, 0.8), "good", "20% for the rarest words, and 80% for the commonest"),
        ((0.2, 0.3, 0.45), "good", "20% for the rarest words, and 45% for the commonest"),
        ((0.1, 0.2, 0.3), "caution", "Most neighbours are doubtful"),
    ],
)
def test_the_sentence_gives_the_figures_of_the_table(chances, level, words):
    bands = [
        Band(low, 2 * low - 1, 100, 0.0, chance)
        for low, chance in zip((5, 10, 20), chances, strict=True)
    ]
    finding = rare_words(bands)
    assert finding.level == level
    assert words in finding.message
    assert findings.verdict([finding], np.mean(chances)).count("Expect about") == 1


def test_a_few_function_words_do_not_make_the_neighbours_good():
    bands = [Band(5, 199, 891, 0.0, 0.15), Band(200, 999, 12, 0.0, 0.6)]
    assert rare_words(bands).level == "caution"


def test_resample_warns_of_a_text_for_which_check_gives_no_chance(corpus, small, quick):
    spoiled = list(map(sorted, corpus))
    assert check(spoiled, **quick).chance is None
    with pytest.warns(UserWarning, match="Do not trust these chances.* sorted by the alphabet"):
        resample(spoiled, n_resamples=2, **small)


def test_one_huge_document_is_named_as_the_cause(corpus, quick):
    found = check(corpus, documents=[0] * (len(corpus) - 4) + [1, 2, 3, 4], **quick)
    assert "If one document has most of the text" in found.verdict


def test_words_shuffled_over_the_corpus(corpus, quick):
    tokens = np.random.default_rng(0).permutation(np.ravel(corpus))
    found = check(tokens.reshape(-1, 10), **quick)
    assert levels(found)["held-out score"] == levels(found)["word order"] == "bad"
    assert found.scores[0].score == pytest.approx(0.5, abs=0.03)
    assert found.reliable_count is found.chance is found.reliability[0].chance is None
    assert "shuffled" in found.verdict


def test_words_shuffled_within_lines_keep_their_topic_and_are_flagged(corpus, quick):
    found = check(np.random.default_rng(0).permuted(corpus, axis=1), **quick)
    assert (levels(found)["held-out score"], found.level) == ("good", "bad")
    assert "shuffled" in found.verdict


@pytest.mark.parametrize("n_lines", [0, 100, 800])
def test_far_too_small(corpus, quick, n_lines):
    found = check(corpus[:n_lines] or common_texts, **quick)
    assert found.level == "bad"
    assert "far too small" in found.verdict
    assert bool(found.scores) == (n_lines == 800)


@pytest.mark.parametrize(("copies", "level"), [(2, "caution"), (20, "bad")])
def test_copies(corpus, quick, copies, level):
    found = check(corpus[: 2400 // copies] * copies, **quick)
    assert found.repeated == pytest.approx(1 - 1 / copies, abs=0.03)
    assert levels(found)["repeats"] == level


@pytest.mark.filterwarnings("ignore:the vectors collapsed")
def test_collapse(corpus, quick):
    assert levels(check(corpus, regularization=100, **quick))["collapse"] == "bad"


def test_words_that_never_recur(quick):
    found = check([[f"w{i}x{j}" for j in range(10)] for i in range(2500)], **quick)
    assert found.level == "bad"
    assert found.coverage is None


def test_bags(corpus, as_bags, small):
    bags, dictionary = as_bags(corpus)
    found = check(bags, dictionary=dictionary, **small)
    assert [row.model for row in found.scores] == ["PU", "SVD", "chance"]
    assert found.scores[0].score > 0.8
    assert "word order" not in levels(found)


def test_a_model_a_file_and_a_generator_give_one_result(corpus, corpus_file, small, quick):
    expected = check(iter(corpus), workers=1, **quick)
    assert check(corpus_file=corpus_file, workers=3, **quick) == expected
    assert check(PUModel(corpus, **small), baselines=False) == expected


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"windw": 3}, TypeError, "did you mean 'window'"),
        ({"negative": 5}, TypeError, "rho"),
        ({"prior": "x.vec"}, TypeError, "corpus alone"),
        ({"baselines": "all"}, TypeError, "True, False or 'full'"),
        ({"workers": 0}, ValueError, "workers"),
        ({"client": "tcp://127.0.0.1:1"}, TypeError, "Client"),
        ({"documents": [0, 1] * 1200}, ValueError, "at least 5 documents"),
        ({"sentences": []}, ValueError, "empty"),
        ({"sentences": KeyedVectors(3)}, TypeError, "needs the text"),
        ({"sentences": PUModel()}, ValueError, "does not hold its text"),
        ({"sentences": PUModel(), "rho": 0.5}, TypeError, "its own settings"),
    ],
)
def test_bad_input(corpus, arguments, error, message):
    with pytest.raises(error, match=message):
        check(**{"sentences": corpus, **arguments})


@pytest.mark.parametrize(
    "labels",
    [np.arange(2400) % 7, np.arange(2400) // 200, np.arange(2400).clip(max=600) // 2],
    ids=["seven", "twelve", "one long and many short"],
)
def test_few_or_uneven_documents_do_not_condemn_sound_text(corpus, quick, labels):
    found = check(corpus, documents=labels, **quick)
    assert levels(found)["held-out score"] == "good"
    assert found.scores[0].high - found.scores[0].low < 0.15
