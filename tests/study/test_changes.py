import numpy as np
import pytest

from gensim_pu import Document, PUModel, UnknownWordError
from gensim_pu.analysis import Study, WordChange, WordShift, compare_corpora
from gensim_pu.study.permutation import Assignments


def test_two_groups_agree_with_compare_corpora_and_regress(study, letters):
    row, *others = table = study.changes("side", n_permutations=199)
    assert (type(row), row.word, row.p_value) == (WordChange, "bank", 0.005)
    assert (row.group_a, row.group_b) == ("north", "south")
    # The words of topics a and b differ a little too: they have `bank` beside them on one side.
    assert all(
        other.word[0] in "ab" and other.effect < 0.02 for other in others if other.significant
    )
    assert [row.neighbours_a[0][0], row.neighbours_b[0][0]] == ["a", "b"]
    assert "Side a is 'north'" in table.note
    sides = [[d for d in letters if d.metadata["side"] == s] for s in ("north", "south")]
    (same,) = compare_corpora(
        *([d.text for d in side] for side in sides),
        words="bank",
        documents=[[d.metadata["author"] for d in side] for side in sides],
        vector_size=12,
        workers=1,
    )
    assert type(same) is WordChange is WordShift and (same.group_a, same.group_b) == ("a", "b")
    assert row[:3] == same[:3]
    assert [same.neighbours_a[0][0], same.neighbours_b[0][0]] == ["a", "b"]
    assert row.effect == pytest.approx(same.effect, rel=0.1)
    assert row.effect == pytest.approx(study.regress("bank ~ side")[0].effect, rel=0.35)


def test_more_groups_name_the_pair_that_differs_most(study):
    table = study.changes("year", bins=3, words=["power", "bank", "zzz"], n_permutations=199)
    assert table.columns == WordChange._fields
    assert [(row.word, row.significant) for row in table] == [("power", True), ("bank", False)]
    assert (table[0].group_a, table[0].group_b) == ("1900 to 1907", "1916 to 1923")
    assert "'zzz'" in table.note


def test_a_unit_in_several_groups_is_shuffled_within_itself(study):
    table = study.changes("kind", n_permutations=199)
    assert not any(row.significant for row in table)
    assert "permutations of 24 units" in table.note


def test_groups_are_traded_only_within_blocks():
    groups, blocks = np.array([0, 1, 2, 0, 0, 1, 2]), np.array([5, -1, 5, -1, 7, 7, -1])
    drawn = Assignments.draw(groups, blocks, 50, seed=0)
    dealt = drawn.sums(np.arange(7), np.eye(7, dtype=np.float32)).argmax(axis=0)
    assert dealt[0].tolist() == groups.tolist()
    assert len(np.unique(dealt, axis=0)) > 15
    for block in (-1, 5, 7):
        assert (np.sort(dealt[:, blocks == block]) == np.sort(groups[blocks == block])).all()


@pytest.mark.parametrize(
    ("groups", "lengths", "evenness"),
    [([0, 1, 2] * 8, [25, 200, 200] * 8, 20), ([0, 1, 1] * 8, [80] * 24, 0.3)],
    ids=["one group has short units", "documents are bursty"],
)
def test_false_alarms_stay_near_alpha(groups, lengths, evenness):
    random, words = np.random.default_rng(0), [*"abcdefghijkl"]

    def texts():
        return [
            " ".join(random.choice(words, n, p=random.dirichlet([evenness] * 12))) for n in lengths
        ]

    model, alarms = PUModel.from_texts(texts(), vector_size=6, workers=1), 0
    for _ in range(200):
        documents = [Document(t, {"x": group}) for t, group in zip(texts(), groups, strict=True)]
        table = Study(documents, "document", model=model, workers=1).changes(
            "x", alpha=0.1, n_permutations=39
        )
        alarms += table[0].significant
    assert 10 <= alarms <= 32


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
def test_bad_input(study, arguments, error, message):
    with pytest.raises(error, match=message):
        study.changes(**{"by": "side", **arguments})
