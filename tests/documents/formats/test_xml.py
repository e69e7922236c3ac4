import pytest

from gensim_pu.documents.formats import xml
from gensim_pu.documents.formats.options import ReadOptions


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "sample.xml"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(xml.read(str(path), ReadOptions(**options)))

    return read


def tei(body, title="Tales"):
    return (
        '<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><fileDesc><titleStmt>'
        f"<title>{title}</title><author><forename>Awa</forename><surname>Sy</surname></author>"
        "</titleStmt><sourceDesc><p>Source</p><author>Other</author></sourceDesc></fileDesc>"
        f"</teiHeader><text><front><p>Title page</p></front><body>{body}</body></text></TEI>"
    )


@pytest.mark.parametrize(
    ("body", "texts"),
    [
        ("<head>One</head><p><hi>U</hi>n<!-- c -->broken\n text</p>", ["One", "Unbroken text"]),
        ("<p><name>Awa</name> <rs>Sy</rs></p>", ["Awa Sy"]),
        ('<p>a<lb/>gov-\n <lb break="no"/> ern<pb break="no"/>ment</p>', ["a government"]),
        ("<p>t<choice> <sic>eh</sic> <corr>he</corr> </choice>n</p>", ["then"]),
        ("<p><app><rdg>a</rdg><rdg>b</rdg></app> <del>x</del><add>c</add></p>", ["a c"]),
        ("<p>a<note><p>Note</p></note> b<fw>12</fw></p><note>Note</note>", ["a b"]),
        ("<lg><l>a</l><l>b</l></lg><p><s>c</s><s>d</s></p>", ["a", "b", "c", "d"]),
        ("<p>a <seg>b</seg><list><item>c</item></list>d</p>", ["a b", "c", "d"]),
        ("<p>a <app><rdg>x</rdg><rdgGrp><lem>b</lem><rdg>y</rdg></rdgGrp></app></p>", ["a b"]),
        ("<p><app><note>x</note><wit>A</wit><rdg>a</rdg><rdg>y</rdg></app></p>", ["a"]),
        ("<p><choice><am>x</am><ex>a</ex></choice> <expan>b<am>x</am>c</expan></p>", ["a bc"]),
        ("<p><abbr>w<am>t</am></abbr> <restore><del>b</del></restore></p>", ["wt b"]),
        ("<p><seg>a</seg><seg>b</seg> <hi>c</hi></p>", ["a b c"]),
        ("<l><seg>ri</seg><seg>ver</seg></l><u><seg>a</seg><seg>b</seg></u>", ["river", "a", "b"]),
        ("<dateline><placeName>Dakar</placeName><date>1960</date></dateline>", ["Dakar 1960"]),
        ("<p>d'<persName><forename>A</forename><surname>Sy</surname></persName></p>", ["d'A Sy"]),
        ("<u>a<vocal><desc>laughs</desc></vocal>b</u>", ["a b"]),
        pytest.param("<p>a" + '<lb break="no"/>-' * 5000 + "b</p>", ["a-b"], id="hyphens"),
    ],
)
def test_the_body_of_tei(read, body, texts):
    assert [document.text for document in read(tei(body))] == texts


def test_each_text_of_a_corpus_has_its_own_title(read):
    documents = read(f"<teiCorpus>{tei('<p>a</p>', 'A')}{tei('<p>b</p>', 'B')}</teiCorpus>")
    assert [d.metadata for d in documents] == [{"title": t, "author": "Awa Sy"} for t in "AB"]


def test_marked_words_are_the_tokens(read):
    marked, partly = read(
        tei(
            '<s><w>We</w><name><w>New York</w></name>\n<w join="right">go</w>\n<pc>.</pc></s>'
            "<p>Only <w>one</w> word</p>"
        )
    )
    assert (marked.text, marked.text.tokens) == ("We New York go.", ("We", "New York", "go", "."))
    assert (partly.text, type(partly.text)) == ("Only one word", str)


