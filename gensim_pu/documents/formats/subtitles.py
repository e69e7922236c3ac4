"""SRT and WebVTT subtitles: cues, without numbers, times or tags."""

import html
import re
from collections.abc import Iterator

from gensim_pu._utils.files import read_lines
from gensim_pu._utils.messages import argument
from gensim_pu.documents.document import Document
from gensim_pu.documents.formats.options import ReadOptions
from gensim_pu.documents.unwrapping import squeeze

_TIME = r"(?:(\d+):)?(\d+):(\d+)(?:[,.:](\d+))?"
_TIMING = re.compile(rf"\s*{_TIME}\s*-+>\s*{_TIME}")
_BROKEN_TIMING = re.compile(r"\s*-?\d+:\d\S*\s*-->")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s+([^<>]*)>|</v>")
_WORD_TIME = re.compile(r"<\d+:[\d:.]+>")
_TAG = re.compile(
    r"<rt>[^<]*(</rt>)?"  # A reading above ruby text.
    r"|</?([biusvc]|font|span|em|strong|ruby|lang)([.\s][^<>]*)?>"
    rf"|{_WORD_TIME.pattern}|\{{(\\|[yY]:)[^{{}}]*\}}",  # {\an8} places a cue.
    re.IGNORECASE,
)
_BREAK = re.compile(r"<br\s*/?>|\\[Nh]")
_COMMENT = re.compile(r"\n[ \t]*\n(NOTE|STYLE|REGION|WEBVTT)\b.*(\n.+)*")


def read(file: str, options: ReadOptions) -> Iterator[Document]:
    is_rolling, last_line = False, ""
    for number, times, cue in _cues(file, options.encoding):
        lines = [line for line in cue.split("\n") if line.strip()]
        # Automatic captions time each word, and scroll: a cue repeats the line before it.
        if any("><c>" in line and _WORD_TIME.search(line) for line in lines):
            is_rolling = True
        if is_rolling and lines:
            repeats = _plain(lines[0]) == last_line and not _WORD_TIME.search(lines[0])
            last_line = _plain(lines[-1])
            if repeats:
                del lines[0]
        parts = [None, *_VOICE.split("\n".join(lines))]
        for voice, marked in zip(parts[::2], parts[1::2], strict=True):
            text = _plain(marked or "", options.unwrap)
            speaker = {}
            if voice:
                speaker["speaker"] = _plain(voice)
            if text:
                yield Document(text, {**speaker, **times}, file, f"line {number}")


def _cues(file: str, encoding: str | None) -> Iterator[tuple[int, dict[str, float], str]]:
    """Each cue's line number, times and text. It lasts until the next times, past blank lines."""
    start, is_vtt = 0, False
    times: dict[str, float] = {}
    lines: list[str] = []
    for number, line in enumerate(read_lines(file, encoding), 1):
        timing = _TIMING.match(line)
        if timing:
            if start:
                yield start, times, _cue_text(_without_label(lines, is_vtt), is_vtt)
            fields = timing.groups("0")
            times = {"start": _seconds(*fields[:4]), "end": _seconds(*fields[4:])}
            start, lines = number, []
        elif _BROKEN_TIMING.match(line):
            raise ValueError(
                f"{file}, line {number}, has times that cannot be read: write them as in "
                "'00:01:02,500 --> 00:01:04,000'"
            )
        else:
            lines.append(line)
            if not start and line.startswith("WEBVTT"):
                is_vtt = True
    if start:
        yield start, times, _cue_text(lines, is_vtt)
    elif not is_vtt and any(map(str.strip, lines)):
        raise ValueError(
            f"{file} is not SRT or WebVTT: no line has a cue's times. To read it as plain text, "
            f"give {argument('format', 'text')}"
        )


def _without_label(lines: list[str], is_vtt: bool) -> list[str]:
    """A cue's lines without the number or name of the next cue."""
    is_name = is_vtt and len(lines) > 1 and not lines[-2].strip()
    is_number = not is_vtt and lines and lines[-1].strip().isdecimal()
    if is_name or is_number:
        return lines[:-1]
    return lines


def _cue_text(lines: list[str], is_vtt: bool) -> str:
    if is_vtt:
        return _COMMENT.sub("", "\n" + "".join(lines))
    return "".join(lines)


def _seconds(hours: str, minutes: str, seconds: str, fraction: str) -> float:
    return float(f"{3600 * int(hours) + 60 * int(minutes) + int(seconds)}.{fraction}")


def _plain(text: str, keep_lines: bool | None = False) -> str:
    text = _TAG.sub("", _BREAK.sub("\n", text))
    # Only with its semicolon is it an entity: "cut&copy" holds no copyright sign.
    text = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text)
    return squeeze(text, keep_lines)
