"""The scale of `effect`, on texts in which each word's topics are known."""

import numpy as np
import pytest

from gensim_pu import Document
from gensim_pu.analysis import Study

SHARES = {"same": 0, "some": 0.3, "most": 0.7, "moved": 1}


def study_of(fashion=0):
    """Each of `SHARES` leaves its topic for another in that share of its late uses.

    "the" is in every topic. `fashion` words of each text are those of its period, in any topic.
    """
    random, documents = np.random.default_rng(0), []
    for n in range(2400):
        period, topic = ("early", "late")[n % 2], random.integers(16)
        words = [f"t{topic}w{k}" for k in random.integers(8, size=12 - fashion)]
        words += [f"{period}{k}" for k in random.integers(20, size=fashion)] + ["the"]
        for own, (word, share) in enumerate(SHARES.items()):
            has_moved = period == "late" and random.random() < share
            if topic == (own + 4 if has_moved else own):
                words.append(word)
        if n < 48:
            words.append("pet")
        metadata = {"period": period, "author": n // 48, "writer": n % 60}
        documents.append(Document(" ".join(random.permutation(words)), metadata))
    return Study(documents, "author", vector_size=20, workers=1)


def effects(study):
    table = study.changes("period", words=[*SHARES, "the", "pet"], n_permutations=19)
    return {row.word: row.effect for row in table}


@pytest.fixture(scope="module")
def topics():
    return study_of()


@pytest.mark.parametrize("unit", ["author", "writer", "document"])
def test_the_effect_grows_with_the_share_of_uses_that_changed(topics, unit):
    """An author writes in both periods, and a writer in one."""
    topics.unit = unit
    found = effects(topics)
    assert found["same"] == pytest.approx(0, abs=0.02)
    assert found["same"] < found["some"] < found["most"] < found["moved"]
    assert found["moved"] == pytest.approx(1, abs=0.15)
    assert found["the"] == pytest.approx(0, abs=0.05)


def test_regress_has_the_same_scale(topics):
    pytest.importorskip("formulaic")
    topics.unit = "writer"
    found = effects(topics)
    for word in SHARES:
        (row,) = topics.regress(f"{word} ~ period")
        assert row.effect == pytest.approx(found[word], abs=0.03)
        assert row.low < found[word] < row.high


def test_a_word_of_one_unit_has_an_effect(topics):
    topics.unit = "author"
    assert effects(topics)["pet"] == pytest.approx(0, abs=0.5)


def test_a_change_of_the_whole_language_is_not_every_words_change():
    found = effects(study_of(fashion=3))
    assert found["same"] < 0.1
    assert found["the"] < 0.3
    assert found["moved"] > 0.8
