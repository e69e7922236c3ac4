"""Passages that copy earlier ones."""

import numpy as np

from gensim_pu._utils.messages import argument
from gensim_pu.analysis.checks.findings import BAD, CAUTION, GOOD, Finding
from gensim_pu.analysis.checks.text.sample import Sample
from gensim_pu.analysis.repeated_passages import (
    PASSAGE_TOKENS,
    first_places,
    repeated_bags,
    run_hashes,
    tokens_of_runs,
)
from gensim_pu.corpus import END, EncodedText

_CAUTION_SHARE, _BAD_SHARE = 0.15, 0.75


def repeated_share(text: EncodedText, sample: Sample) -> float:
    """The sample's passages are looked for in all of the text, where most of their copies are."""
    if not text.ordered:
        return float(repeated_bags(text.ids()).sum() / max(text.n_tokens, 1))
    is_token = sample.ids != END
    hashes = run_hashes(sample.text_ids[sample.ids[is_token]])
    runs, run_at = np.unique(hashes, return_inverse=True)
    again = first_places(text, runs)[run_at] < sample.places[is_token][: len(hashes)]
    return float(tokens_of_runs(sample.ids, again).sum() / max(sample.n_tokens, 1))


def repeats(share: float) -> Finding:
    fact = f"{share:.0%} of the text repeats earlier passages of {PASSAGE_TOKENS} tokens or more."
    if share <= _CAUTION_SHARE:
        return Finding("repeats", GOOD, fact)
    message = (
        f"{fact} Copies and boilerplate pull their words together and make results look more "
        f"stable than they are: remove them ({argument('deduplicate', True)} drops repeated lines)."
    )
    return Finding("repeats", BAD if share > _BAD_SHARE else CAUTION, message)
