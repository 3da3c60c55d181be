import pytest

from tests.support.stage import staged


@pytest.fixture(scope="module")
def stage():
    with staged() as stage:
        yield stage
