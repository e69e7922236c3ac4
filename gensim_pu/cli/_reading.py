"""The options that say how to read a corpus, and the `TextReader` that they make."""

import pkgutil
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

import click

from gensim_pu._utils.validation import without_none
from gensim_pu.cli._command import INPUT, Options, option, value

if TYPE_CHECKING:
    from gensim_pu.documents import TextReader

_CONDITION = re.compile(r"\s*(.+?)\s*(<=|>=|!=|==|=|<|>)\s*(.*?)\s*", re.DOTALL)


def _parse_conditions(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> Any:
    """The keyword arguments of `where`. Several values of one key are alternatives."""
    if not given:
        return None
    from gensim_pu.documents.metadata import Comparisons

    wanted: dict[str, Comparisons] = {}
    alternatives: dict[str, list[str]] = {}
    for condition in given:
        match = _CONDITION.fullmatch(condition)
        if match is None:
            raise click.BadParameter(f"write KEY=VALUE, such as party=Whig, not {condition!r}")
        key, sign, bound = match.groups()
        wanted.setdefault(key, Comparisons([]))
        if sign in ("=", "=="):
            alternatives.setdefault(key, []).append(bound)
        else:
            wanted[key].parts.append((sign, [bound]))
    for key, values in alternatives.items():
        wanted[key].parts.append(("=", values))
    return wanted


def _parse_replacements(_: click.Context, __: click.Parameter, given: tuple[str, ...]) -> Any:
    pairs: dict[str, str] = {}
    for pair in given:
        split = pair.find("=", 1)  # The first character may itself be =.
        if split < 0:
            raise click.BadParameter(f"write OLD=NEW, such as ſ=s, not {pair!r}")
        old, new = pair[:split], pair[split + 1 :]
        if pairs.setdefault(old, new) != new:
            raise click.BadParameter(f"{old!r} is given two replacements")
    return pairs or None


def _parse_delimiter(_: click.Context, __: click.Parameter, given: str | None) -> str | None:
    if given in ("tab", r"\t"):  # A tab itself is hard to type in a shell.
        return "\t"
    return given


def _import_function(_: click.Context, __: click.Parameter, name: str | None) -> Any:
    if name is None:
        return None
    try:
        return pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise click.BadParameter(f"cannot import {name} ({error})") from error


def delimiter_option(flag: str) -> click.Option:
    text = "What separates a table's cells, such as ; or tab.  [default: detected]"
    return option(flag, metavar="CHARACTER", callback=_parse_delimiter, help=text)


corpus_argument = click.argument("corpus", type=INPUT, nargs=-1, required=True)
FILES = Options(
    "Reading the files",
    option("--format", metavar="NAME", help="Such as text or conllu.  [default: by suffix]"),
    option("--column", metavar="NAME", help="The text's column: a name, position or dotted path."),
    option("--header/--no-header", default=None, help="Whether a table's first row holds names."),
    delimiter_option("--delimiter"),
    option("--tier", metavar="NAME", help="The tier of an ELAN file."),
    option("--encoding", metavar="NAME", help="The files' encoding.  [default: UTF-8]"),
    option(
        "--unwrap/--no-unwrap",
        default=None,
        help="Join wrapped lines.  [default: for PDF and plainly hard-wrapped text]",
    ),
    option("--deduplicate", is_flag=True, help="Drop repeated texts."),
    option(
        "--name-pattern",
        metavar="PATTERN",
        help="Take metadata from files' names, as in '{country}_{year}.txt'.",
    ),
    option(
        "--metadata",
        type=INPUT,
        metavar="TABLE",
        help="More metadata, joined on the columns that it shares with the texts.",
    ),
    option(
        "--where",
        metavar="KEY=VALUE",
        multiple=True,
        callback=_parse_conditions,
        help="Keep texts by their metadata; also != < <= > >=. Repeatable.",
    ),
)
tokenizer = option(
    "--tokenizer",
    metavar="MODULE:FUNCTION",
    callback=_import_function,
    help="Your own word splitter, such as jieba:lcut.",
)
TOKENS = Options(
    "Splitting into words",
    option("--language", metavar="CODE", help="A language's own rules, such as tr or fr."),
    option(
        "--lowercase/--keep-case",
        default=None,
        help="Letter case.  [default: lower, but kept with --pretokenized or --tokenizer]",
    ),
    option("--strip-marks", is_flag=True, help="Remove accents and tone marks."),
    option("--word-chars", metavar="CHARACTERS", help="Keep these in words too."),
    option(
        "--replace",
        metavar="OLD=NEW",
        multiple=True,
        callback=_parse_replacements,
        help="Map one spelling onto another. Repeatable.",
    ),
    option(
        "--segment/--no-segment",
        default=None,
        help="Find words in scripts without spaces.  [default: if needed]",
    ),
    option("--pretokenized", is_flag=True, help="Split at white space only."),
    tokenizer,
)
#: The parameters that have no use without a CORPUS.
READING = (*FILES.names, *TOKENS.names)

WORD_LIST = Options(
    "Options", option("--word-list", type=INPUT, metavar="FILE", help="More words, one a line.")
)


def read_corpus(corpus: str | Iterable[str], **changes: Any) -> "TextReader":
    """The reader that the verb's options ask for, but for `changes`. None takes an option back."""
    from gensim_pu.documents import TextReader

    options = without_none(**(FILES.values() | TOKENS.values() | changes))
    if options.pop("pretokenized", False):
        if "tokenizer" in options:
            raise click.UsageError("Give --pretokenized or --tokenizer, not both.")
        options["tokenizer"] = str.split
    wanted = options.pop("where", None)
    reader = TextReader(corpus, **options)
    if wanted:
        reader = reader.where(**wanted)
    return reader


def listed_words(words: tuple[str, ...]) -> list[str]:
    """The typed words and those of --word-list, which has the corpus's --encoding."""
    from gensim_pu.documents.word_lists import read_word_list

    if value("word_list") is None:
        return list(words)
    return [*words, *read_word_list(value("word_list"), value("encoding"))]
