import random
import textwrap
from itertools import repeat

import pytest

from gensim_pu import Lexicon, TextReader
from gensim_pu.lexicon import pairing

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def test_every_word_finds_its_translation(lexicon, meanings):
    for meaning in meanings:
        rows = lexicon.translations(f"S{meaning}")
        assert rows[0].translation == f"e{meaning}" and rows[0].count > 5
        assert [row.count for row in rows] == sorted((row.count for row in rows), reverse=True)
        assert sum(row.probability for row in rows) == pytest.approx(1)
    assert len(lexicon) == len(meanings) and "unknown" not in lexicon
    assert not lexicon.translations("unknown")


def test_the_order_of_words_may_be_the_opposite(pairs, meanings):
    lexicon = Lexicon.from_parallel((own, " ".join(other.split()[::-1])) for own, other in pairs)
    assert all(lexicon.translations(f"s{m}")[0].translation == f"e{m}" for m in meanings)


def test_every_form_of_the_text_gives_the_same_lexicon(pairs, lexicon, write):
    own, other = zip(*pairs, strict=True)
    table = write("t.csv", ["sw,en", *map(",".join, pairs)])
    for arguments in [
        (iter(pairs),),
        (iter(own), list(other)),
        (write("own.txt", own), TextReader(write("other.txt", other))),
        (TextReader(table, column="sw"), TextReader(table, column="en")),
    ]:
        assert Lexicon.from_parallel(*arguments) == lexicon


def test_each_side_has_its_own_options():
    options = {"own_options": {"language": "tr"}, "other_options": {"lowercase": False}}
    lexicon = Lexicon.from_parallel(5 * [("IŞIK", "Light"), ("su", "Water")], **options)
    assert list(lexicon) == ["ışık", "su"] and lexicon.translations("ışık")[0][0] == "Light"


def test_blank_lines_stand_for_missing_texts(pairs, write):
    own, other = map(list, zip(*pairs, strict=True))
    own[10] = other[400] = ""
    with pytest.warns(
        UserWarning, match=r"1 of the first side \('line 401'\), and 1 of the second"
    ):
        lexicon = Lexicon.from_parallel(write("own.txt", own), write("other.txt", other))
    assert lexicon == Lexicon.from_parallel(pairs[:10] + pairs[11:400] + pairs[401:])
    with pytest.warns(UserWarning, match="2 pair.* one side only.*pair 11"):
        assert Lexicon.from_parallel(own, other) == lexicon


def test_stray_blank_lines_shift_nothing(pairs, lexicon, write):
    own, other = map(list, zip(*pairs, strict=True))
    own.insert(10, "")
    other.insert(400, "")
    assert Lexicon.from_parallel(write("own.txt", own), write("other.txt", other)) == lexicon


