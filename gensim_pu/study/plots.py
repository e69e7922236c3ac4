"""The plots of a study's results, which stay readable when printed in grey."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import date
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

import numpy as np

from gensim_pu._utils.table import Table, format_value
from gensim_pu._utils.validation import require_extra
from gensim_pu.study.columns import Groups

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Row = TypeVar("Row")

# Okabe and Ito's colours. Each series also has a marker and dashes of its own.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#000000", "#CC79A7", "#E69F00", "#56B4E9")
_MARKERS = "os^Dv<>pPX"
_DASHES = ("-", "--", "-.", ":")
_MOST_BANDS = 2
_MOST_TICKS = 20
_LONGEST_LABEL = 40
# Axes under this width or height, in inches, get smaller type, in points, and finer marks.
_SMALL_WIDTH, _SMALL_HEIGHT, _SMALL_TYPE = 3.5, 0.8, 7
# A letter's mean width, as a share of the size of the type.
_LETTER = 0.52


class Point(NamedTuple):
    """A value for one of a chart's labels, with its interval and the range of random lists."""

    label: int
    value: float | None
    low: float | None
    high: float | None
    random_low: float | None
    random_high: float | None


class Chart(NamedTuple):
    """What to draw. A series named "" gets no legend. `scale` names the values, `by` the labels.

    `positions` has the labels' places on a true axis, as numbers or dates, if they have any.
    """

    labels: Sequence[str]
    series: Mapping[str, Sequence[Point]]
    scale: str
    by: str = ""
    positions: Sequence[Any] = ()


class _Room(NamedTuple):
    """The size of the type, the letters that fit along each side, and the size of the marks."""

    points: float
    across: int
    down: int
    marks: float


