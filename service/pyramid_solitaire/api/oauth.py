"""The device flow's endpoints for apps. They take forms and answer errors as RFC 8628 says.

The OAuth libraries for servers need registered clients and call their storage synchronously.
"""

import binascii
from base64 import b64decode
from collections.abc import Awaitable, Callable
from functools import wraps
from typing import Any, TypeAlias, get_args
from urllib.parse import parse_qsl, unquote_plus

from litestar import Request, Response, post, route

from pyramid_solitaire import wire
from pyramid_solitaire.api import limits
from pyramid_solitaire.api.connections import address_of, origin_of, services_of
from pyramid_solitaire.api.endpoint import read_body
from pyramid_solitaire.api.forms import MAX_PARAMETERS
from pyramid_solitaire.api.problems import delay_if_rate_limited
from pyramid_solitaire.api.storage import ROW, Storage
from pyramid_solitaire.players.app_requests import LIFETIME, POLL_INTERVAL_S, DeviceFlowError
from pyramid_solitaire.rules import MalformedError
from pyramid_solitaire.wire.errors import RefusalError, RetryLaterError
from pyramid_solitaire.wire.names import parse_name

_GRANT_TYPE = "urn:ietf:params:oauth:grant-type:device_code"
_METADATA_PATH = "/.well-known/oauth-authorization-server"
_MAX_CLIENT_ID_LENGTH = 64
_SCOPES: tuple[wire.AppScope, ...] = get_args(wire.AppScope)

_Request: TypeAlias = Request[Any, Any, Any]
_Json: TypeAlias = dict[str, object]


def _with_oauth_errors(
    handler: Callable[[_Request], Awaitable[_Json]],
) -> Callable[[_Request], Awaitable[Response[_Json]]]:
    @wraps(handler, assigned=["__name__"])
    async def answer(request: _Request) -> Response[_Json]:
        headers = {"Cache-Control": "no-store", "Pragma": "no-cache"}
        try:
            return Response(await handler(request), status_code=200, headers=headers)
        except DeviceFlowError as error:
            code, status, description = error.code, 400, str(error)
        except RetryLaterError as error:
            await delay_if_rate_limited(error, request.scope)
            code, status, description = "temporarily_unavailable", error.status, str(error)
            headers["Retry-After"] = str(error.retry_after_s)
        except RefusalError as error:
            code, status, description = "invalid_request", error.status, str(error)
        body: _Json = {"error": code, "error_description": description}
        return Response(body, status_code=status, headers=headers)

    del answer.__wrapped__  # Litestar would take the signature from it.
    return answer


# For a site under a sub-path, RFC 8414 puts that path after the well-known one.
@route([_METADATA_PATH, _METADATA_PATH + "/{sub_path:path}"], http_method=["GET", "HEAD"])
async def metadata(request: _Request) -> _Json:
    origin = origin_of(request, for_others=False)
    return {
        "issuer": origin,
        "device_authorization_endpoint": f"{origin}/oauth/device",
        "token_endpoint": f"{origin}/oauth/token",
        "grant_types_supported": [_GRANT_TYPE],
        "response_types_supported": [],
        "scopes_supported": _SCOPES,
        "token_endpoint_auth_methods_supported": ["none"],
        "service_documentation": f"{origin}/docs",
    }


@post("/oauth/device")
@_with_oauth_errors
async def authorize_device(request: _Request) -> _Json:
    services = services_of(request)
    await services.limiter.check(limits.APP_REQUESTS, address_of(request))
    form = await _read_form(request)
    client_id, asked = _client_id(request, form), set(form.get("scope", "read").lower().split())
    if not asked <= {*_SCOPES}:
        raise DeviceFlowError("invalid_scope", "An app's scope is read or play.")
    await Storage(services.limiter, None, address_of(request)).charge(ROW)
    codes = await services.app_requests.open(client_id, "play" if "play" in asked else "read")
    # The player must open it where their browser keeps their token, so no LAN address is put in.
    page = f"{origin_of(request, for_others=False)}/connect"
    return {
        **codes._asdict(),
        "verification_uri": page,
        "verification_uri_complete": f"{page}/{codes.user_code}",
        "expires_in": LIFETIME.seconds,
        "interval": POLL_INTERVAL_S,
    }


@post("/oauth/token")
@_with_oauth_errors
async def issue_token(request: _Request) -> _Json:
    services = services_of(request)
    await services.limiter.check(limits.REQUESTS.by_address, address_of(request))
    form = await _read_form(request)
    if _required(form, "grant_type") != _GRANT_TYPE:
        raise DeviceFlowError("unsupported_grant_type", f"The only grant_type is {_GRANT_TYPE}")
    device_code, client_id = _required(form, "device_code"), _client_id(request, form)
    issued = await services.app_requests.redeem(device_code, client_id)
    return {"access_token": issued.token, "token_type": "Bearer", "scope": issued.scopes[-1]}


async def _read_form(request: _Request) -> dict[str, str]:
    """Drops empty parameters, and leaves unknown ones to be ignored, as OAuth requires."""
    try:
        text = (await read_body(request)).decode("utf-8-sig").strip()
        pairs = parse_qsl(text, errors="strict", max_num_fields=MAX_PARAMETERS)
    except ValueError:
        raise DeviceFlowError("invalid_request", "The form is not UTF-8, or too long.") from None
    if len(form := dict(pairs)) < len(pairs):
        raise DeviceFlowError("invalid_request", "A parameter is repeated.")
    return form


def _required(form: dict[str, str], name: str) -> str:
    if name not in form:
        advice = "Send it in the body, as application/x-www-form-urlencoded."
        raise DeviceFlowError("invalid_request", f"{name} is missing. {advice}")
    return form[name]


def _client_id(request: _Request, form: dict[str, str]) -> str:
    """Many libraries send it as the user of Basic authentication, even without a secret."""
    scheme, _, credentials = request.headers.get("authorization", "").partition(" ")
    try:
        if scheme.lower() == "basic" and "client_id" not in form:
            typed = unquote_plus(b64decode(credentials).decode().rpartition(":")[0])
        else:
            typed = _required(form, "client_id")
        return parse_name(typed, _MAX_CLIENT_ID_LENGTH)
    except MalformedError as error:
        raise DeviceFlowError("invalid_request", f"client_id: {error}") from None
    except (binascii.Error, ValueError):
        raise DeviceFlowError("invalid_request", "The Authorization header is broken.") from None
