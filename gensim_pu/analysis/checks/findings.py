"""From measurements to plain words, with every threshold of `check` outside `text_checks`."""

from collections.abc import Sequence
from typing import Any, ClassVar, NamedTuple

import numpy as np
from gensim.models import KeyedVectors

from gensim_pu._utils.messages import argument
from gensim_pu._utils.table import GrownRow
from gensim_pu.analysis.checks.frequency_bands import Band, mean_chance, reliable_count
from gensim_pu.analysis.geometry import effective_dimensions, mean_cosine
from gensim_pu.analysis.held_out_score import CHANCE
from gensim_pu.analysis.stability.chance import GRADES
from gensim_pu.settings import Settings
from gensim_pu.training.counted import COLLAPSED_LENGTH

GOOD, CAUTION, BAD = "good", "caution", "bad"
_COLLAPSED_COSINE = 0.8
# A few function words have sure neighbours in nearly any text.
_FEWEST_FAIR = 0.05
_LOPSIDED = 0.8
# Among findings of one level, a cause comes before its symptoms.
_TOPICS = (
    *("unsegmented", "markup", "size", "repeats", "word order", "languages", "marks"),
    *("unicode forms", "look-alikes", "broken words", "clean text", "collapse", "held-out score"),
    *("coverage", "rare words", "baselines", "more text"),
)


class _FindingFields(NamedTuple):
    topic: str
    level: str
    message: str


class Finding(GrownRow, _FindingFields):
    """One thing that :func:`~gensim_pu.analysis.check` looked at.

    It unpacks as its first three attributes.

    Attributes
    ----------
    topic : str
        What was checked, such as "size" or "marks". ``check`` lists the topics.
    level : {"good", "caution", "bad"}
        How the measurement compares with the topic's thresholds.
    message : str
        What was found and, where it helps, what to do about it, in plain words.
    details : str
        The technical figures behind the message, if there are any.

    Examples
    --------
    >>> from gensim.test.utils import common_texts
    >>> from gensim_pu.analysis import check
    >>> check(common_texts).findings[0]
    Finding(topic='size', level='bad', message='The corpus is far too small: ...')
    """

    _added: ClassVar[dict[str, Any]] = {"details": ""}


class HeldOutScore(NamedTuple):
    """How well one model's vectors tell which word stood in held-out text.

    For a held-out token, the unit vectors of the five words on each side are averaged, with little
    weight on frequent words. The score is how often the true word is closer to that average than a
    decoy of nearly the same frequency. It sees topic and not word order, and compares models of one
    corpus only.

    Attributes
    ----------
    model : {"PU", "SVD", "Word2Vec", "chance"}
        The model that was scored.
    score : float
        The share of comparisons that the true word wins. Guessing gives 0.5.
    low : float
        The lower end of the score's 95% interval, with documents as the independent units.
    high : float
        The upper end of that interval.
    mean_cosine : float or None
        The mean cosine between the model's words, which is near 1 if its vectors have collapsed.
        None for "chance".

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu.analysis import check
    >>> path = datapath("lee_background.cor")
    >>> result = check(path, baselines=False, vector_size=10, min_count=20)
    >>> pu, chance = result.scores
    >>> pu.model, pu.low > chance.score
    ('PU', True)
    """

    model: str
    score: float
    low: float
    high: float
    mean_cosine: float | None


def unmeasurable(sizes: np.ndarray, settings: Settings) -> Finding:
    """`sizes` has the tokens of each document."""
    limit = (
        f"raise {_option('max_final_vocab')}"
        if settings.max_final_vocab
        else f"lower {_option('min_count')}"
    )
    message = (
        "Too few words recur in different documents to test anything on unseen text. Check how the "
        f"text is split into words, {limit}, or add text."
    )
    if (share := sizes.max() / sizes.sum()) > _LOPSIDED:
        message = (
            f"One document has {share:.0%} of the text, which leaves too little unseen text to "
            f"test on. Mark smaller units with {argument('documents')}, or leave that option out."
        )
    return Finding("held-out score", BAD, message)


def _option(name: str) -> str:
    return argument(name).rstrip("=")


def worst_first(findings: list[Finding]) -> list[Finding]:
    return sorted(
        findings, key=lambda f: ((BAD, CAUTION, GOOD).index(f.level), _TOPICS.index(f.topic))
    )


def verdict(findings: Sequence[Finding], chance: float | None) -> str:
    worst = findings[0]
    if worst.level == BAD:
        return f"Do not trust these vectors. {worst.message}"
    sentences = ["These vectors pass every check."]
    if worst.level == CAUTION:
        sentences = ["Use these vectors with care.", worst.message]
    if chance is not None and _expect(chance) not in sentences[-1]:
        sentences += [_expect(chance), "Look up the chance of each neighbour that you cite."]
    return " ".join(sentences)


def _expect(chance: float) -> str:
    return (
        f"Expect about {chance:.0%} of the words' ten nearest neighbours to be confirmed by ten "
        "times as much text."
    )


def size(n_tokens: int, n_words: int) -> Finding:
    facts = f"{n_tokens:,} tokens and a vocabulary of {n_words:,} words"
    if n_tokens < 20_000:
        message = f"The corpus is far too small: {facts}. Aim for 100,000 tokens or more."
        return Finding("size", BAD, message)
    if n_tokens < 100_000:
        message = f"The corpus is small: {facts}. Only its common words can get good vectors."
        return Finding("size", CAUTION, message)
    return Finding("size", GOOD, f"The corpus has {facts}.")


