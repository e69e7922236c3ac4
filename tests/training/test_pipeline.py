import errno
import os
from dataclasses import replace

import numpy as np
import psutil
import pytest
from gensim.test.utils import common_texts, datapath
from threadpoolctl import threadpool_info, threadpool_limits

from gensim_pu._utils import block_store
from gensim_pu.corpus import encode, select_vocabulary
from gensim_pu.counts import counting
from gensim_pu.settings import Settings
from gensim_pu.solver import cells, half_step
from gensim_pu.training import memory
from gensim_pu.training.fit import Fit
from gensim_pu.training.pipeline import fit_epochs, fit_vectors, last
from gensim_pu.training.workspace import Resources

SMALL = Settings(vector_size=20, epochs=3)


@pytest.fixture(scope="module")
def news():
    return encode(corpus_file=datapath("lee_background.cor"))


def fit(text, settings, resources=None, start=None):
    vocabulary = settings.vocabulary_of(text)
    return last(fit_epochs(text, vocabulary, settings, resources or Resources(), start))


def cosines(keyed):
    unit = keyed.get_normed_vectors()[:300]
    return unit @ unit.T


@pytest.mark.parametrize("options", [{}, {"subwords": True}, {"subsampling": "delete"}])
def test_workers_blas_threads_and_a_budget_change_no_bit(news, options, monkeypatch):
    monkeypatch.setattr(counting, "BLOCK_COST", 20_000)
    monkeypatch.setattr(cells, "BLOCK_CELLS", 20_000)
    monkeypatch.setattr(half_step, "PACKED_FROM_BYTES", 400_000)
    settings = replace(SMALL, **options)
    with threadpool_limits(1):
        alone = fit_vectors(news, settings, workers=1).vectors
    for resources in Resources(2), Resources(5), Resources(2, max_memory=2**36):
        vectors = fit(news, settings, resources).keyed_vectors(resources.workers).vectors
        np.testing.assert_array_equal(vectors, alone)


def test_blas_gets_its_threads_back(news):
    before = threadpool_info()
    fit_vectors(news, SMALL, workers=2)
    assert threadpool_info() == before


def test_the_seed_hardly_matters(news):
    one, other = (fit_vectors(news, replace(SMALL, seed=seed)) for seed in (1, 2))
    assert not np.array_equal(one.vectors, other.vectors)
    assert np.abs(cosines(one) - cosines(other)).mean() < 0.005


def test_going_on_from_a_fit_equals_more_epochs(news):
    in_two_parts = fit(news, replace(SMALL, epochs=1), start=fit(news, replace(SMALL, epochs=2)))
    np.testing.assert_array_equal(in_two_parts.words, fit(news, SMALL).words)


def test_a_saved_fit_has_the_same_vectors_without_its_passages(news):
    whole = fit(news, SMALL)
    saved = Fit.from_state(whole.to_state())
    assert "keywords" in whole.contexts and "keywords" not in saved.contexts
    np.testing.assert_array_equal(saved.keyed_vectors().vectors, whole.keyed_vectors().vectors)
    assert fit(news, replace(SMALL, epochs=1), start=saved).loss < whole.loss


def test_the_papers_vector_is_the_word_plus_its_context(news):
    fitted = fit(news, Settings.resolve("paper", vector_size=10, epochs=2, sample=0))
    assert list(fitted.contexts) == ["window"]
    expected = (fitted.words + fitted.contexts["window"])[fitted.placed, :-1]
    np.testing.assert_allclose(fitted.keyed_vectors().vectors, expected, atol=1e-6)


def test_balanced_vectors_ignore_how_scale_is_split_between_the_sides(news):
    fitted = fit(news, SMALL)
    scales = np.float32([*np.linspace(0.7, 1.5, 20), 1])
    contexts = {kind: factors / scales for kind, factors in fitted.contexts.items()}
    skewed = replace(fitted, words=fitted.words * scales, contexts=contexts)
    np.testing.assert_allclose(
        cosines(skewed.keyed_vectors()), cosines(fitted.keyed_vectors()), atol=0.01
    )


@pytest.mark.parametrize("regularization", [1, 1e6])
def test_collapse_is_warned_of_and_leaves_usable_numbers(news, regularization):
    with pytest.warns(UserWarning, match="collapsed"):
        keyed = fit_vectors(news, replace(SMALL, regularization=regularization, epochs=60, tol=0))
    assert np.isfinite(cosines(keyed)).all()


def test_settings_follow_the_corpus_size_unless_given():
    sized = [Settings().for_corpus(n) for n in (10**4, 10**5, 10**8)]
    assert [settings.shift for settings in sized] == [0, 0, 0.5]
    assert [settings.sample for settings in sized] == [2e-3, 2e-4, 1e-5]
    assert [settings.x_max for settings in sized] == [20, 20, 5]
    given = Settings(sample=0, shift=0, x_max=1, regularization=1)
    assert given.for_corpus(10**8) == given


@pytest.mark.parametrize(
    ("size", "expected"), [("2GB", 2 * 10**9), (" 1.5 gib", 3 * 2**29), (2e3, 2000), ("7", 7)]
)
def test_sizes_are_read_as_people_write_them(size, expected):
    assert memory.parse_bytes(size) == expected


@pytest.mark.parametrize("size", ["lots", "1,5GB", -1, 0, float("nan"), True, [1]])
def test_other_sizes_are_refused(size):
    with pytest.raises((TypeError, ValueError), match="max_memory"):
        memory.parse_bytes(size)


def test_a_small_budget_names_one_that_works(news):
    with pytest.raises(ValueError, match="10MiB is too small") as refusal:
        fit(news, SMALL, Resources(max_memory=10 * 2**20))
    enough = memory.parse_bytes(str(refusal.value).split("Raise it to ")[1].split(",")[0])
    assert fit(news, SMALL, Resources(max_memory=enough)).finished


def test_a_fit_that_cannot_fit_stops_early_and_names_max_memory(monkeypatch):
    monkeypatch.setattr(memory, "_free", lambda: 2**30)
    counts = 4_000_000 // np.arange(1, 100_001)
    with pytest.raises(MemoryError, match="Pass max_memory="):
        memory.plan_memory(int(counts.sum()), counts, Settings(), None, 2)
    with pytest.raises(ValueError, match="lower vector_size"):
        memory.plan_memory(int(counts.sum()), counts, Settings(vector_size=4000), None, 2)


def test_a_full_disk_names_the_size_and_leaves_no_file_open(news, monkeypatch):
    def full(array):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    before = psutil.Process().open_files()
    monkeypatch.setattr(block_store, "_bytes_of", full)
    with pytest.raises(OSError, match="MiB of scratch space.*TMPDIR"):
        fit(news, SMALL, Resources(max_memory=2**36))
    assert len(psutil.Process().open_files()) <= len(before)


def test_the_caller_has_blas_threads_between_epochs(news):
    before = threadpool_info()
    for _ in fit_epochs(news, select_vocabulary(news), SMALL, Resources()):
        assert threadpool_info() == before


@pytest.mark.parametrize(
    "options",
    [{"x_max": 1e9}, {"observed": "cooccurring", "shift": 3}, {"window": 15, "contexts": "window"}],
)
@pytest.mark.parametrize("sentences", [common_texts, [["a"] * 1000 + ["b"]], [["a", "b"] * 500]])
def test_no_vector_is_zero(sentences, options):
    try:
        keyed = fit_vectors(encode(sentences), Settings(min_count=1, sample=0, **options))
    except ValueError as error:
        assert "nothing to learn" in str(error)
    else:
        assert np.isfinite(cosines(keyed)).all()
