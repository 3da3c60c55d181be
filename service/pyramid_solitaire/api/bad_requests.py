"""Answers the requests that the transport refuses before any route has seen them."""

import msgspec
import structlog

from pyramid_solitaire.api.problems import MEDIA_TYPE, problem_for
from pyramid_solitaire.api.request_log import UNMATCHED, new_request_id, usual_headers
from pyramid_solitaire.infra.metrics import REQUESTS
from pyramid_solitaire.wire import errors

log = structlog.get_logger()

_REFUSALS = {
    kind.status: kind
    for kind in (
        errors.InvalidRequestError,
        errors.RequestTimeoutError,
        errors.UrlTooLongError,
        errors.HeadersTooLargeError,
    )
}


def explain(
    status: int, detail: str, sub_path: str = ""
) -> tuple[list[tuple[bytes, bytes]], bytes]:
    request_id = new_request_id()
    REQUESTS.labels("OTHER", UNMATCHED, status).inc()
    log.info("request not read", status=status, detail=detail, request_id=request_id)
    headers = [
        (b"content-type", MEDIA_TYPE.encode()),
        (b"access-control-allow-origin", b"*"),
        *usual_headers(request_id),
    ]
    return headers, msgspec.json.encode(problem_for(_REFUSALS[status](detail), sub_path))
