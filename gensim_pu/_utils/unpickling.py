"""Reading a pickle without running code.

A list of allowed classes is not enough, since a pickle can call whatever it can name, with any
arguments: `Word2Vec(corpus_file=...)` opens a file, and `numpy.ndarray` takes raw pointers. So the
pickle is given only inert stand-ins, which note their arguments and state. `_Builder` then makes
the real objects from those notes. Nothing that it returns can be called.
"""

import os
import pickle
import re
from pkgutil import resolve_name
from typing import IO, Any, ClassVar

import numpy as np
from gensim.models import KeyedVectors
from gensim.utils import SaveLoad
from scipy.sparse import csr_array

from gensim_pu._utils.files import FilePath, local_path, open_binary
from gensim_pu._utils.messages import argument
from gensim_pu._utils.validation import check_flag

# These are made without their constructors, and given their attributes.
CLASSES = {
    "gensim.models.fasttext.FastTextKeyedVectors",
    "gensim.models.keyedvectors.KeyedVectors",
    "gensim_pu.PUModel",
    "gensim_pu.SubwordKeyedVectors",
    "gensim_pu.baselines.SparseVectors",
    "gensim_pu.baselines.ppmi.SparseVectors",
    # The names before gensim 4.
    "gensim.models.keyedvectors.EuclideanKeyedVectors",
    "gensim.models.keyedvectors.FastTextKeyedVectors",
    "gensim.models.keyedvectors.Vocab",
    "gensim.models.keyedvectors.Word2VecKeyedVectors",
    "gensim.models.word2vec.Vocab",
}
# These are made from their arguments by `_value`.
VALUES = {
    "_codecs.encode",
    "builtins.bytes",
    "builtins.frozenset",
    "builtins.set",
    "numpy.core.multiarray._reconstruct",
    "numpy.core.multiarray.scalar",
    "numpy.core.numeric._frombuffer",
    "numpy.dtype",
    "scipy.sparse._csr.csr_array",
}
# Of a file that holds one of these, only the vectors and the output weights are made.
GENSIM_MODELS = {"gensim.models.fasttext.FastText", "gensim.models.word2vec.Word2Vec"}
_OF_GENSIM_MODELS = ("wv", "syn1", "syn1neg", "__numpys", "__recursive_saveloads")
# These may be named, and are never made: markers, and what gensim needs only to train.
NEVER_MADE = {
    "builtins.hash",
    "builtins.int",
    "builtins.long",
    "builtins.object",
    "collections.defaultdict",
    "copyreg._reconstructor",
    "gensim.models.fasttext.FastTextTrainables",
    "gensim.models.fasttext.FastTextVocab",
    "gensim.models.word2vec.Word2VecTrainables",
    "gensim.models.word2vec.Word2VecVocab",
    "gensim.utils.call_on_class_only",
    "numpy.memmap",
    "numpy.ndarray",
    "numpy.random.__RandomState_ctor",
    "numpy.random._mt19937.MT19937",
    "numpy.random._pickle.__bit_generator_ctor",
    "numpy.random._pickle.__randomstate_ctor",
}
# Python 2 and NumPy 2 have other names for the same modules.
_SAME_MODULES = {"__builtin__": "builtins", "copy_reg": "copyreg", "numpy._core": "numpy.core"}
_PLAIN_TYPES = (str, int, float, bool, bytes, bytearray, type(None))
_PLAIN_DTYPE = re.compile(r"[biufcSUO]\d+")


class UntrustedError(ValueError):
    """A pickle needs a class or function that is not known to be harmless."""

    def __init__(self, needed: str) -> None:
        super().__init__(
            f"it needs {needed!r:.200}, and opening that could run code. If the file is not "
            f"damaged and you trust whoever made it, pass {argument('trusted', True)}"
        )


def unpickle(file: IO[bytes], trusted: bool, own_class: type | None = None) -> Any:
    """The next object in `file`. `own_class` is allowed too, since its user asked for it."""
    if check_flag("trusted", trusted):
        return pickle.load(file, encoding="latin1")  # The encoding is for Python 2's arrays.
    builder = _Builder(own_class)
    stored = _Unpickler(file, builder.own_name).load()
    if isinstance(stored, _Stored) and stored.name in GENSIM_MODELS:
        state = {key: stored.state[key] for key in _OF_GENSIM_MODELS if key in stored.state}
        return _instance(resolve_name(stored.name), builder.build(state))
    return builder.build(stored)


