import json as stdlib_json

import pytest

from gensim_pu._utils import files
from gensim_pu.documents.formats import json
from gensim_pu.documents.formats.columns import MissingColumnError
from gensim_pu.documents.formats.options import ReadOptions

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
POSTS = [
    {"id": 1, "Text": " one ", "user": {"name": "Ada", "tags": ["x", "y"]}},
    {"user": {"name": "Bo", "tags": ["z", None]}, "Text": "two", "id": None},
]
LINES = "\n\n".join(map(stdlib_json.dumps, POSTS))


@pytest.fixture
def start(tmp_path):
    def start(content, column="text", name="a.json", encoding=None):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return json.read(str(tmp_path / name), ReadOptions(column, encoding))

    return start


@pytest.mark.parametrize(
    ("content", "locations"),
    [
        (LINES, ["line 1", "line 3"]),
        (stdlib_json.dumps(POSTS), ["record 1", "record 2"]),
        ("\ufeff\n" + stdlib_json.dumps(POSTS, indent=2), ["record 1", "record 2"]),
    ],
)
def test_the_other_keys_are_metadata_as_they_are(start, content, locations):
    first, second = start(content)
    assert (first.text, first.metadata) == ("one", {"id": 1, "user": POSTS[0]["user"]})
    assert [first.location, second.location] == locations


@pytest.mark.parametrize(
    ("column", "texts"),
    [
        ("USER.name", ["Ada", "Bo"]),
        ("user.tags.1", ["y", ""]),
        (2, ["one", "two"]),
        ("2", ["one", "two"]),
    ],
)
def test_paths_and_positions(start, column, texts):
    documents = list(start(LINES, column))
    assert [document.text for document in documents] == texts
    assert documents[0].metadata["user"] == POSTS[0]["user"]


def test_a_key_wins_over_a_path_or_a_position(start):
    content = '{"a": {"b": "path"}, "a.b": "dot", "1": "digit"}'
    assert [next(start(content, column)).text for column in ("a.b", "1")] == ["dot", "digit"]


@pytest.mark.parametrize("column", [None, "body", "user.age", 4, "4"])
def test_a_missing_column_comes_before_any_document(start, column):
    with pytest.raises(MissingColumnError, match="one of 'id', 'Text', 'user"):
        next(start(LINES, column))


def test_records_without_the_column_are_reported(start):
    with pytest.warns(UserWarning, match="1 row.* record 1, have no 'a.b'"):
        [document] = start('[{"a": null}, {"a": {"b": "x"}}]', "a.b")
    assert document.location == "record 2"
    with pytest.raises(ValueError, match="2 of 3 rows, the first on record 1, have no 'a.b'"):
        list(start('[{"a": null}, {"a": {"b": "x"}}, {}]', "a.b"))


def test_an_object_on_one_line_has_the_limit_of_a_whole_file(start, monkeypatch):
    content = stdlib_json.dumps({"data": POSTS})
    monkeypatch.setattr(files, "MAX_LINE_CHARACTERS", 10)
    assert len(list(start(content))) == 2
    monkeypatch.setattr(files, "MAX_WHOLE_BYTES", 20)
    with pytest.raises(ValueError, match="a format that is read whole"):
        start(content)


@pytest.mark.parametrize(
    ("content", "column", "message"),
    [
        (LINES, "user", "line 1: 'user' holds a list or object.*dotted path"),
        ('[{"text": "a"}, "b"]', "text", "record 2, is not a JSON object"),
        ('[{"text": "a"},\n{"text": ', "text", "not whole JSON.*line 2"),
        ('{\n"data": [\n}', "text", "not whole JSON.*line 3"),
        ("[" * 100_000, "text", "not whole JSON"),
        (b'[{"text": "caf\xe9"}]', "text", "(?:UTF|utf)-8.*encoding="),
    ],
    ids=range(6),
)
def test_refusals(start, content, column, message):
    with pytest.raises(ValueError, match=f"a.json.*{message}"):
        list(start(content, column))


def test_an_array_in_another_encoding(start):
    assert next(start('[{"text": "café"}]'.encode("utf-16"), encoding="utf-16")).text == "café"


def test_only_an_array_has_a_size_limit(start, monkeypatch):
    monkeypatch.setattr(files, "MAX_WHOLE_BYTES", 10)
    assert len(list(start(LINES))) == 2
    with pytest.raises(ValueError, match="larger than"):
        list(start(stdlib_json.dumps(POSTS)))
