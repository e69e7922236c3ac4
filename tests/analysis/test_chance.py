import pickle
from dataclasses import replace
from itertools import compress

import numpy as np
import pytest
from gensim.test.utils import datapath
from sklearn.metrics import roc_auc_score

from gensim_pu import PUModel, TextReader
from gensim_pu._utils.linalg import normalised
from gensim_pu.analysis import Resampling, check, resample
from gensim_pu.analysis.geometry import unit_vectors
from gensim_pu.analysis.stability.chance import WEIGHTS, Evidence

LEE = datapath("lee_background.cor")
WIKIPEDIA = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"


@pytest.fixture(scope="module")
def lee():
    model = PUModel.from_texts(LEE, min_count=10)
    return model, resample(model, n_resamples=2)


@pytest.mark.parametrize("seed", range(3))
def test_features_against_a_plain_oracle(seed):
    random, n = np.random.default_rng(seed), 40
    unit, *halves = normalised(random.normal(size=(3, n, 6)))
    halves[0][7] = 0
    parts = random.integers(1, 9, (n, 60)).astype(np.float32)
    words = [f"stem{i}" if i % 2 else f"w{i}" for i in range(n)]
    asked, found = np.array([[1], [2]]), np.array([[3, 7, 4], [5, 7, 6]])
    features = Evidence(words, parts.sum(axis=1), unit, halves, parts).features(asked, found)
    for (line, column), other in np.ndenumerate(found):
        (word,) = asked[line]
        cosines = unit.astype(float) @ unit[word]
        ranks = [
            sum(h[word] @ h[k] > h[word] @ h[other] for k in range(n) if k != word) / n
            if h[other].any()
            else 0.25
            for h in halves
        ]
        large, theirs = parts.reshape(n, 30, 2).sum(axis=2), unit.astype(float) @ unit[other]
        shares = large[other] / large[other].sum()
        expected = {
            "closeness": (cosines[other] - cosines.mean()) / cosines.std(),
            "mean rank": np.mean(np.log(np.add(ranks, 1e-3))),
            "worst rank": np.log(max(ranks) + 1e-3),
            "lower count": np.log1p(min(parts[word].sum(), parts[other].sum())),
            "same start": word % 2 and other % 2,
            "neighbour's spread": -np.log((shares**2).sum()),
            "overlap": np.corrcoef(large[word], large[other])[0, 1],
            "small overlap": np.corrcoef(parts[word], parts[other])[0, 1],
            "neighbour's closeness": (theirs[word] - theirs.mean()) / theirs.std(),
            "profile": np.corrcoef(cosines, theirs)[0, 1],
            "neighbourhood": normalised(unit[cosines.argsort()[-3:]].sum(axis=0)) @ unit[other],
            "not in a half": float(other == 7),
        }
        got = {name: float(features[name][line, column]) for name in expected}
        assert got == pytest.approx(expected, abs=1e-4)


def test_the_chance_is_a_field_like_any_other(lee):
    _, refits = lee
    pandas = pytest.importorskip("pandas")
    for row in refits.neighbours("bin")[0], refits.expand(["bin", "osama"])[0]:
        assert row.chance > 0.8
        assert pandas.DataFrame([row])["chance"].tolist() == [row.chance]
        assert pickle.loads(pickle.dumps(row)) == row != replace(row, chance=0.0)


def test_refits_without_counts_by_part_give_no_chance(lee):
    _, refits = lee
    bare = Resampling(refits.wv, refits._vectors.refits, 1)
    assert list(bare.neighbours("bin")) == [
        replace(row, chance=None) for row in refits.neighbours("bin")
    ]
    assert list(bare.expand("bin")) == [replace(row, chance=None) for row in refits.expand("bin")]


def test_a_chance_depends_on_its_pair_alone(lee):
    model, refits = lee
    expected = [row.chance for row in refits.neighbours("police", 3)]
    others = pickle.loads(pickle.dumps(refits)), resample(model, n_resamples=3, workers=3)
    for other in others:
        rows = other.neighbours(["fire", "police"], 20)[20:23]
        assert [row.chance for row in rows] == pytest.approx(expected, abs=1e-5)


