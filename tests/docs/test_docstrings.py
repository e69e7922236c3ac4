"""The docstrings are the reference: they must match the signatures, and their examples must run."""

import dataclasses
import doctest
import inspect
import re
from functools import cached_property
from importlib import import_module

import pytest

MODULES = (
    "gensim_pu",
    "gensim_pu.analysis",
    "gensim_pu.baselines",
    "gensim_pu.evaluation",
    "gensim_pu.experiments",
    "gensim_pu.report",
    "gensim_pu.sklearn",
)

_SECTION = re.compile(r"^(\w[\w ]*)\n-{3,}\n", re.MULTILINE)
_STARS = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}


def exported():
    """Each name in an `__all__`, and its object."""
    for module_name in MODULES:
        try:
            module = import_module(module_name)
        except ImportError as error:
            if "extra" not in str(error):
                raise
            yield pytest.param(None, id=module_name, marks=pytest.mark.skip(reason=str(error)))
            continue
        for name in module.__all__:
            if (module_name, name) != ("gensim_pu", "tune"):  # It belongs to gensim_pu.analysis.
                yield pytest.param(getattr(module, name), id=f"{module_name}.{name}")


def members(cls):
    """The public methods and properties that this package gives a class, by name."""
    found = {}
    for base in reversed(cls.__mro__):
        if base.__module__.startswith("gensim_pu"):
            found.update(vars(base))
    for name, member in found.items():
        # scikit-learn wraps `transform`, and a class method wraps its function.
        member = inspect.unwrap(member)
        is_ours = inspect.isfunction(member) and member.__module__.startswith("gensim_pu")
        if name[0] != "_" and (is_ours or isinstance(member, property | cached_property)):
            yield name, member


def with_members(params):
    seen = set()
    for param in params:
        yield param
        (public,) = param.values
        for name, member in members(public) if inspect.isclass(public) else ():
            if member not in seen:
                seen.add(member)
                yield pytest.param(member, id=f"{param.id}.{name}")


def having(condition, params):
    return [param for param in params if param.marks or condition(*param.values)]


def sections(public):
    _, *parts = _SECTION.split(inspect.cleandoc(public.__doc__ or ""))
    return dict(zip(parts[::2], parts[1::2], strict=True))


def names_in(public, heading):
    """The names in a section of `name : type` or `name, other : type` entries."""
    entries = re.findall(r"^\S.*", sections(public).get(heading, ""), re.MULTILINE)
    return [name.strip() for entry in entries for name in entry.partition(" :")[0].split(",")]


def is_record(public):
    return inspect.isclass(public) and (
        dataclasses.is_dataclass(public) or hasattr(public, "_fields")
    )


def takes_arguments(public):
    """A function, or a class whose constructor is written out in this package."""
    if inspect.isclass(public) and not is_record(public):
        return getattr(public.__init__, "__module__", "").startswith("gensim_pu")
    return inspect.isfunction(public)


def has_examples(public):
    return ">>> " in (public.__doc__ or "")


EXPORTED = list(exported())
EVERYTHING = list(with_members(EXPORTED))


@pytest.mark.parametrize("public", EVERYTHING)
def test_docstring_starts_with_a_summary_of_one_line(public):
    summary = inspect.cleandoc(public.__doc__ or "").partition("\n\n")[0]
    assert summary.endswith((".", "?")) and "\n" not in summary


@pytest.mark.parametrize("public", having(takes_arguments, EVERYTHING))
def test_parameters_are_those_of_the_signature(public):
    function = public.__init__ if inspect.isclass(public) else public
    declared = [
        _STARS.get(parameter.kind, "") + name
        for name, parameter in inspect.signature(function).parameters.items()
        if name not in ("self", "cls") and name[0] != "_"
    ]
    assert sorted(names_in(public, "Parameters")) == sorted(declared)


@pytest.mark.parametrize("public", having(is_record, EXPORTED))
def test_every_field_of_a_record_is_described(public):
    fields = getattr(public, "_fields", None) or [f.name for f in dataclasses.fields(public)]
    described = {*names_in(public, "Attributes"), *names_in(public, "Parameters")}
    assert {name for name in fields if name[0] != "_"} <= described


@pytest.mark.parametrize("public", having(inspect.isfunction, EVERYTHING))
def test_result_is_described_if_there_is_one(public):
    has_result = inspect.signature(public).return_annotation not in (None, "None")
    assert bool(sections(public).keys() & {"Returns", "Yields"}) == has_result


@pytest.mark.parametrize("public", having(lambda public: not is_record(public), EXPORTED))
def test_exported_name_has_an_example(public):
    assert ">>> " in sections(public).get("Examples", "")


@pytest.mark.parametrize("public", having(has_examples, EVERYTHING))
def test_examples_run(public, request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # The namespace starts empty, so that an example can be pasted as it is.
    examples = doctest.DocTestParser().get_doctest(public.__doc__, {}, request.node.name, None, 0)
    runner = doctest.DocTestRunner(
        verbose=False, optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    )
    report = []
    assert not runner.run(examples, out=report.append).failed, "".join(report)
