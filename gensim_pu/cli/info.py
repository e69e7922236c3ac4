"""``gensim-pu info``"""

import dataclasses

import click

from gensim_pu.cli import _options
from gensim_pu.cli._loading import load
from gensim_pu.cli._output import print_summary


@click.command("info")
@click.argument("model")
@_options.json_option
def command(model: str, as_json: bool) -> None:
    """Show a model's size and settings.

    \b
    Examples:
      gensim-pu info news.model
      gensim-pu info vectors.txt --json
    """
    from gensim_pu.model import PUModel, view_of

    loaded = load(model)
    facts = {"first_words": getattr(loaded, "wv", loaded).index_to_key[:10]}
    if isinstance(loaded, PUModel):
        view = view_of(loaded)
        facts["settings"] = dataclasses.asdict(view.settings)
        if view.processor is not None:
            n_phrases = len(view.processor.phrases.phrasegrams) if view.processor.phrases else 0
            facts["text"] = {**view.processor.to_state(), "phrases": n_phrases}
    print_summary(model, loaded, as_json, **facts)
