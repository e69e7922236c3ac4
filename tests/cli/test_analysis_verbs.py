import json
import shlex

import numpy as np
import pytest
from click.testing import CliRunner

from gensim_pu import PUModel
from gensim_pu.analysis.settings_search.space import SEARCHED
from gensim_pu.cli import cli
from gensim_pu.cli.tune import as_flags
from gensim_pu.model import view_of

SMALL = ["--vector-size", "16", "--epochs", "4"]


def run(*arguments):
    return CliRunner().invoke(cli, list(map(str, arguments)))


def run_json(*arguments):
    result = run(*arguments, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


@pytest.fixture(scope="module")
def models(corpus, small, tmp_path_factory):
    folder, model = tmp_path_factory.mktemp("models"), PUModel(corpus, **small)
    model.save(folder / "bare")
    model.save(folder / "with_text", include_text=True)
    return folder


def test_check_with_a_column_of_documents(corpus, tmp_path):
    rows = [f"{i // 40},{' '.join(line)}\n" for i, line in enumerate(corpus)]
    (tmp_path / "a.csv").write_text("id,text\n" + "".join(rows))
    options = ["--column", "text", "--document-column", "id", "--no-baselines"]
    found = run_json("check", tmp_path / "a.csv", *options, *SMALL)
    assert (found["level"], found["n_documents"]) == ("caution", 60)


def test_authors_are_read_as_a_study_reads_them(tmp_path):
    path = tmp_path / "a.csv"
    line = ["compare-corpora", path, path, "--column", "text", "--document-column", "author"]
    path.write_text("author,text\n" + "Smith,a b c\nsmith,a c b\nJones,b a c\n" * 9)
    assert "2 and 2 documents are too few" in run(*line).stderr
    path.write_text("author,text\n" + "Smith,a b c\n#N/A,a c b\nJones,b a c\n" * 9)
    assert "9 rows have text but no 'author'" in run(*line).stderr


def test_check_prints_the_verdict_first(tmp_path):
    (tmp_path / "a.txt").write_text("Far too little text.")
    assert run("check", tmp_path / "a.txt").stdout.startswith("Do not trust these vectors.")


def test_tune_reads_the_kind_of_test_set_that_it_is_told(corpus_file, tmp_path):
    rows = [f"noun{t}x{i}\tverb{t}x{i}\n" for t in range(8) for i in range(12)]
    (tmp_path / "alike.tsv").write_text("".join(rows))
    fixed = ["--window", 3, "--rho", 0.1, "-t", tmp_path / "alike.tsv", "--task", "relatives"]
    found = run_json("tune", corpus_file, *SMALL, *fixed)
    assert {trial["syntax_weight"] for trial in found["trials"]} == {0.25, 1, 2}
    assert "syntax_weight" in found["settings"]


def test_tune_saves_its_model(corpus_file, tmp_path):
    arguments = ["tune", corpus_file, *SMALL, "--window", 3, "-o", tmp_path / "m"]
    found = run_json(*arguments)
    assert PUModel.load(tmp_path / "m").rho == found["settings"]["rho"]
    assert {trial["window"] for trial in found["trials"]} == {3}
    assert "--force" in run(*arguments).stderr


def test_the_flags_that_tune_prints_train_its_model(corpus_file, tmp_path):
    shown = run("tune", corpus_file, *SMALL, "--min-count", 3, "-o", tmp_path / "tuned").stdout
    flags = shlex.split(shown.partition("Flags for train: ")[2])
    assert run("train", corpus_file, *flags, "-o", tmp_path / "again").exit_code == 0
    tuned, again = (PUModel.load(tmp_path / name) for name in ("tuned", "again"))
    assert view_of(again).settings == view_of(tuned).settings
    np.testing.assert_array_equal(again.wv.vectors, tuned.wv.vectors)


def test_train_takes_every_setting_that_tune_can_choose(corpus_file, tmp_path):
    chosen = {
        "rho": 0.1875,
        "window": 2,
        "vector_size": 8,
        "contexts": ("stems", "positions", "frames"),
        "syntax_weight": 0.25,
        "subwords": True,
        "min_count": 2,
    }
    assert set(chosen) == set(SEARCHED)
    run_json("train", corpus_file, *shlex.split(as_flags(chosen)), "-o", tmp_path / "m")
    settings = view_of(PUModel.load(tmp_path / "m")).settings
    assert {name: getattr(settings, name) for name in chosen} == chosen


def test_neighbours_from_a_corpus_or_its_model(corpus_file, models):
    query = [
        "-w",
        "NOUN0x0",
        "--pair",
        "the",
        "a",
        "-n",
        3,
        "--n-resamples",
        2,
        "--documents=lines",
    ]
    found = run_json("neighbours", corpus_file, *SMALL, *query)
    assert found == run_json("neighbours", "--model", models / "with_text", *query)
    assert [row["word"] for row in found["neighbours"]] == ["noun0x0"] * 3
    assert found["similarities"][0]["b"] == "a"


def test_expand_reads_a_word_list(corpus_file, tmp_path):
    (tmp_path / "list.txt").write_bytes(
        "# mine\r\nNoun2x0, \r\n\r\nZebra;Gnu\r\n".encode("utf-8-sig")
    )
    query = ["--word-list", tmp_path / "list.txt", "-w", "noun2x1", "-n", 4, "--n-resamples", 2]
    found = run_json("expand", corpus_file, *SMALL, *query)
    assert (found["seeds"], found["missing"]) == (["noun2x1", "noun2x0"], ["Zebra", "Gnu"])
    assert ["2x" in row["word"] for row in found["candidates"]] == [True] * 4


def test_explain_quotes_when_it_has_the_text(corpus_file, models):
    pair = ["--pair", "noun0x0", "noun0x1"]
    quoted = run_json("explain", corpus_file, *SMALL, *pair)
    bare = run_json("explain", "--model", models / "bare", *pair)
    assert "noun0x0" in quoted["contexts"][0]["quotation_a"]
    assert bare["contexts"][0]["quotation_a"] is None
    assert bare["similarity"] == quoted["similarity"]


def test_compare_corpora_by_files(corpus, other_corpus, tmp_path):
    for name, text in (("a", corpus), ("b", other_corpus)):
        (tmp_path / name).mkdir()
        for i in range(12):
            written = "\n".join(map(" ".join, text[i::12]))
            changed = written.replace("noun0x0", "x").replace("verb5x0", "noun0x0")
            (tmp_path / name / f"{i}.txt").write_text(changed if name == "b" else written)
    options = ["--documents", "files", "--n-permutations", 99, *SMALL]
    lines = run("compare-corpora", tmp_path / "a", tmp_path / "b", *options).stdout.splitlines()
    assert lines[1].startswith("noun0x0")
    assert "12 and 12 documents" in lines[-1]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("check", "either CORPUS or --model"),
        ("check {models}/bare", "write --model"),
        ("tune {corpus} --task tagging", "are for a --test-set"),
        ("tune {corpus} -t {models}/none.tsv", "none.tsv"),
        ("check --model {models}/bare", "does not hold its text"),
        ("check --model {models}/with_text --rho 0.5", "--rho is for a new fit"),
        ("check --model {models}/with_text --strip-marks", "need a CORPUS"),
        ("check {corpus} --trusted", "--trusted is for a --model"),
        ("check {corpus} --contexts stems,colours", "contexts must list"),
        ("neighbours {corpus} -w the --n-resamples 1", "n_resamples must be"),
        ("neighbours {corpus}", "--word or a --pair"),
        ("neighbours {corpus} -w nuon0x0", "did you mean 'noun0x0'"),
        ("expand {corpus} -w zzz", "none of the seeds"),
        ("tune {corpus} -o {corpus} --force", "corpus.txt"),
        ("compare-corpora {corpus} {corpus} --documents files", "too few"),
        ("compare-corpora {corpus} {corpus}", "with --document-column NAME, or --documents files"),
    ],
)
def test_a_mistake_is_one_line(corpus_file, models, line, message):
    result = run(*(part.format(corpus=corpus_file, models=models) for part in line.split()))
    assert result.exit_code != 0
    assert message in result.stderr
    assert len(result.stderr.splitlines()) == 1


