"""What the queries of a `Resampling` return."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from gensim_pu._utils.table import Table, field_names
from gensim_pu.analysis.stability.chance import GRADES

_ON_CHANCE = (
    f"Look for a chance of {GRADES[0].least} or more that ten times as much text confirms a row."
)
_NO_CHANCE = "Chances are not known for this text or these settings, so go by the support."


def on_chances(rows: Sequence[Any]) -> str:
    if any(row.chance is None for row in rows):
        return _NO_CHANCE
    return _ON_CHANCE


class Similarity(NamedTuple):
    """The cosine of two words, with its interval over the refits.

    Attributes
    ----------
    a : str
        The first word, as the vocabulary spells it.
    b : str
        The second word, likewise.
    similarity : float
        Their cosine in the fit of the whole corpus.
    low : float
        The lower end of a 95% interval for the cosine that other corpora of this kind and size give
        on average. The interval is -1 to 1 if fewer than two refits have both words.
    high : float
        The upper end of that interval.
    """

    a: str
    b: str
    similarity: float
    low: float
    high: float


@dataclass(frozen=True)
class Neighbour:
    """One neighbour of a word, with the evidence of the refits.

    Attributes
    ----------
    word : str
        The word that was asked about.
    neighbour : str
        One of its nearest words in the fit of the whole corpus.
    similarity : float
        Their cosine in that fit.
    low : float
        The lower end of a 95% interval for the cosine that other corpora of this kind and size give
        on average. The interval is -1 to 1 if fewer than two refits have both words.
    high : float
        The upper end of that interval.
    support : float
        The share of refits that have this neighbour among their ``topn`` too. Each document is in
        half of the refits, so one alone can give 0.5.
    count : int
        How often the neighbour occurs in the corpus.
    chance : float or None
        The probability that vectors from ten times as much text of the same kind would put this
        neighbour among the word's nearest 1% of the vocabulary. Judge a neighbour by this. None for
        a badly spoiled text, and for settings that chances do not fit, such as ``preset="paper"``.
    """

    word: str
    neighbour: str
    similarity: float
    low: float
    high: float
    support: float
    count: int
    chance: float | None = None


@dataclass(frozen=True)
class Candidate:
    """A word that the refits propose for a word list.

    Attributes
    ----------
    word : str
        The proposed word.
    support : float
        The share of refits that propose it. One document alone can give 0.5.
    count : int
        How often it occurs in the corpus.
    similarity : float
        Its cosine with the mean of the seeds, in the fit of the whole corpus.
    nearest_seed : str
        The seed that it is closest to.
    chance : float or None
        The probability that vectors from ten times as much text of the same kind would put it among
        the 1% of the vocabulary that is nearest to the mean of the seeds. None where a neighbour's
        would be.
    """

    word: str
    support: float
    count: int
    similarity: float
    nearest_seed: str
    chance: float | None = None


class Expansion(Table[Candidate]):
    """A table of candidates for a word list, the best supported first.

    :meth:`~gensim_pu.analysis.Resampling.expand` returns it.

    Parameters
    ----------
    rows : iterable of Candidate
        The candidates.
    seeds, missing : list of str
        The attributes of the same names.
    why : str, optional
        What the note adds about the missing seeds.

    Attributes
    ----------
    seeds : list of str
        The seeds that were used, as the vocabulary spells them and with wildcards expanded.
    missing : list of str
        The seeds that match no word of the vocabulary.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu.analysis import resample
    >>> path = datapath("lee_background.cor")
    >>> refits = resample(path, n_resamples=2, vector_size=10, min_count=20)
    >>> candidates = refits.expand(["Police", "zebra"])
    >>> candidates.seeds, candidates.missing
    (['police'], ['zebra'])
    """

    def __init__(
        self, rows: Iterable[Candidate], seeds: list[str], missing: list[str], why: str = ""
    ) -> None:
        rows = list(rows)
        note = on_chances(rows)
        if missing:
            note += f"\nSeeds not in the vocabulary: {', '.join(map(repr, missing))}.{why}"
        super().__init__(rows, columns=field_names(Candidate), note=note)
        self.seeds = seeds
        self.missing = missing
