"""Options that the verbs share. Nothing heavy is imported until a verb runs."""

from __future__ import annotations

import functools
import pkgutil
import sys
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from gensim_pu._utils.validation import require_extra
from gensim_pu.cli._reading import make_reader, parse_conditions, parse_replacements

if TYPE_CHECKING:
    from gensim_pu.documents import TextReader

Verb = Callable[..., Any]
ReadCorpus = Callable[[str | Iterable[str]], "TextReader"]

_CSV = "gensim_pu.csv"
_JSON_HELP = "Print the result as JSON."

corpus_argument = click.argument("corpus", nargs=-1, required=True)
json_option = click.option("--json", "as_json", is_flag=True, help=_JSON_HELP)
force_option = click.option("-f", "--force", is_flag=True, help="Overwrite existing output.")
workers_option = click.option("--workers", type=int, help="Threads to use.  [default: all cores]")
seed_option = click.option(
    "--seed", type=int, default=1, show_default=True, help="Seed of every random choice."
)


def _note_csv(ctx: click.Context, _: click.Parameter, given: bool) -> None:
    ctx.meta[_CSV] = given


def _refuse_with_csv(_: click.Context, __: click.Parameter, given: bool) -> bool:
    if given and wants_csv():
        raise click.UsageError("Give --json or --csv, not both.")
    return given


def table_options(verb: Verb) -> Verb:
    """Gives the verb `as_json`, and adds --csv, which `print_result` then obeys."""
    as_json = click.option(
        "--json", "as_json", is_flag=True, callback=_refuse_with_csv, help=_JSON_HELP
    )
    as_csv = click.option(
        "--csv",
        is_flag=True,
        is_eager=True,
        expose_value=False,
        callback=_note_csv,
        help="Print the table as CSV, for R or a spreadsheet.",
    )
    return as_json(as_csv(verb))


def wants_csv() -> bool:
    ctx = click.get_current_context(silent=True)
    return bool(ctx and ctx.meta.get(_CSV))


def _connect(ctx: click.Context, _: click.Parameter, address: str | None) -> Any:
    if address is None:
        return None
    require_extra("dask", "--scheduler")
    from dask.distributed import Client

    return ctx.with_resource(Client(address))


scheduler_option = click.option(
    "--scheduler",
    "client",
    metavar="ADDRESS",
    callback=_connect,
    help="Run the fits on this Dask scheduler.",
)


def _import_function(_: click.Context, __: click.Parameter, name: str | None) -> Any:
    try:
        return None if name is None else pkgutil.resolve_name(name)
    except (ImportError, AttributeError, ValueError) as error:
        raise click.BadParameter(f"cannot import {name} ({error})") from error


