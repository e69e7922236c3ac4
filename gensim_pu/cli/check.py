"""``gensim-pu check``"""

from gensim_pu.cli._analysis import (
    BASELINES,
    DOCUMENTS,
    SOURCE,
    baselines,
    optional_corpus,
    read_source,
)
from gensim_pu.cli._command import verb
from gensim_pu.cli._options import MANY_FITS, TABLE, resources
from gensim_pu.cli._output import print_result


@verb("check", *SOURCE, DOCUMENTS, BASELINES, MANY_FITS, TABLE)
@optional_corpus
def command(corpus: tuple[str, ...]) -> None:
    """Say how far vectors from a corpus can be trusted.

    \b
    Examples:
      gensim-pu check news.csv --column text --documents lines
      gensim-pu check letters/ --documents files --json

    It needs no test set. The verdict comes first, then each finding with its level: good, caution
    or bad.
    """
    from gensim_pu.analysis import check

    options = {"baselines": baselines(), **resources()}
    source, documents = read_source(corpus)
    found = check(source, documents=documents, **options)
    print_result(found.to_dict(), found)
