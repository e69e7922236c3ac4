import bz2
import gzip
import lzma
import pickle

import pytest

from gensim_pu import TextReader

CLEAN = [["ọ̀rọ̀", "kan", "méjì"], ["second", "row"]]
LINES = "Ọ̀rọ̀ kan, méjì\nSecond row\n"
TABLE = 'id,text\n1,"Ọ̀rọ̀ kan, méjì"\n2,Second row\n'


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", LINES),
        ("a.txt", "\ufeff" + LINES.replace("\n", "\r\n \r\n")),
        ("a.txt", LINES.replace("\n", "\r").strip()),
        ("a [1].txt", LINES),
        ("a.txt.gz", gzip.compress(LINES.encode(), mtime=0)),
        ("a.bz2", bz2.compress(LINES.encode())),
        ("a.xz", lzma.compress(LINES.encode())),
    ],
    ids=range(7),
)
def test_text_files_restart_and_pickle(write, name, content):
    reader = TextReader(write(name, content))
    assert list(reader) == list(reader) == list(pickle.loads(pickle.dumps(reader))) == CLEAN


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", TABLE),
        ("a.CSV.gz", gzip.compress(TABLE.encode(), mtime=0)),
        ("a.csv", "\ufeff" + TABLE.replace("\n", "\r\n\r\n,\r\n")),
        ("a.csv", TABLE.replace("text", " TEXT ")),
        ("a.csv", "sep=;\nid;text\n1;Ọ̀rọ̀ kan, méjì\n2;Second row\n"),
        ("a.csv", "News, March\n" + TABLE),
        ("a.csv", "Text\n" + TABLE),
        ("a.csv", 'id, text\n1, "Ọ̀rọ̀ kan,\nméjì"\n3,\n2, Second row,,\n'),
        ("a.csv", "text\n" + LINES),
        ("a.csv", 'Text,text\nx,"Ọ̀rọ̀ kan, méjì"\ny,Second row'),
        ("a.tsv", 'id\ttext\n1\t"Ọ̀rọ̀ kan,\nméjì"\n2\tSecond row\n'),
        ("a.txt", 'id\ttext\n1\t"Ọ̀rọ̀" kan, méjì\n2\tSecond row\n'),
        ("a.jsonl", '\ufeff{"Text": "Ọ̀rọ̀ kan méjì"}\n\n{"text": null}\n{"text": "Second row"}'),
    ],
    ids=range(13),
)
def test_tables_as_people_save_them(write, name, content):
    assert list(TextReader(write(name, content), column="text")) == CLEAN


def test_a_cell_may_hold_a_book(write):
    [tokens] = TextReader(write("a.csv", "id,text\n1," + "word " * 40_000), column="text")
    assert len(tokens) == 40_000


def test_folders_globs_lists_and_uris(write, tmp_path):
    for name in ["b.txt", "a.txt", "sub/c.txt", ".DS_Store", ".git/d.txt", "Thumbs.db"]:
        write(name, name)
    assert list(TextReader(tmp_path).texts()) == ["a.txt", "b.txt", "sub/c.txt"]
    assert list(TextReader(tmp_path / "**").texts()) == ["a.txt", "b.txt", "sub/c.txt"]
    assert list(TextReader(tmp_path / "*.txt").texts()) == ["a.txt", "b.txt"]
    sources = [(tmp_path / "b.txt").as_uri(), tmp_path / "sub"]
    assert list(TextReader(sources).texts()) == ["b.txt", "sub/c.txt"]


def test_repeats_are_dropped_across_files_on_every_pass(write):
    reader = TextReader([write("a", "x y\nz\nx  y\n"), write("b", "z\nw")], deduplicate=True)
    assert list(reader) == list(reader) == [["x", "y"], ["z"], ["w"]]


def test_encoding_and_token_options(write):
    path = write("a.txt", "IŞIK".encode("cp1254"))
    assert list(TextReader(path, encoding="cp1254", language="tr")) == [["ışık"]]


