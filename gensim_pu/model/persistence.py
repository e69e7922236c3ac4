"""The file of a saved model: a pickle with no arrays in it, then the arrays' bytes.

Arrays follow the pickle at aligned offsets, so they can be mapped at any size, and no NumPy
version has a say in reading them. Large ones go to `.npy` side files where the target allows.
"""

import io
import os
import pickle
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO, Any

import numpy as np

from gensim_pu._utils.files import is_compressed, is_path, local_path, open_binary
from gensim_pu._utils.validation import check_choice
from gensim_pu._utils.writing import Replacement, replaceable, replacing, writing

FORMAT_VERSION = 1
_ALIGNMENT = 64
_PIECE_BYTES = 2**24
_MMAP_MODES = (None, "r", "r+", "c")

Saved = dict[str, Any]
KeyPath = tuple[Any, ...]


def write(
    target: Any,
    state: Saved,
    pickled: Callable[[Saved], bytes],
    goes_beside: Callable[[KeyPath, np.ndarray], bool],
) -> None:
    """Saves nested dicts. `pickled` gets them without their arrays, and with an index of those."""
    if hasattr(target, "write"):
        return _write_main(_binary(target), state, pickled)
    path = replaceable(target)
    if path is None or is_compressed(target):
        with writing(target) as file:
            return _write_main(file, state, pickled)
    with replacing(path) as replacement:

        def beside(keys: KeyPath, array: np.ndarray) -> str | None:
            return _write_side_file(replacement, array) if goes_beside(keys, array) else None

        with replacement.main_file() as file:
            _write_main(file, state, pickled, beside)


def _write_main(
    file: IO[bytes],
    state: Saved,
    pickled: Callable[[Saved], bytes],
    beside: Callable[[KeyPath, np.ndarray], str | None] = lambda keys, array: None,
) -> None:
    arrays: dict[KeyPath, np.ndarray] = {}
    bare = _without_arrays(state, (), arrays)
    index = [
        {"keys": keys, "dtype": a.dtype.str, "shape": a.shape, "side_file": beside(keys, a)}
        for keys, a in arrays.items()
    ]
    head = pickled({**bare, "arrays": index})
    file.write(head)
    position = len(head)
    for entry, array in zip(index, arrays.values(), strict=True):
        if entry["side_file"] is None:
            padding = -(position + 1) % _ALIGNMENT
            file.write(bytes([padding]) + bytes(padding))
            file.writelines(_pieces(array))
            position += 1 + padding + array.nbytes
    file.flush()


def _write_side_file(replacement: Replacement, array: np.ndarray) -> str:
    # np.save can lose its last bytes on a full disk with no error; a file's own write cannot.
    with replacement.side_file() as (file, suffix):
        header = {"descr": array.dtype.str, "fortran_order": False, "shape": array.shape}
        np.lib.format.write_array_header_1_0(file, header)
        file.writelines(_pieces(array))
    return suffix


def _without_arrays(state: Saved, keys: KeyPath, arrays: dict[KeyPath, np.ndarray]) -> Saved:
    bare = dict(state)
    for key, value in state.items():
        if type(value) in (np.ndarray, np.memmap) and value.dtype.kind in "biuf" and value.ndim:
            arrays[(*keys, key)] = np.ascontiguousarray(value)
            bare[key] = None
        elif isinstance(value, np.number):
            bare[key] = value.item()
        elif type(value) is dict:
            bare[key] = _without_arrays(value, (*keys, key), arrays)
    return bare


def _pieces(array: np.ndarray) -> Iterable[memoryview]:
    view = array.reshape(-1).view(np.uint8).data
    return (view[start : start + _PIECE_BYTES] for start in range(0, len(view), _PIECE_BYTES))


