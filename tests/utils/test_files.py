import gzip
import os
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from gensim.test.utils import datapath
from smart_open.compression import get_supported_extensions

from gensim_pu import PUModel, TextReader, UnreadableFileError
from gensim_pu._utils.files import read_lines, read_pieces
from gensim_pu.cli import cli

GOOD = "Die Straße ist naß\n".encode() * 400
TEXTS = Path(datapath("lee_background.cor")).read_bytes()[:30_000]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "news.txt").write_bytes(TEXTS)
    return tmp_path


def train(*arguments):
    return CliRunner().invoke(
        cli, ["train", *arguments, "--vector-size", "4"], catch_exceptions=False
    )


@pytest.mark.parametrize("read", [read_lines, lambda path: read_pieces(path, None, 1000)])
@pytest.mark.parametrize("bad", [b"\xff", b"\0", b"\xc3"])
@pytest.mark.parametrize(("name", "pack"), [("a.txt", bytes), ("a.gz", gzip.compress)])
def test_a_bad_byte_is_given_its_line_and_no_harmful_advice(tmp_path, read, bad, name, pack):
    (tmp_path / name).write_bytes(pack(GOOD + b"kaputt " + bad + b" hier\n" + GOOD))
    with pytest.raises(ValueError, match=f"{name}, line 401, .*after 'kaputt '") as caught:
        list(read(tmp_path / name))
    assert "cp1252" not in str(caught.value)


@pytest.mark.parametrize("suffix", get_supported_extensions())
def test_every_damaged_archive_is_named(tmp_path, suffix):
    (tmp_path / f"a{suffix}").write_bytes(GOOD)
    with pytest.raises(UnreadableFileError, match=f"a{suffix}"):
        list(read_lines(tmp_path / f"a{suffix}"))


@pytest.mark.skipif(sys.platform == "win32", reason="a name cannot hold a colon")
def test_a_colon_makes_no_uri(folder):
    (folder / "bible").mkdir()
    (folder / "news.txt").rename(folder / "bible" / "Genesis1:1.txt")
    assert train("bible", "-o", "run-19:25.model").exit_code == 0
    os.chdir("bible")
    assert PUModel.load("../run-19:25.model").corpus_count == len(list(TextReader(".")))
    assert len(PUModel(corpus_file="Genesis1:1.txt", vector_size=4).wv) > 100
