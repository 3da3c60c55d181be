"""A request as plain data, so that the sync and the async client share all but the waiting."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Generic, Self, TypeVar
from urllib.parse import quote

import httpx
import msgspec

from pyramid_client.errors import PyramidError, UnreachableError, error_for
from pyramid_client.models import Problem

Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Call(Generic[Answer]):
    answer: type[Answer]
    method: str
    path: str
    fields: Mapping[str, object] = field(default_factory=dict)
    done_if: type[PyramidError] | None = None
    """What a resent call meets when the first one got through."""
    done_when: Callable[[Answer], bool] | None = None
    """For such a call that needs an answer: what then holds of a GET of its path."""

    def rereading(self) -> "Call[Answer]":
        return Call(self.answer, "GET", self.path)

    def confirmed(self, reread: Answer | None, refusal: Exception) -> Answer:
        if reread is None or not (self.done_when and self.done_when(reread)):
            raise refusal
        return reread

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
        try:
            return msgspec.json.decode(response.content or b"null", type=self.answer)
        except msgspec.DecodeError as error:
            raise PyramidError(f"{response.url} gave no answer of this API: {error}") from error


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
