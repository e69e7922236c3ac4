"""``gensim-pu demo``"""

from __future__ import annotations

import time
from typing import TYPE_CHECKING, Any, NamedTuple

import click

from gensim_pu.cli import common

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

_WIKIPEDIA = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
_QUERIES = ("moon", "philosophy", "acid", "river", "film")


class _Score(NamedTuple):
    model: str
    wordsim353: float
    simlex999: float
    analogies: float
    seconds: float


class _Neighbours(NamedTuple):
    word: str
    model: str
    neighbours: list[str]


@click.command("demo")
@common.workers_option
@common.json_option
def command(workers: int | None, as_json: bool) -> None:
    """Train on text that gensim ships, beside Word2Vec.

    Nothing is downloaded or written.

    \b
    Example:
      gensim-pu demo
    """
    from gensim.models import Word2Vec

    from gensim_pu._utils.table import Table
    from gensim_pu._utils.threads import resolve_workers
    from gensim_pu.model import PUModel

    threads = resolve_workers(workers)
    sentences = _paragraphs()
    n_tokens = sum(map(len, sentences))
    if not as_json:
        click.echo(f"Training on {n_tokens:,} tokens of Wikipedia, each model at its defaults.\n")

    scores, vectors = [], {}
    model_classes: list[Any] = [PUModel, Word2Vec]
    for model_class in model_classes:
        name, start = model_class.__name__, time.perf_counter()
        vectors[name] = model_class(sentences, workers=threads).wv
        seconds = time.perf_counter() - start
        scores.append(_Score(name, *_evaluate(vectors[name]), seconds))
    neighbours = [
        _Neighbours(word, name, [other for other, _ in wv.most_similar(word, topn=5)])
        for word in _QUERIES
        for name, wv in vectors.items()
    ]

    if as_json:
        common.print_json({"tokens": n_tokens, "neighbours": neighbours, "scores": scores})
        return
    click.echo(f"{Table(neighbours)}\n\n{Table(scores)}\n")
    click.echo(
        "Scores are gensim's own: Spearman's correlation with people's ratings, and accuracy.\n"
        "Word2Vec's defaults are meant for far more text; tuning narrows the gap. Next, try:\n"
        "  gensim-pu train corpus.txt -o my.model"
    )


def _paragraphs() -> list[list[str]]:
    import smart_open
    from gensim.corpora.wikicorpus import extract_pages, filter_wiki
    from gensim.test.utils import datapath

    from gensim_pu.text.tokenizer import Tokenizer

    with smart_open.open(datapath(_WIKIPEDIA), "rb") as dump:
        pages = [text for _, text, _ in extract_pages(dump, filter_namespaces=("0",))]
    lines = (line for page in pages for line in filter_wiki(page).splitlines())
    # Headings, lists and the remains of tables are short.
    return list(map(Tokenizer(), (line for line in lines if line.count(" ") >= 10)))


def _evaluate(wv: KeyedVectors) -> tuple[float, float, float]:
    from gensim.test.utils import datapath

    wordsim, simlex = (
        float(wv.evaluate_word_pairs(datapath(name))[1][0])
        for name in ("wordsim353.tsv", "simlex999.txt")
    )
    return wordsim, simlex, wv.evaluate_word_analogies(datapath("questions-words.txt"))[0]
