import numpy as np
import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gensim_pu._utils.block_store import BlockStore
from gensim_pu._utils.threads import Pool, thread_pool
from gensim_pu.corpus import DROPPED, END, EncodedText, Vocabulary, encoded
from gensim_pu.counts import CONTEXTS, Plan, count, ppmi_cells
from gensim_pu.counts.bags import bag_lengths
from gensim_pu.counts.passage import PASSAGE_TOKENS
from gensim_pu.counts.shards import row_stream
from gensim_pu.counts.window import FLOOR
from gensim_pu.settings import Settings

N_WORDS = 30
some_sentences = st.lists(st.lists(st.integers(0, N_WORDS - 1), max_size=25), max_size=8).map(
    lambda sentences: [*sentences, [0, 1]]
)


def zipf_sentences(n=60, longest=40):
    random = np.random.default_rng(0)
    lengths = random.integers(0, longest, n)
    return [(random.zipf(1.3, length) % N_WORDS).tolist() for length in lengths]


def planned(sentences, ordered=True, **options):
    words = [f"w{row}" for row in range(N_WORDS)]
    ids = np.array([word for sentence in sentences for word in [*sentence, END]])
    text = EncodedText.from_ids(words, ids, ordered)
    settings = Settings(**{"contexts": ["window", "neighbours", "passage"], **options})
    return Plan.of(text, Vocabulary(words, text.counts), settings.counting(text.n_tokens))


def dense(plan, **options):
    return {c.kind.name: c.to_sparse().toarray() for c in count(plan, Pool(), **options)}


@settings(max_examples=40)
@given(
    sentences=some_sentences,
    window=st.integers(1, 7),
    weighting=st.sampled_from(["harmonic", "linear", "uniform"]),
    sample=st.sampled_from([0, 1e-5, 0.01]),
)
def test_counts_equal_the_oracles(sentences, window, weighting, sample):
    plan = planned(sentences, window=window, window_weight=weighting, sample=sample)
    counts, whole = dense(plan.without_floors()), np.ones(N_WORDS)
    with np.errstate(divide="ignore"):
        keep = oracle.keep_probabilities(plan.tokens.text.counts, sample)
    expected = {
        "window": oracle.window_counts(sentences, keep, window, weighting),
        "left": oracle.window_counts(sentences, whole, 2, sides=[-1]),
        "right": oracle.window_counts(sentences, whole, 2, sides=[1]),
    }
    for kind, matrix in expected.items():
        np.testing.assert_allclose(counts[kind], matrix, rtol=1e-5)
    np.testing.assert_array_equal(counts["window"], counts["window"].T)


def test_passages_run_across_sentence_ends():
    sentences = zipf_sentences()
    plan = planned(sentences, sample=0.01).without_floors()
    expected = oracle.passage_counts(sentences, plan.keep, PASSAGE_TOKENS)
    assert expected.shape[1] > 2
    np.testing.assert_allclose(dense(plan)["passage"], expected, rtol=1e-6)


@settings(max_examples=20)
@given(bags=some_sentences, window=st.integers(1, 7), sample=st.sampled_from([0, 0.01]))
def test_bag_counts_equal_the_oracles(bags, window, sample):
    plan = planned(bags, ordered=False, window=window, sample=sample).without_floors()
    expected = oracle.bag_counts(bags, plan.keep, window)
    np.testing.assert_allclose(dense(plan)["window"], expected, rtol=1e-4)


@pytest.mark.parametrize("observed", ["positive", "cooccurring"])
@pytest.mark.parametrize(("shift", "exponent"), [(0, 0.75), (0.25, 0.5)])
@pytest.mark.parametrize("rho_exponent", [0, 0.5])
def test_cells_hold_each_kinds_ppmi_and_weights(observed, shift, exponent, rho_exponent):
    options = {"observed": observed, "shift": shift, "weight_exponent": exponent, "x_max": 10}
    plan = planned(zipf_sentences(), sample=0.003, rho_exponent=rho_exponent, **options)
    kinds = dense(plan.without_floors()).values()
    counts, pmi = np.hstack([*kinds]), np.hstack([oracle.pmi(np.float64(kind)) for kind in kinds])
    kept = (counts >= FLOOR) & (pmi > shift if observed == "positive" else True)
    assert 0 < kept.sum() < np.count_nonzero(counts)

    targets, weights = ppmi_cells(count(plan, Pool()), plan, Pool()).to_sparse()
    np.testing.assert_array_equal(targets.indices, kept.nonzero()[1])
    stretches = np.hstack([oracle.stretches(np.float64(kind), rho_exponent) for kind in kinds])
    ppmi = stretches * np.maximum(pmi - shift, 0)
    confidences = np.minimum(1, np.minimum(1, counts / 10) ** exponent / stretches**2)
    np.testing.assert_allclose(targets.data, ppmi[kept], atol=1 / 255)
    np.testing.assert_allclose(weights, confidences[kept], atol=1 / 4000)


