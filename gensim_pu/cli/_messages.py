"""Errors and warnings as single lines, with control characters escaped."""

import logging
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import click

from gensim_pu._utils.table import format_value
from gensim_pu.cli._output import echo


class _Messages(logging.Handler):
    """Prints each warning once, whether it was logged or raised, and any lesser log records."""

    def __init__(self) -> None:
        super().__init__()
        self.setFormatter(logging.Formatter("%(asctime)s %(message)s"))
        self._shown: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if record.levelno >= logging.WARNING:
            self.warn(record.getMessage())
        else:
            echo(self.format(record), err=True)

    def warn(self, message: object, *_: object, **__: object) -> None:
        line = _one_line(str(message))
        if line not in self._shown:
            self._shown.add(line)
            echo(f"Warning: {line}", err=True)


def usage_mistake(error: click.UsageError) -> click.UsageError:
    """The same error without its context, so that click puts no lines of usage above it."""
    return click.UsageError(_one_line(f"{error.format_message()} (see --help)"))


@contextmanager
def plain_messages(ctx: click.Context) -> Iterator[None]:
    """Run a verb so that a user's mistake, or a warning, is one line on standard error."""
    logger, messages = logging.getLogger("gensim_pu"), _Messages()
    if ctx.params["verbose"]:
        logger = logging.getLogger()
        ctx.call_on_close(partial(logger.setLevel, logger.level))
        logger.setLevel(logging.INFO)
    logger.addHandler(messages)
    try:
        with warnings.catch_warnings():
            warnings.showwarning = messages.warn
            yield
    except click.UsageError as error:
        raise usage_mistake(error) from error
    except BrokenPipeError:
        raise  # click ends quietly when `head` closes the pipe.
    except (ValueError, TypeError, OSError, ImportError, MemoryError) as error:
        if ctx.params["verbose"]:
            echo(traceback.format_exc(), err=True)
        raise click.ClickException(_one_line(_describe(error))) from error
    finally:
        logger.removeHandler(messages)


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror and error.filename:
        return f"{error.filename}: {error.strerror}"
    return getattr(error, "strerror", None) or str(error) or type(error).__name__


def _one_line(message: str) -> str:
    return format_value(" ".join(message.split()))
