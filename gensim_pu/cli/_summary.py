"""What `train` and `info` say about a model."""

from typing import Any

import click

from gensim_pu.cli.common import Loaded, print_json


def summary(loaded: Loaded) -> dict[str, Any]:
    wv, model = loaded.wv, loaded.model
    facts: dict[str, Any] = {"words": len(wv), "vector_size": wv.vector_size}
    if model is not None:
        facts["tokens"] = model.corpus_total_words
        facts["texts"] = model.corpus_count
        facts["training_seconds"] = round(model.total_train_time, 2)
        if prior := getattr(model, "prior", None):
            facts["prior"] = prior
    return facts


def print_summary(facts: dict[str, Any], as_json: bool) -> None:
    if as_json:
        print_json(facts)
    else:
        _print_lines(facts, indent="")


def _print_lines(facts: dict[str, Any], indent: str) -> None:
    from gensim_pu._utils.table import format_value

    for name, value in facts.items():
        if isinstance(value, dict):
            click.echo(f"{indent}{name}")
            _print_lines(value, indent + "  ")
        else:
            shown = f"{value:g}" if isinstance(value, float) else format_value(value)
            click.echo(f"{indent + name:<20}{shown}")
