"""A kind of context that the rest of the package has never heard of."""

import pickle

import numpy as np
import pytest
from gensim.test.utils import datapath

from gensim_pu import PUModel, TextReader
from gensim_pu.analysis import explain
from gensim_pu.counts import CONTEXTS
from gensim_pu.counts.context import Context
from gensim_pu.counts.window import near_kind
from gensim_pu.model import view_of


@pytest.mark.parametrize("saved", [("before",), ()])
def test_one_entry_is_enough_to_fit_save_update_infer_and_explain(monkeypatch, saved):
    context = Context(
        lambda tokens, settings: [near_kind("before", tokens, 9, "uniform", right=False)],
        lambda counts, keep, settings: (counts.sum(), len(counts)),
        saved,
    )
    monkeypatch.setitem(CONTEXTS, "history", context)
    texts = list(TextReader(datapath("lee_background.cor")).texts())[:80]
    plain, model = (
        PUModel.from_texts(texts, contexts=contexts, vector_size=8)
        for contexts in (["window"], ["history", "window"])
    )
    assert not np.allclose(model.wv.vectors, plain.wv.vectors, atol=0.01)
    assert model.estimate_memory()["cells"] > plain.estimate_memory()["cells"]
    assert len(explain(model, "police", "fire", topn=3)) == 3

    loaded = pickle.loads(pickle.dumps(model))
    assert list(view_of(loaded).fit.contexts) == ["window", *saved]
    uses = ["the police said zorg was near the fire"]
    assert np.array_equal(loaded.infer_vector("zorg", uses), model.infer_vector("zorg", uses))
    for each in (model, loaded):
        assert each.update(uses * 5).new_words == ["zorg"]
