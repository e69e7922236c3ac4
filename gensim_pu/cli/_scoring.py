"""Options of the verbs that score vectors on test sets."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import click

from gensim_pu.cli._options import Verb, option_group, seed_option

if TYPE_CHECKING:
    from gensim_pu.evaluation.testsets import TestSet


def test_sets_option(required: bool = True) -> Callable[[Verb], Verb]:
    text = "A test set's file, such as word pairs, or a folder of them. May be repeated."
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
    help="The columns of a wide file of pairs, by name or number. For a tagged file, WORD,TAG.",
)
task_option = click.option(
    "--task",
    "tasks",
    type=click.Choice(["similarity", "analogies", "categories", "relatives", "tagging"]),
    multiple=True,
    help="The kind of all the test sets or, if repeated, of each in turn.  "
    "[default: one of the first three, by the rows]",
)
training_option = click.option(
    "--training",
    metavar="FILE",
    help="Tagged sentences for the tagger to learn from.  [default: some of the test set's]",
)
_file_options = [
    task_option,
    training_option,
    columns_option,
    click.option("--encoding", metavar="NAME", help="The test sets' encoding.  [default: UTF-8]"),
]
#: Gives the verb `rules`, the evaluators' arguments.
rule_options = option_group(_rule_options, "rules", dict)
#: Gives the verb `layout`, the arguments of `read_test_sets`.
layout_options = option_group(_file_options, "layout", dict)


def read_test_sets(
    paths: Sequence[str],
    columns: str | None = None,
    encoding: str | None = None,
    tasks: Sequence[str | None] = (),
    training: str | None = None,
) -> list[TestSet]:
    from gensim_pu._utils.files import find_files
    from gensim_pu.evaluation import read_test_set

    names = None
    if columns is not None:
        names = [
            int(name) if name.strip().isdigit() else name.strip() for name in columns.split(",")
        ]
    if len(tasks) < 2:
        task_of = dict.fromkeys(find_files(paths) if paths else [], tasks[0] if tasks else None)
    elif len(tasks) == len(paths):
        given = zip(paths, tasks, strict=True)
        task_of = {file: task for path, task in given for file in find_files(path)}
    else:
        raise click.UsageError(f"Give --task once, or once for each test set ({len(paths)}).")
    if training is not None and tasks and "tagging" not in tasks:
        raise click.UsageError("--training is for --task tagging.")
    return [
        read_test_set(
            file,
            task=task,
            columns=names,
            training=training if task in (None, "tagging") else None,
            encoding=encoding,
        )
        for file, task in task_of.items()
    ]
