"""``gensim-pu lexicon``"""

from collections.abc import Callable
from itertools import islice
from typing import TYPE_CHECKING, Any

import click

from gensim_pu._utils.validation import without_none
from gensim_pu.cli import _options
from gensim_pu.cli._output import check_output, flat_table, print_result
from gensim_pu.cli._reading import make_reader

if TYPE_CHECKING:
    from gensim_pu.documents import TextReader

_OTHER_OPTIONS = [
    click.option("--other-format", metavar="NAME", help="OTHER's format."),
    click.option("--other-column", metavar="NAME", help="OTHER's column."),
    click.option("--other-tier", metavar="NAME", help="OTHER's tier."),
    click.option("--other-encoding", metavar="NAME", help="OTHER's encoding."),
    click.option("--other-language", metavar="CODE", help="OTHER's own rules, such as fr."),
]
_N_EXAMPLES = 10


@click.command("lexicon")
@click.argument("own")
@click.argument("other")
@click.option("-o", "--output", required=True, metavar="FILE", help="The table to write, as TSV.")
@click.option(
    "--key", metavar="NAME", multiple=True, help="Pair texts by this metadata. Repeatable."
)
@_options.option_group(_options.file_options, "reading", dict)
@_options.token_options
@_options.option_group(_OTHER_OPTIONS, "for_other", dict)
@_options.force_option
@_options.json_option
def command(
    own: str,
    other: str,
    output: str,
    key: tuple[str, ...],
    reading: dict[str, Any],
    read_corpus: Callable[..., "TextReader"],
    for_other: dict[str, Any],
    force: bool,
    as_json: bool,
) -> None:
    """Learn each word's translations from a translated text.

    OWN is the text in your corpus's language, and OTHER is the same text in a large language. Each
    is a file, folder or glob. Their texts are paired by position, unless you give a --key. The
    options on spelling are for OWN. Those on files are for OTHER too, if it has the same format.

    \b
    Examples:
      gensim-pu lexicon news.sw.txt news.en.txt -o words.tsv
      gensim-pu lexicon pairs.csv pairs.csv --column swahili --other-column english -o words.tsv
      gensim-pu lexicon wolof/ english/ --key verse -o words.tsv
    """
    from gensim_pu.documents.formats.columns import MissingColumnError
    from gensim_pu.lexicon import Lexicon, check_table_name

    ours = read_corpus(own, **reading)
    given = {name.removeprefix("other_"): value for name, value in for_other.items()}
    theirs = _other_reader(other, ours, reading, given)
    check_table_name(output)
    check_output(output, force, inputs=[*ours.files, *theirs.files])
    try:
        lexicon = Lexicon.from_parallel(ours, theirs, key=list(key) or None)
    except MissingColumnError as error:
        raise ValueError(f"{str(error).rstrip('.')}. OTHER's column is --other-column") from error
    lexicon.save(output)

    # Spread over the better attested words, since the very commonest have no plain translation.
    step = max(len(lexicon) // (20 * _N_EXAMPLES), 1)
    examples = flat_table(
        {"word": word, **lexicon.translations(word)[0]._asdict()}
        for word in islice(lexicon, step - 1, step * _N_EXAMPLES, step)
    )
    facts = {"file": output, "words": len(lexicon), "examples": examples.to_dicts()}
    print_result(as_json, facts, f"{examples}\nSaved {len(lexicon):,} words to {output}")


def _other_reader(
    other: str, ours: "TextReader", reading: dict[str, Any], given: dict[str, Any]
) -> "TextReader":
    from gensim_pu._utils.files import find_files
    from gensim_pu.documents.formats import format_of

    files = find_files(other)
    if files == ours.files and not given.keys() & {"column", "tier"}:
        raise click.UsageError(
            "OWN and OTHER are the same text: add --other-column or another file."
        )
    is_alike = set(map(format_of, files)) == set(map(format_of, ours.files))
    shared = reading if is_alike else without_none(where=reading.get("where"))
    return make_reader(other, **shared | given)
