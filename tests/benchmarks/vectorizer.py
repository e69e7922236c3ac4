"""PUVectorizer against TF-IDF, with 10 labels a class and with all.

    python tests/benchmarks/vectorizer.py NAME.train.tsv.gz ...

Each file has lines of `label<TAB>text`, and a NAME.test.tsv.gz beside it.
"""

import sys

import numpy as np
import smart_open
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score
from threadpoolctl import threadpool_limits

from gensim_pu import tokenize
from gensim_pu.sklearn import PUVectorizer

LABELS_PER_CLASS = 10
N_DRAWS = 5


def read(path):
    with smart_open.open(path, encoding="utf-8") as lines:
        labels, texts = zip(*(line.rstrip("\n").split("\t", 1) for line in lines), strict=True)
    return np.array(labels), texts


def draw(labels, seed):
    rng = np.random.default_rng(seed)
    classes = (np.flatnonzero(labels == label) for label in np.unique(labels))
    return np.concatenate([rng.permutation(rows)[:LABELS_PER_CLASS] for rows in classes])


def measure(train_path):
    labels, texts = read(train_path)
    test_labels, test_texts = read(train_path.replace(".train.", ".test."))

    def features(vectorizer):
        return vectorizer.fit_transform(texts), vectorizer.transform(test_texts)

    def macro_f1(train, test, rows=slice(None)):
        with threadpool_limits(1):
            classifier = LogisticRegression(C=10, max_iter=1000).fit(train[rows], labels[rows])
        return 100 * f1_score(test_labels, classifier.predict(test), average="macro")

    def with_few_labels(pair):
        return np.mean([macro_f1(*pair, draw(labels, seed)) for seed in range(N_DRAWS)])

    tfidf = features(TfidfVectorizer(analyzer=tokenize, sublinear_tf=True))
    pu = features(PUVectorizer())
    joined = [sparse.hstack(parts, format="csr") for parts in zip(tfidf, pu, strict=True)]
    return with_few_labels(tfidf), with_few_labels(pu), macro_f1(*tfidf), macro_f1(*joined)


if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    print("10 labels: TF-IDF, PU; all labels: TF-IDF, joined")
    scores = []
    for path in sys.argv[1:]:
        scores.append(measure(path))
        print(*(f"{score:6.2f}" for score in scores[-1]), path, flush=True)
    print(*(f"{score:6.2f}" for score in np.mean(scores, axis=0)), "mean")
