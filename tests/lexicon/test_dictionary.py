import pickle
from pathlib import Path

import click
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from gensim_pu import Lexicon
from gensim_pu.cli._loading import load_lexicon
from gensim_pu.lexicon import glosses_of

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

WORDS = {"maji": ["water", "juice"], "kwa heri": "good bye"}


def listed(lexicon):
    return {word: [(row[0], row.count) for row in lexicon.translations(word)] for word in lexicon}


@pytest.mark.parametrize(
    "lines",
    [
        ["maji\twater", "maji\tjuice", "kwa heri\tgood bye"],
        ["\ufeffMaji (n.),water; juice\r", "", "Kwa heri,good bye (to one person)\r", "moto,"],
        ["My words", "Word;Class;Gloss", "maji;n;water, juice", "kwa heri;;good bye"],
        ['maji,"water', 'juice"', '"kwa heri","good bye"'],
        ["maji,water; juice", "kwa heri,good bye (farewell; adieu)"],
        ["gloss,headword", "water / juice,maji", "good bye,kwa heri"],
        ["My words", "maji – water, juice", "kwa heri - good bye", "moto -"],
        ["maji: water, juice", "kwa heri: good bye", "moto: ?"],
        ["maji=1. water 2. juice", "kwa heri = good bye"],
        ["maji       water; juice", "kwa heri   good bye"],
        [",word,translation", "0,maji,water", "1,maji,juice", "2,kwa heri,good bye"],
    ],
)
def test_a_word_list_as_people_save_it(write, lines):
    expected = {"maji": [("water", 3), ("juice", 3)], "kwa_heri": [("good bye", 3)]}
    assert listed(Lexicon.from_dictionary(write("list.csv", lines))) == expected
    assert listed(Lexicon.from_dictionary(WORDS)) == expected


def test_a_frame():
    pandas = pytest.importorskip("pandas")
    frame = pandas.DataFrame({"sw": [*WORDS, "moto"], "en": ["water, juice", "good bye", None]})
    listed = pandas.DataFrame(WORDS.items(), columns=["sw", "en"])
    grouped = listed.explode("en").groupby("sw").en.unique()
    for source in (frame, frame.set_index("sw"), frame.to_numpy(), listed, grouped):
        assert Lexicon.from_dictionary(source) == Lexicon.from_dictionary(WORDS)


def test_a_word_is_found_in_any_case_and_script():
    tibetan = "བོད་ཀྱི་ཡི་གེ"
    lexicon = Lexicon.from_dictionary({"IŞIK": "light", tibetan: "script"}, language="tr")
    assert lexicon.translations("Işık")[0].translation == "light" and tibetan in lexicon


def test_one_heading_or_a_named_delimiter_settles_the_layout(write):
    assert list(Lexicon.load(write("a.csv", ["Swahili,English", "maji,water"]))) == ["maji"]
    spaced = Lexicon.load(write("a.txt", ["maji clean water", "moto fire"]), delimiter=" ")
    assert listed(spaced) == {"maji": [("clean water", 3)], "moto": [("fire", 3)]}


@pytest.mark.parametrize(
    ("lines", "columns"),
    [
        (["maji,n,water", "moto,n,fire"], [1, 3]),
        (["English,Swahili", "water,maji", "fire,moto"], ["Swahili", "English"]),
        (["English,Swahili", "water,maji", "fire,moto"], [2, 1]),
        (["Maneno", "maana;aina;neno", "water;n;maji", "fire;n;moto"], ["neno", "maana"]),
        (["word,gloss,en", "maji,eau,water", "moto,feu,fire"], ["word", "en"]),
        (["Swahili word,English gloss", "maji,water", "moto,fire"], None),
        (["Kiswahili,Français", "maji,water", "moto,fire"], None),
    ],
)
def test_the_columns_can_be_named(write, lines, columns):
    lexicon = Lexicon.from_dictionary(write("a.csv", lines), columns=columns)
    assert listed(lexicon) == {"maji": [("water", 3)], "moto": [("fire", 3)]}


