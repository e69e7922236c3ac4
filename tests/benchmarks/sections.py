"""The benchmark's sections. Each yields the rows of one table, ratios included."""

from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import corpora
import trials
from measuring import isolated, median_pair, median_run

from gensim_pu.settings import Settings
from gensim_pu.training.memory import parse_bytes

MIB = 2**20
LARGE_CORPUS = 10_000_000
TUNED_SKIP_GRAM = {"sg": 1, "window": 15, "sample": 1e-4, "epochs": 15}
TUNED_FOR_LARGE = {**TUNED_SKIP_GRAM, "window": 10, "epochs": 5}
# For each cell, coordinate and side: the prediction, the gradient and the step's length.
MULTIPLY_ADDS = 3


@dataclass
class Bench:
    corpus: str
    n_tokens: int
    scratch: Path
    test_sets: tuple[str, ...]
    workers: int
    repeats: int
    max_memory: str
    shape_scale: float
    relatives: str | None
    _costs: dict = field(default_factory=dict)

    def cost(self, trial, **options):
        """A trial on the corpus, which sections share."""
        options = {
            "corpus": self.corpus,
            "workers": self.workers,
            "test_sets": self.test_sets,
            **options,
        }
        key = (trial, *sorted(options.items()))
        if key not in self._costs:
            self._costs[key] = median_run(self.repeats, trial, **options)
        return self._costs[key]


def stages(bench):
    """Each stage of one fit. The peak is the whole process's, while the stage runs."""
    for fit, options in {"defaults": {}, "subwords=True": {"subwords": True}}.items():
        costs = isolated(trials.pu_stages, bench.corpus, bench.workers, **options)
        total = sum(cost.seconds for cost in costs.values())
        for stage, cost in costs.items():
            yield {"fit": fit, "stage": stage, **_usage(cost), "share": cost.seconds / total}


def word2vec(bench):
    """File to vectors, against gensim's Word2Vec. Both at their defaults."""
    given = bench.corpus, bench.workers, bench.test_sets
    runs = (partial(isolated, trial, *given) for trial in (trials.word2vec, trials.pu_model))
    peer, ours = median_pair(bench.repeats, *runs)
    yield _against("Word2Vec", peer, peer)
    yield _against("PUModel", ours, peer)


def skipgram(bench):
    """Time to reach tuned skip-gram's SIM: our defaults, with as few epochs as reach its best."""
    recipe = TUNED_FOR_LARGE if bench.n_tokens >= LARGE_CORPUS else TUNED_SKIP_GRAM
    peer = bench.cost(trials.word2vec, **recipe)
    name = "skip-gram, window={window}, epochs={epochs}".format(**recipe)
    with_contexts = peer.found["SIM with contexts"]
    yield _against(name, peer, peer)
    yield _against("  plus contexts, centred", peer, peer) | {"SIM": with_contexts}
    default = bench.cost(trials.pu_model)
    for epochs in range(1, default.found["epochs"] if bench.test_sets else 0):
        ours = bench.cost(trials.pu_model, epochs=epochs)
        yield _against(f"PUModel, epochs={epochs}", ours, peer)
        if ours.found["SIM"] >= max(peer.found["SIM"], with_contexts):
            break
    yield _against("PUModel", default, peer)


def cbow(bench):
    """Time to reach tuned CBOW's scores: our defaults, with as few epochs as reach all of them."""
    peer = bench.cost(trials.tuned_cbow, relatives=bench.relatives)
    yield _against("CBOW, tuned", peer, peer) | {"ALIKE": peer.found["ALIKE"]}
    for epochs in range(1, Settings().epochs + 1):
        ours = bench.cost(trials.pu_model, epochs=epochs, relatives=bench.relatives)
        yield _against(f"PUModel, epochs={epochs}", ours, peer) | {"ALIKE": ours.found["ALIKE"]}
        scores = [name for name in ("SIM", "ALIKE") if peer.found[name] is not None]
        if scores and all(ours.found[name] >= peer.found[name] for name in scores):
            break


def fasttext(bench):
    """File to vectors with subwords, against gensim's FastText at its defaults."""
    peer = bench.cost(trials.fasttext)
    yield _against("FastText", peer, peer)
    yield _against("PUModel, subwords=True", bench.cost(trials.pu_model, subwords=True), peer)


