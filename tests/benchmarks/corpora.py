"""The texts that are cut from the user's corpus, or made to an awkward shape."""

import shutil
from itertools import chain, islice

import smart_open

LINE_TOKENS = 20
# Alone, a repeated word would be refused before any counting.
ORDINARY_TOKENS = 10_000


def write_plain(source, path):
    """gensim's `corpus_file` reads no archives, and nobody should be timed unpacking one."""
    with smart_open.open(source, encoding="utf-8-sig") as text, _writing(path) as plain:
        shutil.copyfileobj(text, plain)


def count_tokens(corpus):
    return sum(map(len, _sentences(corpus)))


def write_start(corpus, n_tokens, path):
    with _writing(path) as start:
        for sentence in _sentences(corpus):
            print(*sentence[:n_tokens], file=start)
            n_tokens -= len(sentence)
            if n_tokens <= 0:
                return


def one_line(corpus, n_bytes):
    for token in _endless_tokens(corpus):
        yield token + " "
        n_bytes -= len(token.encode()) + 1
        if n_bytes <= 0:
            return


def three_word_lines(corpus, n_lines):
    return _in_lines(islice(_endless_tokens(corpus), 3 * n_lines), 3)


def one_word(corpus, n_repeats):
    yield "again " * n_repeats + "\n"
    yield from _in_lines(islice(_endless_tokens(corpus), ORDINARY_TOKENS), LINE_TOKENS)


def distinct_words(_corpus, n_words):
    return _in_lines((f"w{number}" for number in range(n_words)), LINE_TOKENS)


# What is counted: the pieces of the text, its full size, and the model's options.
SHAPES = {
    "bytes in one line": (one_line, 100_000_000, {}),
    "three-word lines": (three_word_lines, 1_000_000, {}),
    "repeats of one word": (one_word, 10_000_000, {}),
    "distinct words, min_count=1": (distinct_words, 1_000_000, {"min_count": 1}),
}


def write_pieces(pieces, path):
    with _writing(path) as text:
        text.writelines(pieces)


def _writing(path):
    return open(path, "w", encoding="utf-8")


def _sentences(corpus):
    with open(corpus, encoding="utf-8") as lines:
        yield from map(str.split, lines)


def _endless_tokens(corpus):
    while True:
        yield from chain.from_iterable(_sentences(corpus))


def _in_lines(tokens, length):
    while line := list(islice(tokens, length)):
        yield " ".join(line) + "\n"
