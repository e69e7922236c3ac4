"""`max_memory` against the peak that the kernel records, each fit in a process of its own."""

import json
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc/self/status")

# What a fit may add to the imports, whose size depends on the libraries' versions.
# Measured: it adds 520 MiB with no budget, and 90 MiB with one.
ROOM = 160 * 2**20

FIT = """
import hashlib, json, sys
from pathlib import Path
import numpy as np
from gensim_pu import PUModel

def status(field):
    return 1024 * int(Path("/proc/self/status").read_text().split(field + ":")[1].split()[0])

room = json.loads(sys.argv[1])
start = status("VmRSS")
# Random text seldom repeats a pair, so it has many cells for its length.
random = np.random.default_rng(0)
words = np.array([f"w{i}" for i in range(20_000)], dtype=object)
sentences = (random.choice(words, 500).tolist() for _ in range(4_000))
budget = room and start + room
wv = PUModel(
    sentences, vector_size=8, window=10, sample=0, epochs=1, workers=2, max_memory=budget
).wv
# Unlike ru_maxrss, VmHWM does not start from the peak of the parent process.
added = status("VmHWM") - start
digest = hashlib.sha256(" ".join(wv.index_to_key).encode() + wv.vectors.tobytes()).hexdigest()
print(json.dumps([added, digest]))
"""


def fit(room):
    """The bytes that the fit added at its peak, and a digest of its words and vectors."""
    command = [sys.executable, "-c", FIT, json.dumps(room)]
    return json.loads(subprocess.run(command, stdout=subprocess.PIPE, check=True).stdout)


def test_a_budget_bounds_the_peak_and_leaves_the_vectors_alone():
    free_peak, free_vectors = fit(None)
    bounded_peak, bounded_vectors = fit(ROOM)
    assert free_peak > 2 * ROOM, "the corpus is too small to test the budget"
    assert bounded_peak <= ROOM
    assert bounded_vectors == free_vectors
