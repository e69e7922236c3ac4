"""Measures the analyses against known answers: python tests/benchmarks/analyses.py --help."""

import resource
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import numpy as np
import smart_open
from vectorizer import read

from gensim_pu import PUModel, tune
from gensim_pu.analysis import check, compare_corpora, resample
from gensim_pu.analysis.partition import split_documents
from gensim_pu.corpus import encode
from gensim_pu.evaluation import evaluate, evaluate_classification, read_test_set
from gensim_pu.report import write_report

FILE = click.Path(exists=True, dir_okay=False)


def timed(function, *arguments, **options):
    began = time.process_time()
    return function(*arguments, **options), time.process_time() - began


@click.group(context_settings={"show_default": True})
def main():
    """A corpus is a file with one sentence a line. Times are CPU time, over that of one fit."""


@main.command()
@click.argument("corpus", type=FILE)
@click.option("--lines", default=[15], multiple=True, help="Lines in a block, which is a document.")
@click.option("--seed", default=0)
def swaps(corpus, lines, seed):
    """Split at random, and swap five random pairs of the 500 commonest words in one half."""
    text = [line.split() for line in Path(corpus).read_text("utf-8").splitlines()]
    model, fit = timed(PUModel, text)
    for size in lines:
        random = np.random.default_rng([seed, size])
        on_a = np.repeat(random.random(len(text) // size + 1) < 0.5, size)[: len(text)]
        a, b = ([text[i] for i in np.flatnonzero(side)] for side in (on_a, ~on_a))
        words = random.choice(model.wv.index_to_key[:500], 10, replace=False).tolist()
        other = dict(zip(words, reversed(words), strict=True))
        blocks = [np.flatnonzero(side) // size for side in (on_a, ~on_a)]
        plain = compare_corpora(a, b, documents=blocks)
        b = [[other.get(word, word) for word in line] for line in b]
        swapped, seconds = timed(compare_corpora, a, b, documents=blocks)
        found = {row.word for row in swapped if row.significant}
        click.echo(
            f"blocks of {size}: no swap, {sum(row.significant for row in plain)} of {len(plain)} "
            f"flagged; swapped, {len(found & set(words))} of 10 found, in {seconds / fit:.1f} fits"
            f"\n  swapped {words}, missed {set(words) - found}, others {found - set(words)}"
        )


@main.command()
@click.argument("corpus", type=FILE)
@click.option("--tokens", default=400_000, help="Size of each sample.")
@click.option("--samples", default=8, help="Other samples, which stand for the truth.")
@click.option("--words", "n_words", default=300, help="To ask about. Pairs are ten times as many.")
def intervals(corpus, tokens, samples, n_words):
    """Resample one sample of a large corpus, and hold the results against separate samples."""
    documents, random = split_documents(encode(corpus_file=corpus)), np.random.default_rng(0)
    size = max(1, int(tokens / documents.text.n_tokens * len(documents)))
    parts = np.split(random.permutation(len(documents)), size * np.arange(1, samples + 2))[:-1]
    masks = [np.isin(np.arange(len(documents)), part) for part in parts]
    first, *rest = map(documents.subset, masks)
    (_, fit), (refits, seconds) = timed(PUModel, first), timed(resample, first)
    others = [PUModel(text).wv for text in rest]
    words = [word for word in refits.wv.index_to_key if all(word in wv for wv in others)]
    known = set(words)

    def cover(pairs):
        rows = [refits.similarity(a, b) for a, b in pairs if a != b and b in known]
        truth = np.array([np.mean([wv.similarity(r.a, r.b) for wv in others]) for r in rows])
        low, high = np.array([(r.low, r.high) for r in rows]).T
        inside = np.mean((low <= truth) & (truth <= high))
        return f"{inside:.1%} of {len(rows)} covered, median width {np.median(high - low):.2f}"

    asked = random.choice(words, n_words, replace=False).tolist()
    near = refits.neighbours(asked)
    click.echo(f"resample took {seconds / fit:.1f} fits")
    click.echo(f"random pairs: {cover(random.choice(words, (10 * n_words, 2)).tolist())}")
    click.echo(f"nearest neighbours: {cover((row.word, row.neighbour) for row in near)}")


@main.command()
@click.argument("corpus", type=FILE)
@click.option("--rounds", default=3)
@click.option("--only", type=click.Choice(["check", "resample", "report"]), multiple=True)
def costs(corpus, rounds, only):
    """Each analysis from the file, over a fit just before it: on the clock, and in CPU time."""

    def clocked(function):
        began = time.perf_counter()
        _, busy = timed(function, corpus_file=corpus)
        return np.array([time.perf_counter() - began, busy])

    def report(**source):
        with TemporaryDirectory() as folder:
            write_report(PUModel(**source), Path(folder, "report.html"))

    works = {"check": check, "resample": resample, "report": report}
    for name in only or works:
        ratios = [1 / clocked(PUModel) * clocked(works[name]) for _ in range(rounds)]
        clock, cpu = np.sort(ratios, axis=0).round(1).T
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        click.echo(f"{name}: {clock} fits, {cpu} in CPU time, peak so far {peak:,.0f} MiB")


@main.command()
@click.argument("corpus", type=FILE)
@click.argument("test_sets", nargs=-1, type=FILE, required=True)
def tuning(corpus, test_sets):
    """Tune without labels, and score the model on test sets that the search never saw."""
    (model, fit), (found, seconds) = (timed(f, corpus_file=corpus) for f in (PUModel, tune))
    before, after = (
        100 * np.mean([result.score for result in evaluate(m.wv, list(test_sets))])
        for m in (model, found.model)
    )
    click.echo(f"{found}\nmean score {before:.2f} -> {after:.2f}, in {seconds / fit:.1f} fits")


@main.command()
@click.argument("corpus", type=FILE)
@click.argument("test_set", type=FILE)
@click.option("--task", help="The kind of test set.")
@click.option("--training", type=FILE, help="Tagged sentences to learn from.")
@click.option("--tokens", default=500_000, help="Use this much of the corpus.")
def tuning_on_items(corpus, test_set, task, training, tokens):
    """Tune on a random half of a test set, and score the model on the other half."""
    with smart_open.open(corpus, encoding="utf-8") as lines:
        text = [line.split() for line in lines]
    text = text[: np.searchsorted(np.cumsum([len(line) for line in text]), tokens)]
    whole = read_test_set(test_set, task=task, training=training)
    order = np.random.default_rng(0).permutation(len(whole))
    seen, unseen = (replace(whole, items=[whole.items[i] for i in order[h::2]]) for h in (0, 1))
    (model, fit), (found, seconds) = timed(PUModel, text), timed(tune, text, test_sets=seen)
    before, after = (100 * evaluate(m, unseen)[0].score for m in (model, found.model))
    click.echo(f"{found}\nother half {before:.2f} -> {after:.2f}, in {seconds / fit:.1f} fits")


@main.command()
@click.argument("train", type=FILE)
@click.argument("test", type=FILE)
def tuning_on_labels(train, test):
    """Tune on lines of `label<TAB>text`, and classify other texts with ten labels a class."""
    (labels, texts), (test_labels, test_texts) = read(train), read(test)
    # Passages run across lines, so a file that is sorted by label would leak it.
    corpus = [texts[row] for row in np.random.default_rng(0).permutation(len(texts))]
    found = tune(corpus, texts=texts, labels=labels)
    given = {"test_texts": test_texts, "test_labels": test_labels, "draws": 10}
    before, after = (
        100 * evaluate_classification(model, texts, labels, **given)[0].score
        for model in (PUModel.from_texts(corpus), found.model)
    )
    click.echo(f"{found}\ntest texts {before:.2f} -> {after:.2f}")


if __name__ == "__main__":
    main()
