"""Every function that takes a corpus gives one answer for every form of it."""

import pickle
from pathlib import Path

import numpy as np
import pytest
from gensim.test.utils import datapath

import gensim_pu
from gensim_pu import CorpusNotFoundError, PUModel, TextReader, analysis, baselines, evaluation

pandas = pytest.importorskip("pandas")
pytest.importorskip("gensim_pu.report", exc_type=ImportError)

SMALL = {"vector_size": 6, "workers": 1}
QUICK = {**SMALL, "epochs": 2}
TEXTS = Path(datapath("lee_background.cor")).read_text("utf-8").splitlines()[:70]
PAIRS = evaluation.WordPairs([("police", "fire", 3), ("the", "a", 9), ("said", "new", 1)])


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    path = tmp_path_factory.mktemp("forms") / "news.txt"
    path.write_text("\n".join(TEXTS), "utf-8")
    return path


@pytest.fixture(scope="module")
def model(path):
    return PUModel(TextReader(path), **QUICK)


def loaded(model):
    return pickle.loads(pickle.dumps(model))


def updated(model, corpus):
    model.update(corpus)
    return model.wv.vectors


def trained_again(model, corpus):
    model.train(corpus, epochs=1)
    return model.wv.vectors


def report(model, corpus, folder):
    gensim_pu.report.write_report(model, folder / "r.html", corpus, n_resamples=2, baselines=False)
    return (folder / "r.html").read_text("utf-8")


def experiments(corpus, folder):
    options = {"methods": ["ppmi"], "sweeps": []}
    return list(gensim_pu.experiments.run_experiments(corpus, PAIRS, folder, **options).scores)


def vectorizer(**options):
    return gensim_pu.sklearn.PUVectorizer(**options)


def settings(corpus):
    """A model brings its own to an analysis."""
    return {} if isinstance(corpus, PUModel) else QUICK


CALLS = {
    "from_texts": lambda c, m, f: PUModel.from_texts(c, **QUICK).wv.vectors,
    "update": lambda c, m, f: updated(PUModel.from_texts(TEXTS[::2], **QUICK), c),
    "train": lambda c, m, f: trained_again(loaded(m), c),
    "infer_vector": lambda c, m, f: m.infer_vector("Police", c),
    "embed_texts": lambda c, m, f: m.embed_texts(c),
    "cooccurrence_matrix": lambda c, m, f: gensim_pu.cooccurrence_matrix(c).matrix.toarray(),
    "ppmi_matrix": lambda c, m, f: gensim_pu.ppmi_matrix(c).matrix.toarray(),
    "PPMICorpus": lambda c, m, f: list(gensim_pu.PPMICorpus(c))[:5],
    "SVDModel": lambda c, m, f: baselines.SVDModel(c, **SMALL).wv.vectors,
    "CBOWModel": lambda c, m, f: baselines.CBOWModel(c, **QUICK).wv.vectors,
    "check": lambda c, m, f: analysis.check(c, baselines=False, **settings(c)).to_dict(),
    "resample": lambda c, m, f: list(
        analysis.resample(c, n_resamples=2, **settings(c)).neighbours("Police")
    ),
    "explain": lambda c, m, f: list(analysis.explain(c, "Sydney", "police", **settings(c))),
    "compare_corpora": lambda c, m, f: list(
        analysis.compare_corpora(
            c, c, documents="lines", words=["Police"], n_permutations=19, **settings(c)
        )
    ),
    "tune": lambda c, m, f: list(analysis.tune(c, grid={"rho": [0.5]}, **settings(c)).trials),
    "write_report": lambda c, m, f: report(loaded(m), c, f),
    "run_experiments": lambda c, m, f: experiments(c, f),
    "PUVectorizer.fit": lambda c, m, f: vectorizer(model=m).fit_transform(c),
    "extra_texts": lambda c, m, f: vectorizer(extra_texts=c, **QUICK).fit_transform(TEXTS[:3]),
    "evaluate_classification": lambda c, m, f: list(
        evaluation.evaluate_classification(m, c, np.arange(len(TEXTS)) % 2, draws=1)
    ),
}


@pytest.mark.filterwarnings("ignore:.*have no vector and were left out")
@pytest.mark.parametrize("name", CALLS)
def test_every_form_gives_the_result_of_the_token_lists(name, path, model, tmp_path_factory):
    def result(corpus):
        return CALLS[name](corpus, model, tmp_path_factory.mktemp("output"))

    expected = result(list(TextReader(path)))
    assert len(expected)
    # A page takes seconds, and reads its text as `train` does.
    others = [] if name == "write_report" else [path, TextReader(path), pandas.Series(TEXTS)]
    for corpus in (str(path), model, *others):
        np.testing.assert_equal(result(corpus), expected)


def test_the_constructor_takes_a_model_but_neither_strings_nor_a_path(model, path):
    twin = PUModel(model, **QUICK)
    assert np.array_equal(twin.wv.vectors, model.wv.vectors)
    assert twin.tokenize("Police!") == ["police"]
    for corpus, fix in [
        (TEXTS, "from_texts"),
        (pandas.Series(TEXTS), "from_texts"),
        (path, "corpus_file"),
    ]:
        with pytest.raises(TypeError, match=fix):
            PUModel(corpus)


