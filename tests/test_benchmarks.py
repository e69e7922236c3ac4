"""Runs every script of tests/benchmarks, in each of its modes, on a tiny made-up text.

The figures mean nothing at this size. The tests show that a script still runs against the package,
and prints each of its rows with finite numbers.
"""

import csv
import gzip
import logging
import re
import runpy
import shlex
import subprocess
import sys
import zlib
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from itertools import product
from pathlib import Path
from types import SimpleNamespace

import click
import numpy as np
import pytest
from threadpoolctl import threadpool_limits

from gensim_pu import PUModel

pytestmark = [
    pytest.mark.skipif(sys.platform != "linux", reason="the scripts read /proc"),
    # The text is too small and has no word order, and the package rightly says so.
    pytest.mark.filterwarnings("ignore::UserWarning"),
]

FOLDER = Path(__file__).parent / "benchmarks"
NUMBER = r"-?\d[\d,]*(?:\.\d*)?(?:e[-+]\d+)?"

# The scripts ask about these words by name.
NAMED = """
war tax school navy health treaty gold children energy indians railroad peace coal court freedom oil
price immigration tariff forces prices army military trade commerce industry interest right he his
him man father son she her woman mother daughter wife battle music art film song album good best
great success death poor problems loss reform enforcement
""".split()  # noqa: SIM905
MADE_UP = ["".join(letters) for letters in product("bdgklmpst", "aiu", "bdgklmpst", "aiu")]
N_TOPICS = 8
# Row t has the words of topic t, the commonest first.
TOPICS = np.array([*NAMED, *MADE_UP][:240]).reshape(-1, N_TOPICS).T

