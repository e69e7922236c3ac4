"""``gensim-pu expand``"""

from typing import Any

import click

from gensim_pu.cli import _analysis, _options
from gensim_pu.cli._output import print_result


@click.command("expand")
@click.option(
    "-w",
    "--word",
    "words",
    multiple=True,
    help="A word, or a pattern such as tax*. May be repeated.",
)
@click.option("--word-list", metavar="FILE", help="The list so far, one word a line.")
@click.option("--exclude", metavar="WORD", multiple=True, help="Never propose this word.")
@_options.topn_option(30)
@_analysis.resamples_option
@_analysis.source_options
@_analysis.document_options
@_analysis.running_options
@_options.table_options
def command(
    words: tuple[str, ...],
    word_list: str | None,
    exclude: tuple[str, ...],
    topn: int,
    n_resamples: int,
    source: _analysis.CorpusOptions,
    units: _analysis.DocumentOptions,
    running: dict[str, Any],
    as_json: bool,
) -> None:
    """Grow a word list, with the chance that each candidate is real.

    The chance is the probability that ten times as much text would confirm the word, and support
    is the share of refits that propose it. Words of your list that are not in the vocabulary are
    named.

    \b
    Examples:
      gensim-pu expand notes.txt -w fever -w cough -w nausea
      gensim-pu expand notes.txt --word-list symptoms.txt -n 100 --json
    """
    from gensim_pu.analysis.stability.interface import find_seeds, resample

    seeds = _analysis.listed_words(words, word_list)
    if not seeds:
        raise click.UsageError("Give a --word or a --word-list.")
    corpus, documents = source.read(units)
    find_seeds(corpus.lookup(), seeds)  # A slip should show before the refits.
    refits = resample(corpus, n_resamples=n_resamples, documents=documents, **running)
    found = refits.expand(seeds, topn, exclude=exclude)
    print_result(
        as_json, {"seeds": found.seeds, "missing": found.missing, "candidates": found}, found
    )
