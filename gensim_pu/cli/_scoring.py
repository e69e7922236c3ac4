"""Options of the verbs that score vectors on test sets."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

import click

from gensim_pu.cli._options import Verb, option_group, seed_option

if TYPE_CHECKING:
    from gensim_pu.evaluation.testsets import TestSet


def test_sets_option(required: bool = True) -> Callable[[Verb], Verb]:
    text = "A file of word pairs, analogies or topics, or a folder of them. May be repeated."
    names = "-t", "--test-set", "test_sets"
    return click.option(*names, metavar="PATH", multiple=True, required=required, help=text)


unknown_option = click.option(
    "--unknown",
    type=click.Choice(["skip", "wrong"]),
    default="skip",
    show_default=True,
    help="What to do with an item that has an unknown word.",
)
paired_test_option = click.option(
    "--paired-test",
    "test",
    type=click.Choice(["bootstrap", "wilcoxon"]),
    default="bootstrap",
    show_default=True,
    help="The test that decides whether a difference is clear.",
)
_rule_options = [
    click.option(
        "--method",
        type=click.Choice(["3CosAdd", "3CosMul"], case_sensitive=False),
        help="How analogies are solved.  [default: 3CosAdd]",
    ),
    unknown_option,
    click.option(
        "--case-insensitive/--case-sensitive",
        default=True,
        help="How test words are looked up.  [default: insensitive]",
    ),
    seed_option,
]
columns_option = click.option(
    "--columns",
    metavar="A,B,SCORE",
    help="The word and score columns of a wide file of pairs, by name or number.",
)
_file_options = [
    columns_option,
    click.option("--encoding", metavar="NAME", help="The test sets' encoding.  [default: UTF-8]"),
]
#: Gives the verb `rules`, the evaluators' arguments.
rule_options = option_group(_rule_options, "rules", dict)
#: Gives the verb `layout`, the arguments of `read_test_sets`.
layout_options = option_group(_file_options, "layout", dict)


def read_test_sets(
    paths: Iterable[str], columns: str | None = None, encoding: str | None = None
) -> list[TestSet]:
    from gensim_pu._utils.files import find_files
    from gensim_pu.evaluation import read_test_set

    names = None
    if columns is not None:
        names = [
            int(name) if name.strip().isdigit() else name.strip() for name in columns.split(",")
        ]
    files = find_files(paths) if paths else []
    return [read_test_set(file, columns=names, encoding=encoding) for file in files]
