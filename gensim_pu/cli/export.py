"""``gensim-pu export``"""

import click

from gensim_pu.cli import common


@click.command("export")
@click.argument("model")
@click.option("-o", "--output", required=True, metavar="FILE", help="The file to write.")
@click.option("--format", metavar="NAME", help="One of those above.  [default: by suffix]")
@common.force_option
@common.json_option
def command(model: str, output: str, format: str | None, force: bool, as_json: bool) -> None:
    """Write the vectors for another program.

    \b
    word2vec         .txt .vec  text with a header, as spaCy and fastText read
    word2vec-binary  .bin
    glove            .glove     text without a header
    keyedvectors     .kv        for gensim alone
    npz              .npz       NumPy arrays: words, vectors, counts
    projector        .tsv       for TensorFlow's projector, with .metadata.tsv

    \b
    Examples:
      gensim-pu export news.model -o news.vec.gz
      gensim-pu export news.model --format glove -o glove.txt
    """
    from gensim_pu.export.formats import export_vectors, output_files

    for path in output_files(output, format):
        common.check_output(path, force, inputs=[model])
    wv = common.load_vectors(model)
    files = export_vectors(wv, output, format=format)
    if as_json:
        common.print_json({"files": files, "words": len(wv), "vector_size": wv.vector_size})
    else:
        click.echo(f"Wrote {len(wv):,} words to {' and '.join(files)}")
