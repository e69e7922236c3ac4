"""``gensim-pu train``"""

import os
from typing import TYPE_CHECKING, Any

import click

from gensim_pu._utils.messages import warn
from gensim_pu._utils.validation import without_none
from gensim_pu.cli import _options
from gensim_pu.cli._loading import load_lexicon, load_prior
from gensim_pu.cli._output import check_model_output, check_output, print_summary, save_model

if TYPE_CHECKING:
    from gensim_pu.model import PUModel


@click.command("train")
@_options.corpus_argument
@click.option("-o", "--output", required=True, metavar="FILE", help="Where to save the model.")
@_options.corpus_options
@click.option("--phrases", is_flag=True, help="Join collocations, such as new_york.")
@_options.training_options
@_options.prior_option
@_options.lexicon_option
@click.option("--prior-limit", type=int, help="Most words to add that only the prior has.")
@click.option("--prior-strength", type=float, help="0 (corpus alone) to 1 (prior alone).")
@_options.max_memory_option
@click.option("--include-text", is_flag=True, help="Save the text too, for better updates.")
@click.option("--report", metavar="FILE", help="Also write an HTML report.")
@_options.workers_option
@_options.force_option
@_options.json_option
def command(
    corpus: tuple[str, ...],
    output: str,
    read_corpus: _options.ReadCorpus,
    settings: dict[str, Any],
    prior: str | None,
    lexicons: tuple[str, ...],
    include_text: bool,
    report: str | None,
    force: bool,
    as_json: bool,
    **arguments: Any,
) -> None:
    """Learn word vectors from text, and save the model.

    CORPUS is one or more files, folders, globs or URIs, compressed or not. Each line or row
    is one text. Faults of the text, such as markup or a second language, give warnings.

    \b
    Examples:
      gensim-pu train news.csv --column text -o news.model
      gensim-pu train letters/ --language tr --subwords -o letters.model
      gensim-pu train notes.txt --prior wiki.vec --report notes.html -o notes.model
      gensim-pu train yoruba.txt --prior english.vec --lexicon words.tsv -o yoruba.model
    """
    from gensim_pu.model import PUModel

    if lexicons and prior is None and report is None:
        raise click.UsageError("--lexicon translates a --prior or glosses a --report: add one.")
    reader = read_corpus(corpus)
    if report is not None and os.path.realpath(report) == os.path.realpath(output):
        raise ValueError("--output and --report name the same file")
    inputs = [*reader.files, prior, *lexicons]
    check_model_output(output, force, inputs)

    if report is not None:
        check_output(report, force, inputs)
        from gensim_pu.report import write_report  # A missing extra must show before training.

    given, lexicon = without_none(**arguments), load_lexicon(lexicons)
    if prior is not None:
        given["prior"] = load_prior(prior, lexicon)
    model = PUModel.from_texts(reader, progress=_options.show_progress(), **settings, **given)
    if model.corpus_total_words < 1.5 * model.corpus_count:
        warn(
            "most lines hold one word, and windows never cross lines: put a whole sentence or "
            "text on each line",
        )
    save_model(model, output, include_text)
    _warn_of_faults(model)
    if report is not None:
        title = os.path.basename(output)
        running: dict[str, Any] = {"workers": model.workers, "progress": model.progress}
        write_report(model, report, title=title, lexicon=lexicon, **running)
    print_summary(output, model, as_json)


def _warn_of_faults(model: "PUModel") -> None:
    from gensim_pu.analysis.checks.findings import GOOD, worst_first
    from gensim_pu.analysis.checks.text import text_findings
    from gensim_pu.model import view_of

    view = view_of(model)
    if view.text is not None:
        for finding in worst_first(text_findings(view.text, view.processor, view.settings.seed)):
            if finding.level != GOOD:
                warn(finding.message)
