"""``gensim-pu evaluate``"""

from typing import Any

import click

from gensim_pu.cli._command import INPUT, refuse_given, value, verb
from gensim_pu.cli._loading import TRUSTED, load, model_argument
from gensim_pu.cli._options import TABLE
from gensim_pu.cli._output import print_result
from gensim_pu.cli._scoring import RULES, TEST_FILES, read_test_sets


@verb("evaluate", TRUSTED, TEST_FILES, RULES, TABLE)
@model_argument
@click.argument("test_sets", type=INPUT, nargs=-1, required=True)
@click.option("--details", is_flag=True, help="Add analogies by section and topics' purity.")
def command(model: str, test_sets: tuple[str, ...], details: bool) -> None:
    """Score vectors on pairs, analogies, topics, relatives or tags.

    \b
    Examples:
      gensim-pu evaluate news.model wordsim353.tsv questions-words.txt
      gensim-pu evaluate news.model questions-words.txt --details --method 3CosMul
      gensim-pu evaluate vectors.txt SimLex-999.txt --columns word1,word2,SimLex999
      gensim-pu evaluate news.model synonyms.txt --task relatives
      gensim-pu evaluate news.model test.tsv --task tagging --training train.tsv

    MODEL is a saved model or a file of vectors. TEST_SETS are files or folders. Word pairs,
    analogies and topics are recognised from their rows, whereas relatives and tagged sentences need
    --task. Scores are on a scale of 1, with 95% intervals.
    """
    from gensim_pu.evaluation import evaluate

    if details:
        refuse_given(["csv"], "prints one table, and --details has several: use --json")
    tests = read_test_sets(test_sets, delimiter=value("delimiter"), encoding=value("encoding"))
    wv = load(model, vectors_only=True)
    results = evaluate(wv, tests, **RULES.values())
    if all(result.score is None for result in results):
        raise ValueError(f"{model} knows too few of the test words: check language and spelling")
    if not details:
        return print_result(results)
    detailed = [_in_detail(wv, test, result) for test, result in zip(tests, results, strict=True)]
    print_result(detailed, "\n\n".join(result.to_table().to_text() for result in detailed))


def _in_detail(wv: Any, test: Any, result: Any) -> Any:
    from gensim_pu import evaluation

    rules = RULES.values()
    if result.score is not None and test.task == "analogies":
        return evaluation.evaluate_analogies(wv, test, **rules)
    if result.score is not None and test.task == "categories":
        rules.pop("method", None)
        return evaluation.evaluate_categories(wv, test, **rules)
    return result
