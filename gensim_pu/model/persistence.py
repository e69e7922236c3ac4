"""The file of a saved model.

It is, in order:

- a tiny pickle of the model's class, the format's version, and the size and CRC-32 of the head;
- the head: a pickle of the model's state without its arrays, and an index of those with the CRC-32
  of each;
- four bytes that say whether the arrays still have to match the index;
- the arrays' bytes, each at an aligned offset so that it can be mapped, and in no NumPy version's
  pickle format. Large ones go to `.npy` side files where the target allows.
"""

import errno
import io
import math
import os
import pickle
import re
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext
from functools import reduce
from operator import getitem
from pathlib import Path
from typing import IO, Any

import numpy as np

from gensim_pu._compat.model import is_own_head
from gensim_pu._utils.files import (
    UnreadableFileError,
    is_compressed,
    is_path,
    local_path,
    open_binary,
)
from gensim_pu._utils.unpickling import UntrustedError, unpickle
from gensim_pu._utils.validation import check_choice
from gensim_pu._utils.writing import Replacement, replaceable, replacing, writing

FORMAT_VERSION = 6
# These hold the head's checksum, and so tell one save from another.
_START_BYTES = 256
_ALIGNMENT = 64
_PIECE_BYTES = 2**24
_NUMBER_KINDS = "biuf"
_SIDE_FILE = re.compile(r"\.[0-9a-f]{12}\.\d+\.npy")
_MMAP_MODES = (None, "r", "r+", "c")
# Whoever loads with mmap="r+" may change the arrays inside the file.
_CHECKED, _EDITABLE = b"sums", b"edit"

Saved = dict[str, Any]
KeyPath = tuple[Any, ...]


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


class MissingSideFileError(FileNotFoundError):
    pass


def write(
    target: Any,
    model_class: Any,
    state: Saved,
    protocol: int,
    goes_beside: Callable[[KeyPath, np.ndarray], bool],
    replaces: bytes | None,
) -> bytes:
    """Saves nested dicts to a path, a URI or an open file, and returns the file's first bytes.

    With `replaces`, a file that is at the path must still start with those bytes.
    """
    if hasattr(target, "write"):
        return _write_main(_binary(target), model_class, state, protocol)
    path = replaceable(target)
    if path is None:
        with writing(target) as file:
            return _write_main(file, model_class, state, protocol)
    with replacing(path) as replacement:  # No other save can come between the check and the swap.
        if replaces is not None and path.exists():
            with open_binary(path) as file:
                if file.read(len(replaces)) != replaces:
                    raise FileExistsError(
                        f"{target} has changed since this model was loaded from it, and replacing "
                        "it would lose that change. Load it and update it again, or save this "
                        "model under another name"
                    )

        def beside(keys: KeyPath, array: np.ndarray) -> str | None:
            if is_compressed(target) or not goes_beside(keys, array):
                return None
            return _write_side_file(replacement, array)

        with replacement.main_file() as file:
            return _write_main(file, model_class, state, protocol, beside)


def resolved(file: Any) -> Path | None:
    """The one name of a local file, or None for a URI, a device or an open file."""
    path = replaceable(file) if is_path(file) else None
    return path and path.resolve()


def _write_main(
    file: IO[bytes],
    model_class: Any,
    state: Saved,
    protocol: int,
    beside: Callable[[KeyPath, np.ndarray], str | None] = lambda keys, array: None,
) -> bytes:
    arrays: dict[KeyPath, np.ndarray] = {}
    bare = _without_arrays(state, (), arrays)
    index = [
        {"keys": keys, "dtype": array.dtype.str, "shape": array.shape}
        | {"crc32": _checksum(array), "side_file": beside(keys, array)}
        for keys, array in arrays.items()
    ]
    try:
        head = pickle.dumps({**bare, "arrays": index}, protocol)
    except (pickle.PicklingError, AttributeError, TypeError) as error:
        raise TypeError(
            f"an attribute that was added to the model cannot be saved ({error}); name it in "
            "ignore="
        ) from error
    shell = model_class.__new__(model_class)
    shell.__setstate__({"format_version": FORMAT_VERSION, "head": (len(head), zlib.crc32(head))})
    start = pickle.dumps(shell, protocol) + head + _CHECKED
    file.write(start)
    position = len(start)
    for entry, array in zip(index, arrays.values(), strict=True):
        if entry["side_file"] is None:
            padding = -(position + 1) % _ALIGNMENT
            file.write(bytes([padding]) + bytes(padding))
            file.writelines(_pieces(array))
            position += 1 + padding + array.nbytes
    file.flush()
    return start[:_START_BYTES]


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
        if (
            type(value) in (np.ndarray, np.memmap)
            and value.dtype.kind in _NUMBER_KINDS
            and value.ndim
        ):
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
def opened(source: Any, model_class: type, trusted: bool) -> Iterator[tuple[Any, IO[bytes], bytes]]:
    """The unpickled object, the file just after it, and the first bytes of a file with a name."""
    is_open = hasattr(source, "read")
    with nullcontext(_binary(source)) if is_open else open_binary(source) as file:
        start = b"" if is_open else file.peek(_START_BYTES)[:_START_BYTES]  # type: ignore[union-attr]
        try:
            found = unpickle(file, trusted, model_class)
        except (OSError, NewerFormatError, UntrustedError):
            raise
        except Exception as error:
            raise ValueError(
                f"{name_of(source)} is not a saved PUModel, or it is cut short or damaged "
                f"({type(error).__name__}: {error}). A file of vectors cannot be trained further; "
                "in Python, KeyedVectors.load_word2vec_format reads one"
            ) from error
        yield found, file, start
        if not is_open:
            file.read(1)  # An archive's checksum is at its very end.


