"""Errors and warnings as single lines, in the command line's own terms."""

import logging
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import click

# How messages of the Python API name an argument: `column=`, `encoding='cp1252'`, `subwords=True`.
_ARGUMENT = re.compile(r"`?(?<![\w/.-])([a-z_]+)=(True\b|(?=[\w'\"-]))?`?")


class _UsageMistake(click.ClickException):
    exit_code = 2


def usage_mistake(error: click.UsageError, ctx: click.Context) -> click.ClickException:
    """click's own message, without the three lines of usage that it puts above."""
    verb = f" {ctx.invoked_subcommand}" if ctx.invoked_subcommand else ""
    message = " ".join(error.format_message().split())
    return _UsageMistake(f"{message} (see 'gensim-pu{verb} --help')")


@contextmanager
def plain_messages(ctx: click.Context) -> Iterator[None]:
    """Run a verb so that a user's mistake, or a warning, is one line on standard error."""
    verbose = ctx.params["verbose"]
    shown: set[str] = set()

    def warn(message: object, *_: object, **__: object) -> None:
        if (line := _one_line(str(message), ctx)) not in shown:
            shown.add(line)
            click.echo(f"Warning: {line}", err=True)

    class LoggedWarnings(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            warn(record.getMessage())

    logger, handler = logging.getLogger("gensim_pu"), LoggedWarnings(logging.WARNING)
    if verbose:
        logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")
    else:
        logger.addHandler(handler)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = warn
            yield
    except click.UsageError as error:
        raise usage_mistake(error, ctx) from error
    except BrokenPipeError:
        raise  # click ends quietly when `head` closes the pipe.
    except (ValueError, TypeError, OSError, ImportError, MemoryError) as error:
        if verbose:
            raise
        raise click.ClickException(_one_line(_describe(error), ctx)) from error
    finally:
        logger.removeHandler(handler)


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"{error.filename}: {error.strerror}" if error.filename else error.strerror
    return str(error) or type(error).__name__


def _one_line(message: str, ctx: click.Context) -> str:
    """Join the lines, and spell Python's arguments as the running verb's options."""
    assert isinstance(ctx.command, click.Group)
    verb = ctx.command.get_command(ctx, ctx.invoked_subcommand or "")
    options = {name for parameter in (verb.params if verb else []) for name in parameter.opts}

    def as_option(match: re.Match[str]) -> str:
        option = "--" + match[1].replace("_", "-")
        if option not in options:
            return match[0]
        return f"{option} " if match[2] == "" else option

    return _ARGUMENT.sub(as_option, " ".join(message.split()))
