"""What a study hands out holds the passage and its source, and not where the corpus is kept."""

import io
import json
import pickle
import unicodedata
import warnings
import zipfile

import numpy as np
import pytest

from gensim_pu import Document, TextReader
from gensim_pu.analysis import Study
from gensim_pu.study import saving

SMALL = {"vector_size": 4, "workers": 1}
DECOMPOSED = unicodedata.normalize("NFD", "é.txt")
FILES = ["north/1.txt", f"north/{DECOMPOSED}", "south/1.txt"]


def text(n_words, seed=0):
    return " ".join(np.random.default_rng(seed).choice([*"abcdefghijkl"], n_words))


def names(files):
    study = Study([Document(text(60), file=file) for file in files], "document", **SMALL)
    return [row.file for row in pickle.loads(pickle.dumps(study)).score("a")]


def everything(study, path):
    """All that a study prints, exports, draws and saves, as one string."""
    line = study.axis("a", "b")
    tables = [study.concordance("a"), study.search("a"), study.score("a")]
    for by in ("file", "folder"):
        tables += [study.score("a", by), study.trajectory("a", by, "b")]
    found = [
        f"{t!r} {t._repr_html_()} {t.to_csv()} {t.to_dicts()} {pickle.dumps(t)}" for t in tables
    ]
    study.save(path)
    return f"{found} {saving.read(path)} {pickle.dumps(study)} {pickle.dumps(line)}"


@pytest.fixture
def home(tmp_path, monkeypatch):
    home = tmp_path / "secret-home"
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        for at, name in enumerate(FILES):
            zipped.writestr(name, text(60, at))
    for folder in ("letters", "secret-copy/letters"):
        zipfile.ZipFile(archive).extractall(home / folder)
    (home / "letters.zip").write_bytes(archive.getvalue())
    monkeypatch.chdir(home / "secret-copy")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("USERPROFILE", str(home))
    return home


@pytest.mark.parametrize(
    "source",
    [
        ["{}/letters"],
        ["../../secret-home/letters"],
        ["~/letters"],
        ["{}/letters/*/*.txt"],
        ["{}/letters.zip"],
        ["{}/letters/north", "{}/secret-copy/letters/south"],
        ["../letters/north", "~/letters/south"],
    ],
)
def test_no_output_has_a_folder_above_the_corpus(home, source, tmp_path):
    with warnings.catch_warnings(record=True) as heard:
        warnings.simplefilter("always")
        study = Study(TextReader([path.format(home) for path in source]), "file", **SMALL)
        found = everything(study, tmp_path / "s.study")
    assert "secret" not in found + str([each.message for each in heard])
    assert [row.file for row in study.score("a")] == FILES


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (["/secret/a.csv"], ["a.csv"]),
        (["/secret/a.txt", "/secret/old/b.txt", ""], ["a.txt", "old/b.txt", ""]),
        (["/secret/1990/05/1.txt", "/secret/1991/05/1.txt"], ["1990/05/1.txt", "1991/05/1.txt"]),
        (["/secret/x/texts/1.txt", "/hidden/texts/2.txt"], ["1.txt", "2.txt"]),
        ([r"C:\Users\secret\a.txt", r"C:\Users\secret\b.txt"], ["a.txt", "b.txt"]),
        (["file:///secret/a.txt", "/secret/b.txt"], ["a.txt", "b.txt"]),
        (["https://ann:secret@example.org/secret/a.txt?key=x/y@secret"], ["a.txt"]),
        (["s3://key:sec/ret@bucket/a.txt", "s3://key:sec/ret@other/b.txt"], ["a.txt", "b.txt"]),
        (["ftp://ann:se?cret@example.org"], ["file"]),
        (["http://example.org/get?id=1", "http://example.org/get?id=2"], ["get", "get (2)"]),
    ],
)
def test_files_keep_distinct_short_names(files, expected):
    assert names(files) == expected


def test_files_beside_subfolders_are_in_a_folder_too():
    documents = [Document(text(60), file=file) for file in ("/secret/a.txt", "/secret/old/b.txt")]
    assert [row.group for row in Study(documents, "document", **SMALL).score("a", "folder")] == [
        ".",
        "old",
    ]


def test_a_study_that_was_saved_with_whole_paths_loses_them(tmp_path):
    state = Study([text(60), text(60, 1)], "document", **SMALL).__getstate__()
    saving.write(tmp_path / "old", state | {"files": ["/secret/a/1.txt", "/secret/b/1.txt"]})
    assert "secret" not in everything(Study.load(tmp_path / "old"), tmp_path / "new")


def test_exports_have_the_passage_and_not_its_whole_document():
    books = [f"{text(5000, seed)} {'x ' * 20}okonkwright" for seed in range(2)]
    study = Study(books, "document", **SMALL)
    for table in (study.concordance("a"), study.search("a"), study.score("a")):
        exported = table.to_csv() + json.dumps(table.to_dicts()) + repr(table[:2]) + repr(table[0])
        assert "okonkwright" not in exported
        assert len(table.to_csv()) < 200 * (len(table) + 1)
        assert table.columns[-3:] == ("file", "location", "index")
        assert table[0].text == books[table[0].index]