class PlottedTable(Table[Row]):
    """A table with a picture, which a subclass describes in `_chart`.

    Its rows may be for the groups of a column `_by`, which lines join if they have an order.
    """

    _by: str | None = None
    _is_ordered = False
    _positions: Mapping[str, Any] | None = None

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
            if _groups.positions is not None:
                self._positions = dict(zip(_groups.names, _groups.positions, strict=True))

    def plot(self, ax: Axes | None = None) -> Axes:
        """Draw the result with its 95% intervals. This needs the ``report`` extra.

        A hollow point has no interval, because it comes from too few units. Numbers and dates
        stand on a true axis, with a range at its middle.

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
        labels = list(names)
        if self._by is None:
            names, places = [""] * len(rows), list(range(len(rows)))
        else:
            labels = list(dict.fromkeys(row.group for row in rows))
            index = {label: at for at, label in enumerate(labels)}
            places = [index[row.group] for row in rows]
        series: dict[str, list[Point]] = {}
        for name, place, row in zip(names, places, rows, strict=True):
            chance = getattr(row, "random_low", None), getattr(row, "random_high", None)
            point = Point(place, getattr(row, value), row.low, row.high, *chance)
            series.setdefault(name, []).append(point)
        # The longest lines get the plainest styles.
        series = dict(sorted(series.items(), key=lambda item: -len(item[1])))
        positions = []
        if self._positions is not None:
            positions = [self._positions[label] for label in labels]
        return Chart(labels, series, scale, self._by or "", positions)


def _draw(ax: Axes | None, chart: Chart, is_ordered: bool) -> Axes:
    """Labels with an order run across, joined by lines. Others run down, each with its dots."""
    n_labels, n_series = len(chart.labels), len(chart.series)
    layout: tuple[Any, ...]
    if is_ordered:
        ax = _axes(ax, 3.8)
        room = _room_of(ax)
        places = _set_ticks_across(ax, chart, room)
        layout = ax.xaxis, ax.yaxis, ax.vlines, room.down, 0.25
    else:
        ax = _axes(ax, min(1.3 + n_labels * (0.2 + 0.1 * n_series), 40))
        room = _room_of(ax)
        places, ticks = np.arange(n_labels), list(map(_short, chart.labels))
        ax.set_yticks(places, ticks, parse_math=False)
        # The labels take their room from the axes, though hardly more than half of it.
        room = room._replace(across=max(room.across - max(map(len, ticks)), room.across // 2, 1))
        ax.set_ylim(n_labels - 0.5, -0.5)
        layout = ax.yaxis, ax.xaxis, ax.hlines, room.across, 0.6
    label_axis, value_axis, draw_ranges, letters, widest = layout
    label_axis.set_label_text(format_value(chart.by), parse_math=False, size=room.points)
    scale = textwrap.fill(format_value(chart.scale), letters, break_long_words=False)
    value_axis.set_label_text(scale, parse_math=False, size=room.points)
    ax.tick_params(labelsize=room.points)
    ax.spines[["top", "right"]].set_visible(False)

    # The series stand side by side, by so little that no point leaves its own time.
    spread = min(0.1 * n_series, widest) * min(np.diff(np.unique(places)), default=1)
    handles: dict[str, Any] = {}
    chance: dict[str, Any] = {}
    for at, (name, points) in enumerate(chart.series.items()):
        # None becomes NaN, which leaves a gap.
        labels, values, lows, highs, random_lows, random_highs = np.array(points, float).T
        if np.isnan(values).all():
            continue
        has_chance = not np.isnan(random_lows).all()
        colour, marker, dashes = (each[at % len(each)] for each in (_COLOURS, _MARKERS, _DASHES))
        shift = spread * ((at + 0.5) / n_series - 0.5)
        shifted = places[labels.astype(int)] + shift
        draw_ranges(shifted, lows, highs, color=colour, linewidth=room.marks)
        x, y = shifted, values
        if not is_ordered:
            x, y, dashes = values, shifted, "none"
        elif n_series == 1 or (n_series <= _MOST_BANDS and not has_chance):
            ax.fill_between(shifted, lows, highs, color=colour, alpha=0.13, linewidth=0)
        style: dict[str, Any] = {
            "color": colour,
            "markersize": 6 * room.marks,
            "linewidth": 1.5 * room.marks,
        }
        (handles[name],) = ax.plot(x, y, marker=marker, linestyle=dashes, **style)
        # A point without an interval is hollow, or it would look like the most certain of all.
        is_bare = np.isnan(lows)
        ax.plot(x[is_bare], y[is_bare], marker, markerfacecolor="white", **style)
        if has_chance:
            width = 12 * room.marks / min(n_series, 2)
            chance["random lists"] = draw_ranges(
                shifted, random_lows, random_highs, "0.85", linewidth=width, zorder=0
            )
    if not chance and not is_ordered:
        ax.axvline(0, color="0.6", linewidth=0.8, zorder=0)
    if handles and "" not in handles:
        _add_legend(ax, handles | chance, room)
    _find_fonts(ax)
    return ax


def _room_of(ax: Axes) -> _Room:
    from matplotlib import rcParams

    width, height = np.array(ax.bbox.size) / ax.figure.dpi
    points, marks = rcParams["font.size"], 1.0
    if width < _SMALL_WIDTH or height < _SMALL_HEIGHT:
        points, marks = min(points, _SMALL_TYPE), 0.6
    across, down = (max(int(72 * inches / (_LETTER * points)), 1) for inches in (width, height))
    return _Room(points, across, down, marks)


def _set_ticks_across(ax: Axes, chart: Chart, room: _Room) -> np.ndarray:
    """Gives the labels' places. A true axis shows their names if they fit, and else a scale."""
    from matplotlib import dates, ticker

    ticks = list(map(_short, chart.labels))
    has_dates = any(isinstance(position, date) for position in chart.positions)
    places = np.arange(len(ticks), dtype=float)
    if has_dates:
        places = dates.date2num(chart.positions)
        ax.xaxis_date()
    elif chart.positions:
        places = np.array(chart.positions, float)
    # The least room between two labels, in letters.
    gap = room.across * min(np.diff(np.sort(places)), default=1) / max(np.ptp(places), 1e-12)
    if gap > 1.25 * max(map(len, ticks)) + 1:  # Digits are wider than the mean letter.
        ax.set_xticks(places, ticks, parse_math=False)
    elif has_dates:
        # With fewer than six ticks at most, Matplotlib finds no step for some spans.
        locator = dates.AutoDateLocator(minticks=2, maxticks=max(room.across // 8, 6))
        ax.xaxis.set(major_locator=locator, major_formatter=dates.ConciseDateFormatter(locator))
    elif chart.positions:
        steps = [1, 2, 5, 10]
        ax.xaxis.set_major_locator(ticker.MaxNLocator("auto", steps=steps, integer=True))
        ax.ticklabel_format(axis="x", useOffset=False)
    else:
        # A slanted label is as wide as about four letters.
        step = math.ceil(len(ticks) / np.clip(room.across // 4, 1, _MOST_TICKS))
        slant: dict[str, Any] = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"}
        ax.set_xticks(places[::step], ticks[::step], parse_math=False, **slant)
    return places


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


def _add_legend(ax: Axes, handles: dict[str, Any], room: _Room) -> None:
    # An entry's line and spaces are as wide as five letters. Take the most columns that fit.
    widths = [len(_short(name)) + 5 for name in handles]
    n_columns = len(widths)
    while n_columns > 1 and sum(map(max, np.array_split(widths, n_columns))) > room.across:
        n_columns -= 1
    # The texts are set afterwards, since matplotlib hides a label that starts with "_".
    shown, blanks = list(handles.values()), [" "] * len(handles)
    spacing = {"borderpad": 0, "labelspacing": 0.2, "handletextpad": 0.4, "columnspacing": 1}
    legend = ax.legend(
        shown,
        blanks,
        frameon=False,
        ncols=n_columns,
        loc=(0, 1.03),
        fontsize=room.points,
        **spacing,
    )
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