def kernel(bench):
    """An epoch on our matrix: against implicit's ALS (3 steps is its default), and sgemm."""
    matrix_file = bench.scratch / "matrix.npz"
    sgemm = isolated(trials.sgemm_rate, bench.workers)
    for size in (100, 300):
        ours, shape, cells = isolated(
            trials.pu_epoch, bench.corpus, bench.workers, size, matrix_file
        )
        rate = MULTIPLY_ADDS * cells * (size + 1) * 2 / ours
        row = {"matrix": "{:,} x {:,}".format(*shape), "cells": cells, "size": size, "ours s": ours}
        for steps in (3, 1):
            peer = isolated(trials.implicit_epoch, matrix_file, bench.workers, size, steps)
            row |= {f"{steps}-step ALS s": peer, f"{steps}-step / ours": peer / ours}
        yield row | {"GFLOP/s": 2e-9 * rate, "sgemm's": 2e-9 * sgemm, "share": rate / sgemm}


def workers(bench):
    """File to vectors on more threads."""
    runs = (partial(isolated, trials.pu_model, bench.corpus, n) for n in (1, bench.workers))
    alone, together = median_pair(bench.repeats, *runs)
    for count, cost in ((1, alone), (bench.workers, together)):
        yield {"workers": count, **_usage(cost), "speed-up": alone.seconds / cost.seconds}


def memory(bench):
    """The measured peak, against estimate_memory and the budget."""
    for options in ({}, {"subwords": True}, {"max_memory": bench.max_memory}):
        cost = bench.cost(trials.pu_model, **options)
        estimate = isolated(trials.pu_estimate, bench.corpus, bench.workers, **options)
        budget = parse_bytes(options.get("max_memory"))
        yield {
            "fit": ", ".join(f"{name}={value!r}" for name, value in options.items()) or "defaults",
            **_usage(cost),
            "estimate MiB": round(estimate / MIB),
            "estimate / peak": estimate / cost.peak,
            "peak / budget": budget and cost.peak / budget,
        }


def scaling(bench):
    """The first tenth of the corpus, and all of it. Memory growth leaves the imports out."""
    tenth = str(bench.scratch / "tenth.txt")
    corpora.write_start(bench.corpus, bench.n_tokens // 10, tenth)
    small = bench.cost(trials.pu_model, corpus=tenth, test_sets=())
    yield {"tokens": bench.n_tokens // 10, **_growth(small, small)}
    yield {"tokens": bench.n_tokens, **_growth(bench.cost(trials.pu_model), small)}


def budget(bench):
    """One fit under --max-memory and nothing else, for a corpus too large for the others."""
    yield _usage(bench.cost(trials.pu_model, max_memory=bench.max_memory))


def shapes(bench):
    """Awkward shapes at a quarter of their size and in full, where linear growth is 4."""
    path = str(bench.scratch / "shape.txt")
    for name, (pieces, full_size, options) in corpora.SHAPES.items():
        costs = []
        for share in (0.25, 1):
            size = round(full_size * bench.shape_scale * share)
            corpora.write_pieces(pieces(bench.corpus, size), path)
            costs.append(isolated(trials.pu_model, path, bench.workers, **options))
            yield {"size": size, "shape": name, **_growth(costs[-1], costs[0])}


SECTIONS = {
    section.__name__: section
    for section in (
        *(stages, word2vec, fasttext, workers, memory, budget, scaling),
        *(kernel, shapes, cbow, skipgram),
    )
}


def _usage(cost):
    peak = round(cost.peak / MIB) if cost.peak else None
    return {"seconds": cost.seconds, "CPU s": cost.cpu_seconds, "peak MiB": peak}


def _against(name, cost, peer):
    ratio = cost.seconds / peer.seconds
    return {
        "model": name,
        **_usage(cost),
        "SIM": cost.found["SIM"],
        "time / peer's": ratio,
        "times faster": 1 / ratio,
    }


def _growth(cost, small):
    return {
        **_usage(cost),
        "time growth": cost.seconds / small.seconds,
        "memory growth": (cost.peak - cost.before) / max(small.peak - small.before, 1),
    }
