"""Runs the examples of README.md and docs/, each page in order and in a folder of its own.

A `python` block is run, and so is each `gensim-pu` line of an `sh` block. A `text` block is the
output of the block before it, with "..." for anything that is left out.
"""

import re
import shlex
import shutil
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from unittest import SkipTest

import pytest
from click.testing import CliRunner
from gensim.test.utils import datapath
from sybil import Sybil
from sybil.evaluators.python import PythonEvaluator
from sybil.parsers.markdown import CodeBlockParser, SkipParser

from gensim_pu.cli import cli

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
DECIMAL = r"-?\d+\.\d+(?:e-\d+)?"


def shows(shown, printed):
    """Decimals need only be close, since other processors round a fit differently."""
    parts = [re.split(DECIMAL, part) for part in " ".join(shown.split()).split("...")]
    pattern = ".*?".join(f"({DECIMAL})".join(map(re.escape, part)) for part in parts)
    match = re.fullmatch(pattern, " ".join(printed.split()))
    expected = pytest.approx(list(map(float, re.findall(DECIMAL, shown))), rel=0.02, abs=0.015)
    return bool(match) and list(map(float, match.groups())) == expected


@pytest.mark.parametrize(
    ("printed", "is_shown"),
    [
        ("test   0.721\nplayed 0.6\n3 words", True),
        ("test 0.75 played 3 words", False),
        ("team 0.72 played 3 words", False),
        ("test 0.72 played 4 words", False),
    ],
)
def test_only_rounding_and_dots_may_differ(printed, is_shown):
    assert shows("test 0.72\n...\n3 words", printed) == is_shown


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_examples_run_and_print_what_the_page_shows(page, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    if page.stem != "tutorial":
        shutil.copy(datapath("lee_background.cor"), "news.txt")
    printed = []

    def run_python(example):
        capsys.readouterr()
        PythonEvaluator()(example)
        printed.append(capsys.readouterr().out)

    def run_shell(example):
        for line in example.parsed.replace("\\\n", "").splitlines():
            if line.startswith("gensim-pu "):
                result = CliRunner().invoke(cli, shlex.split(line, comments=True)[1:])
                assert result.exit_code == 0, f"{line}\n{result.output}"
                printed.append(result.stdout)

    def compare(example):
        if not shows(example.parsed, printed[-1]):
            return f"the example printed:\n{printed[-1]}"

    evaluators = {"python": run_python, "sh": run_shell, "text": compare}
    parsers = [CodeBlockParser(*pair) for pair in evaluators.items()]
    document = Sybil([*parsers, SkipParser()]).parse(page)
    document.namespace["lacks"] = lambda package: find_spec(package) is None
    for example in document:
        with suppress(SkipTest):
            example.evaluate()


@pytest.mark.parametrize(
    "module", ["", ".analysis", ".baselines", ".evaluation", ".experiments", ".report", ".sklearn"]
)
def test_the_reference_lists_every_public_name(module):
    text = "".join(page.read_text("utf-8") for page in PAGES if page.parent.name == "reference")
    listed = re.findall(r"^\.\. auto\w+:: (gensim_pu[\w.]*)\.(\w+)$", text, re.MULTILINE)
    objects = [getattr(import_module(home), name) for home, name in listed]
    public = import_module(f"gensim_pu{module}")
    assert [name for name in public.__all__ if getattr(public, name) not in objects] == []
