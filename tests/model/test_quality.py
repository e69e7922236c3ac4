"""The reason to use the package: on little text, its defaults beat Word2Vec's by far."""

import pytest
import smart_open
from gensim.corpora.wikicorpus import extract_pages, filter_wiki
from gensim.models import Word2Vec
from gensim.test.utils import datapath

from gensim_pu import PUModel, tokenize

WIKIPEDIA = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"


@pytest.fixture(scope="module")
def vectors():
    """Ours and Word2Vec's, from the 450,000 tokens of Wikipedia that gensim ships."""
    with smart_open.open(datapath(WIKIPEDIA), "rb") as dump:
        pages = [text for _, text, _ in extract_pages(dump, filter_namespaces=("0",))]
    lines = (line for page in pages for line in filter_wiki(page).splitlines())
    # Headings, lists and the remains of tables are short.
    paragraphs = [tokenize(line) for line in lines if line.count(" ") >= 10]
    ours, theirs = PUModel(paragraphs).wv, Word2Vec(paragraphs, workers=1, seed=1).wv
    # With the same words, both are asked the same questions.
    assert set(ours.index_to_key) == set(theirs.index_to_key)
    return ours, theirs


# The scores are gensim's own, so that a fault in our evaluation cannot hide one in the vectors.
@pytest.mark.parametrize(
    ("test_set", "least", "margin"),
    [
        ("wordsim353.tsv", 0.54, 0.40),  # measured: 0.59 against 0.04
        ("simlex999.txt", 0.20, 0.10),  # measured: 0.24 against 0.05
    ],
)
def test_similarities_beat_word2vec(vectors, test_set, least, margin):
    ours, theirs = (wv.evaluate_word_pairs(datapath(test_set))[1][0] for wv in vectors)
    assert ours > least
    assert ours > theirs + margin


def test_analogies_beat_word2vec(vectors):
    questions = datapath("questions-words.txt")
    ours, theirs = (wv.evaluate_word_analogies(questions)[0] for wv in vectors)
    assert ours > 0.10  # measured: 0.120 against 0.005
    assert ours > theirs + 0.08