def load_saved(
    path: FilePath,
    mmap: str | None = None,
    trusted: bool = False,
    own_class: type | None = None,
    vectors_only: bool = False,
) -> Any:
    """What a `save` method wrote, with the arrays of its side files."""
    with open_binary(path) as file:
        found = unpickle(file, trusted, own_class)
    if hasattr(type(found), "__load_rest__"):  # A PUModel, whose file goes on after the pickle.
        return found.__load_rest__(path, mmap, trusted, vectors_only)
    if not isinstance(found, SaveLoad):
        return found
    local = local_path(path)
    # With "./" before it, gensim does not take a name with a colon for a URI.
    name = os.path.join(os.curdir, local) if local else os.fspath(path)
    is_compressed, side_name = SaveLoad._adapt_by_suffix(name)
    if trusted:
        found._load_specials(name, mmap, is_compressed, side_name)
        return found
    _read_side_files(found, name, mmap, is_compressed)
    wv = found if isinstance(found, KeyedVectors) else getattr(found, "wv", None)
    if isinstance(wv, KeyedVectors):
        _read_side_files(wv, f"{name}.wv", mmap, is_compressed)
        # With its lists of side files gone, this only upgrades what an older gensim saved.
        type(wv)._load_specials(wv, name, None, False, None)
        check_keyed(wv)
    return found


def check_keyed(wv: KeyedVectors) -> None:
    """Words' rows become the indices of sparse matrices, which SciPy's loops do not check."""
    _refuse_pointer(wv)
    n_rows = len(wv)
    # Callers would take an inner `wv`, which nothing has checked, in place of this one.
    if "wv" in vars(wv) or not all(0 <= row < n_rows for row in wv.key_to_index.values()):
        raise ValueError("the saved vectors are damaged: their words and rows do not agree")


class SafeLoad(SaveLoad):
    """gensim's `save`, with a `load` that runs no code."""

    @classmethod
    def load(cls, fname: FilePath, mmap: str | None = None, *, trusted: bool = False) -> Any:
        """Load what ``save`` wrote, without running any code from the file.

        Parameters
        ----------
        fname : str or path
            A path or a smart_open URI.
        mmap : {None, "r", "r+", "c"}, default None
            Map the arrays of side files into memory in this mode, instead of reading them.
        trusted : bool, default False
            Also open a file that needs other classes, which can run any code.

        Returns
        -------
        object
            The saved object.
        """
        try:
            found = load_saved(fname, mmap, trusted, cls)
        except UntrustedError as error:
            raise ValueError(f"cannot load {fname}: {error}") from None
        if type(found) not in cls.__mro__ and not isinstance(found, cls):
            raise TypeError(f"{fname} holds a {type(found).__name__}, not a {cls.__name__}")
        found.add_lifecycle_event("loaded")
        return found


class _Stored:
    """What a pickle asked to be made. Each name gets a subclass."""

    name: ClassVar[str]
    arguments: tuple[Any, ...]
    state: Any = None

    def __new__(cls, *arguments: Any) -> "_Stored":
        if cls.name == "copyreg._reconstructor":  # How protocols 0 and 1 make an instance.
            return arguments[0]()
        stored = super().__new__(cls)
        stored.arguments = arguments
        return stored

    # With this method, pickle sets no attribute itself: not on a stand-in, nor on its class.
    def __setstate__(self, state: Any) -> None:
        self.state = state

    def __setitem__(self, key: Any, value: Any) -> None:
        """Takes the items of a `defaultdict`, which is never made."""


class _Unpickler(pickle.Unpickler):
    def __init__(self, file: IO[bytes], own_name: str | None) -> None:
        super().__init__(file, encoding="latin1")
        self._allowed = {*CLASSES, *VALUES, *GENSIM_MODELS, *NEVER_MADE, own_name}

    def find_class(self, module: str, name: str) -> type:
        full_name = f"{module}.{name}"
        for other, usual in _SAME_MODULES.items():
            if full_name.startswith(f"{other}."):
                full_name = usual + full_name.removeprefix(other)
        if full_name not in self._allowed:
            raise UntrustedError(f"{module}.{name}")
        return type("Stored", (_Stored,), {"name": full_name})


class _Builder:
    """Copies unpickled data, with real objects for the stand-ins. What was shared stays shared."""

    def __init__(self, own_class: type | None) -> None:
        self._own_class = own_class
        self.own_name = None
        if own_class is not None:
            self.own_name = f"{own_class.__module__}.{own_class.__qualname__}"
        self._built: dict[int, Any] = {}

    def build(self, stored: Any) -> Any:
        kind = type(stored)
        if kind in _PLAIN_TYPES:
            return stored
        if id(stored) in self._built:
            return self._built[id(stored)]
        # A list or a dict is noted before it is filled, since it may hold itself.
        if kind is list:
            built: Any = self._built.setdefault(id(stored), [])
            built.extend(map(self.build, stored))
        elif kind is dict:
            built = self._built.setdefault(id(stored), {})
            built.update((self.build(key), self.build(value)) for key, value in stored.items())
        elif kind in (tuple, set, frozenset):
            built = kind(map(self.build, stored))
        elif kind is memoryview:  # Protocol 5's form of a read-only array's bytes.
            built = stored.tobytes()
        else:
            built = self._object(stored)
        self._built[id(stored)] = built
        return built

    def _object(self, stored: Any) -> Any:
        if not isinstance(stored, _Stored):  # The class or function itself is the value.
            raise UntrustedError(stored.name)
        if stored.name == self.own_name:
            return _instance(self._own_class, self.build(stored.state))
        if stored.name in CLASSES:
            return _instance(resolve_name(stored.name), self.build(stored.state))
        if stored.name.endswith("._reconstruct"):  # All of an array is in its state.
            _, shape, dtype, is_fortran, data = self.build(stored.state)
            return _array(data, dtype, shape, "F" if is_fortran else "C")
        if stored.name in VALUES:
            return _value(stored.name, self.build(stored.arguments), self.build(stored.state))
        raise UntrustedError(stored.name)


