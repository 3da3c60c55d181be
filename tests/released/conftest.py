import pytest

from tests.released.releases import RELEASES

collect_ignore = ["from_git"]  # It needs the repository's history. `make upgrades` names it.


@pytest.fixture(scope="module", params=RELEASES, ids=str)
def release(request):
    return request.param
