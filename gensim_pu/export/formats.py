"""Word vectors in the formats that other programs read."""

import os
import pickle
import tempfile
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import smart_open
from gensim.models import KeyedVectors

from gensim_pu._utils.files import content_suffix

_FORMAT_OF_SUFFIX = {
    ".txt": "word2vec",
    ".vec": "word2vec",
    ".bin": "word2vec-binary",
    ".glove": "glove",
    ".kv": "keyedvectors",
    ".npz": "npz",
    ".tsv": "projector",
}


def export_vectors(
    vectors: Any, path: str | os.PathLike[str], *, format: str | None = None
) -> list[str]:
    """Write the vectors of a model, or any `KeyedVectors`, and return the files' names.

    `format` is ``"word2vec"`` (the default for ``.txt`` and ``.vec``), ``"word2vec-binary"``
    (``.bin``), ``"glove"`` (``.glove``), ``"keyedvectors"`` (``.kv``), ``"npz"`` (``.npz``) or
    ``"projector"`` (``.tsv``, with the words beside it in ``.metadata.tsv``). A further suffix such
    as ``.gz`` compresses. If writing fails, a file that was there stays as it was.
    """
    format = _chosen_format(path, format)
    files = output_files(path, format)
    wv = _plain(vectors)
    _check_words(wv.index_to_key, format)
    if "://" in files[0]:
        _WRITERS[format](wv, *files)
        return files
    folder = os.path.dirname(files[0]) or "."
    if not os.path.isdir(folder):
        raise FileNotFoundError(f"cannot write {files[0]}: the folder {folder} does not exist")
    # Drafts keep their names, because the suffix chooses the compression.
    with tempfile.TemporaryDirectory(dir=folder, prefix=".export-") as scratch:
        drafts = [os.path.join(scratch, os.path.basename(file)) for file in files]
        _WRITERS[format](wv, *drafts)
        for draft, file in zip(drafts, files, strict=True):
            os.replace(draft, file)
    return files


def output_files(path: str | os.PathLike[str], format: str | None) -> list[str]:
    """The files that `export_vectors` would write."""
    name = os.path.expanduser(path)
    if _chosen_format(name, format) != "projector":
        return [name]
    stem, suffix = os.path.splitext(name)
    return [name, f"{stem}.metadata{suffix}"]


def _chosen_format(path: str | os.PathLike[str], format: str | None) -> str:
    chosen = format or _FORMAT_OF_SUFFIX.get(content_suffix(os.fspath(path)))
    if chosen not in _WRITERS:
        problem = f"unknown format {format!r}" if format else f"the name {path} tells no format"
        raise ValueError(f"{problem}: set format= to one of {', '.join(_WRITERS)}")
    return chosen


def _plain(vectors: Any) -> KeyedVectors:
    """Words, vectors and counts in gensim's own class, so that loading needs only gensim."""
    wv = getattr(vectors, "wv", vectors)
    if not isinstance(wv, KeyedVectors):
        raise TypeError(f"expected a model or KeyedVectors, not {type(vectors).__name__}")
    if len(wv) == 0 or len(wv.vectors) != len(wv):
        raise ValueError("there are no vectors to export: train the model first")
    plain = KeyedVectors(wv.vector_size)
    plain.index_to_key = [str(word) for word in wv.index_to_key]
    plain.key_to_index = {word: row for row, word in enumerate(plain.index_to_key)}
    plain.vectors = np.ascontiguousarray(wv.vectors, dtype=np.float32)
    if "count" in wv.expandos:
        plain.expandos["count"] = np.array(wv.expandos["count"])
    return plain


def _check_words(words: list[str], format: str) -> None:
    if format in ("keyedvectors", "npz"):
        return
    if format == "projector":
        words = [word.strip(" ").replace(" ", "_") for word in words]  # Its cells may hold spaces.
    if unfit := [word for word in words if word.split() != [word]]:
        raise ValueError(
            f"{len(unfit)} word(s), such as {unfit[0]!r}, are empty or hold white space, which the "
            f"{format} format cannot store: export as keyedvectors or npz, or join their parts "
            "with '_' before training"
        )


def _write_word2vec(wv: KeyedVectors, file: str, **options: bool) -> None:
    # gensim orders the rows by an attribute. Counts need not fall, so give it one that does.
    wv.expandos["rank"] = -np.arange(len(wv))
    wv.save_word2vec_format(file, sort_attr="rank", **options)


def _write_keyed_vectors(wv: KeyedVectors, file: str) -> None:
    with smart_open.open(file, "wb") as stream:
        pickle.dump(wv, stream, protocol=4)  # One file at any size, unlike `save`.


def _write_npz(wv: KeyedVectors, file: str) -> None:
    counts = {"counts": wv.expandos["count"]} if "count" in wv.expandos else {}
    if content_suffix(file) != os.path.splitext(file)[1].lower():
        raise ValueError("an npz file is compressed already: leave out its last suffix")
    with smart_open.open(file, "wb") as stream:
        np.savez_compressed(stream, words=np.array(wv.index_to_key), vectors=wv.vectors, **counts)


def _write_projector(wv: KeyedVectors, file: str, metadata_file: str) -> None:
    with smart_open.open(file, "w", encoding="utf-8", newline="\n") as stream:
        stream.writelines("\t".join(map(str, row)) + "\n" for row in wv.vectors)
    # The projector takes metadata of one column to have no header.
    with smart_open.open(metadata_file, "w", encoding="utf-8", newline="\n") as stream:
        stream.writelines(word + "\n" for word in wv.index_to_key)


_WRITERS: dict[str, Callable[..., None]] = {
    "word2vec": _write_word2vec,
    "word2vec-binary": partial(_write_word2vec, binary=True),
    "glove": partial(_write_word2vec, write_header=False),
    "keyedvectors": _write_keyed_vectors,
    "npz": _write_npz,
    "projector": _write_projector,
}
