"""Opening a file runs no code. Each payload here would only make the file `ran`."""

import copyreg
import datetime
import gc
import io
import os
import pickle
import pickletools
import sys
import zlib
from collections import defaultdict
from functools import reduce
from operator import getitem
from pathlib import Path

import numpy as np
import pytest
from compatibility.samples import SMALL, sentences
from gensim.models import FastText, KeyedVectors, Word2Vec
from gensim.test.utils import datapath
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as np_st
from scipy.sparse import csr_array

from gensim_pu import Lexicon, PPMICorpus, PUModel, SubwordKeyedVectors
from gensim_pu._utils import unpickling
from gensim_pu._utils.unpickling import UntrustedError, unpickle
from gensim_pu.vectors.loading import load_model_or_vectors

ALLOWED = sorted(
    unpickling.CLASSES | unpickling.VALUES | unpickling.GENSIM_MODELS | unpickling.NEVER_MADE
)
CORPUS = sentences(120)


class Payload:
    def __reduce__(self):
        return os.mkdir, ("ran",)


class Subclass(PUModel):
    pass


@pytest.fixture(autouse=True)
def nothing_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    assert not Path("ran").exists()


@pytest.fixture(scope="module")
def model():
    return PUModel(CORPUS, subwords=True, **SMALL)


def loads(data):
    return unpickle(io.BytesIO(data), trusted=False)


def named(full_name):
    return b"c%s\n%s\n" % tuple(part.encode() for part in full_name.rsplit(".", 1))


def value(plain):
    """The opcodes that make a value, without a start, an end or a memo."""
    return pickletools.optimize(pickle.dumps(plain, 3))[2:-1]


LOADERS = {
    "PUModel.load": PUModel.load,
    "open file": lambda name: PUModel.load(io.BytesIO(Path(name).read_bytes())),
    "prior": lambda name: PUModel(prior=name),
    "assigned prior": lambda name: setattr(PUModel(), "prior", name),
    "translate": lambda name: Lexicon.from_dictionary({"maji": "water"}).translate(name),
    "vectors": load_model_or_vectors,
    "SubwordKeyedVectors.load": SubwordKeyedVectors.load,
    "PPMICorpus.load": PPMICorpus.load,
}


@pytest.mark.parametrize("loader", LOADERS)
@pytest.mark.parametrize("name", ["vectors.vec", "x.model", "x.bin"])
def test_every_loader_refuses_other_code_by_name(loader, name):
    Path(name).write_bytes(pickle.dumps(Payload()))
    with pytest.raises(ValueError, match=r"\.mkdir'.*trusted=True"):
        LOADERS[loader](name)


@pytest.mark.parametrize("loader", ["PUModel.load", "prior", "SubwordKeyedVectors.load"])
def test_code_in_the_head_of_a_model_is_refused(loader):
    PUModel(CORPUS, comment=Payload(), **SMALL).save("m")
    with pytest.raises(ValueError, match="mkdir"):
        LOADERS[loader]("m")


def test_trusted_opens_a_file_whole():
    day = datetime.date(2020, 1, 1)
    Subclass(CORPUS, comment=day, **SMALL).save("m")
    with pytest.raises(ValueError, match="Subclass"):
        PUModel.load("m")
    with pytest.raises(ValueError, match="datetime.date"):
        Subclass.load("m")
    loaded = PUModel.load("m", trusted=True)
    assert type(loaded) is Subclass and loaded.comment == day
    assert PUModel(prior="m", trusted=True).prior == "24 word vectors of 4 dimensions"
    with pytest.raises(TypeError, match="trusted must be True or False"):
        PUModel.load("m", trusted="no")
    with pytest.raises(TypeError, match="trusted= is for a prior"):
        PUModel(trusted=True)


def test_a_subclass_opens_its_own_files():
    Subclass(CORPUS, **SMALL).save("m")
    assert type(Subclass.load("m")) is Subclass