@pytest.mark.parametrize("columns", [[1, 4], [1, 1], ["sw", "fr"], "sw", [1, 2, 3], [0, 1]])
def test_wrong_columns_are_refused(write, columns):
    with pytest.raises(ValueError, match="columns="):
        Lexicon.from_dictionary(write("a.csv", ["sw,pos,en", "maji,n,water"]), columns=columns)
    with pytest.raises(TypeError, match="columns= is for a file"):
        Lexicon.from_dictionary(WORDS, columns=columns)


SAVED = "word\ttranslation\tcount\nmoto\tfire\t20.00\nmaji\twater\t12.50\nmaji\triver\t1.25\n"


@pytest.mark.parametrize("end", range(SAVED.index("moto"), len(SAVED)))
def test_a_saved_table_that_is_cut_inside_a_row_is_refused(tmp_path, end):
    (tmp_path / "w.tsv").write_text(SAVED[:end])
    if "\n" in SAVED[end - 1 : end + 1] and "20.00" in SAVED[:end]:
        assert listed(Lexicon.load(tmp_path / "w.tsv"))["moto"] == [("fire", 20)]
    else:
        with pytest.raises(ValueError, match="cut short|no entries"):
            Lexicon.load(tmp_path / "w.tsv")


@pytest.mark.parametrize(
    ("text", "word", "best"),
    [
        (SAVED + "maji\tjuice\n", "maji", "juice"),
        (SAVED + "moto\theat", "moto", "heat"),
        (SAVED.replace(".00", "").replace(".50", ".5") + "jua\tsun", "jua", "sun"),
        (SAVED.replace("\t", ",") + "maji,juice", "maji", "juice"),
    ],
)
def test_a_corrected_table_is_not_taken_for_a_cut_one(tmp_path, text, word, best):
    (tmp_path / "w.tsv").write_text(text)
    assert Lexicon.load(tmp_path / "w.tsv").translations(word)[0].translation == best


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        (["word\ttranslation\tcount", "maji\twater\t-1"], "line 2.*the count '-1'"),
        (["word\ttranslation\tcount", "maji\twater\t1,234"], "the count '1,234'"),
        (["maji\twater", "\tjuice"], "line 2.*no word"),
        (["maji\t2.5", "moto\t1"], "a number for its translation"),
        (["maji,n,water"], "line 1.*more than two cells: write a header.*columns=.1, 3."),
        (["maji water", "kwa heri good bye"], "line 2.*delimiter=' '"),
        (["moto, fire, heat", "maji, water", "jua, sun"], "line 1.*a title or an entry"),
        (["English,Swahili", "water,maji"], "translations first"),
        (["maji, water; juice"], "delimiter="),
        (["maji", "moto"], "no entries"),
        (["English word,Wolof word", "water,ndox"], "translations first"),
        (["English (UK),Wolof", "water,ndox"], "translations first"),
        (["pos,Wolof,English", "n,ndox,water"], r"before the word.*\['Wolof', 'English'\]"),
        (["maji - n. - water", "moto - n. - fire"], "more than two cells"),
        (["French,Wolof", "eau,ndox"], r"translations first.*columns=\['Wolof', 'French'\]"),
        (["<?xml version='1.0'?>", "<TEI>maji, water</TEI>"], "export it as LIFT"),
    ],
)
def test_a_bad_table_is_refused(write, lines, message):
    with pytest.raises(ValueError, match=message):
        Lexicon.load(write("a.tsv", lines))


def test_a_speaker_corrects_the_saved_table(write):
    rows = ["moto;motor;7,5", "moto;heat;1", "Moto;fire;", "maji;;4", "jua;sun;2", "jua;of;0"]
    lexicon = Lexicon.load(write("w.csv", ["word;translation;count", *rows]))
    expected = {"moto": [("fire", 11.5), ("motor", 7.5), ("heat", 1)], "jua": [("sun", 2)]}
    assert listed(lexicon) == expected


