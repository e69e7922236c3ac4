import numpy as np
import pytest
from gensim.models import KeyedVectors
from hypothesis import given
from hypothesis import strategies as st

from gensim_pu._utils.linalg import also_in, nearest, normalised
from gensim_pu.analysis.geometry import mean_cosine
from gensim_pu.analysis.held_out_score import held_out_mask, make_questions
from gensim_pu.analysis.partition import split_documents
from gensim_pu.analysis.repeated_passages import repeated
from gensim_pu.analysis.token_streams import windows
from gensim_pu.corpus import DROPPED, END, EncodedText, encode
from gensim_pu.settings import Settings


def vectors(words, values):
    wv = KeyedVectors(values.shape[1])
    wv.add_vectors(words, values)
    return wv


def questions_for(sentences):
    documents, random = split_documents(encode(sentences)), np.random.default_rng(0)
    return make_questions(documents, held_out_mask(documents, random), Settings(), random)


@given(st.integers(2, 200), st.integers(1, 12), st.integers(0, 99))
def test_nearest_equals_a_full_sort(n, topn, seed):
    random = np.random.default_rng(seed)
    present = random.random(n) > 0.2
    unit = normalised(random.normal(size=(n, 6)) * present[:, None])
    for row, found in enumerate(nearest(unit, np.arange(n), topn, 1)):
        cosines = unit @ unit[row]
        others = np.delete(cosines, row)[np.delete(present, row) & present[row]]
        assert row not in found
        assert cosines[found[found >= 0]] == pytest.approx(np.sort(others)[::-1][:topn], abs=1e-6)


def test_also_in_goes_row_by_row():
    shared = also_in(np.array([[1, 2], [3, -1]]), np.array([[2, 3], [1, -1]]))
    assert shared.tolist() == [[False, True], [False, False]]


def test_mean_cosine_is_over_distinct_pairs():
    values = np.array([[2.0, 0], [1, 0], [0, 1]])
    assert mean_cosine(vectors(list("abc"), values)) == pytest.approx(1 / 3, abs=1e-3)


def test_windows_stop_at_sentences_and_leave_out_the_word():
    rows = np.array([0, 1, END, 2, 3, DROPPED, 3, 1, END])
    found = windows(rows, np.array([0, 4]), 3, 3, np.array([1.0, 2, 3, 4]))
    assert found.toarray().tolist() == [[0, 2, 0, 0], [0, 2, 3, 0]]


def test_only_later_copies_of_long_passages_are_marked():
    ids = np.array([*range(12), END, 50, *range(1, 6), END, *range(6, 12), 51, *range(9), END])
    assert ids[repeated(ids)].tolist() == list(range(1, 12))
    before = EncodedText.from_ids(list(map(str, range(52))), ids[:13])
    assert ids[13:][repeated(ids[13:], before)].tolist() == list(range(1, 12))
    assert not repeated(ids[13:]).any()


def test_marks_equal_a_plain_loop(corpus):
    questions = questions_for(corpus)
    unit = normalised(np.random.default_rng(0).normal(size=(len(questions.words), 5)))
    marks = questions.scores(vectors(questions.words, unit))
    asked = np.unique(questions.answers).tolist()
    for i in range(0, len(questions), 97):
        context, answer = questions.contexts[[i]].toarray()[0], questions.answers[i]
        group = asked[asked.index(answer) // 32 * 32 :][:32]
        decoys = [w for w in questions.answers if w in group and w != answer and not context[w]]
        closeness = unit @ (context @ unit)
        assert marks[i] == pytest.approx(np.mean(closeness[decoys] < closeness[answer]))


def test_knowing_topics_scores_and_knowing_frequencies_does_not(corpus):
    questions = questions_for(corpus)
    words, noise = questions.words, np.random.default_rng(0).normal(size=(len(questions.words), 9))
    topics = np.eye(9)[[int(w.split("x")[0][-1]) if "x" in w else 8 for w in words]]
    by_rank = np.ones(9) + noise * np.linspace(0.1, 2, len(words))[:, None]
    assert questions.scores(vectors(words, topics + noise / 100)).mean() > 0.9
    assert questions.scores(vectors(words, by_rank)).mean() == pytest.approx(0.5, abs=0.04)
    assert set(questions.scores(vectors(["other", "words"], np.eye(2)))) == {0.5}


def test_passages_seen_in_training_are_not_asked(corpus):
    boilerplate = [f"legal{i}" for i in range(12)]
    questions = questions_for([line for own in corpus[:1200] for line in (own, boilerplate)])
    assert not any(questions.words[row].startswith("legal") for row in questions.answers)
