"""A few lines of the corpus for each word, as in a concordance."""

import numpy as np

from gensim_pu.corpus import END, EncodedText

Quotation = tuple[str, str]  # What stands before the word, and after it.

MOST_A_WORD = 3
_BUDGET = 60_000
_MARGIN = 6


def sample_quotations(text: EncodedText, words: list[str]) -> list[list[Quotation]]:
    """Evenly spaced uses of each word, cut at the ends of their sentences.

    A large vocabulary gets fewer for each word, so that the file stays small.
    """
    ids = text.ids()
    uses = np.argsort(ids, kind="stable")[text.n_sentences :]
    starts = np.cumsum(text.counts) - text.counts
    index = {word: at for at, word in enumerate(text.words)}
    each = min(MOST_A_WORD, max(1, _BUDGET // len(words)))

    def outwards(tokens: np.ndarray) -> list[str]:
        listed = [*tokens.tolist(), END]
        return [text.words[token] for token in listed[: listed.index(END)]]

    def around(position: int) -> Quotation:
        before = outwards(ids[max(position - _MARGIN, 0) : position][::-1])
        after = outwards(ids[position + 1 : position + 1 + _MARGIN])
        return " ".join(reversed(before)), " ".join(after)

    def of(word: str) -> list[Quotation]:
        start, count = starts[index[word]], text.counts[index[word]]
        n = min(each, count)
        chosen = (uses[start + (2 * k + 1) * count // (2 * n)] for k in range(n))
        return list(dict.fromkeys(map(around, chosen)))

    return [of(word) for word in words]
