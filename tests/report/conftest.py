"""One small model and its report, from a text in four scripts with some awkward words."""

import json
import re
from importlib.util import find_spec

import numpy as np
import pytest

from gensim_pu import PUModel, TextReader

if not all(map(find_spec, ("jinja2", "matplotlib", "sklearn"))):
    collect_ignore_glob = ["test_*.py"]

AWKWARD = [
    "</script>",
    "<!--<script>",
    "<b>bold</b>",
    "<img/src=x>",
    "$x^2$",
    "$\\frac$",
    "{{title}}",
    "${words}",
    "&amp;",
    '"it\'s"',
    "__proto__",
    "50%#+",
]
TOPICS = [
    "river water stream lake fish boat bridge shore rain flood bank valley",
    "king queen crown throne court palace prince law army duke realm Castle",
    "ọmọ ọkọ ọkọ̀ ọkọ́ ilé ìyá bàbá ọjà ìlú ọba oúnjẹ ẹ̀kọ́",
    "كتاب مدرسة معلم طالب قلم درس مكتبة جامعة ورقة سؤال جواب امتحان",
    "שלום בית ילד אמא אבא משפחה חלון דלת שולחן כיסא צה״ל ג׳ירפה",
    " ".join(AWKWARD),
]


@pytest.fixture(scope="session")
def awkward():
    return AWKWARD


@pytest.fixture(scope="session")
def topics():
    return [topic.split() for topic in TOPICS]


@pytest.fixture(scope="session")
def sentences(topics):
    """Each sentence walks along one topic's words in short steps, so that order matters."""
    random = np.random.default_rng(0)
    walks = np.cumsum(random.integers(1, 5, (2400, 10)), axis=1) + random.integers(0, 12, (2400, 1))
    chosen = random.integers(len(topics), size=len(walks))
    return [[topics[t][i % 12] for i in walk] for t, walk in zip(chosen, walks, strict=True)]


@pytest.fixture(scope="session")
def model(sentences):
    return PUModel(sentences, vector_size=12, epochs=3, workers=1)


@pytest.fixture(scope="session")
def quick():
    return {"n_resamples": 4, "workers": 1}


@pytest.fixture(scope="session")
def report(model, quick, tmp_path_factory):
    """The path of a report with everything in it."""
    from gensim_pu.evaluation import WordPairs
    from gensim_pu.report import write_report

    close = [("river", "water"), ("king", "queen"), ("boat", "fish"), ("law", "court")]
    far = [("river", "king"), ("lake", "crown"), ("boat", "law"), ("rain", "duke")]
    tests = [
        WordPairs([*((*p, 9) for p in close), *((*p, 1) for p in far)], "<i>$pairs$</i>"),
        WordPairs([("un", "deux", 1), ("trois", "quatre", 2), ("cinq", "six", 3)], "french"),
    ]
    path = tmp_path_factory.mktemp("report") / "report.html"
    write_report(model, path, title="</title><u>ספר", test_sets=tests, quotations=True, **quick)
    return path


@pytest.fixture(scope="session")
def letters(sentences, tmp_path_factory):
    """A folder of raw text, with capitals, punctuation, a rare word and a rare spelling."""
    folder = tmp_path_factory.mktemp("secret-folder")
    lines = [" ".join(words).capitalize() + "." for words in sentences if words[0] not in AWKWARD]
    (folder / "1850.txt").write_text("\n".join(lines), "utf-8")
    more = [
        "“Rain, Music!” and music, again.",
        "",
        *["Music on the piano."] * 2,
        *["Music omo omo omo."] * 2,
        *["שלום ילד C++ בית תכנות"] * 5,
    ]
    (folder / "1851.txt").write_text("\n".join(more), "utf-8")
    return folder


@pytest.fixture(scope="session")
def letters_model(letters):
    return PUModel.from_texts(TextReader(letters), vector_size=12, epochs=3, workers=1)


@pytest.fixture(scope="session")
def letters_report(letters, letters_model, quick, tmp_path_factory):
    from gensim_pu.report import write_report

    path = tmp_path_factory.mktemp("report") / "letters.html"
    write_report(letters_model, path, letters, quotations=True, **quick)
    return path


@pytest.fixture(scope="session")
def data_of():
    def read(path):
        found = re.search(r'<script id="data"[^>]*>(.*?)</script>', path.read_text("utf-8"), re.S)
        return json.loads(found[1])

    return read


@pytest.fixture(scope="session")
def periods(sentences, tmp_path_factory):
    """A table and its model. `bank` is of rivers early and of kings late, and `rare` is rare.

    Every tenth row has no `speaker`, and no page may hold a `note` unless it is asked to.
    """
    path = tmp_path_factory.mktemp("periods") / "periods.csv"
    rows = ["period,line,speaker,year,note,text"]
    kept = [words for words in sentences if words[0].isascii() and words[0] not in AWKWARD]
    for at, words in enumerate(kept):
        period = ("9th <i>", "10th")[at % 2]
        speaker = ("", "NA", *["</script><u>Ann", "דוד"] * 9)[at % 20]
        text = [word for word in words if word != "bank"]
        topic = TOPICS[at % 2].split()
        text[4:4] = ["Bank"] * (words[0] in topic) + ["rare"] * (at < 14 and at % 2 + (at == 0))
        rows.append(f"{period},L{at},{speaker},{1800 + at},private,{' '.join(text)}.")
    path.write_text("\n".join(rows), "utf-8")
    reader = TextReader(path, column="text")
    return reader, PUModel.from_texts(reader, vector_size=8, workers=1)
