import numpy as np
import pytest
from hypothesis import HealthCheck, settings

from gensim_pu.analysis import resample

# The same examples on every run, and no verdict that depends on how busy the machine is.
settings.register_profile(
    "repeatable", derandomize=True, deadline=None, suppress_health_check=[HealthCheck.too_slow]
)
settings.load_profile("repeatable")


def _write(seed, n_sentences=2400, n_topics=8):
    """Sentences of 10 tokens with a fixed grammar. A topic has its own words, and lasts 5 lines."""
    random = np.random.default_rng(seed)
    zipf = 1 / np.arange(1, 13)
    topics = np.repeat(random.integers(n_topics, size=n_sentences // 5), 5)
    picks = random.choice(12, (len(topics), 6), p=zipf / zipf.sum())
    return [
        f"the adj{t}x{a} noun{t}x{b} verb{t}x{c} a adj{t}x{d} noun{t}x{e} of no noun{t}x{f}".split()
        for t, (a, b, c, d, e, f) in zip(topics, picks, strict=True)
    ]


@pytest.fixture(scope="session")
def write():
    return _write


@pytest.fixture(scope="session")
def corpus():
    return _write(0)


@pytest.fixture(scope="session")
def other_corpus():
    return _write(1)


@pytest.fixture(scope="session")
def small():
    return {"vector_size": 16, "epochs": 4}


@pytest.fixture(scope="session")
def refits(corpus, small):
    return resample(corpus, n_resamples=10, **small)


@pytest.fixture(scope="session")
def corpus_file(corpus, tmp_path_factory):
    path = tmp_path_factory.mktemp("analysis") / "corpus.txt"
    path.write_text("".join(" ".join(line) + "\n" for line in corpus), "utf-8")
    return str(path)


@pytest.fixture(scope="session")
def as_bags():
    from gensim.corpora import Dictionary

    def convert(*corpora):
        dictionary = Dictionary(line for corpus in corpora for line in corpus)
        return *([dictionary.doc2bow(line) for line in corpus] for corpus in corpora), dictionary

    return convert
