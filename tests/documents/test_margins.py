import gzip
import os
import random
import re
import textwrap
import threading
from dataclasses import replace
from pathlib import Path

import pytest
from gensim.test.utils import datapath

from gensim_pu import TextReader, tokenize
from gensim_pu.analysis import Study

LINES = Path(datapath("lee_background.cor")).read_text("utf-8").splitlines()
ARTICLES = [" ".join(line.split()) for line in LINES[:60]]
SENTENCES = re.split(r"(?<=[.?]) (?=[A-Z])", " ".join(" ".join(LINES).split()))


def in_chinese_letters(text):
    signs = {".": "。", ",": "，"}
    words = re.findall(r"\w+|[.,]", text.lower())
    return "".join(signs.get(word) or chr(0x4E00 + int(word[:8], 36) % 20_000) for word in words)


SCRIPTS = {
    "english": str,
    "tokens": lambda text: " ".join(tokenize(text)),
    "georgian": lambda text: text.lower().translate({97 + i: 0x10D0 + i for i in range(26)}),
    "segmented thai": lambda text: text.lower().translate({97 + i: 0xE01 + i for i in range(26)}),
    "chinese": in_chinese_letters,
}


@pytest.fixture
def read(tmp_path):
    def read(texts, between="\n", **options):
        (tmp_path / "a.txt").write_text(between.join(texts), "utf-8")
        reader = TextReader(tmp_path / "a.txt", **options)
        assert list(reader.texts()) == [document.text for document in reader.documents()]
        return list(reader.texts())

    return read


def wrapped(texts, width=70, **options):
    return [textwrap.fill(text, width, break_on_hyphens=False, **options) for text in texts]


def hyphenated(text, width=60):
    lines = [""]
    for word in text.split():
        room = width - len(lines[-1])
        if len(word) <= room:
            lines[-1] += f"{word} "
        elif room > 3 and len(word) > room + 2 and word.isalpha():
            lines[-1:] = lines[-1] + word[: room - 1] + "-", word[room - 1 :] + " "
        else:
            lines.append(f"{word} ")
    return "\n".join(lines)


@pytest.mark.parametrize("script", SCRIPTS)
@pytest.mark.parametrize("width", [35, 70, 110])
def test_wrapped_paragraphs_come_back(read, script, width):
    texts = list(map(SCRIPTS[script], ARTICLES))
    assert read(wrapped(texts, width), "\n\n") == texts
    assert read(wrapped(texts, width, initial_indent="   ")) == texts
    # Nothing shows the end of a paragraph whose last line is full.
    joined = read(wrapped(texts, width))
    assert "".join(joined).replace(" ", "") == "".join(texts).replace(" ", "")
    assert len(joined) <= len(texts) and len(set(joined) & set(texts)) >= len(texts) / 2


def test_a_short_letter_and_a_ragged_margin(read):
    assert read(wrapped(ARTICLES[:1])) == ARTICLES[:1]
    ragged = [wrapped([text], 64 + at % 9)[0] for at, text in enumerate(ARTICLES)]
    assert read(ragged, "\n\n") == ARTICLES


def test_hyphens_at_the_margin(read):
    assert read([textwrap.fill(text, 50) for text in ARTICLES], "\n\n") == ARTICLES
    texts = read(map(hyphenated, ARTICLES), "\n\n")
    assert list(map(len, map(str.split, texts))) == list(map(len, map(str.split, ARTICLES)))


def test_a_phrase_is_found_across_the_ends_of_lines(tmp_path):
    texts = [f"{SENTENCES[n]} We saw the red river rise. {SENTENCES[n + 40]}" for n in range(40)]
    (tmp_path / "a.txt").write_text("\n".join(wrapped(texts)), "utf-8")
    assert len(Study(tmp_path / "a.txt").concordance("the red river rise")) == 40


@pytest.mark.parametrize("script", SCRIPTS)
@pytest.mark.parametrize("n_lines", [10, 50, 1000])
def test_lines_that_stand_alone_stay(read, script, n_lines):
    texts = list(map(SCRIPTS[script], SENTENCES))
    for lines in (
        texts,
        sorted(texts, key=len)[1000:],
        [text[:70].strip() for text in texts],
        [text[:25].strip() for text in texts],
        [textwrap.wrap(text, 70)[0] for text in texts if text],
        [f"news\t{text[:60].strip()}" for text in texts],
    ):
        lines = list(filter(None, lines))[:n_lines]
        assert read(lines) == lines


def test_verses_that_run_on_stay(read):
    words, verses, draw = " ".join(ARTICLES).split(), [], random.Random(0)
    while len(words) > 10:
        verses.append("")
        length = draw.randint(36, 46)
        while len(verses[-1]) < length:
            verses[-1] = f"{verses[-1]} {words.pop(0)}".strip()
    assert read(verses) == verses


def test_the_option_overrules_and_a_stream_can_keep_its_lines(read, tmp_path):
    lines = "\n".join(wrapped(ARTICLES)).split("\n")
    assert read(lines, unwrap=False) == lines
    assert read(lines, unwrap=True) == read(lines) != lines
    assert list(replace(TextReader(tmp_path)._source, keeps_lines=True).texts()) == lines


def test_the_mark_of_a_joined_verse_is_no_text(read, tmp_path):
    lines = ["In the beginning.", "<range>", "A <range> of hills."]
    assert read(lines) == [lines[0], lines[2]]
    assert list(replace(TextReader(tmp_path)._source, keeps_lines=True).texts()) == lines


def test_each_file_is_judged_alone(tmp_path):
    (tmp_path / "a.txt.gz").write_bytes(gzip.compress("\r\n\r\n".join(wrapped(ARTICLES)).encode()))
    (tmp_path / "b.txt").write_text("\n".join(SENTENCES[:99]), "utf-8")
    assert list(TextReader(tmp_path).texts()) == ARTICLES + SENTENCES[:99]
    (tmp_path / "c.csv").write_text("text\nA row.\n")
    assert list(TextReader(tmp_path, column="text").texts())[:60] == ARTICLES


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a named pipe")
def test_a_pipe_is_read_once(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    text = "\n\n".join(textwrap.fill(text, 50) for text in ARTICLES)
    threading.Thread(target=(tmp_path / "pipe").write_text, args=[text], daemon=True).start()
    assert list(TextReader(tmp_path / "pipe").texts()) == ARTICLES
