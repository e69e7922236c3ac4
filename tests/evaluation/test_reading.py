import csv
import gzip
import re

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from gensim_pu.evaluation import Analogies, Categories, WordPairs, read_test_set
from gensim_pu.evaluation.testset_files import as_test_sets

pytestmark = pytest.mark.filterwarnings("error::UserWarning")

PAIRS = (("tiger", "cat", 7.35), ("book", "paper", 7.0), ("king", "1990", 0.5))
CLEAN = "tiger\tcat\t7.35\nbook\tpaper\t7\nking\t1990\t0.5\n"
COMMAS = CLEAN.replace("\t", ",")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        COMMAS,
        CLEAN.replace("\t", ", "),
        CLEAN.replace("\t", "   "),
        CLEAN.replace("\t", "\t\t", 1),
        CLEAN.replace("\t", ";").replace(".", ","),
        CLEAN.replace("\t", " ").replace(".", ","),
        CLEAN.replace("\n", "\t\r\n"),
        CLEAN.replace("\n", "\r"),
        "\ufeff" + CLEAN,
        "Word 1\tWord 2\tHuman (mean)\n" + CLEAN,
        "My test 2024\n" + CLEAN.replace("\t", " "),
        "0,1,2\n" + COMMAS,
        "tiger cat: 7.35\nbook paper: 7\nking 1990: 0٫5\n",
        "Ratings from 2024\n\n" + CLEAN,
        "Ratings, first round\nExported 2024-01-05\n,,\nw1,w2,score\n" + COMMAS + ",,\n",
        "# a comment\n" + CLEAN.replace("\nbook", "\n\n# another\t1\t2\nbook"),
        "sep=;\nord 1;ord 2;lighed\n" + CLEAN.replace("\t", ";"),
        '"tiger","cat","7,35"\n"book","paper","7"\n"king","1990","0,5"\n',
        ",a,b,score\n0,tiger,cat,7.35\n1,book,paper,7\n2,king,1990,.5\n",
        "7.35\ttiger\tcat\n7\tbook\tpaper\n0.5\tking\t1990\n",
        '"a" "b" "score"\n"1" "tiger" "cat" 7.35\n"2" "book" "paper" 7\n"3" "king" "1990" 0.5\n',
        "a\tb\tscore\n1\ttiger\tcat\t7.35\n2\tbook\tpaper\t7\n3\tking\t1990\t0.5\n",
        '"";"a";"b";"c"\n"1";"tiger";"cat";7,35\n"2";"book";"paper";7\n"3";"king";"1990";0,5\n',
        ",0,1,2\n9,tiger,cat,7.35\n4,book,paper,7\n4,king,1990,.5\n",
        "a,b,score,note\ntiger,cat,7.35,hard\nbook,paper,7,\nking,1990,0.5,\n",
    ],
)
def test_pairs_as_people_save_them(write, text):
    assert read_test_set(write(text)).items == PAIRS


@pytest.mark.parametrize(
    ("text", "line"),
    [
        (CLEAN + "dog\tcat\n", 4),
        (CLEAN + "dog cat 7\n", 4),
        (CLEAN + "\n# comment\ndog\tcat\thigh\n", 6),
        (CLEAN + "dog\tcat\tnan\n", 4),
        (CLEAN + "dog\tcat\t1e999\n", 4),
        ("dog\tcat\t#DIV/0!\n" + CLEAN, 1),
        ('"dog\tcat\t1\n' + CLEAN, 1),
        ("dog\t1\ncat\t2\n", 1),
        ("dog\tcat\n" + CLEAN, 1),
        ("dog,cat,7,35\n" + COMMAS, 1),
        ("boy girl king\nhe she man woman\nhe she boy girl\n", 1),
        ("dog\tcat\tn/a\n" + CLEAN, 1),
        ("dog\tcat\t7.x\n" + CLEAN, 1),
        ("a\tb\tscore\ndog\tcat\n" + CLEAN, 2),
        (COMMAS + "dog,cat,7,35\n", 4),
        (CLEAN.replace("\t", " ") + "ice cream cone 5\n", 4),
        (": family\nboy girl king queen\nboy girl king\nhe she man woman\n", 3),
        (": family\nBoy Girl King\nhe she man woman\n", 2),
        ("pets: cat, dog\ntools: saw, axe\nfish\n", 3),
        ("pets\tcat\npets\tdog\ntools\n", 3),
    ],
)
def test_an_unreadable_row_is_named_by_its_line(write, text, line):
    with pytest.raises(ValueError, match=rf"set\.txt, line {line}:"):
        read_test_set(write(text))


def test_several_columns_of_numbers_need_naming(write):
    path = write("w1\tw2\tPOS\tSim\tSD\ntiger\tcat\tN\t7.35\t1.2\nbook\tpaper\tN\t7\t0.4\n")
    with pytest.raises(ValueError, match="columns="):
        read_test_set(path)
    assert read_test_set(path, columns=["w1", "w2", "sim"]).items == PAIRS[:2]
    assert read_test_set(path, columns=[1, 2, 4]).items == PAIRS[:2]
    with pytest.raises(ValueError, match="columns 1 to 5"):
        read_test_set(path, columns=[1, 2, 9])


