"""A model's parameters as attributes, so that assigning to one is checked and takes effect."""

from typing import Any, Generic, TypeVar, overload

Value = TypeVar("Value")


class Parameter(Generic[Value]):
    """The value in force of the argument of this name. Assigning to it is checked at once."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @overload
    def __get__(self, model: None, owner: type) -> "Parameter[Value]": ...
    @overload
    def __get__(self, model: object, owner: type) -> Value: ...
    def __get__(self, model: Any, owner: type) -> Any:
        return self if model is None else model._state.value_of(self._name)

    def __set__(self, model: Any, value: Any) -> None:
        with model._exclusively():
            model._commit(model._state.with_value(self._name, value))
