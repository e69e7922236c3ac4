import html
import re
import subprocess
import sys

import numpy as np
import pytest
from gensim.corpora import Dictionary
from gensim.models import KeyedVectors

from gensim_pu import PUModel
from gensim_pu.analysis import check
from gensim_pu.report import reported_model, write_report, writing


@pytest.fixture
def path(tmp_path):
    return tmp_path / "report.html"


@pytest.fixture
def loaded(model, tmp_path):
    model.save(tmp_path / "m.model")
    return PUModel.load(tmp_path / "m.model")


def test_the_verdict_is_that_of_check_and_comes_first(model, report):
    page = report.read_text("utf-8")
    expected = check(model, baselines=False, workers=1)
    assert expected.verdict in " ".join(html.unescape(re.sub("<[^>]+>", "", page)).split())
    assert all(finding.message[:25] in page for finding in expected.findings)
    places = [page.index(f'id="{n}"') for n in ("verdict", "search", "map", "checks", "loss")]
    assert places == sorted(places)


def test_awkward_words_survive_and_make_no_markup(report, awkward, data_of):
    page = report.read_text("utf-8")
    assert set(awkward) <= set(data_of(report)["words"])
    assert page.count("</script>") == 2
    assert not re.search("<!--|<u>|<i>|<b>bold", page)


def test_the_corpus_is_not_quoted_unless_asked(model, sentences, path, report, quick, data_of):
    write_report(model, path, **quick)
    plain, quoting = path.read_text("utf-8"), report.read_text("utf-8")
    runs = {" ".join(s[:3]) for s in sentences if "river" in s}
    assert not any(run in plain for run in runs)
    assert any(run in quoting for run in runs)
    assert "quotations" not in data_of(path)
    assert "It does not quote the corpus" in plain
    assert "It also quotes the corpus" in quoting


def test_a_page_says_when_it_quotes_tokens(report):
    assert "the words as the model read them" in report.read_text("utf-8")


def test_a_source_is_named_without_its_folders(letters, letters_report, data_of):
    assert sorted(data_of(letters_report)["sources"]) == [["1850.txt"], ["1851.txt"]]
    assert letters.name not in letters_report.read_text("utf-8")


@pytest.mark.filterwarnings("ignore:.*(missing|too small)")
def test_strings_are_quoted_as_written_even_from_an_iterator(path, quick, data_of):
    texts = ["Rain, rain!", "", None, "The RIVER; the rain."]
    model = PUModel.from_texts(texts, min_count=1, vector_size=2)
    write_report(model, path, iter(texts), quotations=True, **quick)
    data = data_of(path)
    [(pieces, _, location)] = data["quotations"][data["words"].index("river")]
    assert (pieces, location) == (["The ", "RIVER", "; the rain."], "text 4")


@pytest.mark.filterwarnings("ignore:.*too small")
def test_a_tiny_corpus_gets_a_verdict_and_its_word_order_stays_secret(path, data_of):
    secret = ["patient", "smith", "owes", "jones", "money"]
    write_report(PUModel([secret], min_count=1, vector_size=4), path)
    assert "far too small" in path.read_text("utf-8")
    assert data_of(path)["words"] == sorted(secret)
    assert data_of(path)["resamples"] == 0


