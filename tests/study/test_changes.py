import numpy as np
import pytest

from gensim_pu import UnknownWordError
from gensim_pu._utils.linalg import normalised
from gensim_pu.analysis import WordShift, compare_corpora
from gensim_pu.corpus import END
from gensim_pu.study.changes import changes
from gensim_pu.study.permutation import Assignments, measure_shifts
from gensim_pu.study.regression import regress


def test_two_groups_agree_with_compare_corpora_and_regress(letters):
    row, *others = table = changes(letters, "side", n_permutations=199)
    assert (type(row), row.word, row.p_value) == (WordShift, "bank", 0.005)
    assert not any(other.significant for other in others)
    assert [row.neighbours_a[0][0], row.neighbours_b[0][0]] == ["a", "b"]
    assert "Side a is 'north'" in table.note
    sides = [[d for d in letters.documents if d.metadata["side"] == s] for s in ("north", "south")]
    (same,) = compare_corpora(
        *([d.text for d in side] for side in sides),
        words="bank",
        documents=[[d.metadata["author"] for d in side] for side in sides],
        vector_size=12,
        workers=1,
    )
    assert row[:3] == same[:3]
    assert row.effect == pytest.approx(same.effect, rel=0.1)
    assert row.effect == pytest.approx(regress(letters, "bank ~ side")[0].effect, rel=0.35)


def test_more_groups_name_the_pair_that_differs_most(letters):
    table = changes(letters, "year", bins=3, words=["power", "bank", "zzz"], n_permutations=199)
    assert table.columns == (*WordShift._fields, "group_a", "group_b")
    assert [(row.word, row.significant) for row in table] == [("power", True), ("bank", False)]
    assert (table[0].group_a, table[0].group_b) == ("1900 to 1907", "1916 to 1923")
    assert "'zzz'" in table.note


def test_a_unit_in_several_groups_is_shuffled_within_itself(letters):
    table = changes(letters, "kind", n_permutations=199)
    assert not any(row.significant for row in table)
    assert "24 unit(s) have text in several groups" in table.note


def test_groups_are_traded_only_within_blocks():
    groups, blocks = np.array([0, 1, 2, 0, 0, 1, 2]), np.array([5, -1, 5, -1, 7, 7, -1])
    drawn = Assignments.draw(groups, 50, np.random.default_rng(0), blocks)
    dealt = drawn.sums(np.arange(7), np.eye(7, dtype=np.float32)).argmax(axis=0)
    assert dealt[0].tolist() == groups.tolist()
    assert len(np.unique(dealt, axis=0)) > 15
    for block in (-1, 5, 7):
        assert (np.sort(dealt[:, blocks == block]) == np.sort(groups[blocks == block])).all()


def test_false_alarms_stay_near_alpha_when_one_group_has_short_units():
    groups, alarms = np.arange(24) % 3, 0
    lengths = np.where(groups == 0, 25, 200)
    for seed in range(100):
        random = np.random.default_rng(seed)
        rows = [[*random.choice(12, n, p=random.dirichlet([20] * 12)), END] for n in lengths]
        _, shift = measure_shifts(
            np.concatenate(rows),
            np.repeat(np.arange(24), lengths + 1),
            normalised(random.normal(size=(12, 6))),
            Assignments.draw(groups, 39, random),
            np.arange(4),
            10,
            True,
            1,
        )
        alarms += shift.p_value.min() <= 0.1
    assert 3 <= alarms <= 18


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"by": "author"}, ValueError, "too few units: 24 units of 'author' in 24 groups"),
        ({"where": {"year": [*range(1900, 1906)]}}, ValueError, "too few units"),
        ({"where": {"side": "north"}}, ValueError, "makes 1 group"),
        ({"words": "bankk"}, UnknownWordError, "did you mean 'bank'"),
        ({"min_occurrences": 10_000}, ValueError, "lower min_occurrences"),
        ({"n_permutations": 5}, ValueError, "from 19"),
    ],
)
def test_bad_input(letters, arguments, error, message):
    with pytest.raises(error, match=message):
        changes(letters, **{"by": "side", **arguments})
