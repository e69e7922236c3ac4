"""``gensim-pu expand``"""

import click

from gensim_pu.cli._analysis import DOCUMENTS, RESAMPLES, SOURCE, read_source
from gensim_pu.cli._command import verb
from gensim_pu.cli._options import MANY_FITS, TABLE, topn_option
from gensim_pu.cli._output import print_result
from gensim_pu.cli._reading import WORD_LIST, listed_words


@verb("expand", WORD_LIST, RESAMPLES, *SOURCE, DOCUMENTS, MANY_FITS, TABLE)
@click.option("-w", "--word", "words", multiple=True, help="A word, or such as tax*. Repeatable.")
@click.option("--exclude", metavar="WORD", multiple=True, help="Never propose this word.")
@topn_option(30)
def command(words: tuple[str, ...], exclude: tuple[str, ...], topn: int) -> None:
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

    seeds = listed_words(words)
    if not seeds:
        raise click.UsageError("Give a --word or a --word-list.")
    source, options = read_source()
    find_seeds(source.lookup(), seeds)  # A slip should show before the refits.
    found = resample(source, **options).expand(seeds, topn=topn, exclude=exclude)
    print_result({"seeds": found.seeds, "missing": found.missing, "candidates": found}, found)
