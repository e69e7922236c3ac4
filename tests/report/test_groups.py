import shutil
import unicodedata

import pytest
from click.testing import CliRunner

from gensim_pu import PUModel
from gensim_pu.cli import cli
from gensim_pu.report import write_report


def test_the_command_counts_each_word_in_each_group(periods, data_of, tmp_path):
    (reader, model), page = periods, tmp_path / "page.html"
    model.save(tmp_path / "m")
    files = ["report", str(tmp_path / "m"), reader.files[0], "-o", str(page)]
    options = "--column text --by period --n-resamples 2 --no-baselines --workers 1"
    result = CliRunner().invoke(cli, [*files, *options.split()])
    assert result.exit_code == 0, result.output
    data = data_of(page)
    counts = [sum(entry[0] for entry in entries) for entries in data["groups"]["entries"]]
    assert counts == data["counts"] and data["groups"]["files"] == ["periods.csv"]


@pytest.mark.parametrize(
    ("by", "has_corpus", "message"),
    [
        ("period", False, "by= needs the documents' metadata"),
        ("era", True, "choose from 'period', 'line'"),
        ("file", True, "makes 1 group"),
        ("line", True, "choose a column with fewer values"),
    ],
)
def test_bad_groups_are_refused(periods, tmp_path, by, has_corpus, message):
    reader, model = periods
    with pytest.raises(ValueError, match=message):
        write_report(model, tmp_path / "page.html", reader if has_corpus else None, by=by)


@pytest.mark.parametrize(
    ("by", "names"), [("file", ["1850.txt", "late/é.txt"]), ("folder", [".", "late"])]
)
def test_groups_hide_the_corpus_s_folder(
    letters, letters_model, quick, data_of, tmp_path, by, names
):
    page, folder = tmp_path / "page.html", tmp_path / "secret-folder"
    (folder / "late").mkdir(parents=True)
    shutil.copy(letters / "1850.txt", folder)
    shutil.copy(letters / "1851.txt", folder / "late" / unicodedata.normalize("NFD", "é.txt"))
    write_report(letters_model, page, folder, by=by, **quick)
    assert data_of(page)["groups"]["names"] == names
    assert "secret-folder" not in page.read_text("utf-8")


@pytest.mark.parametrize("options", [{}, {"quotations": True}, {"by": "file"}])
def test_a_rare_word_is_spelled_out_only_inside_a_passage(letters, quick, tmp_path, options):
    folder = shutil.copytree(letters, tmp_path / "letters")
    (folder / "1852.txt").write_text("Okonkwright 4821337\n" * 2, "utf-8")
    write_report(
        PUModel.from_texts(folder, vector_size=6), tmp_path / "r.html", folder, **options, **quick
    )
    page = (tmp_path / "r.html").read_text("utf-8").lower()
    assert "okonkwright" not in page and "4821337" not in page
