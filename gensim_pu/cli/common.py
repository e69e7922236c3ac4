"""Options and output that the verbs share. Nothing heavy is imported until a verb runs."""

from __future__ import annotations

import dataclasses
import functools
import json
import math
import os
import pkgutil
import sys
import tempfile
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

import click

from gensim_pu.cli._loading import Loaded, load, load_model, load_vectors

if TYPE_CHECKING:
    from gensim_pu.text import TextReader

__all__ = [
    "Loaded",
    "ReadCorpus",
    "check_output",
    "corpus_argument",
    "corpus_options",
    "force_option",
    "json_option",
    "load",
    "load_model",
    "load_vectors",
    "print_json",
    "scheduler_option",
    "seed_option",
    "settings_options",
    "show_progress",
    "workers_option",
]

Verb = Callable[..., Any]
ReadCorpus = Callable[[str | Iterable[str]], "TextReader"]

corpus_argument = click.argument("corpus", nargs=-1, required=True)
json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
force_option = click.option("-f", "--force", is_flag=True, help="Overwrite existing output.")
workers_option = click.option("--workers", type=int, help="Threads to use.  [default: all cores]")
seed_option = click.option(
    "--seed", type=int, default=1, show_default=True, help="Seed of every random choice."
)


def _connect(ctx: click.Context, _: click.Parameter, address: str | None) -> Any:
    if address is None:
        return None
    try:
        from dask.distributed import Client
    except ImportError:
        raise ImportError('--scheduler needs the dask extra: pip install ".[dask]"') from None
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
max_memory_option = click.option(
    "--max-memory", metavar="SIZE", help="Keep the process within a size such as 2GB."
)
file_options = [
    click.option("--column", metavar="NAME", help="The text's column in CSV, TSV or JSON Lines."),
    click.option("--encoding", metavar="NAME", help="The files' encoding.  [default: UTF-8]"),
    click.option("--deduplicate", is_flag=True, help="Drop repeated lines or rows."),
]
_token_options = [
    click.option("--language", metavar="CODE", help="For the I of Turkish (tr) and Azeri (az)."),
    click.option(
        "--lowercase/--keep-case",
        default=None,
        help="Letter case.  [default: lower, but kept with --pretokenized or --tokenizer]",
    ),
    click.option("--strip-marks", is_flag=True, help="Remove accents and tone marks."),
    click.option("--pretokenized", is_flag=True, help="Split at white space only."),
    tokenizer_option,
]
_settings_options = [
    click.option("--vector-size", type=int, help="Dimensions of a vector."),
    click.option("--window", type=int, help="Words on each side that count as context."),
    click.option("--min-count", type=int, help="Leave out words seen less often.  [default: 5]"),
    click.option("--epochs", type=int, help="Most sweeps of the solver."),
    click.option("--rho", type=float, help="Weight of pairs never seen.  [default: 0.0625]"),
    click.option("--preset", metavar="NAME", help="'paper' gives the published settings."),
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
    from gensim_pu.text import TextReader

    if pretokenized:
        if "tokenizer" in options:
            raise click.UsageError("Give --pretokenized or --tokenizer, not both.")
        options["tokenizer"] = str.split
    return functools.partial(TextReader, **options)


#: Gives the verb `read_corpus`, which turns a path, or several, into a `TextReader`.
corpus_options = option_group(file_options + _token_options, "read_corpus", _corpus_reader)
#: Gives the verb `settings`, a dict of the `PUModel` arguments that the user set.
settings_options = option_group(_settings_options, "settings", dict)


def show_progress() -> bool:
    """Whether someone is watching: progress bars go to a terminal only."""
    return sys.stderr.isatty()


def check_output(path: str | os.PathLike[str], force: bool, inputs: Iterable[str] = ()) -> None:
    """Refuse, before any long work, a path that cannot be written or that holds a file.

    Not even `force` replaces one of the `inputs`.
    """
    name = os.fspath(path)
    if os.path.realpath(name) in map(os.path.realpath, inputs):
        raise FileExistsError(f"{name} is also an input: choose another place for the output")
    if "://" in name:
        if not force:
            raise FileExistsError(f"cannot tell whether {name} exists: add --force to write it")
        return
    if os.path.isdir(name) or not os.path.basename(name):
        raise IsADirectoryError(f"the output {name!r} names a folder: give a file name")
    if os.path.lexists(name) and not force:
        raise FileExistsError(f"{name} exists: choose another name, or add --force to replace it")
    folder = os.path.dirname(name) or "."
    if not os.path.isdir(folder):
        raise FileNotFoundError(f"cannot write {name}: the folder {folder} does not exist")
    try:
        tempfile.NamedTemporaryFile(dir=folder, prefix=os.path.basename(name)).close()
    except OSError as error:
        raise OSError(f"cannot write {name}: {error.strerror}") from error


def print_json(result: Any) -> None:
    """Print dicts, lists, dataclasses, named tuples and NumPy values as standard JSON."""
    in_unicode = "utf" in (getattr(sys.stdout, "encoding", None) or "utf").lower()
    click.echo(json.dumps(_plain(result), ensure_ascii=not in_unicode, indent=2))


def _plain(value: Any) -> Any:
    if dataclasses.is_dataclass(value):
        value = {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    elif hasattr(value, "_asdict"):
        value = value._asdict()
    elif hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, Mapping):
        return {str(key): _plain(item) for key, item in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [_plain(item) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return os.fspath(value) if isinstance(value, os.PathLike) else value
