"""``gensim-pu expand``"""

from typing import Any

import click

from gensim_pu.cli._analysis import (
    DOCUMENTS,
    SOURCE,
    optional_corpus,
    read_source,
    resamples_option,
)
from gensim_pu.cli._command import verb
from gensim_pu.cli._options import MANY_FITS, TABLE, resources, topn_option
from gensim_pu.cli._output import print_result
from gensim_pu.cli._reading import listed_words, word_list_option


@verb("expand", *SOURCE, DOCUMENTS, MANY_FITS, TABLE)
@optional_corpus
@click.option("-w", "--word", "words", multiple=True, help="A word, or such as tax*. Repeatable.")
@word_list_option
@click.option("--exclude", metavar="WORD", multiple=True, help="Never propose this word.")
@topn_option(30)
@resamples_option
def command(
    corpus: tuple[str, ...], words: Any, word_list: str | None, n_resamples: int, **options: Any
) -> None:
    """Grow a word list, with the chance that each candidate is real.

    \b
    Examples:
      gensim-pu expand notes.txt -w fever -w cough -w nausea
      gensim-pu expand notes.txt --word-list symptoms.txt -n 100 --json

    The chance is the probability that ten times as much text would confirm the word, and support
    is the share of refits that propose it. Words of your list that are not in the vocabulary are
    named.
    """
    from gensim_pu.analysis.stability.interface import find_seeds, resample

    seeds = listed_words(words, word_list)
    if not seeds:
        raise click.UsageError("Give a --word or a --word-list.")
    source, documents = read_source(corpus)
    find_seeds(source.lookup(), seeds)  # A slip should show before the refits.
    refits = resample(source, n_resamples=n_resamples, documents=documents, **resources())
    found = refits.expand(seeds, **options)
    print_result({"seeds": found.seeds, "missing": found.missing, "candidates": found}, found)
