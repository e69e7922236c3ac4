"""``gensim-pu expand``"""

from typing import Any

import click

from gensim_pu.cli import _analysis, common


@click.command("expand")
@click.option("-w", "--word", "words", multiple=True, help="A word of the list. May be repeated.")
@click.option("--word-list", metavar="FILE", help="The list so far, one word a line, in UTF-8.")
@click.option("--exclude", metavar="WORD", multiple=True, help="Never propose this word.")
@click.option(
    "-n", "--topn", type=click.IntRange(min=1), default=30, show_default=True, help="Words to list."
)
@_analysis.resamples_option
@_analysis.source_options
@_analysis.document_options
@_analysis.running_options
@common.json_option
def command(
    words: tuple[str, ...],
    word_list: str | None,
    exclude: tuple[str, ...],
    topn: int,
    n_resamples: int,
    source: _analysis.Source,
    units: _analysis.Units,
    running: dict[str, Any],
    as_json: bool,
) -> None:
    """Grow a word list, with the support for each candidate.

    Support is the share of refits on resampled documents that propose the word. Words of your
    list that are not in the vocabulary are named.

    \b
    Examples:
      gensim-pu expand notes.txt -w fever -w cough -w nausea
      gensim-pu expand notes.txt --word-list symptoms.txt -n 100 --json
    """
    from gensim_pu.analysis import resample

    seeds = [*words, *_analysis.read_word_list(word_list)]
    if not seeds:
        raise click.UsageError("Give a --word or a --word-list.")
    labels, loaded = source.labels(units), source.with_vocabulary()
    keys = [_analysis.as_key(loaded, seed) for seed in seeds]
    if not any(key in loaded.wv.key_to_index for key in keys):
        raise ValueError(f"none of the words is in the vocabulary: {', '.join(seeds[:10])}")
    refits = resample(loaded.model, n_resamples=n_resamples, documents=labels, **running)
    found = refits.expand(keys, topn, exclude=[_analysis.as_key(loaded, w) for w in exclude])
    if as_json:
        common.print_json({"seeds": found.seeds, "missing": found.missing, "candidates": found})
    else:
        click.echo(found.to_text())