def test_speakers(read):
    body = (
        '<sp who="#awa"><speaker>A.</speaker><l>a</l><stage>Exit</stage></sp>'
        '<sp><speaker>Ali:</speaker><p>b</p></sp><u who="#sy"><seg>c</seg></u><p>d</p>'
    )
    spoken = [(d.metadata.get("speaker"), d.text) for d in read(tei(body))]
    assert spoken == [("awa", "a"), (None, "Exit"), ("Ali", "b"), ("sy", "c"), (None, "d")]


BIBLES = {
    "ces": '<cesDoc><cesHeader>Header</cesHeader><text><body><div id="b.MAT" type="book">'
    '<seg id="b.MAT.1.1" type="verse">a b</seg><seg id="b.MAT.1.2" type="verse">c</seg>'
    "</div></body></text></cesDoc>",
    "osis": "<osis><osisText><header><work><title>T</title></work></header><title>Heading</title>"
    '<p><verse sID="x" osisID="MAT.1.1"/><w>a</w><note>n</note></p><l>b<verse eID="x"/></l>'
    '<verse osisID="MAT.1.2">c</verse></osisText></osis>',
    "zefania": "<XMLBIBLE><INFORMATION><title>T</title></INFORMATION>"
    '<BIBLEBOOK bnumber="40" bname="MAT"><CHAPTER cnumber="1"><CAPTION>Heading</CAPTION>'
    '<VERS vnumber="1"><gr>a</gr> <gr>b</gr></VERS><VERS vnumber="2">c<NOTE>n</NOTE></VERS>'
    "</CHAPTER></BIBLEBOOK></XMLBIBLE>",
    "usx": '<usx><book code="MAT" style="id">Remark</book><chapter number="1"/><para style="p">'
    '<verse number="1"/>a</para><para style="s1">Heading</para><para style="q1">b '
    '<verse number="2"/>c</para></usx>',
    "usfx": '<usfx><languageCode>wol</languageCode><book id="MAT"><id id="MAT">Remark</id>'
    '<c id="1"/><p><v id="1"/>a <f>n</f>b<ve/><v id="2"/>c<ve/></p></book></usfx>',
    "usx notes": '<usx><book code="MAT" style="id"/><chapter number="1"/><para style="p">'
    '<verse number="1"/><char style="vp">1b</char>a<char style="pro">x</char> b</para>'
    '<para style="sp">Bride <verse number="2"/></para><para style="q1">c</para></usx>',
    "usfx notes": '<usfx><book id="GLO"><p>Glossary</p></book><book id="MAT"><rem>x</rem>'
    '<c id="1"/><ca>2</ca><p><v id="1"/>a<fe>x</fe><optionalLineBreak/>b<rq>x</rq></p>'
    '<p sfm="r">x<ve/>x</p><q><v id="2"/><cs sfm="va">3</cs>c<ve/></q></book></usfx>',
    "usfx numbers": '<usfx><book id="MAT"><c id="1">One</c><p><v id="1">1</v>a b<ve>x</ve>'
    '<v id="2">2</v>c</p></book></usfx>',
    "osis notes": '<osis><osisText><div type="introduction" sID="i"/><p>x</p><div eID="i"/>'
    '<verse osisID="MAT.1.1"><speaker>x</speaker>a b<reference type="source">x</reference></verse>'
    '<verse osisID="MAT.1.2">c</verse><div type="colophon">x</div></osisText></osis>',
    "short": '<bible><b n="MAT"><c n="1"><v n="1">a b</v><v n="2">c</v></c></b></bible>',
}


