"""`phrases=`: terms that are listed or learned stay whole, wherever a text is split."""

import json
import math
import pickle
import random
from collections import Counter

import numpy as np
import pytest
from click.testing import CliRunner
from gensim.models import Phrases
from gensim.utils import RULE_DEFAULT, RULE_DISCARD

from gensim_pu import PUModel, UnknownWordError
from gensim_pu.analysis import Study, compare_corpora, explain, resample
from gensim_pu.cli import cli
from gensim_pu.corpus import Source
from gensim_pu.corpus.collocations import find_collocations
from gensim_pu.corpus.encoding import encode
from gensim_pu.documents.word_lists import read_terms
from gensim_pu.model import lookup_of, view_of
from gensim_pu.text import TextProcessor, Tokenizer
from gensim_pu.text.terms import Terms

SMALL = {"vector_size": 4, "workers": 1}
USED = ["congestive heart failure", "heart failure", "s/p", "IL-6", "CD4+", "CD4-", "E. coli"]
KEYS = ["congestive_heart_failure", "heart_failure", "s/p", "il-6", "cd4+", "cd4-", "e_coli"]
TERMS = [*USED, "rare okonkwright heart", "unused syndrome"]


def notes(terms=USED, n=300, seed=0):
    draw = random.Random(seed)
    words = [f"w{i}" for i in range(150)] + ["heart", "cd4"]
    return [
        " ".join([*draw.choices(words, k=6), terms[i % len(terms)], *draw.choices(words, k=6)])
        for i in range(n)
    ]


TEXTS = [*notes(), "w1 rare Okonkwright heart w2"]


@pytest.fixture(scope="module")
def model():
    return PUModel.from_texts(TEXTS, phrases=TERMS, **SMALL)


def splitter(*terms):
    return TextProcessor(terms=Terms(Terms.from_list(terms, Tokenizer(), True).waiting)).tokenize


@pytest.mark.parametrize(
    ("terms", "text", "tokens"),
    [
        (["a b", "a b c"], "A b c a b d", "a_b_c a_b d"),
        (["aa bb", "bb cc dd"], "aa bb cc dd", "aa bb_cc_dd"),
        (["chest pain"], "chest. Pain chest, pain chest (pain)", "chest pain " * 3),
        (["ear nose and throat"], "Ear, nose, and throat.", "ear_nose_and_throat"),
        (["Washington, DC"], "Washington, DC; washington dc", "washington_dc " * 2),
        (["s/p", "IL-6"], "S/P s p (IL-6), IL 6 IL–6", "s/p s p il-6 il-6 il-6"),
        (["C++", "CD4+ cells"], "C++, C CD4+ cells CD4 + cells", "c++ c cd4+_cells cd4 cells"),
        (["E. coli"], "E coli E.coli (E. coli)", "e_coli " * 3),
        (["§ 1983"], "§1983 § 1983 1983", "§_1983 §_1983 1983"),
        (["hepatitis B virus"], "hepatitis B. Virus", "hepatitis b virus"),
        (["St. Louis"], "St. Louis St Louis", "st_louis " * 2),
        (["U.S. Army", "Acme Inc."], "U.S Army, Acme Inc. is", "u.s._army acme_inc is"),
        (["new_york", "Crohn’s  disease"], "New York Crohn's disease", "new_york crohn's_disease"),
    ],
)  # fmt: skip
def test_the_longest_listed_term_is_joined(terms, text, tokens):
    assert splitter(*terms)(text) == tokens.split()


def test_joining_equals_a_plain_search_for_the_longest_terms():
    draw = random.Random(0)
    for _ in range(200):
        terms = {tuple(draw.choices(["aa", "bb", "cc"], k=draw.randint(2, 4))) for _ in range(6)}
        tokens = draw.choices(["aa", "bb", "cc"], k=20)
        expected = list(tokens)
        for size in (4, 3, 2):
            for at in range(len(tokens)):
                if tuple(expected[at : at + size]) in terms and at + size <= len(tokens):
                    expected[at : at + size] = ["_".join(tokens[at : at + size])] + [""] * (
                        size - 1
                    )
        assert splitter(*map(" ".join, terms))(" ".join(tokens)) == list(filter(None, expected))


