"""What `tune` returns."""

from dataclasses import dataclass
from typing import Any

from gensim_pu._utils.table import Exportable, Table
from gensim_pu.analysis.settings_search.space import SEARCHED
from gensim_pu.model import PUModel


@dataclass(frozen=True)
class Trial:
    """One fit in the search of :func:`~gensim_pu.analysis.tune`.

    Attributes
    ----------
    rho : float
        The weight of the word pairs that were not observed.
    window : int
        The width of the window.
    vector_size : int
        The number of dimensions.
    contexts : tuple of str
        The kinds of context.
    score : float
        The held-out score, the mean score on the test sets, or macro-F1 on the labelled texts.
    gain : float
        The score minus that of the first trial, which has the starting settings.
    noise : float
        The gain that this trial must exceed to count. It comes from a one-sided paired test at 5%,
        corrected for the number of trials. For the held-out score, it is never under 0.01.
    chosen : bool
        Whether the final model has this trial's settings.
    syntax_weight : float or None
        The weight of the contexts that carry grammar, or None if it was not searched.
    subwords : bool or None
        Whether spelling shapes the vectors, or None if that was not searched.
    min_count : int or None
        The least count of a word that gets a vector, or None if it was not searched.
    """

    rho: float
    window: int
    vector_size: int
    contexts: tuple[str, ...]
    score: float
    gain: float
    noise: float
    chosen: bool
    syntax_weight: float | None = None
    subwords: bool | None = None
    min_count: int | None = None

    @property
    def settings(self) -> dict[str, Any]:
        """The settings that the table shows, as keyword arguments for ``PUModel``."""
        return {name: getattr(self, name) for name in SEARCHED if getattr(self, name) is not None}


@dataclass(frozen=True, repr=False)
class Tuning(Exportable):
    """The result of :func:`~gensim_pu.analysis.tune`. It prints and exports its trials.

    Attributes
    ----------
    trials : Table of Trial
        Every trial. The first has the starting settings.
    settings : dict
        The ``rho``, ``window``, ``vector_size`` and ``contexts`` of the chosen trial, and any
        other setting that was searched.
    model : PUModel
        A model of the whole corpus, with those settings.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu.analysis import tune
    >>> path = datapath("lee_background.cor")
    >>> tuned = tune(path, grid={"rho": [0.25]}, vector_size=10, min_count=20)
    >>> list(tuned.settings)
    ['rho', 'window', 'vector_size', 'contexts']
    """

    trials: Table[Trial]
    settings: dict[str, Any]
    model: PUModel

    def _table(self) -> Table[Trial]:
        return self.trials

    def __repr__(self) -> str:
        return self.trials.to_text()

    def _repr_html_(self) -> str:
        return self.trials._repr_html_()