@pytest.mark.parametrize(
    ("text", "section"),
    [
        (": family\nboy girl king queen\nhe she man woman\n", "family"),
        ("My test\n:family,,,\nboy,girl,king,queen\n\nhe,she,man,woman\n", "family"),
        ("type,a,b,c,d\nfamily,boy,girl,king,queen\nfamily,he,she,man,woman\n", "family"),
        ("boy girl king queen\nhe she man woman", ""),
        ("Word 1;Word 2;Word 3;Word 4\nboy;girl;king;queen\nhe;she;man;woman\n", ""),
        ("d,c,b,a,note\nqueen,king,girl,boy,x\nwoman,man,she,he,y\n", ""),
        ("My Dutch analogy test\n: family\nboy girl king queen\nhe she man woman\n", "family"),
        ("boy : girl :: king : queen\nhe:she::man:woman\n", ""),
        ("id,a,b,c,d\n1,boy,girl,king,queen\n2,he,she,man,woman\n", ""),
        (",a,b,c,d\n0,boy,girl,king,queen\n1,he,she,man,woman\n", ""),
        ('"V1" "V2" "V3" "V4"\n"1" "boy" "girl" "king" "queen"\n"2" "he" "she" "man" "woman"', ""),
        (",0,1,2,3\n0,boy,girl,king,queen\n1,he,she,man,woman\n", ""),
        ("1 boy girl king queen\n2 he she man woman\n", ""),
    ],
)
def test_analogies_as_people_save_them(write, text, section):
    expected = (("boy", "girl", "king", "queen", section), ("he", "she", "man", "woman", section))
    assert read_test_set(write(text)).items == expected


@pytest.mark.parametrize(
    "text",
    [
        "pets: cat, dog\ntools: saw, axe\n",
        "pets： cat، dog.\ntools: saw、axe\n",
        '"pets: cat"," dog"\n"tools: saw"," axe"\n',
        "pets:\ncat\ndog\n\ntools:\nsaw\naxe\n",
        "Topics:\npets: cat, dog\ntools: saw, axe\n",
        "My list\npets: cat dog\ntools: saw axe\n",
        ": pets\ncat\ndog\n: tools\nsaw axe\n",
        "pets\tcat\npets\tdog\ntools\tsaw\ntools\taxe\n",
        "Topics, March\nword,topic\ncat,pets\ndog,pets\nsaw,tools\naxe,tools\n",
    ],
)
def test_topics_as_people_type_them(write, text):
    expected = (("pets", "cat"), ("pets", "dog"), ("tools", "saw"), ("tools", "axe"))
    assert read_test_set(write(text)).items == expected


def test_files_that_are_no_test_set(write, tmp_path):
    with pytest.raises(ValueError, match="no rows"):
        read_test_set(write("\n# nothing\n"))
    with pytest.raises(ValueError, match="no rows"):
        read_test_set(write("،\n"))
    with pytest.raises(ValueError, match="line 1: .*four words"):
        read_test_set(write("cat\n"), task="analogies")
    with pytest.raises(ValueError, match="not a test set"):
        read_test_set(write("this is a line of a corpus and no more\n"))
    (tmp_path / "old.txt").write_bytes("blå\tgrøn\t5\n".encode("cp1252"))
    with pytest.raises(ValueError, match="encoding="):
        read_test_set(tmp_path / "old.txt")
    assert read_test_set(tmp_path / "old.txt", encoding="cp1252").items == (("blå", "grøn", 5),)


def test_a_compressed_file_is_named_without_its_suffixes(tmp_path):
    (tmp_path / "ws.tsv.gz").write_bytes(gzip.compress(CLEAN.encode()))
    assert read_test_set(tmp_path / "ws.tsv.gz") == WordPairs(PAIRS, "ws")


@pytest.mark.parametrize("item", [("a", "b"), ("a", "b", "7"), ("a", 1, 2), ("a", "b", 1e999)])
def test_items_in_memory_are_checked(item):
    with pytest.raises(ValueError, match="word, word, score"):
        WordPairs([item])


def _sets_of(words):
    scores = st.floats(allow_nan=False, allow_infinity=False) | st.integers(0, 3)
    sections = st.sampled_from(["", "p", "q r", "1", "a,b"])
    return (
        st.lists(st.tuples(words, words, scores), min_size=1, max_size=4).map(WordPairs)
        | st.lists(st.tuples(*[words] * 4, sections), min_size=1, max_size=4).map(Analogies)
        | st.lists(st.tuples(words, words), min_size=1, max_size=4).map(Categories)
    )


