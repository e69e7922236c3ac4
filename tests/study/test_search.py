import pytest
from gensim.models.phrases import Phrases

from gensim_pu import Document, UnknownWordError
from gensim_pu.analysis import Study

TEXTS = [
    "The Government raised taxes on oil.",
    "",
    "A café in New York sells the well-known oil.",
    "The tax on tea is new, and the tea is old.",
    *["The day is long and the night is old."] * 6,
]


@pytest.fixture(scope="module")
def shelf():
    documents = [Document(t, {"n": at}, "a.txt", f"line {at + 1}") for at, t in enumerate(TEXTS)]
    phrases = Phrases([["new", "york"]] * 9, min_count=1, threshold=0.01)
    return Study(documents, vector_size=4, min_count=2, phrases=phrases)


@pytest.mark.parametrize(("query", "index"), [("CAFE", 2), ("york", 2), ("gov* oil", 0)])
def test_search_ignores_case_and_marks_and_finds_rare_words(shelf, query, index):
    hit = shelf.search(query)[0]
    assert (hit.index, hit.text, hit.metadata) == (index, TEXTS[index], {"n": index})


def test_search_names_unknown_words_and_filters(shelf):
    hits = shelf.search("goverment zzz")
    assert hits.unknown == {"goverment": ["government"], "zzz": []}
    assert hits[0].index == 0 and "searched as 'government'" in hits.note
    assert len(shelf.search("zzz")) == 0
    assert [hit.index for hit in shelf.search("oil", where={"n": [1, 2]})] == [2]
    assert repr(hits[:1]).split()[:3] == ["score", "excerpt", "source"]
    with pytest.raises(ValueError, match="holds no words"):
        shelf.search("?")


def test_concordance_takes_wildcards_phrases_and_filters(shelf):
    assert [use.match for use in shelf.concordance("tax*")] == ["taxes", "tax"]
    assert [use.match for use in shelf.concordance("well known *")] == ["well-known oil"]
    (use,) = shelf.concordance("in new york", margin=1)
    assert (use.before, use.match, use.after) == ("café ", "in New York", " sells")
    assert use.source == "a.txt, line 3"
    assert [use.index for use in shelf.concordance("oil", where={"n": 2})] == [2]
    assert [use.index for use in shelf.concordance("night", topn=2)] == [5, 8]
    with pytest.raises(UnknownWordError, match="did you mean 'government'"):
        shelf.concordance("goverment")
