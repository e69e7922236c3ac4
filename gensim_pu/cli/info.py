"""``gensim-pu info``"""

import dataclasses

import click

from gensim_pu.cli import common
from gensim_pu.cli._summary import print_summary, summary


@click.command("info")
@click.argument("model")
@common.json_option
def command(model: str, as_json: bool) -> None:
    """Show a model's size and settings.

    \b
    Examples:
      gensim-pu info news.model
      gensim-pu info vectors.txt --json
    """
    loaded = common.load(model)
    facts = {"file": model, **summary(loaded), "first_words": loaded.wv.index_to_key[:10]}
    if loaded.model is not None:
        facts["settings"] = dataclasses.asdict(loaded.model._settings_in_force())
        if loaded.model._processor is not None:
            state = loaded.model._processor.state()
            state["phrases"] = len(state["phrases"]["scores"]) if state["phrases"] else 0
            facts["text"] = state
    print_summary(facts, as_json)
