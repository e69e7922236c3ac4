"""``gensim-pu tune``"""

import shlex
from typing import Any

import click

from gensim_pu.cli._analysis import DOCUMENTS, SOURCE, read_source
from gensim_pu.cli._command import refuse_given, verb
from gensim_pu.cli._options import FORCE, MANY_FITS, SETTINGS, TABLE
from gensim_pu.cli._output import print_result
from gensim_pu.cli._saving import check_model_output, save_model
from gensim_pu.cli._scoring import TESTS_BESIDE, read_tests_beside, test_sets_option


@verb("tune", TESTS_BESIDE, *SOURCE, DOCUMENTS, MANY_FITS, FORCE, TABLE)
@click.option("-o", "--output", metavar="FILE", help="Where to save the tuned model.")
@test_sets_option(required=False)
@click.option("--include-text", is_flag=True, help="Save the text in the model.")
def command(output: str | None, test_sets: tuple[str, ...], include_text: bool) -> None:
    """Search for better settings, best with a test set.

    \b
    Examples:
      gensim-pu tune news.csv --column text -o news.model
      gensim-pu tune news.txt --test-set pairs.tsv --vector-size 100
      gensim-pu tune news.txt --test-set synonyms.tsv --task relatives

    It tries other values of rho, the window, the dimensions and the kinds of context and, with
    a --test-set, the weight of grammar. A setting that you give stays fixed, and the others
    change only for a gain beyond the noise. Without a test set, trials are scored on held-out
    text, which seldom finds a gain.
    """
    from gensim_pu.analysis import tune
    from gensim_pu.model import view_of

    if output is None:
        refuse_given(["include_text", "force"], "needs --output")
    else:
        check_model_output(output)
    tests = read_tests_beside(test_sets)
    source, options = read_source()
    found = tune(source, test_sets=tests or None, **options)
    if output is not None:
        save_model(found.model, output, include_text)
    chosen = {name: getattr(view_of(found.model).settings, name) for name in found.settings}
    flags = as_flags(SETTINGS.values() | chosen)
    data = {"settings": found.settings, "flags": flags, "trials": found.trials, "file": output}
    print_result(data, f"{found}\nFlags for train: {flags}", found.trials)


def as_flags(settings: dict[str, Any]) -> str:
    """The settings as `train` takes them."""
    flags, flag_of = [], {each.name: each.opts[0] for each in SETTINGS.options}
    for name, setting in settings.items():
        flag = flag_of[name]
        if setting is True:
            flags.append(flag)
        elif isinstance(setting, list | tuple):
            flags.append(f"{flag} {','.join(setting)}")
        elif setting is not False:
            flags.append(f"{flag} {shlex.quote(str(setting))}")
    return " ".join(flags)
