"""TERMS, and the time of each way to keep them: python tests/benchmarks/terms.py NOTES PAIRS.

NOTES is a table with a column "text". PAIRS has an abbreviation, a tab and its expansion on each
line.
"""

import sys
from pathlib import Path
from time import perf_counter

from gensim_pu import PUModel


def main(notes, pairs):
    rows = [line.split("\t") for line in Path(pairs).read_text("utf-8").splitlines()]
    terms = [term for row in rows for term in row]
    ways = {
        "defaults": {},
        "learned": {"phrases": True},
        "listed": {"phrases": terms},
        "both": {"phrases": terms, "learn_phrases": True},
    }
    print("terms     both known  TERMS  reading (s)  fit (s)")
    for name, options in ways.items():
        start = perf_counter()
        model = PUModel.from_texts(notes, column="text", **options)
        reading = perf_counter() - start - model.total_train_time
        keys = [[*model.tokenize(short), *model.tokenize(long)] for short, long in rows]
        known = [pair for pair in keys if len(pair) == 2 and all(key in model.wv for key in pair)]
        score = 100 * sum(model.wv.rank(*pair) <= 10 for pair in known) / len(rows)
        print(
            f"{name:9} {len(known):10} {score:6.1f} {reading:12.2f} {model.total_train_time:8.2f}"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
