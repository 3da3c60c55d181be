"""Finds what the OpenAPI and AsyncAPI documents have lost since a release."""

from tests.released.schemas import Schemas, resolved

METHODS = ("get", "put", "post", "patch", "delete", "head")


def lost_from_openapi(old, new):
    schemas = Schemas(old, new)
    lost = [*_gone("schema", old["components"]["schemas"], new["components"]["schemas"])]
    lost += _gone("error code", _error_codes(old), _error_codes(new))
    olds, news = operations(old), operations(new)
    lost += _gone("operation", olds, news)
    for where in filter(news.__contains__, olds):
        for compare in (_identity, _security, _parameters, _body, _responses):
            lost += compare(schemas, where, olds[where], news[where])
    return lost


def lost_from_asyncapi(old, new):
    schemas = Schemas(old, new)
    lost = [*_gone("schema", old["components"]["schemas"], new["components"]["schemas"])]
    lost += _gone("close code", _close_codes(old), _close_codes(new))
    lost += _gone("operation", old["operations"], new["operations"])
    for name in filter(new["operations"].__contains__, old["operations"]):
        olds, news = _messages(old, name), _messages(new, name)
        lost += _gone("message", olds, news)
        for where in filter(news.__contains__, olds):
            from_client, payload = olds[where]
            compare = schemas.request if from_client else schemas.answer
            lost += compare(where, payload, news[where][1])
    return lost


def operations(document):
    """By method and path, each with what it inherits from its path and from the document."""
    return {
        f"{method.upper()} {path}": {"security": document.get("security", [])}
        | item[method]
        | {"parameters": item.get("parameters", []) + item[method].get("parameters", [])}
        for path, item in document["paths"].items()
        for method in METHODS
        if method in item
    }


def _gone(noun, olds, news):
    return (f"{noun} {name}: is gone" for name in olds if name not in news)


def _identity(_, where, old, new):
    if old["operationId"] != new.get("operationId"):
        yield f"{where}: is no longer called {old['operationId']}"


def _security(schemas, where, old, new):
    enough = _credentials(schemas.new_document, new)
    for offered in _credentials(schemas.old_document, old):
        if not any(needed <= offered for needed in enough):
            yield f"{where}: now needs {'other credentials' if offered else 'a token'}"


def _credentials(document, operation):
    """The sets that are each enough, by what goes on the wire and not by the scheme's name."""
    schemes = {
        name: (scheme["type"], scheme.get("scheme", "").lower(), scheme.get("name"))
        for name, scheme in document["components"].get("securitySchemes", {}).items()
    }
    return [{schemes[name] for name in option} for option in operation["security"] or [{}]]


def _parameters(schemas, where, old, new):
    def named(document, operation):
        listed = (resolved(document, parameter) for parameter in operation["parameters"])
        return {f"{each['in']} {each['name']}": each for each in listed}

    olds, news = named(schemas.old_document, old), named(schemas.new_document, new)
    yield from _gone(where, olds, news)
    for name, parameter in news.items():
        if parameter.get("required") and not olds.get(name, {}).get("required"):
            yield f"{where} {name}: is now required"
        if name in olds:
            yield from schemas.request(f"{where} {name}", olds[name]["schema"], parameter["schema"])


def _body(schemas, where, old, new):
    was = resolved(schemas.old_document, old.get("requestBody", {}))
    now = resolved(schemas.new_document, new.get("requestBody", {}))
    if now.get("required") and not was.get("required"):
        yield f"{where} body: is now required"
    yield from _each(
        f"{where} body", was.get("content", {}), now.get("content", {}), schemas.request
    )


def _responses(schemas, where, old, new):
    def headers(document, response):
        listed = response.get("headers", {}).items()
        return {name.lower(): resolved(document, header) for name, header in listed}

    yield from _gone(where, old["responses"], new["responses"])
    for status in filter(new["responses"].__contains__, old["responses"]):
        was = resolved(schemas.old_document, old["responses"][status])
        now = resolved(schemas.new_document, new["responses"][status])
        place = f"{where} {status}"
        yield from _each(place, was.get("content", {}), now.get("content", {}), schemas.answer)
        olds, news = headers(schemas.old_document, was), headers(schemas.new_document, now)
        yield from _each(place, olds, news, schemas.answer)


def _each(where, olds, news, compare):
    """Media types or headers: things with a name and a schema."""
    yield from _gone(where, olds, news)
    for name in filter(news.__contains__, olds):
        yield from compare(f"{where} {name}", olds[name]["schema"], news[name].get("schema", {}))


def _error_codes(node):
    """`code` is an open set, so the document lists the codes only in its examples of problems."""
    if isinstance(node, dict) and isinstance(node.get("status"), int) and "code" in node:
        return [f"{node['code']} with status {node['status']}"]
    inside = node.values() if isinstance(node, dict) else node if isinstance(node, list) else ()
    return sorted({code for child in inside for code in _error_codes(child)})


def _close_codes(document):
    channels = document["channels"].values()
    return [code for channel in channels for code in channel.get("x-close-codes", ())]


def _messages(document, name):
    """An operation's messages and replies: whether the client sends each, and its schema."""
    operation = document["operations"][name]
    address = resolved(document, operation["channel"])["address"]
    from_client = operation["action"] == "receive"
    found = {}
    for part, sent in ((operation, from_client), (operation.get("reply", {}), not from_client)):
        for message in (resolved(document, each) for each in part.get("messages", ())):
            way = "takes" if sent else "gives"
            found[f"{address} {name} {way} {message['name']}"] = (sent, message["payload"])
    return found
