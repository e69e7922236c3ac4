"""Word vectors in the formats that other programs read."""

import os
import pickle
import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from gensim.models import KeyedVectors

from gensim_pu._utils.files import FilePath, content_suffix, is_compressed, local_path
from gensim_pu._utils.flat_csv import spreadsheet_text
from gensim_pu._utils.messages import argument, first_few, warn
from gensim_pu._utils.writing import all_or_none, check_writable, writing
from gensim_pu.export.fasttext import write_fasttext
from gensim_pu.export.floret import write_floret
from gensim_pu.vectors.keyed import plain_vectors, vectors_of
from gensim_pu.vectors.subwords import SubwordKeyedVectors

_FORMAT_OF_SUFFIX = {
    ".txt": "word2vec",
    ".vec": "word2vec",
    ".bin": "word2vec-binary",
    ".glove": "glove",
    ".kv": "keyedvectors",
    ".npz": "npz",
    ".tsv": "projector",
    ".floret": "floret",
}
# Our own loader may take a file with such a suffix for the other kind, text or binary.
_MISLEADING_SUFFIXES = {
    ".txt": ["word2vec-binary"],
    ".vec": ["word2vec-binary"],
    ".bin": ["word2vec", "glove"],
}
_SUBWORD_FORMATS = ("fasttext", "floret")
# The words that a format's reader would split, shorten or skip.
_UNFIT_WORDS = {
    "word2vec": r"[ \n]",
    "word2vec-binary": r" |^\n",
    "glove": r"[ \n]",
    "npz": r"\x00\Z",
    "projector": r"[\t\n\r]|^[\s\ufeff]*$",
    "fasttext": r"\x00",
}


def export_vectors(vectors: Any, path: FilePath, *, format: str | None = None) -> list[str]:
    """Write word vectors in a format that other programs read.

    The fasttext and floret formats are for a model with ``subwords=True``, and give unseen words
    vectors close to the model's. The others hold the vocabulary alone, in its order and with the
    exact float32 values. No export holds the tokeniser or the phrases. A local file is replaced
    only once the new one is whole.

    Parameters
    ----------
    vectors : PUModel, model or KeyedVectors
        The vectors, or any trained model that has them as ``wv``.
    path : str or path
        A file or smart_open URI. A further ``.gz``, ``.bz2`` or ``.xz`` compresses all but npz.
    format : str, optional
        One of the following. By default the suffix of ``path`` decides.

        - ``"word2vec"`` (``.txt``, ``.vec``), for ``KeyedVectors.load_word2vec_format``.
        - ``"word2vec-binary"`` (``.bin``), for the same with ``binary=True``.
        - ``"glove"`` (``.glove``), for the same with ``no_header=True``.
        - ``"keyedvectors"`` (``.kv``), for ``KeyedVectors.load``, which needs gensim alone.
        - ``"npz"`` (``.npz``), for ``numpy.load``: the arrays ``words``, ``vectors`` and, if they
          are known, ``counts``.
        - ``"projector"`` (``.tsv``), for TensorFlow's embedding projector. The words go to
          ``NAME.metadata.tsv``.
        - ``"fasttext"`` (no suffix chooses it), for ``fasttext.load_model`` and gensim's
          ``load_facebook_vectors``.
        - ``"floret"`` (``.floret``), for ``spacy init vectors --mode floret``. It needs the
          ``floret`` extra.

    Returns
    -------
    list of str
        The names of the files that were written.

    Raises
    ------
    ValueError
        If the format is unknown, the model is untrained, a vector holds NaN or infinity, or the
        format cannot store a word. The word2vec and GloVe formats cannot store a word that holds a
        space. The fasttext and floret formats refuse vectors without subwords.
    FileExistsError
        If ``NAME.metadata.tsv`` exists without ``NAME.tsv``, and so is not from an earlier export.

    Warns
    -----
    UserWarning
        If the vectors have subwords and the format drops them. Export ``model.wv.to_plain()`` if
        that is what you want.

    Examples
    --------
    >>> from gensim.test.utils import datapath
    >>> from gensim_pu import PUModel, export_vectors
    >>> model = PUModel(corpus_file=datapath("lee_background.cor"), vector_size=10)
    >>> export_vectors(model, "news.vec")
    ['news.vec']
    >>> export_vectors(model.wv, "news.txt", format="projector")
    ['news.txt', 'news.metadata.txt']
    """
    format = _chosen_format(path, format)
    files = output_files(path, format)
    wv = vectors_of(vectors, "vectors")
    _check_subwords(wv, format)
    _check_contents(wv, format)
    for file in files:
        check_writable(file)
    if format not in _SUBWORD_FORMATS:
        wv = plain_vectors(wv)
    _WRITERS[format](wv, *files)
    return files


def output_files(path: FilePath, format: str | None) -> list[str]:
    """The files that `export_vectors` would write."""
    name = os.path.expanduser(path)
    if _chosen_format(name, format) != "projector":
        return [name]
    unpacked, packing = name, ""
    if is_compressed(name):
        unpacked, packing = os.path.splitext(name)
    stem, suffix = os.path.splitext(unpacked)
    metadata = f"{stem}.metadata{suffix}{packing}"
    if _exists(metadata) and not _exists(name):
        raise FileExistsError(
            f"the words would replace {metadata}, which is no part of an earlier export, since "
            f"there is no {name}: move that file, or choose another name"
        )
    return [name, metadata]


