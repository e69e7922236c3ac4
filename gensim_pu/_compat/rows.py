"""Stand-ins for the results of the analyses that old pickles name.

Pickle makes an object with `cls.__new__(cls, *values)`, and then adds the stored attributes to it.
A stand-in's `__new__` returns an object of today's class.
"""

from typing import Any

from gensim_pu import analysis


def _once_a_tuple(row_class: type) -> type:
    """The tuple held today's first fields. The second release stored the others as attributes."""

    class StandIn:
        def __new__(cls, *values: Any) -> Any:
            return row_class(*values)

    return StandIn


Band = _once_a_tuple(analysis.Band)
Candidate = _once_a_tuple(analysis.Candidate)
Finding = _once_a_tuple(analysis.Finding)
Neighbour = _once_a_tuple(analysis.Neighbour)
Trial = _once_a_tuple(analysis.Trial)


class Check:
    """The first release had no chances, and never compared methods on a sample."""

    def __new__(cls) -> Any:
        check = object.__new__(analysis.Check)
        vars(check).update(chance=None, sampled_tokens=None)
        return check
