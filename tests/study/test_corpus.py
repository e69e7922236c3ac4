import warnings
from datetime import date, datetime

import numpy as np
import pytest

from gensim_pu import Document, PUModel, TextReader
from gensim_pu.analysis import Study

SMALL = {"vector_size": 4, "min_count": 1, "workers": 1}


def documents_with(**columns):
    random = np.random.default_rng(0)
    return [
        Document(" ".join(random.choice([*"ABCDEFGH"], 40)), dict(zip(columns, row, strict=True)))
        for row in zip(*columns.values(), strict=True)
    ]


def groups(values, bins=None):
    """The groups' names, and each document's group or -1."""
    found = Study(documents_with(x=values), **SMALL)._corpus.groups("x", bins)
    return found.names, found.of_document.tolist()


def test_groups_come_in_the_order_that_people_sort_them():
    assert groups(["part 10", "Part 9", "part 10"]) == (["Part 9", "part 10"], [1, 0, 1])
    assert groups(["10", 9, "-1", 9.0]) == (["-1", "9", "10"], [2, 1, 0, 1])


def test_many_numbers_are_binned():
    years = [*range(1900, 1916)]
    assert groups(years)[0][:2] == ["1900 to 1901", "1902 to 1903"]
    assert groups(years, 2) == (["1900 to 1907", "1908 to 1915"], [0] * 8 + [1] * 8)
    assert groups(years, [1800, 1915, 2000]) == (["1900 to 1914", "1915"], [0] * 15 + [1])
    assert len(groups(years, 100)[0]) == 16
    assert len(groups(years[:12])[0]) == 12
    assert groups(["2001-02", "2001-12", "2002-01"], [2001, "2001-12"])[1] == [0, 1, 1]


def test_text_takes_the_order_that_is_given():
    order = ["early", "middle", "late"]
    assert groups(["late", "early", "middle"], order) == (order, [2, 0, 1])
    with pytest.raises(ValueError, match="no value 'last'; choose from 'late', 'early'"):
        groups(["late", "early"], ["Early", "last"])


def test_documents_without_a_group_are_counted():
    with pytest.warns(UserWarning, match="2 document.* in no group of 'x'"):
        assert groups(["1", "NA", "", "2"]) == (["1", "2"], [0, -1, -1, 1])


@pytest.mark.parametrize(
    ("values", "bins", "message"),
    [(["1", "c. 1900"], 3, "holds 'c. 1900'"), ([1, 2], [2, 1], "rising"), ([1, 2], [5], "above")],
)
def test_bad_bins(values, bins, message):
    with pytest.raises(ValueError, match=message):
        groups(values, bins)


def test_a_table_keeps_its_text_units_and_columns(tmp_path):
    rows = [
        f"{at // 10},{'xy'[at % 2]},{d.text}." for at, d in enumerate(documents_with(x=range(60)))
    ]
    (tmp_path / "t.csv").write_text("\n".join(["author,side,text", *rows]))
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        study = Study(TextReader(tmp_path / "t.csv", column="text"), "Author", **SMALL)
    assert study.score("a")[3].text == rows[3][4:]
    assert [row.n_units for row in study.score("a", "side")] == [6, 6]
    chosen = study.score("a", where={"side": "y", "author": 0})
    assert [(row.index, row.n_tokens) for row in chosen] == [(at, 40) for at in (1, 3, 5, 7, 9)]
    with pytest.raises(ValueError, match="choose from 'author', 'side'"):
        study.score("a", "party")


def test_a_model_brings_its_vectors_to_any_text():
    model = PUModel.from_texts([d.text for d in documents_with(x=range(60))], **SMALL)
    study = Study(["A b Z", "b"], "document", model=model)
    assert np.array_equal(study.wv.vectors, model.wv.vectors)
    assert [row.count for row in study.axis("a", "b").project([*"abc"])] == [1, 2, 0]
    with pytest.raises(TypeError, match="window= cannot be given"):
        Study(["a b"], model=model, window=3)


@pytest.mark.parametrize("bins", [2, [1800, 1849], ["1848-01-01", date(1848, 12, 31)]])
def test_dates_are_numbers_that_keep_their_names(bins):
    days = ["1849-01-01", datetime(1848, 3, 15), "1848-12-30", "1850-06-01T12:00:00Z"]
    names, places = groups(days, bins)
    assert names == ["1848-03-15 to 1848-12-30", "1849-01-01 to 1850-06-01T12:00:00Z"]
    assert places == [1, 0, 0, 1]


def test_files_and_folders_are_columns(tmp_path):
    for at, document in enumerate(documents_with(x=range(6))):
        (tmp_path / "ab"[at % 2]).mkdir(exist_ok=True)
        (tmp_path / "ab"[at % 2] / f"{at}.txt").write_text(document.text)
    study = Study(tmp_path, "file", **SMALL)
    assert [(row.group, row.n_units) for row in study.score("a", "folder")] == [("a", 3), ("b", 3)]
    assert [row.index for row in study.score("a", where={"folder": "b"})] == [3, 4, 5]
    both = {"folder": "b", "file": "b/5.txt"}
    assert [row.index for row in study.score("a", where=both)] == [5]
    with pytest.raises(ValueError, match="nor any metadata. Use 'file' or 'folder'"):
        study.score("a", "year")