def test_keywords_are_the_passages_with_a_higher_shift_and_scale():
    sentences = [*zipf_sentences(300), [N_WORDS - 1] * 40]
    options = {"sample": 0, "shift": 0.1, "rho_exponent": 0}
    plan = planned(sentences, contexts=["window", "keywords"], **options)
    pmi = oracle.pmi(oracle.passage_counts(sentences, plan.keep, PASSAGE_TOKENS))
    expected = 1.2 * np.maximum(pmi - 0.1 - 1.3, 0)
    assert 0 < np.count_nonzero(expected) < np.count_nonzero(pmi > 0.1)
    targets, _ = ppmi_cells(count(plan, Pool()), plan, Pool()).to_sparse()
    found = targets[:, plan.columns["keywords"]].toarray()
    np.testing.assert_allclose(found, expected, atol=1 / 255)


def test_the_floor_never_empties_a_row():
    plan = planned([[0, 1], [2, 3]], sample=1e-4, contexts=["window"])
    assert np.count_nonzero(dense(plan)["window"]) == 4


@pytest.mark.parametrize("ordered", [True, False])
@pytest.mark.parametrize("subsampling", ["weight", "delete"])
@pytest.mark.parametrize("longest", [5, 400])
def test_shards_threads_and_disk_change_no_bit(ordered, subsampling, longest, monkeypatch):
    sentences = zipf_sentences(4000 // longest, longest)
    options = {"sample": 0.003, "subsampling": subsampling, "contexts": list(CONTEXTS)}
    whole = count(planned(sentences, ordered, **options), Pool())
    monkeypatch.setattr(encoded, "CHUNK_IDS", 37)
    plan = planned(sentences, ordered, **options)
    assert len(list(plan.shards(50))) > 2
    with thread_pool(3) as pool:
        sharded = count(plan, pool, BlockStore(on_disk=True), shard_size=50)
    for one, other in zip(whole, sharded, strict=True):
        np.testing.assert_array_equal(one.to_sparse().toarray(), other.to_sparse().toarray())
        np.testing.assert_array_equal(one.column_sums, other.column_sums)


def test_deletion_keeps_each_word_at_its_rate_and_every_sentence_end():
    text = EncodedText.from_ids(["a", "b", "rare"], np.tile([0, 1, 2, END], 20_000))
    rows_of, keep = np.int32([0, 1, DROPPED, END]), np.array([0.25, 1.0])
    kept = [np.concatenate([*row_stream(text, rows_of, keep, seed)]) for seed in (1, 1, 2)]
    np.testing.assert_allclose(np.bincount(kept[0] + 1), [20_000, 5_000, 20_000], rtol=0.04)
    assert np.array_equal(kept[0], kept[1]) and not np.array_equal(kept[0], kept[2])


def test_columns_stay_in_order_in_a_large_vocabulary():
    words = [str(row) for row in range(10_000)]
    ids = np.random.default_rng(0).integers(0, len(words), 40_000)
    ids[::2] = 0
    text = EncodedText.from_ids(words, np.append(ids, END))
    plan = Plan.of(
        text, Vocabulary(words, text.counts), Settings(window=1, sample=0, contexts=["window"])
    )
    matrix = count(plan, Pool())[0].to_sparse()
    neighbours = np.unique(ids[1::2])
    np.testing.assert_array_equal(matrix.indices[: matrix.indptr[1]], neighbours)


def test_a_words_cost_follows_its_own_bags(monkeypatch):
    monkeypatch.setattr(encoded, "CHUNK_IDS", 7)
    plan = planned([list(range(20)), *[[28, 29]] * 50], ordered=False)
    assert (
        bag_lengths(plan.tokens.text, plan.tokens.ids_of, N_WORDS).tolist()
        == [21] * 20 + [0] * 8 + [150] * 2
    )
