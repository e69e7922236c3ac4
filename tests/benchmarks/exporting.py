"""What an export keeps of subword vectors: python tests/benchmarks/exporting.py MODEL TOKENS.

MODEL was trained with subwords. TOKENS is other text, with white space between its tokens. This
needs the spacy and fasttext packages.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import fasttext
import numpy as np
import spacy
from gensim.models.fasttext import load_facebook_vectors

from gensim_pu import PUModel, export_vectors
from gensim_pu._utils.linalg import normalised


def in_spacy(path, mode):
    command = "spacy", "init", "vectors", "xx", path, f"{path}.spacy", "--mode", mode
    subprocess.run([sys.executable, "-m", *command], check=True, capture_output=True)
    return spacy.load(f"{path}.spacy").vocab.get_vector


READERS = [
    ("word2vec", "spaCy", lambda path: in_spacy(path, "default")),
    ("floret", "spaCy", lambda path: in_spacy(path, "floret")),
    ("fasttext", "fastText", lambda path: fasttext.load_model(path).get_word_vector),
    ("fasttext", "gensim", lambda path: load_facebook_vectors(path).get_vector),
]


def cosines(wv, vector_of, words):
    return (normalised(wv[words]) * normalised(np.array(list(map(vector_of, words))))).sum(axis=1)


def main(model, text):
    wv, tokens = PUModel.load(model).wv, Path(text).read_text("utf-8").split()
    unseen = sorted({token for token in tokens if token in wv} - set(wv.key_to_index))
    covered = np.mean([token in wv for token in tokens])
    print(f"{len(wv):,} known and {len(unseen):,} unseen words; the model covers {covered:.1%}")
    for format, reader, load in READERS:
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
