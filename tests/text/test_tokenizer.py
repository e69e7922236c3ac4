import unicodedata
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gensim_pu import tokenize


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Ọ̀rọ̀ àti ẹ̀kọ́.", "ọ̀rọ̀ àti ẹ̀kọ́"),
        ("हिन्दी भाषा।", "हिन्दी भाषा"),
        ("தமிழ் மொழி", "தமிழ் மொழி"),
        ("ሰላም፡ዓለም።", "ሰላም ዓለም"),
        ("ΟΔΟΣ, Привет!", "οδος привет"),
        ("한국어 단어입니다", "한국어 단어입니다"),
        ("HbA1c of 48, well-known", "hba1c of 48 well known"),
        ("İstanbul ISLAND", "istanbul island"),
        ("ng'ombe ng’ombe ngʼombe o‘zbek", "ng'ombe ng'ombe ng'ombe o'zbek"),
        ("'quoted' ‘twice’ dogs' \"x\"", "quoted twice dogs x"),
        ("می\u200cخواهم می\u200c\u200cخواهم رفت\u200c", "می\u200cخواهم می\u200cخواهم رفت"),
        ("ශ්\u200dරී അവന്\u200d", "ශ්\u200dරී അവന്\u200d"),
        ("\ufeffco\u00adop\u2060er\u200eate Auf\u200clage", "cooperate auflage"),
        ("one\u200btwo\u00a0three", "one two three"),
        ('col·lecció צה"ל', 'col·lecció צה"ל'),
        ("كتـــاب، ինչո՞ւ", "كتاب ինչու"),
        ("don´t ﬁnd", "don't find"),
        ("o`zbek `x`", "o'zbek x"),
        ("new_york __init__", "new_york init"),
        ("👩\u200d🔬 ❤\ufe0f \u0301 ...", ""),
    ],
)
def test_words_survive_whole(text, words):
    assert tokenize(text) == words.split()
    assert tokenize(unicodedata.normalize("NFD", text)) == words.split()


@pytest.mark.parametrize("language", ["tr", "TR", "tr-TR", "az_Latn", "tur"])
def test_turkish_i(language):
    assert tokenize("ISPARTA İzmir I\u0307ş", language) == ["ısparta", "izmir", "iş"]
    assert tokenize("IRMAK", language) == ["ırmak"]


def test_case_can_be_kept():
    assert tokenize("İzmir HbA1c", lowercase=False) == ["İzmir", "HbA1c"]


def test_stripping_removes_only_marks_that_writers_omit():
    assert tokenize("Ọ̀rọ̀ كَتَبَ שָׁלוֹם हिन्दी 한국", strip_marks=True) == [
        "oro", "كتب", "שלום", "हिन्दी", "한국",
    ]  # fmt: skip


@pytest.mark.parametrize("text", ["我爱北京天安门。", "これは日本語です", "ภาษาไทยไม่มีช่องว่าง"])
def test_scripts_without_spaces_warn(text):
    with pytest.warns(UserWarning, match="tokenizer="):
        tokenize(text)


@pytest.mark.filterwarnings("error")
def test_segmented_or_quoted_chinese_does_not_warn():
    assert len(tokenize("我 爱 北京 天安门")) == 4
    assert tokenize("The full name is 中华人民共和国 in Chinese")[4] == "中华人民共和国"


def test_own_tokenizer_is_followed_unless_options_are_given():
    assert tokenize("É b!", tokenizer=list) == ["É", "b", "!"]
    assert tokenize("É b!", tokenizer=str.split, lowercase=True, strip_marks=True) == ["e", "b!"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"text": b"a"}, "bytes"),
        ({"text": "a", "language": "Turkish"}, "such as 'tr'"),
        ({"text": "a", "tokenizer": "jieba"}, "takes a function"),
        ({"text": "a", "tokenizer": str.lower}, "list of strings"),
        ({"text": "a", "tokenizer": lambda text: [1]}, "not int"),
        ({"text": "a", "lowercase": "no"}, "True or False"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        tokenize(**arguments)


TRICKY = st.sampled_from("aIİıΣنक് '’ʼ_\u0301\u0307\u0323\u200c\u200d\u00ad")


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(TRICKY | st.characters(), max_size=20), st.sampled_from([None, "tr"]), st.booleans())
def test_tokens_are_normal_and_split_no_further(text, language, strip_marks):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tokens = tokenize(text, language, strip_marks=strip_marks)
        assert tokenize(" ".join(tokens), language, strip_marks=strip_marks) == tokens
    assert all(unicodedata.is_normalized("NFC", t) and t.split() == [t] for t in tokens)
