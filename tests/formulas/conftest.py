import json
import warnings
from pathlib import Path

import pandas as pd
import pytest

import slrtools as slr

REFERENCE_DIRECTORY = Path(__file__).parent / "reference"


def read_reference(name):
    return json.loads((REFERENCE_DIRECTORY / f"{name}.json").read_text(encoding="utf-8"))


@pytest.fixture(autouse=True)
def runtime_warnings_as_errors():
    with warnings.catch_warnings():
        warnings.simplefilter("error", RuntimeWarning)
        yield


@pytest.fixture(params=sorted(path.stem for path in REFERENCE_DIRECTORY.glob("*.json")))
def reference(request):
    return read_reference(request.param)


@pytest.fixture(scope="session")
def mpg():
    values = read_reference("mpg")
    return slr.fit("hwy ~ displ", data=pd.DataFrame({"displ": values["x"], "hwy": values["y"]}))


@pytest.fixture(scope="session")
def five_points():
    return slr.fit([0.38, 0.04, 0.79, 0.48, 0.68], [0.72, 1.00, 0.19, 0.69, 0.56])
