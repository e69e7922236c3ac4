"""``gensim-pu experiments``"""

import re
from pathlib import Path
from typing import Any

import click

from gensim_pu._utils.validation import without_none
from gensim_pu.cli._command import value, verb
from gensim_pu.cli._options import FORCE, MANY_FITS, TABLE, resources, split_names
from gensim_pu.cli._output import echo, print_result
from gensim_pu.cli._reading import FILES, TOKENS, corpus_argument, read_corpus
from gensim_pu.cli._saving import refuse_input
from gensim_pu.cli._scoring import EXPERIMENT, TESTS_BESIDE, read_tests_beside, test_sets_option

_MULTIPLES = {"": 1, "k": 10**3, "m": 10**6}


def _size(text: str) -> int:
    match = re.fullmatch(r"([1-9]\d*(?:\.\d+)?(?:e\d)?)([km]?)", text.lower())
    if match is None:
        raise click.UsageError(f"{text!r} is not a number of tokens, such as 300k or 1.5M.")
    return round(float(match[1]) * _MULTIPLES[match[2]])


@verb("experiments", EXPERIMENT, TESTS_BESIDE, FILES, TOKENS, MANY_FITS, FORCE, TABLE)
@corpus_argument
@test_sets_option()
@click.option("-o", "--output", metavar="FOLDER", required=True, help="For results and vectors.")
@click.option(
    "--methods",
    metavar="LIST",
    callback=split_names,
    help="[default: glove,skip-gram,pu-paper,skip-gram-tuned,svd,pu]  Also: pu-subwords, cbow, "
    "cbow-syntax, cbow-tuned, fasttext, fasttext-tuned, svd-dirichlet, ppmi, lsa.",
)
@click.option(
    "--sizes",
    metavar="LIST",
    callback=split_names,
    help="Cuts of the corpus to train on besides the whole, or none.  [default: 100k,300k,1M,...]",
)
@click.option(
    "--sweeps", metavar="LIST", callback=split_names, help="Or none.  [default: rho,regularization]"
)
@click.option("--sweep-size", metavar="TOKENS", help="Sweep on this cut.  [default: the whole]")
def command(
    corpus: tuple[str, ...], test_sets: tuple[str, ...], output: str, **options: Any
) -> None:
    """Run the paper's experiments on your corpus.

    \b
    Examples:
      gensim-pu experiments news.txt -t tests/ -o results --sweep-size 300k
      gensim-pu experiments news.txt -t pairs.tsv -o results \\
          --methods pu,svd,cbow --sizes none --sweeps none

    Trains PU and its rivals at several corpus sizes, sweeps rho and the regularization, and
    writes tables and plots. Run it again with the same output folder to resume or to add to it:
    vectors are reused, and the tables and plots are written anew.
    """
    from gensim_pu.experiments import run_experiments

    _check_folder(output)
    given = without_none(**options) | EXPERIMENT.values() | resources()
    if "sizes" in given:
        given["sizes"] = [_size(size) for size in given["sizes"]]
    if "sweep_size" in given:
        given["sweep_size"] = _size(given["sweep_size"])
    tests = read_tests_beside(test_sets)
    results = run_experiments(read_corpus(corpus), tests, output, **given)
    print_result(results, table=results.scores)
    if not value("json"):
        files = ", ".join(map(str, results.files))
        echo(f"Trained {results.n_trained} models. Wrote {files}", err=True)


def _check_folder(output: str) -> None:
    folder = Path(output).expanduser()
    for path in (folder / "results.md", folder / "scores.csv", *folder.glob("*.png")):
        refuse_input(path)
    resumes = (folder / "vectors").is_dir()
    if folder.exists() and any(folder.iterdir()) and not resumes and not value("force"):
        raise FileExistsError(f"{output} holds other files: name a new folder, or add --force")
