"""Scores on synonyms, topics and tagging: python tests/benchmarks/tasks.py --help."""

import ast
from collections import Counter, defaultdict
from functools import cache
from pathlib import Path
from statistics import mean

import click
import numpy as np
from gensim.models.word2vec import LineSentence
from quality import load_encoder

from gensim_pu import PUModel
from gensim_pu.evaluation import (
    Relatives,
    WordPairs,
    evaluate,
    evaluate_relatives,
    evaluate_tagging,
    read_test_set,
)
from gensim_pu.experiments.fits import METHODS

FILE = click.Path(exists=True, dir_okay=False)
# Every method faces the words that are seen this often, whatever its own min_count.
MIN_COUNT = 5
MIN_PAIRS = 6
# The corpora and these test sets are spelled alike, so words are looked up as they are.
AS_WRITTEN = {"unknown": "wrong", "case_insensitive": False}


@cache
def first_lines(corpus, n_tokens):
    """Whole lines, up to the one that reaches `n_tokens`."""
    lines = []
    for line in LineSentence(corpus, max_sentence_length=10**9):
        lines.append(line)
        n_tokens -= len(line)
        if n_tokens <= 0:
            break
    return lines


def parsed(_context, _parameter, methods):
    """Each method's model and arguments, from its name and any NAME=VALUE after it."""
    recipes = {}
    for method in methods:
        name, *changes = method.split() or [""]
        if name not in METHODS:
            raise click.BadParameter(f"{name!r} is not one of {', '.join(METHODS)}")
        model, arguments = METHODS[name]
        try:
            pairs = (change.split("=", 1) for change in changes)
            given = {key: ast.literal_eval(value) for key, value in pairs}
        except (ValueError, SyntaxError):
            raise click.BadParameter(f"in {method!r}, write NAME=VALUE as in Python") from None
        recipes[method] = model or PUModel, {**arguments, **given}
    return recipes


def alike(wv, frequent, path):
    listed = read_test_set(path, task="relatives").items
    rows = [[word for word in row if word in frequent] for row in listed if row[0] in frequent]
    return evaluate_relatives(wv, Relatives(rows), **AS_WRITTEN).score


def related(wv, frequent, paths):
    """The mean over the test sets, each weighted by its number of pairs."""
    covered = ([row for row in read_test_set(p).items if {*row[:2]} <= frequent] for p in paths)
    results = evaluate(wv, [WordPairs(rows) for rows in covered if rows], **AS_WRITTEN)
    results = [result for result in results if result.n_scored >= MIN_PAIRS]
    return np.average([r.score for r in results], weights=[r.n_scored for r in results])


@click.command(context_settings={"show_default": True})
@click.option("--relatives", type=(FILE, FILE), multiple=True, metavar="CORPUS LIST")
@click.option("--pairs", type=(FILE, FILE), multiple=True, metavar="CORPUS PAIRS")
@click.option("--tagged", type=(FILE, FILE, FILE), multiple=True, metavar="CORPUS TRAIN TEST")
@click.option(
    "-m",
    "--method",
    "methods",
    multiple=True,
    default=["pu"],
    callback=parsed,
    help="A method of `gensim-pu experiments`, and any settings: \"pu rho=0.1 preset='paper'\".",
)
@click.option("--tokens", default=500_000, help="How much of each corpus to train on.")
@click.option("--workers", default=1, help="gensim's models repeat exactly only with 1.")
@click.option("--encoder", help="A sentence-transformers model to give PUModel as its prior.")
@click.option("--bfloat16", is_flag=True, help="Run that in half precision.")
def main(relatives, pairs, tagged, methods, tokens, workers, encoder, bfloat16):
    """Print each method's mean scores times 100, and those of each corpus.

    ALIKE is the score on relatives, RELATED on rated pairs, and TAGS on tagged sentences. A CORPUS
    has one sentence a line. Every option that names files or a method may be repeated.
    """
    corpora = dict.fromkeys(corpus for corpus, *_ in (*relatives, *pairs, *tagged))
    if not corpora:
        raise click.UsageError("Give --relatives, --pairs or --tagged.")
    common = {"workers": workers}
    if encoder:
        common["prior"] = load_encoder(encoder, bfloat16)
    for method, (model, arguments) in methods.items():
        scores = defaultdict(list)
        for corpus in corpora:
            lines, name = first_lines(corpus, tokens), Path(corpus).name.split(".")[0]
            counts = Counter(word for line in lines for word in line)
            frequent = {word for word, count in counts.items() if count >= MIN_COUNT}
            wv = model(lines, **{**common, **arguments}).wv
            for path in (path for source, path in relatives if source == corpus):
                scores["ALIKE"].append((name, alike(wv, frequent, path)))
            if paths := [path for source, path in pairs if source == corpus]:
                scores["RELATED"].append((name, related(wv, frequent, paths)))
            for _, training, test in (files for files in tagged if files[0] == corpus):
                result = evaluate_tagging(wv, test, training=training, seed=0)
                scores["TAGS"].append((name, result.score))
        for task, found in sorted(scores.items()):
            each = ", ".join(f"{name} {100 * score:.1f}" for name, score in found)
            click.echo(f"{method}: {task} {100 * mean(score for _, score in found):.1f} ({each})")


if __name__ == "__main__":
    main()
