"""Fits and scores the starting settings, each single change, and the changes that gained."""

from collections.abc import Callable, Generator
from contextlib import closing
from dataclasses import replace
from typing import Any

from gensim.models import KeyedVectors
from scipy.stats import norm

from gensim_pu._utils.many_fits import Mapper
from gensim_pu.analysis.settings_search.result import Trial
from gensim_pu.analysis.settings_search.scorers import Scorer
from gensim_pu.analysis.settings_search.space import ALWAYS_SHOWN, changed
from gensim_pu.corpus import EncodedText
from gensim_pu.settings import Settings
from gensim_pu.training.counted import CountedText
from gensim_pu.training.pipeline import last
from gensim_pu.training.workspace import Resources, workspace_for


def run_trials(
    start: Settings,
    changes: list[dict[str, Any]],
    mapper: Mapper,
    scorer_against: Callable[[KeyedVectors], Scorer],
) -> tuple[list[Trial], str]:
    """The trials, of which the first is `start` and none is chosen yet, and their score's name."""
    shown = set(ALWAYS_SHOWN).union(*changes)
    # A one-sided test at 5%, with Bonferroni's correction for the single changes and their union.
    z = float(norm.isf(0.05 / (len(changes) + 1)))

    def trial(settings: Settings, wv: KeyedVectors) -> Trial:
        score, gain, error = scorer(wv)
        values = {name: getattr(settings, name) for name in shown}
        noise = max(z * error, scorer.least_gain)
        return Trial(**values, score=score, gain=gain, noise=noise, chosen=False)

    singles = [changed(start, **change) for change in changes]
    with closing(_fits([start, *singles], mapper)) as fits:
        _, reference = next(fits)
        scorer = scorer_against(reference)
        trials = {start: trial(start, reference)}
        trials |= {settings: trial(settings, wv) for settings, wv in fits}
    listed = [trials[settings] for settings in (start, *singles)]

    # Gains that are each within the noise may add up to one that is not. Of two values for one
    # setting, the better comes later and stays.
    gained: dict[str, Any] = {}
    for found, change in sorted(zip(listed[1:], changes, strict=True), key=lambda p: p[0].gain):
        if found.gain > found.noise / 2:
            gained |= change
    joined = changed(start, **gained)
    if joined not in trials:
        listed += [trial(settings, wv) for settings, wv in _fits([joined], mapper)]
    return listed, scorer.name


def _fits(
    candidates: list[Settings], mapper: Mapper
) -> Generator[tuple[Settings, KeyedVectors], None, None]:
    """Candidates that have the same counts are fitted together. The first one comes first."""
    groups: dict[Settings, list[Settings]] = {}
    for settings in candidates:
        counted = replace(settings, rho=0, vector_size=1, subwords=False)
        groups.setdefault(counted, []).append(settings)
    for group, found in zip(groups.values(), mapper(_fit_group, groups.values()), strict=True):
        yield from zip(group, found, strict=True)


def _fit_group(text: EncodedText, group: list[Settings], workers: int) -> list[KeyedVectors]:
    """Counts once, and solves for each of the group's settings."""
    first, vocabulary = group[0], group[0].vocabulary_of(text)
    # The memory plan must cover the trial with the most dimensions.
    widest = max(group, key=lambda settings: settings.vector_size)
    with workspace_for(text, vocabulary, widest, Resources(workers)) as workspace:
        counted = CountedText.of(text, vocabulary, first, workspace)
        return [last(counted.solve(settings)).keyed_vectors(workers) for settings in group]