def test_a_model_takes_its_corpus_and_a_column_of_documents(corpus, models, tmp_path):
    rows = [f"{i // 40},{' '.join(line)}\n" for i, line in enumerate(corpus)]
    (tmp_path / "a.csv").write_text("speech,text\n" + "".join(rows))
    query = ["--document-column", "speech", "-w", "noun0x0", "--n-resamples", 2]
    reading = [tmp_path / "a.csv", "--column", "text"]
    expected = run_json("neighbours", *reading, *SMALL, *query)
    assert run_json("neighbours", *reading, "--model", models / "bare", *query) == expected
    assert "CORPUS" in run("neighbours", "--model", models / "with_text", *query).stderr
    (tmp_path / "a.csv").write_text("speech,text\n" + "".join(rows[1:]))
    refusal = run("neighbours", *reading, "--model", models / "bare", *query).stderr
    assert "not the text that the model learned" in refusal


def test_a_word_list_has_wildcards_and_the_encoding_of_the_corpus(corpus_file, tmp_path):
    (tmp_path / "list.csv").write_bytes("word,count\nnoun2x1*,12\ncafé,3\n".encode("cp1252"))
    query = ["--word-list", tmp_path / "list.csv", "--encoding", "cp1252", "--n-resamples", 2]
    found = run_json("expand", corpus_file, *SMALL, *query)
    assert (sorted(found["seeds"]), found["missing"]) == (
        ["noun2x1", "noun2x10", "noun2x11"],
        ["café"],
    )
