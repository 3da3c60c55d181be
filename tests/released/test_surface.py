"""Nothing that a release made public has been removed or narrowed."""

import json
import re

import pytest

from tests.released.documents import lost_from_asyncapi, lost_from_openapi
from tests.released.names import lost_from_names
from tests.released.trees import THIS_TREE
from tests.support.stage import staged

OTHER_ADDRESSES = ("/healthz", "/readyz", "/metrics", "/docs")


@pytest.fixture(scope="module")
def stage():
    with staged() as stage:
        yield stage


@pytest.fixture(scope="module")
def names():
    return json.loads(THIS_TREE.run("list_names.py"))


def test_the_openapi_document_has_lost_nothing(release, stage):
    lost = lost_from_openapi(release.read("openapi"), stage.nobody.get("/openapi.json"))
    assert not lost, "\n".join(lost)


def test_the_asyncapi_document_has_lost_nothing(release, stage):
    lost = lost_from_asyncapi(release.read("asyncapi"), stage.nobody.get("/asyncapi.json"))
    assert not lost, "\n".join(lost)


def test_no_name_parameter_flag_setting_or_metric_is_lost(release, names):
    lost = lost_from_names(release.read("names"), names)
    assert not lost, "\n".join(lost)


def test_every_address_is_still_served(release, stage):
    pages = [name.split()[1] for name in release.read("names") if name.startswith("address ")]
    assert "/race/:code" in pages
    paths = [re.sub(r":\w+[+?]?", "3", page) for page in pages] + list(OTHER_ADDRESSES)
    statuses = {path: stage.nobody.request("GET", stage.url + path).status_code for path in paths}
    assert statuses == dict.fromkeys(paths, 200)