def held_out(pu: HeldOutScore) -> Finding:
    facts = f"{pu.score:.0%} of the time, where guessing gives {CHANCE:.0%}"
    if pu.score < (0.6 if pu.low <= CHANCE else 0.53):
        level, start = BAD, "The vectors have learned next to nothing. In unseen text they"
    elif pu.low <= CHANCE:
        level, start = CAUTION, "There is too little unseen text to be sure. In it the vectors"
    elif pu.score < 0.6:
        level, start = CAUTION, "The vectors have learned little. In unseen text they"
    else:
        level, start = GOOD, "In unseen text the vectors"
    message = f"{start} tell the true word from a decoy {facts}."
    details = (
        f"The held-out score is {pu.score:.3f}, with a 95% interval from {pu.low:.3f} to "
        f"{pu.high:.3f}."
    )
    return Finding("held-out score", level, message)._replace(details=details)


def baselines(scores: list[HeldOutScore], ahead: list[str], sampled: int | None) -> Finding:
    """`sampled` is the number of tokens that all were fitted on, if that is only a sample."""
    pu, *others = scores
    where = "this corpus" if sampled is None else f"a sample of {sampled:,} tokens"
    message = f"No other method that was tried did clearly better on {where}."
    if ahead:
        who = "Another method" if len(ahead) == 1 else "Other methods"
        message = (
            f"{who} ({' and '.join(ahead)}) did clearly better on {where}. The tune command "
            "looks for better settings."
        )
    elif any(other.score > pu.score for other in others):
        message += " A small lead is usual, since the test sees topics and not grammar."
    listed = " and ".join(f"{other.model} {other.score:.3f}" for other in others)
    details = f"On held-out text PU scores {pu.score:.3f}, {listed}, with as many dimensions."
    if sampled:
        details += " Less text costs Word2Vec the most; baselines='full' compares on all of it."
    for other in others:
        if (other.mean_cosine or 0) > _COLLAPSED_COSINE:
            details += f" {other.model} has collapsed (mean cosine {other.mean_cosine:.2f})."
    return Finding("baselines", CAUTION if ahead else GOOD, message)._replace(details=details)


def coverage(share: float, settings: Settings) -> Finding:
    level = BAD if share < 0.4 else CAUTION if share < 0.8 else GOOD
    message = f"{share:.0%} of the tokens in unseen text have a vector."
    if level != GOOD:
        remedies = ["Add text"]
        if settings.min_count > 1:
            remedies.append(f"lower {_option('min_count')}")
        if settings.max_final_vocab:
            remedies.append(f"raise {_option('max_final_vocab')}")
        if not settings.subwords:
            remedies.append(f"try {_option('subwords')}")
        message = f"Only {message} {', or '.join(remedies)}."
        if settings.subwords:
            message += " The others get one from their spelling alone."
    return Finding("coverage", level, message)


def collapse(wv: KeyedVectors) -> Finding:
    cosine, dimensions = mean_cosine(wv), effective_dimensions(wv)
    length = np.median(np.linalg.norm(wv.vectors, axis=1))
    details = (
        f"Their mean cosine is {cosine:.2f}, they spread over {dimensions:.0f} of {wv.vector_size} "
        f"dimensions, and their median length is {length:.2g}."
    )
    # Too strong a penalty leaves only traces of the random start, which point every way.
    spread = cosine <= _COLLAPSED_COSINE and dimensions >= min(4, wv.vector_size / 4)
    level, message = GOOD, "Different words have different vectors."
    if length < COLLAPSED_LENGTH or not spread:
        level = BAD
        message = (
            "The vectors have collapsed, so they hardly tell words apart. Lower regularization, or "
            "go back to the default settings."
        )
    return Finding("collapse", level, message)._replace(details=details)


def rare_words(bands: Sequence[Band]) -> Finding:
    least, best = reliable_count(bands), max(bands, key=lambda band: band.chance)
    message = _expect(mean_chance(bands))
    common = [band for band in bands if band.min_count >= (least or best.min_count)]
    if rare := bands[: -len(common)]:
        message += (
            f" The share is {mean_chance(common):.0%} for the {sum(b.n_words for b in common):,} "
            f"words that occur {common[0].min_count:,} times or more, and {mean_chance(rare):.0%} "
            f"for the other {sum(b.n_words for b in rare):,}."
        )
    n_fair = sum(band.n_words for band in bands if band.chance >= GRADES[1].least)
    if n_fair < _FEWEST_FAIR * sum(band.n_words for band in bands):
        start = "Most neighbours are doubtful."
        return Finding("rare words", CAUTION, f"{start} {message}")
    return Finding("rare words", GOOD, f"{message} Even common words have doubtful neighbours.")


def more_text(half: tuple[int, float], whole: tuple[int, float], helps: bool) -> Finding:
    start = "More text would help" if helps else "There is no sign that more such text would help"
    message = (
        f"{start}: going from {half[0]:,} to {whole[0]:,} tokens took the score on unseen text "
        f"from {half[1]:.1%} to {whole[1]:.1%}."
    )
    return Finding("more text", GOOD, message)
