"""Whatever an earlier release saved splits text as that release did."""

import hashlib
import pickle
import random
from pathlib import Path

import pytest
from compatibility.samples import SMALL, sentences

from gensim_pu import PUModel, TextReader, tokenize
from gensim_pu._compat.first_tokenizer import FirstTokenizer
from gensim_pu.corpus.splitting import split_as
from gensim_pu.text import TextProcessor, Tokenizer

pytestmark = pytest.mark.filterwarnings("ignore:Some text", "ignore:Trying to unpickle")

TESTS = Path(__file__).parent.parent
PIECES = [
    *"aIİıΣΟσlé˥꞉ʻʼꞌ‘’´`'\"_·.-²½ﬁＮｶﻻيكیצל׳״北京のภาษาན་न्\u0d4d\u0301\u0323\u00ad\u200b\u200c\u200d\u0640",
    *[" "] * 6,
]  # fmt: skip
# Recorded from the first release. Never record them again.
RECORDED = [
    ({}, "3df7a6b7ea20f985"),
    ({"lowercase": False}, "e05125dd88e424a1"),
    ({"language": "tr", "strip_marks": True}, "ca60c99960bd3fee"),
    ({"language": "fr"}, "3df7a6b7ea20f985"),
    ({"language": "fa"}, "3df7a6b7ea20f985"),
    ({"language": "fa", "tokenizer": str.split, "lowercase": True}, "faf66e1073b9223c"),
]
PICKLED_PROCESSOR = (
    b"\x80\x04\x95\xbf\x00\x00\x00\x00\x00\x00\x00\x8c\x18gensim_pu.text.processor\x94\x8c\r"
    b"TextProcessor\x94\x93\x94)\x81\x94}\x94(\x8c\ttokenizer\x94\x8c\x18gensim_pu.text.toke"
    b"nizer\x94\x8c\tTokenizer\x94\x93\x94)\x81\x94}\x94(\x8c\x08language\x94\x8c\x02fr\x94\x8c"
    b"\tlowercase\x94\x88\x8c\x0bstrip_marks\x94\x89h\x05N\x8c\x0e_has_dotless_i\x94\x89ub\x8c"
    b"\x07phrases\x94Nub."
)
TEXT, WORDS = (
    "L’école ma˥ Hawaiʻi ＮＨＫ 我爱北京",
    ["l'école", "ma", "hawaiʻi", "ｎｈｋ", "我爱北京"],
)


def digest(split):
    draw = random.Random(0).random
    texts = ("".join(PIECES[int(draw() * len(PIECES))] for _ in range(12)) for _ in range(3000))
    return hashlib.sha256(ascii(list(map(split, texts))).encode()).hexdigest()[:16]


@pytest.mark.parametrize(("options", "recorded"), RECORDED)
def test_a_state_without_rules_splits_as_recorded(options, recorded):
    state = {"language": None, "lowercase": True, "strip_marks": False, "phrases": None, **options}
    state["split"] = "spaces" if "tokenizer" in options else "words"
    assert digest(TextProcessor.from_state(state).tokenize) == recorded
    assert digest(Tokenizer(**options)) != recorded


def test_an_old_pickle_keeps_its_rules_when_pickled_again():
    processor = pickle.loads(PICKLED_PROCESSOR)
    assert type(processor.tokenizer) is FirstTokenizer and processor.tokenizer.language == "fr"
    assert pickle.loads(pickle.dumps(processor)).tokenize(TEXT) == WORDS


def test_an_old_model_keeps_its_rules_through_an_update_and_a_save(tmp_path):
    model = pickle.loads((TESTS / "compatibility/format_1/model.pkl").read_bytes())
    (tmp_path / "more.txt").write_text(f"a1 {TEXT} a2\n" * 6, "utf-8")
    language = model.__getstate__()["sources"]["processor"]["language"]
    assert set(model.update(TextReader(tmp_path / "more.txt")).new_words) == set(WORDS)
    assert model.embed_texts(TextReader(tmp_path / "more.txt", language=language)).any()
    model.save(tmp_path / "m")
    assert PUModel.load(tmp_path / "m").tokenize(TEXT) == WORDS


def test_old_rules_take_a_reader_with_the_same_options(tmp_path):
    (tmp_path / "t.txt").write_text(TEXT, "utf-8")
    processor = pickle.loads(PICKLED_PROCESSOR)
    assert list(split_as(processor, TextReader(tmp_path / "t.txt", language="fr"))) == [WORDS]
    with pytest.raises(ValueError, match="another way"):
        split_as(processor, TextReader(tmp_path / "t.txt", language="it"))


def test_an_old_vectorizer_keeps_its_rules_and_can_be_cloned():
    clone = pytest.importorskip("sklearn.base").clone
    old = pickle.loads((TESTS / "compatibility/format_1/vectorizer_trained.pkl").read_bytes())
    assert old.transform(["a1", "ａ１", "a1˥"]).any(axis=1).tolist() == [True, False, True]
    assert clone(old).get_params()["word_chars"] is None


def test_an_old_model_of_token_lists_keeps_its_rules_and_a_new_one_has_today_s(tmp_path):
    PUModel.load(TESTS / "compatibility/format_5/tokens.model").save(tmp_path / "m")
    assert PUModel.load(tmp_path / "m").tokenize(TEXT) == WORDS
    assert PUModel(sentences(), **SMALL).tokenize("ＮＨＫ ma˥") == tokenize("ＮＨＫ ma˥") != WORDS