@pytest.mark.parametrize(
    ("name", "content", "column", "message"),
    [
        ("a.txt", "café au".encode("cp1252"), None, "encoding="),
        ("a.txt", "cafe".encode("utf-16-le"), None, "utf-16"),
        ("a.doc", b"PK\x03\x04\x00\x00", None, "old Word file"),
        ("a.gz", gzip.compress(LINES.encode(), mtime=0)[:-12], None, "cut short"),
        ("a.bz2", bz2.compress(LINES.encode())[:-12], None, "cut short"),
        ("a.xz", lzma.compress(LINES.encode())[:-12], None, "cut short"),
        ("a.gz", LINES, None, "suffix"),
        ("a.csv", TABLE, None, "column=, one of 'id', 'text'"),
        ("a.csv", "Title\n" + TABLE, "body", "no column 'body'.* 'id', 'text'"),
        ("a.csv", "kind,body\ntext,hello\ntext,there\n", "text", "no column 'text'"),
        ("a.csv", ",text\n0,hello\n", None, "one of 'text'"),
        ("a.txt", LINES, "text", "plain text"),
        ("a.csv", "text,text\na,b\n", "text", "2 columns"),
        ("a.csv", "id,text\n1,fine\n2,one, two\n", "text", "line 3"),
        ("a.csv", 'id,text\n1,"open\n2,fine\n', "text", "line 2"),
        ("a.jsonl", '{"body": "x"}', "text", "one of 'body'"),
        ("a.jsonl", '{"text": "x"}\n{"text": ', "text", "line 2"),
        ("a.jsonl", '{"text": ["x"]}', "text", "holds a list"),
        ("a.json", '[\n{"text": "x"}\n', "text", "JSON"),
    ],
    ids=range(19),
)
def test_errors_name_the_file_and_the_fix(write, name, content, column, message):
    with pytest.raises((ValueError, OSError), match=message) as caught:
        list(TextReader(write(name, content), column=column))
    assert name in str(caught.value)


def test_rows_without_the_column_are_reported(write):
    with pytest.warns(UserWarning, match="1 row.* line 4"):
        assert list(TextReader(write("a.csv", TABLE + "stray\n"), column="text")) == CLEAN


def test_files_without_text_are_reported(write):
    with pytest.warns(UserWarning, match="1 file.*b.txt"):
        assert list(TextReader([write("a.txt", LINES), write("b.txt", "\n")])) == CLEAN


def test_bad_sources_fail_at_once(tmp_path):
    with pytest.raises(FileNotFoundError, match="nothing"):
        TextReader(tmp_path / "nothing*.txt")
    with pytest.raises(FileNotFoundError, match="from_texts"):
        TextReader(["This is a text and no file."])
    with pytest.raises(ValueError, match="no files"):
        TextReader(tmp_path)
    with pytest.raises(ValueError, match="unknown encoding"):
        TextReader(tmp_path, encoding="ansi-ish")
    with pytest.raises(TypeError, match="not int"):
        TextReader(3)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "text,Part\nx,1\n,2\nx,3\ny,\nz,5\n"),
        ("a.jsonl", '{"text":"x","part":1}\n{"text":null,"part":2}\n{"text":"y","part":null}\n'
                    '{"text":"z","part":5}'),
    ],
    ids=["csv", "jsonl"],
)  # fmt: skip
def test_labels_stay_in_step_with_the_texts(write, name, content):
    reader = TextReader(write(name, content), column="text", deduplicate=True)
    assert list(reader) == [["x"], ["y"], ["z"]]
    assert list(reader.labels("part")) == ["1", "", "5"]
    assert list(reader.labels()) == reader.files * 3


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.csv", {"column": "text", "delimiter": ";;"}, "takes the one character"),
        ("a.csv", {"column": "text", "delimiter": '"'}, "no quotation mark"),
        ("a.txt", {"delimiter": ";"}, "delimiter= is for a table: give column= too"),
        ("a.jsonl", {"column": "text", "delimiter": ";"}, "delimiter= does not apply to jsonl"),
    ],
)
def test_a_delimiter_that_cannot_apply_is_refused(write, name, options, message):
    with pytest.raises(ValueError, match=message):
        TextReader(write(name, "text\n"), **options)
