from unicodedata import normalize

import numpy as np
import pytest
from gensim.models.phrases import Phrases
from hypothesis import given, settings
from hypothesis import strategies as st

from gensim_pu.corpus import END, Source
from gensim_pu.corpus.concordance import Concordance
from gensim_pu.documents import Document
from gensim_pu.text import TextProcessor
from gensim_pu.text.pretokenized import TokenizedText


def read(texts, saved=False, **options):
    documents, source = Source.of(texts, **options).with_documents()
    corpus = source.read()
    processor = TextProcessor.from_state(corpus.processor.to_state()) if saved else corpus.processor
    return Concordance(corpus.text, documents, processor), corpus.text


def marks(texts, **options):
    concordance, text = read(texts, **options)
    return [concordance.quote(at, 1).parts[1] for at in np.flatnonzero(text.ids() != END)]


def stems(text):
    return [word.strip(".,").lower()[:5] for word in text.split() if len(word.strip(".,")) > 3]


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("The “cat’s” well-known.", {}, "The|cat’s|well|known"),
        ("A well-known #Tag", {"word_chars": "-#", "lowercase": False}, "A|well-known|#Tag"),
        (normalize("NFD", "Ọ̀rọ̀, café!"), {"strip_marks": True}, normalize("NFD", "Ọ̀rọ̀|café")),
        ("İŞIK IŞIK ΟΔΟΣ.", {"language": "tr"}, "İŞIK|IŞIK|ΟΔΟΣ"),
        ("ﬁne Stra\xadße 한국 किताबें", {}, "ﬁne|Stra\xadße|한국|किताबें"),
        ("كتاب علي", {"language": "fa"}, "كتاب|علي"),
        ("L’école d'été", {"language": "fr"}, "L’|école|d'|été"),
        ("A Colour, a color", {"replace": {"colour": "hue"}}, "A|Colour|a|color"),
        ("R & D", {"replace": {"&": "and"}}, "R|&|D"),
        ("In New York today", {"replace": {"new york": "nyc"}}, "In||today"),
        ("Yes , (no) !", {"tokenizer": str.split}, "Yes|,|(no)|!"),
        ("The nations are running, a nation.", {"tokenizer": stems}, "nations|running|nation"),
        ("The nations ran", {"tokenizer": stems, "saved": True}, "nations"),
        ("One two", {"tokenizer": lambda text: ["NUM" for _ in text.split()]}, "|"),
        (TokenizedText("I don't.", ["I", "do", "n't", "."]), {}, "I|do|n't|."),
        (TokenizedText("It was to be.", ["it", "be", "to", "be", "."]), {}, "It|was|to|be|."),
        (TokenizedText("Vu du ciel", ["vu", "de", "le", "ciel"]), {}, "Vu|||ciel"),
        (TokenizedText("Well-known.", ["ADJ", "PUNCT"]), {}, "|"),
    ],
)
def test_each_token_is_marked_as_written_or_not_at_all(text, options, expected):
    assert marks(["", text, "", text], **options) == 2 * expected.split("|")


def test_segmented_scripts_and_joined_phrases():
    pytest.importorskip("icu4py")
    assert marks(["我们喜欢北京。"], segment=True) == ["我们", "喜欢", "北京"]
    phrases = Phrases([["new", "york"]] * 9, min_count=1, threshold=0.01)
    assert marks(["In New  York!"], phrases=phrases) == ["In", "New  York"]


def test_a_long_document_keeps_its_place_when_words_are_dropped_and_stemmed():
    random = np.random.default_rng(0)
    vocabulary = ["".join(random.choice(list("aBcdeFg"), size)) for size in 50 * [2, 3, 5, 8]]
    words = random.choice(vocabulary, 3000).tolist()
    found, kept = marks([", ".join(words)], tokenizer=stems), [w for w in words if len(w) > 3]
    assert all(mark in ("", word) for mark, word in zip(found, kept, strict=True))
    assert found.count("") < len(kept) / 50


def test_margins_sentences_and_every_use():
    text = "It rained. Then Mr. Clay said “War, war!” and sat down. We left."
    concordance, _ = read(["Peace.", text])
    first = concordance.positions("war")[0]
    short, sentence = concordance.quote(first, 1), concordance.quote(first, None)
    assert short.parts == ("said “", "War", ", war!”")
    assert [short.text[a:b] for a, b in short.spans] == ["War", "war"]
    assert (short.number, short.document.location) == (1, "text 2")
    assert short.is_cut_before and short.is_cut_after
    assert sentence.text == "Then Mr. Clay said “War, war!” and sat down."
    assert not sentence.is_cut_before and not sentence.is_cut_after
    phrase = concordance.quote(first, 3, last=first + 1)
    assert [phrase.text[a:b] for a, b in phrase.spans] == ["War, war"]


def test_without_documents_tokens_are_quoted():
    _, text = read(["Oh, War and war. Again!"])
    quotation = Concordance(text).quote(1, 2)
    assert quotation == ("oh war and war", (3, 6), ((3, 6), (11, 14)), 0, None, False, True)
    with pytest.raises(ValueError, match="1 sentences, but there are 2 documents"):
        Concordance(text, [Document("a"), Document("b")])


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(st.lists(st.text("aAbİßé\u0301ﬁ½’'-. \xad\u200dकि", max_size=12), min_size=1, max_size=3))
def test_a_mark_splits_into_its_own_token(texts):
    concordance, text = read(["a b", *texts])
    for at in np.flatnonzero(text.ids() != END):
        quotation = concordance.quote(at, 1)
        assert quotation.text in quotation.document.text
        assert TextProcessor().tokenize(quotation.parts[1]) == [text.words[text.ids()[at]]]
