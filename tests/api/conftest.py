import pytest

from tests.support.stage import staged


@pytest.fixture
def stage():
    with staged() as stage:
        yield stage


@pytest.fixture
def guest(stage):
    return stage.guest("Guest")
