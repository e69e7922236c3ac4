import copy
import logging

import numpy as np
import pytest
from gensim.models import FastText, KeyedVectors
from hypothesis import given, settings
from hypothesis import strategies as st

from gensim_pu._utils.linalg import normalised
from gensim_pu.prior import Prior
from gensim_pu.prior.strength import choose_strength, shares
from gensim_pu.vectors import make_keyed_vectors


@pytest.fixture
def corpus(world):
    return world.keyed(world.words(15), 16)


@pytest.fixture
def general(world):
    """Lacks the corpus's words 0 and 1 of each topic, and adds words 15 to 19."""
    return world.keyed(world.words(20, start=2), 24)


def joined(corpus, source, size=None, **options):
    prior = Prior.open(source, **options).for_words(corpus.index_to_key)
    return prior.join(corpus, size or corpus.vector_size + prior.size).keyed_vectors(corpus)


def renamed(keyed, rename):
    words = [rename(word) for word in keyed.index_to_key]
    return make_keyed_vectors(words, keyed.expandos["count"], keyed.vectors)


def cosines(vectors):
    return normalised(vectors) @ normalised(vectors).T


def test_words_of_either_source_share_one_space(world, corpus, general):
    wv = joined(corpus, general)
    only_corpus, only_prior = world.words(2), world.words(20, start=15)
    assert wv.index_to_key == corpus.index_to_key + only_prior
    assert wv.expandos["count"].tolist() == [*corpus.expandos["count"], *[0] * len(only_prior)]
    assert world.purity(wv, only_corpus, among=only_prior) == 1
    assert world.purity(wv, only_prior, among=only_corpus) == 1


def test_a_cosine_is_the_weighted_sum_of_the_two_sources(corpus, encoder):
    prior = Prior.open(encoder, strength=0.3).for_words(corpus.index_to_key)
    counts = corpus.expandos["count"]
    odds = 2 * 0.3 / 0.7 * np.sqrt((counts + 30) / counts)
    a = odds / (1 + odds)
    expected = np.sqrt(np.outer(1 - a, 1 - a)) * cosines(corpus.vectors)
    expected += np.sqrt(np.outer(a, a)) * cosines(prior.kept.vectors)
    wv = prior.join(corpus, 40).keyed_vectors(corpus)
    np.testing.assert_allclose(cosines(wv.vectors), expected, atol=1e-5)


def test_strength_runs_from_the_corpus_alone_to_the_prior_alone(corpus, general):
    words = [word for word in corpus.index_to_key if word in general]
    alone = joined(corpus, general, strength=0)
    np.testing.assert_allclose(cosines(alone[words]), cosines(corpus[words]), atol=1e-5)
    kept = Prior.open(general).for_words(corpus.index_to_key).kept
    theirs = kept.vectors[kept.rows_of(words)]
    wv = joined(corpus, general, strength=1)
    np.testing.assert_allclose(cosines(wv[words]), cosines(theirs), atol=1e-5)


def test_each_word_follows_the_source_in_which_it_is_commoner(world):
    ours, theirs = world.keyed(world.words(40), 16), world.keyed(world.words(40)[::-1], 24)
    term, everyday = "t0w0", "t11w39"
    for word in (term, everyday):
        ours[word], theirs[word] = world.vector("t4w99", 16), world.vector("t7w99", 24)
    wv = joined(ours, theirs, strength=0.5)
    assert wv.similarity(term, "t4w20") > 2 * wv.similarity(term, "t7w20")
    assert wv.similarity(everyday, "t7w20") > 2 * wv.similarity(everyday, "t4w20")


def test_vectors_count_less_for_the_words_that_their_own_text_had_seldom(world):
    words = world.words(20)
    kept = Prior.open(world.keyed(words, 24)).for_words(words).kept
    ranks = np.arange(len(words)) + 10
    counts = 5 * len(words) / ranks
    np.testing.assert_allclose(kept.familiarity, 2 * ranks**-0.75 * counts / (counts + 30), 1e-5)


def test_rare_words_and_small_corpora_lean_on_the_prior():
    rare, common = shares(0.5, np.ones(2), np.array([10, 10**6]))
    assert (rare, common) == pytest.approx((2 / 3, 1 / 2), abs=1e-4)
    assert choose_strength(None, 2500) == pytest.approx(10 / 11)
    assert choose_strength(0.2, 10**7) == 0.5
    assert choose_strength(0.0, 2500) == choose_strength(0.0, 10**7) < 0.02


