import os
import pickle
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from gensim.test.utils import datapath

from gensim_pu import PUModel
from gensim_pu.model import view_of
from gensim_pu.prior import Prior, prior_named
from gensim_pu.prior.hidden_states import HiddenStates
from gensim_pu.prior.vectors import standardize

sentence_transformers = pytest.importorskip("sentence_transformers")
modules = pytest.importorskip("sentence_transformers.models")
tokenizers = pytest.importorskip("tokenizers")
torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

WORDS = ["police", "court", "fire", "water", "minister", "cricket", "town", "storm"]
UNSPELLABLE = ("ᏣᎳᎩ", "townᏣ")


def fetched(name):
    try:
        return prior_named(name)
    except OSError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(f"the model cannot be fetched: {error}")


@pytest.fixture(scope="module")
def minilm():
    return fetched("sentence-transformers/all-MiniLM-L6-v2")


@pytest.fixture(scope="module")
def texts():
    with open(datapath("lee_background.cor"), encoding="utf-8") as file:
        return file.readlines()


def test_a_real_encoder_improves_a_small_corpus_and_is_not_needed_to_load(minilm, texts, tmp_path):
    alone, both = PUModel.from_texts(texts), PUModel.from_texts(texts, prior=minilm)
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


def test_reading_repeats_and_gives_a_new_word_the_sense_of_its_uses(minilm, texts):
    model, again = (PUModel.from_texts(texts[:25], prior=minilm) for _ in range(2))
    np.testing.assert_array_equal(model.wv.vectors, again.wv.vectors)

    def cosines_after(uses):
        loaded = pickle.loads(pickle.dumps(model))
        loaded.prior = minilm
        loaded.update(3 * uses)
        kept = view_of(loaded).prior.kept
        zorb, minister, fire = kept.vectors[kept.rows_of(["zorb", "minister", "fire"])]
        return zorb @ minister, zorb @ fire

    person = cosines_after(["The prime zorb said that he was", "The foreign zorb says he will"])
    blaze = cosines_after(["The zorb is burning near homes", "Firefighters say a zorb is burning"])
    assert person[0] > blaze[0] and blaze[1] > person[1]


@pytest.mark.parametrize("prompt", ["", "query: "])
def test_a_words_state_is_that_of_its_own_pieces(minilm, prompt):
    passages = [["the", "heart failure", "zorbishly", "b.i.d."], ["fire"]]
    found = HiddenStates(minilm, prompt).of(passages)
    tokenizer = minilm.tokenizer
    for passage, states in zip(passages, found, strict=True):
        inputs = tokenizer(prompt + " ".join(passage), return_tensors="pt")
        with torch.no_grad():
            layers = minilm.transformers_model(**inputs, output_hidden_states=True).hidden_states
        stop = 1 + len(tokenizer.tokenize(prompt))
        for word, state in zip(passage, states, strict=False):
            start, stop = stop, stop + len(tokenizer.tokenize(word))
            means = [layers[at][0, start:stop].double().numpy().mean(axis=0) for at in (3, 4, 6)]
            expected = sum(mean / np.linalg.norm(mean) for mean in means)
            np.testing.assert_allclose(state, expected, atol=1e-4)


def test_a_word_past_the_encoders_length_has_no_state(minilm):
    long, cut_off = HiddenStates(minilm, "").of([[" ".join(600 * ["fire"]), "water"]])[0]
    assert long.any() and not cut_off.any()


def test_an_encoder_whose_states_fail_sees_words_alone(minilm, caplog):
    def without_states(**_):
        return SimpleNamespace(hidden_states=None)

    without_states.device = "cpu"
    encoder = SimpleNamespace(encode=minilm.encode, similarity=np.dot, tokenizer=minilm.tokenizer)
    encoder.transformers_model = without_states
    assert not Prior.open(encoder).reads_text
    assert "no hidden states" in caplog.text


def test_e5_takes_its_prompt_in_python_and_from_a_folder(tmp_path):
    def kept(encoder):
        return Prior.open(encoder).for_words(WORDS).kept

    e5 = fetched("intfloat/e5-small-v2")
    bare, expected = kept(e5), e5.encode([f"query: {word}" for word in WORDS])
    standardize(expected, expected)
    assert not np.allclose(bare.vectors, expected, atol=0.01)  # It ships no prompt.

    e5.prompts = {"query": "query: ", "passage": "passage: "}
    without_default = kept(e5)
    e5.default_prompt_name = "query"
    e5.save(str(tmp_path))
    for prompted in (without_default, kept(e5), kept(prior_named(str(tmp_path)))):
        np.testing.assert_allclose(prompted.vectors, expected, atol=1e-3)
        np.testing.assert_array_equal(prompted.familiarity, bare.familiarity)


def assert_noticed(encoder):
    with pytest.warns(UserWarning, match="cannot spell 2 word"):
        assert Prior.open(encoder).for_words([*WORDS, *UNSPELLABLE]).absent == UNSPELLABLE


def static_encoder(tokenizer):
    module = modules.StaticEmbedding(tokenizer, embedding_dim=8)
    return sentence_transformers.SentenceTransformer(modules=[module])


@pytest.mark.parametrize("wrapped", [False, True])
@pytest.mark.parametrize("unknown", ["<unk>", None])
@pytest.mark.parametrize("kind", ["Unigram", "BPE", "WordPiece", "WordLevel"])
def test_unspellable_words_are_noticed_by_each_kind_of_tokeniser(kind, unknown, wrapped):
    pieces = ["<pad>", "<unk>", *WORDS, *"abcdefghijklmnopqrstuvwxyz"]
    ids = {piece: number for number, piece in enumerate(pieces)}
    if kind == "Unigram":
        model = tokenizers.models.Unigram([(piece, -1.0) for piece in pieces], ids.get(unknown))
    else:
        options = {"merges": []} if kind == "BPE" else {}
        options |= {"unk_token": unknown} if unknown else {}
        model = getattr(tokenizers.models, kind)(ids, **options)
    encoder = static_encoder(tokenizers.Tokenizer(model))
    if wrapped:
        fast = transformers.PreTrainedTokenizerFast(tokenizer_object=encoder.tokenizer)
        encoder = SimpleNamespace(encode=encoder.encode, similarity=np.dot, tokenizer=fast)
    assert_noticed(encoder)


def test_unspellable_words_are_noticed_by_a_multilingual_model():
    assert_noticed(fetched("sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"))
