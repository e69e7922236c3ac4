"""``gensim-pu compare-corpora``"""

import click

from gensim_pu.cli._analysis import ALL, WORD_TESTS, differing_words, document_labels
from gensim_pu.cli._command import INPUT, Options, option, verb
from gensim_pu.cli._options import MANY_FITS, SETTINGS, TABLE, resources, topn_option
from gensim_pu.cli._output import print_result
from gensim_pu.cli._reading import FILES, TOKENS, WORD_LIST, listed_words, read_corpus

_DOCUMENTS = Options(
    "What is independent (give one)",
    option("--documents", type=click.Choice(["lines", "files"]), help="Each line or each file."),
    option("--document-column", metavar="NAME", help="The column of authors, or other sources."),
)
_SHARED = (_DOCUMENTS, WORD_LIST, WORD_TESTS, ALL, FILES, TOKENS, SETTINGS, MANY_FITS, TABLE)


@verb("compare-corpora", *_SHARED)
@click.argument("a", type=INPUT)
@click.argument("b", type=INPUT)
@click.option("-w", "--word", "words", multiple=True, help="Test only these. Repeatable.")
@topn_option(5, "Neighbours on each side.")
def command(a: str, b: str, words: tuple[str, ...], topn: int) -> None:
    """Find the words that two corpora use differently.

    \b
    Examples:
      gensim-pu compare-corpora 1990s/ 2010s/ --documents files
      gensim-pu compare-corpora left.csv right.csv --column speech --document-column speaker -w tax

    A and B are files, folders, globs or URIs. P-values come from permuting whole documents, and
    are corrected for all the words tested. JSON and CSV have a row for each of them.
    """
    from gensim_pu.analysis import compare_corpora

    readers = read_corpus(a), read_corpus(b)
    asked = listed_words(words) or None
    documents = [document_labels(reader) for reader in readers]
    options = WORD_TESTS.values() | SETTINGS.values() | resources()
    found = compare_corpora(*readers, words=asked, topn=topn, documents=documents, **options)
    print_result(found, differing_words(found), found)