WORDS = st.text("xyé01#'-=+@,;\"，", min_size=1, max_size=4).filter(lambda w: w.strip(',;"'))
WORDS |= st.sampled_from(["a", "b", "c", "d", "topic", "word", "New York", "=1+1", ":)", "x:y"])


@settings(max_examples=200)
@given(_sets_of(WORDS))
@example(Analogies([tuple("abcd"), tuple("0123")]))
@example(WordPairs([("word", "class", 1), ("type", "kind", 2)]))
def test_what_is_saved_reads_back_and_holds_no_formula(tmp_path_factory, test_set):
    path = tmp_path_factory.getbasetemp() / "saved.txt"
    test_set.save(path)
    assert read_test_set(path).items == test_set.items
    with open(path, encoding="utf-8", newline="") as file:
        rows = [
            row[: -1 if test_set.task == "similarity" else 4]
            for row in csv.reader(file, "excel-tab")
        ]
    cells = [cell for row in rows for cell in row if not re.fullmatch(r"-\d+", cell)]
    assert not [cell for cell in cells if cell.startswith(tuple("=+-@"))]


@settings(max_examples=200)
@given(_sets_of(st.text('x1 #:`"\t\n\r\0\ufeff', max_size=3)))
def test_any_other_words_read_back_or_are_not_saved(tmp_path_factory, test_set):
    path = tmp_path_factory.getbasetemp() / "odd.txt"
    path.write_text("as it was")
    try:
        test_set.save(path)
    except ValueError:
        assert path.read_text() == "as it was"
    else:
        assert read_test_set(path).items == test_set.items


TOPICS = [("pets", "cat"), ("pets", "dog"), ("tools", "saw")]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    ("header", "row"),
    [
        ("topic,word,gloss,pos", "{1},{2},a gloss,noun"),
        ("topic,word,gloss", "{1},{2},a gloss"),
        ("topic,word,gloss", "{1},{2},"),
        ("Word, Gloss, Category", "{2}, a gloss, {1}"),
        ("topic;word;count", "{1};{2};12"),
        (",topic,word", "{0},{1},{2}"),
        (",topic,word,gloss", "{0},{1},{2},"),
        ("topic,word,rating", "{1},{2},3"),
        ('"topic" "word"', '"r{0}" "{1}" "{2}"'),
        (",0,1", "{0},{1},{2}"),
        ('"topic" "word"', '"{0}" "{1}" "{2}"'),
        ("topic\tword", "{0}\t{1}\t{2}"),
        ('"";"topic";"word"', '"{0}";"{1}";"{2}"'),
    ],
)
def test_a_sheet_of_topics_may_have_other_columns(write, header, row):
    lines = [header, *(row.format(number, *item) for number, item in enumerate(TOPICS, 1))]
    assert read_test_set(write("\n".join(lines))) == Categories(TOPICS, "set")


@pytest.mark.parametrize(
    ("text", "option", "items"),
    [
        ("ord,emne\ncat,pets\ndog,pets\n", {"columns": ["emne", "ord"]}, TOPICS[:2]),
        ("fish,cod\npets,cat\npets,dog\n", {"columns": [1, 2]}, [("fish", "cod"), *TOPICS[:2]]),
        ("My test\np\tq\tr\ts\n", {"task": "analogies"}, [(*"pqrs", "")]),
        ("a, b; c; 1\nd; e, f; 2\n", {"delimiter": ";"}, [("a, b", "c", 1), ("d", "e, f", 2)]),
    ],
)
def test_what_is_ambiguous_names_the_option_that_settles_it(write, text, option, items):
    with pytest.raises(ValueError, match=f"{next(iter(option))}="):
        read_test_set(write(text))
    assert read_test_set(write(text), **option).items == tuple(items)


def test_analogies_without_a_header_show_that_by_using_words_again(write):
    items = read_test_set(write("p,q,r,s\nr,s,t,u\n")).items
    assert items == ((*"pqrs", ""), (*"rstu", ""))


def test_a_file_over_the_limit_is_refused(write, monkeypatch):
    monkeypatch.setattr("gensim_pu.documents.delimited.MAX_CHARACTERS", 100)
    with pytest.raises(ValueError, match="over 100 characters"):
        read_test_set(write(CLEAN * 3))


def test_one_column_a_topic_is_refused(tmp_path):
    path = tmp_path / "topics.csv"
    path.write_text("animals,colours\ndog,red\ncat,blue\ncow,green\n")
    with pytest.raises(ValueError, match="one column a topic"):
        read_test_set(path)


def test_a_dictionary_names_files_and_a_folder_gives_all_of_its_own(write):
    path, folder = write(CLEAN, "a.tsv"), write(CLEAN, "b.tsv").parent
    assert [test_set.name for test_set in as_test_sets({"one": path})] == ["one"]
    assert [test_set.name for test_set in as_test_sets([path, folder])] == ["a", "a (2)", "b"]
    with pytest.raises(OSError, match="folder|directory"):
        as_test_sets({"all": folder})
