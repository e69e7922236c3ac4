"""`write_report`: checks its arguments before any long work, then measures, renders and saves."""

import os
from collections.abc import Callable, Hashable, Iterable
from typing import Any

from gensim_pu._utils.files import is_path
from gensim_pu._utils.many_fits import Execution
from gensim_pu._utils.messages import argument
from gensim_pu._utils.validation import check_flag, check_int
from gensim_pu._utils.writing import check_writable, writing
from gensim_pu.analysis.refitted import MAX_RESAMPLES
from gensim_pu.evaluation import evaluate
from gensim_pu.report.contents import measure
from gensim_pu.report.page import render
from gensim_pu.report.reported_model import ReportedModel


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
    if not is_path(path):
        raise TypeError(
            f"path must name the file to write, such as 'report.html'; got {path!r:.60}"
        )
    check_writable(path)
    if title is not None and not isinstance(title, str):
        raise TypeError(f"title must be a string; got {title!r}")
    quotations, baselines = check_flag("quotations", quotations), check_flag("baselines", baselines)
    n_resamples = check_int("n_resamples", n_resamples, 2, MAX_RESAMPLES)
    execution = Execution(workers, client, progress)

    reading = {"dictionary": dictionary, "encoding": encoding, "tokenizer": tokenizer}
    reported = ReportedModel.of(model, sentences, corpus_file, **reading)
    if reported.text is None:
        asked = {"quotations": quotations, "documents": documents is not None}
        for name in filter(asked.get, asked):
            raise ValueError(
                f"{argument(name)} needs the training text, which this model does not hold: give "
                "the corpus too, or save a PUModel with its text"
            )
    elif quotations and not reported.text.ordered:
        raise ValueError("quotations need running text, and this model learned from bags of words")
    no_tests = test_sets is None or (isinstance(test_sets, list | tuple) and not test_sets)
    scores = [] if no_tests else list(evaluate(model, test_sets))

    contents = measure(reported, scores, quotations, documents, n_resamples, baselines, execution)
    page = render(contents, title).encode("utf-8", "backslashreplace")
    with writing(path) as file:
        file.write(page)