@pytest.mark.parametrize("protocol", range(6))
def test_every_protocol_opens(model, protocol):
    model.save("m", pickle_protocol=protocol)
    np.testing.assert_array_equal(PUModel.load("m").wv["a1x"], model.wv["a1x"])
    np.testing.assert_array_equal(loads(pickle.dumps(model, protocol)).cv["a1"], model.cv["a1"])


@pytest.mark.parametrize("name", ["m", "m.gz"])
@pytest.mark.parametrize("sep_limit", [1, 10**6])
@pytest.mark.parametrize("kind", [Word2Vec, FastText])
def test_gensim_s_files_open_without_a_flag(kind, sep_limit, name):
    options = {"bucket": 50} if kind is FastText else {"hs": 1}
    trained = kind(CORPUS, vector_size=4, epochs=1, workers=1, **options)
    trained.save(name, sep_limit=sep_limit)
    trained.wv.save(f"wv{name}", sep_limit=sep_limit)
    for wv in (load_model_or_vectors(name).wv, load_model_or_vectors(f"wv{name}")):
        assert type(wv) is type(trained.wv) and wv.index_to_key == trained.wv.index_to_key
        np.testing.assert_allclose(wv.vectors, trained.wv.vectors, atol=1e-6)
        assert wv.get_vecattr("a1", "count") == trained.wv.get_vecattr("a1", "count")


@pytest.mark.parametrize("version", ["0.13.4", "3.2.0", "3.4.0"])
def test_an_older_gensim_s_files_open_without_a_flag(version):
    path = datapath(f"old_w2v_models/w2v_{version}.mdl")
    ours, theirs = load_model_or_vectors(path).wv, Word2Vec.load(path).wv
    assert ours.key_to_index == theirs.key_to_index
    np.testing.assert_array_equal(ours.vectors, theirs.vectors)


@pytest.mark.parametrize("part", [defaultdict(int, a=1), np.random.RandomState(0), int])
def test_what_is_skipped_in_gensim_s_models_is_never_dropped_elsewhere(part):
    with pytest.raises(UntrustedError):
        loads(pickle.dumps([part]))


@given(
    np_st.arrays(
        np_st.floating_dtypes() | np_st.integer_dtypes() | np_st.unicode_string_dtypes(),
        np_st.array_shapes(min_dims=0, min_side=0),
    ),
    st.sampled_from("CF"),
    st.integers(0, 5),
)
def test_arrays_come_back_as_they_were(array, order, protocol):
    array = np.asarray(array, order=order)
    found = loads(pickle.dumps([array, array.astype(str).astype(object)], protocol))
    assert found[0].dtype == array.dtype and found[0].flags.writeable
    np.testing.assert_array_equal(found[0], array)
    assert found[1].tolist() == array.astype(str).tolist()


def test_what_was_shared_stays_shared():
    words = ["a", np.float32(2), {3}, frozenset("b"), b"", b"\xff"]
    words.append(words)
    found = loads(pickle.dumps(words, 2))
    assert found[:-1] == words[:-1] and found[-1] is found


@pytest.mark.parametrize("name", ALLOWED)
def test_no_allowed_name_is_ever_called_changed_or_handed_out(name):
    """Every way that pickle has to use a name, watched by a profiler."""
    arguments = value(("ran", "wb"))
    uses = [
        named(name),
        named(name) + arguments + pickle.REDUCE,
        named(name) + arguments + pickle.NEWOBJ,
        named(name) + value(()) + value({"corpus_file": "ran"}) + pickle.NEWOBJ_EX,
        pickle.MARK + value("ran") + pickle.INST + named(name)[1:],
        pickle.MARK + named(name) + value("ran") + pickle.OBJ,
        named(name) + value({"save": 1}) + pickle.BUILD,
        named(name) + value((None, {"save": 1})) + pickle.BUILD,
        named(name) + value(()) + pickle.NEWOBJ + value({"save": 1}) + pickle.BUILD,
        named(name) + value(()) + pickle.NEWOBJ + value("ran") + value(1) + pickle.SETITEM,
        named(name) + value(()) + pickle.NEWOBJ + value("ran") + pickle.APPEND,
        named("copyreg._reconstructor") + named(name) + pickle.TUPLE1 + pickle.REDUCE,
    ]
    called = set()

    def watch(frame, event, _):
        if event == "call":
            called.add(frame.f_globals["__name__"])

    for use in uses:
        reader = unpickling._Unpickler(io.BytesIO(b"\x80\x04" + use + b"."), None)
        gc.disable()  # Other code's finalisers must not be seen.
        sys.setprofile(watch)
        try:
            reader.load()
        except Exception:
            pass
        finally:
            sys.setprofile(None)
            gc.enable()
        try:
            found = loads(b"\x80\x04" + use + b".")
        except Exception:
            continue
        assert not callable(found)
    assert called == {unpickling.__name__}
    assert os.listdir() == [] and callable(KeyedVectors.save)


