"""Five updates against one fresh fit, with the earlier text and without it.

    python tests/benchmarks/updating.py CORPUS SIMILARITY_SET ...

The first half of the corpus's lines trains the model, and the rest arrives in equal batches.
"""

import logging
import pickle
import sys
import time
from copy import deepcopy
from pathlib import Path

import numpy as np

from gensim_pu import PUModel
from gensim_pu.evaluation import evaluate_similarity

N_BATCHES = 5


def timed(function, *arguments):
    began = time.process_time()
    return function(*arguments), time.process_time() - began


def main(corpus, *test_sets):
    def sim(wv):
        return 100 * np.mean([evaluate_similarity(wv, path).score for path in test_sets])

    lines = [line.split() for line in Path(corpus).read_text("utf-8").splitlines()]
    edges = np.linspace(len(lines) // 2, len(lines), N_BATCHES + 1).astype(int)
    fresh, fresh_seconds = timed(PUModel, lines)
    print(f"fresh fit: SIM {sim(fresh.wv):.1f}, {len(fresh.wv):,} words, {fresh_seconds:.1f} CPU s")
    first = PUModel(lines[: edges[0]])
    for holds_text in (True, False):
        model, cosines, times = deepcopy(first), [], []
        for start, stop in zip(edges, edges[1:], strict=False):
            model = model if holds_text else pickle.loads(pickle.dumps(model))
            changes, seconds = timed(model.update, lines[start:stop])
            cosines.append(changes.stability)
            times.append(seconds / fresh_seconds)
        # Fewer words cover fewer and easier pairs, so the fresh fit is scored on the same ones.
        cut_down = fresh.wv.vectors_for_all(model.wv.index_to_key)
        print(
            f"{'with' if holds_text else 'without'} the text: SIM {sim(model.wv):.1f} "
            f"against {sim(cut_down):.1f}, "
            f"{len(model.wv):,} words, "
            f"same words: {model.wv.index_to_key == fresh.wv.index_to_key}, "
            f"lowest mean cosine {min(cosines):.3f}, "
            f"time {min(times):.2f} to {max(times):.2f} of a fresh fit's"
        )


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    main(*sys.argv[1:])
