"""How the uses of a word, a phrase or a wildcard are found and described."""

import pytest
from gensim.corpora import Dictionary

from gensim_pu import Document, UnknownWordError
from gensim_pu.analysis import Study, compare_corpora
from gensim_pu.study.changes import changes
from gensim_pu.study.uses import find_uses


def n_uses(study, word, where=None, exclude=None):
    corpus = study._corpus
    return len(find_uses(corpus, word, corpus.chosen(where), exclude).positions)


def study_of(letters, texts, **options):
    texts = [*texts, *(d.text for d in letters[:60])]
    documents = [Document(text, {"all": 1, "odd": n % 2, "n": n}) for n, text in enumerate(texts)]
    return Study(documents, unit="n", vector_size=6, workers=1, **options)


def test_the_mean_of_a_words_uses_lies_near_its_vector(study):
    assert min(row.similarity for row in study.trajectory("A3", "kind", "a3")) > 0.7


def test_uses_are_summed_alike_in_any_blocks(study, monkeypatch):
    whole = study.trajectory("bank", "kind", "a1")
    monkeypatch.setattr("gensim_pu.study.uses._USES_AT_ONCE", 7)
    for row, expected in zip(study.trajectory("bank", "kind", "a1"), whole, strict=True):
        assert vars(row) == pytest.approx(vars(expected), abs=1e-4)


def test_phrases_wildcards_and_lists(study, letters):
    texts = [f" {document.text} " for document in letters]
    assert n_uses(study, "a1 a2") == sum(t.replace(" ", "  ").count(" a1  a2 ") for t in texts)
    with pytest.warns(UserWarning, match="left out: 'zzz'"):
        found = n_uses(study, ["ban*", "power", "zzz"])
    assert found == sum(t.count("bank") + t.count("power") for t in texts)
    with pytest.raises(UnknownWordError, match="did you mean 'bank'"):
        n_uses(study, "a1 bankk")
    with pytest.raises(ValueError, match="does not occur in the chosen documents"):
        n_uses(study, "bank", where=lambda document: "bank" not in document.text)


def test_nearest_words_for_many_words_are_those_for_one(study):
    pytest.importorskip("formulaic")
    north, south = study.regress("bank ~ side", topn=3).neighbours
    row = study.changes("side", words=["c1", "bank"], topn=3)[0]
    assert (row.neighbours_a, row.neighbours_b) == (north.neighbours, south.neighbours)
    assert (row.count_a, row.count_b) == (north.count, south.count)
    assert [word[0] for word in north.neighbours + south.neighbours] == [*"aaabbb"]


def test_bags_of_words_have_nearest_words_too(letters):
    sides = [
        [d.text.split() for d in letters if d.metadata["side"] == s] for s in ("north", "south")
    ]
    dictionary = Dictionary(sides[0] + sides[1])
    bags = [list(map(dictionary.doc2bow, side)) for side in sides]
    labels = [range(len(side)) for side in sides]
    options = {"dictionary": dictionary, "documents": labels, "vector_size": 12, "workers": 1}
    (row,) = compare_corpora(*bags, words="bank", topn=3, **options)
    assert [word[0] for word in row.neighbours_a + row.neighbours_b] == [*"aaabbb"]


def test_a_phrase_has_the_contexts_that_one_word_in_its_place_has(letters):
    contexts = ["a1 a2 a3 a4 a5 a6 {} b1 b2 b3 b4 b5 b6", "a2 {} b2", "a3 a1 {} b3"]
    texts = [text.format(word) for text in contexts for word in ("civil rights act", "liberty")]
    study = study_of(letters, texts)
    (phrase,), (word,) = (study.trajectory(w, "all", "b1") for w in ("civil right* act", "liberty"))
    assert vars(phrase) == pytest.approx(vars(word), abs=1e-5)
    assert n_uses(study, ["civil rights", "rights"]) == 3


def test_a_phrase_is_found_however_it_was_joined(letters):
    texts = ["new_york a1", "a2 new_york_times", "new york", "york"] * 5
    assert n_uses(study_of(letters, texts, tokenizer=str.split), "new york") == 15


@pytest.fixture(scope="module", params=[False, True], ids=["apart", "joined"])
def cities(letters, request):
    texts = [f"a{n % 12} new york b{n % 11}" for n in range(30)] + ["york a1"] * 5
    texts += ["old york b1"] * 2 + [f"x{n}" for n in range(2000)]
    study = study_of(letters, texts, phrases=request.param)
    assert ("new_york" in study.wv) == request.param
    return study


@pytest.mark.parametrize("word", ["york", "yor*", "York"])
def test_uses_inside_joined_phrases_count(cities, word):
    assert n_uses(cities, word) == 37


def test_uses_inside_excluded_phrases_are_left_out(cities):
    assert n_uses(cities, "york", exclude="New York") == 7
    assert n_uses(cities, "york", exclude=["new york", "old york"]) == 5
    assert n_uses(cities, "new york", exclude="a1 new york") == 27
    with pytest.raises(UnknownWordError, match="'york new' is not in the text"):
        n_uses(cities, "york", exclude="york new")
    with pytest.raises(ValueError, match="'a1 new' does not hold 'york'"):
        n_uses(cities, "york", exclude="a1 new")
    with pytest.raises(ValueError, match="leaves no use of 'new'"):
        n_uses(cities, "new", exclude="new york")


def test_changes_counts_and_excludes_the_same_uses(cities):
    def counts(**options):
        corpus = cities._corpus
        table = changes(corpus, corpus.groups("odd"), None, 1, 0.05, 19, 2, **options)
        return {row.word: row.count_a + row.count_b for row in table}

    assert [counts()[word] for word in ("new", "york")] == [30, 37]
    rest = counts(exclude="new york")
    assert rest["york"] == 7
    assert "new" not in rest
    assert rest["a1"] == counts()["a1"]
