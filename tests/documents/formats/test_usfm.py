import pytest

from gensim_pu.documents.formats import usfm
from gensim_pu.documents.formats.options import ReadOptions


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "sample.usfm"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(usfm.read(str(path), ReadOptions(**options)))

    return read


def test_verses_with_their_places(read):
    documents = read(
        "\\id PSA a remark\n\\h Psalms\n\\mt1 Psalms\n\\ip An introduction\nof two lines\n"
        "\\c 3\n\\d Of David.\n\\q1 \\v 1 One\n\\q2 and\n\\s1 Heading\n\\r (Mark 1)\n\\q1 more.\n"
        "\\v 2 Two. \\v 3-4 Three.\n\\c 4\n\\s Heading\n\\v 1a 12 men\n"
    )
    assert [(d.location, d.text) for d in documents] == [
        ("PSA 3", "Of David."),
        ("PSA 3:1", "One and more."),
        ("PSA 3:2", "Two."),
        ("PSA 3:3-4", "Three."),
        ("PSA 4:1a", "12 men"),
    ]
    assert documents[3].metadata == {"book": "PSA", "chapter": "3", "verse": "3-4"}


@pytest.mark.parametrize(
    ("marked", "text"),
    [
        ("a\\f + \\fr 1.1 \\ft note\n\\+bk x\\+bk*\\f*, b\\x - \\xo 1 \\xt Mk 2\\x*.", "a, b."),
        (r'\wj \+w Go|strong="G1"\+w* \nd Lord\nd*\wj*!', "Go Lord!"),
        (r"un\add seen\add* \w men|man\w*", "unseen men"),
        (r'\zaln-s |x-a="b"\*\w Paul|x="1"\w*\zaln-e\*, \ts\* he', "Paul, he"),
        ('\\zaln-s |x-a="b"\n\\w Paul|x="1"\\w*\n\\zaln-e\\*', "Paul"),
        (r'\va 2\va* \vp 1b\vp* a \fig Map|src="m.png"\fig* b \rq Is 1\rq*', "a b"),
        (r"\w राम|x\w* गया | वह \add भी\add* |", "राम गया | वह भी |"),
        (r"\wj गया | वह\wj* \w a \+nd b\+nd*|lemma\w*", "गया | वह a b"),
        (r"a\efe + \ft note\efe* b", "a b"),
        (r"a~b // c \tr \tc1 d\tc2 e", "a\u00a0b c d e"),
        ("a \\esb \\p aside \\esbe \\p b", "a b"),
    ],
)
def test_markup_is_left_out(read, marked, text):
    assert [d.text for d in read("\\id MRK\n\\c 1\n\\p\n\\v 1 " + marked)] == [text]


def test_an_unclosed_note_ends_with_its_verse(read):
    with pytest.warns(UserWarning, match=r"\\f without \\f\*"):
        assert [d.text for d in read("\\c 1 \\v 1 a \\f + note \\v 2 b")] == ["a", "b"]


def test_an_empty_file_has_no_verses(read):
    assert read("\n") == []


def test_a_file_of_other_markers_is_refused(read):
    with pytest.raises(ValueError, match="sample.usfm is not USFM"):
        read("\\lx kaai\n\\ge dog\n")


def test_a_glossary_is_not_scripture(read):
    assert read("\\id GLO\n\\c 1\n\\p \\k Altar\\k* a table\n") == []
