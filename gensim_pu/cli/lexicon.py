"""``gensim-pu lexicon``"""

from typing import TYPE_CHECKING

import click

from gensim_pu.cli._command import INPUT, Options, option, verb
from gensim_pu.cli._options import FORCE, JSON
from gensim_pu.cli._output import print_result
from gensim_pu.cli._reading import FILES, TOKENS, delimiter_option, read_corpus
from gensim_pu.cli._saving import check_output

if TYPE_CHECKING:
    from gensim_pu.documents import TextReader

_OTHER = Options(
    "Reading OTHER",
    option("--other-format", metavar="NAME", help="OTHER's format."),
    option("--other-column", metavar="NAME", help="OTHER's column."),
    delimiter_option("--other-delimiter"),
    option("--other-tier", metavar="NAME", help="OTHER's tier."),
    option("--other-encoding", metavar="NAME", help="OTHER's encoding."),
    option("--other-language", metavar="CODE", help="OTHER's own rules, such as fr."),
)


@verb("lexicon", FILES, TOKENS, _OTHER, FORCE, JSON)
@click.argument("own", type=INPUT)
@click.argument("other", type=INPUT)
@click.option("-o", "--output", required=True, metavar="FILE", help="The table to write, as TSV.")
@click.option("--key", metavar="NAME", multiple=True, help="Pair texts by this. Repeatable.")
def command(own: str, other: str, output: str, key: tuple[str, ...]) -> None:
    """Learn each word's translations from a translated text.

    \b
    Examples:
      gensim-pu lexicon news.sw.txt news.en.txt -o words.tsv
      gensim-pu lexicon pairs.csv pairs.csv --column swahili --other-column english -o words.tsv
      gensim-pu lexicon wolof/ english/ --key verse -o words.tsv

    OWN is the text in your corpus's language, and OTHER is the same text in a large language. Each
    is a file, folder or glob. Their texts are paired by position, unless you give a --key. The
    options on spelling are for OWN. Those on files are for OTHER too, if it has the same format.
    """
    from gensim_pu.documents.formats.columns import MissingColumnError
    from gensim_pu.lexicon import Lexicon, check_table_name

    ours = read_corpus(own)
    theirs = _other_reader(other, ours)
    check_table_name(output)
    check_output(output)
    try:
        lexicon = Lexicon.from_parallel(ours, theirs, key=list(key) or None)
    except MissingColumnError as error:
        raise ValueError(f"{str(error).rstrip('.')}. OTHER's column is --other-column") from error
    lexicon.save(output)
    facts = {"file": output, "words": len(lexicon)}
    print_result(facts, f"Saved {len(lexicon):,} words to {output}")


def _other_reader(other: str, ours: "TextReader") -> "TextReader":
    from gensim_pu._utils.files import find_files
    from gensim_pu.documents.formats import format_of

    given = {name.removeprefix("other_"): each for name, each in _OTHER.values().items()}
    files = find_files(other)
    if files == ours.files and not given.keys() & {"column", "tier"}:
        raise click.UsageError(
            "OWN and OTHER are the same text: add --other-column or another file."
        )
    left_out = dict.fromkeys(TOKENS.names)
    if set(map(format_of, files)) != set(map(format_of, ours.files)):
        left_out.update(dict.fromkeys(name for name in FILES.names if name != "where"))
    return read_corpus(other, **(left_out | given))
