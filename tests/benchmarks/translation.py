"""Lexicons and translated priors: python tests/benchmarks/translation.py --help."""

import warnings
from collections import Counter, defaultdict
from itertools import count, islice
from pathlib import Path
from unittest import mock

import click
import numpy as np
import smart_open
from measuring import measured, median_pair
from quality import describe
from tasks import FILE, MIN_COUNT, alike, first_lines

from gensim_pu import Lexicon, PUModel, tokenize
from gensim_pu.lexicon import mismatch, selection


def rows(path):
    with smart_open.open(path, encoding="utf-8", newline="\n") as lines:
        return [line.rstrip("\n").split("\t") for line in lines]


def read_pairs(path):
    return [tuple(row[-2:]) for row in rows(path)]


def cost(function, *arguments):
    with measured() as spent:
        function(*arguments)
    return spent


@click.group(context_settings={"show_default": True})
def main():
    """A TRANSLATION is split by tabs, with a text and its translation in the last two columns."""


@main.command()
@click.argument("translation", type=FILE)
@click.argument("answers", type=FILE)
@click.option("--rounds", default=5, help="For the time.")
def align(translation, answers, rounds):
    """The share of words whose best translation is among the ANSWERS, and the time taken."""
    pairs, right = read_pairs(translation), defaultdict(set)
    for word, answer in rows(answers):
        right[word].add(answer)

    def score(pairs):
        lexicon = Lexicon.from_parallel(pairs)
        best = {word: lexicon.translations(word)[:1] for word in right}
        return np.mean([any(row.translation in right[w] for row in best[w]) for w in right])

    with mock.patch.object(selection, "_with_base_forms", dict):
        click.echo(f"without base forms: {score(pairs):.1%}")
    backwards = [(text, " ".join(reversed(tokenize(other)))) for text, other in pairs]
    click.echo(f"with the word order reversed: {score(backwards):.1%}")
    own = [text for text, _ in pairs]
    fit, aligned = median_pair(
        rounds, lambda: cost(PUModel.from_texts, own), lambda: cost(Lexicon.from_parallel, pairs)
    )
    click.echo(
        f"{score(pairs):.1%} of {len(right)} words, in {aligned.seconds:.2f} s, which is "
        f"{aligned.seconds / fit.seconds:.1f} fits of the own side, and "
        f"{aligned.cpu_seconds / fit.cpu_seconds:.1f} in CPU time"
    )


@main.command()
@click.argument("translation", type=FILE)
@click.option("--pairs", "n_pairs", default=1_000_000, help="The text is repeated to this length.")
@click.option("--joined", default=1, help="Pairs that are joined into one long pair.")
def scale(translation, n_pairs, joined):
    """Time and memory on a long stream. Each repeat of the text has new rare words."""
    pairs = [tuple(map(str.split, pair)) for pair in read_pairs(translation)]
    counts = Counter(word for pair in pairs for text in pair for word in text)
    stream = (
        [" ".join(w if counts[w] > 1 else f"n{repeat}{w}" for w in text) for text in pair]
        for repeat in count()
        for pair in pairs
    )
    groups = (zip(*islice(stream, joined), strict=True) for _ in range(n_pairs // joined))
    once = cost(Lexicon.from_parallel, read_pairs(translation))
    with measured() as spent:
        lexicon = Lexicon.from_parallel(tuple(map(" ".join, group)) for group in groups)
    click.echo(
        f"{lexicon}: {n_pairs / len(pairs):.1f} times the text, in {spent.cpu_seconds:.0f} CPU s, "
        f"or {spent.cpu_seconds / once.cpu_seconds:.1f} times as long; "
        f"{spent.peak / 2**20:,.0f} MiB"
    )


@main.command()
@click.argument("translation", type=FILE)
def shifts(translation):
    """Wrong pairs that enter, and right ones that are left out, when texts move by one line."""
    pairs = [pair for pair in read_pairs(translation) if all(map(tokenize, pair))]
    lines = np.arange(min(8000, len(pairs) - 1))
    # Thirty lines stand for a chapter.
    chapters = np.random.default_rng(0).choice(100, 40, replace=False)
    designs = {
        "as it is": np.zeros(len(pairs), bool),
        "40 chapters of 100": np.isin(lines[:3000] // 30, chapters),
        "from the middle": lines > len(lines) // 2,
        "stretches of ten": lines % 200 < 10,
        "stretches of five": lines % 200 < 5,
    }
    for name, is_shifted in designs.items():
        is_out = left_out([(pairs[at][0], pairs[at + by][1]) for at, by in enumerate(is_shifted)])
        entered = np.sum(is_shifted & ~is_out) / max(is_shifted.sum(), 1)
        click.echo(
            f"{name}: {entered:.1%} of {is_shifted.sum():,} shifted pairs enter, and "
            f"{is_out[~is_shifted].mean():.1%} of the others are left out"
        )


def left_out(pairs):
    """Marks the pairs that are not learned from. The warning names only the first stretches."""
    with mock.patch.object(mismatch, "_stretches") as named, warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)
        Lexicon.from_parallel(pairs)
    if named.called:
        return named.call_args.args[0]
    return np.zeros(len(pairs), bool)


@main.command()
@click.argument("corpus", type=FILE)
@click.option("--translation", "translations", type=FILE, multiple=True)
@click.option("--dictionary", "dictionaries", type=FILE, multiple=True)
@click.option("--relatives", type=FILE, help="A list of relatives, for ALIKE.")
@click.option("--pairs", type=FILE, help="Rated word pairs, for SIM.")
@click.option("--encoder", default="sentence-transformers/all-MiniLM-L6-v2")
def prior(corpus, translations, dictionaries, relatives, pairs, encoder):
    """The corpus alone, then with each lexicon, and with its words shuffled."""
    from sentence_transformers import SentenceTransformer

    lines, encoder = first_lines(corpus, 10**9), SentenceTransformer(encoder)
    counts = Counter(word for line in lines for word in line)
    frequent = {word for word, n in counts.items() if n >= MIN_COUNT}

    def show(name, vectors=None):
        wv = PUModel(lines, prior=vectors).wv
        scores = [f"ALIKE {100 * alike(wv, frequent, relatives):.1f}"] if relatives else []
        click.echo(f"{name}: " + ", ".join(scores + ([describe(wv, [pairs])] if pairs else [])))

    show("alone")
    lexicons = {path: Lexicon.from_parallel(read_pairs(path)) for path in translations}
    lexicons |= {path: Lexicon.from_dictionary(path) for path in dictionaries}
    for path, lexicon in lexicons.items():
        show(Path(path).name, vectors := lexicon.translate(encoder))
        vectors.index_to_key = np.random.default_rng(0).permutation(vectors.index_to_key).tolist()
        vectors.key_to_index = {word: row for row, word in enumerate(vectors.index_to_key)}
        show("  shuffled", vectors)


if __name__ == "__main__":
    main()