def _exists(path: FilePath) -> bool:
    local = local_path(path)
    return local is not None and local.exists()


def _chosen_format(path: FilePath, format: str | None) -> str:
    suffix = content_suffix(path)
    advice = f"set {argument('format')} to one of {', '.join(_WRITERS)}"
    if format is None:
        if suffix not in _FORMAT_OF_SUFFIX:
            raise ValueError(f"the name {path} tells no format: {advice}")
        return _FORMAT_OF_SUFFIX[suffix]
    if format not in _WRITERS:
        raise ValueError(f"unknown format {format!r}: {advice}")
    if format in _MISLEADING_SUFFIXES.get(suffix, ()) or (suffix == ".npz" and format != "npz"):
        raise ValueError(f"a {suffix} file would not be read as {format}: choose another suffix")
    return format


def _check_contents(wv: KeyedVectors, format: str) -> None:
    """Refuses what could not be read back as it is."""
    if None in wv.index_to_key:
        raise ValueError(
            "these vectors have a row with no word, which gensim leaves where a file repeats a "
            "word; convert that file with 'gensim-pu export', which keeps the distinct words"
        )
    words = list(map(str, wv.index_to_key))
    if len(set(words)) < len(words):
        raise ValueError("some keys are the same word once they are written: rename or drop them")
    if wv.vector_size == 0:
        raise ValueError("these vectors have no dimensions")
    # A comparison with NaN is false.
    is_sound = (np.abs(wv.vectors) <= np.finfo(np.float32).max).all(axis=1)
    if not is_sound.all():
        raise ValueError(
            f"{len(words) - is_sound.sum():,} vector(s) hold NaN or infinity: mend them first"
        )
    if format == "glove" and words[0].startswith(("\ufeff", "PK\x03\x04")):
        raise ValueError("the first word would pass for a file's signature: export as word2vec")
    if format in _UNFIT_WORDS:
        unfit = list(filter(re.compile(_UNFIT_WORDS[format]).search, words))
        if unfit:
            raise ValueError(
                f"the {format} format cannot store {len(unfit)} word(s) that are blank or hold "
                f"white space or a NUL ({first_few(unfit)}): export as keyedvectors, or replace "
                "such characters with '_' before training"
            )


def _check_subwords(wv: KeyedVectors, format: str) -> None:
    has_subwords = isinstance(wv, SubwordKeyedVectors)
    if format in _SUBWORD_FORMATS and not has_subwords:
        raise ValueError(
            f"the {format} format is for a PUModel with subwords, and these vectors are not from "
            "one: train with subwords=True (--subwords), or export as word2vec, which spaCy and "
            "fastText also read"
        )
    if has_subwords and format not in _SUBWORD_FORMATS:
        warn(
            f"the {format} format holds no vectors for unseen words: to keep them, set "
            f"{argument('format')} to fasttext, or to floret for spaCy"
        )


def _line(row: np.ndarray, separator: str = " ") -> bytes:
    return f"{separator.join(map(str, row))}\n".encode()


def _write_word2vec(wv: KeyedVectors, file: str, encode: Any = _line, header: bool = True) -> None:
    # gensim's writer gives the same bytes, but opens the file itself and sorts the rows by count.
    with writing(file) as stream:
        if header:
            stream.write(f"{len(wv)} {wv.vector_size}\n".encode())
        for word, row in zip(wv.index_to_key, wv.vectors, strict=True):
            stream.write(f"{word} ".encode() + encode(row))


def _write_keyed_vectors(wv: KeyedVectors, file: str) -> None:
    with writing(file) as stream:
        pickle.dump(wv, stream, protocol=4)  # One file at any size, unlike `save`.


def _write_npz(wv: KeyedVectors, file: str) -> None:
    if is_compressed(file):
        raise ValueError("an npz file is compressed already: leave out its last suffix")
    # Writing the words piece by piece would only leave this cost to whoever loads them.
    longest = max(wv.index_to_key, key=len)
    padded = 4 * len(longest) * len(wv)
    if padded > max(2**26, 10 * wv.vectors.nbytes):
        raise ValueError(
            f"npz pads every word to the longest, and {longest[:20]!r}... has {len(longest):,} "
            f"characters, so the words would take {padded >> 20:,} MiB: remove such words, or "
            "export as keyedvectors or word2vec"
        )
    arrays = {"words": np.array(wv.index_to_key), "vectors": wv.vectors}
    if "count" in wv.expandos:
        arrays["counts"] = wv.expandos["count"]
    with writing(file) as stream:
        np.savez_compressed(stream, **arrays)


def _write_projector(wv: KeyedVectors, file: str, metadata_file: str) -> None:
    with all_or_none(file, metadata_file), writing(file) as stream:
        stream.writelines(_line(row, "\t") for row in wv.vectors)
        # The projector takes metadata of one column to have no header.
        with writing(metadata_file) as metadata:
            metadata.writelines(f"{spreadsheet_text(word)}\n".encode() for word in wv.index_to_key)


_WRITERS: dict[str, Callable[..., None]] = {
    "word2vec": _write_word2vec,
    "word2vec-binary": partial(_write_word2vec, encode=np.ndarray.tobytes),
    "glove": partial(_write_word2vec, header=False),
    "keyedvectors": _write_keyed_vectors,
    "npz": _write_npz,
    "projector": _write_projector,
    "fasttext": write_fasttext,
    "floret": write_floret,
}
