"""``gensim-pu demo``"""

import time
from typing import Any

from gensim_pu.cli._command import value, verb
from gensim_pu.cli._options import TABLE, WORKERS
from gensim_pu.cli._output import echo, flat_table, print_result

_WIKIPEDIA = "enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2"
_QUERIES = ("moon", "philosophy", "acid", "river", "film")


@verb("demo", WORKERS, TABLE)
def command() -> None:
    """Train on text that gensim ships, beside Word2Vec.

    \b
    Example:
      gensim-pu demo

    Nothing is downloaded or written.
    """
    from gensim.models import Word2Vec

    from gensim_pu._utils.threads import resolve_workers
    from gensim_pu.model import PUModel

    threads = resolve_workers(value("workers"))
    sentences = _paragraphs()
    n_tokens = sum(map(len, sentences))
    if not value("json") and not value("csv"):
        echo(f"Training on {n_tokens:,} tokens of Wikipedia, each model at its defaults.\n")

    scores, vectors = [], {}
    model_classes: list[Any] = [PUModel, Word2Vec]
    for model_class in model_classes:
        name, start = model_class.__name__, time.perf_counter()
        vectors[name] = model_class(sentences, workers=threads).wv
        seconds = time.perf_counter() - start
        scores.append({"model": name, **_evaluate(vectors[name]), "seconds": seconds})
    neighbours = [
        {"word": word, "model": name, "neighbours": list(dict(wv.most_similar(word, topn=5)))}
        for word in _QUERIES
        for name, wv in vectors.items()
    ]

    text = (
        f"{flat_table(neighbours)}\n\n{flat_table(scores)}\n\n"
        "Scores are gensim's own: Spearman's correlation with people's ratings, and accuracy.\n"
        "Word2Vec's defaults are meant for far more text; tuning narrows the gap. Next, try:\n"
        "  gensim-pu train corpus.txt -o my.model"
    )
    data = {"tokens": n_tokens, "neighbours": neighbours, "scores": scores}
    print_result(data, text, flat_table(scores))


def _paragraphs() -> list[list[str]]:
    from gensim.corpora.wikicorpus import extract_pages, filter_wiki
    from gensim.test.utils import datapath

    from gensim_pu._utils.files import open_binary
    from gensim_pu.text import Tokenizer

    with open_binary(datapath(_WIKIPEDIA)) as dump:
        pages = [text for _, text, _ in extract_pages(dump, filter_namespaces=("0",))]
    lines = (line for page in pages for line in filter_wiki(page).splitlines())
    # Headings, lists and the remains of tables are short.
    paragraphs = (line for line in lines if line.count(" ") >= 10)
    return list(map(Tokenizer(), paragraphs))


def _evaluate(wv: Any) -> dict[str, float]:
    from gensim.test.utils import datapath

    return {
        "wordsim353": wv.evaluate_word_pairs(datapath("wordsim353.tsv"))[1][0],
        "simlex999": wv.evaluate_word_pairs(datapath("simlex999.txt"))[1][0],
        "analogies": wv.evaluate_word_analogies(datapath("questions-words.txt"))[0],
    }