@pytest.mark.parametrize("content", BIBLES.values(), ids=BIBLES)
def test_bibles_by_verse(read, content):
    documents = read(content)
    assert [(d.location, d.text) for d in documents] == [("MAT 1:1", "a b"), ("MAT 1:2", "c")]
    assert documents[1].metadata.items() >= {"book": "MAT", "chapter": "1", "verse": "2"}.items()


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        (
            "<r><x><y>Un</y>broken <z>text</z></x><x><y>a</y><z>b</z></x></r>",
            ["Unbroken text", "a", "b"],
        ),
        ("<r><meta><id>7</id></meta><note>a</note><x>b<note>n</note></x></r>", ["a", "b"]),
        ("<r><x><word>a</word><word>b</word></x></r>", ["a b"]),
        ("<rss><item><title>a</title><summary>b</summary></item></rss>", ["a", "b"]),
        ("<r><x><![CDATA[a < b]]></x></r>", ["a < b"]),
        ('<r><verse n="1"><line>a</line><line>b</line></verse></r>', ["a b"]),
        ("<w>a</w>", ["a"]),
    ],
)
def test_unknown_elements_are_judged_by_their_place(read, content, texts):
    assert [document.text for document in read(content)] == texts


def test_attributes_of_unknown_xml_are_metadata(read):
    documents = read('<r><doc year="1990"><p>a</p></doc><doc>b</doc></r>')
    assert [document.metadata for document in documents] == [{"year": "1990"}, {}]


@pytest.mark.parametrize(
    ("declared", "codec", "option"),
    [("Shift_JIS", "shift_jis", None), ("UTF-16", "utf-16", None), ("latin1", "euc_jp", "euc_jp")],
)
def test_encodings(read, declared, codec, option):
    content = f'<?xml version="1.0" encoding="{declared}"?><p>日本</p>'.encode(codec)
    assert read(content, encoding=option)[0].text == "日本"


def test_own_and_standard_entities_need_no_dtd(read):
    content = '<!DOCTYPE p SYSTEM "absent.dtd" [<!ENTITY me "Awa">]><p>&me; caf&eacute; &lt;</p>'
    assert read(content)[0].text == "Awa café <"


@pytest.mark.parametrize(
    "doctype",
    ['[<!ENTITY e SYSTEM "{text}">]', 'SYSTEM "{dtd}"', '[<!ENTITY % d SYSTEM "{dtd}"> %d;]'],
)
def test_other_files_are_not_read(read, tmp_path, doctype):
    (text := tmp_path / "other.txt").write_text("outside")
    (dtd := tmp_path / "other.dtd").write_text('<!ENTITY e "outside">')
    doctype = doctype.format(text=text.as_uri(), dtd=dtd.as_uri())
    with pytest.raises(ValueError, match="sample.xml.*not fetched"):
        read(f"<!DOCTYPE p {doctype}><p>a &e;</p>")


def test_an_entity_bomb_is_refused(read):
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(7))
    with pytest.raises(ValueError, match="sample.xml.*without bound"):
        read(f'<!DOCTYPE p [<!ENTITY e0 "ha">{entities}]><p>&e7;</p>')


@pytest.mark.parametrize(
    "content", ["", "<a><b>x</a>", "<a>cut", b"<a>caf\xe9 x</a>", "<x:a>&</x:a>"]
)
def test_damage_is_named(read, content):
    with pytest.raises(ValueError, match="sample.xml cannot be read as XML"):
        read(content)


def test_the_start_is_given_before_the_end_is_read(tmp_path):
    (path := tmp_path / "long.xml").write_text("<r>" + "<x>text</x>" * 50_000 + "</wrong>")
    assert next(xml.read(str(path), ReadOptions())).text == "text"


@pytest.mark.parametrize("start", ["<![CDATA[", "<!-- é ", "<!-- "])
@pytest.mark.parametrize("end", ["", " -- </a>"])
def test_damage_is_named_without_the_text(read, start, end):
    with pytest.raises(ValueError, match="sample.xml cannot be read as XML.*line 1") as caught:
        read(f"<a>{start}Thaddeus was seen today{end}")
    assert "Thaddeus" not in str(caught.value)