def test_learned_terms_are_cohesive_by_a_plain_count_and_get_their_uses():
    terms = ["congestive heart failure", "chronic obstructive pulmonary disease", "chest pain"]
    sentences = [text.split() for text in notes(terms)]
    counts = Counter(
        tuple(s[at : at + n])
        for s in sentences
        for n in range(1, 6)
        for at in range(len(s) - n + 1)
    )
    total = sum(map(len, sentences))
    learned = find_collocations(encode(sentences), (), 1)
    assert sorted(map(" ".join, learned)) == sorted(terms)
    for term in learned:
        for cut in range(1, len(term)):
            pmi = math.log(counts[term] * total / (counts[term[:cut]] * counts[term[cut:]]))
            assert pmi / math.log(total / counts[term]) >= 0.5


def test_nothing_is_learned_across_punctuation_or_with_a_function_word_at_its_edge():
    texts = notes(
        ["nausea, vomiting", "stable. Follow", "D. Lack", "b.i.d. Seen", "the kidney", "x-ray"]
    )
    texts += [text.replace(" w", " the w") for text in notes(["w0"], 100, 1)]
    processor = Source.of(texts, phrases=True).read().processor
    assert processor.phrase_keys == {"x_ray"}


@pytest.mark.parametrize("texts", [[], [""], ["a"], ["a a a a a a a a a a a a"]])
def test_learning_from_very_little_text_loses_no_word(texts):
    text = Source.of(texts, raw=True, phrases=True).read().text
    tokens = [token for sentence in text.sentences() for token in sentence]
    assert " ".join(tokens).replace("_", " ") == " ".join(texts)


def test_a_list_combines_with_learning_and_its_terms_stay_whole():
    texts = notes(["acute heart failure syndrome", "chest pain", "aspirin tablets"])
    corpus = Source.of(texts, phrases=["heart failure", "aspirin"], learn_phrases=True).read()
    assert corpus.processor.phrase_keys == {"heart_failure", "aspirin_tablets", "chest_pain"}
    assert list(map(corpus.processor.tokenize, texts)) == list(corpus.text.sentences())


def test_a_save_has_only_the_terms_with_a_vector_and_splits_as_before(model, tmp_path):
    model.save(tmp_path / "m")
    model.save(tmp_path / "whole", include_text=True)
    assert b"okonkwright" not in (tmp_path / "m").read_bytes() + pickle.dumps(model)
    assert b"unused" not in (tmp_path / "whole").read_bytes()
    loaded, text = PUModel.load(tmp_path / "m"), " and ".join(TERMS)
    assert view_of(loaded).processor.phrase_keys == set(KEYS) < set(loaded.wv.index_to_key)
    assert loaded.tokenize(text) == model.tokenize(text)
    assert view_of(loaded).read_again(Source.of(TEXTS)).n_sentences == len(TEXTS)


def test_a_loaded_model_knows_its_text_though_a_rare_term_with_signs_is_gone():
    texts = [*notes(), "w1 c++ w2 a/b w3"]
    loaded = pickle.loads(
        pickle.dumps(PUModel.from_texts(texts, phrases=["C++", "a/b", *USED], **SMALL))
    )
    with pytest.raises(ValueError, match="already"):
        loaded.update(texts)


def test_an_update_joins_terms_that_the_first_text_lacked():
    model = PUModel.from_texts(TEXTS, phrases=TERMS, **SMALL)
    batch = notes(["Unused syndrome", "s/p", "rare Okonkwright heart"], 60, 1)
    assert set(model.update(batch).new_words) == {"unused_syndrome", "rare_okonkwright_heart"}
    assert view_of(model).read_again(Source.of(TEXTS + batch)).n_sentences == len(TEXTS) + 60
    with pytest.raises(ValueError, match="already"):
        model.update(TEXTS)