# Each command, and the lines that it must print, in order. In a line, # stands for a finite number
# and ... for anything. A command that starts with a dash is for `python tests/benchmarks`.
CASES = {
    "-s stages": [
        f"{fit} {stage} # # ... #"
        for fit in ("defaults", "subwords=True")
        for stage in (
            "reading",
            "counting",
            "PPMI and weights",
            "transposing",
            "starting factors",
            "epochs",
            "vectors",
            "between stages",
        )
    ],
    "-s word2vec": ["Word2Vec # # # # # #", "PUModel # # # # # #"],
    "-s fasttext": ["FastText # # # # # #", "PUModel, subwords=True # # # # # #"],
    "-s workers": ["1 # # # #", "2 # # # #"],
    "-s memory": [
        "defaults # # # # # ...",
        "subwords=True # # # # # ...",
        "max_memory='64GiB' # # # # # #",
    ],
    "-s budget": ["seconds CPU s peak MiB", "# # #"],
    "-s scaling": ["1,200 # # # # #", "12,000 # # # # #"],
    "-s kernel": [f"# x # # {size} # # # # # # # #" for size in (100, 300)],
    "-s shapes --shape-scale 0.001": [
        f"# {shape} # # # # #"
        for shape in (
            "bytes in one line",
            "three-word lines",
            "repeats of one word",
            "distinct words, min_count=1",
        )
        for _size in ("quarter", "full")
    ],
    "-s cbow --relatives relatives.tsv": [
        "CBOW, tuned # # # # # # #",
        "PUModel, epochs=1 # # # # # # #",
    ],
    "-s skipgram": [
        "skip-gram, window=15, epochs=15 # # # # # #",
        "plus contexts, centred # # # # # #",
        "PUModel, epochs=1 # # # # # #",
        "PUModel # # # # # #",
    ],
    "analyses.py swaps small.txt --lines 15": [
        "blocks of 15: no swap, # of # flagged; swapped, # of 10 found, in # fits",
    ],
    "analyses.py intervals large.txt --tokens 12000 --samples 2 --words 20": [
        "resample took # fits",
        "random pairs: #% of # covered, median width #",
        "nearest neighbours: #% of # covered, median width #",
    ],
    "analyses.py costs small.txt --rounds 1": [
        f"{name}: [#] fits, [#] in CPU time, peak so far # MiB"
        for name in ("check", "resample", "report")
    ],
    "analyses.py tuning small.txt pairs.tsv": ["mean score # -> #, in # fits"],
    "analyses.py tuning-on-items small.txt relatives.tsv --task relatives": [
        "other half # -> #, in # fits",
    ],
    "analyses.py tuning-on-labels topics.train.tsv topics.test.tsv": ["test texts # -> #"],
    "calibration.py collect large.txt new-samples --language xx": [
        "new-samples/large #k lines.pickle: # words",
        "new-samples/large #k long.pickle: # words",
    ],
    "calibration.py fit samples": [
        *(
            f"large #k {draw} {kind}: AUC #, gap #, stated/confirmed #/# #/# #/# #/# #/#"
            for draw in ("lines", "short")
            for kind in ("words", "lists")
        ),
        "{'...': #, ...}",
    ],
    "calibration.py score samples": [
        f"large #k {draw} AUC #, gap #, stated/confirmed #/# #/# #/# #/# #/#"
        for draw in ("lines", "short")
    ],
    "concepts.py scores sotu.csv --trials 2": [
        "scattered lists: #% of 2",
        "related lists: #% of 2",
        "random labels: #% of 2",
        "planted: #% of 2",
        "halves agree: #% of 2",
    ],
    "concepts.py axes short-lines.txt --samples 1": [
        "project by None: #% of # covered",
        "weat by None: #% of # covered...",
        "project by part: #% of # covered, p < 0.05 in #%",
        "weat by part: #% of # covered, p < 0.05 in #%",
    ],
    "concepts.py groups short-sotu.csv": ["{'...': #, '...': #, '...': #, '...': #}"],
    "concepts.py contrasts sotu.csv sotu.csv --trials 1 --searches 1 1": [
        f"{unit}, {row}"
        for unit in ("president", "speaker")
        for row in [
            *["...: # anchors, p <= 0.05 in #%, 0 covered in #%"] * 4,
            "...: 1 searches, p <= 0.05 in #%, 0 covered in #%",
            "by ...: 3 anchors, covered in #%",
            "by ...: 1 searches, covered in #%",
        ]
    ],
    "exporting.py subwords.model tokens.txt": [
        "# known and # unseen words; the model covers #%",
        *(
            f"{export}: # MB, # s, covers #%, known min # median #, "
            "unseen tenth percentile # median #"
            for export, package in [
                ("word2vec in spaCy", "spacy"),
                ("floret in spaCy", "spacy"),
                ("fasttext in fastText", "fasttext"),
                ("fasttext in gensim", "gensim"),
            ]
            if find_spec(package)
        ),
    ],
    "quality.py variants small.txt pairs.tsv --analogies analogies.txt": [
        f"{name}: SIM #, ANALOGY #"
        for name in (
            "defaults",
            "subwords",
            "window-alone",
            "whole-words",
            "no-positions",
            "no-soft-positions",
            "no-keywords",
            "even-rho",
            "no-balance",
        )
    ],
    "quality.py word2vec small.txt pairs.tsv --seeds 1": [
        f"{source}, workers={workers}, seed=1: SIM #"
        for source in ("corpus_file", "sentences")
        for workers in (1, 2)
    ],
    "quality.py encoder small.txt pairs.tsv --encoder NAME": [
        "corpus: SIM #",
        "encoder, centred: SIM #",
        "both: SIM #",
        "strength #",
    ],
    "quality.py prior small.txt pairs.tsv --vectors prior.kv": [
        "corpus: SIM #",
        "prior: SIM #",
        "both: SIM #",
        "# shared words",
    ],
    "quality.py repeatability small.txt": ["#% of ten neighbours, over # words"],
    "quality.py new-words small.txt": [
        "infer_vector, subwords=True: median rank # of #",
        "infer_vector, subwords=False: median rank # of #",
        "mean of the context words' unit vectors: median rank #",
    ],
    "searching.py .": [
        "| BM25 | # | # | # |",
        "| BM25, marks stripped | # | # | # |",
        "| Study.search | # | # | # |",
        "| Study.search, first words as any | # | # | # |",
    ],
    "segmenting.py thai.txt thai-words.txt": ["word F1 100.0"],
    "terms.py short-sotu.csv terms.tsv": [
        f"{way} # # # #" for way in ("defaults", "learned", "listed", "both")
    ],
    "spoiling.py small.txt other.txt --tokens 2000 0": [
        "small.txt # tokens # s ...",
        "small.txt 12,000 tokens # s ...",
        "other.txt # tokens # s ...",
        "other.txt # tokens # s ...",
        *(
            f"{fault} #/# #/# #/# #/#"
            for fault in (
                "HTML",
                "XML, split at spaces",
                "JSON lines",
                "CSV",
                "marks left out",
                "decomposed letters",
                "Cyrillic letters",
                "hyphens at line ends",
                "hyphens within lines",
                "no spaces",
                "sorted lines",
            )
        ),
        "a second language #/1 #/1 #/1",
    ],
    "study.py level sotu.csv --trials 2": [
        "...: # tests, p < 0.05 in #%, p < 0.01 in #%, 0 covered in #%, mean effect #"
    ]
    * 11,
    "study.py coverage sotu.csv --trials 3": [
        f"{name}, {n} presidents a group: covered in #% of #; mean #, truly #"
        for n in (3, 6, 20)
        for name in ("similarity", "effect")
    ],
    "study.py drift sotu.csv --trials 40": ["plain: # and #; corrected: # and #"],
    "study.py shifts sotu.csv --trials 1": [
        "two groups of presidents: a false alarm in # of 1",
        "four groups of presidents: a false alarm in # of 1",
        "three groups of speeches: a false alarm in # of 1",
    ],
    "study.py power sotu.csv": [
        "of 20 swapped words, regress finds # at p < 0.01, and changes #, with # of its # other "
        "words flagged; mean effects # and #"
    ],
    "study.py congress sotu.csv": [
        "42 speakers",
        *(f"{term}: effect # (# to #), p = #" for term in ("party", "gender")),
        *(f"{word}: D #, R #, difference # (# to #), p = #" for word in ("reform", "enforcement")),
    ],
    "study.py change two-periods.csv judgements.tsv": [
        f"{judges}, {question}: CHANGE # on {n} words"
        for judges, n in (("all", 4), ("some", 3))
        for question in ("changes", "regress")
    ],
    "study.py graded small.txt --pairs 5": ["# on 10 words"],
    **{
        f"study.py cost sotu.csv {question}": [
            f"a fit takes # s, the study # fits, and {question} # and then #; at most # MiB"
        ]
        for question in ("regress", "trajectory", "search", "changes")
    },
    "tasks.py --relatives small.txt relatives.tsv --pairs small.txt pairs.tsv "
    "--tagged small.txt tagged.tsv tagged-test.tsv -m cbow-syntax -m 'pu subwords=True'": [
        f"{method}: {task} # (small #)"
        for method in ("cbow-syntax", "pu subwords=True")
        for task in ("ALIKE", "RELATED", "TAGS")
    ],
    "translation.py align translation.tsv words.tsv --rounds 1": [
        "without base forms: #%",
        "with the word order reversed: #%",
        "#% of 240 words, in # s, which is # fits of the own side, and # in CPU time",
    ],
    "translation.py scale translation.tsv --pairs 1000 --joined 2": [
        "...: # times the text, in # CPU s, or # times as long; # MiB"
    ],
    "translation.py shifts translation.tsv": [
        "as it is: 0.0% of 0 shifted pairs enter, and #% of the others are left out",
        *["...: #% of # shifted pairs enter, and #% of the others are left out"] * 4,
    ],
    "translation.py prior small.txt --translation translation.tsv --dictionary words.tsv "
    "--relatives relatives.tsv --pairs pairs.tsv": [
        f"{name}: ALIKE #, SIM #"
        for name in ("alone", "translation.tsv", "shuffled", "words.tsv", "shuffled")
    ],
    "updating.py small.txt pairs.tsv": [
        "fresh fit: SIM #, # words, # CPU s",
        "with the text: SIM # against #, # words, same words: True, lowest mean cosine #, ...",
        # A model without its text keeps no counts of rare words, so it may end with fewer words.
        "without the text: SIM # against #, # words, ..., lowest mean cosine #, time # to # ...",
    ],
    "vectorizer.py topics.train.tsv": ["# # # # topics.train.tsv", "# # # # mean"],
}


