import bz2
import copy
import gzip
import lzma
import pickle
import threading
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from gensim.corpora import Dictionary, HashDictionary, MmCorpus, TextCorpus
from gensim.models import Phrases, TfidfModel
from gensim.models.doc2vec import TaggedDocument
from gensim.models.word2vec import LineSentence, PathLineSentences, Text8Corpus
from hypothesis import given, settings
from hypothesis import strategies as st

from gensim_pu._utils.block_store import BlockStore
from gensim_pu.corpus import END, encode, encoding, files, hash_words

SENTENCES = [["the", "cat", "sat"], ["ọ̀rọ̀", "the", "猫", "😀"], ["cat", "the", "the"]]
LINES = "".join(" ".join(sentence) + "\n" for sentence in SENTENCES)
corpora = st.lists(st.lists(st.text(max_size=3), max_size=6), max_size=8)


def decoded(text):
    sentences = [[]]
    for word_id in text.ids():
        if word_id == END:
            sentences.append([])
        else:
            sentences[-1].append(text.words[word_id])
    assert sentences.pop() == []
    assert dict(zip(text.words, text.counts, strict=True)) == Counter(sum(sentences, []))
    assert text.n_sentences == len(sentences)
    return sentences


@given(corpora)
@settings(deadline=None)
def test_sentences_come_back(sentences):
    assert decoded(encode(sentences)) == sentences


def assert_same_text(found, expected):
    assert (found.words, found.fingerprint) == (expected.words, expected.fingerprint)
    assert np.array_equal(found.ids(), expected.ids())
    assert np.array_equal(found.counts, expected.counts)


@given(
    st.text("abé猫😀 \t\n\x0c\x1c\x85\xa0\u2028\u200b", max_size=40),
    st.integers(1, 50),
    st.integers(1, 3),
)
@settings(deadline=None, derandomize=True)
def test_a_file_is_split_as_str_split_does_wherever_pieces_end(
    tmp_path_factory, content, size, workers
):
    path = tmp_path_factory.getbasetemp() / "pieces.txt"
    path.write_text(content, "utf-8")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(files, "PIECE_CHARACTERS", size)
        patch.setattr(encoding, "CHUNK_IDS", size)
        text = encode(corpus_file=path, workers=workers)
    expected = [line.split() for line in content.split("\n") if line.split()]
    assert decoded(text) == expected
    assert_same_text(text, encode(expected))


@pytest.mark.parametrize(("size", "workers"), [(97, 1), (97, 2), (4096, 8), (2**16, None)])
def test_a_file_of_many_words_and_every_kind_of_space(tmp_path, monkeypatch, size, workers):
    random = np.random.default_rng(size)
    spaces = [c for c in map(chr, range(0x3001)) if c.isspace() and c != "\r"]
    words = [f"{'aé猫😀'[rank % 4]}{rank}" for rank in random.zipf(1.1, 20_000)]
    content = "".join(map(str.__add__, words, random.choice(spaces, len(words))))
    (tmp_path / "c.txt").write_text(content, "utf-8")
    monkeypatch.setattr(files, "PIECE_CHARACTERS", size)
    text = encode(corpus_file=tmp_path / "c.txt", workers=workers)
    expected = [line.split() for line in content.split("\n") if line.split()]
    assert text.words == list(dict.fromkeys(words))
    assert text.counts.tolist() == list(Counter(words).values())
    assert list(text.sentences()) == expected
    assert_same_text(text, encode(expected))


@pytest.mark.parametrize("workers", [1, 2])
def test_a_fault_far_into_a_file_is_named_and_leaves_no_thread(tmp_path, monkeypatch, workers):
    monkeypatch.setattr(files, "PIECE_CHARACTERS", 16)
    monkeypatch.setattr(files, "MAX_TOKEN_CHARACTERS", 40)
    path, threads = tmp_path / "c.txt", threading.active_count()
    for fault, message in [(b"\xff", "line 101"), (b"x" * 80, "no white space")]:
        path.write_bytes(b"the cat\n" * 100 + fault + b" sat\n" * 100)
        with pytest.raises(ValueError, match=message):
            encode(corpus_file=path, workers=workers)
        assert threading.active_count() == threads