def test_a_rare_term_takes_no_uses_from_the_terms_inside_it():
    longer = ["acute renal failure", "chronic renal failure", "end stage renal failure"]
    texts = notes(["w0"]) + notes(longer, 12)
    model = PUModel.from_texts(texts, phrases=[*longer, "renal failure"], **SMALL)
    assert model.wv.get_vecattr("renal_failure", "count") == 12
    assert list(map(model.tokenize, texts)) == list(view_of(model).text.sentences())
    assert (
        "acute_renal_failure" in PUModel.from_texts(texts, phrases=longer, min_count=4, **SMALL).wv
    )


@pytest.mark.parametrize(("typed", "key"), [*zip(USED, KEYS, strict=True), ("il 6", "il-6")])
def test_a_typed_term_finds_its_vector(model, typed, key):
    assert lookup_of(model).require(typed) == key
    np.testing.assert_allclose(
        model.embed_texts([typed])[0], model.wv.get_vector(key, True), atol=1e-6
    )
    assert explain(model, typed, "w1").to_dicts() == explain(model, key, "w1").to_dicts()


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("long-term", r"split into 'long', 'term'.*phrases=\['long-term'\].*word_chars='-'"),
        ("w1 w2", r"split into 'w1', 'w2'.*phrases=\['w1 w2'\]\. "),
        ("heart-", "cut to 'heart'"),
        ("congestive", "did you mean 'congestive_heart_failure'"),
        ("heart+", r"cut to 'heart'.*word_chars='\+'"),
    ],
)
def test_an_error_says_that_a_term_is_split_and_how_to_keep_it(model, typed, message):
    with pytest.raises(UnknownWordError, match=message):
        explain(model, typed, "w1")


def test_a_list_of_seeds_says_which_were_split(model):
    refits = resample(model, n_resamples=2)
    assert "'long-term' is split into" in refits.expand(["s/p", "long-term"]).note
    with pytest.raises(UnknownWordError, match="'long-term' is split into.*phrases="):
        refits.expand("long-term")


def test_a_study_finds_each_term_and_the_words_inside(tmp_path):
    Study(TEXTS, phrases=TERMS, **SMALL).save(tmp_path / "s.study")
    study = Study.load(tmp_path / "s.study")
    assert "unused" not in json.dumps(study.__getstate__()["processor"])
    for term in USED:
        expected = [text for text in TEXTS if term in text]
        found = study.concordance(term)
        assert len(found) == len(expected) and all(term in row.match for row in found)
    with pytest.raises(UnknownWordError, match="cut to 'heart'"):
        study.concordance("heart++")
    assert len(study.concordance("coli")) == sum("coli" in text for text in TEXTS)


def test_two_corpora_get_the_same_terms():
    a, b = notes(["chest pain"], 60), notes(["chest pain"] + ["s/p"] * 19, 60, 1)
    options = {"documents": "lines", "min_occurrences": 3, **SMALL}
    found = compare_corpora(
        a, b, words="chest pain", phrases=["s/p"], learn_phrases=True, **options
    )
    assert [row.word for row in found] == ["chest_pain"]


def test_a_vectorizer_joins_terms_and_is_pickled_without_the_list():
    vectorizer = pytest.importorskip("gensim_pu.sklearn").PUVectorizer
    fitted = vectorizer(phrases=np.array(TERMS), learn_phrases=True, **SMALL).fit(TEXTS)
    assert b"unused" not in pickle.dumps(fitted)
    assert pickle.loads(pickle.dumps(fitted)).transform(["S/P", "s p"]).any(axis=1).tolist() == [
        True,
        False,
    ]


