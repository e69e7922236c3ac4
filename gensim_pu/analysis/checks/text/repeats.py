"""Passages that copy earlier ones."""

from typing import NamedTuple

import numpy as np

from gensim_pu._utils.messages import argument
from gensim_pu.analysis.checks.findings import BAD, CAUTION, GOOD, Finding
from gensim_pu.analysis.checks.text.sample import Sample
from gensim_pu.analysis.token_streams import (
    PASSAGE_TOKENS,
    first_places,
    repeated_bags,
    run_hashes,
    tokens_of_runs,
)
from gensim_pu.corpus import END, EncodedText

_CAUTION_SHARE, _BAD_SHARE = 0.15, 0.75


class Repeats(NamedTuple):
    finding: Finding
    share: float


def find_repeats(text: EncodedText, sample: Sample) -> Repeats:
    """The sample's passages are looked for in all of the text, where most of their copies are."""
    example = ""
    if text.ordered:
        places = np.flatnonzero(sample.ids != END)
        hashes = run_hashes(sample.text_ids[sample.ids[places]])
        runs, run_at, n_copies = np.unique(hashes, return_inverse=True, return_counts=True)
        again = first_places(text, runs)[run_at] < sample.places[places[: len(hashes)]]
        share = float(tokens_of_runs(sample.ids, again).sum() / max(sample.n_tokens, 1))
        if again.any():
            run = places[np.argmax(n_copies[run_at] * again) :][:PASSAGE_TOKENS]
            example = sample.example(run[0], run[-1] + 1)
    else:
        share = float(repeated_bags(text.ids()).sum() / max(text.n_tokens, 1))
    level = BAD if share > _BAD_SHARE else CAUTION if share > _CAUTION_SHARE else GOOD
    message = f"{share:.0%} of the text repeats earlier passages of {PASSAGE_TOKENS} tokens or more"
    if level != GOOD:
        message += (
            f"{example}. Copies and boilerplate pull their words together and make results look "
            f"more stable than they are: remove them ({argument('deduplicate', True)} drops "
            "repeated lines)"
        )
    return Repeats(Finding("repeats", level, message + "."), share)
