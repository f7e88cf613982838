import pytest

from slrtools.course.sandbox import Runner, require_confinement
from slrtools.errors import UserError


@pytest.fixture(scope="session")
def confinement_support():
    """Skips the test on a system that cannot confine student code."""
    try:
        require_confinement()
    except UserError as error:
        pytest.skip(str(error))


@pytest.fixture(scope="package")
def runner(confinement_support):
    with Runner() as runner:
        yield runner
