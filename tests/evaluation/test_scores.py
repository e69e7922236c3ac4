from types import SimpleNamespace

import numpy as np
import pytest
from gensim.test.utils import datapath
from scipy import sparse
from scipy.stats import spearmanr

from gensim_pu import evaluation
from gensim_pu.evaluation import (
    Analogies,
    Categories,
    WordPairs,
    evaluate,
    evaluate_analogies,
    evaluate_categories,
    evaluate_similarity,
    read_test_set,
)
from gensim_pu.evaluation.outcomes import Correlation


@pytest.fixture(scope="module")
def google(keyed):
    """Vectors that solve some of a sample of the questions, with one word in two spellings."""
    questions = Analogies(read_test_set(datapath("questions-words.txt")).items[::25], "google")
    random = np.random.default_rng(0)
    vectors = {word: random.normal(size=12) for word in questions.words}
    for a, b, c, d, _ in questions.items:
        vectors[d] = vectors[b] - vectors[a] + vectors[c] + 0.3 * random.normal(size=12)
        vectors[d] *= 3.5 / np.linalg.norm(vectors[d])
    vectors["ATHENS"] = vectors["Athens"] + 0.1
    words = [word for i, word in enumerate(vectors) if i % 19 != 5]
    return keyed(words, [vectors[word] for word in words]), questions


@pytest.mark.parametrize("unknown", ["skip", "wrong"])
def test_similarity_agrees_with_gensim(keyed, tmp_path, unknown):
    pairs = WordPairs([p for p in read_test_set(datapath("wordsim353.tsv")).items if p[0] != p[1]])
    pairs.save(tmp_path / "ws.tsv")
    words = pairs.words[30:]
    wv = keyed(words, np.random.default_rng(0).normal(size=(len(words), 8)))
    _, expected, missing = wv.evaluate_word_pairs(
        tmp_path / "ws.tsv", dummy4unknown=unknown != "skip"
    )
    result = evaluate_similarity(wv, tmp_path / "ws.tsv", unknown=unknown)
    assert result.score == pytest.approx(expected[0], abs=1e-4)
    assert result.coverage == pytest.approx(1 - missing / 100)
    assert result.interval[0] < result.score < result.interval[1]


@pytest.mark.parametrize(("unknown", "limit"), [("skip", 5000), ("wrong", 5000), ("skip", 400)])
def test_analogies_agree_with_gensim(google, tmp_path, monkeypatch, unknown, limit):
    monkeypatch.setattr(evaluation.analogy, "_CANDIDATES_AT_ONCE", 100)
    wv, questions = google
    questions.save(tmp_path / "q.txt")
    expected, sections = wv.evaluate_word_analogies(
        tmp_path / "q.txt", limit, dummy4unknown=unknown == "wrong"
    )
    result = evaluate_analogies(wv, tmp_path / "q.txt", unknown=unknown, restrict_vocab=limit)
    assert 0.05 < result.score == pytest.approx(expected)
    right = [round((row.score or 0) * row.n_scored) for row in result.sections]
    assert right == [len(section["correct"]) for section in sections[:-1]]
    assert result.meaning.n_items == sum(row.n_items for row in result.sections[:5])
    assert result.meaning.n_items + result.grammar.n_items == len(questions)


def test_cosmul_follows_its_formula(google):
    wv, questions = google
    index, unit = wv.key_to_index, wv.get_normed_vectors()
    known = [q[:4] for q in questions.items if all(w in index for w in q[:4]) and "Athens" not in q]
    right = []
    for question in known:
        a, b, c, d = (index[word] for word in question)
        like = (1 + unit @ unit[[a, b, c]].T) / 2
        scores = like[:, 1] * like[:, 2] / (like[:, 0] + 0.01)
        scores[[a, b, c]] = -1
        right.append(scores.argmax() == d)
    result = evaluate_analogies(wv, Analogies(known), method="3CosMul", case_insensitive=False)
    assert result.score == pytest.approx(np.mean(right))
    assert (result.meaning, result.grammar, len(result.sections)) == (None, None, 0)


def test_sparse_vectors_score_as_their_dense_copy(google):
    wv, questions = google
    thin = SimpleNamespace(index_to_key=wv.index_to_key, vectors=sparse.csr_array(wv.vectors))
    pairs = WordPairs([(q[0], q[3], i) for i, q in enumerate(questions.items)])
    scores = [[row.score for row in evaluate(v, [questions, pairs])] for v in (wv, thin)]
    assert scores[0] == pytest.approx(scores[1], abs=1e-4)


def test_a_weighted_correlation_is_that_of_repeated_items():
    random = np.random.default_rng(0)
    cosines, gold, repeats = random.integers(0, 5, (3, 40))
    score = Correlation(cosines, gold).weighted_scores(repeats[None].astype(float))[0]
    assert score == pytest.approx(spearmanr(cosines.repeat(repeats), gold.repeat(repeats))[0])


