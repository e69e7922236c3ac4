"""``gensim-pu compare-models``"""

from typing import Any

import click

from gensim_pu.cli._command import INPUT, Options, value, verb
from gensim_pu.cli._loading import TRUSTED, load
from gensim_pu.cli._options import TABLE
from gensim_pu.cli._output import flat_table, print_result
from gensim_pu.cli._scoring import RULES, TEST_FILES, paired_test, read_test_sets, test_sets_option


@verb("compare-models", TRUSTED, TEST_FILES, RULES, Options("Scoring", paired_test), TABLE)
@click.argument("models", type=INPUT, nargs=-1, required=True)
@test_sets_option()
@click.option("--reference", metavar="MODEL", help="Compare only this one with each of the others.")
@click.option("--alpha", default=0.05, show_default=True, help="Chance of any false alarm.")
def command(models: tuple[str, ...], test_sets: tuple[str, ...], **options: Any) -> None:
    """Say which of several models is clearly better.

    \b
    Examples:
      gensim-pu compare-models news.model word2vec.kv -t wordsim353.tsv
      gensim-pu compare-models a.model b.model c.model -t tests/ --reference a.model
      gensim-pu compare-models a.model b.model -t synonyms.txt --task relatives

    MODELS are saved models or files of vectors. They are scored on the items that all of them
    cover, and their differences get a paired test, corrected for the number of comparisons.
    """
    from gensim_pu.evaluation import compare_models

    if len(models) < 2 or len(set(models)) < len(models):
        raise click.UsageError("Give two or more different models.")
    tests = read_test_sets(test_sets, delimiter=value("delimiter"), encoding=value("encoding"))
    loaded = {path: load(path, vectors_only=True) for path in models}
    comparison = compare_models(loaded, tests, test=value("test"), **RULES.values(), **options)
    differences = [{**vars(row), "verdict": row.verdict} for row in comparison.differences]
    data = {"scores": comparison.scores, "differences": differences}
    print_result(data, comparison, _with_scores(comparison))


def _with_scores(comparison: Any) -> Any:
    """The differences, each with its two models' scores."""
    scores = {(row.test_set, row.model): row.score for row in comparison.scores}
    rows = [
        row | {f"score_{side}": scores[row["test_set"], row[side]] for side in ("first", "second")}
        for row in comparison.differences.to_dicts()
    ]
    return flat_table(rows, f"{comparison.scores.note}\n{comparison.differences.note}".strip())
