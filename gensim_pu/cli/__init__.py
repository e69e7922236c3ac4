"""The ``gensim-pu`` command. Each module here is one verb, unless its name starts with `_`.

Verbs import gensim and NumPy inside their functions, so that ``--help`` is quick.
"""

import atexit
import gc
import pkgutil
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import click

from gensim_pu import __version__
from gensim_pu.cli._messages import plain_messages, usage_mistake

__all__ = ["main"]


class _Verbs(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args or ["--help"])
        except click.UsageError as error:
            raise usage_mistake(error) from error

    def invoke(self, ctx: click.Context) -> Any:
        with plain_messages(ctx):
            return super().invoke(ctx)


@click.group("gensim-pu", cls=_Verbs, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="gensim-pu")
@click.option("-v", "--verbose", is_flag=True, help="Log each stage, and show tracebacks.")
def cli(verbose: bool) -> None:
    """Word vectors from a small corpus, by PU learning.

    \b
    Examples:
      gensim-pu demo
      gensim-pu train news.csv --column text -o news.model
      gensim-pu similar news.model election
      gensim-pu train --help
    """


for _module in pkgutil.iter_modules(__path__):
    if not _module.name.startswith("_"):
        cli.add_command(import_module(f"{__name__}.{_module.name}").command)


def main(args: Sequence[str] | None = None) -> None:
    """Run the command and exit with its status."""
    # A console that cannot show a word must not end the run.
    if hasattr(sys.stdout, "reconfigure"):
        sys.stdout.reconfigure(errors="backslashreplace")
    # Python's last search for garbage, through all of SciPy, would take longer than a query.
    atexit.register(gc.freeze)
    cli.main(args, prog_name="gensim-pu")
