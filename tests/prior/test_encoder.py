"""Prompts and tokenisers, with fakes. test_encoder_real.py tries the real classes."""

import json
import warnings
from types import SimpleNamespace

import pytest

from gensim_pu import PUModel
from gensim_pu.prior import Prior

E5 = {"query": "query: ", "passage": "passage: "}
PIECES = ["<pad>", "<unk>", *"tw0123456789"]


@pytest.mark.parametrize(
    ("prompts", "default", "expected"),
    [
        ({"query": "", "document": ""}, None, ""),
        (E5, "passage", "passage: "),
        ({**E5, "document": ""}, "document", ""),
        (E5, None, "query: "),
        ({**E5, "Clustering": "group: ", "STS": "task: alike | "}, None, "task: alike | "),
        ({"query": "Find the passages that answer this: ", "document": ""}, None, ""),
    ],
)
def test_words_are_encoded_with_the_prompt_and_counted_without(
    world, encoder, prompts, default, expected
):
    encoder.prompts, encoder.default_prompt_name = prompts, default
    encoder.tokenizer = SimpleNamespace(tokenize=list)
    words = world.words(1)
    prior = Prior.open(encoder).for_words(words)
    assert encoder.seen[1:] == [expected + word for word in words]
    assert prior.kept.familiarity.tolist() == pytest.approx([2 / len(word) for word in words])


class Bare:
    """Acts as a `tokenizers.Tokenizer` whose pieces are characters."""

    def __init__(self, **model):
        self.settings = model

    def to_str(self):
        return json.dumps({"model": self.settings})

    def token_to_id(self, piece):
        return PIECES.index(piece) if piece in PIECES else None

    def encode(self, text, add_special_tokens):
        ids = [self.token_to_id(piece) for piece in text]
        if self.settings.get("unk_token") or self.settings.get("unk_id"):
            ids = [1 if number is None else number for number in ids]
        elif None in ids and self.settings["type"] == "Unigram":
            raise Exception("Encountered an unknown token but `unk_id` is missing")
        return SimpleNamespace(ids=[number for number in ids if number is not None])


def wrapper(unk_token_id=None, **inner):
    """Acts as a tokeniser of `transformers`, which may not know its own unknown piece."""
    return SimpleNamespace(
        tokenize=list,
        convert_tokens_to_ids=lambda pieces: [
            PIECES.index(p) if p in PIECES else 1 for p in pieces
        ],
        unk_token_id=unk_token_id,
        **inner,
    )


TOKENIZERS = {
    "bare WordPiece": Bare(type="WordPiece", unk_token="<unk>"),
    "bare Unigram": Bare(type="Unigram", unk_id=1),
    "bare Unigram that raises": Bare(type="Unigram", unk_id=None),
    "bare BPE that skips": Bare(type="BPE", unk_token=None),
    "with unk_token_id": wrapper(unk_token_id=1),
    "fast": wrapper(backend_tokenizer=Bare(type="Unigram", unk_id=1)),
    "slow SentencePiece": wrapper(sp_model=SimpleNamespace(unk_id=lambda: 1)),
}


@pytest.mark.parametrize("kind", TOKENIZERS)
def test_unspellable_words_are_left_to_the_corpus(world, encoder, kind):
    encoder.tokenizer = TOKENIZERS[kind]
    with pytest.warns(UserWarning, match=r"cannot spell 2 word\(s\).*'ᏣᎳᎩ', 't1w1Ꮳ'"):
        prior = Prior.open(encoder).for_words([*world.words(2), "ᏣᎳᎩ", "t1w1Ꮳ"])
    assert prior.absent == ("ᏣᎳᎩ", "t1w1Ꮳ")


def test_an_unspellable_word_is_reported_once(world, encoder):
    sentences = world.sentences(300)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        model = PUModel([*sentences, 9 * ["a-?"]], prior=encoder, vector_size=16)
        model.update(sentences)
        model.update([*sentences, 9 * ["b-?"]])
    reports = [str(w.message) for w in caught if "cannot spell" in str(w.message)]
    assert [report.rpartition(": ")[2] for report in reports] == ["'a-?'", "'b-?'"]


def test_a_broken_tokeniser_is_not_taken_for_a_spelling(world, encoder):
    encoder.tokenizer = SimpleNamespace(tokenize=lambda word: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        Prior.open(encoder).for_words(world.words(2))
