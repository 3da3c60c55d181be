"""Schemathesis, on requests that fit the document and on ones that don't.

A longer run: FUZZ_EXAMPLES=1000 pytest tests/contract/test_fuzz.py --timeout 0
"""

import os
from collections import Counter
from itertools import cycle

import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi import checks

from tests.contract.documents import OPENAPI, OPERATIONS
from tests.contract.scene import Scene
from tests.support.authenticator import SITE
from tests.support.stage import staged

EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", "15"))
SCHEMA = schemathesis.openapi.from_dict(OPENAPI)
CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]


@pytest.fixture(scope="module")
def scene():
    with staged(public_url=SITE) as stage:
        yield Scene(stage)


@pytest.fixture(scope="module")
def session():
    with requests.Session() as session:
        session.trust_env = False
        yield session


@pytest.mark.parametrize("name", OPERATIONS)
def test_no_request_gets_a_500_or_an_answer_that_breaks_the_document(
    name, scene, session, record_property
):
    described = OPERATIONS[name]
    operation = SCHEMA[described["path"]][described["method"]]
    known = scene.known(name)
    things = [each["name"] for each in described["parameters"] if each["name"] in known]
    statuses = Counter()

    def send(case, **real):
        case.path_parameters = (case.path_parameters or {}) | real
        case.headers = {"Authorization": f"Bearer {scene.token_for(name)}"}
        # A search for a deal has the lowest priority, so it crawls beside the other tests.
        response = case.call(base_url=scene.stage.url, session=session, timeout=300)
        statuses[response.status_code] += 1
        case.validate_response(response, checks=CHECKS)

    # The document's own example goes to each real thing first.
    body = described.get("requestBody", {}).get("content", {}).get("application/json")
    path = {each["name"]: each["example"] for each in described["parameters"] if "example" in each}
    sent = (
        {"body": scene.made_real(body["example"]), "media_type": "application/json"} if body else {}
    )
    firsts = {thing: known[thing][0] for thing in things}
    real_things = [firsts | {thing: one} for thing in things for one in known[thing]] or [{}]
    for real in real_things:
        send(operation.Case(path_parameters=path, **sent), **real)
    assert min(statuses) < 300

    targets = cycle([*real_things, {}])
    cases = operation.as_strategy()
    if body or any(each["in"] == "query" for each in described["parameters"]):
        cases |= operation.as_strategy(generation_mode=GenerationMode.NEGATIVE)

    # The service remembers, so a failure would not shrink; its report has the curl command.
    @settings(max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=HealthCheck)
    @given(cases)
    def fuzz(case):
        send(case, **next(targets))

    fuzz()
    record_property("statuses", dict(statuses))
