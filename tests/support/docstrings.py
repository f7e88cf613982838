"""Check that numpydoc docstrings match the signatures that they describe."""

import inspect
import re
from functools import cached_property

# A section runs from its underlined title to the next underlined title or the end.
_SECTION = re.compile(
    r"^(\w[\w ]*)\n-{3,}\n(.*?)(?=^\w[\w ]*\n-{3,}$|\Z)", re.MULTILINE | re.DOTALL
)
_NO_RETURN_VALUE = (None, "None", "NoReturn", "Never")


def find_undocumented(obj) -> list[str]:
    """Return one message for each omission in the docstrings of a function, class or module.

    A function needs an entry under Parameters for each parameter, no entry for any other name,
    and Returns or Yields unless it is annotated to return None. A class needs an entry under
    Parameters or Attributes for each constructor parameter; its public methods, including those
    inherited within the package, are checked as functions, and its properties need a docstring.
    For a module, the names in `__all__` are checked, or else the public names that it defines.
    Any other object gives an empty list.
    """
    if inspect.ismodule(obj):
        return [message for member in _list_exports(obj) for message in find_undocumented(member)]
    if inspect.isclass(obj):
        return _check_class(obj)
    if inspect.isroutine(inspect.unwrap(obj)):
        return _check_function(obj)
    return []


def _list_exports(module):
    if hasattr(module, "__all__"):
        members = [getattr(module, name) for name in module.__all__]
        return [member for member in members if not inspect.ismodule(member)]
    return [
        member
        for name, member in vars(module).items()
        if not name.startswith("_") and getattr(member, "__module__", None) == module.__name__
    ]


def _check_function(function):
    name = function.__qualname__
    sections = _parse_sections(function)
    parameters = _list_parameters(function)
    documented = _parse_entry_names(sections, "Parameters", "Other Parameters")
    messages = [] if inspect.getdoc(function) else [f"{name}: no docstring"]
    messages += [f"{name}: `{p}` is not documented" for p in parameters if p not in documented]
    messages += [f"{name}: `{p}` is not a parameter" for p in documented if p not in parameters]
    returns_value = inspect.signature(function).return_annotation not in _NO_RETURN_VALUE
    if returns_value and not sections.keys() & {"Returns", "Yields"}:
        messages.append(f"{name}: no Returns section")
    return messages


def _check_class(cls):
    name = cls.__qualname__
    package = cls.__module__.partition(".")[0]
    members = {}
    for base in reversed(cls.__mro__):
        if base.__module__.partition(".")[0] == package:
            members |= vars(base)

    messages = [] if cls.__doc__ else [f"{name}: no docstring"]
    if "__init__" in members or "__new__" in members:
        documented = _parse_entry_names(_parse_sections(cls), "Parameters", "Attributes")
        messages += [
            f"{name}: `{p}` is not documented" for p in _list_parameters(cls) if p not in documented
        ]
    for member_name, member in members.items():
        if member_name.startswith("_"):
            continue
        if inspect.isfunction(member) or isinstance(member, classmethod | staticmethod):
            messages += _check_function(getattr(cls, member_name))
        elif isinstance(member, property | cached_property) and not member.__doc__:
            messages.append(f"{name}.{member_name}: no docstring")
    return messages


def _list_parameters(function):
    names = inspect.signature(function).parameters
    return [name for name in names if name != "self" and not name.startswith("_")]


def _parse_sections(obj):
    return dict(_SECTION.findall(inspect.getdoc(obj) or ""))


def _parse_entry_names(sections, *titles):
    """Return the names in the sections `titles`; an entry is `a, b : type` or a bare name."""
    return [
        name.strip(" *\\")
        for title in titles
        for line in sections.get(title, "").splitlines()
        if line[:1].strip()
        for name in line.partition(":")[0].split(",")
    ]
