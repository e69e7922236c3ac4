"""Text without spaces between its words, whose tokens are whole phrases."""

import numpy as np

from gensim_pu._utils.messages import argument
from gensim_pu.analysis.checks.findings import BAD, CAUTION, Finding
from gensim_pu.analysis.checks.text.sample import Sample, percent
from gensim_pu.text import TextProcessor
from gensim_pu.text.segmentation import maybe_unspaced, needs_segmenting

_TOKENS_TO_READ = 20_000
_LONGER_THAN_ANY_WORD = 40
_CAUTION_SHARE, _BAD_SHARE = 0.05, 0.5


def unsegmented(sample: Sample, processor: TextProcessor | None) -> Finding | None:
    lengths = np.array([len(word) for word in sample.words], int)
    characters = lengths * sample.counts
    was_segmented = processor is not None and processor.tokenizer.segment
    is_phrase = np.array([bool(maybe_unspaced(word)) for word in sample.words], bool)
    if not was_segmented and is_phrase.any() and _lacks_spaces(sample):
        least = _CAUTION_SHARE
    else:
        is_phrase, least = lengths >= _LONGER_THAN_ANY_WORD, _BAD_SHARE
    share = characters[is_phrase].sum() / max(characters.sum(), 1)
    if share < least:
        return None
    # There is no example, since one of these tokens is running text.
    message = (
        f"{percent(share)} of the text has no spaces between its words, so whole phrases count as "
        f"one word. Pass it unsplit, with {argument('segment', True)} for Chinese, Japanese, Thai, "
        f"Lao, Khmer or Burmese, or else with your own function as {argument('tokenizer')}."
    )
    level = BAD if share >= _BAD_SHARE else CAUTION
    return Finding("unsegmented", level, message)


def _lacks_spaces(sample: Sample) -> bool:
    # Joined phrases are long on purpose.
    return needs_segmenting([text.replace("_", " ") for text in sample.texts(_TOKENS_TO_READ)])