def test_the_table_as_a_spreadsheet_leaves_it(tmp_path):
    path, text = tmp_path / "w.txt", "word\ttranslation\tcount\r\nọ̀kan\t1\t2\r\nèjì\t2\t1\r\n"
    path.write_bytes(text.encode("utf-16"))  # Sorting by translation has put the numbers first.
    assert listed(Lexicon.load(path, encoding="utf-16")) == {"ọ̀kan": [("1", 2)], "èjì": [("2", 1)]}
    path.write_bytes(text.encode("cp1252", "replace"))
    message = "line 3, is not utf-8 text: save the --lexicon as xlsx"
    with pytest.raises(ValueError, match=message), click.Context(click.Command("similar")):
        load_lexicon((str(path),))
    with pytest.warns(UserWarning, match="lost letters"):
        Lexicon.load(path, encoding="cp1252")


def test_a_lexicon_comes_back_as_it_was(lexicon, tmp_path):
    lexicon.save(tmp_path / "w.tsv.gz")
    assert listed(Lexicon.load(tmp_path / "w.tsv.gz")) == listed(lexicon)
    assert pickle.loads(pickle.dumps(lexicon)) == lexicon
    with pytest.raises(ValueError, match="NAME.tsv"):
        lexicon.save(tmp_path / "w.xlsx")


def test_the_first_saved_table_still_opens():
    lexicon = Lexicon.load(Path(__file__).with_name("format_1.tsv"))
    assert listed(lexicon) == {"ọmọ": [("child", 12.5), ("son", 2)], "#tag": [("=1", 0.25)]}


TOKEN = st.text("aọ#\"'=-@:;,|`", min_size=1, max_size=4)


@settings(max_examples=50, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.dictionaries(TOKEN, st.dictionaries(TOKEN, st.floats(0.1, 1e6), min_size=1), min_size=1))
def test_any_token_is_saved_as_text(tmp_path, counts):
    lexicon = Lexicon._of(counts)
    lexicon.save(tmp_path / "w.tsv")
    assert Lexicon.load(tmp_path / "w.tsv") == lexicon
    cells = (tmp_path / "w.tsv").read_text("utf-8-sig").split()
    assert not any(cell.removeprefix('"').startswith(tuple("=+-@")) for cell in cells)


def test_adding_sums_the_counts_and_changes_neither(lexicon):
    before, more = listed(lexicon), Lexicon.from_dictionary({"sa1": "ea1", "new": "word"})
    both = lexicon + more
    assert both.translations("sa1")[0].count == pytest.approx(before["sa1"][0][1] + 3)
    assert len(both) == len(lexicon) + 1 and listed(lexicon) == before


def test_glosses_follow_the_corpus_s_spelling_and_show_doubt():
    lexicon = Lexicon._of({"ọmọ": {"child": 6, "son": 3, "of": 1}, "ilé": {"house": 0.5}})
    assert glosses_of(lexicon, ["omo", "ile", "ati"]) == ["child, son", "house?", ""]
    with pytest.warns(UserWarning, match="none of the model's words"):
        assert glosses_of(lexicon, ["child"]) == [""]
    with pytest.warns(UserWarning, match="has 1 of the model's words"):
        glosses_of(lexicon, ["child", "son", "house", "ile"])
    plain = Lexicon.from_dictionary({"omo": "child; Child", "ile-iwe": "school"})
    assert glosses_of(plain, ["ọmọ", "ilé-ìwé"]) == ["child", "school"]


def test_two_marks_that_fit_every_row_are_ambiguous(tmp_path):
    (tmp_path / "w.csv").write_text("göl,lake;pond\nokul,school;college\n", "utf-8")
    with pytest.raises(ValueError, match="may be split at ';' or ',': say which with delimiter="):
        Lexicon.from_dictionary(tmp_path / "w.csv")
    assert list(Lexicon.from_dictionary(tmp_path / "w.csv", delimiter=",")) == ["göl", "okul"]
