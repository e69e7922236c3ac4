import pytest

from gensim_pu.documents.formats.columns import metadata_keys, value_at

RECORD = {
    "Year": 1,
    "year": 2,
    "a.b": "literal",
    "a": {"b": "nested", "C": {"d.e": None}},
    "turns": [{"text": "first"}, {"text": "second"}],
}


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("year", 2),
        ("YEAR", 1),
        ("a.b", "literal"),
        ("A.B", "literal"),
        ("a.c.d.e", None),
        ("turns.1.text", "second"),
    ],
)
def test_a_value_by_key_or_path(key, value):
    assert value_at(RECORD, key) == value


@pytest.mark.parametrize("key", ["", ".", "x", "a.", "a.x", "year.0", "turns.2", "turns.text"])
def test_a_missing_key(key):
    with pytest.raises(KeyError):
        value_at(RECORD, key)


def test_every_column_has_its_own_key():
    assert metadata_keys(["", " a ", "a", "", "4"]) == ["1", "a", "a (3)", "4 (4)", "4"]
