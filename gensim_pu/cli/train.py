"""``gensim-pu train``"""

import os
from typing import TYPE_CHECKING, Any

import click

from gensim_pu._utils.messages import warn
from gensim_pu.cli._command import Options, option, refuse_given, value, verb
from gensim_pu.cli._loading import PRIOR, load_lexicon, load_prior
from gensim_pu.cli._options import FORCE, JSON, ONE_FIT, SETTINGS, resources
from gensim_pu.cli._output import print_summary
from gensim_pu.cli._reading import FILES, TOKENS, corpus_argument, read_corpus
from gensim_pu.cli._saving import check_model_output, check_output, same_file, save_model

if TYPE_CHECKING:
    from gensim_pu.model import PUModel

_PRIOR_WEIGHT = Options(
    PRIOR.heading,
    option("--prior-limit", type=int, help="Most words to add that only the prior has."),
    option("--prior-strength", type=float, help="0 (corpus alone) to 1 (prior alone)."),
    option("--prior-quick", is_flag=True, help="Give an encoder each word alone, not in its uses."),
)


@verb("train", FILES, TOKENS, SETTINGS, PRIOR, _PRIOR_WEIGHT, ONE_FIT, FORCE, JSON)
@corpus_argument
@click.option("-o", "--output", required=True, metavar="FILE", help="Where to save the model.")
@click.option("--include-text", is_flag=True, help="Save the text too, for better updates.")
@click.option("--report", metavar="FILE", help="Also write an HTML report.")
def command(corpus: tuple[str, ...], output: str, include_text: bool, report: str | None) -> None:
    """Learn word vectors from text, and save the model.

    \b
    Examples:
      gensim-pu train news.csv --column text -o news.model
      gensim-pu train letters/ --language tr --subwords -o letters.model
      gensim-pu train notes.txt --prior wiki.vec --report notes.html -o notes.model
      gensim-pu train yoruba.txt --prior english.vec --lexicon words.tsv -o yoruba.model

    CORPUS is one or more files, folders, globs or URIs, compressed or not. Each line or row
    is one text. Faults of the text, such as markup or a second language, give warnings.
    """
    from gensim_pu.model import PUModel

    if value("prior") is None:
        refuse_given(["trusted"], "is for a --prior")
    if value("prior") is None and report is None:
        refuse_given(["lexicon"], "translates a --prior or glosses a --report: add one")
    reader = read_corpus(corpus)
    check_model_output(output)
    if report is not None:
        if same_file(report, output):
            raise ValueError("--output and --report name the same file")
        check_output(report)
        from gensim_pu.report import write_report  # A missing extra must show before training.

    lexicon = load_lexicon(value("lexicon"))
    options = SETTINGS.values() | _PRIOR_WEIGHT.values() | resources()
    model = PUModel.from_texts(reader, prior=load_prior(lexicon), **options)
    save_model(model, output, include_text)
    _warn_of_faults(model)
    if report is not None:
        running: dict[str, Any] = {"workers": model.workers, "progress": model.progress}
        write_report(model, report, title=os.path.basename(output), lexicon=lexicon, **running)
    print_summary(output, model, holds_text=include_text)


def _warn_of_faults(model: "PUModel") -> None:
    from gensim_pu.analysis.checks.findings import GOOD, worst_first
    from gensim_pu.analysis.checks.text import text_findings
    from gensim_pu.model import view_of

    if model.corpus_total_words < 1.5 * model.corpus_count:
        warn(
            "most lines hold one word, and windows never cross lines: put a whole sentence or "
            "text on each line",
        )
    view = view_of(model)
    if view.text is None or view.fit is None:
        return
    found = text_findings(view.text, view.processor, view.settings.seed, view.fit.vocabulary.index)
    for finding in worst_first(found):
        if finding.level != GOOD:
            warn(finding.message)
