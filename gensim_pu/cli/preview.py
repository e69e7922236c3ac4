"""``gensim-pu preview``"""

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

import click

from gensim_pu.cli import _options
from gensim_pu.cli._output import print_result

_WIDTH = 240


@click.command("preview")
@_options.corpus_argument
@_options.corpus_options
@click.option(
    "-n", "--texts", type=click.IntRange(min=0), default=5, show_default=True, help="Texts to show."
)
@_options.json_option
def command(
    corpus: tuple[str, ...], read_corpus: _options.ReadCorpus, texts: int, as_json: bool
) -> None:
    """Show what training would see in a corpus.

    It prints the first texts with their tokens and metadata, then the size of the whole corpus and
    its commonest words. It takes the same options for reading as train.

    \b
    Examples:
      gensim-pu preview letters/
      gensim-pu preview speeches.csv --column text --where party=Whig
    """
    from gensim_pu.corpus.splitting import processor_of_reader

    reader = read_corpus(corpus)
    processor = processor_of_reader(reader)
    assert processor is not None
    counts: Counter[str] = Counter()
    first, n_texts = [], 0
    for n_texts, document in enumerate(reader.documents(), 1):
        counts.update(tokens := processor.tokenize(document.text))
        if n_texts <= texts:
            fields = ("file", "location", "text", "metadata")
            first.append({name: getattr(document, name) for name in fields} | {"tokens": tokens})
    facts = {
        "first_texts": first,
        "files": len(reader.files),
        "texts": n_texts,
        "tokens": counts.total(),
        "words": len(counts),
        "segmented": bool(processor.tokenizer.segment),
        "commonest": dict(counts.most_common(20)),
    }
    print_result(as_json, facts, "\n".join(map(_printable, _lines(facts))))


def _lines(facts: dict[str, Any]) -> Iterator[str]:
    for each in facts["first_texts"]:
        yield f"{each['file']}, {each['location']}"
        yield f"  text      {_cut(each['text'])}"
        yield f"  tokens    {_cut(' | '.join(each['tokens']))}"
        if pairs := [f"{key}={_cut(str(value), 40)}" for key, value in each["metadata"].items()]:
            yield f"  metadata  {', '.join(pairs)}"
        yield ""
    yield (
        "{texts:,} texts in {files:,} file(s), with {tokens:,} tokens of {words:,} different words."
    ).format(**facts)
    if facts["segmented"]:
        yield "Text without spaces was segmented into words."
    if commonest := facts["commonest"]:
        yield "Commonest: " + ", ".join(f"{_cut(w, 40)} ({n:,})" for w, n in commonest.items())


def _cut(text: str, width: int = _WIDTH) -> str:
    text = " ".join(text.split())
    return text if len(text) <= width else text[:width] + " ..."


def _printable(line: str) -> str:
    """A control character in a user's text must not command the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda match: repr(match[0])[1:-1], line)
