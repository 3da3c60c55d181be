"""The OAuth device flow (RFC 8628) without its I/O, for both clients' `connect`."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

import httpx
import msgspec

from pyramid_client._calls import Call, Result, parse_problem, unreachable_error
from pyramid_client._model_bases import Model
from pyramid_client.errors import (
    InvalidRequestError,
    NotApprovedError,
    PyramidError,
    RetryLaterError,
    error_for,
)

_GRANT_TYPE = "urn:ietf:params:oauth:grant-type:device_code"
_SLOW_DOWN_S = 5


class AppCode(Model, frozen=True):
    """What to show the player, and nobody else: whoever approves it becomes your app's player."""

    user_code: str
    verification_uri: str
    """The page on which to type `user_code`."""
    verification_uri_complete: str
    """The same page with the code filled in."""
    expires_in: int
    """In seconds."""


class _Authorization(AppCode, frozen=True):
    device_code: str
    interval: int


class _Grant(Model, frozen=True):
    access_token: str


class _OAuthError(Model, frozen=True):
    error: str
    error_description: str


class _OAuthCall(Call[Result]):
    """Sends a form and no token to a full URL."""

    def request(self, http: httpx.Client | httpx.AsyncClient, token: str | None) -> httpx.Request:
        return http.build_request(self.method, self.path, data=self.fields)

    def parse_error(self, response: httpx.Response) -> PyramidError:
        try:
            body = msgspec.json.decode(response.content, type=_OAuthError)
        except msgspec.DecodeError:
            return super().parse_error(response)
        code, detail = body.error, body.error_description
        if code in ("access_denied", "expired_token"):
            return NotApprovedError(code, detail)
        return error_for(msgspec.structs.replace(parse_problem(response), code=code, detail=detail))


def authorization_call(url: str, app_name: str, scope: str) -> Call[_Authorization]:
    form = {"client_id": app_name, "scope": scope}
    return _OAuthCall(_Authorization, "POST", f"{url}/oauth/device", form)


class DeviceFlow:
    """One code, from when it is issued until the player answers."""

    def __init__(self, url: str, app_name: str, issued: _Authorization) -> None:
        self.code = msgspec.convert(msgspec.to_builtins(issued), AppCode)
        form = {"grant_type": _GRANT_TYPE, "device_code": issued.device_code, "client_id": app_name}
        self.poll = _OAuthCall(_Grant, "POST", f"{url}/oauth/token", form)
        self.delay_s = self._interval_s = issued.interval
        self._deadline = time.monotonic() + issued.expires_in

    @contextmanager
    def polling(self) -> Iterator[None]:
        """Swallows an error after which to poll again, and sets `delay_s` for that."""
        try:
            yield
        except InvalidRequestError as error:
            if error.code not in ("authorization_pending", "slow_down"):
                raise
            self._interval_s += _SLOW_DOWN_S * (error.code == "slow_down")
            self.delay_s = self._interval_s
        except RetryLaterError as error:
            self._back_off(error, error.retry_after_s or 0)
        except httpx.RequestError as error:
            self._back_off(unreachable_error(error), 0)

    def _back_off(self, error: PyramidError, retry_after_s: int) -> None:
        self.delay_s = max(2 * self._interval_s, retry_after_s)
        if time.monotonic() + self.delay_s > self._deadline:
            raise error
