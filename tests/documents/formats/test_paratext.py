import shutil

import pytest

from gensim_pu import TextReader

MARK = "\ufeff\\id MRK\n\\c 1\n\\p\n\\v 1 The beginning\n"


def project(folder, suffix=".SFM"):
    files = {
        f"42MRKwol{suffix}": MARK,
        "42MRKwol.BAK": MARK,
        f"A9GLOwol{suffix}": "\\id GLO\n\\p \\k Altar\\k* a table\n",
        "Settings.xml": "<ScriptureText><Name>wol</Name></ScriptureText>",
        "Notes_Awa.xml": "<CommentList>Check this</CommentList>",
        "custom.sty": "\\Marker p\n",
        "hyphenatedWords.txt": "be=gin\n",
        "PrintDraft/42MRKwol-draft.SFM": MARK,
        "figures/map.jpg": "",
    }
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, "utf-8")
    return folder


def texts(source, format=None):
    return list(TextReader(source, format=format).texts())


@pytest.mark.parametrize("suffix", [".SFM", ".PTW", ".txt"])
@pytest.mark.parametrize("format", [None, "usfm"])
def test_a_project_gives_its_verses(tmp_path, suffix, format):
    assert texts(project(tmp_path, suffix), format) == ["The beginning"]


@pytest.mark.parametrize("suffix", [".SFM", ".PTW"])
def test_a_zipped_project(tmp_path, suffix):
    archive = shutil.make_archive(tmp_path / "backup", "zip", project(tmp_path / "wol", suffix))
    assert texts(archive) == ["The beginning"]


def test_other_texts_in_a_project_are_named(tmp_path):
    folder = project(tmp_path / "shared")
    (folder / "tales.txt").write_text("A tale")
    with pytest.warns(UserWarning, match=r"1 file\(s\) in it are left out: 'tales.txt'"):
        assert texts(folder) == ["The beginning"]
    assert texts([folder / "42*.SFM", folder / "tales.txt"]) == ["The beginning", "A tale"]


def test_files_beside_a_project_are_kept(tmp_path, monkeypatch):
    monkeypatch.chdir(project(tmp_path / "wol"))
    (tmp_path / "tales.txt").write_text("A tale")
    assert texts(tmp_path) == texts(["../tales.txt", "."]) == ["A tale", "The beginning"]


def test_a_folder_without_settings_or_without_books_is_no_project(tmp_path):
    for folder, name, content in ("a", "mark.sfm", MARK), ("b", "settings.xml", "<a>Set</a>"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / name).write_text(content, "utf-8")
        (tmp_path / folder / "tales.txt").write_text("A tale")
    assert texts(tmp_path) == ["The beginning", "A tale", "Set", "A tale"]
