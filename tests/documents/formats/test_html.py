import pytest

from gensim_pu.documents.formats import html
from gensim_pu.documents.formats.options import ReadOptions


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "sample.html"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(html.read(str(path), ReadOptions(**options)))

    return read


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ("<div>a<p>un<b>bro</b>ken\n\nline<br>b</p>c</div>", ["a", "unbroken line b", "c"]),
        ("<ul><li>a<li>b</ul><table><tr><td>c<td>d</table>", ["a", "b", "c", "d"]),
        ("a<script>if (a<b) x('<p>')</script><style>p{}</style><!-- c -->b", ["ab"]),
        ("<template><p>x</p></template><p hidden>x</p><p style='display: none'>x</p>a", ["a"]),
        ("<title>T</title><main><p>no body tag</p></main>", ["no body tag"]),
        ("<html><body><p>a</p></body></html><p>b</p>", ["a", "b"]),
        ("a<br>\n<br>b<pre>c\nd\n\ne</pre>", ["a", "b", "c d", "e"]),
        ("<p>caf&eacute; &amp; <ruby>漢<rt>kan</rt></ruby>字 wo<wbr>rd", ["café & 漢字 word"]),
        ("<p hidden>x<section>a</section><p><span hidden>x<p>b", ["a", "b"]),
        ("<ul><li hidden><b>x<ul><li>x</ul><li>a</ul>", ["a"]),
        ("<table><tr hidden><td><i>x<tr><td hidden>x<td>a</table>", ["a"]),
        ("<p><ruby>山<rp>(<rt>yama<rp>)</rp>道<rt>michi<rb>へ</ruby>", ["山道へ"]),
        ("<div>a</br>b</p>c</div><dialog>x</dialog><dialog open>d</dialog>", ["a b", "c", "d"]),
        pytest.param("<font>a </i>" * 12000, [" ".join("a" * 12000)], id="stray"),
        pytest.param("<font>a " * 3000, [" ".join("a" * 3000)], id="unclosed"),
        pytest.param("<p>ñé</p>" * 30000, ["ñé"] * 30000, id="long"),
        ("", []),
    ],
)
def test_visible_text_by_block(read, content, texts):
    assert [document.text for document in read(content)] == texts


def test_title_and_author_are_metadata(read):
    head = "<head><title>A\n tale</title><meta name=author content=Awa></head>"
    (document,) = read(head + "<svg><title>icon</title></svg><p>Text")
    assert (document.text, document.metadata) == ("Text", {"title": "A tale", "author": "Awa"})


@pytest.mark.parametrize(
    ("head", "codec", "option"),
    [
        ("", "utf-8", None),
        ("", "utf-16", None),
        ("<!-- <meta charset=koi8-r> -->", "utf-8", None),
        ("<meta charset=latin1>", "utf-8-sig", None),
        ('<meta http-equiv=Content-Type content="text/html; charset=ISO-8859-1">', "cp1252", None),
        ('<?xml version="1.0" encoding="windows-1252"?>', "cp1252", None),
        ("<meta charset=utf-8>", "cp1252", "cp1252"),
        ("<meta charset=utf-16le>", "utf-8", None),
        ("<meta charset=x-user-defined>", "cp1252", None),
    ],
)
def test_encodings(read, head, codec, option):
    assert [d.text for d in read(f"{head}<p>cœur é".encode(codec), encoding=option)] == ["cœur é"]


@pytest.mark.parametrize(
    ("label", "codec", "text"),
    [
        ("windows-31j", "cp932", "①山"),
        ("shift_jis", "cp932", "①山"),
        ("iso-8859-8-i", "iso8859-8", "שלום"),
        ("big5", "big5hkscs", "佢哋"),
        ("gb2312", "gb18030", "㐀水"),
        ("euc-kr", "cp949", "똠"),
        ("tis-620", "cp874", "น้ำ…"),
        ("iso-8859-9", "cp1254", "“ağaç”"),
    ],
)
def test_a_label_means_what_it_does_in_a_browser(read, label, codec, text):
    assert [d.text for d in read(f"<meta charset={label}><p>{text}".encode(codec))] == [text]


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"<p>caf\xe9 noir", "is not utf-8 text"), ("<meta charset=elvish>", "unknown encoding")],
)
def test_an_encoding_is_not_guessed(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)
