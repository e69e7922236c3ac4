import pytest

from gensim_pu.documents.formats import subtitles
from gensim_pu.documents.formats.options import ReadOptions


@pytest.fixture
def read(tmp_path):
    def read(content, **options):
        path = tmp_path / "sample.srt"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(subtitles.read(str(path), ReadOptions(**options)))

    return read


def test_srt(read):
    documents = read(
        "\ufeff1\r\n00:00:01,500 --> 00:01:02,000 X1:4\r\n{\\an8}<i>Two</i>\r\n"
        '<font color="red">lines</font>\r\n\r\n2\r\n00:00:03,000 --> 00:00:04,000\r\n\r\n'
        "3\r\n01:00:05,000 --> 01:00:06,000\r\n1984\r\n\r\n"
        "4\r\n01:00:07,000 --> 01:00:08,000\r\na < b\r\n\r\nand c > d\r\n"
    )
    assert [d.text for d in documents] == ["Two lines", "1984", "a < b and c > d"]
    assert (documents[0].metadata, documents[0].location) == ({"start": 1.5, "end": 62}, "line 2")
    assert documents[1].metadata["start"] == 3605


def test_webvtt(read):
    documents = read(
        "WEBVTT - a film\nKind: captions\n\nSTYLE\n::cue { color: red }\n\nintro\n"
        "00:01.000 --> 00:02.000 align:start\n<v.loud Awa Sy>Fish &amp; <c.x>rice</c></v>\n"
        "<v Ali>Yes\n\nNOTE a comment\nof two lines\n\nsecond cue\n00:03.000 --> 00:04.000\n"
        "NOTE <ruby>漢<rt>kan</rt></ruby>\n\nNOTE the end\n"
    )
    assert [(d.metadata.get("speaker"), d.text) for d in documents] == [
        ("Awa Sy", "Fish & rice"),
        ("Ali", "Yes"),
        (None, "NOTE 漢"),
    ]


def test_scrolling_captions_give_each_line_once(read):
    cues = [" \nwe<00:00:01.100><c> go</c>", "we go\n ", "we go\nto<00:00:02.100><c> sea</c>"]
    content = "WEBVTT\n\n" + "".join(f"00:01.000 --> 00:02.000\n{cue}\n\n" for cue in cues)
    assert [d.text for d in read(content)] == ["we go", "to sea"]


@pytest.mark.parametrize(
    ("content", "message"),
    [("Just prose.", "is not SRT or WebVTT"), ("1\n00:00:01,000 --> 00", "line 2, has times")],
)
def test_faults_are_named(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content)


@pytest.mark.parametrize(
    ("start", "last"), [("WEBVTT", "come<00:02.500><c> in</c>"), ("", "come in")]
)
def test_captions_scroll_from_their_first_line(read, start, last):
    content = (
        f"{start}\n\n00:00.000 --> 00:02.000\n \nwell\n\n00:02.000 --> 00:02.010\nwell\n \n\n"
        f"00:02.010 --> 00:04.000\nwell\n{last}\n"
    )
    assert [d.text for d in read(content)] == ["well", "come in"]


@pytest.mark.parametrize(
    ("start", "cue", "text"),
    [
        ("WEBVTT", "<ruby>山<rt.small><i>yama</i></rt>道<rt>michi</ruby>へ", "山道へ"),
        ("WEBVTT", "<strike>a</strike> &lt;b&gt;", "a <b>"),
        ("1", "{i}a{/i} {c:$0000ff}<laughs> {b c}", "a <laughs> {b c}"),
    ],
)
def test_tags(read, start, cue, text):
    assert [d.text for d in read(f"{start}\n00:01.000 --> 00:02.000\n{cue}\n")] == [text]


def test_one_brief_cue_does_not_make_captions_scroll(read):
    ends = ["0,010", "1,900", "2,900", "3,900", "4,900", "5,900"]
    cues = [f"00:00:0{end[0]},000 --> 00:00:0{end}\nNo.\n\n" for end in ends]
    assert [document.text for document in read("".join(cues))] == ["No."] * 6
