"""The checks that need no fit: faults of the text itself, each with a remedy.

Findings are printed, pickled and shared, so their examples are words of the vocabulary: never a
rarer word, and never running text. The thresholds are rules of thumb, which
`tests/benchmarks/spoiling.py` tries on sound and spoiled corpora.
"""

from collections.abc import Collection, Iterable

import numpy as np

from gensim_pu.analysis.checks.findings import BAD, GOOD, Finding
from gensim_pu.analysis.checks.text.characters import look_alikes, unicode_forms
from gensim_pu.analysis.checks.text.hyphenation import broken_words
from gensim_pu.analysis.checks.text.languages import second_language
from gensim_pu.analysis.checks.text.marks import uneven_marks
from gensim_pu.analysis.checks.text.markup import markup
from gensim_pu.analysis.checks.text.order import word_order
from gensim_pu.analysis.checks.text.repeats import repeated_share, repeats
from gensim_pu.analysis.checks.text.sample import Sample
from gensim_pu.analysis.checks.text.unsegmented import unsegmented
from gensim_pu.analysis.repeated_passages import repeated
from gensim_pu.corpus import EncodedText
from gensim_pu.text import TextProcessor

# Most faults do not show in less text, so it cannot be called clean.
_FEWEST_TOKENS_FOR_CLEAN = 5_000
# With more copies than this, refits agree and held-out text is guessed because it was seen.
_MOST_REPEATED = 1 / 3


def reasons_to_doubt_fits(findings: Iterable[Finding], share: float) -> list[Finding]:
    """The findings that leave a fit unable to vouch for anything. `share` is that of repeats."""
    is_copied = share > _MOST_REPEATED
    return [
        each for each in findings if each.level == BAD or (each.topic == "repeats" and is_copied)
    ]


def text_findings(
    text: EncodedText, processor: TextProcessor | None, seed: int, vocabulary: Collection[str] = ()
) -> list[Finding]:
    """What is wrong with a text. A long one is sampled, and is never in memory as a whole."""
    found, _ = examine(text, processor, seed, vocabulary)
    return found


def examine(
    text: EncodedText, processor: TextProcessor | None, seed: int, vocabulary: Collection[str]
) -> tuple[list[Finding], float]:
    """The findings, and the share of the tokens that repeat an earlier passage."""
    random = np.random.default_rng(seed)
    sample = Sample.of(text, random, vocabulary)
    share = repeated_share(text, sample)
    faults = [
        repeats(share),
        unsegmented(sample, processor),
        unicode_forms(sample),
        look_alikes(sample),
    ]
    if text.ordered:
        # Copies would pass for evidence of word order, of even spelling, or of a language.
        fresh = sample.without(repeated(sample.ids))
        order = word_order(fresh)
        tags = markup(sample)
        faults += [order, tags]
        if order is None or order.level != BAD:  # These judge words by their neighbours.
            faults += [uneven_marks(fresh, random), broken_words(sample)]
            if not tags:  # Markup has words of its own, as a second language does.
                faults.append(second_language(fresh, random))
    found = list(filter(None, faults))
    is_clean = all(finding.level == GOOD for finding in found)
    if is_clean and text.n_tokens >= _FEWEST_TOKENS_FOR_CLEAN:
        found.append(Finding("clean text", GOOD, "There is no sign of a fault in the text."))
    return found, share
