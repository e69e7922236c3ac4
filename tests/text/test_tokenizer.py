import pickle
import unicodedata
import warnings

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gensim_pu import tokenize
from gensim_pu.text import Tokenizer
from gensim_pu.text.pretokenized import TokenizedText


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


@pytest.mark.parametrize(
    ("spellings", "key"),
    [
        ("Hawaiʻi Hawai‘i Hawai'i Hawaiʼi Hawaiꞌi Hawai＇i", "hawai'i"),
        ("ʻohana ʼohana ꞌohana", "ʻohana"),
        ('צה"ל צה״ל צה”ל', 'צה"ל'),
        ("עמ׳ עמ' עמ’", "עמ׳"),
        ("ג׳ירפה ג'ירפה", "ג׳ירפה"),
        ("ﻻ لا ﻟﺎ", "لا"),
        ("ＮＨＫ NHK", "nhk"),
        ("ｶﾞｽ ガス", "ガス"),
        ("\u2f08 人", "人"),
        ("coŀlecció col·lecció", "col·lecció"),
    ],
)
def test_one_word_has_one_key(spellings, key):
    assert [tokenize(spelling) for spelling in spellings.split()] == [[key]] * len(
        spellings.split()
    )


@pytest.mark.parametrize(
    ("language", "text", "words"),
    [
        (None, "ma˥ ma˩, a꞉ma ˥˩ a^b 👍🏽", "ma˥ ma˩ a꞉ma a b"),
        (None, "m² ½", "m² ½"),
        (None, "ΟΔΟΣ.ΤΟ Σ.", "οδος το σ"),
        (None, "'שלום עולם' עמ'", "שלום עולם עמ׳"),
        (None, "L’école ‘ohana k'a' ايران ایران", "l'école ohana k'a ايران ایران"),
        ("haw", "‘ohana ʻOhana 'ohana ‘mele’", "'ohana 'ohana 'ohana mele"),
        ("quc", "k'a' kʼaʼ K’A’", "k'a' k'a' k'a'"),
        ("uz", "togʻ tog‘ 'uy'", "tog' tog' uy"),
        ("fa", "ايران كتاب ﻛﻲ مسئله", "ایران کتاب کی مسئله"),
        ("ur-PK", "پاكستاني", "پاکستانی"),
        ("ar", "ایران کتاب على", "ايران كتاب على"),
        ("fr", "L’école d'aujourd'hui, qu'il l' a", "l' école d' aujourd'hui qu' il l' a"),
        ("fr", "jusqu’à quelqu'un O'Neil 'c' 'l'eau'", "jusqu' à quelqu'un o'neil c l' eau"),
        ("it", "Dell'arte un'amica c'è", "dell' arte un' amica c' è"),
        ("ca", "L'home d'or", "l' home d' or"),
    ],
)
def test_rules_of_scripts_and_languages(language, text, words):
    assert tokenize(text, language) == words.split()


def test_a_languages_letters_outlast_the_other_options():
    assert tokenize("مسئله", "fa", strip_marks=True) == ["مسیله"]
    assert tokenize("ايران!", "fa", tokenizer=str.split) == ["ایران!"]
    assert tokenize("L'École", "fr", lowercase=False) == ["L'", "École"]


@pytest.mark.parametrize(
    ("word_chars", "text", "words"),
    [
        ("-", "well-known - pre- -- a,b", "well-known pre- a b"),
        ("'", "k'a' ‘ohana ʻohana kʼaʼ ' x", "k'a' 'ohana 'ohana k'a' x"),
        ("ʻ", "‘ohana", "'ohana"),
        ("#+]^\\", "#tag C++ a]^\\b + a-b", "#tag c++ a]^\\b a b"),
        ("\u055e", "ինչո՞ւ", "ինչո՞ւ"),
        ("＠", "＠a @b", "@a @b"),
    ],
)
def test_word_chars_stay_in_words(word_chars, text, words):
    assert tokenize(text, word_chars=word_chars) == words.split()