def test_letter_case_is_ignored_without_merging_turkish_words(keyed):
    wv = keyed(["sık", "sik", "izmir", "café"], [[1, 0], [0, 1], [1, 0.2], [1, 0.7]])
    clean = [("sık", "sik", 0), ("sık", "izmir", 9), ("sık", "café", 5), ("sık", "sık", 10)]
    typed = [("SIK", "SİK", 0), ("Sık", "İzmir", 9), ("SIK", "Cafe\u0301", 5), ("sık", "Sık", 10)]
    result = evaluate_similarity(wv, WordPairs(clean))
    assert (result.score, result.coverage, result.n_dropped) == (1, 1, 1)
    assert evaluate_similarity(wv, WordPairs(typed)) == result


def test_degenerate_vectors_never_give_nan(keyed):
    pairs = WordPairs([("a", "b", 1), ("a", "c", 2), ("b", "c", 3)])
    assert evaluate_similarity(keyed("abc", np.zeros((3, 2))), pairs).interval == (0, 0)
    with pytest.raises(ValueError, match="'b' is not finite"):
        evaluate_similarity(keyed("abc", [[1], [np.nan], [1]]), pairs)


def test_too_little_coverage_is_an_error_alone_and_a_gap_among_many(keyed):
    wv, pairs = keyed("ab", np.eye(2)), WordPairs([("a", "b", 1), ("x", "y", 2)], "few")
    with pytest.raises(ValueError, match="cover 50% of its 2 items"):
        evaluate_similarity(wv, pairs)
    table = evaluate(wv, [pairs, pairs, Analogies([tuple("aaaa")]), Categories([("t", "a")])])
    assert [row.score for row in table] == [None] * 4
    assert "few, few (2)" in str(table)


def test_no_right_answer_still_has_an_interval(keyed):
    wv = keyed("abcde", [[1, 0], [0, 1], [1, 0.1], [1, -1], [0, 1]])
    assert evaluate_analogies(wv, Analogies([tuple("abcd")])).interval == (0, 0.975)


def test_topics_are_found_when_apart_and_at_chance_when_mixed(keyed):
    topics = np.repeat(np.arange(5), 30)
    words = [f"w{i}" for i in range(len(topics))]
    listed = Categories([*zip(map(str, topics), words, strict=True), ("0", "w149"), ("0", "new")])
    noise = np.random.default_rng(0).normal(size=(len(words), 5))
    apart = evaluate_categories(keyed(words, np.eye(5)[topics] + 0.05 * noise), listed)
    assert (apart.score, apart.purity, apart.n_scored, apart.n_dropped) == (1, 1, 149, 2)
    mixed = evaluate_categories(keyed(words, noise), listed)
    assert mixed.score == pytest.approx(0.25, abs=0.04)
    assert mixed.purity < 0.4


@pytest.mark.parametrize("option", [{"unknown": "zero"}, {"method": "add"}, {"restrict_vocab": 0}])
def test_bad_options_are_named(google, option):
    with pytest.raises(ValueError, match=next(iter(option))):
        evaluate_analogies(*google, **option)


def test_words_are_read_as_the_tokeniser_reads_them(keyed):
    wv = keyed(["ng'ombe", "new_york", "c", "x"], [[1, 0], [1, 1], [1, 2], [0, 1]])
    pairs = WordPairs(
        [(word, "x", i) for i, word in enumerate(["ng’ombe", "New York", "c", "c++"])]
    )
    assert evaluate_similarity(wv, pairs).coverage == 0.75


def test_a_word_is_its_most_frequent_spelling_and_keeps_its_signs(keyed):
    """In both, a score differs from the lookup of a typed word."""
    wv = keyed(["bill", "x", "Bill", "auto", "y"], [[1, 0], [1, 0], [0, 1], [1, 1], [0, 1]])
    pairs = WordPairs([("Bill", "x", 9), ("auto", "x", 5), ("y", "x", 1), ("auto-", "y", 0)])
    result = evaluate_similarity(wv, pairs)
    assert (result.score, result.n_scored) == (1, 3)


def test_test_sets_come_as_a_folder_or_by_name(keyed, write):
    wv, path = keyed("ab", np.eye(2)), write("a b 1\n")
    assert evaluate(wv, path.parent)[0].test_set == "set"
    assert evaluate(wv, {"mine": path})[0].test_set == "mine"


def test_questions_that_share_their_target_pair_get_a_wide_interval(keyed):
    words = ["boy", "girl", "king", "queen", "duke"]
    wv = keyed(words, [[1, 0], [1, 1], [-1, 0], [-1, 1], [-1, -1]])
    questions = Analogies([("boy", "girl", "king", "queen"), ("girl", "boy", "king", "queen")])
    result = evaluate_analogies(wv, questions)
    assert result.score == 0.5 and result.interval[0] < 0.01 and result.interval[1] > 0.99


def test_a_result_exports_what_it_prints(google):
    result = evaluate_analogies(*google)
    names = [row["test_set"] for row in result.to_dicts()]
    assert names[:4] == ["google", "meaning", "grammar", "capital-common-countries"]
    assert result.to_csv().count("\n") == 1 + len(names)


@pytest.mark.parametrize("unknown", ["skip", "wrong"])
def test_a_section_scores_as_it_would_alone(google, unknown):
    wv, questions = google
    family = Analogies([item for item in questions.items if item[4] == "family"], "family")
    sections = evaluate_analogies(wv, questions, unknown=unknown).sections
    assert evaluate(wv, family, unknown=unknown)[0] in sections
