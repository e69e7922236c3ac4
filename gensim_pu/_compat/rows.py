"""Stand-ins for the results of the analyses that old pickles name.

From protocol 2 on, pickle makes an object with `cls.__new__(cls, *values)`, and adds the stored
attributes to it. So a stand-in's `__new__` returns an object of today's class. Protocols 0 and 1
call `tuple.__new__` itself, so there the stand-in stays, and passes for today's row.
"""

from typing import Any

from gensim_pu import analysis


def _once_a_tuple(row_class: type) -> type:
    """The tuple held today's first fields. The second release stored the others as attributes."""

    class StandIn(tuple):
        def __new__(cls, *values: Any) -> Any:
            return row_class(*values)

        def __getattr__(self, name: str) -> Any:
            return getattr(row_class(*self, **vars(self)), name)

        @property
        def count(self) -> Any:  # type: ignore[override]
            """The row's field, which the tuple's method would hide."""
            return self.__getattr__("count")

        def __reduce__(self) -> tuple[Any, ...]:
            return row_class, tuple(self), vars(self) or None

    return StandIn


Band = _once_a_tuple(analysis.Band)
Candidate = _once_a_tuple(analysis.Candidate)
Finding = _once_a_tuple(analysis.Finding)
Neighbour = _once_a_tuple(analysis.Neighbour)
Trial = _once_a_tuple(analysis.Trial)
WordShift = _once_a_tuple(analysis.WordChange)


class Check:
    """The first release had no chances."""

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update({"chance": None, **state})
        self.__class__ = analysis.Check  # type: ignore[assignment]
