import pickle

import pytest

from gensim_pu import PUModel
from gensim_pu.analysis import explain


@pytest.fixture(scope="module")
def text(corpus):
    drinks = [
        f"{who} sips hot {drink} slowly" for who in ("ann", "bo") for drink in ("tea", "mate")
    ]
    return corpus[:600] + [line.split() for line in [*drinks, "green tea leaves"] * 20]


@pytest.fixture(scope="module")
def model(text, small):
    return PUModel(text, **small)


def test_shared_contexts_with_quotations(model, text):
    found = explain(model, "tea", "mate")
    rows = {row.context: row for row in found}
    assert set(rows) == {"ann", "bo", "sips", "hot", "slowly"}
    assert found.similarity == pytest.approx(model.wv.similarity("tea", "mate"))
    assert sum(row.share for row in found) == pytest.approx(1)
    assert (rows["hot"].count_a, rows["ann"].count_b) == (40, 20)
    assert rows["bo"].quotation_b == "bo sips hot mate slowly"


def test_a_corpus_gives_what_its_model_gives(model, text, small):
    assert explain(text, "tea", "mate", **small) == explain(model, "tea", "mate")


def test_the_weight_of_unobserved_pairs_changes_no_ppmi(text, small):
    even, uneven = (
        {row.context: row[1:4] for row in explain(text, "tea", "mate", rho_exponent=power, **small)}
        for power in (0, 0.5)
    )
    for context, (share, *ppmi) in even.items():
        assert uneven[context][0] == pytest.approx(share, abs=0.05)
        assert uneven[context][1:] == pytest.approx(ppmi, abs=0.01)


def test_a_model_without_its_text_quotes_nothing(model):
    found = explain(pickle.loads(pickle.dumps(model)), "noun1x0", "noun1x1", topn=5)
    assert sum("1x" in row.context for row in found) >= 4
    assert all(row.quotation_a is None for row in found)
    assert "does not hold its text" in str(found)


def test_words_with_nothing_in_common(model):
    assert len(explain(model, "green", "ann", topn=3)) == 1  # "tea"
    assert len(explain(model, "green", "mate")) == 0


def test_bags_have_counts_but_no_quotations(text, as_bags, small):
    bags, dictionary = as_bags(text)
    rows = {r.context: r for r in explain(bags, "tea", "mate", dictionary=dictionary, **small)}
    assert (rows["hot"].count_a, rows["hot"].quotation_a) == (40, None)


def test_unknown_word(model):
    with pytest.raises(ValueError, match="'teas' is not in the vocabulary; did you mean 'tea'"):
        explain(model, "teas", "mate")
