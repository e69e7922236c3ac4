"""``gensim-pu check``"""

from gensim_pu.cli._analysis import BASELINES, DOCUMENTS, SOURCE, read_source
from gensim_pu.cli._command import value, verb
from gensim_pu.cli._options import MANY_FITS, TABLE
from gensim_pu.cli._output import print_result


@verb("check", *SOURCE, DOCUMENTS, BASELINES, MANY_FITS, TABLE)
def command() -> None:
    """Say how far vectors from a corpus can be trusted.

    \b
    Examples:
      gensim-pu check news.csv --column text --documents lines
      gensim-pu check letters/ --documents files --json

    It needs no test set. The verdict comes first, then each finding with its level: good, caution
    or bad.
    """
    from gensim_pu.analysis import check

    source, options = read_source()
    found = check(source, baselines=value("baselines"), **options)
    print_result(found.to_dict(), found)