@pytest.mark.parametrize("name", ["gensim_pu.PUModel.load", "numpy.ndarray.tofile", "numpy.load"])
def test_an_allowed_name_leads_to_no_other(name):
    module, _, attribute = name.partition(".")
    with pytest.raises(UntrustedError):
        loads(b"\x80\x04" + value(module) + value(attribute) + pickle.STACK_GLOBAL + b".")


def test_bytes_are_never_taken_for_pointers():
    dtype = named("numpy.dtype") + value(("O8", False, True)) + pickle.REDUCE
    dtype += value((3, "|", None, None, None, -1, -1, 0)) + pickle.BUILD  # "It holds no objects."
    arguments = pickle.MARK + value(b"A" * 8) + dtype + value((1,)) + value("C") + pickle.TUPLE
    with pytest.raises(ValueError, match="reshape"):
        loads(named("numpy.core.numeric._frombuffer") + arguments + pickle.REDUCE + b".")
    with pytest.raises(UntrustedError):
        loads(pickle.dumps(np.zeros(1, "i8,O")))
    keyed = KeyedVectors(1)
    keyed.__array_interface__ = {"data": (8, False), "shape": (1,), "typestr": "|u1"}
    with pytest.raises(UntrustedError):
        loads(pickle.dumps(keyed))


@pytest.mark.parametrize("change", [{"dtype": "|O"}, {"side_file": "/../other.npy"}])
def test_a_model_s_index_names_only_numbers_and_its_own_files(change):
    entry = {"keys": ("a",), "dtype": "<i8", "shape": (1,), "crc32": 0, "side_file": None}
    head = pickle.dumps({"arrays": [entry | change]})
    state = {"format_version": 5, "head": (len(head), zlib.crc32(head))}
    start = named("gensim_pu.PUModel") + value(()) + pickle.NEWOBJ + value(state) + pickle.BUILD
    Path("m").write_bytes(b"\x80\x03" + start + b"." + head + b"edit" + bytes(100))
    with pytest.raises(ValueError, match="m is cut short or damaged"):
        PUModel.load("m", mmap="r")


@pytest.mark.parametrize("inside_a_model", [False, True])
@pytest.mark.parametrize(
    "lists", [{"__scipys": ["x"]}, {"__numpys": ["x"]}, {"__numpys": ["__scipys"]}]
)
def test_a_side_file_runs_no_code(model, lists, inside_a_model):
    saved = model.wv.to_plain()
    vars(saved).update(lists)
    if inside_a_model:
        holder = copyreg.__newobj__(Word2Vec)
        holder.wv, saved = saved, holder
    Path("m").write_bytes(pickle.dumps(saved))
    for prefix in ("m", "m.wv"):
        Path(f"{prefix}.x.npy").write_bytes(pickle.dumps(Payload()))
        np.save(f"{prefix}.__scipys.npy", np.array(["x"]))
    with pytest.raises(ValueError, match="cannot read vectors"):
        load_model_or_vectors("m")


