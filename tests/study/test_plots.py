import io
from dataclasses import replace
from datetime import date
from itertools import pairwise

import pytest

from gensim_pu import Document
from gensim_pu.analysis import Study

pyplot = pytest.importorskip("matplotlib.pyplot")
SIDES = ["south", "north"]


def with_groups(letters, column, north, south):
    """The south never says "bank"."""
    names = {"north": north, "south": south}
    documents = [
        Document(
            d.text.replace("a1 ", "_low ").replace("a2 ", "$\\no$ "),
            {column: names[d.metadata["side"]]},
        )
        for d in letters[:200]
        if d.metadata["side"] == "north" or "bank" not in d.text
    ]
    return Study(documents, "document", tokenizer=str.split, vector_size=6, workers=1)


@pytest.fixture(autouse=True)
def closed_figures():
    yield
    pyplot.close("all")


@pytest.mark.parametrize("bins", [None, [r"$\bad$", "b"]], ids=["dots", "lines"])
def test_users_words_are_drawn_as_written_and_none_leaves_a_gap(letters, bins):
    study, anchors = with_groups(letters, r"$\x$", r"$\bad$", "b"), ["_low", r"$\no$"]
    table = study.trajectory("bank", r"$\x$", anchors, bins=bins)
    assert table[1].similarity is None
    ax = table.plot()
    ax.figure.savefig(io.BytesIO(), format="svg")
    assert [text.get_text() for text in ax.get_legend().get_texts()] == anchors


def test_a_table_without_groups_has_a_line_for_each_row(study):
    pytest.importorskip("formulaic")
    ax = study.regress("bank ~ side + year").plot()
    assert [label.get_text() for label in ax.get_yticklabels()] == ["side", "year"]
    assert ax.get_legend() is None


def test_a_result_draws_its_rows_on_the_axes_given(study):
    table, ax = study.trajectory("bank", "side", anchors="a1", bins=SIDES), pyplot.subplots()[1]
    assert table.plot(ax) is ax
    assert ax.lines[0].get_ydata().tolist() == [row.similarity for row in table]
    assert [label.get_text() for label in ax.get_xticklabels()] == SIDES
    with pytest.raises(TypeError, match="ax takes matplotlib Axes"):
        table.plot("figure.pdf")


def test_groups_without_an_order_are_not_joined(study):
    table = study.trajectory("bank", "Home Town", anchors="a1")
    assert "alphabetical order" in table.note and "bins=" in table.note
    assert table.plot().lines[0].get_linestyle() == "None"


@pytest.mark.filterwarnings("error")
def test_a_letter_is_taken_from_any_font_that_has_it(letters):
    """Of Matplotlib's own fonts, only STIX has this letter."""
    ax = with_groups(letters, "x", "\N{SCRIPT SMALL G}", "z").score("a3", "x").plot()
    ax.figure.savefig(io.BytesIO(), format="png")
    assert len(ax.get_yticklabels()[1].get_fontfamily()) == 2


def by_time(letters, times):
    documents = [
        replace(d, metadata={**d.metadata, "time": times[at % len(times)]})
        for at, d in enumerate(letters[:300])
    ]
    return Study(documents, "author", vector_size=6, workers=1)


@pytest.mark.parametrize(
    ("times", "steps"),
    [([1971, 1975, 2023], [4, 48]), ([date(2020, 1, day) for day in (1, 2, 31)], [1, 29])],
)
def test_time_is_a_true_axis(letters, times, steps):
    line = by_time(letters, times).trajectory("bank", "time", "a1").plot().lines[0]
    assert [b - a for a, b in pairwise(line.get_xydata()[:, 0])] == steps


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "times",
    [
        [1971, 1972, 1975, 2023],
        [0.1, 0.11, 0.5],
        ["2020-01-01", "2020-01-02", "2020-02-28"],
        ["2019-03-01", "2019-04-01", "2020-12-01"],
    ],
)
def test_a_small_plot_has_a_line_for_each_subgroup_and_no_text_overlaps(letters, times):
    study = by_time(letters, times)
    for table in (study.trajectory("bank", ["time", "side"]), study.score("a1", ["time", "side"])):
        figure, ax = pyplot.subplots(figsize=(3, 2), layout="constrained")
        table.plot(ax)
        figure.canvas.draw()
        lines = [line for line in ax.lines if line.get_linestyle() != "None"]
        assert [len(line.get_xdata()) for line in lines] == [len(times)] * 2
        assert [text.get_text() for text in ax.get_legend().get_texts()][:2] == ["north", "south"]
        boxes = [label.get_window_extent() for label in ax.get_xticklabels()]
        assert len(boxes) > 1 and not any(a.overlaps(b) for a, b in pairwise(boxes))
        assert ax.get_legend().get_window_extent().x1 <= figure.bbox.x1
        assert ax.bbox.height > 0.45 * figure.bbox.height
