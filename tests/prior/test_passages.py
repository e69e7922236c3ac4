import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from gensim_pu._utils.block_store import BlockStore
from gensim_pu.corpus.concordance import evenly_spaced
from gensim_pu.corpus.encoded import END, EncodedText
from gensim_pu.prior.passages import REACH, USES, choose_passages

TOKENS = list("abcdefghij")
WORDS = TOKENS[:8]
SENTENCES = st.lists(st.lists(st.sampled_from(TOKENS), max_size=25), max_size=12)


def encoded(sentences, chunk=10**6):
    ids = [n for sentence in sentences for n in (*map(TOKENS.index, sentence), END)]
    whole, store = EncodedText.from_ids(TOKENS, np.array(ids)), BlockStore()
    chunks = [store.put(whole.ids()[at : at + chunk]) for at in range(0, len(ids), chunk)]
    return EncodedText(TOKENS, whole.counts, whole.n_sentences, tuple(chunks))


def chosen(text, wanted=range(8), budget=10**9):
    passages = choose_passages(text, WORDS, np.array(wanted, int), np.ones(8, int), 2, budget)
    return [[WORDS[at] for at in passage if at != END] for passage in passages.tolist()]


def passages_around(word, sentences):
    known = [[token for token in sentence if token in WORDS] for sentence in sentences]
    return [
        sentence[max(0, at - REACH) : at + REACH + 1]
        for sentence in known
        for at, token in enumerate(sentence)
        if token == word
    ]


@given(SENTENCES, st.integers(0, 7))
@settings(max_examples=60)
def test_a_word_is_read_around_its_evenly_spaced_uses(sentences, at):
    word = WORDS[at]
    every = passages_around(word, sentences)
    spaced = [every[use] for use in evenly_spaced(np.arange(len(every)), USES)]
    passages = chosen(encoded(sentences), [at])
    assert all(passage in spaced for passage in passages)
    assert sum(passage.count(word) for passage in passages) >= len(spaced)


@given(SENTENCES, st.integers(1, 12))
@settings(max_examples=60)
def test_the_chunks_of_the_text_do_not_matter(sentences, chunk):
    assert chosen(encoded(sentences, chunk)) == chosen(encoded(sentences))


@given(SENTENCES, st.integers(0, 100))
@settings(max_examples=60)
def test_the_budget_is_kept(sentences, budget):
    assert sum(2 + len(passage) for passage in chosen(encoded(sentences), budget=budget)) <= budget


def test_one_passage_serves_all_its_words():
    assert chosen(encoded([list("abcde")] * 50)) == [list("abcde")] * USES


def test_a_tight_budget_gives_every_word_one_use_first():
    passages = chosen(encoded([[word] for word in WORDS] * 9), budget=8 * 3)
    assert passages == [[word] for word in WORDS]
