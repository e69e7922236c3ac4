import gzip
import os
import sys
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread
from unittest.mock import patch
from zipfile import ZipFile

import pytest
from click.testing import CliRunner
from gensim.test.utils import datapath
from hypothesis import given
from hypothesis import strategies as st
from smart_open.compression import get_supported_extensions

from gensim_pu import PUModel, TextReader, UnreadableFileError
from gensim_pu._utils import files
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
    with pytest.raises(ValueError, match=f"{name}, line 401, is not utf-8 text") as caught:
        list(read(tmp_path / name))
    assert "cp1252" not in str(caught.value) and "kaputt" not in str(caught.value)


@pytest.mark.parametrize("read", [read_lines, lambda path, codec: read_pieces(path, codec, 1024)])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("codec", "bad"), [("cp1252", b"\x81"), ("utf-16", b"\xdc\xdc"), ("gb18030", b"\xff")]
)
def test_lines_are_counted_in_any_encoding_and_with_any_ends(tmp_path, read, end, codec, bad):
    (tmp_path / "a").write_bytes((f"café noir{end}" * 3000 + "a").encode(codec) + bad)
    with pytest.raises(ValueError, match=f"line 3001, is not {codec} text"):
        list(read(tmp_path / "a", codec))


@pytest.mark.parametrize("size", [1, 7, 1000])
def test_pieces_add_up_to_the_text(tmp_path, size):
    (tmp_path / "a").write_bytes("\ufeff".encode() + "山道 é\r\n".encode() * 500)
    pieces = list(read_pieces(tmp_path / "a", None, size))
    assert "".join(pieces) == "山道 é\n" * 500
    assert all(size <= len(piece) <= 2 * size for piece in pieces[:-1])


def test_a_text_in_place_of_a_name_is_not_repeated(tmp_path):
    with pytest.raises(FileNotFoundError, match="from_texts") as caught:
        TextReader(["Seen today in the clinic for chest pain: Thaddeus, 90 mg/dl."])
    assert "Thaddeus" not in str(caught.value)
    with pytest.raises(FileNotFoundError, match="notes from the field.txt"):
        TextReader(tmp_path / "notes from the field.txt")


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


@pytest.mark.parametrize("newline", [None, ""])
@given(st.text("a\r\n\x0c\u2028é"))
def test_lines_are_those_of_open_wherever_pieces_end(tmp_path_factory, newline, text):
    path = tmp_path_factory.getbasetemp() / "lines.gz"
    path.write_bytes(gzip.compress(text.encode()))
    with patch.object(files, "_PIECE", 2), gzip.open(path, "rt", 9, "utf-8", None, newline) as file:
        assert list(read_lines(path, None, newline)) == list(file)


@pytest.mark.parametrize("name", ["a.txt", "a.csv", "a.jsonl", "a.conllu", "a.srt", "a.usfm"])
def test_an_endless_line_is_refused(tmp_path, monkeypatch, name):
    monkeypatch.setattr(files, "MAX_LINE_CHARACTERS", 100_000)
    (tmp_path / name).write_text("\n" + "word " * 30_000)
    column = {"a.csv": "text", "a.jsonl": "text"}.get(name)
    with pytest.raises(ValueError, match="line 2, has over 100,000 characters"):
        list(TextReader(tmp_path / name, column=column))


def test_compressed_members_count_as_they_unpack(folder, monkeypatch):
    with ZipFile("a.zip", "w") as archive:
        for name in ("a.txt.gz", "b.txt.gz"):
            archive.writestr(name, gzip.compress(b"word\n" * 1000))
    monkeypatch.setattr(files, "MAX_UNPACKED_BYTES", 10_000)
    assert len(list(TextReader("a.zip"))) == 2000
    for source, limit in ("a.zip", 9999), ("a.zip/a.txt.gz", 4999):
        monkeypatch.setattr(files, "MAX_UNPACKED_BYTES", limit)
        with pytest.raises(ValueError, match="a.zip unpacks to over"):
            TextReader(source)
    with pytest.raises(ValueError, match="a.zip unpacks to over"):
        PUModel(corpus_file="a.zip/a.txt.gz")


@pytest.mark.skipif(os.name == "nt", reason="links need a privilege")
@pytest.mark.parametrize("source", ["texts", "texts/*", "texts/**", "texts/**/*.txt"])
def test_links_lead_to_no_file_twice(folder, source):
    for name in ("texts/b.txt", "texts/sub/c.txt", "outside/d.txt"):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text("word")
    links = {"a": "sub", "a.txt": "b.txt", "self": ".", "sub/up": "..", "z": "../outside"}
    for name, target in links.items():
        Path("texts", name).symlink_to(target)
    assert files.find_files(source) == ["texts/b.txt", "texts/sub/c.txt", "texts/z/d.txt"]


def test_a_file_on_a_web_server(folder, monkeypatch):
    pytest.importorskip("requests")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    Path("news.txt.gz").write_bytes(gzip.compress(TEXTS))
    with ThreadingHTTPServer(("127.0.0.1", 0), SimpleHTTPRequestHandler) as server:
        Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            for name in ("news.txt", "news.txt.gz"):
                reader = TextReader(f"http://127.0.0.1:{server.server_port}/{name}")
                assert list(reader) == list(TextReader("news.txt"))
        finally:
            server.shutdown()