def test_verses_are_paired_across_formats_orders_and_names_of_books(pairs, write):
    verses = [(1 + at // 30, 1 + at % 30) for at in range(len(pairs))]
    usfm, rows = ["\\id MRK"], []
    for (chapter, verse), (own, other) in zip(verses, pairs, strict=True):
        usfm += [f"\\c {chapter}"] * (verse == 1) + [f"\\v {verse} {own}"]
        rows.append(f"Mark.{chapter}.{verse},{other}")
    table = write("en.csv", ["Verse,text", *reversed(rows[2:]), "Luke.1.1,More"])
    with pytest.warns(UserWarning) as caught:
        lexicon = Lexicon.from_parallel(
            write("own.usfm", usfm), TextReader(table, column="text"), key="verse"
        )
    books, lacking = (str(warning.message) for warning in caught)
    assert "MRK = Mark" in books
    assert "2 of the first side ('MRK 1:1', 'MRK 1:2'), and 1 of the second" in lacking
    assert lexicon == Lexicon.from_parallel(pairs[2:])


def test_merged_verses_are_one_text_on_both_sides(write):
    usfm = ["\\id MRK", "\\c 1", "\\v 1-2 maji safi", "\\v 3 sana", "\\v 4 maji"]
    rows = ["MRK.1.1\twater", "MRK.1.2-3\tclean very", "MRK.1.4\twater"]
    table = TextReader(write("en.tsv", rows), column=2, header=False)
    expected = Lexicon.from_parallel([("maji safi sana", "water clean very"), ("maji", "water")])
    assert Lexicon.from_parallel(write("own.usfm", usfm), table, key="verse") == expected


def test_a_table_without_a_header_is_paired_by_a_column_s_position(write):
    own, other = write("a.tsv", ["a\tmaji", "b\tmoto"]), write("b.tsv", ["b\tfire", "a\twater"])
    readers = (TextReader(name, column=2, header=False) for name in (own, other))
    assert Lexicon.from_parallel(*readers, key=1).translations("maji")[0].translation == "water"


def test_whole_books_get_a_warning_and_one_text_twice_an_error(pairs):
    own, other = zip(*pairs, strict=True)
    with pytest.warns(UserWarning, match="over 1,000 words, such as pair 2"):
        Lexicon.from_parallel([pairs[0], (" ".join(own), " ".join(other))])
    with pytest.raises(ValueError, match="the same text"):
        Lexicon.from_parallel(own, own)


def test_neighbours_with_one_key_are_one_text(write):
    own = write("a.csv", ["id,text", "1,maji", "1,safi", "2,maji"])
    other = write("b.csv", ["id,text", "2,water", "1.0,water clean"])
    readers = (TextReader(name, column="text") for name in (own, other))
    expected = Lexicon.from_parallel([("maji safi", "water clean"), ("maji", "water")])
    assert Lexicon.from_parallel(*readers, key="id") == expected


@pytest.mark.parametrize(
    ("rows", "key", "message"),
    [
        (["1,x", "2,y", "1,z"], "id", "'1' stands in two places"),
        (["7,x"], "id", "share no key: one has '1', '2', and the other '7'"),
        (["1,x"], "verse", "no column 'verse'.*choose from 'id'"),
        (["1,x"], None, "one side has 2 texts and the other 1"),
    ],
)
def test_sides_that_cannot_be_paired_are_refused(write, rows, key, message):
    own, other = write("a.csv", ["id,text", "1,a", "2,b"]), write("b.csv", ["id,text", *rows])
    with pytest.raises(ValueError, match=message):
        Lexicon.from_parallel(*(TextReader(name, column="text") for name in (own, other)), key=key)


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda texts: texts[-1:] + texts[:-1], "second side is shifted down by 1"),
        (lambda texts: texts[2:] + texts[:2], "first side is shifted down by 2"),
        (lambda texts: random.Random(0).sample(texts, len(texts)), "each other: pair 1 to"),
    ],
)
@pytest.mark.parametrize("size", [60, 600])
def test_sides_that_are_no_translations_are_refused(pairs, spoil, message, size):
    own, other = map(list, zip(*pairs[:size], strict=True))
    with pytest.raises(ValueError, match=message):
        Lexicon.from_parallel(own, spoil(other))


@pytest.mark.parametrize("shift", [1, 9])
def test_a_text_that_is_shifted_from_the_middle_gives_its_first_half(pairs, shift):
    own, other = map(list, zip(*pairs, strict=True))
    with pytest.warns(UserWarning, match="left out: pair 301 to pair 600"):
        lexicon = Lexicon.from_parallel(own, other[:300] + other[300 + shift :] + other[:shift])
    assert lexicon == Lexicon.from_parallel(pairs[:300])


def test_an_untranslated_stretch_is_left_out(pairs):
    copied = [(other, other) for _, other in pairs[100:120]]
    with pytest.warns(UserWarning, match="left out: pair 101 to pair 120"):
        lexicon = Lexicon.from_parallel(pairs[:100] + copied + pairs[120:])
    assert lexicon == Lexicon.from_parallel(pairs[:100] + pairs[120:])


