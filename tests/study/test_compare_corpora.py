import numpy as np
import pytest

from gensim_pu import Document
from gensim_pu.analysis import Study, compare_corpora
from gensim_pu.study.permutation import corrected_p_values

TOPICS = np.arange(2400) // 5  # A topic of the corpus lasts five lines.
SWAPS = {"noun0x0": "noun1x0", "noun1x0": "noun0x0", "verb2x0": "adj2x0", "adj2x0": "verb2x0"}


@pytest.fixture(scope="module")
def swapped(other_corpus):
    return [[SWAPS.get(word, word) for word in line] for line in other_corpus]


@pytest.fixture
def quick(small):
    return {**small, "n_permutations": 199, "documents": (TOPICS, TOPICS)}


def flagged(table):
    return {row.word for row in table if row.significant}


def test_swaps_of_topic_and_of_grammar_come_first(corpus, swapped, quick):
    table = compare_corpora(corpus, swapped, **quick)
    assert {row.word for row in table[:4]} == set(SWAPS) <= flagged(table)
    assert [row.p_value for row in table] == sorted(row.p_value for row in table)
    (row,) = [row for row in table if row.word == "noun0x0"]
    assert row.count_a == sum(line.count("noun0x0") for line in corpus)
    assert row.count_b == sum(line.count("noun0x0") for line in swapped)
    assert 0.4 < row.effect < 1.5
    assert ["0x" in word for word in row.neighbours_a] == [True] * 5
    assert ["1x" in word for word in row.neighbours_b] == [True] * 5


def test_nothing_is_found_without_a_swap(corpus_file, other_corpus, quick):
    table = compare_corpora(corpus_file, other_corpus, **quick)
    assert not flagged(table)
    assert abs(np.mean([row.effect for row in table])) < 0.02
    assert min(min(row.count_a, row.count_b) for row in table) >= 10


def test_a_corpus_does_not_differ_from_itself(corpus, quick):
    assert {row.p_value for row in compare_corpora(corpus, corpus, **quick)} == {1.0}


def test_named_words_own_documents_and_any_workers(corpus, swapped, quick):
    one, three = (
        compare_corpora(
            corpus, swapped, words=["noun0x0", "noun5x0", "zzz"], workers=workers, **quick
        )
        for workers in (1, 3)
    )
    assert one == three
    assert [(row.word, row.significant) for row in one] == [("noun0x0", True), ("noun5x0", False)]
    assert "480 and 480 documents" in one.note
    assert "'zzz'" in one.note


def test_bags(corpus, swapped, as_bags, quick):
    a, b, dictionary = as_bags(corpus, swapped)
    assert flagged(compare_corpora(a, b, dictionary=dictionary, **quick)) >= {"noun0x0", "noun1x0"}


def test_it_is_a_study_of_both_corpora(corpus, swapped, small):
    labels = np.arange(len(corpus)) // 40
    documents = [
        Document(" ".join(line), {"side": side, "part": f"{side}{label:03}"})
        for side, text in (("a", corpus), ("b", swapped))
        for line, label in zip(text, labels, strict=True)
    ]
    expected = Study(documents, "part", **small).changes("side", n_permutations=39)
    found = compare_corpora(corpus, swapped, documents=(labels, labels), n_permutations=39, **small)
    assert found == expected and found.columns == expected.columns


def test_a_change_of_frequency_is_no_change_of_use(corpus, other_corpus, quick):
    random, words = np.random.default_rng(0), ["noun0x0", "noun1x0", "verb2x0", "adj2x0"]
    common = [line for line in corpus if set(line) & set(words)]
    rare = [line for line in other_corpus if not set(line) & set(words) or random.random() < 0.3]
    labels = [np.arange(len(side)) % 15 for side in (common, rare)]
    table = compare_corpora(
        common, rare, words=words, min_occurrences=5, **quick | {"documents": labels}
    )
    assert all(row.count_a > 2 * row.count_b for row in table)
    assert not flagged(table)


def test_lines_are_documents_of_their_own(corpus, swapped, quick):
    each = {"documents": (range(len(corpus)), "lines")}
    found = compare_corpora(corpus, swapped, words="noun0x0", **quick | {"documents": "lines"})
    assert found == compare_corpora(corpus, swapped, words="noun0x0", **quick | each)
    assert "2,400 and 2,400 documents" in found.note


def test_step_down_by_hand():
    scores = np.array([[5.0, 1, 6, 0], [2, 3, 0, 1], [-np.inf, 0, 0, 4]])
    assert corrected_p_values(scores).tolist() == [0.5, 0.75, 1]


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"alpha": 5}, ValueError, "alpha"),
        ({"alpha": "0.05"}, TypeError, "alpha"),
        ({"n_permutations": 5}, ValueError, "n_permutations must be a whole number from 19"),
        ({"documents": None}, ValueError, "sampled independently.*documents='lines'"),
        ({"documents": (range(2400), None)}, ValueError, "sampled independently"),
        ({"documents": "files"}, TypeError, "'lines', or a pair"),
        ({"documents": range(2400)}, TypeError, "a pair"),
        ({"documents": ([0, 1] * 1200,) * 2}, ValueError, "2 and 2 documents are too few"),
        ({"words": ["zzz"], "vector_size": 4}, ValueError, "'zzz' is not in the vocabulary"),
        ({"min_occurrences": 10**6, "vector_size": 4}, ValueError, "no word to test"),
        ({"b": []}, ValueError, "empty"),
    ],
)
def test_bad_input(corpus, arguments, error, message):
    with pytest.raises(error, match=message):
        compare_corpora(**{"a": corpus, "b": corpus, "documents": "lines", **arguments})