tokenizer_option = click.option(
    "--tokenizer",
    metavar="MODULE:FUNCTION",
    callback=_import_function,
    help="Your own word splitter, such as jieba:lcut.",
)
prior_option = click.option(
    "--prior", metavar="SOURCE", help="Lean on a vector file, or an encoder's name or folder."
)
lexicon_option = click.option(
    "--lexicon",
    "lexicons",
    metavar="FILE",
    multiple=True,
    help="A table of words and their translations. Repeatable.",
)
max_memory_option = click.option(
    "--max-memory", metavar="SIZE", help="Keep the process within a size such as 2GB."
)
file_options = [
    click.option("--format", metavar="NAME", help="Such as text or conllu.  [default: by suffix]"),
    click.option(
        "--column", metavar="NAME", help="The text's column: a name, position or dotted path."
    ),
    click.option(
        "--header/--no-header", default=None, help="Whether a table's first row holds names."
    ),
    click.option("--tier", metavar="NAME", help="The tier of an ELAN file."),
    click.option("--encoding", metavar="NAME", help="The files' encoding.  [default: UTF-8]"),
    click.option(
        "--unwrap/--no-unwrap",
        default=None,
        help="Join wrapped lines and hyphenated words.  [default: for PDF]",
    ),
    click.option("--deduplicate", is_flag=True, help="Drop repeated texts."),
    click.option(
        "--where",
        metavar="KEY=VALUE",
        multiple=True,
        callback=parse_conditions,
        help="Keep texts by their metadata; also != < <= > >=. Repeatable.",
    ),
]
_token_options = [
    click.option("--language", metavar="CODE", help="A language's own rules, such as tr or fr."),
    click.option(
        "--lowercase/--keep-case",
        default=None,
        help="Letter case.  [default: lower, but kept with --pretokenized or --tokenizer]",
    ),
    click.option("--strip-marks", is_flag=True, help="Remove accents and tone marks."),
    click.option("--word-chars", metavar="CHARACTERS", help="Keep these in words too."),
    click.option(
        "--replace",
        metavar="OLD=NEW",
        multiple=True,
        callback=parse_replacements,
        help="Map one spelling onto another. Repeatable.",
    ),
    click.option(
        "--segment/--no-segment",
        default=None,
        help="Find words in scripts without spaces.  [default: if needed]",
    ),
    click.option("--pretokenized", is_flag=True, help="Split at white space only."),
    tokenizer_option,
]
_optional_seed = click.option("--seed", type=int, help="Seed of every random choice.  [default: 1]")
_settings_options = [
    click.option("--vector-size", type=int, help="Dimensions of a vector."),
    click.option("--window", type=int, help="Words on each side that count as context."),
    click.option("--min-count", type=int, help="Leave out words seen less often.  [default: 5]"),
    click.option("--epochs", type=int, help="Most sweeps of the solver."),
    click.option("--rho", type=float, help="Weight of pairs never seen.  [default: 0.0625]"),
    click.option(
        "--preset",
        metavar="NAME",
        help="'syntax' suits synonyms and tagging; 'paper' is the published method.",
    ),
    click.option(
        "--syntax-weight", type=float, help="Weight of grammar against topic.  [default: 1]"
    ),
    click.option(
        "--subwords",
        is_flag=True,
        default=None,
        help="Use spelling too, for rare and inflected words.",
    ),
]


def option_group(options: list[Any], name: str, build: Verb) -> Callable[[Verb], Verb]:
    """Add the options to a verb, which gets `build(**those given)` as its argument `name`."""

    def decorate(verb: Verb) -> Verb:
        @functools.wraps(verb)
        def gathered(*args: Any, **values: Any) -> Any:
            given = {key: value for key in keys if (value := values.pop(key)) is not None}
            return verb(*args, **values, **{name: build(**given)})

        for option in reversed(options):
            option(gathered)
        keys = [p.name for p in gathered.__click_params__[-len(options) :]]  # type: ignore[attr-defined]
        return gathered

    return decorate


def _corpus_reader(pretokenized: bool, **options: Any) -> ReadCorpus:
    if pretokenized:
        if "tokenizer" in options:
            raise click.UsageError("Give --pretokenized or --tokenizer, not both.")
        options["tokenizer"] = str.split
    return functools.partial(make_reader, **options)


#: Gives the verb `read_corpus`, which turns a path, or several, into a `TextReader`.
corpus_options = option_group(file_options + _token_options, "read_corpus", _corpus_reader)
#: As `corpus_options`, for a verb that gathers the options on files itself.
token_options = option_group(_token_options, "read_corpus", _corpus_reader)
#: Gives the verb `settings`, a dict of the `PUModel` arguments that the user set.
settings_options = option_group([*_settings_options, _optional_seed], "settings", dict)
training_options = option_group([*_settings_options, seed_option], "settings", dict)


def topn_option(default: int = 10) -> Callable[[Verb], Verb]:
    kind = click.IntRange(min=1)
    return click.option(
        "-n", "--topn", type=kind, default=default, show_default=True, help="Words to list."
    )


def refuse_given(names: Iterable[str], reason: str) -> None:
    """A usage error if the user typed the option of any of these parameters."""
    ctx, names = click.get_current_context(), set(names)
    for option in ctx.command.params:
        if (
            option.name in names
            and ctx.get_parameter_source(option.name) == ParameterSource.COMMANDLINE
        ):
            raise click.UsageError(f"{'/'.join(option.opts + option.secondary_opts)} {reason}.")


def show_progress() -> bool:
    """Whether someone is watching: progress bars go to a terminal only."""
    return sys.stderr.isatty()