@pytest.mark.parametrize(
    ("replace", "text", "words"),
    [
        ({"ሐ": "ሀ"}, "ሐገር ሀገር", "ሀገር ሀገር"),
        ({"a": "b", "b": "a", "ab": "x"}, "a b abb", "b a xa"),
        ({"Ş": "Ș"}, "Şi aşa", "și așa"),
        ({"e\u0301": "e", "e": "i"}, "é e è", "e i è"),
        ({"\u0329": "\u0323", "\u0301": ""}, "e\u0329 ó à", "ẹ o à"),
        ({"n't": " not", "ʼ": "ʔ"}, "don’t taʼa", "do not taʔa"),
        ({"\u00ad": "_", "\u200c": " "}, "a\u00adb می\u200cروم", "a_b می روم"),
        ({"new york": "new_york", ".": "x"}, "New York a.b", "new_york axb"),
    ],
)
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_spellings_are_replaced(replace, text, words, form):
    assert tokenize(unicodedata.normalize(form, text), replace=replace) == words.split()


def test_replacing_beside_the_other_options():
    assert tokenize("Ä ä", replace={"ä": "ae"}, lowercase=False) == ["Ä", "ae"]
    assert tokenize("Äré", replace={"ä": "ae"}, strip_marks=True) == ["aere"]
    assert tokenize("Maß!", replace={"ß": "ss"}, tokenizer=str.split) == ["Mass!"]


def test_a_tokenizer_is_a_value():
    spellings = {"a": "b", "c": "d"}
    one = Tokenizer(word_chars="-+", replace=spellings)
    other = Tokenizer(word_chars="+-", replace={"c": "d", "a": "b"})
    spellings.clear()
    assert len({one, other, pickle.loads(pickle.dumps(one))}) == 1
    assert one != Tokenizer(word_chars="-+")


def test_a_files_own_tokens_are_folded_and_not_split():
    text = TokenizedText(
        "as written", ["L’", "Well-Known", "Hà Nội", ",", "ＮＨＫ", "我爱北京", " "]
    )
    assert tokenize(text) == ["l'", "well-known", "hà_nội", ",", "nhk", "我爱北京"]
    assert tokenize(text, replace={"nhk": "tv"})[4] == "tv"
    assert tokenize(text, tokenizer=str.split) == ["as", "written"]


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
        ({"text": "a", "segment": "yes"}, "True or False"),
        ({"text": "a", "word_chars": ["-"]}, "one string"),
        ({"text": "a", "word_chars": "- +"}, "white space"),
        ({"text": "a", "replace": "a=b"}, "a mapping"),
        ({"text": "a", "replace": {"a": None}}, "a mapping"),
        ({"text": "a", "replace": {"": "a"}}, "empty"),
        ({"text": "a", "replace": {"A": "x", "a": "y"}}, "both 'x' and 'y'"),
        ({"text": "a", "tokenizer": list, "word_chars": "-"}, "drop one"),
        ({"text": "a", "tokenizer": list, "segment": True}, "drop one"),
        ({"text": "a", "tokenizer": list, "replace": {"a b": "c"}}, "each token"),
    ],
)
def test_bad_arguments(arguments, message):
    with pytest.raises((TypeError, ValueError), match=message):
        tokenize(**arguments)


TRICKY = st.sampled_from("aIİıΣنक് '’ʼʻ˥_\u0301\u0307\u0323\u200c\u200d\u00ad")


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text(TRICKY | st.characters(), max_size=20), st.sampled_from([None, "tr"]), st.booleans())
def test_tokens_are_normal_and_split_no_further(text, language, strip_marks):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tokens = tokenize(text, language, strip_marks=strip_marks)
        assert tokenize(" ".join(tokens), language, strip_marks=strip_marks) == tokens
    assert all(unicodedata.is_normalized("NFC", t) and t.split() == [t] for t in tokens)


@given(st.text(st.characters(max_codepoint=127) | st.sampled_from("a'_")))
def test_the_short_cut_for_ascii_gives_the_general_patterns_words(text):
    # A character that the text lacks turns the short cut off.
    assert tokenize(text) == tokenize(text, word_chars="§")
