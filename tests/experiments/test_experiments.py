import csv
import json
import os
import pickle

import numpy as np
import pytest
from click.testing import CliRunner

from gensim_pu import PUModel
from gensim_pu.baselines import PPMIModel, SkipGramModel, SVDModel
from gensim_pu.cli import cli
from gensim_pu.cli.experiments import command
from gensim_pu.corpus import encode
from gensim_pu.evaluation import WordPairs, compare_models
from gensim_pu.experiments import fits, run, run_experiments

TOPICS = [[f"{topic}{i}" for i in range(10)] for topic in "abc"]
WORDS = [word for words in TOPICS for word in words]
RANDOM = np.random.default_rng(0)
TEXT = [RANDOM.choice(words, 10).tolist() for _ in range(60) for words in TOPICS]
PAIRS = WordPairs([(a, b, a[0] == b[0]) for a in WORDS[::2] for b in WORDS[1::4]], "=topics|1")
QUICK = {"methods": ["svd", "skip-gram", "pu"], "sizes": [900], "sweeps": [], "workers": 1}


@pytest.fixture(autouse=True)
def without_plots(request, monkeypatch):
    if "plots" not in request.node.name and run.find_spec("matplotlib"):
        monkeypatch.setattr("gensim_pu.experiments.plots.draw", lambda *_: [])


def test_writes_tables_with_marks_and_plots(tmp_path, monkeypatch):
    pytest.importorskip("matplotlib")
    monkeypatch.setitem(run.SWEEPS, "rho", [0.5, 0.125])
    monkeypatch.setitem(fits.METHODS, "pu-paper", (None, {"vector_size": 4}))
    results = run_experiments(iter(TEXT), PAIRS, tmp_path, **{**QUICK, "sweeps": ["rho"]})
    assert [file.name for file in results.files] == [
        "results.md",
        "scores.csv",
        "size.png",
        "rho.png",
    ]
    assert all(file.stat().st_size for file in results.files)
    whole = {row.method: row for row in results.scores if (row.tokens, row.value) == (1800, None)}
    assert whole["pu"].score > 0.7
    assert (whole["skip-gram"].versus, whole["skip-gram"].verdict) == ("pu", "worse")
    assert " (-)" in str(results) and "=topics\\|1" in str(results) and "| 2^-3 " in str(results)
    with open(tmp_path / "scores.csv", encoding="utf-8") as file:
        assert [row["test_set"] for row in csv.DictReader(file)] == ["'=topics|1"] * 8
    assert results.to_csv() == (tmp_path / "scores.csv").read_text("utf-8")


def test_a_stopped_run_resumes_and_other_text_is_trained_anew(tmp_path, monkeypatch):
    train = fits.train

    def interrupted(text, fit, workers):
        if fit.tokens > 900:
            raise KeyboardInterrupt
        return train(text, fit, workers)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(fits, "train", interrupted)
        run_experiments(TEXT, PAIRS, tmp_path, **QUICK)
    resumed, again = (run_experiments(TEXT, PAIRS, tmp_path, **QUICK) for _ in range(2))
    assert (resumed.n_trained, again.n_trained) == (3, 0)
    assert resumed.scores == again.scores
    assert run_experiments(TEXT[::-1], PAIRS, tmp_path, **QUICK).n_trained == 6


def test_cached_vectors_score_as_the_models_do(tmp_path):
    options = {**QUICK, "methods": ["svd", "ppmi"]}
    run_experiments(TEXT, PAIRS, tmp_path, **options)
    again = run_experiments(TEXT, PAIRS, tmp_path, **options)
    models = {"svd": SVDModel(TEXT[:90], workers=1), "ppmi": PPMIModel(TEXT[:90])}
    expected = [row.score for row in compare_models(models, PAIRS).scores]
    assert (again.n_trained, [row.score for row in again.scores[:2]]) == (0, expected)


def test_the_folder_holds_no_word_and_no_path(tmp_path):
    (tmp_path / "clinic").mkdir()
    corpus, pairs = tmp_path / "clinic" / "notes.txt", tmp_path / "clinic" / "pairs.tsv"
    corpus.write_text("\n".join(map(" ".join, [*TEXT, ["a1", "okonkwright", "a2"]])))
    PAIRS.save(pairs)
    options = {**QUICK, "methods": ["svd-dirichlet", "ppmi"]}  # The first keeps every word.
    run_experiments(corpus, pairs, tmp_path / "out", **options)
    files = list((tmp_path / "out").rglob("*.*"))
    written = b"".join(file.read_bytes() for file in files).replace(b"\0", b"")
    assert len(files) == 6 and b"okonkwright" not in written and b"clinic" not in written


