import pytest

from gensim_pu.documents.formats import conll
from gensim_pu.documents.formats.columns import MissingColumnError
from gensim_pu.documents.formats.options import ReadOptions


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "sample.conll"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(conll.read(str(path), ReadOptions(**options)))

    return read


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("-DOCSTART- -X- O\n\nEU NNP B\nwins VBZ O\n \n\nYes UH O", [("EU", "wins"), ("Yes",)]),
        ("New York\tB\r\nis\tO\r\n", [("New York", "is")]),
        ("# O\n1 O\n#tag O\n\n# O\n", [("#", "1", "#tag"), ("#",)]),
        ("#\tO\n=\tO\n", [("#", "=")]),
        ("#hope\tO\nid\tO\n", [("#hope", "id")]),
        ("# id 7f domain=en\nhe _ _ O\n", [("he",)]),
        ("# from the news\nhe O\n", [("he",)]),
        ("# A heading\n\nhe O\n", [("he",)]),
        ("one\ntwo\n\nthree\n", [("one", "two"), ("three",)]),
        ("a O\n O\nb O\n", [("a", "b")]),
        ("1\tWe\twe\n2-3\tcan't\t_\n2\tca\tcan\n3\tn't\tnot\n", [("We", "ca", "n't")]),
        ("1 O\n\n1 O\nman O\n", [("1",), ("1", "man")]),
    ],
)
def test_tokens(read, content, expected):
    assert [document.text.tokens for document in read(content)] == expected


def test_a_column_by_position_and_comments_as_metadata(read):
    (document,) = read("\n# sent_id = 4\nmice mouse\nran run\n", column=2)
    assert (document.text, document.location) == ("mouse run", "line 3")
    assert document.metadata == {"sent_id": "4"}


def test_uneven_rows_get_a_warning(read):
    with pytest.warns(UserWarning, match="line 2"):
        read("in O\nNew York B\nnow O\n")


@pytest.mark.parametrize(("column", "message"), [("lemma", "a position"), (3, "line 1, has 2")])
def test_a_wrong_column_is_refused(read, column, message):
    with pytest.raises(ValueError, match=message):
        read("a O\n", column=column)


def test_a_column_meant_for_a_table_is_reported_as_missing(read):
    with pytest.raises(MissingColumnError):
        read("a O\n", column="body")