def test_a_table_needs_its_column(model, tmp_path):
    table = tmp_path / "news.csv"
    pandas.DataFrame({"label": 1, "text": TEXTS}).to_csv(table, encoding="utf-16")
    with pytest.raises(ValueError, match="column=, one of 'label', 'text'"):
        analysis.compare_corpora(table, table, documents="lines", encoding="utf-16")
    options = {"column": "text", "encoding": "utf-16"}
    assert np.array_equal(
        PUModel.from_texts(table, **options, **QUICK).wv.vectors, model.wv.vectors
    )
    assert gensim_pu.ppmi_matrix(table, **options).words == model.wv.index_to_key
    with pytest.warns(UserWarning, match="header and every column"):
        PUModel(corpus_file=table, encoding="utf-16", **QUICK)


def test_phrases_are_joined_as_from_texts_joins_them():
    texts = [*TEXTS, *["San Remo"] * 20]
    expected = PUModel.from_texts(texts, phrases=True, **QUICK).wv
    refits = analysis.resample(iter(texts), phrases=True, n_resamples=2, **QUICK)
    assert np.array_equal(refits.wv.vectors, expected.vectors)
    assert refits.neighbours("San Remo")[0].word == "san_remo"


def test_compared_corpora_share_their_phrases():
    # On its own, the second side has too few uses for the phrase to be joined.
    a, b = (TEXTS[:35] + ["San Remo"] * 30, TEXTS[35:] + ["San Remo"] * 6)
    options = {"phrases": True, "min_occurrences": 5, "n_permutations": 19, **QUICK}
    (row,) = analysis.compare_corpora(a, b, documents="lines", words=["San Remo"], **options)
    assert (row.word, row.count_a, row.count_b) == ("san_remo", 30, 6)


def test_strings_for_a_model_of_ready_made_tokens_are_split_at_white_space():
    model = PUModel([text.split() for text in TEXTS], **QUICK)
    with pytest.warns(UserWarning, match="only split at white space"):
        assert "U.S." in model.update(["the U.S. said"] * 5).new_words
    assert "u.s." in model.update(["the U.S. said"] * 5, tokenizer=gensim_pu.tokenize).new_words
    with pytest.raises(TypeError, match="letters"):
        model.build_vocab(["the U.S. said"], update=True)


@pytest.mark.parametrize(
    ("corpus", "options", "message"),
    [
        ([["a", "b"]], {"language": "tr"}, "language= is for raw texts"),
        (TEXTS, {"column": "text"}, "column= is for a path"),
        (TEXTS, {"encoding": "cp1252"}, "encoding= is for corpus_file"),
        (None, {"corpus_file": "a.txt", "phrases": True}, "not for corpus_file"),
        (pandas.DataFrame({"text": TEXTS}), {}, "one column"),
    ],
)
def test_a_reading_option_is_never_ignored(corpus, options, message):
    with pytest.raises(TypeError, match=message):
        gensim_pu.ppmi_matrix(corpus, **options)


def test_a_single_text_is_not_taken_for_a_path(model, tmp_path, monkeypatch):
    with pytest.raises(CorpusNotFoundError, match=r"pass \[text\]"):
        analysis.check("Police say that the fire is out.")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "police").mkdir()
    with pytest.raises(TypeError, match=r"pass \[text\]"):
        model.embed_texts("police")


def test_corpus_file_warns_that_it_passes_the_models_tokeniser_by(model, path):
    with pytest.warns(UserWarning, match="unlike this model's first text"):
        assert "The" in loaded(model).update(corpus_file=path).new_words


@pytest.mark.parametrize("phrases", [False, True])
def test_a_readers_subclass_splits_its_own_text(path, phrases):
    class Renaming(TextReader):
        def __iter__(self):
            for tokens in super().__iter__():
                yield ["cops" if token == "police" else token for token in tokens]

    for wv in (
        PUModel.from_texts(Renaming(path), phrases=phrases, **QUICK).wv,
        baselines.SVDModel(Renaming(path), vector_size=6).wv,
    ):
        assert "cops" in wv and "police" not in wv


def test_update_refuses_one_flat_list_of_tokens():
    model = PUModel([text.split() for text in TEXTS], **QUICK)
    with pytest.raises(TypeError, match=r"\[tokens\]"):
        model.update(TEXTS[0].split())


@pytest.mark.parametrize("query", ["police", "file://police"])
def test_a_query_is_never_taken_for_a_file(query, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("police").write_text("one\ntwo\n")
    with pytest.raises(TypeError, match=r"\[text\]"):
        PUModel.from_texts(TEXTS, **QUICK).embed_texts(query)


def test_a_score_counts_no_word_with_punctuation():
    pairs = evaluation.WordPairs([*PAIRS.items, ("police-", "(said)", 5)])
    [score] = evaluation.evaluate(PUModel.from_texts(TEXTS, **QUICK), pairs)
    assert score.coverage == 0.75
