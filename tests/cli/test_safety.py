"""No verb runs a file's code, replaces its own input, or lets a name command the terminal."""

import gzip
import json
import os
import pickle
import re
import sys
import zipfile
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

from gensim_pu import PUModel
from gensim_pu.cli import cli, study
from gensim_pu.cli._command import INPUT

WORDS = [f"w{letter}" for letter in "abcdefghijklmnopqrst"]
ESCAPES = "\x1b[2J\x9b"
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs links and free names")


def run(line):
    # With colour, click strips no escape sequence by itself.
    return CliRunner().invoke(cli, line.split(" "), catch_exceptions=False, color=True)


def every_verb():
    verbs = {name: cli.get_command(None, name) for name in cli.list_commands(None)}
    return verbs | {f"study {name}": verb for name, verb in study.command.commands.items()}


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def lines():
    return [" ".join(row) for row in np.random.default_rng(0).choice(WORDS, (200, 8))]


@pytest.fixture(scope="module")
def model(lines):
    return PUModel.from_texts(lines, vector_size=4, workers=1)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch, lines, model):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text("\n".join(lines))
    Path("b.txt").write_text("\n".join(lines[:50]))
    Path("pairs.tsv").write_text("wa\twb\t1\nwa\twc\t2\nwb\twd\t3\n")
    model.save("m")


class Marker:
    """Unpickling this makes a folder."""

    def __reduce__(self):
        return os.mkdir, ("ran",)


OPENING = [
    "analogy {} wa wb wc",
    "check --model {}",
    "compare-models m {} -t pairs.tsv",
    "evaluate {} pairs.tsv",
    "expand --model {} -w wa",
    "explain --model {} --pair wa wb",
    "export {} -o out.vec",
    "info {}",
    "neighbours --model {} -w wa",
    "report {} -o out.html",
    "similar {} wa",
    "study axis a.txt --positive wa --negative wb -w wc --model {}",
    "study changes a.txt --by file --model {}",
    "study concordance a.txt wa --model {}",
    "study contrast a.txt wa --by file --model {}",
    "study regress a.txt wa~file --model {}",
    "study save a.txt -o out.study --model {}",
    "study score a.txt -s wa --model {}",
    "study search a.txt wa --model {}",
    "study trajectory a.txt wa --by file --model {}",
    "study weat a.txt -x wa -y wb -a wc -b wd --model {}",
    "train a.txt -o out --prior {}",
    "tune --model {}",
    "update {} b.txt -o out",
    "update m b.txt -o out --prior {}",
]
NEVER_OPENING = [
    "check {}",
    "compare-corpora a.txt {}",
    "evaluate m {}",
    "expand a.txt --word-list {}",
    "experiments {} -t pairs.tsv -o out",
    "lexicon a.txt {} -o out.tsv",
    "preview {}",
    "similar m wa --lexicon {}",
    "study search {} wa",
    "train {} -o out",
]
PICKLE_NAMES = ["vectors.vec", "x.model", "x.bin", "x.kv.gz", "x.study"]


def write_marker(name):
    content = pickle.dumps(Marker())
    Path(name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)


@pytest.mark.parametrize("line", OPENING)
def test_only_a_trusted_file_runs_its_code(line):
    if line.startswith("report"):
        pytest.importorskip("gensim_pu.report", exc_type=ImportError)
    for name in PICKLE_NAMES:
        write_marker(name)
        refusal = run(line.format(name))
        assert refusal.exit_code == 1 and not Path("ran").exists()
        assert "mkdir" in refusal.stderr and "--trusted" in refusal.stderr
    run(line.format("x.model") + " --trusted")
    assert Path("ran").exists()


@pytest.mark.parametrize("line", NEVER_OPENING)
def test_a_pickle_in_the_place_of_text_runs_nothing(line):
    for name in PICKLE_NAMES:
        write_marker(name)
        assert run(line.format(name)).exit_code != 0 and not Path("ran").exists()


def test_every_verb_that_reads_a_file_is_tried_with_a_pickle():
    for name, verb in every_verb().items():
        names = {parameter.name for parameter in verb.params}
        if names & {"model", "models", "prior", "trusted"}:
            assert any(line.startswith(f"{name} ") for line in OPENING)
        elif any(parameter.type is INPUT for parameter in verb.params):
            assert any(line.startswith(f"{name} ") for line in NEVER_OPENING)


