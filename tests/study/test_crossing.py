from dataclasses import replace

import pytest

EDGES = [1900, 1912]


@pytest.mark.parametrize("side", ["north", "south"])
def test_a_subgroup_has_the_rows_that_it_would_have_alone(study, side):
    def ask(by, **more):
        return [
            study.trajectory("power", by, "d1", bins=EDGES, **more),
            study.score("a1", by, bins=EDGES, **more),
        ]

    for split, alone in zip(ask(["year", "side"]), ask("year", where={"side": side}), strict=True):
        assert split.columns == ("group", "subgroup", *alone.columns[1:])
        rows = [replace(row, group=None, subgroup=None) for row in split if row.subgroup == side]
        assert len(rows) == 2
        for row, expected in zip(rows, alone, strict=True):
            assert vars(row) == pytest.approx(vars(expected) | {"group": None}, abs=1e-4)


def test_pairs_without_documents_have_no_row(study):
    table = study.score("a1", ["Home Town", "side"])
    assert [row.subgroup for row in table if row.group == "Lone"] == ["south"]
    assert "Too few units for 'Lone, south'" in table.note


@pytest.mark.parametrize(
    ("by", "message"),
    [([], "one column or two"), (["year", "side", "kind"], "or two"), (["side", "Side"], "twice")],
)
def test_bad_columns(study, by, message):
    with pytest.raises(ValueError, match=message):
        study.trajectory("bank", by)