def made_up_text(n_lines, seed):
    """Lines of ten words, and the topic of each, which lasts for five lines."""
    random = np.random.default_rng(seed)
    topics = random.integers(N_TOPICS, size=n_lines // 5).repeat(5)
    zipf = 1 / np.arange(2, TOPICS.shape[1] + 2)
    ranks = random.choice(len(zipf), (n_lines, 10), p=zipf / zipf.sum())
    return [" ".join(words) for words in TOPICS[topics[:, None], ranks]], topics


def write_rows(path, rows):
    text = "".join("\t".join(map(str, row)) + "\n" for row in rows)
    if path.suffix == ".gz":
        path.write_bytes(gzip.compress(text.encode()))
    else:
        path.write_text(text, "utf-8")


def translated(text):
    return text.translate(str.maketrans("aiu", "\xe9oy"))


def write_speeches(path, n_paragraphs):
    """Forty-two presidents, each with two speeches of `n_paragraphs`."""
    with path.open("w", encoding="utf-8", newline="") as file:
        table = csv.writer(file)
        table.writerow(
            ["speech", "year", "president", "period", "party", "gender", "nominate_dim1", "text"]
        )
        for at, text in enumerate(made_up_text(42 * 2 * n_paragraphs, seed=2)[0]):
            speech = at // n_paragraphs
            president = speech // 2
            period, party, gender = (
                "abc"[president // 14],
                "DR"[president % 2],
                "FMM"[president % 3],
            )
            year, score = 1816 + 2 * speech, president / 42
            table.writerow([speech, year, f"p{president}", period, party, gender, score, text])


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    """The folder of the files that `CASES` names."""
    folder = tmp_path_factory.mktemp("benchmarks")
    lines, topics = made_up_text(1200, seed=0)
    many_lines, _ = made_up_text(12_000, seed=1)
    words, random = TOPICS.ravel().tolist(), np.random.default_rng(0)
    topic_of = {word: topic for topic, own in enumerate(TOPICS) for word in own}
    pairs = [random.choice(words, 2, replace=False) for _ in range(100)]
    labelled = [("ab"[topic % 2], line) for topic, line in zip(topics, lines, strict=True)]
    tagged = [[(word, f"T{topic_of[word]}") for word in line.split()] + [()] for line in lines]
    files = {
        "small.txt": zip(lines),
        "large.txt": zip(many_lines),
        "short-lines.txt": [[" ".join(line.split()[:3])] for line in many_lines],
        "other.txt": zip(map(translated, lines[:300])),
        "tokens.txt": zip([*words, *(word + "s" for word in words)]),
        "terms.tsv": [words[:2], [words[2], " ".join(lines[0].split()[:2])]],
        "thai.txt": [["ฉันกินข้าว"]],
        "thai-words.txt": [["ฉัน กิน ข้าว"]],
        "pairs.tsv": [(a, b, 9 - abs(topic_of[a] - topic_of[b])) for a, b in pairs],
        "relatives.tsv": zip(words[:-2], words[1:-1], words[2:], strict=True),
        "analogies.txt": [[": topics"], *([" ".join(own[:4])] for own in TOPICS)],
        "tagged.tsv": sum(tagged[:120], []),
        "tagged-test.tsv": sum(tagged[120:160], []),
        "topics.train.tsv": labelled[:600],
        "topics.test.tsv": labelled[600:700],
        "topics.docs.tsv.gz": enumerate(lines),
        "topics.queries.tsv.gz": enumerate(lines[:5]),
        "translation.tsv": [(line, translated(line)) for line in lines],
        "two-periods.csv": [
            ["period,source,text"],
            *([f"{at // 600},{at // 50},{line}"] for at, line in enumerate(lines)),
        ],
        "judgements.tsv": [
            ("word", "all", "some"),
            *zip(NAMED, "1234", ["", 3, 1, 2], strict=False),
        ],
        "words.tsv": [(word, translated(word)) for word in words],
    }
    for name, rows in files.items():
        write_rows(folder / name, rows)
    write_speeches(folder / "sotu.csv", 30)
    write_speeches(folder / "short-sotu.csv", 5)
    model = PUModel(corpus_file=folder / "small.txt", vector_size=16, subwords=True)
    model.save(folder / "subwords.model")
    model.wv.to_plain().save(str(folder / "prior.kv"))
    return folder


class Encoder:
    """Stands in for a SentenceTransformer, which needs PyTorch and a download."""

    similarity = staticmethod(np.inner)

    def __init__(self, name):
        self.name = name

    def encode(self, texts, **_):
        seeds = [zlib.crc32(text.encode()) for text in texts]
        return np.array([np.random.default_rng(seed).normal(size=16) for seed in seeds])


@pytest.fixture(autouse=True)
def in_process(inputs, monkeypatch):
    """Lets the scripts import each other, and takes out the costs that no input makes small."""
    monkeypatch.chdir(inputs)
    monkeypatch.syspath_prepend(FOLDER)
    library = SimpleNamespace(SentenceTransformer=Encoder)
    monkeypatch.setitem(sys.modules, "sentence_transformers", library)
    measuring, trials = import_module("measuring"), import_module("trials")
    monkeypatch.setattr(measuring, "isolated", lambda trial, *args, **kw: trial(*args, **kw))
    monkeypatch.setattr(trials, "FastText", partial(trials.FastText, bucket=1000))
    monkeypatch.setattr(trials, "sgemm_rate", partial(trials.sgemm_rate, side=64))
    if not find_spec("implicit"):
        monkeypatch.setattr(trials, "implicit_epoch", lambda *_: 1.0)
    with threadpool_limits(1):  # Idle threads spin.
        yield
    logging.disable(logging.NOTSET)
    for name, module in list(sys.modules.items()):
        if name.isidentifier() and Path(getattr(module, "__file__", "") or "").parent == FOLDER:
            del sys.modules[name]


def arguments_of(command):
    if command.startswith("-"):
        command = f"__main__.py {command} small.txt pairs.tsv --repeats 1 --max-memory 64GiB"
    return shlex.split(command)


def run(command, monkeypatch):
    script, *arguments = arguments_of(command)
    monkeypatch.setattr(sys, "argv", [script, *arguments])
    try:
        runpy.run_path(str(FOLDER / script), run_name="__main__")
    except SystemExit as stop:
        assert not stop.code


def missing_line(expected, printed):
    """The first of the `expected` lines that `printed` lacks, in their order."""
    lines = (" ".join(line.split()) for line in printed.splitlines())
    for line in expected:
        pattern = re.escape(line).replace(r"\#", NUMBER).replace(r"\.\.\.", ".*")
        if not any(re.fullmatch(pattern, each) for each in lines):
            return line
    return None


@pytest.mark.parametrize(
    ("printed", "missing"),
    [
        ("title\na:   -1.5\nb: 1,200 words", None),
        ("a: nan\nb: 2 words", "a: #"),
        ("a: 1\nb: None words", "b: # ..."),
        ("b: 2 words\na: 1", "b: # ..."),
    ],
)
def test_a_line_needs_its_numbers_and_its_place(printed, missing):
    assert missing_line(["a: #", "b: # ..."], printed) == missing


@pytest.mark.parametrize("command", CASES, ids=lambda command: " ".join(command.split()[:4]))
def test_a_script_prints_its_rows(command, monkeypatch, capsys):
    if command.endswith(" samples") and not Path("samples").exists():
        collect = "calibration.py collect large.txt samples"
        run(f"{collect} --language xx --draw lines", monkeypatch)
        run(f"{collect} --language yy --draw short", monkeypatch)
    run(command, monkeypatch)
    printed = capsys.readouterr().out
    assert missing_line(CASES[command], printed) is None, printed
    assert not re.search(r"\b(nan|inf)\b", printed), printed


def test_a_trial_runs_in_a_process_of_its_own():
    command = [sys.executable, FOLDER, "small.txt", "-s", "budget", "--repeats", "1"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert missing_line(CASES["-s budget"], result.stdout) is None, result.stdout


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.py")), ids=lambda path: path.name)
def test_every_script_and_mode_has_a_case(path):
    cases = [arguments for arguments in map(arguments_of, CASES) if arguments[0] == path.name]
    if '__name__ == "__main__"' not in path.read_text("utf-8"):
        sources = "".join(other.read_text("utf-8") for other in FOLDER.glob("*.py"))
        assert re.search(rf"^(from|import) {path.stem}\b", sources, re.MULTILINE)
        return
    assert cases
    names = runpy.run_path(str(path))
    modes = {*names.get("SECTIONS", ()), *names.get("QUESTIONS", ())}
    if isinstance(names.get("main"), click.Group):
        modes.update(names["main"].commands)
    assert modes - {argument for arguments in cases for argument in arguments} == set()
