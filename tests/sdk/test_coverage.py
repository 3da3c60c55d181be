"""These fail when the API gains a route or a parameter that the SDK's methods lack."""

import inspect
import re

import pytest

import pyramid_client
from pyramid_client import AsyncSocket, Client, Socket, errors, models
from pyramid_client._operations import Namespace, operation
from tests.contract.documents import OPENAPI, OPERATIONS


class Placeholder(str):
    """Stands for any argument: text, or a game."""

    version = 0


def sdk_calls():
    """The request that each method builds when it is given every argument."""
    with Client() as client:
        namespaces = [type(each) for each in vars(client).values() if isinstance(each, Namespace)]
    for namespace in namespaces:
        for method in vars(namespace).values():
            if isinstance(method, operation):
                names = inspect.signature(method.build_call).parameters
                yield method.build_call(**dict.fromkeys(names, Placeholder("0")))


def parameters_of(route):
    names = {each["name"] for each in route.get("parameters", ()) if each["in"] != "path"}
    if body := route.get("requestBody"):
        schema = body["content"]["application/json"]["schema"]["$ref"].rpartition("/")[2]
        names |= OPENAPI["components"]["schemas"][schema]["properties"].keys()
    return names


def test_the_sdk_has_every_route_with_all_its_parameters():
    offered = {
        (route["method"], re.sub(r"{.*?}", "0", route["path"])): parameters_of(route)
        for route in OPERATIONS.values()
    }
    covered = {}
    for call in sdk_calls():
        names = covered.setdefault((call.method, f"/api/v1{call.path}"), set())
        names.update(call.fields, ["Idempotency-Key"] if call.idempotency_key == "0" else [])
    assert covered == offered


def test_both_sockets_have_the_same_methods_and_arguments():
    def methods(socket):
        return {
            name: inspect.signature(method)
            for name, method in vars(socket).items()
            if inspect.isfunction(method) and not name.startswith("_")
        }

    assert methods(Socket) == methods(AsyncSocket)


@pytest.mark.parametrize("module", [models, errors], ids=["models", "errors"])
def test_the_package_exports_every_model_and_error(module):
    classes = (value for value in vars(module).values() if inspect.isclass(value))
    defined = {
        each.__name__
        for each in classes
        if each.__module__ == module.__name__ and each not in models.SERVER_MESSAGES.values()
    }
    assert defined
    assert defined <= set(pyramid_client.__all__)
