"""A request as plain data, so that the sync and the async client differ only in their I/O."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Self, TypeVar, cast
from urllib.parse import quote

import httpx
import msgspec

from pyramid_client.errors import PyramidError, UnreachableError, error_for
from pyramid_client.models import Problem

Result = TypeVar("Result")


@dataclass(frozen=True)
class ReadBack(Generic[Result]):
    """A read that shows whether an earlier write was applied."""

    call: "Call[Any]"
    extract_result: Callable[[Any], Result | None]
    """Gives the write's result from the read's, or None if the write was not applied."""

    def result_or_raise(self, read_result: object, error: Exception) -> Result:
        if (result := self.extract_result(read_result)) is None:
            raise error
        return result


@dataclass(frozen=True)
class Call(Generic[Result]):
    result_type: type[Result]
    method: str
    path: str
    fields: Mapping[str, object] = field(default_factory=dict)
    already_done: type[PyramidError] | None = None
    """The error that a resend gets if an earlier attempt was applied. It then counts as success."""
    read_back: ReadBack[Result] | None = None
    """Fetches the result after `already_done`, if the call has a result."""
    idempotency_key: str | None = None
    """Makes a resent create return what the first attempt made."""
    media_type: str | None = None
    """Set if the response is a file, which is returned as bytes."""
    earlier_parts: bytes = b""
    """The rows read so far of a CSV file that takes several responses."""

    def with_cursor(self, cursor: str) -> Self:
        return replace(self, fields={**self.fields, "cursor": cursor})

    def request(self, http: httpx.Client | httpx.AsyncClient, token: str | None) -> httpx.Request:
        fields = msgspec.to_builtins({k: v for k, v in self.fields.items() if v is not None})
        options: dict[str, Any] = {"params" if self.method == "GET" else "json": fields or None}
        # Quoting leaves a valid token unchanged. A mangled one gets a 401, not an encoding error.
        headers = {"Authorization": f"Bearer {quote(token.strip())}"} if token else {}
        if self.idempotency_key:
            headers["Idempotency-Key"] = quote(self.idempotency_key)
        return http.build_request(self.method, self.path, headers=headers, **options)

    def parse(self, response: httpx.Response) -> Result:
        if not response.is_success:
            raise self.parse_error(response)
        if self.media_type:
            return cast(Result, self._file_content(response))
        try:
            return msgspec.json.decode(response.content or b"null", type=self.result_type)
        except msgspec.DecodeError as error:
            raise PyramidError(f"{response.url} did not return this API's JSON: {error}") from error

    def parse_error(self, response: httpx.Response) -> PyramidError:
        return error_for(parse_problem(response))

    def next_part(self, response: httpx.Response) -> Self | None:
        """The call for the next part of a CSV file, if this response did not hold all its rows."""
        if not (self.media_type and (link := response.links.get("next"))):
            return None
        cursor = httpx.URL(link["url"]).params["cursor"]
        return replace(self.with_cursor(cursor), earlier_parts=self._file_content(response))

    def _file_content(self, response: httpx.Response) -> bytes:
        # A proxy's login page, say, must not be saved as a table or a picture.
        if response.headers.get("content-type", "").partition(";")[0].strip() != self.media_type:
            raise PyramidError(f"{response.url} did not return {self.media_type}")
        if not self.earlier_parts:
            return response.content
        _headings, _, rows = response.content.partition(b"\n")
        return self.earlier_parts + rows


def create_call(
    result_type: type[Result], path: str, body: Mapping[str, object], idempotency_key: str | None
) -> Call[Result]:
    key = idempotency_key or secrets.token_hex(16)
    return Call(result_type, "POST", path, body, idempotency_key=key)


def csv_call(path: str, query: Mapping[str, object] | None = None) -> Call[bytes]:
    return Call(bytes, "GET", path, {**(query or {}), "download": "csv"}, media_type="text/csv")


def path_segment(text: str | int) -> str:
    """Escapes text for one segment of a URL's path. Dots too, since `..` would leave it."""
    return quote(str(text).strip(), safe="").replace(".", "%2E")


def unreachable_error(error: httpx.RequestError) -> UnreachableError:
    converted = UnreachableError(
        f"No answer from {error.request.url.netloc.decode()}: {str(error) or type(error).__name__}"
    )
    converted.__cause__ = error
    return converted


def parse_problem(response: httpx.Response) -> Problem:
    try:
        return msgspec.json.decode(response.content, type=Problem)
    except msgspec.DecodeError:  # A proxy's error page.
        wait = response.headers.get("retry-after", "")
        moved = f" to {response.headers['location']}" if response.has_redirect_location else ""
        return Problem(
            type="about:blank",
            title=response.reason_phrase,
            status=response.status_code,
            code=f"http_{response.status_code}",
            detail=f"{response.url} answered {response.reason_phrase or 'an error'}{moved}",
            retry_after_s=int(wait) if wait.isdecimal() else None,
        )