def test_every_file_option_is_an_output_or_is_protected_as_an_input():
    for verb in every_verb().values():
        for parameter in verb.params:
            if parameter.metavar in ("FILE", "FOLDER", "SOURCE") and parameter.type is not INPUT:
                assert parameter.name in ("output", "report", "plot")


@posix_only
@pytest.mark.parametrize(
    "line",
    [
        "train a.txt -o soft",
        "train a.txt -o hard",
        "train soft -o letters/../hard",
        "train a.txt -o out --report hard",
        "train a.txt --prior m -o m",
        "train a.txt --prior m --lexicon letters/0 -o letters/0",
        "train letters -o letters/0",
        "train lett*/? -o letters/0",
        "train a.zip/a.txt -o a.zip",
        "study save letters -o letters/0",
        "study save a.zip -o a.zip",
        "study save a.txt --model m -o m",
        "study score a.txt --word-list list.svg --by file --plot list.svg",
        "tune --model m -o m",
        "tune a.txt -t letters -o letters/0",
        "tune a.txt -t pairs.tsv --training letters/0 -o letters/0",
        "update m letters -o letters/0",
        "update m b.txt --prior m -o m",
        "update many b.txt -o {side_file}",
        "export many --format npz -o {side_file}",
        "export link_to_many --format npz -o {side_file}",
        "export gensim.kv --format npz -o gensim.kv.vectors.npy",
        "export x.metadata.tsv -o x.tsv",
        "report m -o m",
        "report m letters -o letters/0",
        "lexicon a.txt pairs.tsv -o pairs.tsv",
        "experiments a.txt -t letters/scores.csv -o letters",
    ],
)
def test_not_even_force_replaces_an_input(line, model):
    if "report" in line or "--plot" in line:
        pytest.importorskip("gensim_pu.report", exc_type=ImportError)
    Path("letters").mkdir()
    for name in ("letters/0", "letters/scores.csv", "list.svg", "x.tsv", "x.metadata.tsv"):
        Path(name).write_text("wa\n")
    os.symlink("a.txt", "soft")
    os.link("a.txt", "hard")
    with zipfile.ZipFile("a.zip", "w") as archive:
        archive.write("a.txt")
    model.wv.save("gensim.kv", sep_limit=1)
    model.save("many", sep_limit=1)
    os.symlink("many", "link_to_many")
    before = contents()
    result = run(line.format(side_file=min(Path().glob("many.*.npy"))) + " --force")
    assert "is also an input" in result.stderr
    assert contents() == before


def test_force_replaces_a_file_that_is_no_input():
    Path("m.old.npz").write_text("old")
    assert run("export m -o m.old.npz --force").exit_code == 0
    assert len(np.load("m.old.npz")["words"]) == len(WORDS)


@posix_only
@pytest.mark.parametrize(
    "line",
    [
        "preview {0}.csv --column text",
        "preview {0}.csv --column text --json",
        "preview {0}.csv",
        "preview {0}.csv --column text --where absent=1",
        "preview absent{0}",
        "-v preview absent{0}",
        "-v similar {0}.model wa",
        "preview a.txt --{0}",
        "{0}",
        "check {0}.model",
        "info {0}.model",
        "info {0}.model --json",
        "export m -o {0}.vec",
        "compare-models m {0}.model -t pairs.tsv",
        "update m b.txt -o {0}.new",
        "study save {0}.csv --column text --unit {0} --vector-size 4 -o {0}.study",
        "study score {0}.csv --column text -s wa --by {0} --unit document --model m",
    ],
)
def test_a_control_character_in_a_name_is_shown_escaped(line, lines, model):
    rows = [f"{at % 20},{text}" for at, text in enumerate(lines)]
    Path(f"{ESCAPES}.csv").write_text("\n".join([f"{ESCAPES},text", *rows]), "utf-8")
    model.save(f"{ESCAPES}.model")
    shown = run(line.format(ESCAPES)).output
    assert re.search(r"\\(x1b|u001b)\[2J", shown)
    assert not re.search("[\x1b\x9b]", shown)


@posix_only
def test_json_keeps_such_a_name_whole(model):
    model.save(ESCAPES)
    assert json.loads(run(f"info {ESCAPES} --json").stdout)["file"] == ESCAPES
