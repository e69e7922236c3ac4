import pytest

from gensim_pu.documents.formats import conllu
from gensim_pu.documents.formats.columns import MissingColumnError
from gensim_pu.documents.formats.options import ReadOptions


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "sample.conllu"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(conllu.read(str(path), ReadOptions(**options)))

    return read


def row(number, form, lemma="_", misc="_"):
    return "\t".join([str(number), form, lemma, "X", *"_____", misc]) + "\n"


SENTENCE = (
    row(1, "Vamos", "ir")
    + row("2-3", "al")
    + row(2, "a", "a")
    + row(3, "el", "el")
    + row("3.1", "elided")
    + row(4, "Nueva York", misc="SpaceAfter=No")
    + row(5, ".", ".")
)


def test_tokens_are_syntactic_words_and_the_text_is_as_written(read):
    (document,) = read(SENTENCE)
    assert document.text == "Vamos al Nueva York."
    assert document.text.tokens == ("Vamos", "a", "el", "Nueva York", ".")


@pytest.mark.parametrize("column", ["lemma", "LEMMA", 3])
def test_a_missing_lemma_is_the_form(read, column):
    assert read(SENTENCE, column=column)[0].text.tokens == ("ir", "a", "el", "Nueva York", ".")


def test_comments_are_metadata_and_the_document_id_carries_on(read):
    comments = ["# newdoc id = d\n# sent_id = 1\n# text = a = b\n", "# sent_id = 2\n", "# newdoc\n"]
    documents = read("\n".join(comment + row(1, "a") for comment in comments))
    assert [(d.text, d.location, d.metadata) for d in documents] == [
        ("a = b", "line 1", {"newdoc_id": "d", "sent_id": "1"}),
        ("a", "line 6", {"newdoc_id": "d", "sent_id": "2"}),
        ("a", "line 9", {}),
    ]


def test_a_file_may_name_its_own_columns(read):
    content = "# global.columns = ID FORM NE\n1\tDakar\tLOC\n\n1\tAwa\tPER\n"
    assert [d.text.tokens for d in read(content, column="ne")] == [("LOC",), ("PER",)]


@pytest.mark.parametrize(
    ("content", "column", "message"),
    [
        (row(1, "a"), "lemma", "only underscores in its lemma column"),
        (row(1, "_"), None, "only underscores in its form column"),
        (SENTENCE, "stem", "no column 'stem'.*lemma"),
        (SENTENCE, 11, "no column 11"),
        (row(1, "a") + "2\tcut", None, "sample.conllu, line 2, is not a CoNLL-U row"),
        (row(1, "a") + row(1, "b"), None, "line 2, starts a sentence"),
    ],
)
def test_faults_are_named(read, content, column, message):
    with pytest.raises(ValueError, match=message):
        read(content, column=column)


def test_a_column_meant_for_a_table_is_reported_as_missing(read):
    with pytest.raises(MissingColumnError):
        read(SENTENCE, column="body")


def test_sentences_are_their_words_fields(tmp_path):
    (tmp_path / "a.conllu").write_text(f"# only a comment\n\n{SENTENCE}", encoding="utf-8")
    (words,) = conllu.read_sentences(str(tmp_path / "a.conllu"))
    assert [word["form"] for word in words] == ["Vamos", "a", "el", "Nueva York", "."]
    assert (words[0]["lemma"], words[0]["upos"], words[0]["xpos"]) == ("ir", "X", "_")
