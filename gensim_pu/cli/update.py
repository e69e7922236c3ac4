"""``gensim-pu update``"""

import warnings
from typing import Any

import click

from gensim_pu.cli import common


@click.command("update")
@click.argument("model_file", metavar="MODEL")
@common.corpus_argument
@click.option("-o", "--output", required=True, metavar="FILE", help="Where to save the result.")
@common.option_group(common.file_options, "reading", dict)
@common.tokenizer_option
@click.option("--epochs", type=int, help="Most sweeps of the solver.")
@common.prior_option
@common.max_memory_option
@common.workers_option
@common.force_option
@common.json_option
def command(
    model_file: str,
    corpus: tuple[str, ...],
    output: str,
    reading: dict[str, Any],
    tokenizer: Any,
    epochs: int | None,
    prior: str | None,
    force: bool,
    as_json: bool,
    **resources: Any,
) -> None:
    """Add new text to a model, and say what changed.

    The text is split as the model's training text was. A model that holds its text
    (train --include-text) counts everything again, and holds the new text too.

    \b
    Examples:
      gensim-pu update news.model week2.csv --column text -o news2.model
      gensim-pu update news.model week3.txt -o news.model --force
    """
    from gensim_pu.prior import prior_named
    from gensim_pu.text import TextReader

    reader = TextReader(corpus, **reading)
    common.check_output(output, force, inputs=[*reader.files, *filter(None, [prior])])
    model = common.load_model(model_file)
    model.progress = common.show_progress()
    for name, value in resources.items():
        if value is not None:
            setattr(model, name, value)
    if prior is not None:
        model.prior = prior_named(prior)
    if model._processor is None:
        if tokenizer is None:
            warnings.warn(
                "this model was trained on ready-made tokens, so the text is only split at white "
                "space; use --tokenizer for anything else",
                stacklevel=1,
            )
        reader, tokenizer = TextReader(corpus, **reading, tokenizer=tokenizer or str.split), None
    changes = model.update(reader, epochs=epochs, tokenizer=tokenizer)
    model.save(output, include_text=changes.recounted)
    if as_json:
        common.print_json(changes)
    else:
        click.echo(f"{changes}\nSaved {len(model.wv):,} words to {output}")
