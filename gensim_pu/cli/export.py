"""``gensim-pu export``"""

import click

from gensim_pu.cli._command import verb
from gensim_pu.cli._loading import TRUSTED, load, model_argument
from gensim_pu.cli._options import FORCE, JSON
from gensim_pu.cli._output import print_result
from gensim_pu.cli._saving import check_output


@verb("export", TRUSTED, FORCE, JSON)
@model_argument
@click.option("-o", "--output", required=True, metavar="FILE", help="The file to write.")
@click.option("--format", metavar="NAME", help="One of those above.  [default: by suffix]")
def command(model: str, output: str, format: str | None) -> None:
    """Write the vectors for another program.

    \b
    Examples:
      gensim-pu export news.model -o news.vec.gz
      gensim-pu export news.model --format glove -o glove.txt
      gensim-pu export subwords.model --format fasttext -o news.bin

    \b
    word2vec         .txt .vec  text with a header, as spaCy and fastText read
    word2vec-binary  .bin
    glove            .glove     text without a header
    keyedvectors     .kv        for gensim alone
    npz              .npz       NumPy arrays: words, vectors, counts
    projector        .tsv       for TensorFlow's projector, with .metadata.tsv

    \b
    For a model trained with --subwords, these also keep unseen words:
    fasttext                    a .bin model for fastText and gensim
    floret           .floret    for spacy init vectors --mode floret
    """
    from gensim_pu.export.formats import export_vectors, output_files
    from gensim_pu.vectors import vectors_of

    for path in output_files(output, format):
        check_output(path)
    wv = vectors_of(load(model, vectors_only=True), model)
    files = export_vectors(wv, output, format=format)
    facts = {"files": files, "words": len(wv), "vector_size": wv.vector_size}
    print_result(facts, f"Wrote {len(wv):,} words to {' and '.join(files)}")
