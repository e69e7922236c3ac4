"""Scores of the vectors on test sets: python tests/benchmarks/quality.py --help."""

import time
from pathlib import Path
from statistics import mean

import click
import numpy as np
from gensim.models import KeyedVectors, Word2Vec
from gensim.models.word2vec import LineSentence

from gensim_pu import PUModel
from gensim_pu.evaluation import evaluate, evaluate_analogies

FILE = click.Path(exists=True, dir_okay=False)
VARIANTS = {
    "defaults": {},
    "subwords": {"subwords": True},
    "window-alone": {"contexts": ["window"]},
    "whole-words": {"contexts": ["window", "neighbours", "keywords"]},
    "no-positions": {"contexts": ["stems", "keywords"]},
    "no-soft-positions": {"soft_positions": 0},
    "no-keywords": {"contexts": ["stems", "positions"]},
    "even-rho": {"rho_exponent": 0},
    "no-balance": {"balance": False},
}

corpus_argument = click.argument("corpus", type=FILE)
pairs_argument = click.argument("pairs", nargs=-1, type=FILE, required=True)
analogies_option = click.option("--analogies", type=FILE, help="A file of analogy questions.")


def describe(wv, pairs, analogies=None):
    text = f"SIM {100 * mean(result.score for result in evaluate(wv, list(pairs))):.1f}"
    if analogies:
        result = evaluate_analogies(wv, analogies)
        text += f", ANALOGY {100 * result.score:.1f}"
        text += f" (meaning {100 * result.meaning.score:.1f})" if result.meaning else ""
    return text


def load_encoder(name, bfloat16):
    from sentence_transformers import SentenceTransformer

    encoder = SentenceTransformer(name)
    return encoder.bfloat16() if bfloat16 else encoder


@click.group(context_settings={"show_default": True})
def main():
    """CORPUS has one sentence a line, and PAIRS are files of rated word pairs."""


@main.command()
@corpus_argument
@pairs_argument
@analogies_option
@click.option("--only", multiple=True, type=click.Choice(list(VARIANTS)), help="Default: all.")
def variants(corpus, pairs, analogies, only):
    """The defaults, and one change to them at a time."""
    for name in only or VARIANTS:
        model = PUModel(corpus_file=corpus, **VARIANTS[name])
        click.echo(f"{name}: {describe(model.wv, pairs, analogies)}")


@main.command()
@corpus_argument
@pairs_argument
@analogies_option
@click.option("--seeds", default=3, help="Runs of each kind.")
def word2vec(corpus, pairs, analogies, seeds):
    """gensim's default Word2Vec, by how it is given the text, its threads and its seed."""
    sources = {"corpus_file": corpus, "sentences": LineSentence(corpus)}
    for argument, source in sources.items():
        for workers in (1, 2):
            for seed in range(1, seeds + 1):
                model = Word2Vec(**{argument: source}, workers=workers, seed=seed)
                scores = describe(model.wv, pairs, analogies)
                click.echo(f"{argument}, workers={workers}, seed={seed}: {scores}")


@main.command()
@corpus_argument
@pairs_argument
@click.option("--encoder", required=True, help="A sentence-transformers model's name or folder.")
@click.option("--bfloat16", is_flag=True, help="Run it in half precision.")
def encoder(corpus, pairs, encoder, bfloat16):
    """The corpus alone, an encoder alone on the corpus's words, and the encoder as the prior."""
    encoder, alone = load_encoder(encoder, bfloat16), PUModel(corpus_file=corpus).wv
    rows = encoder.encode(alone.index_to_key, batch_size=256)
    encoded = KeyedVectors(rows.shape[1])
    encoded.add_vectors(alone.index_to_key, rows - rows.mean(axis=0))
    for name, wv in {"corpus": alone, "encoder, centred": encoded}.items():
        click.echo(f"{name}: {describe(wv, pairs)}")
    for name, is_quick in {"both, quick": True, "both": False}.items():
        began = time.process_time()
        both = PUModel(corpus_file=corpus, prior=encoder, prior_quick=is_quick)
        click.echo(f"{name}: {describe(both.wv, pairs)}")
        click.echo(f"strength {both.prior_strength:.2f}")
        click.echo(f"{time.process_time() - began:.0f} s of CPU time")


@main.command()
@corpus_argument
@pairs_argument
@click.option("--vectors", required=True, type=FILE, help="A file from KeyedVectors.save.")
def prior(corpus, pairs, vectors):
    """The corpus alone, pretrained vectors alone, and both, on the words that both know."""
    models = {"corpus": PUModel(corpus_file=corpus).wv, "prior": KeyedVectors.load(vectors)}
    models["both"] = PUModel(corpus_file=corpus, prior=vectors, prior_limit=0).wv
    shared = [word for word in models["corpus"].index_to_key if word in models["prior"]]
    for name, wv in models.items():
        click.echo(f"{name}: {describe(wv.vectors_for_all(shared), pairs)}")
    click.echo(f"{len(shared):,} shared words")


@main.command()
@corpus_argument
def repeatability(corpus):
    """The neighbours that two fits share, with two seeds and one lacking the last 30 lines."""
    lines = [line.split() for line in Path(corpus).read_text("utf-8").splitlines()]
    first, second = PUModel(lines).wv, PUModel(lines[:-30], seed=2).wv
    words = [word for word in first.index_to_key if word in second]
    asked = np.random.default_rng(0).permutation(words)[:2000].tolist()
    shared = (dict(first.most_similar(w)).keys() & dict(second.most_similar(w)) for w in asked)
    click.echo(f"{mean(map(len, shared)) / 10:.0%} of ten neighbours, over {len(asked):,} words")


@main.command()
@corpus_argument
def new_words(corpus):
    """Delete 200 words, infer each from five uses, and rank its vector in the whole fit."""
    lines = [line.split() for line in Path(corpus).read_text("utf-8").splitlines()]
    whole, random = PUModel(lines).wv, np.random.default_rng(0)
    middling = [w for w in whole.index_to_key if 50 <= whole.get_vecattr(w, "count") <= 500]
    uses = {word: [] for word in random.permutation(middling)[:200].tolist()}
    for line in lines:
        for place, word in enumerate(line):
            if word in uses:
                uses[word].append(line[max(0, place - 12) : place + 13])
    uses = {w: [found[i] for i in random.permutation(len(found))[:5]] for w, found in uses.items()}
    rest = [[word for word in line if word not in uses] for line in lines]

    def median_rank(model, infer):
        words = [word for word in model.wv.index_to_key if word in whole]
        left, _, right = np.linalg.svd(model.wv[words].T @ whole[words])
        cosines = {
            word: whole.most_similar([infer(word) @ left @ right], topn=None) for word in uses
        }
        return np.median([(row >= row[whole.get_index(w)]).sum() for w, row in cosines.items()])

    for subwords in (True, False):
        model = PUModel(rest, subwords=subwords)
        rank = median_rank(model, lambda word, model=model: model.infer_vector(word, uses[word]))
        click.echo(f"infer_vector, subwords={subwords}: median rank {rank:g} of {len(whole):,}")
    rank = median_rank(model, lambda word: model.wv.get_mean_vector(sum(uses[word], [])))
    click.echo(f"mean of the context words' unit vectors: median rank {rank:g}")


if __name__ == "__main__":
    main()
