from types import SimpleNamespace
from typing import NamedTuple

import pytest

from gensim_pu.evaluation import Table


class Neighbour(NamedTuple):
    word: str
    count_seen: int
    cosine: float | None


ROWS = [Neighbour("cat", 1200, 0.5), Neighbour("<b>\x1b", 7, None)]


def test_prints_aligned_columns_with_control_characters_escaped():
    assert str(Table(ROWS, title="Near dog", note="The end")).splitlines() == [
        "Near dog",
        "word     count_seen  cosine",
        "cat           1,200   0.500",
        "<b>\\x1b           7       -",
        "The end",
    ]


def test_columns_are_aligned_by_their_width_on_a_terminal():
    yoruba = "e\u0323\u0300ko\u0323\u0301"  # Three letters, with four combining marks.
    rows = [Neighbour(word, 1, None) for word in ("北京大学", yoruba, "cat")]
    assert str(Table(rows, columns=["word", "count_seen"])).splitlines() == [
        "word      count_seen",
        "北京大学           1",
        f"{yoruba}                1",
        "cat                1",
    ]


@pytest.mark.parametrize("character", ["\x1b", "\r", "\x9b", "\u2028", "\u202e", "\udcff"])
def test_no_control_character_reaches_the_terminal(character):
    text, shown = f"a{character}b", repr(f"a{character}b")[1:-1]
    rows = [SimpleNamespace(**{text: text})]
    table = Table(rows, columns=[text], title=text, note=f"{text}\n{text}")
    assert str(table).split("\n") == [shown] * 5


def test_is_a_sequence_of_its_rows():
    table = Table(iter(ROWS))
    assert list(table) == ROWS
    assert table[0].word == "cat"
    assert table[1:] == Table(ROWS[1:])


def test_words_stay_text_in_html():
    assert "&lt;b&gt;" in Table(ROWS)._repr_html_()
    assert "<b>" not in Table(ROWS, title="<b>", note="<b>")._repr_html_()


def test_long_tables_are_cut_only_when_printed():
    table = Table(ROWS * 50)
    assert str(table).endswith("... and 40 more rows")
    assert len(table.to_text().splitlines()) == 101


def test_converts_to_a_dataframe_even_when_empty():
    pytest.importorskip("pandas")
    assert Table(ROWS).to_dataframe()["count_seen"].tolist() == [1200, 7]
    assert list(Table([], columns=Neighbour._fields).to_dataframe()) == list(Neighbour._fields)
