import re
from types import SimpleNamespace
from zipfile import ZipFile

import pytest

from gensim_pu import Lexicon
from gensim_pu._utils import files
from gensim_pu.documents.formats.columns import MissingColumnError
from gensim_pu.documents.formats.options import ReadOptions

spreadsheet = pytest.importorskip("gensim_pu.documents.formats.spreadsheet")
pytestmark = pytest.mark.filterwarnings("error::UserWarning")
A, B = "The river rose in the night.", "We walked to the market."
TABLE = [["year", "Text"], [1999, A], [2000.5, B]]


def write_xlsx(archive, sheets):
    def cell(value, name):
        if isinstance(value, str):
            return f'<c r="{name}" t="inlineStr"><is><t>{value}</t></is></c>' if value else ""
        return f'<c r="{name}"><v>{value}</v></c>'

    listed = links = ""
    for n, (name, rows) in enumerate(sheets.items(), 1):
        listed += f'<sheet name="{name}" sheetId="{n}" r:id="s{n}"/>'
        kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/worksheet"
        links += f'<Relationship Id="s{n}" Type="{kind}" Target="worksheets/sheet{n}.xml"/>'
        body = ""
        for i, row in enumerate(rows, 1):
            cells = "".join(cell(value, f"{'ABCDEF'[j]}{i}") for j, value in enumerate(row))
            body += f'<row r="{i}">{cells}</row>'
        sheet = f"<worksheet><sheetData>{body}</sheetData></worksheet>"
        archive.writestr(f"xl/worksheets/sheet{n}.xml", sheet)
    kind = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    book = f'<workbook xmlns:r="{kind}"><sheets>{listed}</sheets></workbook>'
    root = f'<Relationship Id="b" Type="{kind}/officeDocument" Target="xl/workbook.xml"/>'
    archive.writestr("_rels/.rels", f"<Relationships>{root}</Relationships>")
    archive.writestr("xl/workbook.xml", book)
    archive.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{links}</Relationships>")


