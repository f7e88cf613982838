"""The course's data sets, which load with no network.

>>> load("mpg").attrs["labels"]["displ"]
'Engine displacement (litres)'
>>> describe("penguins").licence
'CC0'
"""

import tomllib
from copy import deepcopy
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import pandas as pd

from slrtools.formulas.inputs import InputError
from slrtools.formulas.inputs.labels import attach_labels

__all__ = ["Description", "describe", "load", "names"]

_PACKAGE_DIRECTORY = Path(__file__).parent


@dataclass(frozen=True, repr=False)
class Description:
    """The contents and the source of a data set.

    Attributes
    ----------
    name : str
        The name that `load` accepts.
    title : str
        A one-line title.
    about : str
        What the rows and columns are.
    labels : dict
        The label of each column, with its units.
    source : str
        Where the data was obtained.
    credit : str
        Who collected or published it.
    licence : str
        The terms of use.
    dates : list of str
        The columns that hold dates.
    """

    name: str
    title: str
    about: str
    labels: dict[str, str]
    source: str
    credit: str
    licence: str
    dates: list[str] = field(default_factory=list)

    def __repr__(self) -> str:
        width = max(map(len, self.labels))
        columns = "\n".join(f"  {name:{width}}  {label}" for name, label in self.labels.items())
        return (
            f"{self.name}: {self.title}\n{self.about}\n\n{columns}\n\n"
            f"Source: {self.source}\nCredit: {self.credit}\nLicence: {self.licence}"
        )

    def _repr_markdown_(self) -> str:
        columns = "\n".join(f"- `{name}`: {label}" for name, label in self.labels.items())
        return (
            f"**{self.title}** (`{self.name}`). {self.about}\n\n{columns}\n\n"
            f"*Source:* {self.source} *Credit:* {self.credit} *Licence:* {self.licence}."
        )


def names() -> list[str]:
    """List the data sets.

    Returns
    -------
    list of str
        The names that `load` and `describe` accept, in alphabetical order.
    """
    return sorted(_load_catalogue())


def describe(name: str) -> Description:
    """Describe a data set.

    Parameters
    ----------
    name : str
        The name of a data set, from `names()`.

    Returns
    -------
    Description
        Its columns and their units, with its source, credit and licence.
    """
    if name not in names():
        raise InputError(f"There is no data set {name!r}; choose one of {', '.join(names())}.")
    return Description(name, **deepcopy(_load_catalogue()[name]))


def load(name: str) -> pd.DataFrame:
    """Load a data set.

    Parameters
    ----------
    name : str
        The name of a data set, from `names()`.

    Returns
    -------
    DataFrame
        A new copy of the data. Fits and plots take their labels from its `attrs["labels"]`.
    """
    description = describe(name)
    path = _PACKAGE_DIRECTORY / "data" / f"{name}.csv"
    frame = pd.read_csv(path, parse_dates=description.dates)
    attach_labels(frame, description.labels)
    return frame


@cache
def _load_catalogue() -> dict[str, dict[str, Any]]:
    text = (_PACKAGE_DIRECTORY / "catalogue.toml").read_text(encoding="utf-8")
    return dict(tomllib.loads(text)["sets"])
