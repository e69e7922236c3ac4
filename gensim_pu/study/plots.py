"""The plots of a study's results, which stay readable when printed in grey."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from gensim_pu._utils.table import Table, format_value
from gensim_pu._utils.validation import require_extra
from gensim_pu.study.columns import Groups

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Row = TypeVar("Row")
#: A value, and the low and high ends of its interval. Any may be None.
Point = Sequence[float | None]

# Okabe and Ito's colours. Each series also has a marker and dashes of its own.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#000000", "#CC79A7", "#E69F00", "#56B4E9")
_MARKERS = "os^DvPX<>*"
_DASHES = ("-", "--", "-.", ":")
_MOST_BANDS = 2
_MOST_TICKS = 20
# The letters that fit across a figure.
_WIDTH = 66
_LONGEST_LABEL = 40


class Chart(NamedTuple):
    """What to draw. Each of `series` has a point for each of `labels`, and "" gets no legend.

    `scale` names the values, and `by` the labels. `chance` has each label's range for random
    lists, which stands in for the line at 0.
    """

    labels: Sequence[str]
    series: Mapping[str, Sequence[Point]]
    scale: str
    by: str = ""
    chance: Sequence[Point] = ()


class PlottedTable(Table[Row]):
    """A table with a picture, which a subclass describes in `_chart`.

    Its rows may be for the groups of a column `_by`, which lines join if they have an order.
    """

    _by: str | None = None
    _is_ordered = False

    def __init__(
        self,
        _rows: Sequence[Row],
        _title: str,
        _notes: Iterable[str],
        _groups: Groups | None = None,
    ) -> None:
        super().__init__(_rows, title=_title, note="\n".join(filter(None, _notes)))
        if _groups is not None:
            self._by, self._is_ordered = _groups.by, _groups.is_ordered

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the result with its 95% intervals. This needs the ``report`` extra.

        A hollow point has no interval, because it comes from too few units.

        Parameters
        ----------
        ax : matplotlib.axes.Axes, optional
            Where to draw. The default is a new figure.

        Returns
        -------
        matplotlib.axes.Axes
            The plot, which ``.figure.savefig("figure.pdf")`` saves.

        Examples
        --------
        >>> from gensim.test.utils import datapath
        >>> from gensim_pu import Document, TextReader
        >>> from gensim_pu.analysis import Study
        >>> texts = TextReader(datapath("lee_background.cor")).texts()
        >>> news = [Document(text, {"home": "Australia" in text}) for text in texts]
        >>> study = Study(news, "document", vector_size=10)
        >>> study.trajectory("minister", by="home", anchors=["sharon"]).plot().get_ylabel()
        'home'
        """
        require_extra("report", "plot", "matplotlib")
        return _draw(ax, self._chart(), self._is_ordered)

    def _chart(self) -> Chart:
        raise NotImplementedError

    def _chart_of(self, names: Sequence[str], value: str, scale: str) -> Chart:
        """`names` has each row's series, and `value` names the attribute to draw."""
        rows: list[Any] = list(self)
        points = [(getattr(row, value), row.low, row.high) for row in rows]
        if self._by is None:
            return Chart(names, {"": points}, scale)
        series: dict[str, list[Point]] = {}
        for name, point in zip(names, points, strict=True):
            series.setdefault(name, []).append(point)
        return Chart(list(dict.fromkeys(row.group for row in rows)), series, scale, self._by)


