import csv
import io
import json

import numpy as np
import pytest
from click.testing import CliRunner

from gensim_pu import TextReader
from gensim_pu.analysis import Study
from gensim_pu.cli import cli
from gensim_pu.cli._output import _plain
from gensim_pu.cli.study import command

READ = ["--column", "text", "--unit", "author", "--vector-size", "6", "--workers", "1"]
NORTH = {"side": "north"}
POLES = ["a0", "a1"], ["b0", "b1"]


def run(line, *more):
    return CliRunner().invoke(cli, ["study", *line.split(), *more], catch_exceptions=False)


def result_of(line, *more):
    result = run(line, *more, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """`bank` is of topic a in the north, and of b in the south."""
    folder, random = tmp_path_factory.mktemp("study"), np.random.default_rng(0)
    lines = ["author,side,year,text"]
    for at in range(480):
        author, topic = at // 30, "abc"[at % 3]
        words = [f"{topic}{n}" for n in random.integers(6, size=8)]
        words[4:4] = ["bank"] * (topic == "ab"[author % 2])
        lines.append(
            f"w{author},{('north', 'south')[author % 2]},{1900 + author},{' '.join(words)}"
        )
    (folder / "t.csv").write_text("\n".join(lines))
    (folder / "words.txt").write_text("a1\na2\n")
    assert run("save", str(folder / "t.csv"), *READ, "-o", str(folder / "s.study")).exit_code == 0
    return folder


@pytest.fixture(autouse=True)
def in_the_folder(folder, monkeypatch):
    monkeypatch.chdir(folder)


@pytest.fixture(scope="module")
def study(folder):
    return Study(TextReader(folder / "t.csv", column="text"), "author", vector_size=6, workers=1)


@pytest.mark.parametrize(
    ("line", "ask"),
    [
        ("regress s.study bank~side+year", lambda s: s.regress("bank ~ side + year")),
        (
            "trajectory s.study bank --by year --bins 1900,1908 --anchors a0,b0",
            lambda s: s.trajectory("bank", "year", ["a0", "b0"], bins=[1900, 1908]),
        ),
        (
            "changes s.study --by side -w bank --word-list words.txt",
            lambda s: s.changes("side", words=["bank", "a1", "a2"]),
        ),
        (
            "changes s.study --by side -w bank --exclude bank_a0",
            lambda s: s.changes("side", words="bank", exclude="bank a0"),
        ),
        (
            "regress s.study bank~side --exclude bank_a0",
            lambda s: s.regress("bank ~ side", exclude="bank a0"),
        ),
        (
            "axis s.study --positive a0,a1 --negative b0 --negative b1 -w bank --by side",
            lambda s: s.axis(*POLES).project("bank", "side"),
        ),
        (
            "weat s.study -x a2,a3 -y b2,b3 -a a0,a1 -b b0,b1",
            lambda s: s.weat(["a2", "a3"], ["b2", "b3"], *POLES),
        ),
        (
            "score s.study -s a1 --negative b1 --by year --bins 2",
            lambda s: s.score("a1", "year", negative="b1", bins=2),
        ),
        ("score s.study -s a1 --where side=north", lambda s: s.score("a1", where=NORTH)),
        (
            "contrast s.study bank,c1 --by side --bins south,north -n 3",
            lambda s: s.contrast(["bank", "c1"], "side", bins=["south", "north"], topn=3),
        ),
        (
            "trajectory s.study bank --by year --by side --bins 2",
            lambda s: s.trajectory("bank", ["year", "side"], bins=2),
        ),
        (
            "score s.study -s a1 --by year --by side --bins 2",
            lambda s: s.score("a1", ["year", "side"], bins=2),
        ),
        (
            "search s.study bank -n 3 --where side=north --where year>1903 --where year<1905",
            lambda s: s.search("bank", 3, where={"year": 1904}),
        ),
        (
            "concordance s.study bank -n 2 --sentence",
            lambda s: s.concordance("bank", 2, margin=None),
        ),
    ],
)
def test_a_saved_study_answers_as_python_does(study, line, ask):
    rows = result_of(line)["rows"]
    assert rows and rows == _plain(ask(study).to_dicts())


def test_a_regression_gives_the_groups_neighbours(study):
    expected = study.regress("bank~side", topn=2).neighbours
    assert result_of("regress s.study bank~side -n 2")["neighbours"] == _plain(expected)


def test_where_chooses_the_answer_and_not_the_fit(study):
    line = "trajectory {} bank --by year --anchors a0 --bins 2 --where side=north"
    assert result_of(line.format("t.csv"), *READ) == result_of(line.format("s.study"))
    assert run("save t.csv --where side=north -o north", *READ).exit_code == 0
    assert "240 documents in 8 units" in repr(Study.load("north"))


def test_a_study_that_was_saved_without_a_unit_takes_one():
    assert run("save t.csv -o bare.study --column text --vector-size 6").exit_code == 0
    line = "trajectory {} bank --by side --anchors a0"
    assert "with --unit, from 'author', 'side', 'year'" in run(line.format("bare.study")).stderr
    assert result_of(line.format("bare.study --unit author")) == result_of(line.format("s.study"))
    assert result_of("concordance bare.study bank")["rows"]


def test_a_missing_unit_is_refused_before_the_fit(monkeypatch):
    monkeypatch.delattr(Study, "__init__")
    result = run("changes t.csv --column text --by side")
    assert result.exit_code == 1 and "write --unit 'document'" in result.stderr


@pytest.mark.parametrize("line", ["trajectory s.study bank --by side", "concordance s.study bank"])
def test_a_phrase_can_be_excluded(line):
    def n_uses(*phrases):
        rows = result_of(line, *(f"--exclude={phrase}" for phrase in phrases))["rows"]
        return sum(
            {row.get("group", at): row.get("count", 1) for at, row in enumerate(rows)}.values()
        )

    assert n_uses() == 160 > n_uses("bank a0") > n_uses("bank a0", "bank a*") == 80


def test_unknown_words_are_named_in_every_output():
    assert result_of("search s.study", "bankk zzz")["unknown"] == {"bankk": ["bank"], "zzz": []}
    assert "'zzz' is not in the text" in run("search s.study zzz").stdout
    result = run("search s.study --csv", "zzz bank")
    assert "'zzz' is not in the text" in result.stderr
    rows = list(csv.DictReader(io.StringIO(result.stdout.lstrip("\ufeff"))))
    assert len(rows) == 10 and {"excerpt", "author", "year", "location"} <= rows[0].keys()


def test_without_groups_the_highest_scores_are_printed():
    lines = run("score s.study -s a1").stdout.splitlines()
    best = max(row["score"] for row in result_of("score s.study -s a1")["rows"])
    assert lines[2].split()[0] == f"{best:.3f}" and "... and 460 more rows" in lines


def test_a_plot_is_written_once(folder):
    pytest.importorskip("matplotlib")
    assert "side" in run("regress s.study bank~side --plot f.svg").stdout
    assert "<svg" in (folder / "f.svg").read_text()
    assert "add --force" in run("regress s.study bank~side --plot f.svg").stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("regress s.study bank~town", "choose from 'author', 'side', 'year'"),
        ("regress s.study bnak~side", "did you mean 'bank'"),
        ("regress s.study bank ~ side", "in quotes. (see --help)"),
        ("regress s.study bank~side --unit town", "choose from 'author'"),
        ("regress s.study bank~side --min-count 2", "--min-count is for documents"),
        ("regress s.study bank~side --plot f.doc", "'.pdf', '.png'"),
        ("score s.study -s bank --bins 3", "--bins needs --by"),
        ("score s.study -s bank --by year --bins many", "write a number of groups"),
        ("score s.study -s a1 --plot g.png", "needs --by"),
        ("trajectory s.study bank --by side --anchors ,", "give one word or more"),
        ("changes s.study --by side --by year", "takes one column"),
        ("score s.study", "--seeds or --word-list"),
        ("save t.csv -o t.csv -f", "is also an input"),
    ],
)
def test_a_mistake_gives_one_line(line, message):
    result = run(line)
    assert result.exit_code in (1, 2) and not result.stdout
    assert message in result.stderr and result.stderr.count("\n") == 1


def test_the_verb_alone_lists_its_questions():
    assert all(name in run("").stdout for name in command.commands)