@contextmanager
def opened(source: Any) -> Iterator[tuple[Any, IO[bytes]]]:
    """The unpickled object, and the file at the place where its arrays begin."""
    is_open = hasattr(source, "read")
    with nullcontext(_binary(source)) if is_open else open_binary(source) as file:
        try:
            found = pickle.load(file)
        except (OSError, NewerFormatError):
            raise
        except Exception as error:
            raise ValueError(
                f"{name_of(source)} is not a saved PUModel, or it is cut short or damaged "
                f"({type(error).__name__}: {error}). For vectors in word2vec or GloVe format, use "
                "KeyedVectors.load_word2vec_format"
            ) from error
        yield found, file
        if not is_open:
            file.read(1)  # An archive's checksum is at its very end.


class NewerFormatError(ValueError):
    """A model was saved by a later release, in a format that this one does not know.

    Upgrade the package to load it. It can be caught as a ``ValueError``.

    Examples
    --------
    >>> from gensim_pu import NewerFormatError, PUModel
    >>> PUModel().save("news.model")
    >>> try:
    ...     model = PUModel.load("news.model")
    ... except NewerFormatError:
    ...     print("This model needs a later gensim_pu.")
    """


def check_version(state: Saved) -> None:
    if state["format_version"] > FORMAT_VERSION:
        raise NewerFormatError(
            f"this model was saved in format {state['format_version']}, and this gensim_pu reads "
            f"formats up to {FORMAT_VERSION}; upgrade gensim_pu"
        )


def with_arrays(state: Saved, file: IO[bytes], source: Any, mmap: str | None) -> Saved:
    """Puts back the arrays that `write` took out of `state`."""
    path = None if hasattr(source, "read") else local_path(source)
    if check_choice("mmap", mmap, _MMAP_MODES) and (path is None or is_compressed(path)):
        raise ValueError(
            f"mmap needs the path of an uncompressed local file, which {name_of(source)} is not; "
            "load it without mmap"
        )
    for entry in state.pop("arrays"):
        if entry["side_file"] is None:
            file.read(int.from_bytes(file.read(1), "little"))
            array = _read_array(file, entry, str(path or name_of(source)), mmap)
        else:
            array = _read_side_file(path or Path(name_of(source)), entry, mmap)
        holder = state
        for key in entry["keys"][:-1]:
            holder = holder[key]
        holder[entry["keys"][-1]] = array
    return state


def _read_side_file(path: Path, entry: Saved, mmap: str | None) -> np.ndarray:
    candidates = [Path(f"{main}{entry['side_file']}") for main in (path, path.resolve())]
    side = next(filter(Path.exists, candidates), None)
    if side is None:
        raise FileNotFoundError(
            2, f"a side file of {path} is missing; copy it along with the model", str(candidates[0])
        )
    with side.open("rb") as file:
        try:
            np.lib.format.read_magic(file)
            np.lib.format.read_array_header_1_0(file)
        except ValueError as error:
            raise ValueError(f"{side} is cut short or damaged; copy it again") from error
        return _read_array(file, entry, str(side), mmap)


def _read_array(file: Any, entry: Saved, name: str, mmap: Any) -> np.ndarray:
    array = np.empty(entry["shape"], entry["dtype"])
    cut_short = ValueError(f"{name} is cut short; copy it again")
    if mmap and array.size:
        start = file.tell()
        if start + array.nbytes > os.fstat(file.fileno()).st_size:
            raise cut_short
        file.seek(start + array.nbytes)
        return np.memmap(name, array.dtype, mmap, start, array.shape)
    for piece in _pieces(array):
        while piece:
            n_read = file.readinto(piece)
            if not n_read:
                raise cut_short
            piece = piece[n_read:]
    return array


def _binary(file: Any) -> Any:
    if isinstance(file, io.TextIOBase):
        raise TypeError("the file is open as text; open it with 'wb' to save, or 'rb' to load")
    return file


def name_of(source: Any) -> str:
    return os.fspath(source) if is_path(source) else str(getattr(source, "name", "the open file"))
