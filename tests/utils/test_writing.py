import io
import os
import sys
import tempfile
from pathlib import Path

import pytest
import smart_open
from click.testing import CliRunner
from gensim.test.utils import datapath

from gensim_pu import PUModel, TextReader
from gensim_pu._utils.writing import check_writable, writing
from gensim_pu.cli import cli

TEXTS = Path(datapath("lee_background.cor")).read_bytes()[:30_000]


class Offline(Exception):
    """Transports raise classes of their own."""


@pytest.fixture
def bucket(monkeypatch):
    """Objects by URI. Like S3, it keeps an upload only if that ends well."""
    objects = {}

    class Upload(io.BytesIO):
        def __exit__(self, kind, *_):
            if kind is None:
                objects[self.uri] = self.getvalue()

    def open_object(uri, mode, **_):
        if "//bucket/" not in uri or mode == "rb" and uri not in objects:
            raise Offline("no such bucket or key")
        file = io.BytesIO(objects[uri]) if mode == "rb" else Upload()
        file.uri = uri
        return file

    monkeypatch.setattr(smart_open, "open", open_object)
    return objects


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "news.txt").write_bytes(TEXTS)
    (tmp_path / "temp").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temp"))
    return tmp_path


def train(*arguments):
    return CliRunner().invoke(
        cli, ["train", *arguments, "--vector-size", "4"], catch_exceptions=False
    )


@pytest.mark.parametrize("uri", ["s3://bucket/m", "gs://bucket/m"])
def test_checking_a_uri_keeps_what_is_there(bucket, uri):
    bucket[uri] = b"old"
    check_writable(uri)
    assert bucket == {uri: b"old"}
    with pytest.raises(KeyboardInterrupt), writing(uri) as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert bucket == {uri: b"old"}


@pytest.mark.parametrize("uri", ["s3://absent/m", "gs://absent/m"])
def test_a_model_is_rescued_from_an_unwritable_uri(bucket, folder, uri):
    line = train("news.txt", "-o", uri, "--force").stderr.splitlines()[-1]
    (rescued,) = (folder / "temp").iterdir()
    assert f"cannot write {uri}: no such bucket" in line and f"the model is in {rescued}" in line


def test_a_uri_that_is_read_is_not_replaced(bucket, folder):
    bucket["s3://bucket/news"] = TEXTS
    assert "also an input" in train("s3://bucket/news", "-o", "s3://bucket/news", "-f").stderr
    assert bucket == {"s3://bucket/news": TEXTS}


@pytest.mark.skipif(sys.platform == "win32", reason="needs links")
@pytest.mark.parametrize(("link", "target"), [("m.gz", "t"), ("m", "t.gz"), ("m.gz", "t.bz2")])
def test_nothing_is_saved_through_a_link_that_would_be_unpacked_otherwise(folder, link, target):
    (folder / link).symlink_to(target)
    with pytest.raises(ValueError, match="same last suffix"):
        PUModel().save(link)
    assert not (folder / target).exists()


def test_a_model_at_a_uri_loads_with_or_without_side_files(bucket, folder):
    model = PUModel(TextReader("news.txt"), vector_size=4)
    model.save("s3://bucket/one", sep_limit=1)
    assert list(bucket) == ["s3://bucket/one"]
    model.save("many", sep_limit=1)
    bucket.update({f"s3://bucket/{path.name}": path.read_bytes() for path in folder.glob("many*")})
    for uri in ("s3://bucket/one", "s3://bucket/many"):
        assert (PUModel.load(uri).wv.vectors == model.wv.vectors).all()
    with pytest.raises(ValueError, match="mmap needs"):
        PUModel.load("s3://bucket/one", mmap="r")
    side_file = max(bucket, key=len)
    del bucket[side_file]
    with pytest.raises(FileNotFoundError, match=side_file):
        PUModel.load("s3://bucket/many")


def test_the_command_keeps_the_model_when_its_save_fails_after_all(folder, monkeypatch):
    (folder / "out").mkdir()
    from_texts = PUModel.from_texts
    monkeypatch.setattr(
        PUModel, "from_texts", lambda *a, **k: os.rmdir("out") or from_texts(*a, **k)
    )
    result = train("news.txt", "-o", "out/m")
    (rescued,) = folder.glob("temp/rescued-*.model")
    assert result.exit_code == 1 and f"the model is in {rescued}" in result.stderr
    assert PUModel.load(rescued).wv.vector_size == 4
    assert sys.platform == "win32" or rescued.stat().st_mode & 0o077 == 0
