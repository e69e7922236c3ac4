import subprocess
import sys

import pytest
from gensim.test.utils import datapath

from gensim_pu import PUModel
from gensim_pu.prior import prior_named


def test_a_real_encoder_improves_a_small_corpus_and_is_not_needed_to_load(tmp_path):
    pytest.importorskip("sentence_transformers")
    try:
        encoder = prior_named("sentence-transformers/all-MiniLM-L6-v2")
    except OSError as error:
        pytest.skip(f"the model cannot be fetched: {error}")
    with open(datapath("lee_background.cor"), encoding="utf-8") as file:
        texts = file.readlines()
    alone, both = PUModel.from_texts(texts), PUModel.from_texts(texts, prior=encoder)
    assert both.wv.index_to_key == alone.wv.index_to_key and both.vector_size == 300

    def score(model):
        return model.wv.evaluate_word_pairs(datapath("wordsim353.tsv"))[1][0]

    assert score(both) > max(0.5, score(alone) + 0.15)
    both.save(tmp_path / "m.model")
    script = (
        "import sys; from gensim_pu import PUModel; PUModel.load(sys.argv[1]).wv['police'];"
        "assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path / "m.model"], check=True)
