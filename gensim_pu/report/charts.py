"""The page's plots. They hold none of the user's words, which only the browser can set properly."""

import base64
import io
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import matplotlib.style
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from gensim_pu.analysis import Check
from gensim_pu.analysis.held_out import CHANCE
from gensim_pu.analysis.reliability import RELIABLE_AGREEMENT, TOPN

_INK, _ACCENT, _MUTED = "#4a5258", "#14695f", "#a9b0b4"
_STYLE = {
    "svg.fonttype": "none",
    "svg.hashsalt": "gensim_pu",  # Otherwise the ids inside a plot are random.
    "font.sans-serif": ["Helvetica", "Arial", "Liberation Sans", "DejaVu Sans"],
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": _MUTED,
    **dict.fromkeys(["text.color", "axes.labelcolor", "xtick.color", "ytick.color"], _INK),
}


def draw_charts(check: Check | None, losses: Sequence[float]) -> dict[str, str]:
    """By name, the data URI of each plot that these results allow."""
    charts: dict[str, str] = {}
    if check and check.scores:
        with _chart(charts, "scores") as axes:
            _draw_scores(axes, check)
    if check and check.reliability:
        with _chart(charts, "reliability") as axes:
            _draw_reliability(axes, check)
    if losses:
        with _chart(charts, "loss") as axes:
            _draw_loss(axes, losses)
    return charts


@contextmanager
def _chart(charts: dict[str, str], name: str) -> Iterator[Any]:
    svg = io.BytesIO()
    with matplotlib.style.context(["default", _STYLE]):
        figure = Figure(figsize=(3.7, 1.9), layout="constrained")
        yield figure.subplots()
        figure.savefig(svg, format="svg", transparent=True, metadata={"Date": None})
    charts[name] = f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}"


def _draw_scores(axes: Any, check: Check) -> None:
    models = [row for row in check.scores if row.model != "chance"]
    for at, row in enumerate(models):
        colour = _ACCENT if row.model == "PU" else _INK
        axes.plot([row.low, row.high], [at, at], color=colour)
        axes.plot(row.score, at, "o", color=colour, markersize=5)
        _label(axes, f"{row.score:.0%}", (row.score, at), (0, 6), ha="center")
    axes.axvline(CHANCE, color=_MUTED, linestyle="--", linewidth=1)
    _label(axes, "guessing", (CHANCE, -0.7), (4, 0), va="top")
    axes.set_yticks(range(len(models)), [row.model for row in models])
    axes.set(ylim=(len(models) - 0.5, -0.7), xlabel="right answers")
    axes.set_xlim(min(CHANCE, *(row.low for row in models)) - 0.03, 1)
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))


def _draw_reliability(axes: Any, check: Check) -> None:
    bands, least = check.reliability, check.reliable_count
    axes.bar(
        [f"{band.min_count:,}" for band in bands],
        [TOPN * band.agreement for band in bands],
        color=[_ACCENT if least and band.min_count >= least else _MUTED for band in bands],
        width=0.7,
    )
    axes.axhline(TOPN * RELIABLE_AGREEMENT, color=_INK, linestyle="--", linewidth=1)
    axes.set(xlabel="occurrences of the word, from", ylabel=f"shared, of {TOPN}")
    axes.set_ylim(0, max(TOPN / 2, axes.get_ylim()[1]))
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=True))


def _draw_loss(axes: Any, losses: Sequence[float]) -> None:
    # The objective has no unit that a reader could use.
    shares = [loss / (losses[0] or 1) for loss in losses]
    marker = "o" if len(losses) <= 40 else ""
    axes.plot(range(1, len(losses) + 1), shares, marker=marker, color=_ACCENT, markersize=4)
    axes.set(xlabel="epoch (pass over the counts)", ylabel="share of the first loss")
    axes.xaxis.set_major_locator(MaxNLocator(8, integer=True, min_n_ticks=1))
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    axes.yaxis.set_major_formatter(lambda share, _: f"{100 * share:.6g}%")


def _label(axes: Any, text: str, at: tuple[float, float], by: tuple[int, int], **how: str) -> None:
    axes.annotate(text, at, by, textcoords="offset points", **how)
