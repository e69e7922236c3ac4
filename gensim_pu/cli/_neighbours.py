"""What `similar` and `analogy` share."""

from typing import NamedTuple

import click

from gensim_pu.cli.common import print_json

topn_option = click.option(
    "-n", "--topn", type=click.IntRange(min=1), default=10, show_default=True, help="Words to list."
)


class Neighbour(NamedTuple):
    query: str
    word: str
    similarity: float


def print_neighbours(found: dict[str, list[tuple[str, float]]], as_json: bool) -> None:
    """Print each query's result from `most_similar`."""
    from gensim_pu._utils.table import Table

    rows = [Neighbour(query, *pair) for query, pairs in found.items() for pair in pairs]
    if as_json:
        print_json(rows)
    else:
        columns = Neighbour._fields if len(found) > 1 else Neighbour._fields[1:]
        click.echo(Table(rows, columns=columns).to_text())