def test_an_encoder_needs_more_agreement_than_vectors(corpus, general, encoder, monkeypatch):
    monkeypatch.setattr("gensim_pu.prior.strength.agreement", lambda *_: 0.06)
    corpus.expandos["count"] *= 100
    for source, odds in ((general, (0.06 / 0.08) ** 3), (encoder, (0.06 / 0.12) ** 3)):
        join = Prior.open(source).for_words(corpus.index_to_key).join(corpus, 20)
        assert join.strength == pytest.approx(odds / (1 + odds))


def test_a_random_prior_does_no_harm_and_is_reported(world, corpus, caplog):
    wv = joined(corpus, world.keyed(world.words(15), 24, noise=1000))
    assert np.abs(cosines(wv.vectors) - cosines(corpus.vectors)).mean() < 0.01
    assert "hardly agrees" in caplog.text


@pytest.mark.parametrize("limit", [0, 7, 1000])
def test_the_limit_caps_only_what_the_corpus_lacks(world, corpus, limit):
    general = world.keyed(world.words(20)[::-1], 24)
    wv, whole = joined(corpus, general, limit=limit), joined(corpus, general)
    assert wv.index_to_key == corpus.index_to_key + general.index_to_key[: min(limit, 60)]
    np.testing.assert_allclose(cosines(wv.vectors), cosines(whole[wv.index_to_key]), atol=1e-5)


def test_counts_order_the_prior_if_it_has_them(corpus, general):
    counts = np.arange(len(general))
    ordered = make_keyed_vectors(general.index_to_key, counts[::-1], general.vectors)
    backwards = make_keyed_vectors(general.index_to_key[::-1], counts, general.vectors[::-1])
    np.testing.assert_array_equal(
        joined(corpus, backwards).vectors, joined(corpus, ordered).vectors
    )


def test_alphabetical_order_is_not_taken_for_frequency(world, corpus):
    kept = Prior.open(world.keyed(sorted(world.words(20)), 24)).for_words(world.words(15)).kept
    assert not kept.ranked and (kept.familiarity == 1).all()


def test_a_cased_prior_serves_a_lower_cased_corpus(corpus, general):
    wv, expected = joined(corpus, renamed(general, str.title)), joined(corpus, general)
    assert wv.index_to_key == expected.index_to_key
    np.testing.assert_array_equal(wv.vectors, expected.vectors)


def test_a_lower_cased_prior_serves_a_cased_corpus(corpus, general):
    cased = renamed(corpus, str.upper)
    wv = joined(cased, general, limit=0)
    assert wv.index_to_key == cased.index_to_key
    np.testing.assert_array_equal(wv.vectors, joined(corpus, general, limit=0).vectors)


@pytest.mark.parametrize(
    ("in_corpus", "in_prior"),
    [
        ("o", "ọ̀"),
        ("o", "Ô"),
        ("ب", "بَ"),
        ("'w", "’w"),
        ("'w", "ʼW"),
        ("'w", "ʻw"),
        ("’w", "’w"),
        ("ô", "ô"),
    ],
)
def test_a_prior_is_spelled_as_the_corpus_is(corpus, general, in_corpus, in_prior):
    def spelled(wv, ending):
        return renamed(wv, lambda word: word + ending)

    wv = joined(spelled(corpus, in_corpus), spelled(general, in_prior))
    assert len(wv) == len(joined(corpus, general))
    np.testing.assert_array_equal(wv.vectors, joined(corpus, general).vectors)


def test_a_few_marked_words_of_the_prior_stay_apart(corpus, general):
    loans = renamed(general, lambda word: {"t0w19": "ṭ1w2"}.get(word, word))
    assert "ṭ1w2" in joined(corpus, loans)


def test_marks_stay_if_the_corpus_has_them_too(corpus, general):
    def marked(word):
        return word.replace("t1w", "ṭ2w")

    wv = joined(renamed(corpus, marked), renamed(general, marked))
    np.testing.assert_array_equal(wv.vectors, joined(corpus, general).vectors)


def test_an_untrained_prior_is_named_as_such(corpus):
    with pytest.raises(ValueError, match="the prior has no trained vectors"):
        joined(corpus, KeyedVectors(8))


def test_case_variants_merge_only_for_a_lower_cased_corpus(world):
    words = world.words(15)
    general = world.keyed(["t1w98", *words, "t2w98", "t1w99", "t2w99"], 24)
    general = renamed(general, lambda word: {"t1w98": "Paris", "t2w98": "paris"}.get(word, word))

    def topic_of(word, vocabulary):
        kept = Prior.open(general).for_words([*vocabulary, word]).kept
        own, *topics = kept.vectors[kept.rows_of([word, "t1w99", "t2w99"])]
        return 1 + np.argmax(topics @ own)

    cased = [word.upper() for word in words]
    assert [topic_of("paris", words), topic_of("paris", cased), topic_of("Paris", cased)] == [
        1,
        2,
        1,
    ]


