"""The plots of a study's results, which stay readable when printed in grey."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import cycle
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from gensim_pu._utils.table import Table, format_value
from gensim_pu._utils.validation import require_extra

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Row = TypeVar("Row")
#: A value, and the low and high ends of its interval. Any may be None.
Point = Sequence[float | None]

# Okabe and Ito's colours. Each series also has a marker and dashes of its own.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#000000", "#CC79A7", "#E69F00", "#56B4E9")
_MARKERS = "os^DvPX<>*"
_DASHES = ("-", "--", "-.", ":")
_BACKDROP: dict[str, Any] = {
    "facecolor": "0.93",
    "edgecolor": "0.7",
    "hatch": "///",
    "lw": 0,
    "zorder": 0,
}
_MOST_BANDS = 2
_MOST_TICKS = 20
# The letters that fit across a figure.
_WIDTH = 66
_LONGEST_LABEL = 40


class PlottedTable(Table[Row]):
    """A table with a picture. A subclass draws it in `_draw`, with `dots` or `lines`."""

    def __init__(
        self, _rows: Sequence[Row], _title: str, _notes: Iterable[str], _hidden: Sequence[str] = ()
    ) -> None:
        super().__init__(_rows, title=_title, note="\n".join(filter(None, _notes)))
        self.columns = tuple(name for name in self.columns if name not in _hidden)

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
        >>> study = Study(news, vector_size=10)
        >>> study.trajectory("minister", by="home", anchors=["sharon"]).plot().get_ylabel()
        'home'
        """
        require_extra("report", "plot", "matplotlib")
        return self._draw(ax)

    def _draw(self, ax: Axes | None) -> Axes:
        raise NotImplementedError


class GroupedTable(PlottedTable[Row]):
    """Its rows may be for the groups of a column `_by`, which lines join if they have an order."""

    _by: str | None = None
    _is_ordered = False

    def _draw_series(
        self,
        ax: Axes | None,
        series: Mapping[str, Sequence[Point]],
        scale: str,
        reference: float | None = 0,
        backdrop: tuple[str, Sequence[Point]] | None = None,
    ) -> Axes:
        if self._by is None:
            return dots(ax, list(series), {"": [point for (point,) in series.values()]}, scale)
        groups = list(dict.fromkeys(row.group for row in self))  # type: ignore[attr-defined]
        if self._is_ordered:
            return lines(ax, groups, series, self._by, scale, backdrop)
        return dots(ax, groups, series, scale, self._by, reference, backdrop)


def dots(
    ax: Axes | None,
    labels: Sequence[str],
    series: Mapping[str, Sequence[Point]],
    xlabel: str,
    ylabel: str = "",
    reference: float | None = 0,
    backdrop: tuple[str, Sequence[Point]] | None = None,
) -> Axes:
    """A line for each label, from the top, with a dot and an interval for each series.

    Each series has one point for each label. A lone series named "" gets no legend. `backdrop` is
    as in `lines`.
    """
    ax = _axes(ax, min(1.3 + len(labels) * (0.2 + 0.1 * len(series)), 40))
    handles: list[Any] = []
    for at, (points, style) in enumerate(zip(series.values(), _styles(), strict=False)):
        values, lows, highs = _columns(points)
        places = np.arange(len(labels)) + 0.7 * ((at + 0.5) / len(series) - 0.5)
        ax.hlines(places, lows, highs, color=style["color"], linewidth=1.4)
        handles += ax.plot(values, places, **style | {"linestyle": "none"})
        _hollow(ax, values, places, lows, style)
    names = list(series)
    if backdrop is not None:
        _, lows, highs = _columns(backdrop[1])
        handles.append(ax.barh(range(len(labels)), highs - lows, 0.6, lows, **_BACKDROP))
        ax.use_sticky_edges = False
        names.append(backdrop[0])
    if reference is not None:
        ax.axvline(reference, color="0.6", linewidth=0.8, zorder=0)
    ax.set_yticks(range(len(labels)), [_short(label) for label in labels], parse_math=False)
    ax.set_ylim(max(len(labels), 1) - 0.5, -0.5)
    return _finished(ax, xlabel, ylabel, handles, names)


