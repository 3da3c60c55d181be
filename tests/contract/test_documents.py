import re
import subprocess
import sys

import httpx
import pytest
from openapi_spec_validator import OpenAPIV31SpecValidator

from pyramid_solitaire.api import limits
from pyramid_solitaire.infra.redis.token_buckets import Limit
from pyramid_solitaire.rules import Passes, Position, shuffle
from pyramid_solitaire.wire import errors
from tests.contract.documents import (
    ASYNCAPI,
    DOCS,
    OPENAPI,
    OPERATIONS,
    resolve,
    validate,
    validate_message,
)

FILES = ["openapi.json", "asyncapi.json"]
CODES = {kind.code for kind in vars(errors).values() if "code" in getattr(kind, "__dict__", ())}


def example_of(operation_id, status="200"):
    return OPERATIONS[operation_id]["responses"][status]["content"]["application/json"]["example"]


def nodes(tree):
    if isinstance(tree, dict):
        yield tree
        tree = list(tree.values())
    if isinstance(tree, list):
        for branch in tree:
            yield from nodes(branch)


def test_the_committed_documents_are_what_the_code_writes_and_serves(tmp_path, stage):
    command = [sys.executable, "-m", "pyramid_solitaire.api.documents", *FILES]
    subprocess.run(command, cwd=tmp_path, check=True)
    for name in FILES:
        written = (tmp_path / name).read_bytes()
        assert (DOCS / name).read_bytes() == written, "run `make openapi`"
        assert httpx.get(f"{stage.url}/api/v1/{name}").content == written


def test_the_openapi_document_meets_the_official_schema():
    OpenAPIV31SpecValidator(OPENAPI).validate()


@pytest.mark.parametrize("document", [OPENAPI, ASYNCAPI], ids=FILES)
def test_every_reference_leads_somewhere_and_every_field_is_described(document):
    for node in nodes(document):
        resolve(document, node)
    for name, schema in document["components"]["schemas"].items():
        assert schema["description"], name
        for field, about in schema.get("properties", {}).items():
            assert field == "type" or resolve(document, about).get("description"), (name, field)


def test_every_body_and_message_has_examples_that_meet_its_schema():
    for node in nodes(OPENAPI):
        for content in node.get("content", {}).values():
            if content["schema"].get("format") == "binary":
                continue
            shared = [
                resolve(OPENAPI, one)["value"] for one in content.get("examples", {}).values()
            ]
            for example in shared or [content["example"]]:
                validate(OPENAPI, content["schema"], example)
    for message in ASYNCAPI["components"]["messages"].values():
        validate_message(message["examples"][0]["payload"])


def test_every_link_names_an_operation_and_its_parameters():
    links = [link for node in nodes(OPENAPI) for link in node.get("links", {}).values()]
    assert links
    for link in links:
        taken = {each["name"] for each in OPERATIONS[link["operationId"]]["parameters"]}
        assert link["parameters"].keys() <= taken


def test_every_error_code_has_an_example():
    assert OPENAPI["components"]["examples"].keys() == CODES


def test_the_examples_are_what_the_service_answers(stage):
    def timeless(answer):
        return {k: v for k, v in answer.items() if not k.endswith(("_at", "_ms")) and k != "id"}

    def sent(name):
        return OPERATIONS[name]["requestBody"]["content"]["application/json"]["example"]

    guest = stage.guest()
    game = guest.deal(**sent("create_game"))
    assert timeless(game) == timeless(example_of("create_game", "201"))
    game = guest.post(f"/games/{game['id']}/moves", **sent("play_move"))
    assert timeless(game) == timeless(example_of("play_move"))
    illegal = OPENAPI["components"]["examples"]["illegal_move"]["value"]
    assert guest.move(game, "3S+9H", "illegal_move") == illegal
    assert timeless(guest.resign(game)) == timeless(example_of("resign_game"))
    assert guest.get("/deals/pizza-night") == example_of("get_deal")
    line = [sent("play_move")["move"], *example_of("get_review")["solution"]]
    assert Position.deal(shuffle("pizza-night"), Passes.THREE).play_all(line).won


def test_the_reference_lists_every_error_and_close_code_and_the_true_rate_limits():
    text = (DOCS / "api.md").read_text("utf-8")
    close_codes = re.findall(r"^- `(\d{4})`", ASYNCAPI["info"]["description"], re.MULTILINE)
    assert close_codes
    assert [code for code in (*CODES, *close_codes) if f"`{code}`" not in text] == []
    table = [line.strip("| ").split(" | ") for line in text.splitlines() if line.startswith("| ")]
    rows = {name: " ".join(cells[:3]) for name, *cells in table}
    periods = {10: "10 s", 60: "minute", 3600: "hour", 86_400: "day"}
    for rate in vars(limits).values():
        if isinstance(rate, Limit | limits.Rate):
            each = [rate] if isinstance(rate, Limit) else [rate.by_player, rate.by_address]
            row = rows[f"`{each[0].name}`"]
            assert row.endswith(periods[each[0].seconds])
            assert {f"{limit.uses:,}" for limit in each} <= set(row.split())
    for name, caps in (
        ("Sockets", [limits.SOCKETS_PER_PLAYER, limits.SOCKETS_PER_ADDRESS]),
        ("Watches", [limits.WATCHES_PER_PLAYER, limits.WATCHES_PER_ADDRESS]),
    ):
        assert rows[name].split() == [f"{cap.max_open:,}" for cap in caps]
