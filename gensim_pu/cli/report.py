"""``gensim-pu report``"""

import os
from typing import Any

import click

from gensim_pu._utils.messages import warn
from gensim_pu.cli._analysis import (
    BASELINES,
    DOCUMENTS,
    baselines,
    document_labels,
    optional_corpus,
    optional_reader,
    resamples_option,
)
from gensim_pu.cli._command import value, verb
from gensim_pu.cli._loading import LEXICON, TRUSTED, load, load_lexicon, model_argument
from gensim_pu.cli._options import FORCE, MANY_FITS, resources
from gensim_pu.cli._output import echo
from gensim_pu.cli._reading import FILES, TOKENS
from gensim_pu.cli._saving import check_output
from gensim_pu.cli._scoring import TESTS_BESIDE, read_tests_beside, test_sets_option

_SHARED = (LEXICON, TRUSTED, TESTS_BESIDE, BASELINES, FILES, TOKENS, DOCUMENTS, MANY_FITS, FORCE)


@verb("report", *_SHARED)
@model_argument
@optional_corpus
@click.option("-o", "--output", required=True, metavar="FILE", help="The HTML file to write.")
@test_sets_option(required=False)
@click.option("--title", help="The page's heading.  [default: the model's file name]")
@click.option("--quotations", is_flag=True, help="Quote the corpus for each word.")
@click.option("--by", metavar="COLUMN", help="Give neighbours and quotations for each group too.")
@resamples_option
def command(
    model: str, corpus: tuple[str, ...], output: str, test_sets: tuple[str, ...], **options: Any
) -> None:
    """Write an HTML page that shows a model and how far to trust it.

    \b
    Examples:
      gensim-pu report news.model news.csv --column text -o news.html
      gensim-pu report letters.model letters/ -t pairs.tsv --quotations -o letters.html
      gensim-pu report speeches.model speeches.csv --column text --by period -o speeches.html
      gensim-pu report news.model news.txt -t synonyms.txt --task relatives -o news.html

    The page works offline. It has a verdict with its findings, a word search, a map of the
    vocabulary and any test scores. MODEL is a saved model or a file of vectors. The verdict needs
    the CORPUS that it was trained on, unless the model was saved with --include-text.
    """
    from gensim_pu.model import PUModel, view_of
    from gensim_pu.report import write_report

    reader = optional_reader(corpus)
    check_output(output)
    options.update(resources(), baselines=baselines(), lexicon=load_lexicon(value("lexicon")))
    if options["title"] is None:
        options["title"] = os.path.basename(model)
    tests = read_tests_beside(test_sets)
    try:
        loaded = load(model)
    except ValueError as error:
        raise ValueError(
            f"cannot open {model} as a model ({error}). If it is a corpus, write: "
            "gensim-pu train CORPUS -o MODEL --report FILE"
        ) from error
    held, lack = None, "is not a PU model"
    if reader is None and isinstance(loaded, PUModel):
        held = view_of(loaded).text
        lack = "does not hold its text. For one, name the corpus after the model"
    documents = document_labels(reader, held)
    write_report(loaded, output, reader, test_sets=tests, documents=documents, **options)
    if reader is None and held is None:
        warn(f"the report has no verdict and no refits, because {model} {lack}.")
    echo(f"Wrote {output}")
