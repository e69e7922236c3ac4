"""What an export keeps of subword vectors: python tests/benchmarks/exporting.py MODEL TOKENS.

MODEL was trained with subwords. TOKENS is other text, with white space between its tokens. A
reader is left out if its package, spacy or fasttext, is not installed.
"""

import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from gensim.models.fasttext import load_facebook_vectors
from sklearn.preprocessing import normalize

from gensim_pu import PUModel, export_vectors


def in_spacy(path, mode):
    """Reads the file as `spacy init vectors` does."""
    import spacy
    from spacy.training.initialize import convert_vectors

    nlp = spacy.blank("xx")
    convert_vectors(nlp, Path(path), truncate=0, prune=-1, mode=mode)
    return nlp.vocab.get_vector


def in_fasttext(path):
    import fasttext

    return fasttext.load_model(path).get_word_vector


READERS = [
    ("word2vec", "spaCy", lambda path: in_spacy(path, "default")),
    ("floret", "spaCy", lambda path: in_spacy(path, "floret")),
    ("fasttext", "fastText", in_fasttext),
    ("fasttext", "gensim", lambda path: load_facebook_vectors(path).get_vector),
]


def cosines(wv, vector_of, words):
    return (normalize(wv[words]) * normalize(np.array(list(map(vector_of, words))))).sum(axis=1)


def main(model, text):
    wv, tokens = PUModel.load(model).wv, Path(text).read_text("utf-8").split()
    unseen = sorted({token for token in tokens if token in wv} - set(wv.key_to_index))
    covered = np.mean([token in wv for token in tokens])
    print(f"{len(wv):,} known and {len(unseen):,} unseen words; the model covers {covered:.1%}")
    for format, reader, load in READERS:
        if not find_spec(reader.lower()):
            print(f"{format} in {reader}: not installed")
            continue
        with tempfile.TemporaryDirectory() as folder:
            path, start = Path(folder, "vectors"), time.process_time()
            export_vectors(wv.to_plain() if format == "word2vec" else wv, path, format=format)
            seconds, vector_of = time.process_time() - start, load(str(path))
            known, new = (cosines(wv, vector_of, words) for words in (wv.index_to_key, unseen))
            print(
                f"{format} in {reader}: {path.stat().st_size / 1e6:.0f} MB, {seconds:.1f} s, "
                f"covers {np.mean([vector_of(token).any() for token in tokens]):.1%}, "
                f"known min {known.min():.4f} median {np.median(known):.4f}, "
                f"unseen tenth percentile {np.percentile(new, 10):.3f} median {np.median(new):.3f}"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
