"""A rare name is in no output under default settings, but for those that quote or keep the text."""

import csv
import logging
import pickle
import re
import shlex
import warnings
import zipfile
from pathlib import Path

import pytest
from click.testing import CliRunner
from gensim.test.utils import datapath

from gensim_pu import PUModel, analysis, baselines, evaluation, ppmi_matrix
from gensim_pu.cli import cli
from gensim_pu.corpus import hash_words
from gensim_pu.sklearn import PUVectorizer

NEWS = Path(datapath("lee_background.cor")).read_text("utf-8").splitlines()
PLANTED = "The police met Okonkwright, record 4821337, near the fire."
SECRET = re.compile(
    b"|".join(
        [
            b"konk|4821337|wardseven",
            "konk".encode("utf-32-le"),  # As NumPy stores it.
            *(re.escape(mark.tobytes()) for mark in hash_words(["okonkwright", "4821337"])),
        ]
    )
)
CORPUS = "{folder}/notes.csv --column text"
SMALL = "--vector-size 8"
PRIVATE = [
    f"train {CORPUS} {SMALL} --phrases --subwords -o m.model --report m.html",
    "update m.model {folder}/more.txt -o updated.model",
    "info updated.model",
    "similar m.model police",
    "analogy m.model man police fire",
    *(f"export m.model -o m.{suffix}" for suffix in ("vec", "bin", "glove", "kv", "npz", "tsv")),
    "export m.model -o m.floret",
    "export m.model -o fasttext.bin --format fasttext",
    "evaluate m.model pairs.tsv --details --json",
    "compare-models m.model updated.model --test-set pairs.tsv",
    f"check {CORPUS} {SMALL} --json",
    f"tune {CORPUS} {SMALL} -o tuned.model",
    f"neighbours {CORPUS} {SMALL} -w police --csv",
    f"expand {CORPUS} {SMALL} -w police",
    f"compare-corpora {{folder}}/notes.csv {CORPUS} {SMALL} --document-column patient",
    f"study regress {CORPUS} 'police ~ ward' {SMALL} --unit patient",
    f"study changes {CORPUS} {SMALL} --unit patient --by ward",
]
QUOTING = [
    f"train {CORPUS} {SMALL} --include-text -o text.model",
    f"study save {CORPUS} {SMALL} --unit patient -o notes.study",
    "study concordance notes.study okonkwright --csv",
]


@pytest.fixture
def folder(tmp_path, monkeypatch):
    folder = tmp_path / "wardseven"
    folder.mkdir()
    rows = [(at // 4, at // 4 % 2, text) for at, text in enumerate([PLANTED, *NEWS[:150]])]
    with open(folder / "notes.csv", "w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("patient", "ward", "text"), *rows])
    (folder / "more.txt").write_text("\n".join([PLANTED, *NEWS[150:]]), "utf-8")
    (tmp_path / "out").mkdir()
    monkeypatch.chdir(tmp_path / "out")
    Path("pairs.tsv").write_text("police\tfire\t3\nthe\ta\t9\nsaid\tnew\t1\nman\tpolice\t5\n")
    return folder


def content_of(path):
    if not zipfile.is_zipfile(path):
        return path.read_bytes()
    with zipfile.ZipFile(path) as archive:
        return b"".join(map(archive.read, archive.namelist()))


def outputs_of(command, folder):
    """All that the command prints, and the files that it makes."""
    before = set(Path().rglob("*"))
    result = CliRunner().invoke(cli, shlex.split(command.format(folder=folder.as_posix())))
    assert result.exit_code == 0, (command, result.output)
    made = [path for path in set(Path().rglob("*")) - before if path.is_file()]
    return b"".join([result.output.encode(), *map(content_of, made)])


def test_no_command_gives_the_name_or_the_folder_away(folder):
    for command in PRIVATE:
        assert SECRET.findall(outputs_of(command, folder)) == [], command
    for command in QUOTING:
        found = outputs_of(command, folder)
        assert b"okonkwright" in found.lower() and b"wardseven" not in found, command


def test_no_object_warning_or_log_line_gives_the_name_away(folder, caplog):
    texts, small = [PLANTED, *NEWS[:150], PLANTED], {"vector_size": 8}
    with warnings.catch_warnings(record=True) as caught, caplog.at_level(logging.INFO):
        warnings.simplefilter("always")
        model = PUModel.from_texts(texts, phrases=True, **small)
        vectorizer = PUVectorizer(extra_texts=texts, **small).fit(NEWS[150:160])
        results = [
            model,
            model.wv,
            model.cv,
            model.embed_texts([PLANTED]),
            model.embed_tokens(PLANTED),
            analysis.resample(model, n_resamples=2),
            analysis.check(model, baselines=False),
            model.update([PLANTED]),
            vectorizer,
            vectorizer.transform([PLANTED]),
            evaluation.evaluate_classification(model, texts[:40], [0, 1] * 20, labels_per_class=2),
            ppmi_matrix(texts),
            baselines.SVDModel(texts, **small),
            baselines.SkipGramModel(texts, epochs=1, **small),
        ]
    said = caplog.text + "".join(str(warning.message) for warning in caught)
    assert "have no vector" in said and SECRET.findall(said.lower().encode()) == []
    for result in results:
        assert SECRET.findall(pickle.dumps(result) + repr(result).encode()) == [], type(result)
