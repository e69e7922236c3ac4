"""SRT and WebVTT subtitles: cues, without numbers, times or tags."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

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


@dataclass
class _Cue:
    number: int
    times: dict[str, float]
    lines: list[str] = field(default_factory=list)


def read(file: str, options: ReadOptions) -> Iterator[Document]:
    rolling, last_line = False, ""
    for cue in _cues(file, options.encoding):
        lines = [line for line in cue.lines if line.strip()]
        # Automatic captions time each word, and scroll: a cue repeats the line before it.
        rolling = rolling or any("><c>" in line and _WORD_TIME.search(line) for line in lines)
        if rolling and lines:
            repeats = _plain(lines[0]) == last_line and not _WORD_TIME.search(lines[0])
            last_line = _plain(lines[-1])
            lines = lines[1:] if repeats else lines
        parts = [None, *_VOICE.split("\n".join(lines))]
        for voice, marked in zip(parts[::2], parts[1::2], strict=True):
            if text := _plain(marked or "", options.unwrap):
                speaker = {"speaker": _plain(voice)} if voice else {}
                yield Document(text, {**speaker, **cue.times}, file, f"line {cue.number}")


def _cues(file: str, encoding: str | None) -> Iterator[_Cue]:
    cue, is_vtt, has_text = None, False, False
    for number, line in enumerate(read_lines(file, encoding), 1):
        line = line.rstrip("\n")
        if timing := _TIMING.match(line):
            if cue:
                if cue.lines and _is_label(cue.lines, is_vtt):
                    cue.lines.pop()
                yield _without_comments(cue) if is_vtt else cue
            start, end = _seconds(*timing.groups("0")[:4]), _seconds(*timing.groups("0")[4:])
            cue = _Cue(number, {"start": start, "end": end})
        elif _BROKEN_TIMING.match(line):
            raise ValueError(
                f"{file}, line {number}, has times that cannot be read: write {line[:40]!r} as "
                "in '00:01:02,500 --> 00:01:04,000'"
            )
        elif cue:
            cue.lines.append(line)
        else:
            is_vtt = is_vtt or line.startswith("WEBVTT")
            has_text = has_text or bool(line.strip())
    if cue:
        yield _without_comments(cue) if is_vtt else cue
    elif has_text and not is_vtt:
        raise ValueError(
            f"{file} is not SRT or WebVTT: no line has a cue's times. To read it as plain text, "
            f"give {argument('format', 'text')}"
        )


def _is_label(lines: list[str], is_vtt: bool) -> bool:
    """Whether the last of the lines is the next cue's number or name."""
    if not is_vtt:
        return lines[-1].strip().isdecimal()
    return len(lines) > 1 and not lines[-2].strip()


def _without_comments(cue: _Cue) -> _Cue:
    text = re.sub(
        r"\n[ \t]*\n(NOTE|STYLE|REGION|WEBVTT)\b.*(\n.+)*", "", "\n".join(["", *cue.lines])
    )
    return _Cue(cue.number, cue.times, text.split("\n"))


def _seconds(hours: str, minutes: str, seconds: str, fraction: str) -> float:
    return float(f"{3600 * int(hours) + 60 * int(minutes) + int(seconds)}.{fraction}")


def _plain(text: str, keep_lines: bool | None = False) -> str:
    text = _TAG.sub("", _BREAK.sub("\n", text))
    # Only with its semicolon is it an entity: "cut&copy" holds no copyright sign.
    text = re.sub(r"&#?\w+;", lambda entity: html.unescape(entity[0]), text)
    return squeeze(text, keep_lines)