def refuse_newer_format(kind: str, version: int, latest: int) -> None:
    if version > latest:
        raise NewerFormatError(
            f"this {kind} was saved in format {version}, and this gensim_pu reads formats up to "
            f"{latest}; upgrade gensim_pu"
        )


def needs_its_file(state: Saved) -> bool:
    """Whether the rest of this unpickled state follows it in a file, for `read_rest`."""
    refuse_newer_format("model", state["format_version"], FORMAT_VERSION)
    return "head" in state or is_own_head(state)


def read_rest(
    state: Saved,
    file: IO[bytes],
    source: Any,
    mmap: str | None,
    trusted: bool,
    places: Collection[KeyPath],
) -> tuple[Saved, bool]:
    """The state, and whether its arrays have checksums. Mapped ones are not checked.

    Only the arrays under `places` are read, and the others are left as None.
    """
    name = name_of(source)
    path = None if hasattr(source, "read") else local_path(source)
    if check_choice("mmap", mmap, _MMAP_MODES) and (path is None or is_compressed(path)):
        raise ValueError(
            f"mmap needs the path of an uncompressed local file, which {name} is not; load it "
            "without mmap"
        )
    is_checked = False
    if not is_own_head(state):
        size, crc = state["head"]
        head, is_checked = _read_head(file, size, crc, name, mmap)
        state = unpickle(io.BytesIO(head), trusted)
    for entry in state.pop("arrays"):
        is_inside = entry["side_file"] is None
        # An array of objects would take the file's bytes for pointers.
        if np.dtype(entry["dtype"]).kind not in _NUMBER_KINDS:
            raise _damaged(name)
        if not (is_inside or _SIDE_FILE.fullmatch(entry["side_file"])):
            raise _damaged(name)
        if is_inside and any(file.read(int.from_bytes(file.read(1), "little"))):
            raise _damaged(name)  # Padding is zeros.
        if not is_under(entry["keys"], places):
            if is_inside:
                _skip(file, math.prod(entry["shape"]) * np.dtype(entry["dtype"]).itemsize)
            continue
        if is_inside:
            array = _read_array(file, entry, name, mmap, is_checked)
        else:
            array = _read_side_file(name, entry, mmap, is_checked)
        reduce(getitem, entry["keys"][:-1], state)[entry["keys"][-1]] = array
    return state, is_checked


def is_under(keys: KeyPath, places: Collection[KeyPath]) -> bool:
    return any(keys[: len(place)] == place for place in places)


def _skip(file: IO[bytes], size: int) -> None:
    if file.seekable():
        file.seek(size, os.SEEK_CUR)
        return
    while piece := file.read(min(size, 2**20)):
        size -= len(piece)


def _read_head(file: Any, size: int, crc: int, name: str, mmap: str | None) -> tuple[bytes, bool]:
    head, mark = file.read(max(size, 0)), file.read(len(_CHECKED))
    if zlib.crc32(head) != crc or mark not in (_CHECKED, _EDITABLE):
        raise _damaged(name)
    if mmap == "r+" and mark == _CHECKED:
        with open(file.name, "r+b") as writable:
            writable.seek(file.tell() - len(mark))
            writable.write(_EDITABLE)
    return head, mark == _CHECKED


def _read_side_file(main: str, entry: Saved, mmap: str | None, is_checked: bool) -> np.ndarray:
    name = main + entry["side_file"]
    local = local_path(main)
    if local and not os.path.exists(f"{local}{entry['side_file']}"):
        name = f"{local.resolve()}{entry['side_file']}"  # They lie beside a link's target.
    with ExitStack() as stack:
        try:
            file = stack.enter_context(open_binary(name))
        except (FileNotFoundError, UnreadableFileError) as error:
            problem = f"a side file of {main} is missing; copy it along with the model"
            raise MissingSideFileError(errno.ENOENT, problem, name) from error
        try:
            np.lib.format.read_magic(file)
            shape, _, dtype = np.lib.format.read_array_header_1_0(file)
        except Exception as error:  # NumPy parses the header as Python.
            raise _damaged(name) from error
        if (shape, dtype) != (entry["shape"], entry["dtype"]):
            raise _damaged(name)
        return _read_array(file, entry, name, mmap, is_checked)


def _read_array(file: Any, entry: Saved, name: str, mmap: Any, is_checked: bool) -> np.ndarray:
    array = np.empty(entry["shape"], entry["dtype"])
    if mmap and array.size:
        start = file.tell()
        if start + array.nbytes > os.fstat(file.fileno()).st_size:
            raise _damaged(name)
        # By now the name may belong to a newer file, so map the open one where its mode allows.
        array = np.memmap(
            file.name if mmap == "r+" else file, array.dtype, mmap, start, array.shape
        )
        file.seek(start + array.nbytes)
        return array
    for piece in _pieces(array):
        while piece:
            n_read = file.readinto(piece)
            if not n_read:
                raise _damaged(name)
            piece = piece[n_read:]
    if is_checked and _checksum(array) != entry["crc32"]:
        raise _damaged(name)
    return array


def _checksum(array: np.ndarray) -> int:
    return reduce(lambda crc, piece: zlib.crc32(piece, crc), _pieces(array), 0)


def _damaged(name: str) -> ValueError:
    return ValueError(f"{name} is cut short or damaged; copy it again")


def _binary(file: Any) -> Any:
    if isinstance(file, io.TextIOBase):
        raise TypeError("the file is open as text; open it with 'wb' to save, or 'rb' to load")
    return file


def name_of(source: Any) -> str:
    return os.fspath(source) if is_path(source) else str(getattr(source, "name", "the open file"))