class Forged:
    """Pickles as an instance of `kind` with any state."""

    def __init__(self, kind, state):
        self.kind, self.state = kind, state

    def __reduce__(self):
        return copyreg._reconstructor, (self.kind, object, None), self.state


def forge(kind, state):
    Path("m").write_bytes(pickle.dumps(Forged(kind, state)))


POINTER = {"data": (8, False), "shape": (1,), "typestr": "|u1"}


@pytest.mark.parametrize(
    "state", [[("__array_interface__", POINTER)], {np.str_("__array_interface__"): POINTER}]
)
def test_no_form_of_state_gives_an_object_a_pointer(state):
    with pytest.raises(UntrustedError, match="__array_interface__"):
        loads(pickle.dumps(Forged(KeyedVectors, state)))


def test_a_model_s_vectors_get_no_pointer(model):
    state = model.__getstate__()
    state["wv"]["attributes"][np.str_("__array_interface__")] = POINTER
    forge(PUModel, state)
    with pytest.raises(ValueError, match="__array_interface__"):
        PUModel.load("m")


@pytest.mark.parametrize("name", ["_state", "_unread", "__array_interface__"])
@pytest.mark.parametrize("among", ["attributes", "names_of_wv"])
def test_a_file_sets_nothing_private_in_a_model(model, among, name):
    state = model.__getstate__()
    state[among] = state[among] | {name: 1} if among == "attributes" else [name]
    forge(PUModel, state)
    with pytest.raises(ValueError, match="private"):
        PUModel.load("m")


@pytest.mark.parametrize(
    "place, change",
    [
        ("words", lambda factors: factors[:, :2]),
        ("counts", lambda counts: counts[:2]),
        ("keep", lambda keep: keep[:2]),
        ("keep", np.negative),
        ("placed", lambda placed: placed[:2]),
        ("contexts", lambda kinds: {"stems": kinds["stems"]}),
        ("contexts/positions", lambda factors: factors[: len(factors) // 4]),
        ("column_sums/stems", lambda sums: sums[:2]),
        ("stems", lambda kinds: {}),
        ("stems/stems/counts", lambda counts: counts[:2]),
    ],
)
def test_arrays_that_disagree_never_reach_a_kernel(model, place, change):
    state = model.__getstate__()
    *parents, key = place.split("/")
    part = reduce(getitem, parents, state["learned"]["space"]["fit"])
    part[key] = change(part[key])
    forge(PUModel, state)
    with pytest.raises(ValueError, match="the saved model is damaged"):
        PUModel.load("m")


@pytest.mark.parametrize("indptr", [[0, 10**6, 0, 0], [0, 2**31 - 1, -2, 1]])
def test_a_sparse_matrix_s_rows_lie_inside_it(indptr):
    matrix = csr_array(([1.0], [0], [0, 1, 1, 1]), (3, 3))
    matrix.indptr, matrix.indices = np.array(indptr, np.int32), matrix.indices.astype(np.int32)
    with pytest.raises(ValueError, match="damaged"):
        loads(pickle.dumps(matrix))


@pytest.mark.parametrize(
    "change",
    [{"key_to_index": {"a1": 10**6}}, {"key_to_index": {"a1": -1}}, {"wv": KeyedVectors(1)}],
)
@pytest.mark.parametrize("loader", ["vectors", "SubwordKeyedVectors.load"])
def test_a_word_s_row_lies_inside_the_vectors(model, change, loader):
    forge(SubwordKeyedVectors, vars(model.wv) | change)
    with pytest.raises(ValueError, match="damaged"):
        LOADERS[loader]("m")


def test_side_files_are_listed_in_nothing_that_could_change_meanwhile(model):
    forge(KeyedVectors, vars(model.wv) | {"__ignoreds": np.array(["norms"])})
    with pytest.raises(ValueError, match="damaged"):
        load_model_or_vectors("m")


def test_gensim_s_loaders_are_named_with_a_caution(model):
    model.wv.to_plain().save("m")
    with pytest.raises(TypeError, match="KeyedVectors.load if you trust"):
        PUModel.load("m")
