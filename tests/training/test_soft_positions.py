import pickle
from dataclasses import replace

import numpy as np
import oracle
import pytest
from gensim.test.utils import datapath
from scipy import sparse

from gensim_pu import PUModel
from gensim_pu._utils.threads import Pool
from gensim_pu.corpus import encode
from gensim_pu.model import view_of
from gensim_pu.settings import Settings
from gensim_pu.training.counted import CountedText
from gensim_pu.training.pipeline import last
from gensim_pu.training.soft_positions import N_AXES, softened_words
from gensim_pu.training.workspace import Resources, workspace_for

NEWS = datapath("lee_background.cor")


def solved(**options):
    """A fit without soft positions, and the text's cells."""
    text, settings = encode(corpus_file=NEWS), Settings(min_count=20, soft_positions=0, **options)
    vocabulary = settings.vocabulary_of(text)
    with workspace_for(text, vocabulary, settings, Resources(1)) as workspace:
        counted = CountedText.of(text, vocabulary, settings, workspace)
        return last(counted.solve(settings)), counted


def soften(fit, counted, strength):
    return softened_words(
        fit, strength, counted.problem.by_row, counted.columns["positions"].start, Pool()
    )


@pytest.mark.parametrize(("size", "strength"), [(5, 1), (N_AXES + 8, 0.4)])
def test_softened_words_equal_the_oracles(size, strength):
    fit, counted = solved(vector_size=size)
    targets, weights = counted.problem.by_row.to_sparse()
    confidences = sparse.csr_array((weights, targets.indices, targets.indptr), targets.shape)
    confidences = confidences[:, counted.columns["positions"]].toarray().astype(float)
    expected = oracle.softened(
        fit.words[:, :-1].astype(float),
        fit.vocabulary.counts,
        fit.places_of("positions", fit.vocabulary.words),
        confidences.reshape(len(confidences), -1, 4),
        strength,
        N_AXES,
    )
    words = soften(fit, counted, strength)
    assert np.abs(words - fit.words).max() > 0.05
    np.testing.assert_allclose(words[:, :-1], expected, atol=1e-3)
    np.testing.assert_array_equal(words[:, -1], fit.words[:, -1])


def test_words_without_a_vector_neither_move_nor_matter():
    fit, counted = solved(vector_size=5)
    placed = np.arange(len(fit.words)) % 7 > 0
    zeroed = replace(fit, placed=placed, words=fit.words * placed[:, None])
    words = soften(zeroed, counted, 0.4)
    assert not words[~placed].any()
    np.testing.assert_allclose(
        words[placed], soften(replace(fit, placed=placed), counted, 0.4)[placed], atol=1e-5
    )


def test_a_save_holds_only_the_softened_words():
    # With both, their difference would give the sums of a word's neighbours.
    model = PUModel(corpus_file=NEWS, vector_size=10, min_count=20)
    fit, content = view_of(model).fit, pickle.dumps(model)
    assert fit.words[-1].tobytes() in content
    assert fit.solved_words[-1].tobytes() not in content


def test_soft_positions_are_refused_where_they_would_do_nothing():
    with pytest.raises(ValueError, match="soft_positions needs 'positions'"):
        PUModel(corpus_file=NEWS, contexts=["stems"], soft_positions=0.5)
    with pytest.raises(ValueError, match="soft_positions needs word order"):
        PUModel([[(0, 9), (1, 9)]], dictionary={0: "a", 1: "b"}, soft_positions=0.5)


def test_training_a_loaded_model_again_does_not_turn_its_words_again():
    held = loaded = PUModel(corpus_file=NEWS, vector_size=50)
    for _ in range(4):
        loaded = pickle.loads(pickle.dumps(loaded))
        loaded.train(corpus_file=NEWS, epochs=4)
        held.train(epochs=4)
    cosines = (held.wv.get_normed_vectors() * loaded.wv.get_normed_vectors()).sum(axis=1)
    assert cosines.mean() > 0.99
