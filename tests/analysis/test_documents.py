import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gensim_pu.analysis.partition import join_documents, split_documents
from gensim_pu.corpus import END, encode

texts = st.lists(st.lists(st.sampled_from("abcde"), max_size=25), min_size=1, max_size=12)


def lines(text):
    spelled = "".join("\n" if i == END else text.words[i] for i in text.ids())
    assert spelled.endswith("\n")
    return spelled.splitlines()


@given(texts.filter(any), st.integers(2, 9))
def test_runs_share_out_every_token_once(sentences, run):
    documents = split_documents(encode([["a", "a"], *sentences]), run_tokens=run)
    parts = [lines(documents.subset(mask)) for mask in np.eye(len(documents), dtype=bool)]
    assert "".join(map("".join, parts)) == "aa" + "".join(map("".join, sentences))
    assert all(0 < len("".join(part)) <= 3 * run for part in parts)
    whole = documents.subset(np.ones(len(documents), bool))
    assert lines(whole) == ["aa", *("".join(line) for line in sentences if line)]


def test_one_long_line_is_cut_into_runs():
    assert len(split_documents(encode([["ab", "cd"] * 5000]))) == 10


def test_a_label_gathers_sentences_that_lie_apart():
    text = encode([["a", "b"], ["c", "d"], [], ["e", "e"]])
    documents = split_documents(text, iter(["x", ("y", 1), "empty", "x"]))
    assert len(documents) == 2
    assert lines(documents.subset(np.array([True, False]))) == ["ab", "ee"]


def test_joined_documents_keep_their_words():
    a, b = (
        split_documents(encode([list(w) for w in t]), [0, 1]) for t in (["ab", "bc"], ["dc", "a"])
    )
    assert lines(join_documents(a, b).subset(np.array([0, 1, 1, 0], bool))) == ["bc", "dc"]


@pytest.mark.parametrize(
    ("labels", "error", "message"),
    [
        ([1], ValueError, "each of the corpus's 2 sentences"),
        (range(10**12), ValueError, "each of the corpus's 2 sentences"),
        ("ab", TypeError, "one label for each sentence"),
        (2, TypeError, "one label for each sentence"),
        ([1, None], ValueError, r"documents\[1\] is None"),
        ([float("nan"), 1], ValueError, r"documents\[0\] is nan"),
        ([["a", "b"], ["c"]], TypeError, "not the text itself"),
    ],
)
def test_bad_labels(labels, error, message):
    with pytest.raises(error, match=message):
        split_documents(encode([["a", "b"], ["c", "d"]]), labels)
