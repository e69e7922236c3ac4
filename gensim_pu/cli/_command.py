"""A verb, and the groups of options that verbs share.

A verb's function gets its own parameters as arguments. The shared ones are read where they are
needed, with `value` or `Options.values`, so that no verb has to pass them on.
"""

from collections.abc import Iterable, Sequence
from typing import Any

import click
from click.core import ParameterSource

from gensim_pu._utils.messages import command_flags
from gensim_pu._utils.validation import without_none

#: The type of every parameter that names something to read. No output may replace those files.
INPUT = click.Path(readable=False)


def option(*flags: str, **attributes: Any) -> click.Option:
    return click.Option(flags, **attributes)


class Options:
    """Shared parameters. ``--help`` lists the options among them under a heading."""

    def __init__(self, heading: str, *options: click.Parameter) -> None:
        self.heading = heading
        self.options = options
        self.names = [str(each.name) for each in options]

    def values(self) -> dict[str, Any]:
        """Those that have a value in the verb that is running."""
        return without_none(**{name: value(name) for name in self.names})


class Verb(click.Command):
    def __init__(self, *args: Any, shared: Sequence[Options] = (), **attributes: Any) -> None:
        super().__init__(*args, **attributes)
        self._own = [str(parameter.name) for parameter in self.params]
        self._headings = {each: group.heading for group in shared for each in group.options}
        self.params.extend(self._headings)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[Any]] = {"Options": []}
        for each in self.get_params(ctx):
            if isinstance(each, click.Option):
                heading = self._headings.get(each, "Options")
                sections.setdefault(heading, []).append(each.get_help_record(ctx))
        for heading, records in sections.items():
            with formatter.section(heading):
                formatter.write_dl(records)

    def invoke(self, ctx: click.Context) -> Any:
        assert self.callback is not None
        if value("json") and value("csv"):
            ctx.fail("Give --json or --csv, not both.")
        token = command_flags.set({flag for p in self.params for flag in p.opts + p.secondary_opts})
        try:
            return ctx.invoke(self.callback, **{name: value(name) for name in self._own})
        finally:
            command_flags.reset(token)


def verb(name: str, *shared: Options) -> Any:
    """Makes a function a verb, which has the `shared` options too."""
    return click.command(name, cls=Verb, shared=shared)


def value(name: str) -> Any:
    """A parameter of the verb that is running, or None if it has no such parameter."""
    return click.get_current_context().params.get(name)


def refuse_given(names: Iterable[str], reason: str) -> None:
    """A usage error if the user typed the option of any of these parameters."""
    ctx, refused = click.get_current_context(), set(names)
    for each in ctx.command.params:
        is_typed = ctx.get_parameter_source(str(each.name)) == ParameterSource.COMMANDLINE
        if each.name in refused and is_typed:
            ctx.fail(f"{'/'.join(each.opts + each.secondary_opts)} {reason}.")