def test_the_table_grows_and_a_long_sentence_stays_whole():
    sentence = [f"w{i % 20_000}" for i in range(50_000)]
    text = encode([sentence], store=BlockStore(on_disk=True))
    assert decoded(pickle.loads(pickle.dumps(text))) == [sentence]


@pytest.mark.parametrize(
    "shape",
    [
        iter,
        tuple,
        lambda c: map(tuple, c),
        lambda c: (iter(s) for s in c),
        lambda c: [np.array(s) for s in c],
        lambda c: [list(np.array(s)) for s in c],
        lambda c: [TaggedDocument(s, [i]) for i, s in enumerate(c)],
        lambda c: pytest.importorskip("pandas").Series(c),
        lambda c: Phrases(c)[iter(c)],
    ],
)
def test_every_shape_of_corpus_gives_the_same_text(shape):
    text = encode(shape(SENTENCES))
    assert decoded(text) == SENTENCES
    assert {type(word) for word in text.words} == {str}


def test_gensims_readers(tmp_path):
    path = tmp_path / "corpus.txt"
    path.write_text(LINES, "utf-8")
    assert decoded(encode(LineSentence(str(path)))) == SENTENCES
    assert decoded(encode(PathLineSentences(str(tmp_path)))) == SENTENCES
    assert decoded(encode(Text8Corpus(str(path)))) == [sum(SENTENCES, [])]
    for metadata in (False, True):
        corpus = TextCorpus(str(path), metadata=False)
        expected = list(corpus.get_texts())
        corpus.metadata = metadata
        assert decoded(encode(corpus)) == expected


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("bom.txt", LINES.encode("utf-8-sig")),
        ("windows.txt", LINES.replace("\n", "\r\n\r\n").encode()),
        ("mac.txt", LINES.replace("\n", "\r").rstrip().encode()),
        ("a.gz", gzip.compress(LINES.replace("\n", "\r").encode(), mtime=0)),
        ("a.bz2", bz2.compress(LINES.encode("utf-8-sig"))),
        ("a.xz", lzma.compress(LINES.encode())),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_files_as_people_save_them(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert decoded(encode(corpus_file=tmp_path / name)) == SENTENCES
    assert decoded(encode(corpus_file=tmp_path / name, encoding="UTF8")) == SENTENCES
    assert decoded(encode(corpus_file=f"file://{tmp_path / name}")) == SENTENCES


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("latin.txt", "café noir".encode("cp1252"), "latin.txt.*encoding="),
        ("wide.txt", LINES.encode("utf-16"), "wide.txt.*encoding="),
        ("bare.txt", "a b".encode("utf-16-le"), "bare.txt.*encoding="),
        ("cut.gz", gzip.compress(LINES.encode(), mtime=0)[:-9], "cut.gz.*cut short"),
        ("cut.xz", lzma.compress(LINES.encode())[:-9], "cut.xz.*cut short"),
        ("plain.bz2", LINES.encode(), "plain.bz2"),
        ("solid.txt", b"x" * 1_300_000, "solid.txt.*white space"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises((ValueError, OSError), match=message):
        encode(corpus_file=tmp_path / name)


def test_another_encoding(tmp_path):
    (tmp_path / "a.txt").write_text(LINES, "utf-16")
    assert decoded(encode(corpus_file=tmp_path / "a.txt", encoding="utf-16")) == SENTENCES
    with pytest.raises(ValueError, match="encoding='klingon'"):
        encode(corpus_file=tmp_path / "a.txt", encoding="klingon")
    with pytest.raises(OSError, match="folder"):
        encode(corpus_file=tmp_path)


@pytest.mark.parametrize(
    ("corpus", "message"),
    [
        (["the cat", "sat"], "sentence 0 .*split"),
        ([["a"], "b"], "sentence 1 .*from_texts"),
        ("corpus.txt", "corpus_file="),
        (Path("corpus.txt"), "corpus_file="),
        ([["a"], None], "sentence 1 is None"),
        ([["a"], float("nan")], "sentence 1 is nan"),
        ([["a"], np.float64("nan")], "sentence 1 is"),
        ([["a"], b"a b"], "sentence 1 .*decode"),
        ([["a"], {"a", "b"}], "sentence 1 .*order"),
        ([["a"], ["b", None]], "token 1 of sentence 1 is None"),
        ([["a", b"b"]], "token 1 of sentence 0 .*decode"),
        ([[3, 4]], "dictionary="),
        ([[(3, 1)]], "bags.*dictionary="),
        ([[["a", "b"]]], "nested"),
        ({("a", "b")}, "set"),
        ({"id": ["a", "b"]}, "values"),
        (7, "iterable"),
    ],
)
def test_a_wrong_shape_names_the_position_and_the_fix(corpus, message):
    with pytest.raises(TypeError, match=message):
        encode(corpus)


def test_ids_and_tokens_agree_under_a_dictionary_that_stays_unchanged():
    dictionary = Dictionary(SENTENCES)
    dictionary.token2id = {"the": 7, "cat": 2, "unused": 40}
    before = copy.deepcopy(vars(dictionary))
    expected = [["the", "cat"], ["the"], ["cat", "the", "the"]]
    for corpus in (SENTENCES, [np.array(dictionary.doc2idx(s)) for s in SENTENCES]):
        text = encode(corpus, dictionary=dictionary)
        assert (decoded(text), text.n_unknown, text.ordered) == (expected, 4, True)
    assert vars(dictionary) == before


def test_bags(tmp_path):
    dictionary = Dictionary(SENTENCES)
    bags = [[], *map(dictionary.doc2bow, SENTENCES)]
    MmCorpus.serialize(str(tmp_path / "bags.mm"), bags)
    text = encode(MmCorpus(str(tmp_path / "bags.mm")), dictionary=dictionary)
    assert not text.ordered
    assert [sorted(s) for s in decoded(text)] == [[], *map(sorted, SENTENCES)]
    assert text.fingerprint == encode([b[::-1] for b in bags], dictionary=dictionary).fingerprint
    with pytest.raises(ValueError, match="TF-IDF"):
        encode(TfidfModel(bags)[bags], dictionary=dictionary)


@pytest.mark.parametrize(
    ("corpus", "dictionary", "message"),
    [
        (SENTENCES, HashDictionary(SENTENCES), "HashDictionary"),
        (SENTENCES, Dictionary(), "empty"),
        (SENTENCES, {"cat": 0}, "integer ids to str"),
        ([[0], [9]], {0: "a"}, "document 1 has the id 9"),
        ([[0, "a"]], {0: "a"}, "one way"),
        ([[(0, 1), 0]], {0: "a"}, "pair"),
        ([[(0, -1)]], {0: "a"}, "not a count"),
        ([[(0, float("inf"))]], {0: "a"}, "not a count"),
        ([[(0, 10**12)]], {0: "a"}, "limit"),
        ([[(i, 1) for i in range(10_001)]], {0: "a"}, "10,000"),
    ],
)
def test_bad_dictionaries_and_bags(corpus, dictionary, message):
    with pytest.raises((TypeError, ValueError), match=message):
        encode(corpus, dictionary=dictionary)


@given(corpora, corpora)
@settings(deadline=None, max_examples=50)
def test_fingerprints_ignore_order_and_add_up(first, second):
    a, b = encode(first), encode(second)
    joined = a.followed_by(b, BlockStore())
    assert decoded(joined) == first + second
    total = (a.fingerprint + b.fingerprint) % 2**64
    assert joined.fingerprint == encode(second + [[]] + first[::-1]).fingerprint == total


def test_fingerprints_tell_texts_apart():
    texts = [["a b", "c"], ["b a", "c"], ["a", "b c"], ["a b c"], ["ab", "c"], ["a b", "c", "c"]]
    assert len({encode([s.split() for s in text]).fingerprint for text in texts}) == len(texts)


def test_word_hashes_match_their_definition_because_saved_models_hold_them():
    def reference(word):
        state, mask = 0xCBF29CE484222325, 2**64 - 1
        for character in word:
            state = ((state << 23 | state >> 41) ^ ord(character)) * 0x9E3779B97F4A7C15 & mask
        state = (state ^ state >> 30) * 0xBF58476D1CE4E5B9 & mask
        state = (state ^ state >> 27) * 0x94D049BB133111EB & mask
        return state ^ state >> 31

    words = ["", "a", "café", "猫", "😀x", "\ud800"]
    assert hash_words(words).tolist() == [reference(word) for word in words]
    assert len(np.unique(hash_words([f"{i:x}" for i in range(200_000)]))) == 200_000
