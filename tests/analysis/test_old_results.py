"""What the releases pickled opens as today's classes, with every field."""

import pickle
import sys
from dataclasses import fields
from pathlib import Path

import pytest

from gensim_pu.analysis import Band, Candidate, Check, Finding, Neighbour, Trial

FOLDER = Path(__file__).parents[1] / "compatibility"


@pytest.mark.skipif(sys.platform == "win32", reason="the files also hold a PosixPath")
@pytest.mark.parametrize("release", ["format_1", "format_5"])
def test_old_rows_become_todays(release):
    results = pickle.loads((FOLDER / release / "results.pkl").read_bytes())
    found = {
        Check: results["check"],
        Finding: results["check"].findings[0],
        Band: results["check"].reliability[0],
        Trial: results["tuning"].trials[0],
        Neighbour: results["neighbours"][0],
        Candidate: results["expansion"][0],
    }
    for kind, result in found.items():
        assert type(result) is kind
        assert vars(result).keys() - {"sampled_tokens"} == {field.name for field in fields(kind)}
        assert pickle.loads(pickle.dumps(result)) == result
    assert (found[Neighbour].chance is None) == (release == "format_1")
    assert any(row.details for row in results["check"].findings) == (release == "format_5")


def test_refits_of_the_first_release_give_no_chance():
    refits = pickle.loads((FOLDER / "format_1" / "resampling_phrases.pkl").read_bytes())
    assert {row.chance for row in [*refits.neighbours("a1"), *refits.expand("a1")]} == {None}


def test_rows_that_a_release_pickled_with_protocol_0():
    pickled = (
        b"ccopy_reg\n_reconstructor\n(cgensim_pu.analysis.resampling\nCandidate\n"
        b"c__builtin__\ntuple\n(Vfire\nF0.5\nI7\nF0.25\nVblaze\nttR(dVchance\nF0.75\nsb."
    )
    row, expected = pickle.loads(pickled), Candidate("fire", 0.5, 7, 0.25, "blaze", 0.75)
    assert {name: getattr(row, name) for name in vars(expected)} == vars(expected)
    assert pickle.loads(pickle.dumps(row)) == expected
