from dataclasses import replace

import numpy as np
import pytest

from gensim_pu import Document, UnknownWordError
from gensim_pu._utils.linalg import normalised
from gensim_pu.corpus import EncodedText
from gensim_pu.study.corpus import StudyCorpus
from gensim_pu.study.nearest import nearest_of_uses, nearest_of_words
from gensim_pu.study.permutation import ContextKind
from gensim_pu.study.uses import cell_sums, find_uses, sum_uses


def use_vectors(corpus, uses):
    return sum_uses(corpus, uses, np.arange(len(uses.positions)), len(uses.positions))


def test_the_mean_of_a_words_uses_lies_near_its_vector(letters):
    mean = use_vectors(letters, find_uses(letters, "A3")).mean(axis=0)
    assert normalised(mean) @ normalised(letters.wv["a3"]) > 0.7


def test_cells_add_up_their_uses(letters):
    uses, groups = find_uses(letters, "bank"), letters.groups("kind")
    cells = cell_sums(letters, uses, groups.of_document)
    inside = (uses.units == cells.units[-1]) & (groups.of_document[uses.documents] == 1)
    assert cells.counts[-1] == inside.sum()
    assert np.allclose(cells.sums[-1], use_vectors(letters, uses)[inside].sum(axis=0), atol=1e-4)


def test_phrases_wildcards_and_lists(letters):
    texts = [f" {document.text} " for document in letters.documents]
    assert len(find_uses(letters, "a1 a2").positions) == sum(
        text.replace(" ", "  ").count(" a1  a2 ") for text in texts
    )
    with pytest.warns(UserWarning, match="left out: 'zzz'"):
        uses = find_uses(letters, ["ban*", "power", "zzz"])
    assert len(uses.positions) == sum(t.count("bank") + t.count("power") for t in texts)
    with pytest.raises(UnknownWordError, match="did you mean 'bank'"):
        find_uses(letters, "a1 bankk")
    with pytest.raises(ValueError, match="does not occur in the chosen documents"):
        find_uses(letters, "bank", lambda document: "bank" not in document.text)


@pytest.mark.parametrize("ordered", [True, False])
def test_nearest_words_for_many_words_are_those_for_one(letters, ordered):
    text = EncodedText.from_ids(letters.text.words, letters.text.ids(), ordered)
    corpus = replace(letters, text=text, _made={})
    groups, rows = corpus.groups("side"), [corpus.wv.key_to_index[w] for w in ("c1", "bank")]
    north, south = nearest_of_uses(corpus, find_uses(corpus, "bank"), groups, 3)
    assert [line[1] for line in nearest_of_words(corpus, rows, groups, 3)] == [north, south]
    assert [word[0] for word in north.words + south.words] == [*"aaabbb"]


def study_of(letters, texts, **options):
    documents = [*map(Document, texts), *(Document(d.text) for d in letters.documents[:60])]
    return StudyCorpus.read(documents, vector_size=6, **options)


def test_a_phrase_has_the_contexts_that_one_word_in_its_place_has(letters):
    corpus = study_of(letters, ["a1 a2 civil rights act b1 b2", "a1 a2 liberty b1 b2"])
    phrase, word = find_uses(corpus, "civil right* act"), find_uses(corpus, "liberty")
    beside = [ContextKind(0, 1, np.ones(len(corpus.wv), np.float32), corpus.wv.vectors)]
    assert np.allclose(cell_sums(corpus, phrase, None, beside).sums, corpus.wv["b1"])
    assert np.allclose(use_vectors(corpus, phrase), use_vectors(corpus, word))
    assert len(find_uses(corpus, ["civil rights", "rights"]).positions) == 1


def test_a_phrase_is_found_however_it_was_joined(letters):
    texts = ["new_york a1", "a2 new_york_times", "new york", "york"] * 5
    corpus = study_of(letters, texts, tokenizer=str.split)
    assert len(find_uses(corpus, "new york").positions) == 15


def test_uses_inside_joined_phrases_are_not_left_out_in_silence(letters):
    texts = [f"a{n % 12} new york b{n % 11}" for n in range(30)] + ["york"] * 5
    corpus = study_of(letters, texts + [f"x{n}" for n in range(2000)], phrases=True)
    with pytest.warns(UserWarning, match="30 use.* of 'york' are inside joined phrases"):
        assert len(find_uses(corpus, "york").positions) == 5
