import numpy as np
import pytest

from gensim_pu.study.cosines import cosine_estimates
from gensim_pu.study.inference import jackknife, too_few_units

DIRECTION = np.array([[0.6, 0.8, *[0] * 58]])


def units_of(counts, random):
    """Sums of uses around the first axis, so the true cosine with `DIRECTION` is 0.6."""
    own = np.eye(60)[0] + random.normal(0, 0.08, (len(counts), 60))
    noise = random.normal(0, 0.35, own.shape) * np.sqrt(counts)[:, None]
    return own * counts[:, None] + noise


@pytest.mark.parametrize("counts", [[1] * 8, [1, 2, 4, 9, 60], [5] * 40, [1, 1, 3, 200] * 5])
def test_cosines_are_unbiased_and_covered_at_any_size(counts):
    random, counts = np.random.default_rng(0), np.array(counts)
    found = [cosine_estimates(units_of(counts, random), counts, DIRECTION)[0] for _ in range(300)]
    values, lows, highs = np.array(found).T
    assert values.mean() == pytest.approx(0.6, abs=0.04)
    assert np.mean((lows <= 0.6) & (highs >= 0.6)) >= 0.92


def test_the_jackknife_of_a_mean_is_students_interval():
    sums = np.column_stack([[1, 2, 3, 6], np.ones(4)])
    (found,) = jackknife(sums, lambda totals: totals[:, 0] / totals[:, 1], np.ones(4))
    assert found == pytest.approx((3, -0.4374, 6.4374), abs=1e-4)


@pytest.mark.parametrize(("n_units", "n_missing"), [(0, 3), (1, 3), (2, 2), (3, 0)])
def test_what_too_few_units_cannot_give_is_none(n_units, n_missing):
    counts = np.full(n_units, 5)
    (found,) = cosine_estimates(units_of(counts, np.random.default_rng(0)), counts, DIRECTION)
    assert found.count(None) == n_missing


def test_the_note_names_the_rows_and_the_unit():
    assert too_few_units("author", []) == ""
    assert "'1900'" in too_few_units("author", ["1900"])
    assert "3 units of 'author'" in too_few_units("author", ["1900"])