def test_chapters_whose_verses_are_numbered_one_higher_are_left_out(pairs, write):
    shifted = {2, 5, 6, 9, 12, 15, 17, 19}
    ours, theirs, good = ["verse,text"], ["verse,text"], []
    for at, (own, other) in enumerate(pairs):
        chapter, verse = 1 + at // 30, 1 + at % 30
        ours.append(f"MRK.{chapter}.{verse},{own}")
        theirs.append(f"MRK.{chapter}.{verse + (chapter in shifted)},{other}")
        if chapter not in shifted:
            good.append((own, other))
    files = write("a.csv", ours), write("b.csv", theirs)
    with pytest.warns(UserWarning) as caught:
        lexicon = Lexicon.from_parallel(*(TextReader(f, column="text") for f in files), key="verse")
    assert "left out: MRK 2:2 to MRK 2:30; MRK 5:2 to MRK 6:30;" in str(caught[-1].message)
    assert lexicon == Lexicon.from_parallel(good)


def test_a_range_line_joins_its_verse_to_the_one_before_on_both_sides(write):
    own = ["maji safi sana", "<range>", "<range>", "moto", "mkali", "maji"]
    other = ["water", "clean", "very", "fire fierce", "<range>", "water"]
    joined = [("maji safi sana", "water clean very"), ("moto mkali", "fire fierce")]
    expected = Lexicon.from_parallel([*joined, ("maji", "water")])
    assert Lexicon.from_parallel(write("own.txt", own), write("other.txt", other)) == expected
    assert Lexicon.from_parallel(own, other) == expected
    assert Lexicon.from_parallel(zip(own, other, strict=True)) == expected


def test_lines_that_look_wrapped_are_still_paired_one_by_one(pairs, write):
    own = textwrap.wrap(" ".join(text for text, _ in pairs), 70)
    other = [line.translate(str.maketrans("aeiou", "eioua")) + " x" for line in own]
    reader = TextReader(write("own.txt", own))
    assert len(list(reader.texts())) < len(own)
    assert Lexicon.from_parallel(reader, other) == Lexicon.from_parallel(own, other)


def test_a_range_whose_first_verse_has_no_partner_is_left_out(write):
    own = write("own.txt", ["moto", "maji safi", "<range>"])
    with pytest.warns(UserWarning, match="left out"):
        lexicon = Lexicon.from_parallel(own, write("other.txt", ["fire", "", "clean"]))
    assert lexicon == Lexicon.from_parallel([("moto", "fire")])


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (["pairs.tsv"], {}, "TextReader"),
        ([{"maji": "water"}], {}, "from_dictionary"),
        ([["maji", "water"]], {}, "pair 1 is 'maji'"),
        ([[("a", "b", "c")]], {}, "not a text and its translation"),
        ([[("a", 1)]], {}, "not a string"),
        ([[(["a"], ["b"])]], {"own_options": {"strip_marks": True}}, "strip_marks= has no effect"),
        ([[]], {}, "no pair has words"),
        ([[("a", "b")]], {"key": "id"}, "pairs already"),
        ([["a"], ["b"]], {"key": "id"}, "needs metadata"),
        ([[("a", "b")]], {"own_options": {"lang": "tr"}}, "unexpected keyword argument 'lang'"),
    ],
)
def test_a_wrong_argument_is_explained(arguments, options, message):
    with pytest.raises((TypeError, ValueError), match=message):
        Lexicon.from_parallel(*arguments, **options)


def test_an_endless_text_is_refused_at_the_limit(monkeypatch):
    monkeypatch.setattr(pairing, "MAX_TOKENS", 1000)
    with pytest.raises(ValueError, match="over 1,000 tokens.*add them together"):
        Lexicon.from_parallel(repeat(("a b", "c d")))
