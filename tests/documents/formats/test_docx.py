import io
from zipfile import ZipFile

import pytest

from gensim_pu.documents.formats import docx
from gensim_pu.documents.formats.options import ReadOptions


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "sample.docx"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(docx.read(str(path), ReadOptions(**options)))

    return read


WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:mc="urn:mc"'


def relations(**targets):
    items = (f'<Relationship Type="urn:/{kind}" Target="{to}"/>' for kind, to in targets.items())
    return f"<Relationships>{''.join(items)}</Relationships>"


def package(members):
    with ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def document(body):
    return f"<w:document {WORD}><w:body>{body}</w:body></w:document>"


def tag(name, *content):
    return f"<w:{name}>{''.join(content)}</w:{name}>"


def run(text, settings=""):
    return tag("r", tag("rPr", settings), tag("t", text))


def p(*content):
    return tag("p", *content)


BOX = tag("txbxContent", p(run("box")))
CASES = {
    "runs": (p(run("un"), run("broken"), "<w:r><w:tab/></w:r>", run("b")) + p(), ["unbroken b"]),
    "tables": (tag("tbl", tag("tc", p(run("a")), tag("tbl", tag("tc", p(run("b")))))), ["a", "b"]),
    "controls": (
        tag("sdt", tag("sdtContent", p(run("a"))))
        + tag("sdt", tag("sdtPr", "<w:showingPlcHdr/>"), tag("sdtContent", p(run("Click here")))),
        ["a"],
    ),
    "links": (p(tag("r", tag("instrText", "HYPERLINK")), tag("hyperlink", run("a"))), ["a"]),
    "changes": (
        p(tag("ins", run("a")), tag("del", run("x")), tag("moveFrom", run("b")))
        + p(tag("moveTo", run("b"))),
        ["a", "b"],
    ),
    "merged": (p(tag("pPr", tag("rPr", "<w:del/>")), run("a")) + p(run("b")), ["ab"]),
    "hidden": (p(run("x", "<w:vanish/>"), run("a", '<w:vanish w:val="0"/>')), ["a"]),
    "contents": (p(tag("pPr", '<w:pStyle w:val="TOC1"/>'), run("a 1")) + p(run("a")), ["a"]),
    "contents control": (
        tag("sdt", tag("sdtPr", '<w:docPartGallery w:val="Table of Contents"/>'), p(run("x"))),
        [],
    ),
    "symbols": (
        p(
            '<w:r><w:sym w:font="Symbol" w:char="F061"/></w:r>',
            run("m", '<w:rFonts w:ascii="Symbol"/>'),
            tag("r", tag("t", "g")),
            '<mc:Choice><w:symEx w:char="1F60A"/></mc:Choice>',
        ),
        ["αμg😊"],
    ),
    "drop cap": (p(tag("pPr", '<w:framePr w:dropCap="drop"/>'), run("O")) + p(run("ne")), ["One"]),
    "box": (
        p(run("a"), f"<mc:Choice>{BOX}</mc:Choice><mc:Fallback>{BOX}</mc:Fallback>", run("b")),
        ["box", "ab"],
    ),
}


@pytest.mark.parametrize(("body", "texts"), CASES.values(), ids=CASES)
def test_paragraphs(read, body, texts):
    assert [d.text for d in read(package({"word/document.xml": document(body)}))] == texts


def test_properties_and_footnotes_are_found_by_their_relations(read):
    members = {
        "_rels/.rels": relations(officeDocument="/word/main.xml", **{"core-properties": "c.xml"}),
        "c.xml": "<core><title>Tales</title><creator>Awa</creator></core>",
        "word/main.xml": document(p(run("Text"))),
        "word/_rels/main.xml.rels": relations(footnotes="notes.xml"),
        "word/notes.xml": f"<w:footnotes {WORD}>{tag('footnote', p(run('Note')))}</w:footnotes>",
    }
    text, note = read(package(members))
    assert (text.text, text.metadata) == ("Text", {"title": "Tales", "author": "Awa"})
    assert (note.text, note.location) == ("Note", "footnotes, paragraph 1")


def test_another_zip_file_is_refused(read):
    with pytest.raises(ValueError, match="sample.docx holds no Word document"):
        read(package({"content.xml": "<a/>"}))


def test_styles_are_known_by_their_names_and_may_hide_text(read):
    styles = (
        '<w:style w:styleId="TM1"><w:name w:val="toc 1"/></w:style>'
        '<w:style w:styleId="Cache"><w:rPr><w:vanish/></w:rPr></w:style>'
    )
    body = p(tag("pPr", '<w:pStyle w:val="TM1"/>'), run("a 7"))
    body += p(run("a"), run("x", '<w:rStyle w:val="Cache"/>'))
    members = {
        "word/document.xml": document(body),
        "word/_rels/document.xml.rels": relations(styles="styles.xml"),
        "word/styles.xml": f"<w:styles {WORD}>{styles}</w:styles>",
    }
    assert [d.text for d in read(package(members))] == ["a"]


def test_embedded_html_is_not_lost_in_silence(read):
    members = {
        "word/document.xml": document("<w:altChunk/>"),
        "word/_rels/document.xml.rels": relations(aFChunk="part.html"),
        "word/part.html": "<p>a",
    }
    with pytest.raises(ValueError, match="sample.docx embeds text"):
        read(package(members))
