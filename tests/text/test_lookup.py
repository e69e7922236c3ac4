import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gensim_pu.text import TextProcessor, Tokenizer, UnknownWordError, WordLookup


def lookup(words, **options):
    processor = TextProcessor(Tokenizer(**options)) if options else None
    return WordLookup({word: row for row, word in enumerate(words)}, processor)


@pytest.mark.parametrize(
    ("typed", "key"),
    [
        (" Police ", "police"),
        ("“police”,", "police"),
        ("New York", "new_york"),
        ("ng’ombe", "ng'ombe"),
        ("Apple", "Apple"),
        ("APPLE", "apple"),
        ("c#", "c#"),
        *((typed, None) for typed in ["C++", "$c", "c*", "@police", "", "?"]),
    ],
)
def test_a_typed_word_finds_its_key(typed, key):
    words = ["police", "new_york", "ng'ombe", "apple", "Apple", "c", "c#", 7]
    assert lookup(words).find(typed) == key


def test_the_models_own_options_apply():
    assert lookup(["ırmak", "irmak"], language="tr").find("IRMAK") == "ırmak"
    assert lookup(["oro"], strip_marks=True).find("Ọ̀rọ̀") == "oro"
    assert lookup(["police"], lowercase=False).find("Police") is None
    assert lookup(["New_York", "Sydney"]).find("New York") == "New_York"


@given(st.text("aoẹ\u0300\u0301\u0323한", min_size=1), st.sampled_from(["NFC", "NFD"]))
def test_a_key_is_found_in_any_unicode_form(key, form):
    assert lookup([key]).find(unicodedata.normalize(form, key)) == key
    assert lookup([key]).row_of(unicodedata.normalize(form, key)) == 0


def test_a_star_is_the_only_wildcard():
    words = lookup(["tax", "syntax", "taxes", "taxi?", "c*", "cat"])
    assert words.find_all(["Tax*", "taxes", "zoo*"]) == (["tax", "taxes", "taxi?"], ["zoo*"])
    assert words.find_all(["*tax", "c*", "ta?*", "*"]) == (["tax", "syntax", "c*"], ["ta?*", "*"])


def test_an_unknown_word_gets_near_spellings_or_its_spelled_vector():
    words = lookup(["ọmọ", "kitap"])
    with pytest.raises(
        UnknownWordError, match="^'omo' is not in the vocabulary; did you mean 'ọmọ'"
    ):
        words.require("omo")
    with pytest.warns(UserWarning, match="unseen"):
        assert words.require("Kitaplar", spelled={"kitaplar"}) == "kitaplar"


def test_a_typed_word_is_spelled_as_the_text_was():
    assert lookup(["ሀገር"], replace={"ሐ": "ሀ"}).find_all(["ሐገር", "ሐ*"]) == (["ሀገር"], [])
    assert lookup(["#tag", "tag"], word_chars="#").find("“#Tag”") == "#tag"
    assert lookup(["ma", "ma˥"], language="yo").find_all(["Ma˥!", "ma˩"]) == (["ma˥"], ["ma˩"])
    assert lookup(["'ohana", "ohana"], language="haw").find("ʻOhana") == "'ohana"
    assert lookup(["hawaiʻi"], lowercase=True).find("Hawaiʻi") == "hawaiʻi"


def test_a_foreign_vocabulary_may_hold_any_spelling():
    foreign = lookup(["hawaiʻi", "ｎｈｋ"])
    tokens = foreign.processor.tokenize("Hawaiʻi, ＮＨＫ")
    assert list(map(foreign.stored, tokens)) == ["hawaiʻi", "ｎｈｋ"]
    assert lookup(["hawaiʻi", "hawai'i"]).find("Hawaiʻi") == "hawaiʻi"
    assert lookup(["hawai'i"]).find("Hawaiʻi,") == "hawai'i"
