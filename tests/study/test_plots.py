import io

import pytest

from gensim_pu.study.plots import dots, lines
from gensim_pu.study.trajectory import trajectory

pyplot = pytest.importorskip("matplotlib.pyplot")
SIDES = ["south", "north"]


@pytest.fixture(autouse=True)
def closed_figures():
    yield
    pyplot.close("all")


@pytest.mark.parametrize("draw", [dots, lines])
def test_users_words_are_drawn_as_written_and_none_leaves_a_gap(draw):
    series = {"_low": [(0.5, 0.2, 0.9), (None, None, None)], r"$\no$": [(1, None, None)] * 2}
    ax = draw(None, [r"$\bad$", "b"], series, r"$\x$", r"$\y$")
    ax.figure.savefig(io.BytesIO(), format="svg")
    assert [text.get_text() for text in ax.get_legend().get_texts()] == list(series)


def test_a_result_draws_its_rows_on_the_axes_given(letters):
    table, ax = trajectory(letters, "bank", "side", anchors="a1", bins=SIDES), pyplot.subplots()[1]
    assert table.plot(ax) is ax
    assert ax.lines[0].get_ydata().tolist() == [row.similarity for row in table]
    assert [label.get_text() for label in ax.get_xticklabels()] == SIDES
    with pytest.raises(TypeError, match="ax takes matplotlib Axes"):
        table.plot("figure.pdf")


def test_groups_without_an_order_are_not_joined(letters):
    table = trajectory(letters, "bank", "Home Town", anchors="a1")
    assert "alphabetical order" in table.note and "bins=" in table.note
    assert table.plot().lines[0].get_linestyle() == "None"


@pytest.mark.filterwarnings("error")
def test_a_letter_is_taken_from_any_font_that_has_it():
    """Of Matplotlib's own fonts, only STIX has this letter."""
    ax = dots(None, ["\N{SCRIPT SMALL G}"], {"": [(1, 0, 2)]}, "x")
    ax.figure.savefig(io.BytesIO(), format="png")
    assert len(ax.get_yticklabels()[0].get_fontfamily()) == 2