def test_the_verdict_and_its_table_are_means_of_the_rows(lee):
    model, refits = lee
    found, words = check(model), model.wv.index_to_key
    chances = np.reshape([row.chance for row in refits.neighbours(words)], (len(words), 10))
    counts = model.wv.expandos["count"]
    for band in found.reliability:
        inside = (band.min_count <= counts) & (counts <= band.max_count)
        assert band.n_words == inside.sum()
        assert band.chance == pytest.approx(chances[inside].mean(), abs=0.01)
    assert sum(band.n_words for band in found.reliability) == found.n_words == len(words)
    assert found.chance == pytest.approx(chances.mean(), abs=0.01)
    assert f"Expect about {found.chance:.0%} of" in found.verdict


def test_chances_rank_what_more_text_confirms(write):
    refits = resample(write(0, 1500, 40), n_resamples=2, vector_size=50)
    truth = PUModel(write(1, 15_000, 40), vector_size=50).wv
    rows = refits.neighbours(refits.wv.index_to_key[::3], 30)
    nearest = {row.word: dict(truth.most_similar(row.word, topn=14)) for row in rows[::30]}
    confirmed = [row.neighbour in nearest[row.word] for row in rows]
    assert roc_auc_score(confirmed, [row.chance for row in rows]) > 0.75


@pytest.mark.parametrize("seed", range(2))
def test_chances_are_as_high_as_the_share_that_more_text_confirms(seed):
    """On Wikipedia's first articles, a tenth of which is set against the rest."""
    lines = list(TextReader(datapath(WIKIPEDIA)))
    is_sampled = np.random.default_rng(seed).random(len(lines)) < 1 / 11
    refits = resample(list(compress(lines, is_sampled)), n_resamples=2)
    words = refits.wv.index_to_key
    truth = unit_vectors(PUModel(list(compress(lines, ~is_sampled))).wv, words)
    cosines = truth @ truth.T - 2 * np.eye(len(words))
    least = np.sort(cosines)[:, -(len(words) // 100)]
    rows = refits.neighbours([word for word in words if refits.wv.get_vecattr(word, "count") >= 10])
    asked, found = (
        [refits.wv.key_to_index[getattr(row, n)] for row in rows] for n in ("word", "neighbour")
    )
    confirmed, chances = (
        cosines[asked, found] >= least[asked],
        np.array([row.chance for row in rows]),
    )
    assert chances.mean() == pytest.approx(confirmed.mean(), abs=0.06)
    # The sample has only 40,000 tokens, at which the highest chances are about 0.1 too low.
    for fifth in np.array_split(chances.argsort(), 5):
        assert -0.15 < chances[fifth].mean() - confirmed[fifth].mean() < 0.05


def test_a_pickle_keeps_the_weights_that_it_was_made_with(lee, monkeypatch):
    _, refits = lee
    pickled, expected = pickle.dumps(refits), list(refits.neighbours("police"))
    monkeypatch.setitem(WEIGHTS, "constant", 0.0)
    assert list(pickle.loads(pickled).neighbours("police")) == expected


def test_noise_gets_no_chances():
    with open(LEE, encoding="utf-8") as file:
        tokens = np.random.default_rng(0).permutation(file.read().lower().split()[:50_000])
    with pytest.warns(UserWarning, match="seem to be shuffled"):
        refits = resample(tokens.reshape(-1, 20), n_resamples=2)
    assert {row.chance for row in refits.neighbours(refits.wv.index_to_key)} == {None}


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    "settings", [{"vector_size": 1}, {"max_final_vocab": 4}, {"regularization": 100}]
)
def test_degenerate_fits_give_probabilities(corpus, settings):
    refits = resample(corpus, n_resamples=2, **{"vector_size": 8, **settings})
    assert all(0 <= row.chance <= 1 for row in refits.neighbours(refits.wv.index_to_key))
