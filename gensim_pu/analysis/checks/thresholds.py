"""From single measurements to findings. Every threshold here is a rule of thumb."""

import numpy as np
from gensim.models import KeyedVectors

from gensim_pu._utils.messages import argument
from gensim_pu.analysis.checks.findings import BAD, CAUTION, GOOD, Finding
from gensim_pu.analysis.geometry import effective_dimensions, mean_cosine
from gensim_pu.analysis.held_out_score import CHANCE, HeldOutScore
from gensim_pu.training.counted import COLLAPSED_LENGTH

_COLLAPSED_COSINE = 0.8


def size(n_tokens: int, n_words: int) -> Finding:
    facts = f"{n_tokens:,} tokens and a vocabulary of {n_words:,} words"
    if n_tokens < 20_000:
        message = f"The corpus is far too small: {facts}. Aim for 100,000 tokens or more."
        return Finding("size", BAD, message)
    if n_tokens < 100_000:
        message = f"The corpus is small: {facts}. Aim for 100,000 tokens or more."
        return Finding("size", CAUTION, message)
    return Finding("size", GOOD, f"The corpus has {facts}.")


def unmeasurable() -> Finding:
    message = (
        "Too few words recur in different documents to test anything on unseen text. Check how the "
        f"text is split into words, lower {_option('min_count')}, or add text. If one document has "
        f"most of the text, mark smaller units with {argument('documents')}, or leave that out."
    )
    return Finding("held-out score", BAD, message)


def held_out(pu: HeldOutScore) -> Finding:
    is_low, may_be_luck = pu.score < 0.6, pu.low <= CHANCE
    if pu.score < 0.53 or (is_low and may_be_luck):
        level, start = BAD, "The vectors have learned next to nothing. In unseen text they"
    elif may_be_luck:
        level, start = CAUTION, "There is too little unseen text to be sure. In it the vectors"
    elif is_low:
        level, start = CAUTION, "The vectors have learned little. In unseen text they"
    else:
        level, start = GOOD, "In unseen text the vectors"
    message = (
        f"{start} tell the true word from a decoy {pu.score:.0%} of the time, where guessing gives "
        f"{CHANCE:.0%}."
    )
    details = (
        f"The held-out score is {pu.score:.3f}, with a 95% interval from {pu.low:.3f} to "
        f"{pu.high:.3f}."
    )
    return Finding("held-out score", level, message, details)


def coverage(share: float) -> Finding:
    fact = f"{share:.0%} of the tokens in unseen text have a vector."
    if share >= 0.8:
        return Finding("coverage", GOOD, fact)
    advice = f"Add text, or lower {_option('min_count')}, or try {_option('subwords')}."
    level = BAD if share < 0.4 else CAUTION
    details = f"Words that {_option('max_final_vocab')} leaves out count as missing too."
    return Finding("coverage", level, f"Only {fact} {advice}", details)


def collapse(wv: KeyedVectors) -> Finding:
    cosine, dimensions = mean_cosine(wv), effective_dimensions(wv)
    length = np.median(np.linalg.norm(wv.vectors, axis=1))
    details = (
        f"Their mean cosine is {cosine:.2f}, they spread over {dimensions:.0f} of {wv.vector_size} "
        f"dimensions, and their median length is {length:.2g}."
    )
    are_spread = cosine <= _COLLAPSED_COSINE and dimensions >= min(4, wv.vector_size / 4)
    # Too strong a penalty leaves only traces of the random start, which point every way.
    if are_spread and length >= COLLAPSED_LENGTH:
        return Finding("collapse", GOOD, "Different words have different vectors.", details)
    message = (
        "The vectors have collapsed, so they hardly tell words apart. Lower regularization, or go "
        "back to the default settings."
    )
    return Finding("collapse", BAD, message, details)


def more_text(half: tuple[int, float], whole: tuple[int, float]) -> Finding:
    """`half` and `whole` are a number of tokens, and the held-out score that it gave."""
    message = (
        f"More text would help: going from {half[0]:,} to {whole[0]:,} tokens took the score on "
        f"unseen text from {half[1]:.1%} to {whole[1]:.1%}."
    )
    return Finding("more text", GOOD, message)


def _option(name: str) -> str:
    return argument(name).rstrip("=")
