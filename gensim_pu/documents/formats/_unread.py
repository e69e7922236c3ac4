"""Formats that are known and not read. As text, their codes and glosses would become words."""

import os
import re
from contextlib import suppress
from typing import NamedTuple
from zipfile import BadZipFile, ZipFile

from smart_open.compression import get_supported_extensions

from gensim_pu._utils.files import content_suffix, is_stream, open_binary, read_whole
from gensim_pu._utils.messages import argument

_START_BYTES = 2**12
_OLE_START = b"\xd0\xcf\x11\xe0"  # Office puts an encrypted file into this container.
_COMPRESSED = tuple(get_supported_extensions())
# The first tag that is no declaration or comment, without its namespace's prefix.
_ROOT = re.compile(
    r"(?:<!--(?:[^-]|-(?!->))*-->|<[?!](?!--)[^>]*>|\]>|\s)*?<(?:[\w.-]+:)?([\w.-]+)"
)


class _Unread(NamedTuple):
    """`marks` are its suffixes, and its XML roots in ``<>``. `start` matches its first bytes."""

    name: str
    advice: str
    marks: str
    start: str = ""


_TEXT = "export its text as plain text"
_TIER = "import it into ELAN and save it as .eaf, or export one tier as plain text"
_DOCX = "save it as docx or plain text"
_CSV = "export it as CSV"
_WORDS = "export its texts as plain text. A dictionary is for Lexicon.from_dictionary or --lexicon"
_NO_TEXT = "leave it out, with a glob such as 'folder/*.txt'"
# Its header, the fields of dictionaries and of texts, and its settings. USFM has none of these.
_TOOLBOX = r"(?s)(\\.*\n)?\\((_sh|lx|tx|mb|ge)\s|ref [^\\\n]*\n|\+(Database|Language|ShProject))"
_UNREAD = (
    _Unread("a CHAT transcript", _TIER, ".cha .cex <CHAT>", r"@(UTF8|Begin)\s|@(Font|PID):\t"),
    _Unread("a FLEx text", _TIER, ".flextext", r"(?s)<.*<interlinear-text[\s>]"),
    _Unread("a FLEx project", _WORDS, ".fwdata .fwbackup <languageproject>"),
    _Unread("a Toolbox file", _WORDS, ".tbt", _TOOLBOX),
    _Unread("a LIFT dictionary", _WORDS, ".lift .lift-ranges <lift> <lift-ranges>"),
    _Unread("a Praat TextGrid", _TIER, ".textgrid", r'File type = "ooText|"ooText|ooBinaryFile'),
    _Unread("a Transcriber file", _TIER, ".trs <Trans>"),
    _Unread(
        "an EXMARaLDA file", _TIER, ".exb .exs <basic-transcription> <segmented-transcription>"
    ),
    _Unread("a FOLKER transcript", _TEXT, ".flk .fln <folker-transcription>"),
    _Unread("a Pangloss text", _TEXT, "", r"(?s)<.*<(S|W) id=[^<]*(<AUDIO [^<]*)?<FORM[ >]"),
    _Unread("an ELAN file under another suffix", "name it .eaf", "<ANNOTATION_DOCUMENT>"),
    _Unread("a file of ELAN's settings", _NO_TEXT, ".pfsx .etf"),
    _Unread("a Bible's settings", _NO_TEXT, ".vrs .ldml .ssf <ScriptureText> <DBLMetadata>"),
    _Unread("a style sheet", _NO_TEXT, ".sty .css .xsl <stylesheet>"),
    _Unread("an annotated corpus", "convert it to CoNLL-U", ".vrt .vert .psd .mrg .xmi <FoLiA>"),
    _Unread("a Xigt corpus", _TEXT, ".xigt <xigt-corpus>"),
    _Unread("a Bible in USJ", "convert it to USFM or USX", ".usj"),
    _Unread("a translation file", _CSV, ".tmx .xlf .xliff .po <tmx> <xliff>"),
    _Unread("an archive's metadata", _NO_TEXT, ".imdi .cmdi .mrc <METATRANSCRIPT> <CMD> <mets>"),
    _Unread("the layout of a scan", _TEXT, ".alto .djvu <alto> <PcGts>"),
    _Unread("an RTF file", _DOCX, ".rtf", r"\{\\rtf"),
    _Unread("an old Word file", _DOCX, ".doc <wordDocument>", r'(?s)<.*progid="Word\.Document"'),
    _Unread("an OpenDocument text", _DOCX, ".odt .ott .fodt .sxw", r"(?s)<.*<office:document"),
    _Unread("a word processor's file", _DOCX, ".docm .dotx .pages .wpd .wps .indd .idml"),
    _Unread("a LaTeX source", "convert it to plain text", ".tex", r"\\documentclass\b"),
    _Unread("an EPUB book", "convert it to docx or plain text", ".epub"),
    _Unread("an e-book", "convert it to docx or plain text", ".mobi .azw3 .fb2 <FictionBook>"),
    _Unread("a presentation", "export it as PDF", ".ppt .pptx .odp"),
    _Unread("a SubStation subtitle file", "save it as srt", ".ass .ssa", r"\[Script Info\]"),
    _Unread("a subtitle file", "save it as srt", ".ttml .dfxp .sbv .smi <tt>"),
    _Unread("a mail or web archive", _TEXT, ".mbox .eml .mht .mhtml .warc", r"WARC/\d"),
    _Unread("a data file", _CSV, ".sav .dta .rds .rdata .mdb .accdb .numbers", "SQLite format 3"),
    _Unread("a workbook", "save it as xlsx", ".xlsb .fods <Workbook>"),
    _Unread("an archive", "unpack it", ".tar .tgz .7z .rar"),
    _Unread("a recording", _NO_TEXT, ".wav .mp3 .flac .ogg .m4a .mp4 .mov .mpg .avi"),
    _Unread("a picture", _NO_TEXT, ".jpg .jpeg .png .gif .tif .tiff"),
)
_BY_MARK = {mark: unread for unread in _UNREAD for mark in unread.marks.split()}
_STARTS = [(re.compile(unread.start), unread) for unread in _UNREAD if unread.start]


