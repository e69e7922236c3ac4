import pytest

from gensim_pu.documents.document import Document
from gensim_pu.documents.formats import csv
from gensim_pu.documents.formats.columns import MissingColumnError
from gensim_pu.documents.formats.options import ReadOptions

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
A, B = "The river rose in the night.", "We walked to the market, slowly."


@pytest.fixture
def read(tmp_path):
    def read(content, column="text", name="a.csv", **options):
        (tmp_path / name).write_bytes(content.encode())
        return list(csv.read(str(tmp_path / name), ReadOptions(column, **options)))

    return read


def texts(documents):
    return [document.text for document in documents if document.text]


def test_a_row_has_its_other_columns_and_its_line(read, tmp_path):
    first, second = read(',Text, year ,a,a\n0," x\ny ",1999 ,p,q\n1,z\n')
    metadata = {"1": "0", "year": "1999", "a": "p", "a (5)": "q"}
    assert first == Document("x\ny", metadata, str(tmp_path / "a.csv"), "line 2")
    assert (second.location, second.metadata["year"]) == ("line 4", "")


def test_without_a_header_the_keys_are_positions(read):
    first, _ = read(f"ham\t{A}\t1\nham\t{B}\t2\n", 2)
    assert (first.metadata, first.location) == ({"1": "ham", "3": "1"}, "line 1")


@pytest.mark.parametrize("as_given", [int, str])
@pytest.mark.parametrize(
    ("name", "content", "position"),
    [
        ("a.csv", f'id,text\n1,{A}\n2,"{B}"\n', 2),
        ("a.csv", f"nambari;maneno\n1;{A}\n2;{B}\n", 2),
        ("a.csv", f"2020-01-02|{A}\n2020-01-03|{B}\n", 2),
        ("a.csv", f',maneno\n0,{A}\n1,"{B}"\n', 2),
        ("a.csv", f"1;{A}\n2;{B}\n", 2),
        ("a.csv", f'"2","{A}"\n"3","{B}"\n', 2),
        ("a.csv", f"sep=;\n{A};1\n{B};2\n", 1),
        ("a.csv", f"News of March\n\nid;maneno\n1;{A}\n2;{B}\n", 2),
        ("a.csv", f"News;\nmaneno;id\n{A};1\n{B};2\n", 1),
        ("a.csv", f"{A}\n{B}\n", 1),
        ("a.csv", f'{A}\n"{B}"\n', 1),
        ("a.csv", f"Sentence\n{A}\n{B}\n", 1),
        ("a.tsv", f"{A}\n{B}\n", 1),
        ("a.txt", f"1\t{A}\n2\t{B}\n", 2),
        ("a.txt", f"{A}\tMto ulifurika.\n{B}\tTulitembea, polepole.\n", 1),
    ],
)
def test_a_position_finds_every_text_and_no_heading(read, name, content, position, as_given):
    assert texts(read(content, as_given(position), name)) == [A, B]


def test_plain_quotes_in_the_first_row_of_data(read):
    assert texts(read(f'1\t"Go" he said to me\n2\t{A}\n', 2, "a.tsv")) == ['"Go" he said to me', A]


@pytest.mark.parametrize(
    "content",
    [f"aina,maneno\nx,{A}\ny,{A}\n", "mbwa,dog\npaka,cat\n", f"intro,{A}\n1,{A}\n2,{A}\n"],
)
def test_a_doubtful_header_must_be_settled(read, content):
    with pytest.raises(ValueError, match="line 1: .* may be a header.*header=False"):
        read(content, 2)
    cells = [line.split(",")[1] for line in content.splitlines()]
    assert texts(read(content, 2, header=False)) == cells
    assert texts(read(content, 2, header=True)) == cells[1:]


def test_punctuation_parts_no_cells_unless_it_is_named(read):
    assert texts(read(f"{B}\n{B}\n", 1)) == [B, B]
    assert texts(read(f"{B}\n{B}\n", 1, delimiter=",")) == ["We walked to the market"] * 2


def test_digits_are_a_name_before_a_position(read):
    content = f"0,1\n{A},a b c d\n{A},e f g h\n"
    assert texts(read(content, "1")) == ["a b c d", "e f g h"]
    assert texts(read(content, "0")) == texts(read(content, 1)) == [A, A]
    assert texts(read("id,2020\n1,7\n", "2020")) == ["7"]


@pytest.mark.parametrize("column", [None, "body", 3, "3"])
def test_a_missing_column_lists_the_names(read, column):
    with pytest.raises(MissingColumnError, match=r"a\.csv.*one of 'id', 'text'"):
        read("id,text\n1,a\n", column)


@pytest.mark.parametrize("column", [0, -1, "0", "-1"])
def test_positions_count_from_one(read, column):
    with pytest.raises(ValueError, match="positions count from 1"):
        read("id,text\n1,a\n", column)


def test_a_name_needs_a_header(read):
    with pytest.raises(ValueError, match="without a header.*position"):
        read("id,text\n1,a\n", header=False)


def test_an_unquoted_delimiter_is_refused_without_a_header_too(read):
    with pytest.raises(ValueError, match="line 3: .*3 cells, not 2"):
        read(f"1,{A}\n2,{A}\n3,{B}\n", 2)


@pytest.mark.parametrize("content", ['\n{"text": "a"}\n', ' [\n {"text": "a"}]'])
def test_json_under_any_name(read, content):
    assert texts(read(content, name="dump")) == ["a"]
