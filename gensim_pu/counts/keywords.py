"""The passages in which a word is a keyword: far commoner than in the rest of the text."""

from dataclasses import replace

from gensim_pu.counts import passage
from gensim_pu.counts.context import ColumnKind, CountSettings
from gensim_pu.counts.tokens import Tokens

# One use puts most words above chance in a passage, so it takes more than that to be observed.
SHIFT = 1.3
# This gives the cells that are left about the targets that they had.
SCALE = 1.2


def _columns(tokens: Tokens, settings: CountSettings) -> list[ColumnKind]:
    (kind,) = passage.CONTEXT.columns(tokens, settings)
    return [replace(kind, name="keywords", shift=SHIFT, ppmi_scale=SCALE)]


CONTEXT = replace(passage.CONTEXT, columns=_columns)
