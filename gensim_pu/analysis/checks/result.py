"""What `check` returns."""

import textwrap
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from gensim_pu._utils.table import Exportable, Table, field_names
from gensim_pu.analysis.checks.findings import Finding, verdict
from gensim_pu.analysis.checks.frequency_bands import Band
from gensim_pu.analysis.held_out_score import HeldOutScore


class CurvePoint(NamedTuple):
    """One point of a check's learning curve.

    Attributes
    ----------
    n_tokens : int
        The number of tokens that the vectors were fitted on.
    score : float
        Their held-out score.
    """

    n_tokens: int
    score: float


def _no_rows(row_class: type) -> Any:
    return field(default_factory=lambda: Table([], columns=field_names(row_class)))


@dataclass(frozen=True, repr=False)
class Check(Exportable):
    """What :func:`~gensim_pu.analysis.check` found. It prints as a verdict, findings and tables.

    Where nothing could be fitted, ``coverage``, ``reliable_count`` and ``chance`` are None, and
    every table but ``findings`` is empty. ``to_dicts``, ``to_dataframe`` and ``to_csv`` export the
    findings, and ``to_dict`` gives everything.

    Attributes
    ----------
    findings : Table of Finding
        One row for each thing that was checked, the worst first.
    n_tokens : int
        The number of tokens in the corpus.
    n_documents : int
        The number of documents that it was divided into.
    n_words : int
        The size of the vocabulary.
    repeated : float
        The share of tokens that repeat an earlier passage of ten tokens or more.
    coverage : float or None
        The share of held-out tokens that have a vector.
    reliable_count : int or None
        The count from which words' neighbours have a mean chance of 0.5 or more, if they ever do.
        It is an average, and vouches for no single neighbour.
    scores : Table of HeldOutScore
        The held-out scores of PU, of any baselines that were asked for, and of guessing, all
        from the same text.
    reliability : Table of Band
        The mean chance of neighbours, by the words' counts.
    learning_curve : Table of CurvePoint
        The held-out score with half of the documents, and with all that are not held out. It is
        empty if the level is "bad" or over a third of the text repeats.
    chance : float or None
        The share of all words' ten nearest neighbours that ten times as much text should confirm.
        None if the level is "bad" or over a third of the text repeats, and for settings that
        chances do not fit, such as ``preset="paper"``.

    Examples
    --------
    >>> from gensim.test.utils import common_texts
    >>> from gensim_pu.analysis import check
    >>> result = check(common_texts)
    >>> result.level, result.n_tokens, result.coverage
    ('bad', 29, None)
    """

    findings: Table[Finding]
    n_tokens: int
    n_documents: int
    n_words: int
    repeated: float
    coverage: float | None = None
    reliable_count: int | None = None
    scores: Table[HeldOutScore] = _no_rows(HeldOutScore)
    reliability: Table[Band] = _no_rows(Band)
    learning_curve: Table[CurvePoint] = _no_rows(CurvePoint)
    chance: float | None = None

    @property
    def level(self) -> str:
        """The level of the worst finding, which is "good", "caution" or "bad"."""
        return self.findings[0].level

    @property
    def verdict(self) -> str:
        """What a reader may rely on, in a few plain sentences."""
        return verdict(self.findings, self.chance)

    def to_dict(self) -> dict[str, Any]:
        """Give the whole result in types that JSON can hold.

        Returns
        -------
        dict
            Every attribute, with ``level`` and ``verdict``. A table becomes a list of dictionaries.

        Examples
        --------
        >>> from gensim.test.utils import common_texts
        >>> from gensim_pu.analysis import check
        >>> check(common_texts).to_dict()["findings"][0]["topic"]
        'size'
        """
        values = {item.name: getattr(self, item.name) for item in fields(self)}
        tables = {name: t.to_dicts() for name, t in values.items() if isinstance(t, Table)}
        return {"level": self.level, "verdict": self.verdict, **values, **tables}

    def _table(self) -> Table[Finding]:
        return self.findings

    def __repr__(self) -> str:
        wrapper = textwrap.TextWrapper(100, subsequent_indent=" " * 25, break_on_hyphens=False)
        found = [wrapper.fill(f"{f.level:9}{f.topic:16}{f.message}") for f in self.findings]
        tables = [table.to_text() for table in (self.scores, self.reliability) if table]
        return "\n\n".join([textwrap.fill(self.verdict, 100), "\n".join(found), *tables])
