import pytest

from gensim_pu.evaluation import Analogies, Categories, WordPairs, read_test_set, translate_test_set

PAIRS = WordPairs([("Cat", "dog", 7), ("cat", "jam", 1), ("cat", "puss", 9), ("cat", "zebu", 2)])
DUTCH = {"cat": "kat", "dog": "hond", "jam": "zoete moes", "puss": "Kat"}


@pytest.mark.parametrize("delimiter", ["\t", " ", ",", ";"])
def test_a_word_list_translates_and_counts_what_is_dropped(write, delimiter):
    rows = [*DUTCH.items(), ("dog", "reu")]
    result = translate_test_set(PAIRS, write("".join(f"{a}{delimiter}{b}\n" for a, b in rows)))
    assert result.test_set.items == (("kat", "hond", 7),)
    assert (result.n_untranslated, result.n_several_words, result.n_repeated) == (1, 1, 1)


def test_a_function_is_asked_once_a_word_and_sections_survive(tmp_path):
    asked = []
    questions = Analogies([(*"wxyz", "gram1"), (*"yzwx", "gram2")])
    translate_test_set(questions, lambda w: asked.append(w) or w * 2).save(tmp_path / "new.txt")
    assert asked == list("wxyz")
    assert read_test_set(tmp_path / "new.txt").items[1] == ("yy", "zz", "ww", "xx", "gram2")


def test_a_topic_list_keeps_a_word_once():
    result = translate_test_set(Categories([("pets", "cat"), ("pets", "puss")]), DUTCH)
    assert (result.test_set.items, result.n_repeated) == ((("pets", "kat"),), 1)


def test_a_list_in_the_wrong_direction_is_explained():
    with pytest.raises(ValueError, match="must come first"):
        translate_test_set(PAIRS, {dutch: english for english, dutch in DUTCH.items()})


@pytest.mark.parametrize(
    "text",
    [
        ",en,nl\n0,cat,kat\n1,dog,hond\n",
        '"en" "nl"\n"1" "cat" "kat"\n"2" "dog" "hond"\n',
        "My list\ncat\tkat\tpoes\njam\t\ndog\thond\n",
    ],
)
def test_row_numbers_and_other_columns_are_left_out(write, text):
    assert translate_test_set(PAIRS, write(text)).test_set.items == (("kat", "hond", 7),)


def test_a_header_is_no_entry(write):
    pairs = WordPairs([("word", "cat", 1)])
    result = translate_test_set(pairs, write("word,translation\ncat,kat\nword,woord\n"))
    assert result.test_set.items == (("woord", "kat", 1),)


def test_a_phrase_without_a_translation_is_not_split(write):
    with pytest.raises(ValueError, match="line 3: 'ice cream'"):
        translate_test_set(PAIRS, write("cat\tkat\ndog\thond\nice cream\n"))


def test_a_part_of_speech_is_no_translation(write):
    with pytest.raises(ValueError, match="part of speech.*header"):
        translate_test_set(PAIRS, write("cat,n,kat\ndog,n,hond\n"))