class MakesFolder:
    def __reduce__(self):
        return os.mkdir, ("ran",)


@pytest.mark.parametrize("fault", ["pickle", "pickled array", "index", "word", "cut", "empty"])
def test_a_bad_file_in_the_cache_is_named_and_runs_no_code(tmp_path, monkeypatch, fault):
    monkeypatch.chdir(tmp_path)
    options = {"methods": ["ppmi"], "sizes": [], "sweeps": []}
    run_experiments(TEXT, PAIRS, "out", **options)
    (path,) = tmp_path.glob("out/vectors/*")
    with np.load(path) as saved:
        arrays = dict(saved)
    contents = {"pickle": pickle.dumps(MakesFolder()), "cut": path.read_bytes()[:99], "empty": b""}
    changes = {
        "pickled array": {"data": np.array([MakesFolder()])},
        "index": {"indices": arrays["indices"] + 10**6},
        "word": {"words": arrays["words"] + 10**6},
    }
    if fault in contents:
        path.write_bytes(contents[fault])
    else:
        np.savez(path, **arrays | changes[fault])
    with pytest.raises(OSError, match=f"{path.name} is damaged"):
        run_experiments(TEXT, PAIRS, "out", **options)
    assert not (tmp_path / "ran").exists()


def test_a_cluster_gives_the_local_scores(tmp_path):
    distributed = pytest.importorskip("distributed")
    options = {"processes": False, "protocol": "tcp://", "dashboard_address": None}
    cluster = distributed.LocalCluster(n_workers=1, host="127.0.0.1", **options)
    with cluster, distributed.Client(cluster) as client:
        remote = run_experiments(TEXT, PAIRS, tmp_path / "remote", client=client, **QUICK)
    assert remote.scores == run_experiments(TEXT, PAIRS, tmp_path / "local", **QUICK).scores


def test_a_cut_may_end_inside_a_sentence():
    cut = fits.first_tokens(encode(TEXT), 25)
    assert (cut.n_tokens, cut.n_sentences) == (25, 3)


@pytest.mark.parametrize(
    ("option", "message"),
    [({"sizes": [5000]}, "has 1,800"), ({"methods": ["bert"]}, "glove"), ({"sweeps": "x"}, "rho")],
)
def test_mistakes_are_refused_before_anything_is_written(tmp_path, option, message):
    with pytest.raises(ValueError, match=message):
        run_experiments(TEXT, PAIRS, tmp_path / "out", **option)
    assert not (tmp_path / "out").exists()


def test_help_lists_every_method():
    (option,) = (parameter for parameter in command.params if parameter.name == "methods")
    assert ",".join(fits.DEFAULT_METHODS) in option.help
    assert all(method in option.help for method in fits.METHODS)


def test_the_verbs_from_a_corpus_to_a_verdict(tmp_path, monkeypatch):
    def gensim_pu(line):
        return CliRunner().invoke(cli, line.split())

    monkeypatch.chdir(tmp_path)
    (tmp_path / "corpus.txt").write_text("\n".join(map(" ".join, TEXT)))
    (tmp_path / "topics.txt").write_text("\n".join(f"{w[0]}: {' '.join(w)}" for w in TOPICS))
    PAIRS.save("pairs.tsv")
    experiments = "experiments corpus.txt -t pairs.tsv --methods pu,skip-gram --sweeps none"
    assert "holds other files" in gensim_pu(f"{experiments} -o .").output
    assert "## 1,000 tokens" in gensim_pu(f"{experiments} -o out --sizes 1k").output
    PUModel(TEXT, vector_size=4, workers=1).wv.save("pu.kv")
    SkipGramModel(TEXT, preset="paper", workers=1).wv.save("sg.kv")

    scores = json.loads(gensim_pu("evaluate pu.kv pairs.tsv topics.txt --details --json").stdout)
    assert [row["task"] for row in scores] == ["similarity", "categories"]
    assert scores[1]["purity"] == 1
    assert "pu.kv is better" in gensim_pu("compare-models pu.kv sg.kv -t pairs.tsv").output
    mistake = gensim_pu("evaluate pu.kv corpus.txt")
    assert (mistake.exit_code, mistake.output.count("\n")) == (1, 1)
