"""The checks that need no fit: faults of the text itself, each with a remedy.

Findings are printed, pickled and shared, so their examples are words of the vocabulary: never a
rarer word, and never running text. The thresholds are rules of thumb, which
`tests/benchmarks/spoiling.py` tries on sound and spoiled corpora.
"""

from collections.abc import Collection

import numpy as np

from gensim_pu.analysis.checks.findings import GOOD, Finding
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
        faults.append(word_order(fresh))
        faults += [uneven_marks(fresh, random), broken_words(sample)]
        # Markup has words of its own, as a second language does.
        faults.append(markup(sample) or second_language(fresh, random))
    found = list(filter(None, faults))
    is_clean = all(finding.level == GOOD for finding in found)
    if is_clean and text.n_tokens >= _FEWEST_TOKENS_FOR_CLEAN:
        found.append(Finding("clean text", GOOD, "There is no sign of a fault in the text."))
    return found, share
