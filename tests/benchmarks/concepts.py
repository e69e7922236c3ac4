"""Checks scores, axes and senses against known answers: python tests/benchmarks/concepts.py."""

import warnings
from pathlib import Path

import click
import numpy as np
from gensim_pu.study.sense_clusters import find_senses
from studies import read, set_column

from gensim_pu import Document
from gensim_pu.study.uses import find_uses, uses_at

FILE = click.Path(exists=True, dir_okay=False)
PAIRS = "war tax school navy health treaty gold children energy indians railroad peace coal court"
POLES = [
    ("he his him man father son", "she her woman mother daughter wife"),
    ("war army military battle forces", "music art film song album"),
    ("good best great success", "death poor problems loss"),
]


@click.group()
def main():
    """SOTU is a table of paragraphs, with the columns text, president and year."""
    warnings.simplefilter("ignore")


@main.command()
@click.argument("sotu", type=FILE)
@click.option("--trials", default=100)
def scores(sotu, trials):
    """The level with random lists and labels, coverage, and power on a planted difference."""
    study, corpus = read(sotu)
    random = np.random.default_rng(0)
    owners, common, results = corpus.units.piece_owners, corpus.wv.index_to_key[100:3000], []
    for _ in range(trials):
        scattered = random.choice(common, 6, replace=False).tolist()
        related = [word for word, _ in corpus.wv.most_similar(scattered[0], topn=6)]
        side = random.permutation(len(corpus.units))[owners] % 2
        set_column(corpus, "label", side)
        dealt = study.score(related, "label")
        # Two independent halves differ by less than their joint margin 95% of the time.
        gap = abs(np.log(dealt[0].score / dealt[1].score))
        covered = gap < np.hypot(*(np.log(row.high / row.score) for row in dealt))
        # One side gets half of the other side's paragraphs that hold a seed.
        holds = corpus.document_at(find_uses(corpus, related).positions)
        side[holds[random.random(len(holds)) < 0.5]] = 1
        set_column(corpus, "label", side)
        tables = [study.score(seeds, "year") for seeds in (scattered, related)]
        tables += [dealt, study.score(related, "label")]
        results.append([*(table.p_value < 0.05 for table in tables), covered])
    names = "scattered lists", "related lists", "random labels", "planted", "halves agree"
    for name, share in zip(names, np.mean(results, axis=0), strict=True):
        click.echo(f"{name}: {share:.0%} of {trials}")


