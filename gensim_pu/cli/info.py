"""``gensim-pu info``"""

from gensim_pu.cli._command import verb
from gensim_pu.cli._loading import TRUSTED, load, model_argument
from gensim_pu.cli._options import JSON
from gensim_pu.cli._output import print_summary


@verb("info", TRUSTED, JSON)
@model_argument
def command(model: str) -> None:
    """Show a model's totals, settings and reading options.

    \b
    Examples:
      gensim-pu info news.model
      gensim-pu info vectors.txt --json
    """
    loaded = load(model)
    print_summary(model, loaded, first_words=getattr(loaded, "wv", loaded).index_to_key[:10])
