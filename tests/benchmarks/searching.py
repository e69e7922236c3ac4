"""nDCG@10 of a study's search, against BM25: python tests/benchmarks/searching.py FOLDER.

For each set, FOLDER has NAME.docs.tsv.gz, with an id and a text on each line, and
NAME.queries.tsv.gz, with the relevant ids and a query.
"""

import gzip
import sys
import time
from collections import Counter, defaultdict
from pathlib import Path
from unittest import mock

import numpy as np

from gensim_pu import tokenize
from gensim_pu.analysis import Study

TOPN = 10


def read(path):
    with gzip.open(path, "rt", encoding="utf-8", newline="\n") as lines:
        return zip(*(line.rstrip("\n").split("\t") for line in lines), strict=True)


def bm25(texts, queries, strip_marks, k1=1.2, b=0.75):
    bags = [Counter(tokenize(text, strip_marks=strip_marks)) for text in texts]
    lengths = np.array([bag.total() for bag in bags])
    halves = k1 * (1 - b + b * lengths / lengths.mean())
    postings = defaultdict(list)
    for at, bag in enumerate(bags):
        for word, count in bag.items():
            postings[word].append((at, count))
    for query in queries:
        scores = np.zeros(len(texts))
        for word in filter(postings.__contains__, tokenize(query, strip_marks=strip_marks)):
            holders, counts = np.array(postings[word]).T
            idf = np.log1p((len(texts) - len(holders) + 0.5) / (len(holders) + 0.5))
            scores[holders] += idf * counts / (counts + halves[holders])
        yield np.argsort(-scores, kind="stable")[:TOPN]


def study(texts, queries):
    fitted = Study(list(texts))
    return ([hit.index for hit in fitted.search(query, TOPN)] for query in queries)


def study_without_openings(texts, queries):
    with mock.patch("gensim_pu.study.search_index._OPENING_BONUS", 0.0):
        return list(study(texts, queries))


METHODS = {
    "BM25": lambda texts, queries: bm25(texts, queries, strip_marks=False),
    "BM25, marks stripped": lambda texts, queries: bm25(texts, queries, strip_marks=True),
    "Study.search": study,
    "Study.search, first words as any": study_without_openings,
}


def ndcg(ranking, relevant):
    discounts = 1 / np.log2(2 + np.arange(TOPN))
    gained = sum(discounts[rank] for rank, found in enumerate(ranking) if found in relevant)
    return 100 * gained / discounts[: len(relevant)].sum()


def main(folder):
    files = sorted(Path(folder).glob("*.docs.tsv.gz"))
    print("| nDCG@10 | mean |", *(f"{file.name.split('.')[0]} |" for file in files), "CPU s |")
    print("|---" * (len(files) + 3) + "|")
    for name, rank in METHODS.items():
        means, start = [], time.process_time()
        for file in files:
            ids, texts = read(file)
            wanted, queries = read(file.with_name(file.name.replace(".docs.", ".queries.")))
            rankings = ([ids[at] for at in ranking] for ranking in rank(texts, queries))
            means.append(np.mean([*map(ndcg, rankings, (set(each.split()) for each in wanted))]))
        cells = np.mean(means), *means, time.process_time() - start
        print(f"| {name} |", *(f"{cell:.1f} |" for cell in cells))


if __name__ == "__main__":
    main(*sys.argv[1:])
