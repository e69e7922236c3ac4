from datetime import date, timedelta

import numpy as np
import pytest

from gensim_pu import Document
from gensim_pu.analysis import Study
from gensim_pu.study.columns import groups_of, read_column

DAYS = [date(1971, 9, 20) + timedelta(400 * at) for at in range(30)]


def groups(values, bins=None):
    return groups_of(read_column([Document("", {"x": value}) for value in values], "x"), bins)


def study_of(**columns):
    random = np.random.default_rng(0)
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    documents = [
        Document(" ".join(random.choice([*"abcdefgh"], 40)), {"id": at, **row})
        for at, row in enumerate(rows)
    ]
    return Study(documents, "id", vector_size=4, min_count=1, workers=1)


@pytest.mark.parametrize(
    "dates",
    [
        DAYS,
        [day.strftime("%d.%m.%Y") for day in DAYS],
        [day.strftime("%B %d, %Y") for day in DAYS],
        [(day - date(1899, 12, 30)).days for day in DAYS],
    ],
)
def test_typed_dates_give_the_findings_of_iso_dates_before_and_after_saving(dates, tmp_path):
    study = study_of(date=dates, iso=list(map(str, DAYS)))
    study.save(tmp_path / "s.study")
    expected = study.score("a", "iso", where={"iso": range(1975, 2000)})
    for each in (study, Study.load(tmp_path / "s.study")):
        found = each.score("a", "date", where={"date": range(1975, 2000)})
        assert found.to_dicts() == expected.to_dicts() and len(found) == 8


def test_formulas_read_dates_as_groups_do():
    pytest.importorskip("formulaic")
    typed = [day.strftime("%m/%d/%Y") for day in DAYS]
    study = study_of(date=typed, iso=DAYS, unclear=["01/02/1971", "03/04/1971"] * 15)
    assert study.regress("a ~ date")[0].p_value == study.regress("a ~ iso")[0].p_value
    with pytest.raises(ValueError, match=r"day and month.*C\(unclear\)"):
        study.regress("a ~ unclear")


@pytest.mark.parametrize("sign", [":", "*", "/", " %in% ", ":+"])
@pytest.mark.parametrize("brackets", ["({})", "[{}]", "((x + {}))"])
def test_a_formula_that_multiplies_out_too_far_is_not_expanded(sign, brackets, monkeypatch):
    monkeypatch.setattr(pytest.importorskip("formulaic"), "Formula", None)
    sums = [brackets.format("+".join(a + b for b in "12345678")) for a in "abcdef"]
    with pytest.raises(ValueError, match="too large"):
        study_of(x=range(9)).regress("a ~ " + sign.join(sums))


def test_codes_stay_apart_and_spellings_of_a_label_do_not():
    assert groups(["1.10", "1.1", "1.2"]).names == ["1.1", "1.2", "1.10"]
    assert groups(["7", "007"]).names == ["007", "7"]
    assert groups(["whig", "Whig", "Tory", "Whig"]).of_document.tolist() == [1, 1, 0, 1]


def test_unclear_dates_make_groups_only_in_a_given_order():
    unclear = ["03/04/1971", "01/05/1971"]
    with pytest.raises(ValueError, match="day and month"):
        groups(unclear)
    assert groups(unclear, unclear).names == unclear


def test_groups_have_places_on_a_true_axis():
    assert groups([1971, 2023, 1975]).positions == [1971, 1975, 2023]
    assert groups([1, 2, 10, 20], 2).positions == [1.5, 15]
    assert groups(["1790-1860", "1861-1901", "1902-now"]).positions == [1825, 1881, 1922]
    assert groups(["1990-spring", "1990-autumn"]).positions is None
    assert groups(["a", "b"], ["b", "a"]).positions is None
    days = ["1 May 1971", "3 May 1971", "Jan 2020"]
    assert groups(days, [1971, 2000]).positions == [date(1971, 5, 2), date(2020, 1, 1)]


def test_years_can_be_cut_at_a_date():
    assert groups([1994, 1995, 1996], [1990, "1995-06"]).names == ["1994 to 1995", "1996"]