def test_turkish_capitals_and_decomposed_accents_match(world):
    spellings = {"t0w0": "Işık", "t1w0": "İstanbul", "t2w0": "Cafe\u0301", "t3w0": "India"}
    general = renamed(world.keyed(world.words(15), 24), lambda word: spellings.get(word, word))
    words = ["ışık", "istanbul", "café", "india", *world.words(15)[4:]]
    assert Prior.open(general).for_words(words).kept.words == words


def test_fasttext_guesses_the_words_it_does_not_list(world):
    general = FastText(world.sentences(400), vector_size=8, bucket=500, epochs=1, workers=1).wv
    kept = Prior.open(general).for_words([*world.words(15), "t3w140"]).kept
    assert kept.words[kept.familiarity.argmin()] == "t3w140"


def test_too_few_shared_words_are_refused_with_the_count(world, corpus):
    with pytest.raises(ValueError, match="shares only 12 of the corpus's 180 words.*at least 50"):
        joined(corpus, world.keyed(world.words(30, start=14), 24))


def test_zero_rows_are_left_out_and_bad_ones_refused(corpus, general, caplog):
    general["t0w19"] = np.zeros(24)
    assert "t0w19" not in joined(corpus, general)
    assert "'t0w19'" in caplog.text
    general["t0w19"] = np.full(24, np.nan)
    with pytest.raises(ValueError, match="'t0w19' holds NaN"):
        joined(corpus, general)
    general.vectors[:] = 1
    with pytest.raises(ValueError, match="same direction"):
        joined(corpus, general)


def test_the_prior_is_not_changed(corpus, general):
    before = copy.deepcopy(general)
    joined(corpus, general)
    assert general.index_to_key == before.index_to_key and general.norms is None
    np.testing.assert_array_equal(general.vectors, before.vectors)


def test_an_encoder_is_trusted_less_for_each_piece_and_not_at_all_for_unknown_ones(world, encoder):
    with pytest.warns(UserWarning, match="cannot spell 1 word"):
        prior = Prior.open(encoder).for_words([*world.words(15), "t1w1-a-b-c", "t1w1-?"])
    assert prior.kept.familiarity[[0, -1]].tolist() == [2, 0.5]
    assert prior.absent == ("t1w1-?",)


def test_an_encoder_sees_each_word_once(world, encoder):
    prior = Prior.open(encoder).for_words(world.words(10))
    encoder.seen.clear()
    prior.for_words(world.words(11))
    assert encoder.seen == world.words(11, start=10)


def test_a_saved_prior_says_when_it_cannot_look_words_up(world, general, encoder, caplog):
    caplog.set_level(logging.WARNING)
    for source, expected in ((general, []), (encoder, ["12 new word(s)"])):
        saved = Prior.from_state(Prior.open(source).for_words(world.words(20)).to_state())
        saved.for_words(world.words(20))
        assert not caplog.text
        saved.for_words(world.words(21))
        assert [message[:14] for message in caplog.messages] == expected


def test_a_join_can_keep_the_axes_of_an_earlier_one(world, corpus, general):
    before = joined(corpus, general, size=30)
    turn = np.linalg.qr(np.random.default_rng(0).standard_normal((16, 16)))[0]
    grown = world.keyed(world.words(17), 16)
    grown.vectors = (grown.vectors @ turn).astype(np.float32)
    prior = Prior.open(general).for_words(grown.index_to_key)
    after = prior.join(grown, 30, like=before).keyed_vectors(grown)
    words = corpus.index_to_key
    assert (before[words] * after[words]).sum(axis=1).mean() > 0.97


@given(
    n_words=st.integers(2, 12),
    sizes=st.tuples(st.integers(1, 6), st.integers(2, 6), st.integers(1, 12)),
    strength=st.sampled_from([None, 0, 0.5, 1]),
)
@settings(max_examples=40)
def test_every_vector_is_finite_and_of_length_one(world, n_words, sizes, strength):
    ours, theirs, size = sizes
    size = min(size, ours + theirs)
    words = world.words(2)
    corpus, general = world.keyed(words[: n_words + 1], ours), world.keyed(words[1:], theirs)
    wv = joined(corpus, general, size, strength=strength)
    assert wv.vectors.shape == (24, size) and wv.vectors.dtype == np.float32
    np.testing.assert_allclose(np.linalg.norm(wv.vectors, axis=1), 1, atol=1e-5)