def test_the_text_given_again_makes_the_same_file(model, loaded, sentences, tmp_path, quick):
    labels = [at // 60 for at in range(len(sentences))]
    held, given = tmp_path / "held.html", tmp_path / "given.html"
    write_report(model, held, documents=labels, **quick)
    write_report(loaded, given, iter(sentences), documents=iter(labels), **{**quick, "workers": 2})
    assert given.read_bytes() == held.read_bytes()
    assert "the 40 documents" in held.read_text("utf-8")


@pytest.mark.parametrize("form", ["bags", "file", "strings"])
def test_each_form_of_corpus_can_be_given_again(form, sentences, tmp_path, path, quick, data_of):
    texts, small = [" ".join(words) for words in sentences[:900]], {"vector_size": 6, "epochs": 2}
    if form == "bags":
        dictionary = Dictionary(sentences)
        bags = [dictionary.doc2bow(text.split()) for text in texts]
        corpus = {"sentences": bags, "dictionary": dictionary}
    elif form == "file":
        (tmp_path / "text").write_text("\n".join(texts), "gb18030")
        corpus = {"corpus_file": tmp_path / "text", "encoding": "gb18030"}
    else:
        corpus = {"sentences": texts, "tokenizer": lambda text: text.split()[1:]}
    if form == "strings":
        model = PUModel.from_texts(texts, tokenizer=corpus["tokenizer"], **small)
    else:
        model = PUModel(**corpus, **small)
    model.save(tmp_path / "m.model")
    write_report(PUModel.load(tmp_path / "m.model"), path, **corpus, **quick)
    assert data_of(path)["resamples"] == 4


def test_without_text_the_page_says_that_nothing_was_checked(loaded, path):
    write_report(loaded, path)
    page = path.read_text("utf-8")
    assert "have not been checked" in page
    assert 'id="loss"' in page
    assert "<dt>Chance to be confirmed" not in page


def test_counts_that_gensim_made_up_are_not_shown(model, path, tmp_path, data_of):
    model.wv.save_word2vec_format(tmp_path / "m.txt")
    wv = KeyedVectors.load_word2vec_format(tmp_path / "m.txt")
    write_report(wv, path)
    assert data_of(path)["words"] == wv.index_to_key
    assert not any(data_of(path)["counts"])


@pytest.mark.filterwarnings("ignore:.*(too small|does not hold)")
def test_counts_are_the_text_s_after_an_update_that_lost_some(tmp_path, path, data_of):
    first, second = [["a", "b"] * 5 + ["c"]], [["a", "c"] * 5]
    PUModel(first, vector_size=2).save(tmp_path / "m")
    model = PUModel.load(tmp_path / "m")
    model.update(second)
    write_report(model, path, first + second)
    assert (data_of(path)["words"], data_of(path)["counts"]) == (["a", "c", "b"], [10, 6, 5])


def test_a_cut_vocabulary_is_announced(model, path, monkeypatch, data_of):
    monkeypatch.setattr(reported_model, "MAX_WORDS", 30)
    write_report(model.wv, path)
    assert len(data_of(path)["words"]) == 30
    assert "The 30 commonest words, out of the model's 72" in path.read_text("utf-8")


def test_with_a_prior_the_page_keeps_to_the_words_of_the_corpus(
    model, sentences, path, quick, data_of
):
    prior = KeyedVectors(12)
    prior.add_vectors([*model.wv.index_to_key, "elsewhere"], [*model.wv.vectors, np.ones(12)])
    joined = PUModel(sentences, epochs=2, vector_size=12, prior=prior)
    write_report(joined, path, quotations=True, **quick)
    assert "elsewhere" in joined.wv
    assert sorted(data_of(path)["words"]) == sorted(model.wv.index_to_key)
    assert "leans on pretrained vectors" in path.read_text("utf-8")


def test_keys_that_are_not_clean_strings(path, data_of):
    wv = KeyedVectors(1)
    wv.add_vectors(["\udc80", "", "a\u2028\x00b", 7], np.ones((4, 1)))
    write_report(wv, path)
    assert data_of(path)["words"] == ["\udc80", "", "a\u2028\x00b", "7"]


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"sentences": [["other", "text"]]}, ValueError, "not the text that the model learned"),
        ({"quotations": True}, ValueError, "quotations= needs the training text"),
        ({"documents": [1, 2]}, ValueError, "documents= needs the training text"),
        ({"cite": "year"}, ValueError, "cite= needs the documents' metadata"),
        ({"baselines": True}, ValueError, "baselines= needs the training text"),
        ({"cite": True}, TypeError, "cite takes a column's name"),
        ({"quotations": "no"}, TypeError, "True or False"),
        ({"encoding": "cp1252"}, TypeError, "pass that text too"),
        ({"n_resamples": 1}, ValueError, "n_resamples"),
        ({"title": 3}, TypeError, "title"),
        ({"client": "address"}, TypeError, "dask"),
        ({"test_sets": ["absent.tsv"]}, OSError, "absent.tsv"),
        ({"path": "no/such/folder.html"}, FileNotFoundError, "does not exist"),
        ({"path": "."}, IsADirectoryError, "folder"),
        ({"path": [["a", "corpus"]]}, TypeError, "path must name the file"),
        ({"model": [["a", "corpus"]]}, TypeError, r"PUModel\(corpus\)"),
        ({"model": PUModel()}, ValueError, "train the model"),
    ],
)
def test_bad_input_is_refused_before_any_fit(loaded, path, monkeypatch, options, error, message):
    monkeypatch.delattr(writing, "measure")
    path.write_text("old")
    with pytest.raises(error, match=message):
        write_report(**{"model": loaded, "path": path, **options})
    assert path.read_text() == "old"


def test_a_missing_library_names_the_extra():
    code = "import sys; sys.modules['jinja2'] = None; import gensim_pu.report"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert 'pip install ".[report]"' in done.stderr