def _draw(ax: Axes | None, chart: Chart, is_ordered: bool) -> Axes:
    """Labels with an order run across, joined by lines. Others run down, each with its dots."""
    n_labels, n_series = len(chart.labels), len(chart.series)
    places, ticks = np.arange(n_labels), [_short(label) for label in chart.labels]
    layout: tuple[Any, ...]
    if is_ordered:
        ax = _axes(ax, 3.8)
        step = math.ceil(n_labels / _MOST_TICKS)
        ax.set_xticks(places[::step], ticks[::step], parse_math=False)
        if len(ticks) * (max(map(len, ticks)) + 1) > _WIDTH:
            for tick in ax.get_xticklabels():
                tick.set(rotation=35, ha="right", rotation_mode="anchor")
        layout = ax.xaxis, ax.yaxis, ax.vlines
    else:
        ax = _axes(ax, min(1.3 + n_labels * (0.2 + 0.1 * n_series), 40))
        ax.set_yticks(places, ticks, parse_math=False)
        ax.set_ylim(n_labels - 0.5, -0.5)
        layout = ax.yaxis, ax.xaxis, ax.hlines
    label_axis, value_axis, draw_ranges = layout
    label_axis.set_label_text(format_value(chart.by), parse_math=False)
    value_axis.set_label_text(format_value(chart.scale), parse_math=False)
    ax.spines[["top", "right"]].set_visible(False)

    handles: dict[str, Any] = {}
    for at, (name, points) in enumerate(chart.series.items()):
        # None becomes NaN, which leaves a gap.
        values, lows, highs = np.array(points, float).reshape(-1, 3).T
        colour, marker, dashes = (each[at % len(each)] for each in (_COLOURS, _MARKERS, _DASHES))
        shifted = places + min(0.1 * n_series, 0.6) * ((at + 0.5) / n_series - 0.5)
        draw_ranges(shifted, lows, highs, color=colour, linewidth=1)
        x, y = shifted, values
        if not is_ordered:
            x, y, dashes = values, shifted, "none"
        elif n_series <= _MOST_BANDS:
            ax.fill_between(shifted, lows, highs, color=colour, alpha=0.13, linewidth=0)
        (handles[name],) = ax.plot(x, y, marker=marker, color=colour, linestyle=dashes)
        # A point without an interval is hollow, or it would look like the most certain of all.
        is_bare = np.isnan(lows)
        ax.plot(x[is_bare], y[is_bare], marker, color=colour, markerfacecolor="white")
    if chart.chance:
        lows, highs = np.array(chart.chance, float).T
        handles["random lists"] = draw_ranges(places, lows, highs, "0.85", linewidth=12, zorder=0)
    elif not is_ordered:
        ax.axvline(0, color="0.6", linewidth=0.8, zorder=0)
    if "" not in handles:
        _add_legend(ax, handles)
    _find_fonts(ax)
    return ax


def _axes(ax: Axes | None, height: float) -> Axes:
    from matplotlib import pyplot
    from matplotlib.axes import Axes

    if ax is None:
        # Through pyplot, so that a notebook shows it. Without a display, pyplot draws to files.
        return pyplot.subplots(figsize=(6.5, height), layout="constrained")[1]
    if not isinstance(ax, Axes):
        raise TypeError(f"ax takes matplotlib Axes, as from pyplot.subplots(); got {ax!r:.40}")
    return ax


def _short(label: str) -> str:
    text = format_value(label)
    if len(text) > _LONGEST_LABEL:
        return text[: _LONGEST_LABEL - 3] + "..."
    return text


def _add_legend(ax: Axes, handles: dict[str, Any]) -> None:
    across = max(_WIDTH // (max(len(_short(name)) for name in handles) + 8), 1)
    # The texts are set afterwards, since matplotlib hides a label that starts with "_".
    shown, blanks = list(handles.values()), [" "] * len(handles)
    legend = ax.legend(shown, blanks, frameon=False, ncols=across, loc=(0, 1.01))
    for text, name in zip(legend.get_texts(), handles, strict=True):
        text.set(text=_short(name), parse_math=False)


def _find_fonts(ax: Axes) -> None:
    """Matplotlib draws a box for a letter that its font lacks, even if another font has it."""
    from matplotlib import font_manager, text

    def lacking(letters: set[str], file: str) -> set[str]:
        font = font_manager.get_font(file)
        return {letter for letter in letters if not font.get_char_index(ord(letter))}

    labels = [each for each in ax.findobj(text.Text) if not each.get_text().isascii()]
    letters = {letter for label in labels for letter in label.get_text()}
    letters = lacking(letters, font_manager.findfont(font_manager.FontProperties()))
    more: list[str] = []
    for font in font_manager.fontManager.ttflist:
        # A font of last resort has a box for every letter.
        if letters and font.style == "normal" and not font.name.lstrip(".").startswith("Last"):
            with suppress(OSError, RuntimeError):  # A font may be gone, or only have bitmaps.
                rest = lacking(letters, font.fname)
                if rest != letters:
                    letters, more = rest, [*more, font.name]
    for label in labels:
        label.set_fontfamily([*label.get_fontfamily(), *more])
