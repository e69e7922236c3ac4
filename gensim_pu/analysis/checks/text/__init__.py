"""The checks that need no fit: faults of the text itself, each with examples and a remedy."""

from typing import NamedTuple

import numpy as np

from gensim_pu.analysis.checks.findings import GOOD, Finding
from gensim_pu.analysis.checks.text.characters import look_alikes, unicode_forms
from gensim_pu.analysis.checks.text.hyphenation import broken_words
from gensim_pu.analysis.checks.text.languages import second_language
from gensim_pu.analysis.checks.text.marks import uneven_marks
from gensim_pu.analysis.checks.text.markup import markup
from gensim_pu.analysis.checks.text.order import word_order
from gensim_pu.analysis.checks.text.repeats import find_repeats
from gensim_pu.analysis.checks.text.sample import Sample
from gensim_pu.analysis.checks.text.unsegmented import unsegmented
from gensim_pu.analysis.token_streams import repeated
from gensim_pu.corpus import EncodedText
from gensim_pu.text import TextProcessor

_FEWEST_TOKENS_FOR_ORDER = 5_000


class Examination(NamedTuple):
    """A text's findings, and the share of its tokens that repeat an earlier passage."""

    findings: list[Finding]
    repeated: float


def text_findings(text: EncodedText, processor: TextProcessor | None, seed: int) -> list[Finding]:
    """What is wrong with a text. A long one is sampled, and is never in memory as a whole."""
    return examine(text, processor, seed).findings


def examine(
    text: EncodedText, processor: TextProcessor | None, seed: int, quote: bool = True
) -> Examination:
    """Without `quote`, no finding holds running text, so that a shared page may show them."""
    random = np.random.default_rng(seed)
    sample = Sample.of(text, random, quote)
    repeats = find_repeats(text, sample)
    found = [repeats.finding]
    faults = [unsegmented(sample, processor), unicode_forms(sample), look_alikes(sample)]
    if text.ordered:
        # Copies would pass for evidence of word order, of even spelling, or of a language.
        fresh = sample.without(repeated(sample.ids))
        if text.n_tokens >= _FEWEST_TOKENS_FOR_ORDER:
            found.append(word_order(fresh, random))
        faults += [uneven_marks(fresh, random), broken_words(sample)]
        # Markup has words of its own, as a second language does.
        faults.append(markup(sample) or second_language(fresh, random))
    found += list(filter(None, faults)) or [_clean(text.ordered)]
    return Examination(found, repeats.share)


def _clean(ordered: bool) -> Finding:
    faults = "markup, uneven spelling, broken words or a second language"
    if not ordered:
        faults = "mixed Unicode forms, look-alike letters or missing spaces"
    return Finding("clean text", GOOD, f"There is no sign of {faults}.")
