import pytest

from gensim_pu.documents.document import Document
from gensim_pu.documents.formats import frame
from gensim_pu.documents.formats.columns import MissingColumnError
from gensim_pu.documents.formats.options import ReadOptions

pd = pytest.importorskip("pandas")
DATA = {"year": [1999, 2000], "Text": [" one ", None], "pair": [{"yo": "a"}, {"yo": "b"}]}


def read(table, column="text"):
    return list(frame.read(table, ReadOptions(column)))


def texts(table, column="text"):
    return [document.text for document in read(table, column)]


@pytest.fixture(params=["pandas.DataFrame", "polars.DataFrame", "polars.LazyFrame"])
def table(request):
    module, name = request.param.split(".")
    return getattr(pytest.importorskip(module), name)(DATA)


def test_rows_become_documents(table):
    assert frame.is_frame(table)
    assert read(table)[0] == Document("one", {"year": 1999, "pair": {"yo": "a"}}, "", "row 1")
    assert texts(table) == texts(table, 2) == texts(table, "2") == ["one", ""]
    assert texts(table, "pair.yo") == ["a", "b"]


@pytest.mark.parametrize("column", [None, "body", 4, "pair.en"])
def test_a_missing_column_lists_the_names(table, column):
    with pytest.raises(MissingColumnError, match="the frame .*one of 'year', 'Text', 'pair"):
        read(table, column)


def test_a_series_may_list_files_so_it_is_no_frame():
    assert not any(map(frame.is_frame, [pd.Series(["a.txt"]), DATA, "a.csv", None]))


def test_every_kind_of_missing_value():
    missing = [None, float("nan"), pd.NA, pd.NaT]
    table = pd.DataFrame({"text": missing, "n": pd.array([1, None, None, None], "Int64")})
    assert texts(table) == [""] * 4
    assert [document.metadata["n"] for document in read(table)] == [1, None, None, None]


def test_an_index_is_metadata_unless_it_only_numbers_the_rows():
    table = pd.DataFrame({"id": ["a", "b"], "n": [5, 6], "text": ["x", "y"]})
    both = {"id": "b", "n": 6}
    assert read(table[1:])[0].metadata == {**both, "index": 1}
    for indexed in table, table.set_index(["id", "n"]), table.set_index("id", drop=False):
        assert read(indexed)[1].metadata == both


def test_an_integer_label_wins_over_a_position():
    table = pd.DataFrame([["a", "b"]])
    assert [texts(table, column) for column in (0, 1, "1")] == [["a"], ["b"], ["b"]]
    assert read(table, 0)[0].metadata == {"1": "b"}
    with pytest.raises(ValueError, match="count from 1"):
        read(pd.DataFrame(DATA), 0)


def test_labels_of_several_levels_and_repeated_ones():
    assert texts(pd.DataFrame({("text", "yo"): ["a"], ("id", ""): [1]}), "text.yo") == ["a"]
    table = pd.DataFrame([["a", "b"]], columns=["text", "text"])
    assert texts(table, 2) == ["b"]
    with pytest.raises(ValueError, match="2 columns named 'text'"):
        read(table)


def test_rows_stay_in_step_across_batches(monkeypatch):
    monkeypatch.setattr(frame, "_BATCH_ROWS", 2)
    assert texts(pd.DataFrame({"text": list("abcde")})) == list("abcde")