@pytest.mark.parametrize("split", [str.split, Tokenizer()])
def test_ready_made_tokens_are_joined_too(split):
    model = PUModel.from_texts(
        list(map(split, TEXTS)), phrases=["E. coli", "heart failure"], **SMALL
    )
    assert {"e_coli", "heart_failure"} <= set(model.wv.index_to_key)


def test_a_term_of_a_discarded_word_is_discarded():
    def rule(word, count, min_count):
        return RULE_DISCARD if word == "il" else RULE_DEFAULT

    model = PUModel.from_texts(TEXTS, phrases=TERMS, trim_rule=rule, **SMALL)
    assert "il-6" not in model.wv and "s/p" in model.wv


@pytest.mark.parametrize(
    "content",
    [
        "heart failure\near, nose, and throat\ns/p\n",
        '\ufeffTerm\r\nheart failure\r\n\r\n"ear, nose, and throat"\r\ns/p',
        'id,term\n1,heart failure\n2,"ear, nose, and throat"\n3,s/p\n',
        "# Mine\nheart failure\tear, nose, and throat\ns/p\nCHF",
        'heart failure,"ear, nose, and throat",s/p',
    ],
)
def test_a_file_of_terms_is_read_as_people_write_it(content, tmp_path):
    (tmp_path / "terms.txt").write_bytes(content.encode())
    terms = set(read_terms(tmp_path / "terms.txt")) - {"CHF"}
    assert terms == {"heart failure", "ear, nose, and throat", "s/p"}


@pytest.mark.parametrize("term", ["t(9;22)", '5" needle', "Diabetes, Type 2", "1,25-dihydroxy D"])
def test_a_line_is_one_term_whatever_its_signs(term, tmp_path):
    (tmp_path / "terms.txt").write_text(f"{term}\n")
    assert read_terms(tmp_path / "terms.txt") == [term]


@pytest.mark.parametrize("content", ["", "term\n", "id,term\n", "id,term\n1,\n2,\n"])
def test_a_file_without_terms_is_refused(content, tmp_path):
    (tmp_path / "terms.csv").write_text(content)
    with pytest.raises(ValueError, match="no terms"):
        read_terms(tmp_path / "terms.csv")


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"phrases": "heart failure"}, FileNotFoundError, r"pass \[term\]"),
        ({"phrases": [("heart", "failure")]}, TypeError, "one string"),
        ({"phrases": {"CHF": "heart failure"}}, TypeError, "not dict"),
        ({"phrases": 3}, TypeError, "not int"),
        ({"phrases": []}, ValueError, "no terms"),
        ({"phrases": Phrases(), "learn_phrases": True}, TypeError, "for a list of terms"),
    ],
)
def test_bad_terms_are_refused(options, error, message):
    with pytest.raises(error, match=message):
        PUModel.from_texts(TEXTS, **options)


def test_a_list_that_the_text_never_uses_warns():
    with pytest.warns(UserWarning, match="none of the 1 term"):
        Source.of(TEXTS, phrases=["unused syndrome"]).read()


def test_the_commands_take_terms(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text("\n".join(TEXTS))
    (tmp_path / "terms.txt").write_text("\n".join(TERMS))

    def run(line):
        return CliRunner().invoke(cli, line.split()).output

    run("train notes.txt --terms terms.txt --phrases --vector-size 4 -o m")
    assert "il-6" in run("similar m IL-6 --json")
    assert "split into 'w1', 'w2'" in run("similar m w1-w2") and "--terms" in run("similar m w1-w2")
    assert "s/p" in run(
        "expand notes.txt --terms terms.txt -w S/P --vector-size 4 --n-resamples 2 --json"
    )
    assert "--terms is for a new fit" in run("check --model m --terms terms.txt")
    run("train notes.txt --terms terms.txt -o terms.txt --force")
    assert (tmp_path / "terms.txt").read_text() == "\n".join(TERMS)
