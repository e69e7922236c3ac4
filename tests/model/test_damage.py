"""A saved model is whole, or loading it says that it is not."""

import io
import sys
import threading
from pathlib import Path

import numpy as np
import pytest
from gensim.models.callbacks import CallbackAny2Vec
from gensim.utils import SaveLoad

from gensim_pu import PUModel
from gensim_pu.model import persistence


@pytest.fixture
def tiny(make, corpus):
    return make(corpus, vector_size=2, subwords=True)


def whole_state(model):
    """Everything that a file holds, but for the time at which it was loaded."""
    model.lifecycle_events = [
        event for event in model.lifecycle_events if event["event"] != "loaded"
    ]
    return model.__getstate__()


def test_no_changed_byte_goes_unnoticed(tiny):
    stream = io.BytesIO()
    tiny.save(stream, include_text=True)
    saved, random = stream.getvalue(), np.random.default_rng(0)
    expected, n_harmless = whole_state(PUModel.load(io.BytesIO(saved))), 0
    for at in [*range(150), *random.integers(len(saved), size=600)]:
        damaged = bytearray(saved)
        damaged[at] ^= 1 << random.integers(8)
        try:
            loaded = PUModel.load(io.BytesIO(damaged))
        except ValueError as error:
            assert "damaged" in str(error) or "upgrade" in str(error)
        else:
            np.testing.assert_equal(whole_state(loaded), expected)
            n_harmless += 1
    assert n_harmless < 5  # The first pickle's protocol and frame size say nothing of the model.


@pytest.mark.parametrize("load", [PUModel.load, SaveLoad.load])
def test_a_zeroed_end_is_noticed_in_every_file(tiny, tmp_path, load):
    tiny.save(tmp_path / "m", separately=["wv"])
    for path in tmp_path.iterdir():
        whole = path.read_bytes()
        cut = len(whole) // 10 + 8
        path.write_bytes(whole[:-cut] + bytes(cut))
        with pytest.raises(ValueError, match=f"{path.name} is cut short or damaged"):
            load(str(tmp_path / "m"))
        path.write_bytes(whole)


def test_format_1_has_no_checksum_but_zero_vectors_get_a_warning(tmp_path):
    whole = (Path(__file__).parent / "format_1" / "prior.model").read_bytes()
    (tmp_path / "m").write_bytes(whole[: -len(whole) // 10].ljust(len(whole), b"\0"))
    with pytest.warns(UserWarning, match="damaged"):
        PUModel.load(tmp_path / "m")


@pytest.mark.skipif(sys.platform == "win32", reason="a mapped file cannot be removed")
def test_an_edit_through_a_writable_map_is_no_damage(model, tmp_path):
    model.save(tmp_path / "m", separately=["cv"])
    mapped = PUModel.load(tmp_path / "m", mmap="r+").wv.vectors
    mapped[0] = 7
    mapped.flush()
    assert (PUModel.load(tmp_path / "m").wv.vectors[0] == 7).all()


@pytest.mark.skipif(sys.platform == "win32", reason="an open file cannot be replaced")
@pytest.mark.parametrize("mmap", [None, "r"])
@pytest.mark.parametrize("sep_limit", [1, 10**7])
def test_a_save_in_the_middle_of_a_load(
    make, model, more, frozen, tmp_path, monkeypatch, mmap, sep_limit
):
    newer, read_rest, saves = make(more), persistence.read_rest, [1, 2]

    def interrupted(*arguments):
        if saves and saves.pop():
            newer.save(tmp_path / "m", sep_limit=sep_limit)
        return read_rest(*arguments)

    model.save(tmp_path / "m", sep_limit=sep_limit)
    monkeypatch.setattr(persistence, "read_rest", interrupted)
    assert frozen(PUModel.load(tmp_path / "m", mmap)) == frozen(newer if sep_limit == 1 else model)


def saved_and_loaded(model):
    stream = io.BytesIO()
    model.save(stream, include_text=True)
    return PUModel.load(io.BytesIO(stream.getvalue()))


def test_another_thread_saves_the_model_as_it_was_before_an_update(model, more, frozen):
    before, seen = frozen(model), []

    class Saving(CallbackAny2Vec):
        def on_epoch_end(self, model):
            assert "Rumpelstiltskin" in saved_and_loaded(model).wv
            thread = threading.Thread(target=lambda: seen.append(frozen(saved_and_loaded(model))))
            thread.start()
            thread.join()

    model.update(more, epochs=2, callbacks=[Saving()])
    assert seen == [before] * 2


def test_saves_beside_a_stream_of_updates_are_each_one_state(model, frozen):
    states, seen, interval = [frozen(model)], [], sys.getswitchinterval()

    def grow():
        for batch in range(8):
            model.update([[f"new{batch}", "a1", "a2"]] * 5, epochs=1)
            states.append(frozen(model))

    thread = threading.Thread(target=grow)
    sys.setswitchinterval(1e-5)
    try:
        thread.start()
        while thread.is_alive() or not seen:
            seen.append(frozen(saved_and_loaded(model)))
    finally:
        sys.setswitchinterval(interval)
        thread.join()
    assert len(states) == 9 and all(state in states for state in seen)


def test_zeros_give_a_warning_once_editing_has_ended_the_checksums(tiny, tmp_path):
    tiny.save(tmp_path / "m")
    edited = PUModel.load(tmp_path / "m", mmap="r+")
    edited.wv.vectors[0] = 0
    del edited
    with pytest.warns(UserWarning, match="vectors of zeros"):
        PUModel.load(tmp_path / "m")