def write_ods(archive, sheets):
    def cell(value):
        if not isinstance(value, str):
            return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
        text = f' office:value-type="string"><text:p>{value}</text:p>' if value else ">"
        return f"<table:table-cell{text}</table:table-cell>"

    body = ""
    for name, rows in sheets.items():
        lines = (f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
        body += f'<table:table table:name="{name}">{"".join(lines)}</table:table>'
    archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
    archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
    archive.writestr("content.xml", f"<office:document-content>{body}</office:document-content>")


@pytest.fixture(params=[("a.xlsx", write_xlsx), ("a.ods", write_ods)], ids=["xlsx", "ods"])
def read(request, tmp_path):
    name, write = request.param

    def read(rows, column="text", header=None, **more_sheets):
        with ZipFile(tmp_path / name, "w") as archive:
            write(archive, {"Sheet1": rows, **more_sheets})
        return list(spreadsheet.read(str(tmp_path / name), ReadOptions(column, header=header)))

    return read


def texts(documents):
    return [document.text for document in documents]


def test_every_sheet_with_the_column_is_read(read):
    with pytest.warns(UserWarning, match="2 sheet.* no column 'text'.*: 'Sums', 'Notes'$"):
        documents = read(TABLE, Empty=[], Sums=[[1]], Notes=[["By Ada"]], More=[["text"], [1999]])
    assert [(d.text, d.metadata, d.location) for d in documents] == [
        (A, {"year": 1999, "sheet": "Sheet1"}, "Sheet1, row 2"),
        (B, {"year": 2000.5, "sheet": "Sheet1"}, "Sheet1, row 3"),
        ("1999", {"sheet": "More"}, "More, row 2"),
    ]
    assert str(documents[0].metadata["year"]) == "1999"


@pytest.mark.parametrize("column", ["text", 3, "3"])
def test_titles_and_margins(read, column):
    rows = [["", *row] for row in [[], ["Survey"], ["March"], [], *TABLE]]
    first, second = read(rows, column)
    assert (first.text, first.metadata) == (A, {"year": 1999, "sheet": "Sheet1"})
    assert (second.text, second.location) == (B, "Sheet1, row 7")


def test_without_a_header(read):
    first, second = read([[2, A], [3, B]], "2")
    assert (first.text, first.metadata, second.text) == (A, {"1": 2, "sheet": "Sheet1"}, B)
    assert texts(read(TABLE, 2, header=False)) == ["Text", A, B]
    assert texts(read([[2, A], [3, B]], 2, header=True)) == [B]


def test_no_title_or_heading_becomes_a_text(read):
    assert texts(read([["Stories"], ["text"], [A]])) == [A]
    assert texts(read([*TABLE, TABLE[0]])) == [A, B]
    with pytest.raises(ValueError, match="line 1: 'maneno' may be a header.*header=True"):
        read([["maneno"], [A], [B]], 1)


@pytest.mark.parametrize("column", [None, "body", 3, A])
def test_a_missing_column_lists_the_names(read, column):
    with pytest.raises(MissingColumnError, match="one of 'year', 'Text'\\."):
        read([["Survey"], *TABLE], column)


def test_a_repeated_name_is_refused(read):
    with pytest.raises(ValueError, match="line 1: .* has 2 columns named 'text'"):
        read([["text", "text"], [A, B]])


def test_a_workbook_that_unpacks_to_too_much_is_refused(read, monkeypatch):
    monkeypatch.setattr(files, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(ValueError, match="unpacks to"):
        read(TABLE)


def test_a_lexicon_is_read_from_a_workbook_of_one_table(tmp_path):
    rows = [["", "word", "translation", "count"], ["", "maji", "water", 2.5], ["", "Moto", "fire"]]
    for name, sheets in {"a.xlsx": {"A": rows, "B": []}, "b.xlsx": {"A": rows, "B": rows}}.items():
        with ZipFile(tmp_path / name, "w") as archive:
            write_xlsx(archive, sheets)
    lexicon = Lexicon.load(tmp_path / "a.xlsx")
    assert [lexicon.translations(word)[0] for word in lexicon] == [
        ("fire", 1, 3),
        ("water", 1, 2.5),
    ]
    with pytest.raises(ValueError, match="2 sheets"):
        Lexicon.load(tmp_path / "b.xlsx")


def edited(path, rows, old, new):
    """A workbook in whose XML one thing is replaced."""
    parts = {}
    write = {".xlsx": write_xlsx, ".ods": write_ods}[path.suffix]
    write(SimpleNamespace(writestr=parts.__setitem__), {"Sheet1": rows})
    assert sum(part.count(old) for part in parts.values()) == 1
    with ZipFile(path, "w") as archive:
        for name, part in parts.items():
            archive.writestr(name, part.replace(old, new))
    return str(path)


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("a.xlsx", "</sheetData>", '</sheetData><mergeCells><mergeCell ref="A2:A3"/></mergeCells>'),
        ("a.ods", 'office:value="7"', 'office:value="7" table:number-rows-spanned="2"'),
    ],
)
def test_a_merged_cell_is_metadata_of_each_row_but_one_text(tmp_path, name, old, new):
    file = edited(tmp_path / name, [["who", "text"], [7, "a"], ["", "b"], ["", "c"]], old, new)
    documents = spreadsheet.read(file, ReadOptions("text"))
    assert [document.metadata["who"] for document in documents] == [7, 7, ""]
    assert texts(spreadsheet.read(file, ReadOptions("who"))) == ["7", "", ""]
    assert spreadsheet.only_sheet(file)[2] == (3, [7, "b"])


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("a.xlsx", "</sheetData>", '<row><c r="Z1048576"><v>1</v></c></row></sheetData>'),
        (
            "a.ods",
            "</table:table>",
            '<table:table-row table:number-rows-repeated="1048572"/><table:table-row>'
            '<table:table-cell table:number-columns-repeated="25"/><table:table-cell '
            'office:value-type="float" office:value="1"/></table:table-row></table:table>',
        ),
    ],
)
def test_a_stray_value_far_away_is_refused_but_no_empty_cell(tmp_path, name, old, new):
    with pytest.raises(ValueError, match="reaches row 1,048,576 and column 26"):
        spreadsheet.only_sheet(edited(tmp_path / name, TABLE, old, new))
    empty = re.sub('<v>1</v>|office:[a-z-]+="\\w+"', "", new)
    assert len(spreadsheet.only_sheet(edited(tmp_path / name, TABLE, old, empty))) == 3
