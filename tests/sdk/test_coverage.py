"""These fail when the API gains a route, a field or a message that the SDK lacks."""

import copy
import inspect
import re

import msgspec
import pytest

import pyramid_client
from pyramid_client import AsyncSocket, Client, Problem, Socket, _connection, models
from pyramid_client._changes import RaceChanges
from pyramid_client._operations import Namespace, operation
from pyramid_solitaire.api.reference.schemas import resolve
from tests.contract.documents import ASYNCAPI, OPENAPI

PRIVATE = re.compile(r"\binvites\.null$|(\bme|\bplayers\.\[\])\.(invites\.string|banned\.boolean)$")


class Anything(str):
    """Stands for any argument: text, or a game."""

    version = 0


def sdk_calls():
    """The request that each method describes, with every argument given."""
    with Client() as client:
        namespaces = [type(one) for one in vars(client).values() if isinstance(one, Namespace)]
    for namespace in namespaces:
        for method in vars(namespace).values():
            if isinstance(method, operation):
                names = inspect.signature(method.describe).parameters
                yield method.describe(**dict.fromkeys(names, Anything("0")))


def shape(document, schema):
    """A schema as its JSON types and fields, less what only constrains or describes them."""
    schema = resolve(document, schema)
    if "anyOf" in schema:
        return set().union(*(shape(document, branch) for branch in schema["anyOf"]))
    kinds = schema["type"] if isinstance(schema["type"], list) else [schema["type"]]
    parts = schema.get("properties", {}) | ({"[]": schema["items"]} if "items" in schema else {})
    inner = {f"{name}.{leaf}" for name, part in parts.items() for leaf in shape(document, part)}
    return {*kinds, *inner}


def shape_of(model):
    (schema,), named = msgspec.json.schema_components([model], ref_template="#/schemas/{name}")
    return shape({"schemas": named}, schema)


def given(document, response):
    """The shape of its JSON, and the media type of each file."""
    files = dict(response.get("content", {}))
    if json := files.pop("application/json", None):
        return {*files, *shape(document, json["schema"])}
    return {*files} or {"null"}


def gaps(document):
    """What the document has and the SDK lacks, and the other way round."""
    offered, covered = set(), set()
    for path, methods in document["paths"].items():
        for method, route in methods.items():
            name = f"{method.upper()} {re.sub(r'{.*?}', '0', path.removeprefix('/api/v1'))}"
            body = route.get("requestBody", {}).get("content", {}).get("application/json")
            fields = [each["name"] for each in route["parameters"] if each["in"] == "query"]
            fields += resolve(document, body["schema"])["properties"] if body else []
            offered |= {f"{name} takes {field}" for field in fields}
            for status, response in route["responses"].items():
                if status.startswith("2"):
                    offered |= {f"{name} gives {leaf}" for leaf in given(document, response)}
    for call in sdk_calls():
        name = f"{call.method} {call.path}"
        covered |= {f"{name} takes {field}" for field in call.fields}
        leaves = {call.media_type} if call.media_type else shape_of(call.answer)
        covered |= {f"{name} gives {leaf}" for leaf in leaves}
    # The SDK has None for a field that is left out, and its racers are players.
    return offered ^ {one for one in covered if one in offered or not PRIVATE.search(one)}


def test_the_sdk_has_every_route_with_all_that_it_takes_and_gives():
    assert gaps(OPENAPI) == set()
    assert shape_of(Problem) == shape(OPENAPI, OPENAPI["components"]["schemas"]["Problem"])


def test_the_check_notices_a_new_route_parameter_or_field():
    grown = copy.deepcopy(OPENAPI)
    paths, schemas = grown["paths"], grown["components"]["schemas"]
    paths["/api/v1/me/badge"] = {"delete": paths["/api/v1/me"]["delete"]}
    paths["/api/v1/me/races"]["get"]["parameters"].append({"name": "rated", "in": "query"})
    schemas["NewRace"]["properties"]["prize"] = {"type": "string"}
    schemas["Hint"]["properties"]["cost"] = {"type": "integer"}
    assert gaps(grown) == {
        "DELETE /me/badge gives null",
        "GET /me/races takes rated",
        "POST /races takes prize",
        "POST /games/0/hint gives cost.integer",
    }


def test_the_socket_knows_every_message_of_the_server_and_its_fields():
    messages = ASYNCAPI["components"]["messages"]
    # It never asks for `moved`, and turns `race_changes` into races.
    heard = messages.keys() - ASYNCAPI["operations"].keys() - {"moved", "race_changes"}
    assert heard == _connection._KNOWN
    changes = resolve(ASYNCAPI, messages["race_changes"]["payload"])["properties"]
    assert changes.keys() - {"type", "reply_to"} == set(RaceChanges.__struct_fields__)
    payloads = [resolve(ASYNCAPI, messages[name]["payload"]) for name in heard]
    fields = {field for payload in payloads for field in payload["properties"]}
    assert fields == set(_connection.Frame.__struct_fields__)


def test_both_sockets_have_the_same_methods_and_arguments():
    def methods(socket):
        return {
            name: inspect.signature(method)
            for name, method in vars(socket).items()
            if inspect.isfunction(method) and not name.startswith("_")
        }

    assert methods(Socket) == methods(AsyncSocket)


@pytest.mark.parametrize("module", [models, pyramid_client.errors], ids=["models", "errors"])
def test_the_package_exports_every_model_and_error(module):
    defined = {
        name
        for name, value in vars(module).items()
        if inspect.isclass(value)
        and value.__module__.startswith(module.__name__)
        and name[0] != "_"
    }
    assert defined - set(pyramid_client.__all__) <= {"Model"}
