"""What `check` says of one topic, and the verdict that follows from all of them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from gensim_pu.analysis.stability.chance import GRADES

GOOD, CAUTION, BAD = "good", "caution", "bad"
# Among findings of one level, a cause comes before its symptoms.
_TOPICS = (
    *("unsegmented", "markup", "repeats", "size", "word order", "languages", "marks"),
    *("unicode forms", "look-alikes", "broken words", "clean text", "collapse", "held-out score"),
    *("coverage", "more text", "rare words"),
)
#: From this mean chance, a neighbour is more often confirmed than not.
SURE_ENOUGH = 0.5
#: Chances may be off by 0.1, so it takes this much to say so of most neighbours.
MOSTLY_SURE = 0.6
_UNKNOWN = "but with these settings it is not known how sure the neighbours are"


@dataclass(frozen=True)
class Finding:
    """One thing that :func:`~gensim_pu.analysis.check` looked at.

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
    """

    topic: str
    level: str
    message: str
    details: str = ""


def worst_first(findings: Iterable[Finding]) -> list[Finding]:
    return sorted(
        findings, key=lambda f: ((BAD, CAUTION, GOOD).index(f.level), _TOPICS.index(f.topic))
    )


def verdict(findings: Sequence[Finding], chance: float | None) -> str:
    """`findings` come worst first."""
    worst = findings[0]
    if worst.level == BAD:
        return f"Do not trust these vectors. {worst.message}"
    advice = f" Rely only on those with a chance of {GRADES[0].least:.0%} or more."
    if chance is None:
        state, advice = _UNKNOWN, ""
    elif chance < SURE_ENOUGH:
        state = "but most neighbours are unsure"
    elif chance < MOSTLY_SURE:
        state = "but nearly half of the neighbours are unsure"
    else:
        state = "and most neighbours should hold up in more text"
        advice = " Look up the chance of each neighbour that you cite."
    text = f"The text is sound, {state}."
    if worst.level == CAUTION:
        text = f"Use these vectors with care. {worst.message}"
        if chance is None:
            advice = " It is not known how sure the neighbours are."
    if chance is not None and expectation(chance) not in text:
        text += f" {expectation(chance)}"
    return text + advice


def expectation(chance: float) -> str:
    return (
        f"Expect about {chance:.0%} of the words' ten nearest neighbours to be confirmed by ten "
        "times as much text."
    )
