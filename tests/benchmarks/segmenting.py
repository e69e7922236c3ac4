"""Word F1 of the segmenter: python tests/benchmarks/segmenting.py RAW SEGMENTED."""

import sys
import unicodedata
from itertools import accumulate, pairwise
from pathlib import Path

from gensim_pu import TextReader


def spans(words):
    """Where each word starts and ends, counting only letters, marks and digits."""
    sizes = (sum(unicodedata.category(char)[0] in "LMN" for char in word) for word in words)
    return set(pairwise(accumulate(filter(None, sizes), initial=0)))


def main(raw, segmented):
    lines = filter(str.strip, Path(segmented).read_text("utf-8").splitlines())
    right = total = 0
    for tokens, line in zip(TextReader(raw), lines, strict=True):
        found, true = spans(tokens), spans(line.split())
        right, total = right + len(found & true), total + len(found) + len(true)
    print(f"word F1 {200 * right / total:.1f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
