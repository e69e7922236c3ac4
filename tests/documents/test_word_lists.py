import pytest

from gensim_pu.documents.word_lists import read_word_list

pytestmark = pytest.mark.filterwarnings("error")
WORDS = ["police", "café", "New York"]


@pytest.fixture
def read(tmp_path):
    def read(text, encoding=None):
        (tmp_path / "list.txt").write_bytes(text.encode(encoding or "utf-8"))
        return read_word_list(tmp_path / "list.txt", encoding)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "police\ncafé\nNew York",
        '\ufeff# mine\r\npolice, \r\n\r\n"café";New York\t\r\n',
        "police, café, New York",
        "word,count\npolice,12\ncafé,3\nNew York,1\n",
        "count\tWord\tgloss\n12\tpolice\tpoliti\n3\tcafé\t\n1\tNew York\tcity\n",
        ",word\n0,police\n1,café\n2,New York\n",
        '"";"word";"p"\n"1";"police";0,5\n"2";"café";0,2\n"3";"New York";1\n',
    ],
)
@pytest.mark.parametrize("encoding", [None, "utf-16"])
def test_lists_and_tables(read, text, encoding):
    assert read(text, encoding) == WORDS


@pytest.mark.parametrize(
    "text",
    [
        "police,12\ncafé,3\nNew York,1\n",
        "ord;antal\npolice;12\ncafé;3\nNew York;1\n",
        "Seeds\nword;n\npolice;12\ncafé;3\nNew York;1\n",
        "Seeds,Counts\nword,n\npolice,12\ncafé,3\nNew York,1\n",
        "word\npolice\ncafé\nNew York\n",
        '"word" "n"\n"1" "police" 12\n"2" "café" 3\n"3" "New York" 1\n',
        "word\tn\n1\tpolice\t12\n2\tcafé\t3\n3\tNew York\t1\n",
        ",0\n0,police\n1,café\n2,New York\n",
        "word,gloss\npolice,politi\ncafé,kaffebar\nNew York,\n",
    ],
)
def test_only_a_table_s_words_are_read(read, text):
    assert read(text) == WORDS


def test_words_stay_as_typed(read):
    assert read('#metoo\n1990\n"a;b, c"\n-ing\n') == ["#metoo", "1990", "a;b, c", "-ing"]
    assert read("café\n", "cp1252") == ["café"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# nothing\n", "empty"),
        ('police\n"café\n', "line 2: .*quote"),
        ("ord,gloss,n\npoliti,police,12\n", "line 1: .*one 'word'"),
        ("seed, plant\nsoil, water\n", "line 1: .*one 'word'"),
    ],
)
def test_refusals(read, text, message):
    with pytest.raises(ValueError, match=message):
        read(text)


def test_a_list_may_start_with_a_word_that_could_head_a_column(read):
    assert read("seed\nplant\nsoil") == ["seed", "plant", "soil"]
    assert read("police\nword\nsoil") == ["police", "word", "soil"]
    assert read("war\npeace\nyear, 1990") == ["war", "peace", "year", "1990"]
