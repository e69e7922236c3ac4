"""`write_report`: checks its arguments before any long work, then measures, renders and saves."""

import os
from collections.abc import Callable, Hashable, Iterable
from pathlib import Path
from typing import Any

import smart_open

from gensim_pu._utils.many_fits import check_client
from gensim_pu._utils.threads import resolve_workers
from gensim_pu._utils.writing import replacing
from gensim_pu.analysis.inputs import at_least
from gensim_pu.analysis.resampling import MAX_RESAMPLES
from gensim_pu.evaluation import evaluate
from gensim_pu.report.page import render
from gensim_pu.report.reported_model import GivenText, ReportedModel
from gensim_pu.report.results import Effort, measure


def write_report(
    model: Any,
    path: str | os.PathLike[str],
    sentences: Any = None,
    corpus_file: Any = None,
    *,
    test_sets: Any = (),
    title: str | None = None,
    quotations: bool = False,
    n_resamples: int = 10,
    baselines: bool = True,
    documents: Iterable[Hashable] | None = None,
    dictionary: Any = None,
    encoding: str | None = None,
    tokenizer: Callable[[str], list[str]] | None = None,
    workers: int | None = None,
    client: Any = None,
    progress: bool = False,
) -> None:
    """Write one HTML file that works offline: verdict, loss, word search, map and test scores.

    The verdict and the neighbours' reliability need the training text. For a `PUModel` that does
    not hold it, pass it as to `PUModel.update`. Without it, and for any other gensim model or
    `KeyedVectors`, the page says that nothing was checked. The page lists the vocabulary with its
    counts, and has no running text unless `quotations` is true. `test_sets` are as in
    `evaluation.evaluate`, `baselines` as in `analysis.check`, `n_resamples` as in `resample`.
    """
    target = _writable(path)
    if title is not None and not isinstance(title, str):
        raise TypeError(f"title must be a string; got {title!r}")
    for name, value in {"quotations": quotations, "baselines": baselines}.items():
        if value not in (True, False):
            raise TypeError(f"{name} must be True or False; got {value!r}")
    n_resamples = at_least("n_resamples", n_resamples, 2, MAX_RESAMPLES)
    resolve_workers(workers)
    check_client(client)

    subject = ReportedModel.of(
        model, GivenText(sentences, corpus_file, dictionary, encoding, tokenizer)
    )
    if subject.text is None:
        asked = {"quotations": quotations, "documents": documents is not None}
        for name in filter(asked.get, asked):
            raise ValueError(
                f"{name}= needs the training text, which this model does not hold: give the "
                "corpus too, or save a PUModel with include_text=True"
            )
    elif quotations and not subject.text.ordered:
        raise ValueError("quotations= needs running text, and this model learned from bags")
    no_tests = test_sets is None or (isinstance(test_sets, list | tuple) and not test_sets)
    scores = [] if no_tests else list(evaluate(model, test_sets))

    effort = Effort(n_resamples, baselines, workers, client, progress)
    page = render(measure(subject, scores, quotations, documents, effort), title)
    _save(page.encode("utf-8", "backslashreplace"), target)


def _writable(path: Any) -> str:
    if not isinstance(path, str | os.PathLike):
        raise TypeError(
            f"path must name the file to write, such as 'report.html'; got {path!r:.60}"
        )
    name = os.path.expanduser(path)
    if "://" in name:
        return name
    if os.path.isdir(name) or not os.path.basename(name):
        raise IsADirectoryError(f"{name!r} names a folder: give a file name, such as report.html")
    folder = os.path.dirname(name) or "."
    if not os.path.isdir(folder):
        raise FileNotFoundError(f"cannot write {name}: the folder {folder} does not exist")
    if not os.access(folder, os.W_OK):
        raise PermissionError(f"cannot write {name}: the folder {folder} is read-only")
    return name


def _save(page: bytes, name: str) -> None:
    if "://" in name:
        with smart_open.open(name, "wb") as file:
            file.write(page)
    else:
        with replacing(Path(name)) as replacement, replacement.main_file() as file:
            file.write(page)