def _instance(kind: Any, state: Any) -> Any:
    made = kind.__new__(kind)
    if hasattr(kind, "__setstate__"):
        made.__setstate__(state)
    else:
        vars(made).update(state)
    _refuse_pointer(made)
    return made


def _refuse_pointer(made: Any) -> None:
    if "__array_interface__" in vars(made):  # NumPy would follow it to any address.
        raise UntrustedError("__array_interface__")


def _value(name: str, arguments: tuple[Any, ...], state: Any) -> Any:
    match name.rpartition(".")[2], arguments:
        case "encode", (str(text), "latin1"):  # How protocols under 3 write bytes.
            return text.encode("latin1")
        case "bytes", ():
            return b""
        case "set", (list(items),):
            return set(items)
        case "frozenset", (list(items),):
            return frozenset(items)
        case "dtype", (str(code), _, _) if _PLAIN_DTYPE.fullmatch(code):
            # Of the state, only the byte order is used. Its flags could make numbers pass for
            # pointers.
            return np.dtype("O" if code[0] == "O" else code).newbyteorder(state[1])
        case "scalar", (dtype, data):
            return _array(data, dtype, (), "C")[()]
        case "_frombuffer", (data, dtype, shape, order):
            return _array(data, dtype, shape, order)
        case "csr_array", ():
            parts = state["data"], state["indices"], state["indptr"]
            return checked_csr(parts, state["_shape"])
    raise UntrustedError(name)


def checked_csr(parts: tuple[Any, ...], shape: Any) -> csr_array:
    """A sparse matrix from a file's data, indices and offsets, which SciPy's loops do not check."""
    matrix = csr_array(parts, shape, copy=True)  # No other object may edit them.
    if np.any(matrix.indptr[1:] < matrix.indptr[:-1]):  # SciPy's own check misses some of these.
        raise ValueError("a sparse matrix is damaged: its rows are out of order")
    matrix.check_format()
    return matrix


def _array(data: Any, dtype: Any, shape: Any, order: Any) -> np.ndarray:
    if not isinstance(dtype, np.dtype):
        raise ValueError("an array has no type")
    if dtype.hasobject:
        return np.fromiter(data, object, len(data)).reshape(shape)  # Listed in C's order.
    if isinstance(data, str):
        data = data.encode("latin1")  # Python 2's bytes.
    if dtype.itemsize == 0:
        return np.zeros(shape, dtype)
    return np.frombuffer(data, dtype).reshape(shape, order=order).copy(order)


def _read_side_files(found: Any, name: str, mmap: Any, is_compressed: bool) -> None:
    """Gives an unpickled object the arrays that gensim's `save` put in files beside `name`.

    gensim's own way to do this would unpickle any side file that the object lists.
    """
    attributes = vars(found)
    lists = ("__recursive_saveloads", "__numpys", "__scipys", "__ignoreds")
    inner, arrays, matrices, ignored = (attributes.pop(key, []) for key in lists)
    # Any other sequence could give other names once they have been checked.
    if not all(isinstance(keys, list) for keys in (inner, arrays, ignored)):
        raise ValueError("the list of side files is damaged")
    for key in (*inner, *arrays, *ignored):
        if not re.fullmatch(r"[a-zA-Z]\w*", key):  # No path, and none of those lists again.
            raise UntrustedError(f"the side file {key}")
    if matrices:
        raise UntrustedError("a second pickle")
    if mmap and is_compressed and arrays:
        raise ValueError("a compressed file cannot be mapped; load it without mmap")
    for key in inner:
        if key in attributes:
            _read_side_files(attributes[key], f"{name}.{key}", mmap, is_compressed)
    for key in arrays:
        if is_compressed:
            with np.load(f"{name}.{key}.npz", allow_pickle=False) as archive:
                attributes[key] = archive["val"]
        else:
            attributes[key] = np.load(f"{name}.{key}.npy", mmap, allow_pickle=False)
    attributes.update(dict.fromkeys(ignored))
