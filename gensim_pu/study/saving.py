"""The file of a saved study: NumPy's zip of arrays, with the rest of the state as JSON.

It holds no pickle, so opening a colleague's study runs no code, and the zip has checksums.
"""

import io
import json
from collections.abc import Mapping
from dataclasses import asdict
from numbers import Integral, Real
from typing import Any

import numpy as np

from gensim_pu._compat.model import upgrade_settings
from gensim_pu._utils.files import FilePath, content_suffix, local_path, open_binary
from gensim_pu._utils.many_fits import Execution
from gensim_pu._utils.writing import writing
from gensim_pu.corpus import EncodedText
from gensim_pu.documents import Document
from gensim_pu.documents.column_types import spelling
from gensim_pu.model import refuse_newer_format
from gensim_pu.settings import Settings
from gensim_pu.study.corpus import StudyCorpus
from gensim_pu.text import TextProcessor
from gensim_pu.vectors.keyed import make_keyed_vectors

FORMAT_VERSION = 2
_ARRAYS = ("ids", "vectors")

State = dict[str, Any]


def to_state(corpus: StudyCorpus) -> State:
    """Built-in types and arrays, whose keys are the file format. No cache is among them."""
    text, wv = corpus.text, corpus.wv
    return {
        "format_version": FORMAT_VERSION,
        "unit": corpus.unit,
        "settings": asdict(corpus.settings),
        "processor": corpus.processor and corpus.processor.to_state(),
        "texts": [str(document.text) for document in corpus.documents],
        "metadata": [_built_in(document.metadata) for document in corpus.documents],
        "files": [str(document.file) for document in corpus.documents],
        "locations": [str(document.location) for document in corpus.documents],
        "tokens": list(text.words),
        "ordered": bool(text.ordered),
        "n_unknown": int(text.n_unknown),
        "ids": text.ids(),
        "words": list(wv.index_to_key),
        "counts": wv.expandos["count"].tolist(),
        "vectors": np.asarray(wv.vectors),
    }


def from_state(state: State, execution: Execution) -> StudyCorpus:
    refuse_newer_format("study", state["format_version"], FORMAT_VERSION)
    return StudyCorpus(
        list(map(Document, state["texts"], state["metadata"], state["files"], state["locations"])),
        EncodedText.from_ids(state["tokens"], state["ids"], state["ordered"], state["n_unknown"]),
        state["processor"] and TextProcessor.from_state(state["processor"]),
        Settings(**upgrade_settings(state["settings"])),
        make_keyed_vectors(state["words"], state["counts"], state["vectors"]),
        state["unit"],
        execution,
    )


def write(path: FilePath, state: State) -> None:
    rest = json.dumps({key: value for key, value in state.items() if key not in _ARRAYS})
    archive = io.BytesIO()  # A compressed stream or an upload cannot seek, as a zip must.
    arrays = {key: state[key] for key in _ARRAYS}
    np.savez_compressed(archive, study=np.frombuffer(rest.encode(), np.uint8), **arrays)
    with writing(path) as file:
        file.write(archive.getbuffer())


def is_study(path: FilePath) -> bool:
    """By its name, or by the name of a zip's first member, which stands at a fixed place."""
    if content_suffix(path) == ".study":
        return True
    local = local_path(path)
    if local is None or not local.is_file():
        return False
    with open_binary(path) as file:
        return file.read(39)[30:] == b"study.npy"


def read(path: FilePath) -> State:
    with open_binary(path) as file:
        content = io.BytesIO(file.read())
    try:
        with np.load(content, allow_pickle=False) as archive:
            arrays = {key: archive[key] for key in archive.files}
        return json.loads(arrays.pop("study").tobytes()) | arrays
    except MemoryError:
        raise
    except Exception as error:  # zipfile, zlib and NumPy each have errors of their own.
        raise ValueError(
            f"{path} is not a saved study, or it is cut short or damaged. Study.save and "
            "'gensim-pu study save' write one"
        ) from error


def _built_in(value: Any) -> Any:
    """A date or any other object becomes the text by which columns and `where` compare it."""
    if value is None or type(value) in (str, int, float, bool):
        return value
    if isinstance(value, Mapping):
        return {str(key): _built_in(item) for key, item in value.items()}
    if isinstance(value, list | tuple | np.ndarray):
        return list(map(_built_in, value))
    if isinstance(value, np.bool_):
        return bool(value)
    if isinstance(value, Integral):
        return int(value)
    if isinstance(value, Real):
        return float(value)
    return spelling(value)
