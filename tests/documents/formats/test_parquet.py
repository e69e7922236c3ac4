import gzip

import pytest

from gensim_pu import TextReader
from gensim_pu._utils import files
from gensim_pu.documents.formats.columns import MissingColumnError
from gensim_pu.documents.formats.options import ReadOptions

pa, pq = pytest.importorskip("pyarrow"), pytest.importorskip("pyarrow.parquet")
parquet = pytest.importorskip("gensim_pu.documents.formats.parquet")


@pytest.fixture
def path(tmp_path):
    table = {
        "year": [1999, None, 2001],
        "Text": pa.array([" one ", None, "three"]).dictionary_encode(),
        "pair": [{"yo": "ọ̀kan"}, {"yo": None}, {"yo": "ẹ̀ta"}],
        "raw": ["é".encode(), b"b", b"\xff"],
    }
    pq.write_table(pa.table(table), tmp_path / "a.parquet", row_group_size=2)
    return tmp_path / "a.parquet"


def read(path, column="text"):
    return parquet.read(str(path), ReadOptions(column))


def test_rows_across_groups_without_reading_the_file_whole(path, monkeypatch):
    monkeypatch.setattr(files, "MAX_WHOLE_BYTES", 10)
    first, second, third = read(path)
    assert first.metadata == {"year": 1999, "pair": {"yo": "ọ̀kan"}, "raw": "é".encode()}
    assert (first.text, second.text, third.location, third.file) == ("one", "", "row 3", str(path))


@pytest.mark.parametrize(("column", "text"), [(2, "one"), ("2", "one"), ("pair.YO", "ọ̀kan")])
def test_positions_and_paths(path, column, text):
    assert next(read(path, column)).text == text


def test_bytes_are_decoded_or_refused(path):
    assert next(read(path, "raw")).text == "é"
    with pytest.raises(ValueError, match="row 3: 'raw' holds bytes that are not UTF-8"):
        list(read(path, "raw"))


def test_a_compressed_file(path):
    packed = path.with_suffix(".parquet.gz")
    packed.write_bytes(gzip.compress(path.read_bytes()))
    assert [document.text for document in read(packed)] == ["one", "", "three"]


@pytest.mark.parametrize("column", [None, "body", 5, "pair.en"])
def test_a_missing_column_comes_before_any_document(path, column):
    with pytest.raises(MissingColumnError, match="a.parquet.*one of 'year', 'Text', 'pair"):
        next(read(path, column))


def test_a_table_in_folders_keeps_the_columns_that_split_it(tmp_path):
    table = pa.table({"text": ["a", "b"], "year": [2001, None], "place": ["A/B c", "D"]})
    pq.write_to_dataset(table, tmp_path, partition_cols=["year", "place"])
    pq.write_metadata(table.schema, tmp_path / "_common_metadata")
    assert [(d.text, d.metadata) for d in TextReader(tmp_path, column="text").documents()] == [
        ("a", {"year": "2001", "place": "A/B c"}),
        ("b", {"year": None, "place": "D"}),
    ]
