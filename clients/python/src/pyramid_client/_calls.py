"""A request as plain data, so that the sync and the async client share all but the waiting."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Self, TypeVar, cast
from urllib.parse import quote

import httpx
import msgspec

from pyramid_client.errors import PyramidError, UnavailableError, UnreachableError, error_for
from pyramid_client.models import Problem

Answer = TypeVar("Answer")

_NEVER_SENT = (httpx.ConnectError, httpx.ConnectTimeout, httpx.PoolTimeout)


@dataclass(frozen=True)
class Proof(Generic[Answer]):
    """A read that tells whether a write got through."""

    call: "Call[Any]"
    answer_in: Callable[[Any], Answer | None]
    """The write's answer out of the read's, or None if the write has not happened."""

    def confirmed(self, read: object, refusal: Exception) -> Answer:
        if (answer := self.answer_in(read)) is None:
            raise refusal
        return answer


@dataclass(frozen=True)
class Call(Generic[Answer]):
    answer: type[Answer]
    method: str
    path: str
    fields: Mapping[str, object] = field(default_factory=dict)
    done_if: type[PyramidError] | None = None
    """What a resent call meets when the first one got through."""
    proof: Proof[Answer] | None = None
    """For such a call that needs an answer."""
    once: bool = False
    """A second one would do harm, so it is resent only if the first surely did nothing."""
    media_type: str | None = None
    """Of an answer that is a file, as bytes."""
    so_far: bytes = b""
    """The earlier parts of a long table."""

    def may_resend_after(self, error: Exception) -> bool:
        in_doubt = isinstance(error, httpx.RequestError | UnavailableError)
        return not (self.once and in_doubt) or isinstance(error, _NEVER_SENT)

    def at(self, cursor: str) -> Self:
        return replace(self, fields={**self.fields, "cursor": cursor})

    def request(self, http: httpx.Client | httpx.AsyncClient, token: str | None) -> httpx.Request:
        given = msgspec.to_builtins({k: v for k, v in self.fields.items() if v is not None})
        options: dict[str, Any] = {"params" if self.method == "GET" else "json": given or None}
        # Quoting leaves a real token alone, and lets a mangled one reach the service's refusal.
        headers = {"Authorization": f"Bearer {quote(token.strip())}"} if token else {}
        return http.build_request(self.method, self.path, headers=headers, **options)

    def read(self, response: httpx.Response) -> Answer:
        if not response.is_success:
            raise error_for(_problem_in(response))
        if self.media_type:
            return cast(Answer, self._file_in(response))
        try:
            return msgspec.json.decode(response.content or b"null", type=self.answer)
        except msgspec.DecodeError as error:
            raise PyramidError(f"{response.url} gave no answer of this API: {error}") from error

    def rest(self, response: httpx.Response) -> Self | None:
        """The call for a table's next part, where one answer could not hold it all."""
        if not (self.media_type and (link := response.links.get("next"))):
            return None
        cursor = httpx.URL(link["url"]).params["cursor"]
        return replace(self.at(cursor), so_far=self._file_in(response))

    def _file_in(self, response: httpx.Response) -> bytes:
        # An older service ignores `download`, and its JSON must not be saved as a table.
        if response.headers.get("content-type", "").partition(";")[0].strip() != self.media_type:
            raise PyramidError(f"{response.url} gave no {self.media_type}")
        if not self.so_far:
            return response.content
        _headings, _, rows = response.content.partition(b"\n")
        return self.so_far + rows


def csv_of(path: str, query: Mapping[str, object] | None = None) -> Call[bytes]:
    return Call(bytes, "GET", path, {**(query or {}), "download": "csv"}, media_type="text/csv")


def segment(text: str | int) -> str:
    """Keeps anyone's text within one part of a path. Dots too, or `..` would climb."""
    return quote(str(text).strip(), safe="").replace(".", "%2E")


def unreachable(error: httpx.RequestError) -> UnreachableError:
    failure = UnreachableError(
        f"No answer from {error.request.url.netloc.decode()}: {str(error) or type(error).__name__}"
    )
    failure.__cause__ = error
    return failure


def _problem_in(response: httpx.Response) -> Problem:
    try:
        return msgspec.json.decode(response.content, type=Problem)
    except msgspec.DecodeError:  # A proxy's own page.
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
