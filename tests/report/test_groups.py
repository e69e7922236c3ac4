import re
import shutil
import unicodedata
from collections import Counter, defaultdict
from itertools import chain

import pytest
from click.testing import CliRunner

from gensim_pu import PUModel
from gensim_pu.cli import cli
from gensim_pu.report import write_report


def run_report(periods, folder, options):
    reader, model = periods
    model.save(folder / "m")
    files = ["report", str(folder / "m"), reader.files[0], "-o", str(folder / "page.html")]
    options += " --column text --n-resamples 2 --workers 1"
    result = CliRunner().invoke(cli, [*files, *options.split()])
    assert result.exit_code == 0, result.output
    return folder / "page.html"


@pytest.mark.parametrize(
    ("options", "cited"),
    [
        ("--by period", ["period"]),
        ("--by period --document-column line", ["period", "line"]),
        ("--by year --document-column Year", ["year"]),
        ("--by period --cite=", []),
        ("--quotations", []),
        ("--quotations --document-column line", ["line"]),
        ("--quotations --document-column text", []),
        ("--cite speaker,year --document-column line", ["speaker", "year"]),
        ("--cite year --cite speaker", ["year", "speaker"]),
    ],
)
def test_a_page_holds_only_the_columns_that_were_named(periods, data_of, tmp_path, options, cited):
    page = run_report(periods, tmp_path, options)
    assert data_of(page)["cite"] == cited
    values = {"period": "10th", "line": '"L1', "speaker": "דוד", "year": '"18', "note": "private"}
    held = {name for name, value in values.items() if value in page.read_text("utf-8")}
    assert held == {*cited, *re.findall(r"--by (\w+)", options)}


def test_a_column_of_documents_does_not_turn_quotations_on(periods, data_of, tmp_path):
    assert "quotations" not in data_of(run_report(periods, tmp_path, "--document-column line"))


def test_a_passage_is_cited_by_its_own_row(periods, quick, data_of, tmp_path):
    reader, model = periods
    write_report(model, tmp_path / "r.html", reader, cite=["year", "speaker"], **quick)
    data, rows = data_of(tmp_path / "r.html"), {each.location: each for each in reader.documents()}
    for pieces, source, location in chain.from_iterable(data["quotations"]):
        row = rows[location]
        assert "".join(pieces).strip("…\u00a0") in row.text
        speaker = row.metadata["speaker"].replace("NA", "")
        assert data["sources"][source] == ["periods.csv", row.metadata["year"], speaker]


@pytest.mark.parametrize("phrases", [None, ["river water", "king queen"]])
def test_groups_add_up_to_the_whole_text(periods, quick, data_of, tmp_path, phrases):
    reader, _ = periods
    model = PUModel.from_texts(reader, phrases=phrases, vector_size=6, workers=1)
    write_report(model, tmp_path / "r.html", reader, by="speaker", **quick)
    data = data_of(tmp_path / "r.html")
    groups, tokens = data["groups"], defaultdict(list)
    for document in reader.documents():
        speaker = document.metadata["speaker"].replace("NA", "") or None
        tokens[speaker].append(model.tokenize(document.text))
    assert groups["names"] == ["</script><u>Ann", "דוד", None]
    assert groups["n_texts"] == [len(tokens[name]) for name in groups["names"]]
    counts = [Counter(chain.from_iterable(tokens[name])) for name in groups["names"]]
    assert groups["n_tokens"] == [each.total() for each in counts]
    assert groups["counts"] == [[each[word] for each in counts] for word in data["words"]]
    assert list(map(sum, groups["counts"])) == data["counts"]
    assert ("river_water" in data["words"]) == bool(phrases)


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
