"""Curves of score against corpus size and against each swept setting."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from gensim_pu._utils.writing import writing
from gensim_pu.experiments.fits import METHODS
from gensim_pu.experiments.scores import ExperimentScore
from gensim_pu.experiments.tables import grouped, mean_score

_TITLES = {
    "similarity": "Word similarity (mean Spearman × 100)",
    "3CosAdd": "Analogies (3CosAdd, % right)",
    "categories": "Odd word out (% right)",
    "relatives": "Relatives (mean reciprocal rank × 100)",
    "tagging": "Tagging (% right)",
}
# One for each of METHODS, so that curves can be told apart without their colours.
_MARKERS = "v^osDoP<>X*hpdH8"


def draw(scores: Sequence[ExperimentScore], folder: Path) -> list[Path]:
    """One picture for each experiment that has a curve, with a panel for each task."""
    paths = []
    for experiment, rows in grouped(scores, lambda row: row.experiment).items():
        tasks = [task for task in _TITLES if mean_score(rows, task) is not None]
        if not tasks or len(grouped(rows, _position)) < 2:
            continue
        figure = Figure(figsize=(4.6 * len(tasks) + 1.4, 3.7), layout="constrained")
        panels = figure.subplots(1, len(tasks), squeeze=False)[0]
        for axes, task in zip(panels, tasks, strict=True):
            draw_panel(axes, rows, task)
        figure.legend(handles=panels[0].lines, loc="outside right center")
        paths.append(folder / f"{experiment}.png")
        with writing(paths[-1]) as file:
            figure.savefig(file, format="png", dpi=120)
    return paths


def draw_panel(axes: Axes, rows: Sequence[ExperimentScore], task: str) -> None:
    for method, line in grouped(rows, lambda row: row.method).items():
        means = {x: mean_score(point, task) for x, point in grouped(line, _position).items()}
        points = {x: 100 * mean for x, mean in means.items() if mean is not None}
        marker = _MARKERS[list(METHODS).index(method)]
        axes.plot(list(points), list(points.values()), marker=marker, label=method)
    axes.set_ylim(bottom=min(0, axes.get_ylim()[0]))  # Or noise would look like a trend.
    axes.set_xscale("log", base=2)
    axes.set(title=_TITLES[task], xlabel=rows[0].experiment)
    if rows[0].experiment == "size":
        sizes = sorted({row.tokens for row in rows})
        axes.set_xticks(sizes, [EngFormatter(sep="")(float(f"{size:.2g}")) for size in sizes])
        axes.set_xlabel("tokens of text")


def _position(row: ExperimentScore) -> float:
    return row.value or row.tokens
