"""SRT and WebVTT subtitles: cues, without numbers, times or tags."""

import html
import re
from collections.abc import Iterator
from itertools import chain, islice

from gensim_pu._utils.files import read_lines
from gensim_pu._utils.messages import argument
from gensim_pu.documents.document import Document
from gensim_pu.documents.formats.options import ReadOptions
from gensim_pu.documents.unwrapping import squeeze

_TIME = r"(?:(\d+):)?(\d+):(\d+)(?:[,.:](\d+))?"
_TIMING = re.compile(rf"\s*{_TIME}\s*-+>\s*{_TIME}")
_BROKEN_TIMING = re.compile(r"\s*-?\d+:\d\S*\s*-->")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>|</v>")
_WORD_TIME = re.compile(r"<\d+:[\d:.]+>")
_TAG = re.compile(
    r"<rt\b[^<>]*>(?:(?!</?(rt|ruby)\b).)*"  # A reading above ruby text.
    r"|</?([biusvc]|font|span|em|strong|ruby|rt|lang)([.\s][^<>]*)?>"
    rf"|{_WORD_TIME.pattern}|\{{/?[bius]\}}|\{{(\\|[ycfsp]:)[^{{}}]*\}}",  # {\an8} places a cue.
    re.IGNORECASE | re.DOTALL,
)
# WebVTT ignores a tag that it does not know. In SRT, that is shown.
_UNKNOWN_TAG = re.compile(r"</?(?!(v|c|rt|ruby|br)\b)[A-Za-z][^<>]*>")
_BREAK = re.compile(r"<br\s*/?>|\\[Nh]")
_COMMENT = re.compile(r"\n[ \t]*\n(NOTE|STYLE|REGION|WEBVTT)\b.*(\n.+)*")
_SAMPLE_CUES = 1000


def read(file: str, options: ReadOptions) -> Iterator[Document]:
    cues = _cues(file, options.encoding)
    sample = list(islice(cues, _SAMPLE_CUES))
    is_rolling = _scrolls(sample)
    last_line = ""
    for number, times, cue in chain(sample, cues):
        lines = [line for line in cue.split("\n") if line.strip()]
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


def _scrolls(cues: list[tuple[int, dict[str, float], str]]) -> bool:
    """In automatic captions a cue repeats the line before it.

    They time each word, and move a line up in every other cue, whose 10 ms an export to SRT keeps.
    """
    if any("><c" in cue and _WORD_TIME.search(cue) for _, _, cue in cues):
        return True
    n_moves = sum(round(times["end"] - times["start"], 3) == 0.01 for _, times, _ in cues)
    return n_moves > len(cues) / 5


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
        return _UNKNOWN_TAG.sub("", _COMMENT.sub("", "\n" + "".join(lines)))
    return "".join(lines)


def _seconds(hours: str, minutes: str, seconds: str, fraction: str) -> float:
    return float(f"{3600 * int(hours) + 60 * int(minutes) + int(seconds)}.{fraction}")


def _plain(text: str, keep_lines: bool | None = False) -> str:
    text = _TAG.sub("", _BREAK.sub("\n", text))
    # Only with its semicolon is it an entity: "cut&copy" holds no copyright sign.
    text = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text)
    return squeeze(text, keep_lines)
