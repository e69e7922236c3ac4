"""The keys of a saved file are its format, though many are made from the names of fields.

saved_keys.json records them under each format's number. If a key is added, renamed or removed, give
the format a new number and a record of its own, and upgrade the old state in `_compat`.
"""

import json
from pathlib import Path

import numpy as np
from compatibility.samples import SMALL, sentences, texts
from gensim.models import KeyedVectors, Phrases

from gensim_pu import PUModel
from gensim_pu.analysis import Study
from gensim_pu.counts import CONTEXTS
from gensim_pu.model import saving

RECORDS = json.loads(Path(__file__).with_name("saved_keys.json").read_text("utf-8"))
# The keys under these are data: phrases, and the options and events of one run.
DATA = ("scores", "reading", "lifecycle_events", "metadata")


def model_states():
    words = [f"{topic}{i}" for topic in "abcde" for i in range(6)]
    prior = KeyedVectors(4)
    prior.add_vectors(words, np.random.default_rng(0).normal(size=(len(words), 4)))
    listed = PUModel(**SMALL)
    listed.build_vocab_from_freq({"a": 9, "b": 9})
    spelled = PUModel.from_texts(texts(), phrases=True, subwords=True, contexts=CONTEXTS, **SMALL)
    paired = PUModel.from_texts(texts(), phrases=Phrases(sentences()), **SMALL)
    for model in (listed, spelled, paired, PUModel(sentences(), prior=prior, **SMALL)):
        yield model.__getstate__()
    yield saving.to_state(spelled._snapshot(), include_text=True)


def key_paths(state, above=""):
    if isinstance(state, list | tuple):
        for item in state:
            yield from key_paths(item, above)
    elif isinstance(state, dict):
        for key, value in state.items():
            yield f"{above}{key}"
            if key not in DATA:
                yield from key_paths(value, f"{above}{key}/")


def test_a_model_has_exactly_the_keys_of_its_format():
    states = list(model_states())
    assert sorted(set(key_paths(states))) == RECORDS[f"model {states[0]['format_version']}"]


def test_a_study_has_exactly_the_keys_of_its_format():
    state = Study(texts(), phrases=True, **SMALL).__getstate__()
    assert sorted(set(key_paths(state))) == RECORDS[f"study {state['format_version']}"]
