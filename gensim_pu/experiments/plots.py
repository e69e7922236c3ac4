"""Curves of score against corpus size and against each swept setting."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, NullLocator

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
# Okabe and Ito's colours, which colour-blind readers can tell apart, in the order of METHODS.
_COLOURS = ("#999999", "#E69F00", "#56B4E9", "#D55E00", "#009E73", "#0072B2", "#CC79A7")
_MARKERS = "v^osDoP<>X*hpdH8"
_LINE_WIDTHS = {"pu": 2.8}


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
        handles, labels = panels[0].get_legend_handles_labels()
        figure.legend(handles[::-1], labels[::-1], loc="outside right center", frameon=False)
        paths.append(folder / f"{experiment}.png")
        with writing(paths[-1]) as file:
            figure.savefig(file, format="png", dpi=120)
    return paths


def draw_panel(axes: Axes, rows: Sequence[ExperimentScore], task: str) -> None:
    for method, line in grouped(rows, lambda row: row.method).items():
        means = {x: mean_score(point, task) for x, point in grouped(line, _position).items()}
        points = {x: 100 * mean for x, mean in means.items() if mean is not None}
        style = list(METHODS).index(method)
        axes.plot(
            list(points),
            list(points.values()),
            label=method,
            color=_COLOURS[style % len(_COLOURS)],
            marker=_MARKERS[style],
            markersize=5,
            linewidth=_LINE_WIDTHS.get(method, 1.4),
        )
    axes.set_ylim(bottom=min(0, axes.get_ylim()[0]))  # Or noise would look like a trend.
    axes.set_xscale("log", base=2)
    axes.xaxis.set_minor_locator(NullLocator())
    if rows[0].experiment == "size":
        sizes = sorted({row.tokens for row in rows})
        axes.set_xticks(sizes, [EngFormatter(sep="")(float(f"{size:.2g}")) for size in sizes])
        axes.set_xlabel("tokens of text")
    else:
        axes.set_xlabel(rows[0].experiment)
    axes.set_title(_TITLES[task], fontsize=11)
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)


def _position(row: ExperimentScore) -> float:
    return row.value or row.tokens
