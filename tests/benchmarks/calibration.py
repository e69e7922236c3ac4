"""Fits and tests the chances of neighbours: python tests/benchmarks/calibration.py --help."""

import json
import pickle
from dataclasses import replace
from pathlib import Path
from unittest.mock import Mock, patch

import click
import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from gensim_pu import PUModel
from gensim_pu._utils.linalg import best_columns, normalised
from gensim_pu.analysis import resample
from gensim_pu.analysis.geometry import unit_vectors
from gensim_pu.analysis.stability.chance import WEIGHTS
from gensim_pu.corpus import END, EncodedText, encode

# The places in a list of neighbours that the model learns from. The first ten are scored.
PLACES = [*range(10), 14, 19, 29]
INTERFACE = "gensim_pu.analysis.stability.interface"
STRETCHES = {"lines": 1, "short": 1_000, "long": 10_000, "start": 10**9}


@click.group(context_settings={"show_default": True})
def main():
    """A corpus is a file with one sentence a line."""


@main.command()
@click.argument("corpus", type=click.Path(exists=True, dir_okay=False))
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@click.option("--language", required=True, help="Samples of one language are left out together.")
@click.option("--tokens", default=400_000, help="The sample's size, at most 1/11 of the corpus.")
@click.option("--draw", type=click.Choice(STRETCHES), multiple=True, default=["lines", "long"])
@click.option("--settings", default="{}", help="PUModel's settings, as JSON.")
def collect(corpus, folder, language, tokens, draw, settings):
    """Draw a sample in stretches, and ask ten times as much other text about its neighbours."""
    settings = json.loads(settings)
    text = encode(corpus_file=corpus)
    ids, tokens = text.ids(), min(tokens, text.n_tokens // 11)
    stops = np.flatnonzero(ids == END) + 1
    folder.mkdir(exist_ok=True)
    for name in draw:
        random = np.random.default_rng(0)
        pieces = np.split(ids, stops[np.flatnonzero(np.diff(stops // STRETCHES[name]))])
        drawn = np.concatenate([pieces[at] for at in random.permutation(len(pieces))])
        ends = np.flatnonzero(drawn == END) + 1
        first, last = ends[np.searchsorted(ends, [tokens, 11 * tokens]).clip(max=len(ends) - 1)]
        small, large = (
            EncodedText.from_ids(text.words, p) for p in np.split(drawn[:last], [first])
        )
        # The package gives no chances for some texts and settings, and this shows why.
        with patch.multiple(INTERFACE, has_chances=Mock(), reasons_to_doubt_fits=lambda *_: []):
            refits = resample(small, n_resamples=2, **settings)
        truth = unit_vectors(PUModel(large, **settings).wv, refits.wv.index_to_key)
        sample = {"language": language, "refits": refits, "truth": truth}
        names = Path(corpus).name.split(".")[0], f"{tokens // 1000}k", name, *settings.values()
        path = folder / f"{' '.join(map(str, names))}.pickle"
        path.write_bytes(pickle.dumps(sample))
        click.echo(f"{path}: {len(truth):,} words")


def questions(sample, n_seeds):
    """Features and answers for words, or for word lists made of a word and its neighbours."""
    evidence, truth = sample["refits"]._evidence, sample["truth"]
    asked = np.random.default_rng(0).permutation(len(truth))[: 1500 // n_seeds, None]

    def cosines(unit):
        found = np.where(unit.any(axis=1), normalised(unit[asked].sum(axis=1)) @ unit.T, -np.inf)
        np.put_along_axis(found, asked, -np.inf, axis=1)
        return found

    if n_seeds > 1:  # As a user picks them: words that really belong together.
        asked = asked[truth[asked[:, 0]].any(axis=1)]
        asked = np.hstack([asked, best_columns(cosines(truth), 4 * n_seeds)[:, 4::4]])
    found, true = best_columns(cosines(evidence.unit), 30)[:, PLACES], cosines(truth)
    least = np.sort(true, axis=1)[:, -max(1, truth.any(axis=1).sum() // 100), None]
    confirmed = (np.take_along_axis(true, found, axis=1) >= least) & (least > 0)
    common = evidence.counts[asked[:, 0]] >= 10
    return evidence.features(asked, found), confirmed, common, (asked, found)


def matrix(features, names):
    return np.stack([features[name] for name in names], axis=-1).astype(float)


def fitted(samples, names):
    x = np.vstack([matrix(s[0], names).reshape(-1, len(names)) for s in samples])
    y = np.concatenate([s[1].ravel() for s in samples])
    return (
        LogisticRegression(C=100, fit_intercept=False, solver="newton-cholesky").fit(x, y).coef_[0]
    )


def judged(chances, confirmed, common):
    """For the ten nearest neighbours of words seen ten times or more."""
    stated, true = chances[common, :10].ravel(), confirmed[common, :10].ravel()
    fifths = [(stated[at].mean(), true[at].mean()) for at in np.array_split(stated.argsort(), 5)]
    gap = max(abs(said - was) for said, was in fifths)
    shown = " ".join(f"{said:.2f}/{was:.2f}" for said, was in fifths)
    return f"AUC {roc_auc_score(true, stated):.3f}, gap {gap:.3f}, stated/confirmed {shown}"


@main.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def fit(folder):
    """Score each language with weights from the others, then print the weights from them all."""
    samples = {
        path.stem: pickle.loads(path.read_bytes()) for path in sorted(folder.glob("*.pickle"))
    }
    asked = {name: [questions(sample, n) for n in (1, 3)] for name, sample in samples.items()}
    every = list(next(iter(asked.values()))[0][0])
    for language in sorted({sample["language"] for sample in samples.values()}):
        own = [name for name in samples if samples[name]["language"] == language]
        weights = fitted([q for name in samples if name not in own for q in asked[name]], every)
        for name in own:
            for kind, each in zip(("words", "lists"), asked[name], strict=True):
                chances = 1 / (1 + np.exp(-matrix(each[0], every) @ weights))
                click.echo(f"{name:36} {kind}: {judged(chances, *each[1:3])}")
    weights = fitted([q for both in asked.values() for q in both], every)
    click.echo(dict(zip(every, weights.round(3).tolist(), strict=True)))


@main.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path))
def score(folder):
    """Score the package's own weights."""
    for path in sorted(folder.glob("*.pickle")):
        sample = pickle.loads(path.read_bytes())
        _, confirmed, common, pairs = questions(sample, 1)
        chances = replace(sample["refits"]._evidence, weights=WEIGHTS).chances(*pairs)
        click.echo(f"{path.stem:36} {judged(chances, confirmed, common)}")


if __name__ == "__main__":
    main()