@main.command()
@click.argument("corpus", type=FILE)
@click.option("--samples", default=6, help="Other samples, whose mean stands for the truth.")
@click.option(
    "--ranks", nargs=2, default=(50, 1500), type=int, help="Of the words to place, by frequency."
)
@click.option("--seed", default=0)
def axes(corpus, samples, ranks, seed):
    """Coverage on separate samples of a large English text, each of 60 runs of 100 lines."""
    lines, random = Path(corpus).read_text("utf-8").splitlines(), np.random.default_rng(seed)
    studies = []
    for runs in random.permutation(len(lines) // 100)[: 60 * (samples + 1)].reshape(-1, 60):
        documents = [
            Document(line, {"run": at, "part": "abcccc"[at % 6]})
            for at, run in enumerate(runs)
            for line in lines[100 * run : 100 * run + 100]
        ]
        study, _ = read(documents, "run")
        studies.append(study)
    first, *rest = studies
    known = [w for w in first.wv.index_to_key[slice(*ranks)] if all(w in s.wv for s in rest)]
    words, found = random.choice(known, 120, replace=False).tolist(), {}

    def leanings(study, a, b):
        ends = (study.wv.get_mean_vector(pole, post_normalize=False) for pole in (a, b))
        return study.wv.cosine_similarities(np.subtract(*ends), study.wv[words])

    for a, b in (map(str.split, poles) for poles in POLES):
        others = np.array([leanings(study, a, b) for study in rest])
        for by, n in ((None, 1), ("part", 3)):
            rows, truth = first.axis(a, b).project(words, by), others.mean(axis=0).repeat(n)
            found.setdefault(f"project by {by}", []).extend(zip(rows, truth, strict=True))
            for at in range(0, len(words), 10):
                s = others[:, at : at + 10]
                truth = np.mean((s[:, :5].mean(1) - s[:, 5:].mean(1)) / s.std(1, ddof=1))
                rows = first.weat(words[at : at + 5], words[at + 5 : at + 10], a, b, by)
                found.setdefault(f"weat by {by}", []).extend((row, truth) for row in rows)
    for name, pairs in found.items():
        inside = [row.low <= truth <= row.high for row, truth in pairs if row.low is not None]
        p_values = [row.p_value < 0.05 for row, _ in pairs if row.p_value is not None]
        level = f", p < 0.05 in {np.mean(p_values):.1%}" if p_values else ""
        click.echo(f"{name}: {np.mean(inside):.1%} of {len(inside)} covered{level}")


@main.command()
@click.argument("sotu", type=FILE)
@click.option("--words", "n_words", default=40, help="Plain words to try.")
@click.option("--draws", default=5, help="Sets of random places, of each of four sizes.")
def senses(sotu, n_words, draws):
    """Pairs of words that are merged before the fit, plain words, and random places."""
    _, corpus = read(sotu)
    random = np.random.default_rng(0)
    pairs = list(zip(PAIRS.split()[::2], PAIRS.split()[1::2], strict=True))
    names = {word: "".join(pair) for pair in pairs for word in pair}
    tokens = np.array([*(names.get(word, word) for word in corpus.text.words), ""], object)
    texts = map(" ".join, np.split(tokens[corpus.text.ids()], corpus.stops[:-1]))
    documents = [Document(t, d.metadata) for t, d in zip(texts, corpus.documents, strict=True)]
    _, merged = read(documents)
    for first, second in pairs:
        uses = find_uses(merged, first + second)
        labels, truth = find_senses(merged, uses)[0], corpus.rows[uses.positions]
        pure = sum(np.bincount(truth[labels == label]).max() for label in set(labels))
        click.echo(f"{first} + {second}: {labels.max() + 1}, purity {pure / len(labels):.2f}")
    words = random.choice(corpus.wv.index_to_key[100:900], n_words)
    plain = [find_uses(corpus, word) for word in words]
    known = np.flatnonzero(corpus.rows >= 0)
    anywhere = [uses_at(corpus, random.choice(known, n)) for n in [100, 300, 1000, 2000] * draws]
    for name, group in (("plain words", plain), ("random places", anywhere)):
        counts = np.bincount([find_senses(corpus, uses)[0].max() for uses in group])
        click.echo(f"{name} with 1, 2, ... senses: {counts.tolist()}")


@main.command()
@click.argument("sotu", type=FILE)
@click.option("--trials", default=40)
def groups(sotu, trials):
    """Power of an axis when two words are swapped in half of the units, and coverage of shares."""
    study, corpus = read(sotu)
    random = np.random.default_rng(0)
    side = random.permutation(len(corpus.units))[corpus.units.piece_owners] % 2
    ids, words = corpus.text.ids(), np.array([*corpus.text.words, ""], object)
    swaps = {"navy": "tariff", "tariff": "navy", "forces": "prices", "prices": "forces"}
    other = np.array([swaps.get(word, word) for word in words], object)
    parts = zip(np.split(ids, corpus.stops[:-1]), side.tolist(), corpus.documents, strict=True)
    swapped, _ = read(
        [
            Document(" ".join((other if on else words)[part]), {**d.metadata, "side": on})
            for part, on, d in parts
        ]
    )
    line = swapped.axis(["war", "army", "military"], ["trade", "commerce", "industry"])
    click.echo({row.word: row.p_value for row in line.project(list(swaps), "side")})
    agree = []
    for trial in range(trials):
        side = random.permutation(len(corpus.units))[corpus.units.piece_owners] % 2
        set_column(corpus, "label", side)
        rows = study.senses(["interest", "right"][trial % 2], "label")
        for pair in zip(rows[::2], rows[1::2], strict=True):
            less, more = sorted(pair, key=lambda row: row.share)
            margin = np.hypot(less.high - less.share, more.share - more.low)
            agree.append(more.share - less.share < margin)
    click.echo(f"shares in random halves agree: {np.mean(agree):.0%} of {len(agree)}")


if __name__ == "__main__":
    main()