def lines(
    ax: Axes | None,
    groups: Sequence[str],
    series: Mapping[str, Sequence[Point]],
    xlabel: str,
    ylabel: str,
    backdrop: tuple[str, Sequence[Point]] | None = None,
) -> Axes:
    """A line with intervals for each series, which has one point for each group.

    `backdrop` is a named grey band behind them, such as what chance gives.
    """
    ax, places = _axes(ax, 3.8), np.arange(len(groups))
    handles: list[Any] = []
    for at, (points, style) in enumerate(zip(series.values(), _styles(), strict=False)):
        values, lows, highs = _columns(points)
        # Bars tell overlapping bands apart in grey, and show an interval that has no neighbour.
        shifted = places + min(0.1 * len(series), 0.4) * ((at + 0.5) / len(series) - 0.5)
        if len(series) <= _MOST_BANDS:
            ax.fill_between(shifted, lows, highs, color=style["color"], alpha=0.13, linewidth=0)
        ax.vlines(shifted, lows, highs, color=style["color"], linewidth=0.7)
        handles += ax.plot(shifted, values, **style)
        _hollow(ax, shifted, values, lows, style)
    names = list(series)
    if backdrop is not None:
        _, lows, highs = _columns(backdrop[1])
        handles.append(ax.fill_between(places, lows, highs, **_BACKDROP))
        names.append(backdrop[0])
    step = max(-(-len(groups) // _MOST_TICKS), 1)
    ticks = [_short(group) for group in groups[::step]]
    is_crowded = len(ticks) * (max(map(len, ticks), default=0) + 1) > _WIDTH
    slant: dict[str, Any] = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"}
    ax.set_xticks(places[::step], ticks, parse_math=False, **slant if is_crowded else {})
    ax.set_xlim(-0.4, max(len(groups), 1) - 0.6)
    return _finished(ax, xlabel, ylabel, handles, names)


def _hollow(ax: Axes, x: np.ndarray, y: np.ndarray, lows: np.ndarray, style: Any) -> None:
    """A point without an interval would otherwise look like the most certain of all."""
    if (bare := np.isnan(lows)).any():
        ax.plot(x[bare], y[bare], **style | {"linestyle": "none", "markerfacecolor": "white"})


def _axes(ax: Axes | None, height: float) -> Axes:
    from matplotlib import pyplot
    from matplotlib.axes import Axes

    if ax is None:
        # Through pyplot, so that a notebook shows it. Without a display, pyplot draws to files.
        return pyplot.subplots(figsize=(6.5, height), layout="constrained")[1]
    if not isinstance(ax, Axes):
        raise TypeError(f"ax takes matplotlib Axes, as from pyplot.subplots(); got {ax!r:.40}")
    return ax


def _styles() -> Any:
    for colour, marker, dashes in zip(cycle(_COLOURS), cycle(_MARKERS), cycle(_DASHES)):
        yield {"color": colour, "marker": marker, "markersize": 5, "linestyle": dashes}


def _columns(points: Sequence[Point]) -> np.ndarray:
    """None becomes NaN, which leaves a gap."""
    return np.array(points, float).reshape(-1, 3).T


def _short(label: str) -> str:
    text = format_value(label)
    return text if len(text) <= _LONGEST_LABEL else text[: _LONGEST_LABEL - 3] + "..."


def _finished(ax: Axes, xlabel: str, ylabel: str, handles: list[Any], names: list[str]) -> Axes:
    ax.set_xlabel(format_value(xlabel), parse_math=False)
    ax.set_ylabel(format_value(ylabel), parse_math=False)
    ax.spines[["top", "right"]].set_visible(False)
    if named := [(handle, name) for handle, name in zip(handles, names, strict=True) if name]:
        # The texts are set afterwards, since matplotlib hides a label that starts with "_".
        shown, blanks = [handle for handle, _ in named], [" "] * len(named)
        across = max(_WIDTH // (max(len(_short(name)) for _, name in named) + 8), 1)
        legend = ax.legend(
            shown, blanks, frameon=False, ncols=across, loc="lower left", bbox_to_anchor=(0, 1)
        )
        for text, (_, name) in zip(legend.get_texts(), named, strict=True):
            text.set(text=_short(name), parse_math=False)
    _find_fonts(ax)
    return ax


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
                if (rest := lacking(letters, font.fname)) != letters:
                    letters, more = rest, [*more, font.name]
    for label in labels:
        label.set_fontfamily([*label.get_fontfamily(), *more])