def first_bytes(file: str) -> str:
    """A file's start, in which ASCII is legible whatever the encoding. A pipe is not looked at."""
    start = b""
    with suppress(OSError, ValueError):  # The real reading gives any error.
        if os.path.isfile(file) and not file.lower().endswith(_COMPRESSED):
            with open(file, "rb", buffering=0) as plain:  # Far quicker, for many small files.
                start = plain.read(_START_BYTES)
        elif not is_stream(file):
            with open_binary(file) as stream:
                start = stream.read(_START_BYTES)
    return start.replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xff\xfe \t\r\n").decode("latin-1")


def root_of(start: str) -> str:
    """The name of the root element, if this is the start of XML."""
    root = _ROOT.match(start)
    if root is None:
        return ""
    return root[1]


def refuse_unread(file: str, start: str, way_out: str = "") -> None:
    """`way_out` says how to read it as plain text, where that is not by `format` alone."""
    unread = _BY_MARK.get(content_suffix(file)) or _BY_MARK.get(f"<{root_of(start)}>")
    if unread is None:
        unread = next((each for pattern, each in _STARTS if pattern.match(start)), None)
    if unread is not None:
        raise ValueError(
            f"{file} is {unread.name}, which is not read as a corpus: {unread.advice}. If it is "
            f"plain text after all, give {way_out or argument('format', 'text')}"
        )


def has_password(file: str) -> bool:
    """For an Office or OpenDocument file that could not be read. Libraries call these damaged."""
    with suppress(OSError, ValueError, KeyError, BadZipFile):
        if is_stream(file):
            return False
        whole = read_whole(file)
        if whole.read(len(_OLE_START)) == _OLE_START:
            return "EncryptedPackage".encode("utf-16-le") in whole.getvalue()
        with ZipFile(whole) as archive, archive.open("META-INF/manifest.xml") as manifest:
            return b"encryption-data" in manifest.read(2**16)
    return False
